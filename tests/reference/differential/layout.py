"""Views, copies and casts."""

import math

import numpy as np
from bridge import to_dtype

from .case import Case, op
from .rearrange import written
from .rules import COMPUTE, FLOAT8, FLOATS, INTEGERS, MOVABLE, PACKED, Refused, cast, dtype_of, operand_as, precise


def random_slice(draw, extent):
    start, stop = (draw.choice([None, draw.randint(-extent - 2, extent + 2)]) for _ in range(2))
    return slice(start, stop, draw.choice([1, 1, 2, 3, -1, -2]))


def index(draw, shape):
    picks = [draw.axis(n) if n and draw.chance(0.3) else random_slice(draw, n) for n in shape]
    first = draw.randint(0, len(shape))
    picks[first : draw.randint(first, len(shape))] = [...]
    if len(shape) < 8 and draw.chance(0.3):
        picks.insert(draw.randint(0, len(picks)), None)

    def spec(pick):
        if isinstance(pick, slice):
            return ":".join("" if x is None else str(x) for x in (pick.start, pick.stop, pick.step))
        return "..." if pick is ... else pick

    return list(map(spec, picks)), lambda t: t[tuple(picks)]


def slice_of(draw, shape):
    axis = draw.axis(len(shape))
    cut = random_slice(draw, shape[axis])
    picks = (slice(None),) * (axis % len(shape)) + (cut,)
    return [cut.start, cut.stop, {"axis": axis, "step": cut.step}], lambda t: t[picks]


