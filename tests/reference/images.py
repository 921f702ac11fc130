"""Image pipelines as they are written in Python, with PyTorch, torchvision and Pillow."""

import math

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torchvision import transforms


def each(name, cases):
    """Calls one of this module's functions on each list of arguments."""
    return [globals()[name](*arguments) for arguments in cases]


def resize(hwc, width, height, filter, align_corners=None):
    """PyTorch's filters give float32, whatever they get. Pillow's work on each channel as mode L or F."""
    if filter.startswith("pillow-"):
        method = Image.Resampling[filter.removeprefix("pillow-").upper()]
        if hwc.dtype == np.uint8 and hwc.shape[2] == 3:
            return np.asarray(Image.fromarray(hwc).resize((width, height), method))
        planes = [Image.fromarray(plane.copy()) for plane in hwc.transpose(2, 0, 1)]
        return np.stack([np.asarray(plane.resize((width, height), method)) for plane in planes], -1)
    nchw = torch.from_numpy(hwc.transpose(2, 0, 1)[None].astype(np.float32, order="C"))
    return F.interpolate(nchw, (height, width), mode=filter, align_corners=align_corners)[0].permute(1, 2, 0).numpy()


def antialiased(hwc, width, height, mode):
    nchw = torch.from_numpy(hwc.transpose(2, 0, 1)[None].copy())
    return F.interpolate(nchw, (height, width), mode=mode, antialias=True)[0].permute(1, 2, 0).numpy()


def resized_size(width, height, options):
    wanted = options.get("width"), options.get("height")
    ratios = [side / own for side, own in zip(wanted, (width, height)) if side]
    if len(ratios) == 2 and options.get("fit", "stretch") == "stretch":
        return wanted
    ratio = (max if options.get("fit") == "cover" else min)(ratios, default=1)
    if len(ratios) == 2 and options["fit"] == "letterbox":
        return tuple(max(1, round(side * ratio)) for side in (width, height))
    # The inner rounding keeps an exact half from being decided by the error of the product.
    return tuple(max(1, round(round(side * ratio, 9))) for side in (width, height))


