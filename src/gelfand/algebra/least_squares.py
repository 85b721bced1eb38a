"""Least squares for a map f : A → B under a metric M on B. A needs no metric.

The closest point of Im f is unique, but the x that reaches it is unique only up to ker f. What is
said here of x is true of one such choice, and has a meaning where it does not depend on it.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any, Generic, NamedTuple

import numpy as np

from gelfand.algebra.constructors import A, B, Hom, Power
from gelfand.algebra.equality import provided
from gelfand.algebra.metrics import Metric, gram_of
from gelfand.algebra.origin import operation
from gelfand.algebra.spaces import R, Scalars
from gelfand.algebra.subspaces import Subspace
from gelfand.algebra.vectors import Dual, Map, Vector, element
from gelfand.backends import evaluate, inverses
from gelfand.backends.factors import Factored, adopt, factored
from gelfand.backends.protocol import Array, Factorization
from gelfand.backends.spans import Span
from gelfand.printing.notation import Level, Template
from gelfand.terms.nodes import Data, Field


@operation(lambda f, *metric: Template("{0}⁻", "{0}^{{-}}", operands=(Level.ATOM,))(f))
def least_squares_inverse(f: Map[A, B], metric: Vector[Any] | None = None) -> Map[B, A]:
    """Some g : B → A for which f ∘ g is the orthogonal projection onto Im f."""
    gram = gram_of(f.codomain, metric, "least squares")
    back = inverses.least_squares_inverse(f.term, len(f.domain.legs), gram)
    g = element(Hom(f.codomain, f.domain), back)
    return g if f.domain.is_free else f.domain.identity() @ g


class Solution(NamedTuple):
    """Least squares for several responses at once, given as a map Y : X → B."""

    point: Vector[Any]
    """X → A."""
    squares: Vector[Any]
    """X → X*: the inner products of the residuals."""
    method: str
    digits: float


class LeastSquares(Generic[A, B]):
    """One factorization of a map with data, and what can be read off it."""

    def __init__(self, f: Map[A, B], metric: Metric[B] | None = None) -> None:
        self.f, self._split = f, len(f.domain.legs)
        self._gram = gram_of(f.codomain, metric, "least squares")
        self._data = evaluate.realize(f.term)

    def _factored(self, meeting: Field = Field.RATIONAL) -> Factored:
        return factored(self._data, self._split, self._gram, meeting)

    def adopt(self, factors: Factorization) -> None:
        """Use factors that were computed while the data came in."""
        adopt(self._data, self._split, self._gram, factors, Field.FLOAT)

    def _columns(self, maps: Vector[Any]) -> tuple[Factored, Array, Data]:
        data = evaluate.realize(maps.term)
        found = self._factored(data.field)
        return found, found.columns(data, len(maps.domain.legs)).T, data

    @property
    def pivots(self) -> list[int]:
        """The coordinates of A whose columns are independent of those before them."""
        return list(self._factored().factors.pivots)

    @property
    def rank(self) -> int:
        """dim Im f."""
        rank: int = provided(len(self.pivots), self._factored().traits.conditions)
        return rank

    @cached_property
    def kernel(self) -> Subspace[A]:
        """ker f, with one basis vector for each column that depends on the ones before it."""
        basis = inverses.null_basis(self._data, self._split, self._gram)
        return Subspace(self.f.domain, Span(basis, 1))

    @cached_property
    def determined(self) -> Array:
        """For each coordinate of A, whether it is the same in every solution."""
        if self.rank == self.f.domain.dim:
            return np.ones(self.rank, dtype=bool)
        directions = evaluate.realize(self.kernel.span.term).array
        return np.asarray((directions.reshape(len(directions), -1) == 0).all(axis=0), dtype=bool)

    @cached_property
    def gram_inverse(self) -> Map[Dual[A], A]:
        """A* → A: a generalized inverse of f* ∘ M ∘ f, and the dispersion of the solution."""
        found, V = self._factored(), self.f.domain
        return element(Hom(V.dual, V), found.result(found.factors.gram_inverse(), 2 * V.legs))

    def solve(self, responses: Map[Any, B]) -> Solution:
        """The solution for each response, with what is left over."""
        found, Y, data = self._columns(responses)
        fit, X, V = found.factors.fit(Y), responses.domain, self.f.domain
        point = found.result(fit.coefficients.T, X.legs + V.legs, data)
        squares = found.result(fit.squares, 2 * X.legs, data)
        digits = min(fit.digits, 15.0) if point.field is Field.FLOAT else fit.digits
        return Solution(
            element(Hom(X, V), point), element(Hom(X, X.dual), squares), fit.method, digits
        )

    def variances(self, functionals: Vector[Power[Any]]) -> Vector[Power[Scalars]]:
        """φᵢ(gram_inverse(φᵢ)) for a sequence of functionals on A, free of cancellation."""
        data = evaluate.realize(functionals.term)
        found, space = self._factored(data.field), R**functionals.space.n
        values = found.factors.variances(found.columns(data, 1).T)
        return element(space, found.result(values, space.legs, data))

    def sequential_squares(self, responses: Map[Any, B]) -> Vector[Power[Any]]:
        """For each pivot in turn, how much it lowers each response's residual sum of squares."""
        found, Y, data = self._columns(responses)
        space = responses.domain.dual ** len(self.pivots)
        return element(space, found.result(found.factors.sequential_squares(Y), space.legs, data))
