"""PyTorch's answers, for the ops whose meaning is its own."""

import numpy as np
import torch


def noise(name, seed, shape, dtype):
    """In float32 at least, which holds a 16-bit float exactly."""
    torch.manual_seed(seed)
    values = getattr(torch, name)(shape, dtype=getattr(torch, dtype))
    return values.numpy() if dtype == "float64" else values.float().numpy()


REDUCTIONS = {"add": "sum", "mul": "prod", "min": "amin", "max": "amax"}


def scatter_reduce(t, indices, values, axis, reduce):
    t, indices, values = map(torch.from_numpy, (t, indices.astype(np.int64), values))
    return t.scatter_reduce_(axis, indices, values, REDUCTIONS[reduce]).numpy()


def index_add(t, indices, values, axis):
    return torch.from_numpy(t).index_add_(axis, torch.from_numpy(indices), torch.from_numpy(values)).numpy()


def unfold(t, axis, size, step):
    return torch.from_numpy(t).unfold(axis, size, step).contiguous().numpy()