def centre(hwc, width, height, fill):
    """Pads or crops each axis, with the odd pixel last."""
    top, left = (max(own - side, 0) // 2 for own, side in zip(hwc.shape, (height, width)))
    hwc = hwc[top : top + height, left : left + width]
    canvas = np.full((height, width, hwc.shape[2]), fill, np.float64)
    top, left = (height - hwc.shape[0]) // 2, (width - hwc.shape[1]) // 2
    canvas[top : top + hwc.shape[0], left : left + hwc.shape[1]] = hwc
    return canvas


def preprocess(rgb, options):
    """One step at a time, for every option but shortSide and those of the dtype. The result is float64."""
    filter = options.get("filter", "bilinear")
    if crop := options.get("crop"):
        rgb = rgb[crop["y"] :, crop["x"] :][: crop["height"], : crop["width"]]
    image = np.ascontiguousarray(np.rot90(rgb, -options.get("rotate", 0) // 90))
    if options.get("channels") == "bgr":
        image = image[..., ::-1]
    elif options.get("channels") == "gray":
        is_pillow = filter.startswith("pillow-") and image.dtype == np.uint8
        gray = Image.fromarray(image).convert("L") if is_pillow else np.float32(image @ [0.299, 0.587, 0.114])
        image = np.asarray(gray)[..., None]
    width, height = resized_size(image.shape[1], image.shape[0], options)
    image = resize(image, width, height, filter)
    image = centre(image, options.get("width", width), options.get("height", height), options.get("fill", 0))
    image = (image * options.get("scale", 1) - options.get("mean", 0)) / options.get("std", 1)
    return (image if options.get("layout") == "NHWC" else image.transpose(2, 0, 1))[None]


def resize_box(rgb, options):
    """A crop of any size and place. The picture is padded as far as it reaches. The result is NHWC."""
    x, y, width, height = (options["crop"][key] for key in ("x", "y", "width", "height"))
    left, top = (max(-math.floor(start), 0) for start in (x, y))
    right, bottom = (max(math.ceil(end) - own, 0) for end, own in zip((x + width, y + height), rgb.shape[1::-1]))
    margins = (top, bottom), (left, right)
    if border := options.get("border"):
        padded = np.pad(rgb, (*margins, (0, 0)), border)
    else:
        planes = zip(rgb.transpose(2, 0, 1), options.get("fill", [0] * 3))
        padded = np.stack([np.pad(plane, margins, constant_values=fill) for plane, fill in planes], -1)
    x, y = x + left, y + top
    for _ in range(options.get("rotate", 0) // 90):
        x, y, width, height = padded.shape[0] - (y + height), x, height, width
        padded = np.ascontiguousarray(np.rot90(padded, -1))

    size, filter = (options["width"], options["height"]), options["filter"]
    if all(edge % 1 == 0 for edge in (x, y, width, height)):
        return resize(padded[int(y) : int(y + height), int(x) : int(x + width)], *size, filter)[None]
    if filter.startswith("pillow-"):
        method = Image.Resampling[filter.removeprefix("pillow-").upper()]
        planes = [Image.fromarray(plane.copy()) for plane in padded.transpose(2, 0, 1)]
        return np.stack([plane.resize(size, method, (x, y, x + width, y + height)) for plane in planes], -1)[None]
    across = (x + (np.arange(size[0]) + 0.5) * width / size[0]) / padded.shape[1]
    down = (y + (np.arange(size[1]) + 0.5) * height / size[1]) / padded.shape[0]
    grid = torch.from_numpy(2 * np.stack(np.meshgrid(across, down), -1)[None] - 1)
    nchw = torch.from_numpy(np.float64(padded.transpose(2, 0, 1)[None]))
    return F.grid_sample(nchw, grid, filter, "border", align_corners=False).permute(0, 2, 3, 1).numpy()


def over_background(pixels, color):
    """Grey or RGB with alpha, as RGB."""
    front = Image.fromarray(pixels).convert("RGBA")
    return np.asarray(Image.alpha_composite(Image.new("RGBA", front.size, (*color, 255)), front).convert("RGB"))


def cut_out(rgb, matte):
    picture = Image.fromarray(rgb)
    picture.putalpha(Image.fromarray(np.uint8(matte * 255)).resize(picture.size, Image.BILINEAR))
    return np.asarray(picture)


def short_side(rgb, side, width, height):
    steps = [transforms.Resize(side), transforms.CenterCrop((height, width))]
    return np.asarray(transforms.Compose(steps)(Image.fromarray(rgb)))


def imagenet(rgb):
    from torchvision.models import ResNet18_Weights

    return ResNet18_Weights.IMAGENET1K_V1.transforms()(Image.fromarray(rgb))[None].numpy()


def clip(rgb):
    steps = [
        transforms.Resize(224, transforms.InterpolationMode.BICUBIC),
        transforms.CenterCrop(224),
        transforms.ToTensor(),
        transforms.Normalize((0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)),
    ]
    return transforms.Compose(steps)(Image.fromarray(rgb))[None].numpy()


def yolo(rgb):
    image = torch.from_numpy(rgb).permute(2, 0, 1)[None].float()
    ratio = 640 / max(image.shape[2:])
    height, width = (round(side * ratio) for side in image.shape[2:])
    image = F.interpolate(image, (height, width), mode="bilinear")
    left, top = (640 - width) // 2, (640 - height) // 2
    return (F.pad(image, (left, 640 - width - left, top, 640 - height - top), value=114) / 255).numpy()


def yuv_to_rgb(y, u, v, matrix, range):
    """Inverts the encoding equations of ITU-R BT.601 or BT.709. The result is saturated, but not rounded."""
    red, blue = {"bt601": (0.299, 0.114), "bt709": (0.2126, 0.0722)}[matrix]
    luma = np.array([red, 1 - red - blue, blue])
    encode = np.array([luma, ([0, 0, 1] - luma) / (2 - 2 * blue), ([1, 0, 0] - luma) / (2 - 2 * red)])
    black, levels = (16, [219, 224, 224]) if range == "limited" else (0, 255)
    chroma = [plane.repeat(2, 0).repeat(2, 1)[: y.shape[0], : y.shape[1]] for plane in (u, v)]
    signal = (np.stack([y, *chroma], -1) - np.array([black, 128, 128])) / levels
    return (255 * signal @ np.linalg.inv(encode).T).clip(0, 255)


def resized_scores(hwc, width, height, align_corners=None):
    """The best class at each pixel, and its lead over the next."""
    scores = torch.from_numpy(resize(hwc, width, height, "bilinear", align_corners))
    best = scores.topk(2).values
    return scores.argmax(-1).int().numpy(), (best[..., 0] - best[..., 1]).numpy()


def mask_probabilities(coefficients, prototypes, width, height):
    small = (torch.from_numpy(coefficients) @ torch.from_numpy(prototypes)).sigmoid().view(1, 1, 160, 160)
    return F.interpolate(small, (height, width), mode="bilinear")[0, 0].numpy()
