"""Files for the demo's Files view, and what NumPy says that the view should show. An array is given as an expression."""

import ml_dtypes
import numpy as np


def evaluate(expression, **names):
    return eval(expression, {"np": np, "ml_dtypes": ml_dtypes, "random": np.random.default_rng(0), **names})


def save(path, expression):
    """A dict of arrays is saved as a compressed archive."""
    value = evaluate(expression)
    with open(path, "wb") as file:
        np.savez_compressed(file, **value) if isinstance(value, dict) else np.save(file, value)


def of_file(path, expression):
    """An expression in `a`, which is what the file holds."""
    return evaluate(expression, a=np.load(path), pool=pool)


def pool(a, rows, columns, reduction):
    """The finite values of each block of the first two axes, reduced. A block that has none gives NaN."""
    widths = [(0, -a.shape[0] % rows), (0, -a.shape[1] % columns)] + [(0, 0)] * (a.ndim - 2)
    padded = np.ma.masked_invalid(np.pad(a.astype("f8"), widths, constant_values=np.nan))
    blocks = padded.reshape(padded.shape[0] // rows, rows, -1, columns, *a.shape[2:])
    return getattr(blocks, reduction)(axis=(1, 3)).filled(np.nan)
