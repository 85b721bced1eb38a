"""Least squares for a map f : A → B under a metric M on B. A needs no metric.

The closest point of Im f is unique, but the x that reaches it is unique only up to ker f. What is
said here of x is true of one such choice, and has a meaning where it does not depend on it.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Generic, NamedTuple

import numpy as np

from gelfand import evaluate
from gelfand.core.constructors import A, B, Hom, Power
from gelfand.core.generic import provided
from gelfand.core.grams import gram_of
from gelfand.core.measured import Metric
from gelfand.core.operations import operation
from gelfand.core.spaces import Form, R, Scalars
from gelfand.core.vectors import Dual, Map, Vector, element
from gelfand.evaluate import inverses
from gelfand.evaluate.accuracy.rounding import rearranged
from gelfand.evaluate.networks.contraction import factored
from gelfand.evaluate.networks.operators import Factored, adopt, diagonal_of
from gelfand.evaluate.networks.replay import remember
from gelfand.evaluate.primitives import Solver
from gelfand.evaluate.spans import Span
from gelfand.numerics.domains import FLOATS, RATIONALS, Domain
from gelfand.numerics.protocol import Array, Factorization
from gelfand.printing.notation import Level, Template
from gelfand.terms import wiring
from gelfand.terms.nodes import Data
from gelfand.theory.metrics import flat, sharp
from gelfand.theory.projections import perp, projection
from gelfand.theory.subspaces import Subspace
from gelfand.theory.sums import copair, pair


@operation(
    "least_squares_inverse",
    lambda f, *metric: Template("{0}⁻", "{0}^{{-}}", operands=(Level.ATOM,))(f),
)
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
        self.f, self.metric, self._split = f, metric, len(f.domain.legs)
        self._gram = gram_of(f.codomain, metric, "least squares")
        self._data = evaluate.realize(f.term)

    def _factored(self, meeting: Domain = RATIONALS) -> Factored:
        return factored(self._data, self._split, self._gram, meeting)

    def adopt(self, factors: Factorization) -> None:
        """Use factors that were computed while the data came in."""
        adopt(self._data, self._split, self._gram, factors, FLOATS)

    def _columns(self, maps: Vector[Any]) -> tuple[Factored, Array, Data]:
        data = evaluate.realize(maps.term)
        found = self._factored(data.domain)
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
    def relations(self) -> Map[Power[Scalars], A]:
        """ℝᵏ → A, a basis of ker f: one vector for each column that depends on those before it."""
        basis = inverses.null_basis(self._data, self._split, self._gram)
        return element(Hom(R ** basis.legs[0].dim, self.f.domain), basis)

    @cached_property
    def kernel(self) -> Subspace[A]:
        """ker f."""
        return Subspace(self.f.domain, Span(self.relations.term, 1))

    @cached_property
    def image(self) -> Subspace[B]:
        """Im f, answering from these factors."""
        return Subspace(self.f.codomain, Span(self._data, self._split, metric=self._gram))

    @property
    def spanning(self) -> Map[Any, B]:
        """A map whose image is `image`."""
        return self.f

    @cached_property
    def determined(self) -> Array:
        """For each coordinate of A, whether it is the same in every solution."""
        if self.rank == self.f.domain.dim:
            return np.ones(self.rank, dtype=bool)
        directions = evaluate.realize(self.relations.term).array.reshape(-1, self.f.domain.dim)
        return np.asarray((directions == 0).all(axis=0), dtype=bool)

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
        back = Solver(self._data, self._split, self._gram)
        point = remember(point, wiring.then(data, back, len(self.f.codomain.legs)))
        squares = found.result(fit.squares, 2 * X.legs, data)
        digits = min(fit.digits, 15.0) if point.domain is FLOATS else fit.digits
        return Solution(
            element(Hom(X, V), point), element(Hom(X, X.dual), squares), fit.method, digits
        )

    def residual(self, responses: Map[Any, B]) -> Map[Any, B]:
        """(1 − P) ∘ Y, where P projects onto Im f."""
        metric: Any = self.metric
        return _settled(projection(perp(self.image, metric), metric) @ responses)

    def products(self, responses: Map[Any, B]) -> Vector[Any]:
        """Y* ∘ M ∘ Y : X → X*, the sums of squares and products."""
        B: Any = self.f.codomain
        return responses.dual @ ((flat(B) if self.metric is None else self.metric) @ responses)

    def singular_directions(self) -> tuple[Array, Map[Power[Scalars], A]]:
        """f's singular values, falling, and its right singular vectors. A needs a metric."""
        from scipy.linalg import svd

        V: Any = self.f.domain
        matrix, frame = self.f.to_numpy(), None
        if V.form(Form.GRAM) is not None:
            frame = np.linalg.cholesky(sharp(V).to_numpy())
            matrix = matrix @ frame
        if self._gram is not None and (weights := diagonal_of(self._gram)):
            matrix *= np.sqrt(evaluate.realize(weights).array.astype(float)).reshape(-1, 1)
        elif self.metric is not None:
            matrix = np.linalg.cholesky(self.metric.to_numpy()).T @ matrix
        _, values, rows = svd(matrix, full_matrices=False, lapack_driver="gesvd")
        return values, Hom(R ** len(values), V).vector(rows.T if frame is None else frame @ rows.T)

    def on(self, coordinates: Sequence[int]) -> LeastSquares[Power[Scalars], B]:
        """The problem for some of f's columns, in this order."""
        return LeastSquares(some_columns(self.f, coordinates), self.metric)

    def variances(self, functionals: Vector[Power[Any]]) -> Vector[Power[Scalars]]:
        """φᵢ(gram_inverse(φᵢ)) for a sequence of functionals on A, free of cancellation."""
        data = evaluate.realize(functionals.term)
        found, space = self._factored(data.domain), R**functionals.space.n
        values = found.factors.variances(found.columns(data, 1).T)
        return element(space, found.result(values, space.legs, data))

    def sequential_squares(self, responses: Map[Any, B]) -> Vector[Power[Any]]:
        """For each pivot in turn, how much it lowers each response's residual sum of squares."""
        found, Y, data = self._columns(responses)
        space = responses.domain.dual ** len(self.pivots)
        return element(space, found.result(found.factors.sequential_squares(Y), space.legs, data))


