"""Joining, gathering, scattering, masks, padding and repetition."""

import functools
import math

import numpy as np

from .case import Case, Written, op
from .draw import apply_steps
from .rules import (
    COMPUTE,
    FLOAT8,
    FLOATS,
    INTEGERS,
    MOVABLE,
    PACKED,
    Refused,
    cast,
    dtype_of,
    operand_as,
    promote,
)

UNMOVABLE = PACKED + ["quantized"]


def is_large(shape):
    return math.prod(shape) > 100_000


def with_extent(shape, axis, extent):
    changed = list(shape)
    changed[axis] = extent
    return tuple(changed)


def written(position, target, write):
    """The base of `target` after `write` has been given its view."""
    base = target.base.copy()
    write(apply_steps(base, target.steps))
    return Written(position, base)


@op("concat", "stack", refuses=[])
def join(draw, name):
    def oracle(parts, axis=0):
        if name == "stack" and parts[0].ndim == 8:
            raise Refused("shape", "the highest rank is 8")
        floats_first = sorted(map(dtype_of, parts), key=lambda dtype: dtype not in FLOATS)
        common = functools.reduce(promote, floats_first)
        return (np.concatenate if name == "concat" else np.stack)(
            [cast(part, common) for part in parts], axis
        )

    def case(dtypes, shape):
        axis = draw.axis(len(shape) + (name == "stack"))
        varies = name == "concat" and not is_large(shape)
        shapes = [
            with_extent(shape, axis, draw.choice([0, 1, 3, 17])) if varies else shape for _ in dtypes[1:]
        ]
        parts = [draw.input(*part) for part in zip(dtypes, [shape] + shapes)]
        return Case([parts] if axis == 0 else [parts, axis], oracle)

    least_rank = int(name == "concat")
    for dtype, shape in draw.sweep(MOVABLE, 6, least_rank):
        yield case([dtype] * (2 if is_large(shape) else draw.randint(1, 4)), shape)
    for dtypes in ([a, b] for a in COMPUTE for b in COMPUTE):
        yield case(dtypes + [draw.choice(COMPUTE)] * draw.chance(0.2), draw.shape(least_rank))
    for dtype in MOVABLE * (name == "concat"):
        yield Case([[draw.input(dtype, draw.shape()) for _ in range(2)], None], oracle)


@op("take", refuses=PACKED)
def take(draw, _name):
    for dtype, shape in draw.sweep(MOVABLE, 16, large=3):
        axis = draw.axis(len(shape) or 1) if draw.chance(0.85) else None
        extent = shape[axis] if shape and axis is not None else math.prod(shape)
        picked = draw.choice(
            [(), (0,), (1,), (5,), (17,), (extent,), (2, 3)] if len(shape) < 8 else [(), (3,)]
        )
        indices = draw.indices((extent,) if is_large(shape) or extent == 0 else picked, extent)
        if (indices.array.ndim < 2 or indices.array.size) and not is_large(shape) and draw.chance(0.2):
            indices = indices.array.tolist()
        yield Case(
            [draw.input(dtype, shape), indices, axis],
            lambda t, indices, axis: np.asarray(np.take(t, np.asarray(indices, np.intp), axis), t.dtype),
        )


def along_axis(draw, shape):
    """An axis of `shape`, and indices for it that broadcast on the others."""
    axis = draw.axis(len(shape))
    count = shape[axis] if is_large(shape) or shape[axis] == 0 else draw.choice([0, 1, 3, 17, shape[axis]])
    index_shape = [1 if draw.chance(0.15) else n + 2 * (n == 1 and draw.chance(0.2)) for n in shape]
    return axis, draw.indices(with_extent(index_shape, axis, count), shape[axis])


