"""A call and its expected outcome, and their form on the way to JavaScript."""

from dataclasses import dataclass, field

import numpy as np

from .rules import FLOAT8, PACKED, Big, Refused, cast, ulp

OPS = {}
SPECIAL = FLOAT8 + PACKED + ["string", "quantized"]


def op(*names, refuses=SPECIAL):
    """Registers a generator of cases. `refuses` are the special tensors that its ops must turn down."""

    def register(generate):
        OPS.update({name: (generate, refuses) for name in names})
        return generate

    return register


@dataclass
class Input:
    """A tensor argument: row-major `base`, the calls that make a view of it, and NumPy's same view."""

    base: np.ndarray
    steps: list
    array: np.ndarray


@dataclass
class Special:
    """A tensor of zeros of a kind that NumPy lacks."""

    kind: str
    shape: tuple


@dataclass
class Near:
    """A result that may be `slack` away. With no slack, only the sign of a zero may differ."""

    array: np.ndarray
    slack: np.ndarray = 0


def within(reference, dtype, error=0, ulps=1):
    """A precise reference, rounded to `dtype`, give or take an absolute error and some last places."""
    slack = np.nan_to_num(np.asarray(error + ulps * ulp(reference, dtype), np.float64), posinf=0)
    return Near(cast(reference, dtype), slack)


@dataclass
class Written:
    """The outcome of an op that writes into an argument: the whole base of that argument afterwards."""

    position: int
    base: np.ndarray


@dataclass
class Case:
    """The first argument of a method is its tensor. `oracle` gets the arguments, with arrays for inputs."""

    args: list
    oracle: object
    takes_out: bool = False
    expected: object = field(init=False)

    def __post_init__(self):
        try:
            self.expected = self.oracle(*arrays_in(self.args))
        except Refused as refusal:
            self.expected = refusal

    def encode(self):
        return {"args": encode(self.args), "expected": encode(self.expected), "takesOut": self.takes_out}


def arrays_in(value):
    if isinstance(value, list):
        return [arrays_in(item) for item in value]
    if isinstance(value, dict):
        return {key: arrays_in(item) for key, item in value.items()}
    return value.array if isinstance(value, Input) else value


def encode(value):
    match value:
        case Input():
            return {"input": value.base, "steps": value.steps}
        case Special():
            return {"special": value.kind, "shape": value.shape}
        case Near():
            return {"near": np.asarray(value.array), "slack": np.asarray(value.slack, np.float64)}
        case Written():
            return {"written": value.base, "position": value.position}
        case Refused():
            return {"refused": value.code, "mentions": value.mentions}
        case Big():
            return {"$bigint": str(int(value))}
        case np.generic():
            return np.asarray(value)
        case list() | tuple():
            return [encode(item) for item in value]
        case dict():
            return {key: encode(item) for key, item in value.items()}
    return value


def refusals_of_special_tensors(drawn, kinds):
    """A call that works, with each tensor argument in turn replaced by each special one."""
    if not kinds:
        return []
    args = next(case.args for case in drawn if not isinstance(case.expected, Refused))
    refusals = []
    for position, arg in enumerate(args):
        for kind in kinds if isinstance(arg, Input) else []:
            swapped = args[:position] + [Special(kind, arg.array.shape)] + args[position + 1 :]
            refusals.append(Case(swapped, lambda *_: Refused("dtype", kind)))
    return refusals
