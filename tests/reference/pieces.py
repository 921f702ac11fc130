"""NumPy's answers for operands so large that ops take them in several pieces."""

import numpy as np
from scipy import special


def operand(shape, dtype):
    """Whole numbers with many ties, so that sums are exact and the order of equal values shows."""
    return np.random.default_rng(1).integers(0, 8, shape).astype(dtype)


def normal(count, seed):
    """Box and Muller's method on NumPy's Philox."""
    first, second = np.random.Generator(np.random.Philox(key=seed)).random(((count + 1) // 2, 2)).T
    radius, angle = np.sqrt(-2 * np.log(1 - first)), 2 * np.pi * second
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], 1).ravel()[:count]


def put(x, indices, values, axis):
    np.put_along_axis(x, indices, values, axis)
    return x


def evaluate(expression, shape=(), dtype="float32"):
    """An expression of `x`, the operand, and `wide`, the same in float64."""
    x = operand(shape, dtype)
    names = {"np": np, "special": special, "normal": normal, "put": put, "x": x, "wide": x.astype("float64")}
    return np.asarray(eval(expression, names), "float64")
