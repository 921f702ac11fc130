"""Reductions, running sums, the softmax family and whole-tensor comparisons."""

import math

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from .case import Case, Near, op, within
from .rules import (
    COMPUTE,
    FLOATS,
    Refused,
    cast,
    dtype_of,
    float_dtype,
    precise,
    widened,
    working_epsilon,
)


def total_dtype(dtype):
    return dtype if dtype in FLOATS + ["uint64"] else "int64"


def reduced_axes(t, axes):
    # np.sum and np.max take these axes of a scalar, though normalize_axis_tuple does not.
    if t.ndim == 0 and axes in (0, -1):
        return ()
    return tuple(range(t.ndim)) if axes is None else normalize_axis_tuple(axes, t.ndim)


def count_of(t, axes):
    return math.prod(t.shape[axis] for axis in axes)


def sum_error(magnitude, count, dtype):
    """What a pairwise or blocked sum may lose. One that adds a long run in order loses more."""
    return (4 + math.log2(count + 1)) * working_epsilon(dtype) * magnitude


def total(t, axis, keepdims):
    dtype = total_dtype(dtype_of(t))
    if dtype not in FLOATS:
        return t.sum(axis, dtype, keepdims=keepdims)
    x = precise(t)
    error = sum_error(np.abs(x).sum(axis, keepdims=keepdims), count_of(t, axis), dtype)
    return within(x.sum(axis, keepdims=keepdims), dtype, error)


def product(t, axis, keepdims):
    dtype = total_dtype(dtype_of(t))
    if dtype not in FLOATS:
        return t.prod(axis, dtype, keepdims=keepdims)
    exact = precise(t).prod(axis, keepdims=keepdims)
    return within(exact, dtype, count_of(t, axis) * working_epsilon(dtype) / 2 * np.abs(exact))


def mean(t, axis, keepdims):
    dtype, x = float_dtype(dtype_of(t)), precise(t)
    works_in = dtype if dtype_of(t) in FLOATS else "float64"
    error = sum_error(np.abs(x).mean(axis, keepdims=keepdims), count_of(t, axis), works_in)
    return within(x.mean(axis, keepdims=keepdims), dtype, error)


def spread(root):
    def oracle(t, axis, keepdims, ddof=0):
        x, count = precise(t), count_of(t, axis)
        variance = x.var(axis, ddof=ddof, keepdims=keepdims)
        # No more than float64 loses: in the sum, and through the rounding of the values and their mean.
        drift = sum_error(np.abs(x).max(axis, keepdims=keepdims, initial=0), count, "float64")
        error = sum_error(variance, count, "float64") + 4 * drift * (
            drift + np.sqrt(variance) * (t.dtype.kind in "iu")
        )
        if root:
            variance, error = np.sqrt(variance), np.sqrt(variance + error) - np.sqrt(variance)
        return within(variance, float_dtype(dtype_of(t)), error)

    return oracle


def norm(t, axis, keepdims):
    dtype, length = float_dtype(dtype_of(t)), np.sqrt(np.square(precise(t)).sum(axis, keepdims=keepdims))
    return within(length, dtype, sum_error(length, count_of(t, axis), "float64"))


def extreme(function):
    def oracle(t, axis, keepdims):
        if count_of(t, axis) == 0:
            raise Refused("shape", "empty")
        return Near(cast(function(widened(t), axis, keepdims=keepdims), dtype_of(t)))

    return oracle


def position(function):
    def oracle(t, axis, keepdims):
        if count_of(t, axis) == 0:
            raise Refused("shape", "empty")
        # Several axes count as one, in row-major order.
        moved = np.moveaxis(widened(t), sorted(axis), range(-len(axis), 0))
        found = function(moved.reshape(*moved.shape[: t.ndim - len(axis)], count_of(t, axis)), -1)
        return np.asarray(np.expand_dims(found, axis) if keepdims else found, "int32")

    return oracle


def shifted_exponentials(t, axis):
    """The values less their largest, that largest, and the sum of the exponentials."""
    x = precise(cast(t, float_dtype(dtype_of(t))))
    peak = x.max(axis, keepdims=True, initial=-np.inf)
    return x - peak, peak, np.exp(x - peak).sum(axis, keepdims=True)


def log_sum_exp(t, axis, keepdims):
    dtype = float_dtype(dtype_of(t))
    _, peak, sums = shifted_exponentials(t, axis)
    exact = np.where(np.isinf(peak), peak, peak + np.log(sums))
    exact = exact if keepdims else exact.squeeze(axis)
    return within(exact, dtype, sum_error(2, count_of(t, axis), dtype), 2)


REDUCTIONS = {
    "sum": total,
    "prod": product,
    "mean": mean,
    "variance": spread(root=False),
    "std": spread(root=True),
    "norm": norm,
    "min": extreme(np.min),
    "max": extreme(np.max),
    "argmin": position(np.argmin),
    "argmax": position(np.argmax),
    "any": lambda t, axis, keepdims: cast(t, "bool").any(axis, keepdims=keepdims),
    "all": lambda t, axis, keepdims: cast(t, "bool").all(axis, keepdims=keepdims),
    "logSumExp": log_sum_exp,
}


