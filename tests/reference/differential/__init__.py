"""Seeded calls of every op, each with NumPy's answer, for tests/js/contracts/differential to replay.

An op is a generator that takes a `Draw` and yields `Case`s, registered with `@op`.
"""

import warnings

import numpy as np

from . import (  # noqa: F401 - they register
    counting,
    creation,
    elementwise,
    layout,
    linalg,
    ordering,
    quantization,
    rearrange,
    reductions,
)
from .case import OPS, refusals_of_special_tensors
from .draw import Draw


def names():
    return sorted(OPS)


def cases(name, seed):
    if name not in OPS:
        raise LookupError(f"{name} has no cases: add some here, or list its test in covered-elsewhere.js")
    generate, refuses = OPS[name]
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        drawn = list(generate(Draw(name + seed), name))
    return [case.encode() for case in drawn + refusals_of_special_tensors(drawn, refuses)]