@op("takeAlongAxis", refuses=UNMOVABLE)
def take_along_axis(draw, _name):
    def oracle(t, indices, axis=-1):
        return np.take_along_axis(t, np.asarray(indices, np.intp), axis)

    for dtype, shape in draw.sweep(MOVABLE, 10, 1, large=2):
        axis, indices = along_axis(draw, shape)
        yield Case(
            [draw.input(dtype, shape), indices] + [axis] * (axis != -1), oracle
        )
    for dtype, shape in draw.sweep(MOVABLE, 1, 1, large=0):
        size = math.prod(shape)
        yield Case([draw.input(dtype, shape), draw.indices((min(size, 5),), size), None], oracle)
    yield Case([draw.input("float32", (2, 3)), [[2, 0], [-1, 1]], 1], oracle)


REDUCERS = {"add": np.add, "mul": np.multiply, "min": np.minimum, "max": np.maximum}


def scatter(view, places, values, options):
    """Writes to row-major places of the view, in order."""
    flat = view.flatten()
    values = np.broadcast_to(operand_as(values, dtype_of(view)), places.shape).ravel()
    if options:
        REDUCERS[options["reduce"]].at(flat, places.ravel(), values)
    else:
        # NumPy leaves open which of two writes to one place stays, so the last is found by its number.
        last = np.full(view.size, -1)
        np.maximum.at(last, places.ravel(), np.arange(places.size))
        flat[last >= 0] = values[last[last >= 0]]
    view[...] = flat.reshape(view.shape)


@op("putAlongAxis", "put", refuses=UNMOVABLE + ["string"])
def put(draw, name):
    def without_negative_zero(dtype, count):
        # NumPy leaves open which zero the smaller or larger of two is.
        values = draw.wild(dtype, count)
        return np.where(values == 0, np.zeros_like(values), values)

    def case(dtype, shape, options):
        fill = without_negative_zero if options.get("reduce") in ("min", "max") else None
        target = draw.input(dtype, shape, fill, writable=True)
        if name == "put":
            axis = draw.axis(len(shape))
            picked = draw.choice([(), (0,), (1,), (5,), (17,), (2, 3)][: 6 - (len(shape) == 8)])
            indices = draw.indices((shape[axis],) if is_large(shape) or shape[axis] == 0 else picked, shape[axis])
        else:
            axis, indices = along_axis(draw, shape)
        pick = np.take if name == "put" else np.take_along_axis
        places = np.asarray(pick(np.arange(math.prod(shape)).reshape(shape), indices.array.astype(np.intp), axis))
        values = draw.input(dtype, draw.broadcastable(places.shape), fill)
        return Case(
            [target, indices, draw.scalar() if draw.chance(0.2) and not fill else values, axis, options],
            lambda _t, _i, values, *_: written(0, target, lambda view: scatter(view, places, values, options)),
        )

    for dtype, shape in draw.sweep(COMPUTE + FLOAT8, 10, 1):
        yield case(dtype, shape, {})
    for reducer in REDUCERS:
        for dtype, shape in draw.sweep(COMPUTE, 5, 1, large=int(reducer == "add")):
            yield case(dtype, shape, {"reduce": reducer})


@op("roll", refuses=UNMOVABLE)
def roll(draw, _name):
    for dtype, shape in draw.sweep(MOVABLE, 8, 1, large=2):
        axes = [draw.axis(len(shape)) for _ in range(draw.randint(1, 3))]
        shifts = [draw.choice([0, 1, -1, 2, -5, 17, 100_003]) for _ in axes]
        args = draw.choice([[shifts[0], None], [shifts[0], axes[0]], [shifts[0], axes], [shifts, axes], [shifts, axes[0]]])
        yield Case([draw.input(dtype, shape), *args], np.roll)


@op("tril", "triu")
def triangle(draw, name):
    for dtype, shape in draw.sweep(COMPUTE, 8, 2):
        k = draw.choice([[], [], [1], [-1], [3], [-4], [1000], [-1000]])
        yield Case([draw.input(dtype, shape), *k], getattr(np, name))
    yield Case([draw.input("int32", (5,)), 1], getattr(np, name))


