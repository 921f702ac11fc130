"""Runs the Python side of the tables in docs/numpy.md."""

import numpy as np
import torch


def _plain(value):
    """Several arrays become one list."""
    if isinstance(value, (tuple, list)):
        return [_plain(each) for each in value]
    return value.tolist() if hasattr(value, "tolist") else value


def in_numpy(expression, operands):
    return _plain(eval(expression, {name: getattr(np, name) for name in np.__all__} | operands))


def in_torch(expression, operands):
    tensors = {name: torch.from_numpy(array) for name, array in operands.items()}
    return _plain(eval(expression, {"torch": torch, "F": torch.nn.functional} | tensors))