class RestrictedLeastSquares(LeastSquares[A, B]):
    """Least squares for f over the kernel of a second map on A, which `free` parametrizes."""

    def __init__(self, f: Map[A, B], metric: Metric[B] | None, constraint: Map[A, Any]) -> None:
        self._constraint = constraint
        self.free = LeastSquares(constraint).relations
        self.reduced = LeastSquares(_settled(f @ self.free), metric)
        super().__init__(f, metric)

    @property
    def rank(self) -> int:
        return self.reduced.rank

    @cached_property
    def relations(self) -> Map[Power[Scalars], A]:
        if self.rank == self.free.domain.dim:
            return Hom(R**0, self.f.domain).zero()
        return LeastSquares(pair(self.f, self._constraint)).relations

    @cached_property
    def image(self) -> Subspace[B]:
        return self.reduced.image

    @property
    def spanning(self) -> Map[Any, B]:
        return self.reduced.f

    @cached_property
    def gram_inverse(self) -> Map[Dual[A], A]:
        return self.free @ self.reduced.gram_inverse @ self.free.dual

    def solve(self, responses: Map[Any, B]) -> Solution:
        solution = self.reduced.solve(responses)
        return solution._replace(point=self.free @ solution.point)

    def variances(self, functionals: Vector[Power[Any]]) -> Vector[Power[Scalars]]:
        as_map = element(Hom(R**functionals.space.n, self.f.domain.dual), functionals.term)
        restricted = self.free.dual @ as_map
        return self.reduced.variances(
            element(restricted.codomain**as_map.domain.n, restricted.term)
        )


def _settled(f: Map[A, B]) -> Map[A, B]:
    """The same map, multiplied out."""
    return element(f.space, evaluate.realize(f.term))


def some_columns(f: Map[Any, B], coordinates: Sequence[int]) -> Map[Power[Scalars], B]:
    """ℝᵏ → B: f on k of its domain's reference basis vectors."""
    data, space = evaluate.realize(f.term), Hom(R ** len(coordinates), f.codomain)
    shape, chosen = (f.domain.dim, f.codomain.dim), list(coordinates)
    return element(space, rearranged(data, lambda array: array.reshape(shape)[chosen], space.legs))


def joined(xs: Vector[Power[A]], ys: Vector[Power[A]]) -> Vector[Power[A]]:
    """⟨x₀, …, y₀, …⟩ ∈ Vᵐ⁺ⁿ, for two sequences with data."""
    V = xs.space.base
    both = copair(*(element(Hom(R**s.space.n, V), s.term) for s in (xs, ys)))
    data, space = evaluate.realize(both.term), V**both.domain.dim
    return element(space, rearranged(data, np.asarray, space.legs))


def some_entries(xs: Vector[Power[A]], places: Sequence[int]) -> Vector[Power[A]]:
    """The entries at these places of a sequence with data."""
    V = xs.space.base
    return element(
        V ** len(places), some_columns(element(Hom(R**xs.space.n, V), xs.term), places).term
    )
