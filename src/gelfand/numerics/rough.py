"""Plain NumPy on small arrays with small entries, at a fixed tolerance.

It is for screening candidates for a counterexample. Nothing is concluded from it.
"""

from __future__ import annotations

from math import prod

import numpy as np

from gelfand.numerics.protocol import Array

TOLERANCE = 1e-9  # far above the rounding of entries below 100, and far below their least gaps
_DEFINITE = 1e-7  # the least eigenvalue of a metric; dividing by less lifts rounding to TOLERANCE


class Undefined(Exception):
    """A written term has no value at this point, or one too large to be of use."""


def largest(array: Array) -> float:
    """The size of the largest entry."""
    return float(np.abs(array).max(initial=0))


def as_rows(array: Array, split: int) -> Array:
    """A map's matrix with a row per input, so that products read from left to right."""
    return array.reshape(prod(array.shape[:split]), prod(array.shape[split:]))


def as_square(array: Array) -> Array:
    """The same for a map from some legs to the same legs."""
    return as_rows(array, array.ndim // 2)


def cholesky(metric: Array) -> Array:
    """L with L Lᵀ equal to a metric."""
    is_skew = largest(metric - metric.T) > TOLERANCE
    if is_skew or np.linalg.eigvalsh(metric).min(initial=1) < _DEFINITE:
        raise Undefined
    return np.linalg.cholesky(metric)


def pinv(f: Array, before: Array | None = None, after: Array | None = None) -> Array:
    """The pseudo-inverse under two metrics."""
    if before is not None:
        return pinv(np.linalg.solve(low := cholesky(before), f), None, after) @ np.linalg.inv(low)
    if after is not None:
        return np.asarray(cholesky(after) @ pinv(f @ cholesky(after)))
    u, s, v = np.linalg.svd(f, full_matrices=False)
    kept = s > TOLERANCE * max(1.0, largest(s))
    return np.asarray((v[kept].T / s[kept]) @ u[:, kept].T)


def inverse(f: Array, before: Array, after: Array) -> Array:
    """The inverse between the images of two projections."""
    g = after @ pinv(f) @ before
    if max(largest(f @ g - before), largest(g @ f - after)) > 1e-6:  # g has magnified rounding
        raise Undefined
    return np.asarray(g)


def root(f: Array, metric: Array | None) -> Array:
    """The positive root under a metric."""
    if metric is not None:
        low = cholesky(metric)
        return np.asarray(low @ root(np.linalg.solve(low, f @ low), None) @ np.linalg.inv(low))
    values, vectors = np.linalg.eigh(f)
    noise = TOLERANCE * max(1.0, largest(f))
    if largest(f - f.T) > noise or values.min(initial=0) < -noise:
        raise Undefined
    return np.asarray((vectors * np.sqrt(np.where(values > noise, values, 0))) @ vectors.T)
