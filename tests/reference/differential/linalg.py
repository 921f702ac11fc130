"""Linear algebra on well-conditioned batches of every dtype and view, and einsum.

tests/js/linalg has the hard matrices, and the decompositions whose signs are free.
"""

import functools

import numpy as np

from .case import Case, op, within
from .rules import COMPUTE, FLOATS, cast, dtype_of, precise, promote, working_epsilon


def wide(x):
    return cast(x, "float64")


def near(reference, *operands):
    """To float64's rounding times a moderate condition number, and then rounded to the result's dtype."""
    dtype = "float64" if any(dtype_of(x) == "float64" for x in operands) else "float32"
    return within(reference, dtype, 1e-12 * np.abs(np.nan_to_num(reference, neginf=0)).max(initial=0))


def matrices(draw, dtype, shape):
    """Small values, and a diagonal that outweighs them. In bool that is a triangle."""
    t = draw.input(dtype, shape, writable=True)
    rows, columns = shape[-2:]
    values = draw.numpy.integers(dtype != "bool", 3, shape) * (draw.numpy.random(shape) if dtype in FLOATS else 1)
    if dtype == "bool":
        values = np.triu(np.tril(values, 2))
    t.array[...] = cast(values + np.eye(rows, columns) * (2 * max(rows, columns) + 1), dtype)
    return t


def batches(draw, is_square):
    sides = [0, 1, 2, 3, 4, 5, 9, 17, 35]
    for dtype in COMPUTE * 5:
        rows = draw.choice(sides[: 6 if dtype == "bool" else None])
        batch = draw.choice([(), (), (3,), (2, 3), (0,), (1, 2, 1, 1, 2, 1)])
        yield dtype, batch + (rows, rows if is_square else draw.choice(sides))
    yield "float32", (9001, 4, 4)


def signed_log(a):
    sign, logarithm = np.linalg.slogdet(wide(a))
    return {"sign": near(sign, a), "logAbsDet": within(logarithm, dtype_of(near(sign, a).array), 1e-12)}


def factors(a):
    return {name: near(part, a) for name, part in zip("qr", np.linalg.qr(wide(a)))}


# NumPy's answer, and whether the matrices are square.
UNARY = {
    "inv": (lambda a: near(np.linalg.inv(wide(a)), a), True),
    "det": (lambda a: near(np.linalg.det(wide(a)), a), True),
    "slogdet": (signed_log, True),
    "cholesky": (lambda a: near(np.linalg.cholesky(wide(a)), a), True),
    "pinv": (lambda a: near(np.linalg.pinv(wide(a)), a), False),
    "qr": (factors, False),
}


@op(*UNARY)
def unary(draw, name):
    oracle, is_square = UNARY[name]
    for dtype, shape in batches(draw, is_square):
        yield Case([matrices(draw, dtype, shape)], oracle)


@op("solve", "lstsq")
def solve(draw, name):
    def oracle(a, b):
        # NumPy's lstsq takes no batches.
        return near(np.linalg.solve(wide(a), wide(b)) if name == "solve" else np.linalg.pinv(wide(a)) @ wide(b), a, b)

    for dtype, (*batch, rows, columns) in batches(draw, name == "solve"):
        sides = (rows,) if draw.chance(0.3) else draw.broadcastable(tuple(batch)) + (rows, draw.choice([0, 1, 2, 21]))
        b = draw.input(draw.choice(COMPUTE), sides, draw.ordinary)
        yield Case([matrices(draw, dtype, draw.broadcastable(tuple(batch)) + (rows, columns)), b], oracle)


def contraction(equation, *operands):
    dtypes = sorted(map(dtype_of, operands), key=lambda dtype: dtype not in FLOATS)
    dtype = "int32" if len(dtypes) > 1 and set(dtypes) <= {"int8", "uint8"} else functools.reduce(promote, dtypes)
    if dtype not in FLOATS:
        return np.asarray(np.einsum(equation, *(cast(x, dtype) for x in operands)))
    magnitude = np.einsum(equation, *(np.abs(precise(x)) for x in operands))
    return within(np.einsum(equation, *map(precise, operands)), dtype, 16 * working_epsilon(dtype) * magnitude)


def random_equation(draw):
    """An equation, and a shape for each operand. Some extents are 1, which broadcasts."""
    extents = {letter: draw.choice([1, 2, 2, 3, 4, 5, 9 * draw.chance(0.9)]) for letter in draw.sample("abijkAZ", 5)}
    hidden = draw.choice([None, None, (), (2,), (3, 2)])
    terms, shapes = [], []
    for _ in range(draw.choice([1, 1, 2, 2, 2, 3, 3, 4])):
        own = {letter: 1 if draw.chance(0.05) else extent for letter, extent in extents.items()}
        parts = [(letter, (own[letter],)) for letter in draw.choices(list(extents), k=draw.randint(0, 3))]
        if hidden is not None and draw.chance(0.7):
            parts.insert(draw.randint(0, len(parts)), ("...", draw.broadcastable(hidden)))
        terms.append("".join(name for name, _ in parts))
        shapes.append(sum((shape for _, shape in parts), ()))
    inputs = draw.choice([",", ", "]).join(terms)
    used = [letter for letter in extents if letter in inputs]
    result = draw.sample(used, draw.randint(0, len(used)))
    result.insert(draw.randint(0, len(result)), "..." * ("..." in inputs))
    return inputs + ("->" + "".join(result)) * draw.chance(0.7), shapes


@op("einsum")
def einsum(draw, _name):
    def small(dtype, count):
        # A float result may round an integer operand first, or last.
        return draw.ordinary(dtype, count) if dtype in FLOATS + ["bool"] else draw.numpy.integers(0, 100, count, dtype)

    for dtype in ["float32"] * 150 + COMPUTE * 30:
        equation, shapes = random_equation(draw)
        dtypes = [dtype if draw.chance(0.85) else draw.choice(COMPUTE) for _ in shapes]
        yield Case([equation, *(draw.input(*each, small) for each in zip(dtypes, shapes))], contraction)
    for equation, *shapes in [
        ("bqhd,bkhd->bhqk", (2, 33, 3, 16), (2, 35, 3, 16)),
        ("abcdefgi,abcdefgi->abcdefg", (2,) * 8, (2,) * 8),
        ("ab,cd,ef,gh,ij,kl,bc,de,fg,hi,jk,lm->am", *[(2, 2)] * 12),
    ]:
        yield Case([equation, *(draw.input("float64", shape, small) for shape in shapes)], contraction)