def region(draw, shape):
    begin = [draw.randint(0, n // 2) for n in shape]
    end = [draw.randint(n // 2, n) for n in shape]
    return [begin, end], lambda t: t[(*map(slice, begin, end), ...)]


def reshape(draw, shape):
    extents = draw.sample(shape, len(shape))
    if len(extents) > 1 and draw.chance():
        extents[:2] = [extents[0] * extents[1]]
    if extents and 0 not in extents and draw.chance():
        extents[draw.axis(len(extents))] = -1
    return [extents], lambda t: t.reshape(extents)


def flatten(draw, shape):
    first, last = sorted(draw.randrange(len(shape)) for _ in range(2))
    return [first, last], lambda t: t.reshape(
        *shape[:first], math.prod(shape[first : last + 1]), *shape[last + 1 :]
    )


def transpose(draw, shape):
    order = draw.sample(range(len(shape)), len(shape)) if draw.chance(0.8) else None
    return [order], lambda t: t.transpose(order)


def two_axes(function):
    def choose(draw, shape):
        axes = [draw.axis(len(shape)), draw.axis(len(shape))]
        return axes, lambda t: function(t, *axes)

    return choose


def diagonal(draw, shape):
    if draw.chance(0.2):
        return [], np.diagonal
    axes = [axis - len(shape) * draw.chance() for axis in draw.sample(range(len(shape)), 2)]
    offset = draw.choice([0, 0, 1, -1, 2, -3, 300, -300])
    return [{"offset": offset, "axes": axes}], lambda t: np.diagonal(t, offset, *axes)


def sliding_window(draw, shape):
    axis, step = draw.axis(len(shape)), draw.choice([1, 1, 2, 3, 300])
    size = draw.choice([shape[axis], min(shape[axis], 3), draw.randint(0, shape[axis])])
    steps = (slice(None),) * (axis % len(shape)) + (slice(None, None, step),)

    def numpy(t):
        if t.ndim == 8:
            raise Refused("shape", "the highest rank is 8")
        places = np.arange(t.size).reshape(t.shape)
        return t.ravel()[np.lib.stride_tricks.sliding_window_view(places, size, axis)[steps]]

    return [size, {"step": step, "axis": axis}], numpy


def squeeze(draw, shape):
    axes = tuple(axis for axis in draw.axes(len(shape)) if shape[axis] == 1) if draw.chance() else None
    return [axes], lambda t: t.squeeze(axes)


def expand_dims(draw, shape):
    axes = (draw.axis(len(shape) + 1),) if len(shape) < 8 else ()
    return [axes], lambda t: np.expand_dims(t, axes)


def flip(draw, shape):
    axes = draw.axes(len(shape)) if draw.chance(0.8) else None
    return [axes], lambda t: np.asarray(np.flip(t, axes), t.dtype)


def broadcast_to(draw, shape):
    target = [2] * (len(shape) < 5) + [draw.randint(0, 3) if n == 1 else n for n in shape]
    return [target], lambda t: np.broadcast_to(t, target)


def split(draw, shape):
    axis = draw.axis(len(shape))
    positions = sorted(draw.randint(0, shape[axis] + 1) for _ in range(draw.randint(0, 3)))
    parts = draw.choice([positions, math.gcd(shape[axis], 12)])
    return [parts, axis], lambda t: np.split(t, parts, axis)


def unstack(draw, shape):
    axis = shape.index(min(shape)) - len(shape) * draw.chance()
    return [axis], lambda t: [np.asarray(part, t.dtype) for part in np.unstack(t, axis=axis)]


# Each gives the arguments for a shape, and NumPy's function; with the least rank that it takes.
VIEWS = {
    "index": (index, 0),
    "slice": (slice_of, 1),
    "region": (region, 0),
    "reshape": (reshape, 0),
    "flatten": (flatten, 1),
    "transpose": (transpose, 0),
    "T": (lambda *_: ([], np.transpose), 0),
    "swapAxes": (two_axes(np.swapaxes), 1),
    "moveAxis": (two_axes(np.moveaxis), 1),
    "diagonal": (diagonal, 2),
    "slidingWindow": (sliding_window, 1),
    "squeeze": (squeeze, 0),
    "expandDims": (expand_dims, 0),
    "flip": (flip, 0),
    "broadcastTo": (broadcast_to, 0),
    "split": (split, 1),
    "unstack": (unstack, 1),
}


@op("reshape", "flatten", refuses=[])
@op(*(name for name in VIEWS if name not in ("reshape", "flatten")), refuses=PACKED)
def view(draw, name):
    choose, least_rank = VIEWS[name]
    for dtype, shape in draw.sweep(MOVABLE, 3, least_rank, large=0):
        args, numpy = choose(draw, shape)
        yield Case([draw.input(dtype, shape), *args], lambda t, *_: numpy(t))


@op("clone", "contiguous", refuses=[])
def copy(draw, _name):
    for dtype, shape in draw.sweep(MOVABLE, 12, large=2):
        yield Case([draw.input(dtype, shape)], np.copy)


@op("assign", "copyTo", refuses=[])
def write(draw, name):
    for dtype, shape in draw.sweep(COMPUTE + FLOAT8, 12):
        target = draw.input(dtype, shape, writable=True)
        if name == "copyTo":
            yield Case(
                [draw.input(dtype, shape), target], lambda x, _: written(1, target, lambda t: np.copyto(t, x))
            )
        else:
            source = draw.scalar() if draw.chance(0.3) else draw.input(dtype, draw.broadcastable(shape))
            yield Case(
                [target, source],
                lambda _, x: written(0, target, lambda t: np.copyto(t, operand_as(x, dtype))),
            )


def saturated(t, dtype):
    """Floats truncate and saturate, with NaN as 0, where NumPy leaves the result undefined."""
    info, whole = np.iinfo(dtype), np.trunc(precise(cast(t, "float64")))
    inside = np.where((whole >= info.min) & (whole < float(info.max + 1)), whole, 0).astype(dtype)
    return np.where(
        whole < info.min, info.min, np.where(whole >= float(info.max + 1), info.max, inside)
    ).astype(dtype)


@op("astype", refuses=["string"])
def astype(draw, _name):
    def oracle(t, dtype):
        return saturated(t, dtype) if dtype in INTEGERS and dtype_of(t) in FLOATS + FLOAT8 else cast(t, dtype)

    for source in COMPUTE + FLOAT8:
        for target in (COMPUTE + FLOAT8) * 2:
            yield Case([draw.input(source, draw.shape()), target], oracle)
    for dtype, shape in draw.sweep(COMPUTE, 0, large=2):
        yield Case([draw.input(dtype, shape), draw.choice(COMPUTE)], oracle)


@op("bitcast", refuses=["string"])
def bitcast(draw, _name):
    dtypes = COMPUTE[1:] + FLOAT8
    for dtype, shape in draw.sweep(dtypes, 3, large=0):
        target = draw.choice(
            [other for other in dtypes if to_dtype(other).itemsize == to_dtype(dtype).itemsize]
        )
        yield Case([draw.input(dtype, shape), target], lambda t, target: t.view(to_dtype(target)))
