"""Columns of different float types side by side. Each is judged at its own precision.

A design is held in float64. If that alone were known of it, a sum of float32 columns would look
independent of its parts; and at the precision of float32, a column of timestamps is a constant.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gelfand.evaluate import intake
from gelfand.numerics.float64 import EPSILON, require_finite_input
from gelfand.numerics.protocol import Array, Factorization


class Matrix(NamedTuple):
    """Entries, and the precision of each column if their common type hides it."""

    values: Array
    precisions: Array | None = None


def if_coarse(precisions: Sequence[float]) -> Array | None:
    """The precisions of some columns, unless all are that of float64."""
    return np.array(precisions) if max(precisions, default=EPSILON) > EPSILON else None


def from_columns(columns: Sequence[Array]) -> Matrix:
    """A matrix from its columns. They stay objects if float64 would lose a digit."""
    if len({column.dtype for column in columns}) == 1:
        return Matrix(np.array(columns).T)
    among_floats = any(column.dtype.kind == "f" for column in columns)

    def is_float(column: Array) -> bool:
        if intake.has_large_integers(column):
            return among_floats and column.astype(float).tolist() == column.tolist()
        return column.dtype.kind in "biuf"

    if not all(map(is_float, columns)):
        return Matrix(np.array([list(column) for column in columns], dtype=object).T)
    precisions = if_coarse([intake.precision_of(column.dtype) for column in columns])
    return Matrix(np.array(columns, dtype=float).T, precisions)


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
