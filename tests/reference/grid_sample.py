"""PyTorch's grid_sample, under tensorlane's names for its options."""

import torch
import torch.nn.functional as F

PADDING = {"constant": "zeros", "edge": "border", "reflect": "reflection"}


def sample(image, grid, options):
    return F.grid_sample(
        torch.from_numpy(image),
        torch.from_numpy(grid),
        options.get("filter", "bilinear"),
        PADDING[options.get("border", "constant")],
        options.get("alignCorners", False),
    ).numpy()


def warp(image, positions, options):
    """An HWC image at positions in pixels, in float64. A constant border is the fill."""
    (height, width, _), (x, y) = image.shape, positions
    fill = torch.tensor(options.get("fill", 0), dtype=torch.float64).numpy()
    planes = (image - fill).transpose(2, 0, 1)[None].copy()
    grid = torch.stack([torch.from_numpy(2 * x / (width - 1) - 1), torch.from_numpy(2 * y / (height - 1) - 1)], 2)
    return sample(planes, grid[None].numpy(), {**options, "alignCorners": True})[0].transpose(1, 2, 0) + fill