def values_for(draw, name):
    def factors(dtype, count):
        """No partial product of these leaves the range, in any order."""
        if dtype not in FLOATS:
            return draw.ordinary(dtype, count) | (dtype != "bool" and draw.chance(0.8))
        return cast(
            np.exp(draw.numpy.uniform(-8, 8, count) / max(count, 8)) * draw.numpy.choice([-1, 1], count),
            dtype,
        )

    def offset(dtype, count):
        """A mean far larger than the spread shows cancellation."""
        values = draw.non_finite(dtype, count)
        return cast(precise(values) + 1000, dtype) if dtype in FLOATS and draw.chance(0.3) else values

    if name in ("min", "max", "argmin", "argmax", "any", "all"):
        return lambda dtype, count: draw.choice([draw.wild, draw.non_finite])(dtype, count)
    return factors if name == "prod" else offset


@op(*REDUCTIONS)
def reduction(draw, name):
    def oracle(t, axes, options):
        others = {key: value for key, value in options.items() if key != "keepDims"}
        return REDUCTIONS[name](t, reduced_axes(t, axes), options.get("keepDims", False), **others)

    for dtype, shape in draw.sweep(COMPUTE, 14, large=3):
        rank = len(shape)
        axes = draw.choice([None, draw.axes(rank)] + [draw.axis(rank or 1) for _ in range(2)])
        options = {"keepDims": True} if draw.chance(0.3) else {}
        if name in ("variance", "std") and draw.chance(0.3):
            options["ddof"] = 1
        yield Case([draw.input(dtype, shape, values_for(draw, name)), axes, options], oracle)


@op("cumsum")
def cumsum(draw, name):
    def oracle(t, axis):
        dtype, x = total_dtype(dtype_of(t)), precise(t)
        if dtype == "float64" or dtype not in FLOATS:
            return np.cumsum(t, axis, dtype)
        return within(
            np.cumsum(x, axis), dtype, t.size * working_epsilon("float64") * np.cumsum(np.abs(x), axis)
        )

    for dtype, shape in draw.sweep(COMPUTE, 10, large=2):
        axis = draw.axis(len(shape) or 1) if draw.chance(0.85) else None
        yield Case([draw.input(dtype, shape, values_for(draw, name)), axis], oracle)


@op("cumprod")
def cumprod(draw, _name):
    def oracle(t, axis):
        dtype = total_dtype(dtype_of(t))
        if dtype not in FLOATS:
            return np.cumprod(t, axis, dtype)
        return cast(np.cumprod(cast(t, "float64"), axis), dtype)

    for dtype, shape in draw.sweep(COMPUTE, 10, large=2):
        axis = draw.axis(len(shape) or 1) if draw.chance(0.85) else None
        yield Case([draw.input(dtype, shape, draw.non_finite), axis], oracle)


def length_along(t, axis):
    return count_of(t, reduced_axes(t, axis))


def softmax(t, axis):
    dtype, (shifted, _, sums) = float_dtype(dtype_of(t)), shifted_exponentials(t, axis)
    exact = np.exp(shifted) / sums
    # The rounding of the shifted value is an error in the exponent.
    return within(
        exact, dtype, exact * (sum_error(2, length_along(t, axis), dtype) - shifted * working_epsilon(dtype)), 4
    )


def log_softmax(t, axis):
    dtype, (shifted, _, sums) = float_dtype(dtype_of(t)), shifted_exponentials(t, axis)
    return within(shifted - np.log(sums), dtype, sum_error(2, length_along(t, axis), dtype), 2)


def l2_normalize(t, axis):
    dtype, x = float_dtype(dtype_of(t)), precise(t)
    length = np.sqrt(np.square(x).sum(axis, keepdims=True))
    exact = x / np.where(length == 0, 1, length)
    # The length is rounded before it divides, and so is an integer that float32 does not hold.
    ulps = 2 if dtype_of(t) in FLOATS else 3
    return within(exact, dtype, sum_error(np.abs(exact), length_along(t, axis), "float64"), ulps)


ALONG_AXIS = {"softmax": softmax, "logSoftmax": log_softmax, "l2Normalize": l2_normalize}


@op(*ALONG_AXIS)
def along_axis(draw, name):
    for dtype, shape in draw.sweep(COMPUTE, 10, 1, large=2):
        axis = draw.choice([None, tuple(draw.axes(len(shape)))] + [draw.axis(len(shape))] * 6)
        t = draw.input(dtype, shape, values_for(draw, name))
        yield Case([t] if axis == -1 else [t, list(axis) if isinstance(axis, tuple) else axis], lambda t, *_: ALONG_AXIS[name](t, axis))
