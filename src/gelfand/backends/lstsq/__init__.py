"""Least squares in float64, with every digit that the data hold.

`factor` serves any matrix, and `take_in` is the quick way in for a user's arrays. `rank` decides
which columns are independent. `solvers` then picks the quickest method that is accurate enough.
"""

from __future__ import annotations

import numpy as np

from gelfand.backends.lstsq.design import moments
from gelfand.backends.lstsq.factorization import FloatFactorization, quietly
from gelfand.backends.protocol import Array, Factorization

__all__ = ["factor", "take_in"]


def factor(A: Array, metric: Array | None, precision: float | Array) -> Factorization:
    """Factor a finite float64 matrix, whose entries have this relative precision, under a metric.

    >>> decimals = np.array([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]])
    >>> list(factor(decimals, None, 2.0**-52).pivots)
    [0, 1]
    """
    return FloatFactorization(A, metric, precision)


@quietly
def take_in(
    X: Array, Y: Array, weights: Array | None, precision: float | Array
) -> tuple[Array, Array, Factorization]:
    """Private float64 copies of X and Y, and a factorization of X that is ready to fit that Y.

    The pass that copies also forms the inner products. Raises `FloatingPointError` if an entry
    is not finite.

    >>> line = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
    >>> X, Y, factors = take_in(line, np.array([[1.0], [3.0], [5.0]]), None, 2.0**-52)
    >>> factors.fit(Y).coefficients.tolist()
    [[1.0], [2.0]]
    """
    A, B = _room_for(X), _room_for(Y)
    taken, plainly_finite = None, False
    if len(X) > X.shape[1]:
        known = moments(A, B, weights, sources=(X, Y))
        taken = B, known
        plainly_finite = (
            sum(known.gram.diagonal().tolist() + known.squares.diagonal().tolist()) < np.inf
        )
    else:
        A[...], B[...] = X, Y
    if not (plainly_finite or (np.isfinite(A).all() and np.isfinite(B).all())):
        raise FloatingPointError("the data hold a NaN or an infinity")
    return A, B, FloatFactorization(A, weights, precision, taken)


def _room_for(X: Array) -> Array:
    """An empty float64 array, in the layout into which X is copied fastest."""
    return np.empty(X.shape, order="F" if abs(X.strides[0]) < abs(X.strides[1]) else "C")
