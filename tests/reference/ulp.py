"""The error of math functions in units in the last place.

float32 is judged by NumPy and SciPy in float64, and float64 by mpmath, which PyTorch depends on. Where a result is
zero, infinite or NaN, NumPy's must be matched exactly, the sign of a zero included.
"""

import mpmath
import numpy as np
from scipy import special

np.seterr(all="ignore")
mpmath.mp.prec = 100

divmod = np.divmod  # Here, because warnings are off.


def _gelu(x):
    return np.where(x == -np.inf, -0.0, x * special.ndtr(x))


# In float64, and with any number of digits.
FUNCTIONS = {
    "sqrt": (np.sqrt, mpmath.sqrt),
    "rsqrt": (lambda x: 1 / np.sqrt(x), lambda x: 1 / mpmath.sqrt(x)),
    "exp": (np.exp, mpmath.exp),
    "expm1": (np.expm1, mpmath.expm1),
    "log": (np.log, mpmath.log),
    "log1p": (np.log1p, mpmath.log1p),
    "log2": (np.log2, lambda x: mpmath.log(x, 2)),
    "log10": (np.log10, mpmath.log10),
    "sin": (np.sin, mpmath.sin),
    "cos": (np.cos, mpmath.cos),
    "tan": (np.tan, mpmath.tan),
    "asin": (np.arcsin, mpmath.asin),
    "acos": (np.arccos, mpmath.acos),
    "atan": (np.arctan, mpmath.atan),
    "sinh": (np.sinh, mpmath.sinh),
    "cosh": (np.cosh, mpmath.cosh),
    "tanh": (np.tanh, mpmath.tanh),
    "asinh": (np.arcsinh, mpmath.asinh),
    "acosh": (np.arccosh, mpmath.acosh),
    "atanh": (np.arctanh, mpmath.atanh),
    "erf": (special.erf, mpmath.erf),
    "sigmoid": (lambda x: np.exp(special.log_expit(x)), mpmath.sigmoid),
    "gelu": (_gelu, lambda x: x * mpmath.ncdf(x) if x < 40 else x),
    "atan2": (np.arctan2, mpmath.atan2),
    "hypot": (np.hypot, mpmath.hypot),
    "logAddExp": (np.logaddexp, lambda x, y: max(x, y) + mpmath.log1p(mpmath.exp(-abs(x - y)))),
    "pow": (np.power, mpmath.power),
}


def _errors(name, actual, operands):
    wide, precise = FUNCTIONS[name]
    arguments = [operand.astype(np.float64) for operand in operands]
    expected = wide(*arguments)
    rounded = expected.astype(actual.dtype)
    is_same = np.where(np.isnan(rounded), np.isnan(actual), (actual == rounded) & (np.signbit(actual) == np.signbit(rounded)))
    is_plain = np.isfinite(rounded) & np.all([np.isfinite(x) & ((x != 0) | (name == "logAddExp")) for x in arguments], axis=0)
    # SciPy's normal distribution flushes subnormal results to zero.
    is_plain &= (expected != 0) | ((name == "gelu") & (arguments[0] > -40))

    info = np.finfo(actual.dtype)
    exponents = np.where(expected == 0, info.minexp, np.maximum(np.frexp(expected)[1] - 1, info.minexp))
    if name == "logAddExp":
        exponents = np.maximum(exponents, 0)
    units = np.ldexp(1.0, exponents - info.nmant)
    errors = np.abs(actual - expected) / units
    if actual.dtype == np.float64:
        for i in np.flatnonzero(is_plain):
            exact = precise(*(mpmath.mpf(x[i]) for x in arguments))
            errors[i] = abs(mpmath.mpf(actual[i]) - exact) / units[i]
    return np.where(is_plain, np.nan_to_num(errors, nan=np.inf), np.where(is_same, 0, np.inf))


def worst(name, actual, *operands):
    """The largest error, and the arguments and result at which it occurs."""
    errors = _errors(name, actual, operands)
    at = np.argmax(errors)
    return {"error": errors[at], "arguments": [float(x[at]) for x in operands], "result": float(actual[at])}
