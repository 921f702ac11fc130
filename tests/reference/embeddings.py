"""What Python does with embeddings, for the recipes."""

import numpy as np
from sklearn.decomposition import PCA


def pooled(hidden, lengths):
    means = np.stack([rows[:length].astype(float).mean(0) for rows, length in zip(hidden, lengths)])
    return means / np.linalg.norm(means, axis=1, keepdims=True)


def binary_search(embeddings, query, count):
    codes = np.packbits(embeddings > 0, axis=-1)
    distances = np.bitwise_count(codes ^ np.packbits(query > 0)).sum(1)
    shortlist = np.argsort(distances, stable=True)[: 4 * count]
    return {"codes": codes, "nearest": shortlist[np.argsort(-embeddings[shortlist] @ query)[:count]].tolist()}


def principal_components(rows, count, others):
    fit = PCA(count, svd_solver="full").fit(rows.astype(float))
    return {"components": fit.components_, "variances": fit.explained_variance_, "projected": fit.transform(others)}
