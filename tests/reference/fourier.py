"""NumPy's Fourier transforms in extended precision, with complex numbers as a last axis of 2."""

import numpy as np


def exact(name, values, options):
    values = values.astype(np.longdouble)
    if name != "rfft":
        values = values[..., 0] + 1j * values[..., 1]
    result = getattr(np.fft, name)(values, **options)
    return result if name == "irfft" else np.stack([result.real, result.imag], -1)


def transform(name, values, options):
    return exact(name, values, options).astype(np.float64)


def relative_errors(name, cases):
    """For each [values, options, result], the norm of the result's error over that of the exact one."""

    def error(values, options, result):
        wanted = exact(name, values, options)
        assert wanted.shape == result.shape, f"shape {result.shape}, not {wanted.shape}"
        return float(np.sqrt(np.sum((result - wanted) ** 2) / np.sum(wanted**2)))

    return [error(*case) for case in cases]
