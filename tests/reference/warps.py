"""Warps and their matrices, by SciPy, OpenCV and scikit-image."""

import cv2
import numpy as np
from scipy import ndimage
from skimage import transform

SCIPY_MODES = {"constant": "grid-constant", "edge": "nearest", "reflect": "mirror"}
OPENCV_BORDERS = {"constant": cv2.BORDER_CONSTANT, "edge": cv2.BORDER_REPLICATE, "reflect": cv2.BORDER_REFLECT_101}
OPENCV_FILTERS = {"nearest": cv2.INTER_NEAREST, "bilinear": cv2.INTER_LINEAR, "bicubic": cv2.INTER_CUBIC}


def square(matrix):
    matrix = np.array(matrix, np.float64)
    return matrix if len(matrix) == 3 else np.vstack([matrix, [0, 0, 1]])


def source_positions(matrix, width, height):
    """x and y in the source, for each pixel of the result."""
    x, y = np.meshgrid(np.arange(width), np.arange(height))
    mapped = np.tensordot(np.linalg.inv(square(matrix)), [x, y, np.ones_like(x)], 1)
    return mapped[:2] / mapped[2]


def by_scipy(image, matrix, options):
    """An HWC image, nearest or bilinear, in float64 and not rounded."""
    x, y = source_positions(matrix, options["width"], options["height"])
    fill = np.broadcast_to(options.get("fill", 0), image.shape[2])
    order = ["nearest", "bilinear"].index(options.get("filter", "bilinear"))
    mode = SCIPY_MODES[options.get("border", "constant")]
    planes = np.moveaxis(image, 2, 0).astype(np.float64)
    warped = [ndimage.map_coordinates(p, [y, x], order=order, mode=mode, cval=f) for p, f in zip(planes, fill)]
    return np.stack(warped, 2)


def by_opencv(image, matrix, options):
    """An HWC image of up to four channels."""
    warp = cv2.warpAffine if len(matrix) == 2 else cv2.warpPerspective
    return warp(
        image,
        np.array(matrix, np.float64),
        (options["width"], options["height"]),
        flags=OPENCV_FILTERS[options.get("filter", "bilinear")],
        borderMode=OPENCV_BORDERS[options.get("border", "constant")],
        borderValue=np.broadcast_to(options.get("fill", 0), image.shape[2]).tolist(),
    ).reshape(options["height"], options["width"], -1)


def model_input(rgb, matrix, options):
    """What preprocess makes of an RGB picture with a warp, as NCHW."""
    channels = options.get("channels", "rgb")
    picture = {"rgb": rgb, "bgr": rgb[..., ::-1], "gray": rgb @ [[0.299], [0.587], [0.114]]}[channels]
    values = by_scipy(picture, matrix, options) * options.get("scale", 1)
    return np.moveaxis((values - options.get("mean", 0)) / options.get("std", 1), 2, 0)[None]


def estimate(source, target, kind):
    name = "projective" if kind == "perspective" else kind
    return transform.estimate_transform(name, np.array(source, float), np.array(target, float)).params


def exact_transform(source, target):
    fit = cv2.getAffineTransform if len(source) == 3 else cv2.getPerspectiveTransform
    return square(fit(np.float32(source), np.float32(target)))


def rotation(x, y, degrees, scale):
    return square(cv2.getRotationMatrix2D((x, y), degrees, scale))


def transform_points(points, matrix):
    flat = np.array(points, np.float64).reshape(-1, 1, 2)
    return cv2.perspectiveTransform(flat, square(matrix)).reshape(np.shape(points))


def aligned_face(rgb, landmarks, template):
    """InsightFace's alignment and normalisation, as NCHW."""
    matrix = estimate(landmarks, template, "similarity")[:2]
    face = by_opencv(rgb, matrix, {"width": 112, "height": 112})
    return cv2.dnn.blobFromImage(face, 1 / 127.5, (112, 112), (127.5,) * 3)
