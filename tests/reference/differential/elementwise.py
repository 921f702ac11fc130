"""Arithmetic, logic, comparisons and math functions, with broadcasting."""

import operator

import numpy as np
from scipy import special

from .case import Case, Near, op, within
from .rules import (
    COMPUTE,
    FLOATS,
    INTEGERS,
    NUMBERS,
    Refused,
    cast,
    common_dtype,
    dtype_of,
    float_dtype,
    operand_as,
    precise,
    widened,
)

WHOLE = ["bool"] + INTEGERS


def keeping_integers(function):
    return lambda x: function(x) if x.dtype.kind == "f" else x


def refusing_zero(function):
    def divide(a, b):
        if b.dtype.kind != "f" and np.broadcast(a, b).size and not b.all():
            raise Refused("invalid-argument", "zero")
        return function(a, b)

    return divide


# NumPy's function, and the dtypes that the op takes. These are exact, or rounded once.
UNARY = {
    "neg": (np.negative, NUMBERS),
    "abs": (np.abs, COMPUTE),
    "sign": (np.sign, NUMBERS),
    "square": (np.square, NUMBERS),
    "relu": (lambda x: np.where(x <= 0, np.zeros_like(x), x), NUMBERS),
    "floor": (keeping_integers(np.floor), COMPUTE),
    "ceil": (keeping_integers(np.ceil), COMPUTE),
    "round": (keeping_integers(np.rint), COMPUTE),
    "trunc": (keeping_integers(np.trunc), COMPUTE),
    "not": (np.invert, WHOLE),
    "sqrt": (np.sqrt, COMPUTE),
    "reciprocal": (np.reciprocal, COMPUTE),
    "bitCount": (np.bitwise_count, WHOLE),
}
BINARY = {
    "add": (np.add, COMPUTE),
    "sub": (np.subtract, NUMBERS),
    "mul": (np.multiply, COMPUTE),
    "div": (np.divide, COMPUTE),
    "rsub": (lambda a, b: np.subtract(b, a), NUMBERS),
    "rdiv": (lambda a, b: np.divide(b, a), COMPUTE),
    "floorDiv": (refusing_zero(np.floor_divide), NUMBERS),
    "mod": (refusing_zero(np.mod), NUMBERS),
    "minimum": (np.minimum, COMPUTE),
    "maximum": (np.maximum, COMPUTE),
    "and": (np.bitwise_and, WHOLE),
    "or": (np.bitwise_or, WHOLE),
    "xor": (np.bitwise_xor, WHOLE),
    "shiftLeft": (np.left_shift, INTEGERS),
    "shiftRight": (np.right_shift, INTEGERS),
}
COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
PREDICATES = {"isNaN": np.isnan, "isInf": np.isinf, "isFinite": np.isfinite}


def exact(name, function, dtypes):
    def oracle(*operands):
        dtype = common_dtype(*operands)
        if dtype not in dtypes:
            raise Refused("dtype", dtype)
        if name in ("div", "rdiv", "reciprocal", "sqrt", "copySign"):
            dtype = float_dtype(dtype)
        result = cast(function(*(widened(operand_as(x, dtype)) for x in operands)), "uint8" if name == "bitCount" else dtype)
        # NumPy leaves open which zero the smaller or larger of two is.
        return Near(result) if name in ("minimum", "maximum", "clip") else result

    return oracle


def singles(draw):
    for dtype, shape in draw.sweep(COMPUTE, 5):
        yield [draw.input(dtype, shape)]


def pairs(draw, values=None):
    """Each dtype with itself, with every other, and with scalars."""

    def pair(a, b, shape):
        return [draw.input(a, draw.broadcastable(shape)), draw.input(b, draw.broadcastable(shape), values)]

    for dtype, shape in draw.sweep(COMPUTE, 3, large=0):
        yield pair(dtype, dtype, shape)
        yield [draw.dense(dtype, shape), draw.dense(dtype, shape, values) if draw.chance() else draw.scalar()]
    yield from (pair(a, b, draw.shape()) for a in COMPUTE for b in COMPUTE if a != b)
    yield from ([draw.input(dtype, draw.shape()), draw.scalar()] for dtype in COMPUTE * 4)


def large_pair(draw, dtypes, values=None):
    dtype, shape = list(draw.sweep(dtypes, 0))[-1]
    return [draw.input(dtype, shape), draw.input(dtype, draw.broadcastable(shape), values)]


