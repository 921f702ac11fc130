"""Pipelines that resize with OpenCV."""

import cv2
import numpy as np

METHODS = {
    "opencv-nearest": cv2.INTER_NEAREST,
    "opencv-bilinear": cv2.INTER_LINEAR,
    "opencv-bicubic": cv2.INTER_CUBIC,
    "opencv-area": cv2.INTER_AREA,
}
BORDERS = {"constant": cv2.BORDER_CONSTANT, "edge": cv2.BORDER_REPLICATE, "reflect": cv2.BORDER_REFLECT_101}

# Intel's replacements round differently, and only some builds have them.
cv2.ipp.setUseIPP(False)


def each(name, cases):
    """Calls one of this module's functions on each list of arguments."""
    return [globals()[name](*arguments) for arguments in cases]


def resize(hwc, width, height, filter):
    """Four channels at a time, which is the most that the area filter takes."""
    groups = [np.ascontiguousarray(hwc[..., at : at + 4]) for at in range(0, hwc.shape[2], 4)]
    resized = [cv2.resize(group, (width, height), interpolation=METHODS[filter]) for group in groups]
    return np.concatenate([group.reshape(height, width, -1) for group in resized], -1)


def crop_and_resize(rgb, options):
    """A crop of whole pixels, which may reach outside. The result is NHWC."""
    x, y, width, height = (options["crop"][key] for key in ("x", "y", "width", "height"))
    margin = max(-x, -y, x + width, y + height, 0)
    fill = np.broadcast_to(options.get("fill", 0), 3).tolist()
    padded = cv2.copyMakeBorder(rgb, *[margin] * 4, BORDERS[options.get("border", "constant")], value=fill)
    image = np.rot90(padded[y + margin :, x + margin :][:height, :width], -options.get("rotate", 0) // 90)
    if options.get("channels") == "gray":
        image = cv2.cvtColor(np.ascontiguousarray(image), cv2.COLOR_RGB2GRAY)[..., None]
    return resize(image, options["width"], options["height"], options["filter"])[None]


def letterbox(rgb, side, stride=None, centred=True):
    """What Ultralytics gives a model. With a stride it is their `auto=True`."""
    ratio = min(side / own for own in rgb.shape[:2])
    height, width = (max(round(own * ratio), 1) for own in rgb.shape[:2])
    spare = [(side - own) % (stride or side) for own in (height, width)]
    pads = [(round(each / 2 - 0.1), round(each / 2 + 0.1)) if centred else (0, each) for each in spare]
    image = np.pad(resize(rgb, width, height, "opencv-bilinear"), [*pads, (0, 0)], constant_values=114)
    return image.transpose(2, 0, 1)[None].astype(np.float32) / 255
