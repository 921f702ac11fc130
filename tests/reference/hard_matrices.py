"""Matrices on which a careless factorization fails, and how far ours are from their defining equations.

Every error is relative to the matrix's largest element, and is worked out in the widest float.
"""

import numpy as np
import scipy.linalg


def _orthogonal(random, n):
    return np.linalg.qr(random.standard_normal((n, n)))[0]


def _with_values(random, m, n, values, is_symmetric):
    k = min(m, n)
    left = _orthogonal(random, m)[:, :k]
    return left * values @ (left if is_symmetric else _orthogonal(random, n)[:, :k]).T


def hard_matrices(m, n, is_symmetric, dtype):
    """A batch of them, and their names."""
    random, k, side = np.random.default_rng(m * 1000 + n), min(m, n), max(m, n)
    steps, largest = np.linspace(0, 1, k), np.finfo(dtype).maxexp
    spectra = {
        "ill-conditioned": 1e-15**steps,
        "half the rank": 1.0 * (steps < 0.5),
        "rank 1": 1.0 * (steps == 0),
        "all values equal": np.ones(k),
        "two clusters": np.where(steps < 0.5, 1, -1) * (1 + 1e-14 * steps),
    }
    normal = random.standard_normal((side, side))
    beside = np.eye(side, k=1) + np.eye(side, k=-1)
    grades = 1e-30 ** np.linspace(0, 1, side)
    squares = {
        "random": normal,
        "zeros": 0 * normal,
        "ones": 0 * normal + 1,
        "identity": np.eye(side),
        "exchange": np.eye(side)[::-1],
        "shift": np.eye(side, k=1),
        "zero diagonal": beside,
        "Wilkinson": np.diag(np.abs(np.arange(side) - side // 2)) + beside,
        "Hilbert": scipy.linalg.hilbert(side),
        "Kahan": 0.9 ** np.arange(side)[:, None] * (np.eye(side) - 0.43 * np.triu(0 * normal + 1, 1)),
        "graded down": normal * grades * grades[:, None],
        "graded up": normal * grades[::-1] * grades[::-1, None],
        "sparse": normal * (random.random((side, side)) < 0.1),
        "huge": normal * 2.0 ** (largest - 12),
        "tiny": normal * 2.0 ** (30 - largest),
    }
    named = {name: _with_values(random, m, n, values, is_symmetric) for name, values in spectra.items()}
    named |= {name: ((a + a.T) / 2 if is_symmetric else a)[:m, :n] for name, a in squares.items()}
    return {"names": list(named), "batch": np.stack(list(named.values())).astype(dtype)}


def _largest(x):
    return np.abs(x).max((-1, -2), initial=0)


def _relative(difference, a):
    return (_largest(difference) / np.where(_largest(a) > 0, _largest(a), 1)).astype(float).tolist()


def _wide(*arrays):
    return (x.astype(np.longdouble) for x in arrays)


def _from_orthonormal(q):
    return _largest(q.mT @ q - np.eye(q.shape[-1])).astype(float).tolist()


def svd_errors(a, u, s, vh):
    expected = np.linalg.svd(a.astype(float), compute_uv=False)
    a, u, s, vh = _wide(a, u, s, vh)
    return {
        "residual": _relative(u * s[:, None] @ vh - a, a),
        "values": _relative((s - expected)[:, None], a),
        "u": _from_orthonormal(u),
        "vh": _from_orthonormal(vh.mT),
    }


def eigh_errors(a, values, vectors):
    expected = np.linalg.eigvalsh(a.astype(float))
    a, values, vectors = _wide(a, values, vectors)
    return {
        "residual": _relative(a @ vectors - vectors * values[:, None], a),
        "values": _relative((values - expected)[:, None], a),
        "vectors": _from_orthonormal(vectors),
    }


def qr_errors(a, q, r):
    a, q, r = _wide(a, q, r)
    return {"residual": _relative(q @ r - a, a), "q": _from_orthonormal(q), "r": _relative(np.tril(r, -1) * 1e30, a)}


def solve_error(a, b, x):
    """The backward error: the least change of `a`, relative to it, that makes `x` exact."""
    a, b, x = _wide(a, b, x)
    return float(_largest(a @ x - b) / (_largest(a) * np.abs(x).sum(0).max()))


def cholesky_error(a, lower):
    a, lower = _wide(a, lower)
    return float(_largest(lower @ lower.T - a) / _largest(a))


def conditioned(n, condition, is_symmetric, dtype):
    return _with_values(np.random.default_rng(n), n, n, condition ** -np.linspace(0, 1, n), is_symmetric).astype(dtype)


def least_squares(a, b, rcond):
    return {"solution": np.linalg.lstsq(a, b, rcond)[0], "inverse": np.linalg.pinv(a, rcond or 1e-15)}
