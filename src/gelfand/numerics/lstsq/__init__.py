"""Least squares in float64, with every digit that the data hold.

`factor` serves any matrix, and `take_in` is the quick way in for a user's arrays. `rank` decides
which columns are independent. `solvers` then picks the quickest method that is accurate enough.
"""

from __future__ import annotations

import numpy as np

from gelfand.numerics.lstsq.factorization import FloatFactorization, quietly
from gelfand.numerics.lstsq.moments import moments
from gelfand.numerics.protocol import Array, Factorization

factor = FloatFactorization


@quietly
def take_in(
    X: Array, Y: Array, weights: Array | None, precision: float | Array, private: bool = False
) -> tuple[Array, Array, Factorization]:
    """Private float64 copies of X and Y, and a factorization of X that is ready to fit that Y.

    The pass that copies also forms the inner products. Raises `FloatingPointError` if an entry
    is not finite. A `private` X is float64 and held by nobody else, so it is not copied.

    >>> line = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
    >>> X, Y, factors = take_in(line, np.array([[1.0], [3.0], [5.0]]), None, 2.0**-52)
    >>> factors.fit(Y, quick=True).coefficients.tolist()
    [[1.0], [2.0]]
    """
    (m, p), k = X.shape, Y.shape[1]
    by_columns = abs(X.strides[0]) < abs(X.strides[1])
    if private:
        A, B = parts = [X, np.empty((m, k))]
    elif by_columns or p + k <= 5 or m * (p + k) <= 2**13:
        # Side by side, X and Y need one product only. Transposing many columns would cost more.
        parts = [np.empty((m, p + k), order="F")]
        A, B = parts[0][:, :p], parts[0][:, p:]
    else:
        A, B = parts = [np.empty((m, p)), np.empty((m, k))]
    copies = [(B, Y)] if private else [(A, X), (B, Y)]

    def copied(rows: slice) -> list[Array]:
        for copy, source in copies:
            copy[rows] = source[rows]
        return [part[rows] for part in parts]

    taken, plainly_finite = None, False
    if m > p > 0:
        known = moments(X, weights, copied)
        taken = B, known
        plainly_finite = sum(known.plain.diagonal().tolist()) < np.inf
    else:
        copied(slice(None))
    if not (plainly_finite or (np.isfinite(A).all() and np.isfinite(B).all())):
        raise FloatingPointError("the data hold a NaN or an infinity")
    return A, B, FloatFactorization(A, weights, precision, taken=taken)