@op("diff")
def diff(draw, _name):
    for dtype, shape in draw.sweep(COMPUTE, 8, 1):
        options = {"axis": draw.axis(len(shape)), "n": draw.choice([0, 1, 2, 3])} if draw.chance(0.7) else {}
        yield Case([draw.input(dtype, shape), options], lambda t, options: np.diff(t, **options))


@op("compress", refuses=UNMOVABLE)
def compress(draw, _name):
    for dtype, shape in draw.sweep(MOVABLE, 10, large=2):
        axis = draw.axis(len(shape) or 1) if draw.chance(0.75) else None
        extent = shape[axis] if shape and axis is not None else math.prod(shape)
        mask_shape = shape if axis is None and draw.chance() else (max(0, extent - draw.chance(0.1)),)
        mask = draw.input(draw.choice(["bool", draw.choice(COMPUTE)]), mask_shape)
        if mask_shape and 0 not in mask_shape[:-1] and not is_large(shape) and draw.chance(0.1):
            mask = cast(mask.array, "bool").tolist()
        yield Case(
            [draw.input(dtype, shape), mask, axis],
            lambda t, mask, axis: np.compress(cast(mask, "bool").ravel(), t, axis),
        )


@op("nonzero")
def nonzero(draw, _name):
    for dtype, shape in draw.sweep(COMPUTE, 10):
        yield Case([draw.input(dtype, shape)], lambda t: np.argwhere(cast(t, "bool")).astype("int32"))


@op("pad", refuses=UNMOVABLE)
def pad(draw, _name):
    def oracle(t, widths, options):
        mode = options.get("mode", "constant")
        # Padding positions serves every dtype alike.
        places = np.arange(1, t.size + 1).reshape(t.shape)
        value = operand_as(options["value"], dtype) if "value" in options else np.zeros((), t.dtype)
        return np.asarray(
            np.concatenate([value[None], t.ravel()])[np.pad(places, widths, mode) if t.ndim else 1], t.dtype
        )

    for dtype, shape in draw.sweep(MOVABLE, 24, large=2):
        widest = 1 if len(shape) > 4 or is_large(shape) else draw.choice([2, 3, 20 if len(shape) < 3 else 4])
        pair = lambda: [draw.randint(0, widest), draw.randint(0, widest)]  # noqa: E731
        each = [pair() for _ in shape]
        widths = draw.choice([each, each, pair()[0], pair(), [pair()]]) if len(shape) < 5 else each
        options = (
            {}
            if 0 in shape
            else draw.choice([{}, {}] + [{"mode": mode} for mode in ("edge", "reflect", "symmetric", "wrap")])
        )
        if not options and dtype != "string" and draw.chance(0.7):
            options = {"value": draw.scalar()}
        yield Case([draw.input(dtype, shape), widths, options], oracle)


@op("tile", refuses=UNMOVABLE)
def tile(draw, _name):
    for dtype, shape in draw.sweep(MOVABLE, 10):
        reps = [draw.choice([1, 1, 1, 2, 2, 3, 5, draw.randint(0, 1)]) for _ in range(draw.randint(0, 3))]
        yield Case(
            [draw.input(dtype, shape), 2 if is_large(shape) else draw.choice([reps, reps, 17])], np.tile
        )


@op("repeat", refuses=UNMOVABLE)
def repeat(draw, _name):
    def small(dtype, count):
        return draw.numpy.integers(0, 4, count, dtype)

    for dtype, shape in draw.sweep(MOVABLE, 12, large=2):
        axis = draw.axis(len(shape) or 1) if draw.chance(0.85) else None
        extent = shape[axis] if shape and axis is not None else math.prod(shape)
        each = draw.input(draw.choice(INTEGERS), (extent,), small)
        counts = [2, each] if is_large(shape) else [0, 1, 2, 3, 17, [2], each, each.array.tolist()]
        yield Case(
            [draw.input(dtype, shape), draw.choice(counts), axis],
            lambda t, counts, axis: np.repeat(t, np.asarray(counts, np.intp), axis),
        )
