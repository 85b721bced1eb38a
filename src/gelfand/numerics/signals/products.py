"""The `Factorization` of a float matrix F G that is known by its factors.

F is injective and G surjective, and G's pivot columns form an upper triangle. Multiplying them out
rounds away what they know of the narrow directions, so ranks and solutions come from the factors.
"""

from __future__ import annotations

from collections.abc import Sequence

from gelfand.lazy import Expr
from gelfand.numerics.protocol import Array, Factorization, Solution


class Product:
    """F G has the image of F and the kernel of G."""

    conditions: frozenset[Expr] = frozenset()

    def __init__(self, F: Factorization, G: Factorization) -> None:
        self._F, self._G = F, G

    @property
    def pivots(self) -> Sequence[int]:
        return self._G.pivots

    def relations(self) -> Array:
        return self._G.relations()

    def contains(self, B: Array, precision: float | Array) -> Sequence[bool]:
        return self._F.contains(B, precision)

    def solve(self, B: Array) -> Array:
        return self._G.solve(self._F.solve(B))

    def solve_transposed(self, C: Array) -> Array:
        return self._F.solve_transposed(self._G.solve_transposed(C))

    def project(self, B: Array) -> Array:
        return self._F.project(B)

    def residual(self, B: Array) -> Array:
        return self._F.residual(B)

    def fit(self, B: Array, quick: bool = False) -> Solution:
        outer = self._F.fit(B, quick)
        inner = self._G.fit(outer.coefficients)
        return outer._replace(
            coefficients=inner.coefficients, digits=min(outer.digits, inner.digits)
        )

    def sequential_squares(self, B: Array) -> Array:
        return self._F.sequential_squares(B)

    def gram_inverse(self) -> Array:
        return self._G.solve(self._G.solve(self._F.gram_inverse()).T)

    def variances(self, C: Array) -> Array:
        return self._F.variances(self._G.solve_transposed(C))
