"""Columns of different float types side by side. Each is judged at its own precision.

A design is held in float64. If that alone were known of it, a sum of float32 columns would look
independent of its parts; and at the precision of float32, a column of timestamps is a constant.
"""

from __future__ import annotations

from gelfand.numerics.float64 import require_finite_input
from gelfand.numerics.protocol import Array, Factorization


def _factored(X: Array, precisions: Array) -> Factorization:
    from gelfand.numerics import lstsq

    require_finite_input(X, "X")
    return lstsq.factor(X, None, precisions)


def rank(X: Array, precisions: Array) -> int:
    return len(_factored(X, precisions).pivots)


def tidy(X: Array, precisions: Array) -> None:
    """Make each column that depends on others, as far as its type can tell, do so in float64."""
    factors = _factored(X, precisions)
    if free := sorted(set(range(X.shape[1])) - set(factors.pivots)):
        X[:, free] = X[:, list(factors.pivots)] @ factors.relations()[:, free]
