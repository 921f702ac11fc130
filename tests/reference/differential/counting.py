"""Counting, searching, quantiles and batches."""

import math

import numpy as np
from bridge import to_dtype

from .case import Case, Near, op, within
from .rules import COMPUTE, FLOATS, INTEGERS, Refused, cast, common_dtype, dtype_of, float_dtype, operand_as, widened


def real_dtype(*arrays):
    return "float64" if any(dtype_of(x) == "float64" for x in arrays) else "float32"


def compared(a, b):
    """In a dtype that holds both, as in a comparison."""
    return [cast(x, "float64") if common_dtype(a, b) in FLOATS else cast(x, common_dtype(a, b)) for x in (a, b)]


def ascending(draw, dtype, count, values):
    line = draw.input(dtype, (count,), writable=True)
    line.array[...] = cast(np.sort(widened(values(dtype, count))), dtype)
    return line


def mostly(draw, dtype):
    return dtype if draw.chance(0.7) else draw.choice(COMPUTE)


def below(draw, limit):
    return lambda dtype, count: draw.numpy.integers(0, limit, count, dtype)


@op("searchSorted")
def search_sorted(draw, _name):
    def oracle(line, values, options):
        return np.asarray(np.searchsorted(*compared(line, values), **options), "int32")

    for dtype, shape in draw.sweep(COMPUTE, 12, large=2):
        line = ascending(draw, dtype, draw.choice([0, 1, 2, 3, 8, 31, 1000]), draw.wild)
        options = draw.choice([{}, {"side": "left"}, {"side": "right"}])
        yield Case([line, draw.input(mostly(draw, dtype), shape), options], oracle)


@op("isIn")
def is_in(draw, _name):
    for dtype, shape in draw.sweep(COMPUTE, 10):
        yield Case(
            [draw.input(dtype, shape), draw.input(mostly(draw, dtype), draw.shape())],
            lambda t, values: np.asarray(np.isin(*compared(t, values))),
        )


@op("interp")
def interp(draw, _name):
    def oracle(*arrays):
        return within(np.interp(*(cast(x, "float64") for x in arrays)), real_dtype(*arrays), ulps=0)

    for dtype, shape in draw.sweep(COMPUTE, 8):
        points = draw.choice([1, 2, 3, 20])
        xs = ascending(draw, mostly(draw, dtype), points, draw.ordinary)
        ys = draw.input(draw.choice(COMPUTE), (points,), draw.non_finite)
        yield Case([draw.input(dtype, shape, draw.non_finite), xs, ys], oracle)


@op("unique")
def unique(draw, _name):
    def oracle(t):
        values, inverse, counts = np.unique(widened(t), return_inverse=True, return_counts=True)
        return {
            "values": Near(cast(values, dtype_of(t))),
            "counts": counts.astype("int32"),
            "inverse": inverse.reshape(t.shape).astype("int32"),
        }

    for dtype, shape in draw.sweep(COMPUTE, 10):
        yield Case([draw.input(dtype, shape)], oracle)


@op("hamming")
def hamming(draw, _name):
    def oracle(codes, query):
        differing = (codes[:, None] if query.ndim == 2 else codes) ^ query
        return np.unpackbits(differing.view("uint8"), axis=-1).sum(-1, "int32")

    sizes = [(draw.randint(0, 9), k) for k in (0, 1, 7, 8, 9, 16, 31, 48, 129)] * 4 + [(20_001, 48), (700, 33)]
    for n, k in sizes:
        dtype = draw.choice(["uint8", "uint8", "int8"])
        query = draw.choice([(k,), (k,), (3, k), (draw.randint(0, 1), k)])
        yield Case([draw.input(dtype, (n, k)), draw.input(dtype, query)], oracle)


@op("bincount")
def bincount(draw, _name):
    def oracle(t, options):
        flat, length = t.ravel().astype(np.intp), options.get("length")
        if length is not None and (flat >= length).any():
            raise Refused("index", f"from 0 to {length - 1}")
        if "weights" not in options:
            return np.bincount(flat, minlength=length or 0).astype("int32")
        weights = options["weights"]
        return np.bincount(flat, cast(weights, "float64").ravel(), length or 0).astype(real_dtype(weights))

    for dtype, shape in draw.sweep(INTEGERS, 14, 1, large=2):
        options = draw.choice([{}, {"length": 100}, {"length": 4}])
        if draw.chance():
            options["weights"] = draw.input(draw.choice(COMPUTE), shape, draw.ordinary)
        yield Case([draw.input(dtype, shape, below(draw, draw.choice([1, 4, 100]))), options], oracle)


