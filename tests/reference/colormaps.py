"""Maps of numbers in colour, by matplotlib."""

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Normalize


def colored(values, name, limits):
    """RGBA bytes, rounded. The limits may be in either order, and by default are the finite extremes."""
    values = values.reshape(values.shape[:2])
    finite = values[np.isfinite(values)]
    low, high = limits or (finite.min(), finite.max())
    shares = Normalize(0, abs(high - low))((values - low) * np.sign(high - low)).data
    return np.uint8(np.rint(255 * colormaps[name](shares)))
