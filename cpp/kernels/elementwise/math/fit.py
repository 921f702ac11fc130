"""Fits the approximations of this folder, and prints coefficients.h. It needs mpmath, which the test oracles bring.

Each fit minimises the largest relative error of the function that the kernel finally returns.
"""

import struct

from mpmath import atan, cos, erf, erfc, exp, expm1, atanh, fdot, log, lu_solve, matrix, mp, mpf, pi, polyval, sin, sqrt

mp.dps = 100
NODES = 120
ROUNDS = 25


def fit(target, scale, low, high, top, bottom=0, warp=lambda t: t):
    """P / Q close to `target`, with errors weighted by `scale`. Q is 1 + x (q0 + q1 x + ...).

    This is least squares on Chebyshev nodes, reweighted towards the minimax solution by Lawson's method.
    """
    xs = [warp(low + (high - low) * (1 - cos(pi * (i + mpf(0.5)) / NODES)) / 2) for i in range(NODES)]
    ys = [target(x) for x in xs]
    scales = [scale(x) for x in xs]
    weights = divisors = [mpf(1)] * NODES
    for _ in range(ROUNDS):
        factors = [sqrt(w) * s / d for w, s, d in zip(weights, scales, divisors)]
        columns = [[f * x**k for f, x in zip(factors, xs)] for k in range(top)]
        columns += [[-f * y * x ** (k + 1) for f, x, y in zip(factors, xs, ys)] for k in range(bottom)]
        right = [f * y for f, y in zip(factors, ys)]
        normal = matrix([[fdot(a, b) for b in columns] for a in columns])
        solution = list(lu_solve(normal, matrix([fdot(a, right) for a in columns])))
        p, q = solution[:top], [mpf(1)] + solution[top:]
        divisors = [polyval(q[::-1], x) for x in xs]
        errors = [abs((polyval(p[::-1], x) / d - y) * s) for x, y, d, s in zip(xs, ys, divisors, scales)]
        weights = [w * e / max(errors) for w, e in zip(weights, errors)]
    return p, q, max(errors)


def exp_tail(terms):
    reach = log(2) / 2 * mpf("1.001")
    return fit(lambda r: (expm1(r) - r) / r**2, lambda r: r**2 / abs(expm1(r)), -reach, reach, terms)


def in_square(function, known, power, reach, terms):
    """function(x) = known(x) + x^power P(x^2)."""
    return fit(
        lambda z: (function(sqrt(z)) - known(sqrt(z))) / sqrt(z) ** power,
        lambda z: sqrt(z) ** power / function(sqrt(z)),
        mpf(0),
        (reach * mpf("1.001")) ** 2,
        terms,
    )


def log_tail(terms):
    return in_square(lambda s: 2 * atanh(s), lambda s: 2 * s, 3, 3 - sqrt(8), terms)


def precise_log_tail(terms):
    return in_square(lambda s: 2 * atanh(s), lambda s: 2 * s + 2 * s**3 / 3, 5, 3 - sqrt(8), terms)


def sin_tail(terms):
    return in_square(sin, lambda r: r, 3, pi / 4, terms)


def cos_tail(terms):
    return in_square(cos, lambda r: 1 - r**2 / 2, 4, pi / 4, terms)


def atan_tail(terms):
    return in_square(atan, lambda t: t, 3, sqrt(2) - 1, terms)


def erf_tail(terms):
    return in_square(erf, lambda x: x, 1, mpf(1), terms)


def normal_tail(terms, reach):
    def scaled(x):
        return erfc(x / sqrt(2)) / 2 * exp(x**2 / 2)

    # The nodes are spread evenly in x / (x + 4), in which the function is smooth.
    high = mpf(reach) / (reach + 4)
    return fit(scaled, lambda x: 1 / scaled(x), mpf(0), high, terms, terms, lambda t: 4 * t / (1 - t))


def literal(value, lane):
    if lane == "double":
        return repr(float(value))
    text = f"{struct.unpack('f', struct.pack('f', float(value)))[0]:.9g}"
    return text + ("F" if "." in text or "e" in text else ".0F")


def declare(name, comment, fitted, lane):
    p, q, error = fitted
    print(f"  // {comment}, within 2^{float(log(error, 2)):.1f}.")
    for suffix, values in [("", p)] if len(q) == 1 else [("Top", p), ("Bottom", q)]:
        print(f"  static constexpr std::array {name}{suffix} = {{{', '.join(literal(v, lane) for v in values)}}};")


EXP = ("kExp", "e^r - 1 = r + r^2 P(r), for |r| <= ln(2) / 2", exp_tail)
LOG = ("kLog", "2 atanh(s) = 2 s + s^3 P(s^2), for |s| <= 3 - sqrt(8)", log_tail)
PRECISE_LOG = ("kPreciseLog", "The same as 2 s + 2/3 s^3 + s^5 P(s^2)", precise_log_tail)
SIN = ("kSin", "sin(r) = r + r^3 P(r^2), for |r| <= pi / 4", sin_tail)
COS = ("kCos", "cos(r) = 1 - r^2 / 2 + r^4 P(r^2)", cos_tail)
ATAN = ("kAtan", "atan(t) = t + t^3 P(t^2), for |t| <= tan(pi / 8)", atan_tail)
ERF = ("kErf", "erf(x) = x + x P(x^2), for |x| <= 1", erf_tail)
NORMAL = ("kNormal", "The normal distribution's tail past x, times e^(x^2 / 2)", normal_tail)

TABLES = [
    ("template <>\nstruct Fits<float>", "float", [(EXP, 5), (LOG, 3), (SIN, 3), (COS, 3), (ERF, 7), (NORMAL, 5, 15)]),
    (
        "template <>\nstruct Fits<double>",
        "double",
        [(EXP, 11), (LOG, 7), (PRECISE_LOG, 7), (SIN, 6), (COS, 6), (ATAN, 11), (ERF, 12), (NORMAL, 10, 39)],
    ),
    ("// For float32 results that are worked out in float64.\nstruct CoarseFits", "double", [(EXP, 6), (LOG, 4)]),
]

if __name__ == "__main__":
    print("#pragma once\n\n// Printed by fit.py. Lowest power first; errors are relative, before rounding.\n")
    print("#include <array>\n\nnamespace tensorlane::kernels::math {\n\ntemplate <class T>\nstruct Fits;\n")
    for head, lane, rows in TABLES:
        print(head, "{")
        for (name, comment, function), *sizes in rows:
            declare(name, comment, function(*sizes), lane)
        print("};\n")
    print("}  // namespace tensorlane::kernels::math")