@op("histogram")
def histogram(draw, _name):
    def oracle(t, options):
        values = widened(t) if dtype_of(t) in FLOATS else t.astype("float64")
        finds_range = "range" not in options and not isinstance(options.get("bins"), list)
        if finds_range and not np.isfinite(values).all():
            raise Refused("invalid-argument", "finite")
        counts, edges = np.histogram(values, options.get("bins", 10), options.get("range"))
        return {"counts": counts.astype("int32"), "edges": Near(edges.astype(real_dtype(t)))}

    def moderate(dtype, count):
        return draw.non_finite(dtype, count) if dtype in FLOATS else below(draw, 2 if dtype == "bool" else 100)(dtype, count)

    for dtype, shape in draw.sweep(COMPUTE, 14, large=2):
        bins = draw.choice([1, 3, 10, 20, 256])
        options = draw.choice(
            [{}, {"bins": bins}, {"bins": bins, "range": [-1, 1]}, {"bins": bins, "range": [0.1, 70]}, {"range": [2, 2]}]
            + [{"bins": [-2.5, 0, 0.1, 1, 1, 50]}]
        )
        yield Case([draw.input(dtype, shape, moderate), options], oracle)


@op("quantile", "median")
def quantile(draw, name):
    def oracle(t, q, axes, options):
        x, keep, dtype = cast(t, "float64"), options.get("keepDims", False), float_dtype(dtype_of(t))
        axes = tuple(axes) if isinstance(axes, list) else axes
        if t.size == 0:
            return cast(np.full(np.shape(q) + x.sum(axes, keepdims=keep).shape, np.nan), dtype)
        # An error in the place among the sorted values grows with their spread.
        return within(np.quantile(x, q, axes, keepdims=keep), dtype, 2.0**-50 * np.nan_to_num(np.abs(x)).max())

    def without_infinities(dtype, count):
        # NumPy's quantile makes NaN of them.
        values = draw.non_finite(dtype, count)
        return np.where(np.isinf(widened(values)), np.zeros_like(values), values)

    for dtype, shape in draw.sweep(COMPUTE, 10, large=2):
        axes = draw.choice([None, draw.axes(len(shape)) or None, draw.axis(len(shape)) if shape else None])
        args = [draw.input(dtype, shape, without_infinities), axes, draw.choice([{}, {"keepDims": True}])]
        if name == "median":
            yield Case(args, lambda t, *rest: oracle(t, 0.5, *rest))
        else:
            q = draw.choice([0, 1, 0.5, 0.02, 0.9] + [[0.98, 0.25, 1]] * 3 * (len(shape) < 8))
            yield Case([args[0], q, *args[1:]], oracle)


@op("oneHot")
def one_hot(draw, _name):
    def oracle(indices, classes, options):
        if indices.ndim == 8:
            raise Refused("shape", "the highest rank is 8")
        return cast(np.eye(classes)[indices], options.get("dtype", "float32"))

    for dtype, shape in draw.sweep(INTEGERS, 8, 1):
        classes = draw.choice([1, 3, 17] if math.prod(shape) < 10_000 else [3])
        options = {"dtype": draw.choice(COMPUTE)} if draw.chance() else {}
        yield Case([draw.input(dtype, shape, below(draw, classes)), classes, options], oracle)


@op("meshgrid", refuses=[])
def meshgrid(draw, _name):
    for _ in range(60):
        lines = [draw.input(draw.choice(COMPUTE), (draw.choice([0, 1, 2, 5, 17]),)) for _ in range(draw.randint(1, 3))]
        options = draw.choice([{}, {"indexing": "xy"}, {"indexing": "ij"}])
        yield Case([lines, options], lambda lines, options: list(np.meshgrid(*lines, **options)))


@op("padSequences", refuses=[])
def pad_sequences(draw, _name):
    def oracle(sequences, options):
        length = options.get("length", max(map(len, sequences)))
        if any(len(x) > length for x in sequences):
            raise Refused("shape", "slice()")
        value = operand_as(options["value"], dtype) if "value" in options else np.zeros((), to_dtype(dtype))

        def padded(x, value):
            gap = np.broadcast_to(value, (length - len(x), *x.shape[1:]))
            return np.concatenate([gap, x] if options.get("side") == "left" else [x, gap])

        return {
            "values": np.stack([padded(x, value) for x in sequences]),
            "mask": np.stack([padded(np.ones(len(x), bool), False) for x in sequences]),
        }

    for dtype in COMPUTE * 8:
        step = draw.choice([(), (), (3,), (2, 17)])
        sequences = [draw.input(dtype, (draw.choice([0, 1, 4, 19]), *step)) for _ in range(draw.randint(1, 4))]
        choices = {"value": draw.scalar(), "side": draw.choice(["left", "right"]), "length": draw.choice([4, 19, 32])}
        yield Case([sequences, {key: value for key, value in choices.items() if draw.chance(0.4)}], oracle)
