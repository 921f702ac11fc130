"""Boxes by torchvision, and the Python side of docs/recipes.md."""

import numpy as np
import torch
from PIL import Image
from torch.nn.functional import grid_sample, interpolate
from torchvision import ops, transforms

FORMATS = ["xyxy", "xywh", "cxcywh"]


def convert_all(boxes):
    """The boxes in every format, from every format."""
    return {a: {b: ops.box_convert(torch.from_numpy(boxes), a, b).numpy() for b in FORMATS} for a in FORMATS}


def iou(pairs):
    return [ops.box_iou(torch.from_numpy(a), torch.from_numpy(b)).numpy() for a, b in pairs]


def suppress(boxes, scores, classes, iou_threshold, score_threshold):
    """Class by class: batched_nms shifts the classes apart instead, which rounds the coordinates."""
    rows = torch.nonzero(scores > score_threshold)[:, 0]
    kept = []
    for label in classes[rows].unique():
        own = rows[classes[rows] == label]
        kept += own[ops.nms(boxes[own], scores[own], iou_threshold)].tolist()
    return sorted(kept, key=lambda row: (-scores[row].item(), row))


def nms(cases):
    return [suppress(*map(torch.from_numpy, case[:3]), *case[3:]) for case in cases]


def imagenet_input(rgb):
    steps = [transforms.Resize(256), transforms.CenterCrop(224), transforms.ToTensor()]
    steps.append(transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]))
    return transforms.Compose(steps)(Image.fromarray(rgb))[None].numpy()


def top_classes(logits, count):
    best = torch.from_numpy(logits)[0].softmax(0).topk(count)
    return best.indices.tolist(), best.values.tolist()


def label_map(logits, width, height):
    return interpolate(torch.from_numpy(logits), (height, width), mode="bilinear").argmax(1)[0].int().numpy()


def mask_logits(coefficients, prototypes, boxes, width, height, picture=None):
    """[n, height, width], and -inf outside each box. `picture` is where the image lies in an input of stride 4.

    Without it, the padding of a centred picture is cut off in whole cells, as by Ultralytics' retina_masks.
    """
    logits = torch.from_numpy(np.tensordot(coefficients, prototypes, 1))[None].double()
    rows, columns = logits.shape[2:]
    if picture:
        across = (picture["x"] + (torch.arange(width) + 0.5).double() * picture["width"] / width) / (4 * columns)
        down = (picture["y"] + (torch.arange(height) + 0.5).double() * picture["height"] / height) / (4 * rows)
        grid = 2 * torch.stack(torch.meshgrid(across, down, indexing="xy"), -1)[None] - 1
        logits = grid_sample(logits, grid, padding_mode="border", align_corners=False)
    else:
        gain = min(rows / height, columns / width)
        top, left = (rows - height * gain) / 2, (columns - width * gain) / 2
        inside = logits[..., round(top - 0.1) : rows - round(top + 0.1), round(left - 0.1) : columns - round(left + 0.1)]
        logits = interpolate(inside, (height, width), mode="bilinear")
    y, x = np.ogrid[:height, :width]
    within = [(x >= x1) & (x < x2) & (y >= y1) & (y < y2) for x1, y1, x2, y2 in boxes]
    return np.where(within, logits[0].numpy(), -np.inf)
