"""Blurs and morphology of HWC images, by OpenCV and SciPy."""

import cv2
import numpy as np
from scipy import ndimage

from warps import OPENCV_BORDERS


def sides(size):
    return (size["width"], size["height"]) if isinstance(size, dict) else (size, size)


def by_opencv(name, image, options):
    size, border = sides(options.get("size", 0)), OPENCV_BORDERS[options.get("border", "reflect")]
    run = {
        "gaussianBlur": lambda plane: cv2.GaussianBlur(plane, size, options.get("sigma", 0), borderType=border),
        "boxBlur": lambda plane: cv2.blur(plane, size, borderType=border),
        "dilate": lambda plane: cv2.dilate(plane, np.ones(size[::-1], np.uint8)),
        "erode": lambda plane: cv2.erode(plane, np.ones(size[::-1], np.uint8)),
    }[name]
    return np.stack([run(plane.copy()) for plane in np.moveaxis(image, 2, 0)], 2)


def extreme_of_windows(name, image, size):
    """For the dtypes that OpenCV lacks, and with NumPy's rule for NaN. The size is odd."""
    padded = np.pad(image, [(size // 2,) * 2] * 2 + [(0, 0)], "edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, (size, size), (0, 1))
    return (windows.max if name == "dilate" else windows.min)((3, 4))


def peaks(heat_maps, threshold):
    """For each of [joints, height, width], the [x, y, score] of its local maxima, in row order."""
    is_peak = (heat_maps == ndimage.maximum_filter(heat_maps, (1, 3, 3), mode="nearest")) & (heat_maps > threshold)
    return [[[x, y, plane[y, x]] for y, x in np.argwhere(found)] for plane, found in zip(heat_maps, is_peak)]
