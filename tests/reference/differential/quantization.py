"""Quantization, by the formulas of ONNX's QuantizeLinear and DequantizeLinear, and normalization."""

import numpy as np

from .case import Case, op
from .draw import apply_steps
from .rules import COMPUTE, cast, dtype_of, float_dtype, widened

QUANTIZED = ["int8", "uint8", "int16", "uint16"]


def parameters(draw, shape, **choose):
    """Options with a value for each key, or with one for each position on an axis."""
    if not shape or 0 in shape or max(shape) > 1000 or draw.chance(0.3):
        return {key: value() for key, value in choose.items()}
    axis = draw.axis(len(shape))
    return {key: [value() for _ in range(shape[axis])] for key, value in choose.items()} | {"axis": axis}


def along(options, key, t, dtype):
    """A parameter in the shape that broadcasts against `t`."""
    trailing = t.ndim - 1 - options["axis"] % t.ndim if "axis" in options else 0
    return np.asarray(options[key], dtype)[(..., *[None] * trailing)]


def quantization(draw, shape):
    return parameters(
        draw, shape, scale=lambda: draw.choice([1, 0.5, 0.013]), zeroPoint=lambda: draw.randint(0, 100)
    )


@op("quantize")
def quantize(draw, _name):
    def oracle(t, options):
        info = np.iinfo(options["dtype"])
        steps = np.rint(cast(t, "float32") / along(options, "scale", t, "float32")).astype("float64")
        shifted = np.nan_to_num(steps) + along(options, "zeroPoint", t, "float64")
        return np.clip(shifted, info.min, info.max).astype(info.dtype)

    for dtype, shape in draw.sweep(COMPUTE, 6):
        yield Case(
            [draw.input(dtype, shape), quantization(draw, shape) | {"dtype": draw.choice(QUANTIZED)}], oracle
        )


@op("dequantize", refuses=[])
def dequantize(draw, _name):
    for dtype, shape in draw.sweep(QUANTIZED, 16):
        # The base is quantized, so the parameters must follow it through the views.
        t = draw.input(dtype, shape)
        options = quantization(draw, t.base.shape)
        t.steps.insert(0, ["quantized", options])
        shifted = t.base.astype("float32") - along(options, "zeroPoint", t.base, "float32")
        real = np.asarray(shifted * along(options, "scale", t.base, "float32"))
        yield Case([t], lambda _: apply_steps(real, t.steps))


@op("normalize")
def normalize(draw, _name):
    def oracle(t, options):
        dtype = float_dtype(dtype_of(t))
        x = widened(cast(t, dtype))
        return cast((x - along(options, "mean", t, x.dtype)) / along(options, "std", t, x.dtype), dtype)

    for dtype, shape in draw.sweep(COMPUTE, 6):
        options = parameters(draw, shape, mean=lambda: draw.uniform(-9, 9), std=lambda: draw.uniform(0.1, 9))
        yield Case([draw.input(dtype, shape), options], oracle)