@op(*UNARY)
def unary(draw, name):
    for args in singles(draw):
        yield Case(args, exact(name, *UNARY[name]), takes_out=True)


@op(*PREDICATES)
def predicate(draw, name):
    for args in singles(draw):
        yield Case(args, lambda t: PREDICATES[name](widened(t)), takes_out=True)


@op(*BINARY)
def binary(draw, name):
    def mostly_not_zero(dtype, count):
        values = draw.wild(dtype, count)
        return (
            np.where(values == 0, np.ones_like(values), values)
            if dtype in WHOLE and draw.chance(0.9)
            else values
        )

    def mostly_short_shifts(dtype, count):
        return (
            cast(draw.numpy.integers(-2, 70, count), dtype) if draw.chance(0.8) else draw.wild(dtype, count)
        )

    values = (
        mostly_not_zero if name in ("floorDiv", "mod") else mostly_short_shifts if "shift" in name else None
    )
    function, dtypes = BINARY[name]
    for args in [*pairs(draw, values), large_pair(draw, dtypes, values)]:
        yield Case(args, exact(name, function, dtypes), takes_out=True)


@op("copySign")
def copy_sign(draw, name):
    def without_nan(dtype, count):
        # The sign of a NaN is free.
        values = draw.wild(dtype, count)
        return np.where(values != values, np.zeros_like(values), values)

    for args in [*pairs(draw, without_nan), large_pair(draw, COMPUTE, without_nan)]:
        yield Case(args, exact(name, np.copysign, COMPUTE), takes_out=True)


@op(*COMPARISONS)
def comparison(draw, name):
    def oracle(a, b):
        dtype = common_dtype(a, b)
        if isinstance(b, np.ndarray):
            return COMPARISONS[name](widened(a), widened(b))
        if dtype_of(a) in INTEGERS:
            # Python's integers compare exactly with any number.
            return np.array([COMPARISONS[name](x, b) for x in a.ravel().tolist()], bool).reshape(a.shape)
        return COMPARISONS[name](widened(cast(a, dtype)), widened(operand_as(b, dtype)))

    for args in [*pairs(draw), large_pair(draw, COMPUTE)]:
        yield Case(args, oracle, takes_out=True)


def other_operand(draw, dtype, shape):
    if draw.chance(0.3):
        return draw.scalar()
    return draw.input(dtype if draw.chance(0.7) else draw.choice(COMPUTE), draw.broadcastable(shape))


@op("clip")
def clip(draw, name):
    def oracle(t, low, high):
        given = [bound for bound in (low, high) if bound is not None]

        def numpy(x, *bounds):
            x = x if low is None else np.maximum(x, bounds[0])
            return x if high is None else np.minimum(x, bounds[-1])

        return exact(name, numpy, COMPUTE)(t, *given)

    for dtype, shape in draw.sweep(COMPUTE, 16):
        bounds = [None if draw.chance(0.15) else other_operand(draw, dtype, shape) for _ in range(2)]
        yield Case([draw.input(dtype, shape), *bounds], oracle, takes_out=True)


@op("where")
def where(draw, _name):
    def oracle(mask, a, b):
        dtype = common_dtype(a, b)
        return np.where(cast(mask, "bool"), operand_as(a, dtype), operand_as(b, dtype))

    for dtype, shape in draw.sweep(COMPUTE, 16):
        mask = draw.input("bool" if draw.chance(0.7) else draw.choice(COMPUTE), draw.broadcastable(shape))
        yield Case([mask, *(other_operand(draw, dtype, shape) for _ in range(2))], oracle, takes_out=True)


def through_float64(function):
    return lambda x: function(x.astype(np.float64))


# SciPy has these in float64 at best, so a float64 result is allowed their own error too.
REFERENCE_ULPS = {"erf": 2, "gelu": 4}

# A reference, and the ULP allowed in float32 and float64: the stated bound, rounded up.
MATH = {
    "rsqrt": (lambda x: 1 / np.sqrt(x), 2),
    "exp": (np.exp, 2),
    "expm1": (np.expm1, 2),
    "log": (np.log, 1),
    "log1p": (np.log1p, 2),
    "log2": (np.log2, 2),
    "log10": (np.log10, 2),
    "sin": (np.sin, 2),
    "cos": (np.cos, 2),
    "tan": (np.tan, 3),
    "asin": (np.arcsin, 4),
    "acos": (np.arccos, 4),
    "atan": (np.arctan, 3),
    "sinh": (np.sinh, 4),
    "cosh": (np.cosh, 4),
    "tanh": (np.tanh, 3),
    "asinh": (np.arcsinh, 3),
    "acosh": (np.arccosh, 3),
    "atanh": (np.arctanh, 3),
    "erf": (through_float64(special.erf), 2),
    "sigmoid": (lambda x: 1 / (1 + np.exp(-x)), 3),
    "gelu": (lambda x: np.where(x == -np.inf, -0.0, x * through_float64(special.ndtr)(x)), 8),
}


