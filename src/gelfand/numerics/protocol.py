"""Arrays, and what the factorization of one can be asked.

Coordinates lie in NumPy arrays whatever their entries are, so that slicing and transposing are
written once. The arithmetic belongs to their domain.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

from numpy.typing import NDArray

from gelfand.lazy import Expr

Array: TypeAlias = NDArray[Any]
Conditions: TypeAlias = frozenset[Expr]
"""Expressions that must not vanish for a result to hold."""


class Solution(NamedTuple):
    """Least squares for an m × k matrix B of responses."""

    coefficients: Array
    """G B, of shape p × k."""
    squares: Array
    """Eᵀ M E for the residuals E = B − A G B, of shape k × k."""
    method: str
    """A few words on how it was computed."""
    digits: float
    """How many digits of the coefficients to trust; infinite when they are exact."""


class Factorization(Protocol):
    """An m × p matrix A, factored once for least squares under a definite metric M on its rows.

    A column is a pivot when it is independent of the columns before it. With A₁ the pivot
    columns, G is (A₁ᵀ M A₁)⁻¹ A₁ᵀ M in their rows and zero elsewhere: a generalized inverse for
    which A G is the M-orthogonal projection onto the image. Every argument is a matrix.
    """

    @property
    def pivots(self) -> Sequence[int]:
        """The independent columns, in rising order. Their number is the rank."""

    @property
    def conditions(self) -> Conditions:
        """The expressions that must not vanish for all of this to hold."""

    def relations(self) -> Array:
        """The rank × p matrix C with A = A₁ C. An entry that is only rounding is exactly 0."""

    def contains(self, B: Array, precision: float | Array) -> Sequence[bool]:
        """Whether each column of B, known to this relative precision, lies in the image."""

    def solve(self, B: Array) -> Array:
        """G B."""

    def solve_transposed(self, C: Array) -> Array:
        """Gᵀ C."""

    def project(self, B: Array) -> Array:
        """A G B."""

    def residual(self, B: Array) -> Array:
        """B − A G B."""

    def fit(self, B: Array, quick: bool = False) -> Solution:
        """G B together with the residual sums of squares and products. If `quick`, those may have
        13 digits only: enough for standard errors, where an F ratio can use all 15."""

    def sequential_squares(self, B: Array) -> Array:
        """How much each pivot in turn lowers each column's residual sum of squares: rank × k."""

    def gram_inverse(self) -> Array:
        """G M⁻¹ Gᵀ, which is (A₁ᵀ M A₁)⁻¹ in the pivots' rows and columns and zero elsewhere."""

    def variances(self, C: Array) -> Array:
        """cᵀ G M⁻¹ Gᵀ c for each column c of the p × k matrix C, without cancellation."""