@op(*MATH)
def math_function(draw, name):
    function, ulps = MATH[name]
    allowed = {"float32": ulps, "float64": ulps + REFERENCE_ULPS.get(name, 0)}

    def oracle(t):
        dtype = float_dtype(dtype_of(t))
        x = precise(cast(t, dtype))
        reference = function(x)
        # In the lower tail, SciPy's float64 rounds x² before its exponential, and flushes what is subnormal.
        error = np.minimum(x, 0) ** 2 * np.abs(reference) * 2.0**-51 + 1e-306 if name == "gelu" else 0
        return within(reference, dtype, error, allowed.get(dtype, 1))

    for args in singles(draw):
        yield Case(args, oracle, takes_out=True)


BINARY_MATH = {"atan2": (np.arctan2, 3), "hypot": (np.hypot, 2), "logAddExp": (np.logaddexp, 2)}


@op(*BINARY_MATH)
def binary_math_function(draw, name):
    function, ulps = BINARY_MATH[name]

    def oracle(a, b):
        dtype = float_dtype(common_dtype(a, b))
        reference = function(*(precise(operand_as(x, dtype)) for x in (a, b)))
        # Near zero, the two terms of logAddExp cancel.
        error = 2.0**-52 * (name == "logAddExp")
        return within(reference, dtype, error, ulps if dtype == "float64" else 1)

    for args in [*pairs(draw), large_pair(draw, FLOATS)]:
        yield Case(args, oracle, takes_out=True)


@op("pow")
def power(draw, name):
    def integer_power(a, b):
        if np.broadcast(a, b).size and (b < 0).any():
            raise Refused("invalid-argument", "negative")
        return np.power(a, b)

    def oracle(a, b):
        dtype = common_dtype(a, b)
        if dtype not in FLOATS:
            return exact(name, integer_power, INTEGERS)(a, b)
        return within(np.power(*(precise(operand_as(x, dtype)) for x in (a, b))), dtype)

    def mostly_natural(dtype, count):
        values = draw.wild(dtype, count)
        return np.maximum(values, ~values) if dtype.startswith("int") and draw.chance(0.9) else values

    for args in [*pairs(draw, mostly_natural), large_pair(draw, FLOATS)]:
        yield Case(args, oracle, takes_out=True)


def twins(draw, dtypes):
    """Two views of equal values, of the same dtype or not, or with one element changed."""
    for dtype, shape in draw.sweep(dtypes, 12, large=2):
        first = draw.input(dtype, shape, draw.non_finite)
        other = draw.choice(COMPUTE) if dtype != "string" and draw.chance(0.3) else dtype
        second = draw.input(other, shape, writable=True)
        second.array[...] = cast(first.array, other)
        if second.array.size and draw.chance():
            place = tuple(draw.randrange(n) for n in shape)
            nudged = dtype == other in FLOATS and draw.chance(0.7)
            factor = 1 + draw.choice([1e-6, 1e-4, 0.01, 0.2])
            second.array[place] = second.array[place] * factor if nudged else draw.ordinary(other, 1)[0]
        yield [first, second]


@op("equals", refuses=[])
def equals(draw, _name):
    def oracle(a, b):
        common_dtype(a, b)
        return bool(np.array_equal(widened(a), widened(b)))

    for args in twins(draw, COMPUTE + ["string"]):
        yield Case(args, oracle)
    yield Case(
        [draw.dense("bool", shape, lambda _, count: np.ones(count, bool)) for shape in [(1, 1), (1,)]], oracle
    )


@op("allClose")
def all_close(draw, _name):
    def oracle(a, b, options):
        keywords = {"equal_nan" if key == "equalNaN" else key: value for key, value in options.items()}
        return bool(np.allclose(cast(a, "float64"), cast(b, "float64"), **keywords))

    for args in twins(draw, COMPUTE):
        yield Case(
            [*args, draw.choice([{}, {"rtol": 0.05}, {"rtol": 0, "atol": 1}, {"equalNaN": True}])], oracle
        )
