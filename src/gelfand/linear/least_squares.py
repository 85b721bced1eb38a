"""Least squares for a map f : A → B under a metric M on B. A needs no metric.

The closest point of Im f is unique, but the x that reaches it is unique only up to ker f. What is
said here of x is true of one such choice, and has a meaning where it does not depend on it.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Generic, TypeAlias

import numpy as np

from gelfand import evaluate
from gelfand.core.arrows import read_in
from gelfand.core.constructors import A, B, C, Hom, Power
from gelfand.core.generic import provided
from gelfand.core.grams import gram_of
from gelfand.core.measured import Metric
from gelfand.core.operations import operation
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import Dual, Map, Vector, element
from gelfand.evaluate import inverses
from gelfand.evaluate.accuracy.rounding import rearranged
from gelfand.evaluate.designs import Regression
from gelfand.evaluate.networks.contraction import factored
from gelfand.evaluate.networks.operators import Factored, adopt
from gelfand.evaluate.networks.replay import remember
from gelfand.evaluate.primitives import Solver
from gelfand.evaluate.spans import Span
from gelfand.numerics.domains import RATIONALS, Domain
from gelfand.numerics.protocol import Array
from gelfand.printing import signs
from gelfand.terms import wiring
from gelfand.theory.metrics import flat
from gelfand.theory.projections import perp, projection
from gelfand.theory.subspaces import Subspace
from gelfand.theory.sums import copair, pair

Reals: TypeAlias = Power[Scalars]
"""ℝᵏ."""


@operation("least_squares_inverse", signs.under_a_metric(signs.GENERALIZED_INVERSE))
def least_squares_inverse(f: Map[A, B], metric: Metric[B] | None = None) -> Map[B, A]:
    """Some g : B → A for which f ∘ g is the orthogonal projection onto Im f."""
    gram = gram_of(f.codomain, metric, "least squares")
    back = inverses.least_squares_inverse(f.term, len(f.domain.legs), gram)
    g = element(Hom(f.codomain, f.domain), back)
    return g if f.domain.is_free else f.domain.identity() @ g


class Solved(Regression, Generic[C, A]):
    """Least squares for several responses at once, given as a map Y : X → B.

    Where a space has a subspace or a quotient inside, its coordinates are not the entries. There,
    and under a constraint, the floats are read off the maps and not off the factors.
    """

    def __init__(self, problem: LeastSquares[A, B], responses: Map[C, B]) -> None:
        self._problem, self._X = problem, responses.domain
        self._data = evaluate.realize(responses.term)
        factored = problem.reduced._factored(self._data.domain)
        super().__init__(factored, factored.columns(self._data, len(self._X.legs)).T)
        self._is_plain = problem.free is None and problem.f.domain.is_free and self._X.is_free

    @cached_property
    def point(self) -> Map[C, A]:
        """X → A, which remembers how it was computed so that its rounding can be judged."""
        reduced, free = self._problem.reduced, self._problem.free
        space, back = Hom(self._X, reduced.f.domain), Solver(*reduced._operands)
        data = self.factored.result(self.found.coefficients.T, space.legs, self._data)
        term = wiring.then(self._data, back, len(reduced.f.codomain.legs))
        point = element(space, remember(data, term))
        return point if free is None else free @ point

    @cached_property
    def squares(self) -> Map[C, Dual[C]]:
        """X → X*: the inner products of the residuals."""
        space = Hom(self._X, self._X.dual)
        return element(space, self.factored.result(self.found.squares, space.legs, self._data))

    def coefficients(self) -> Array:
        return super().coefficients() if self._is_plain else self.point.to_numpy()

    def sums(self) -> Array:
        return super().sums() if self._is_plain else self.squares.to_numpy().diagonal()

    def variances(self) -> Array:
        return super().variances() if self._is_plain else self._problem.gram_diagonal()


class LeastSquares(Generic[A, B]):
    """One factorization of a map with data, and what can be read off it."""

    free: Map[Reals, A] | None = None
    """ℝᵏ → A, a basis of what a constraint leaves free, if there is one."""

    def __init__(self, f: Map[A, B], metric: Metric[B] | None = None) -> None:
        self.f, self.metric = f, metric
        gram = gram_of(f.codomain, metric, "least squares")
        self._operands = evaluate.realize(f.term), len(f.domain.legs), gram

    def _factored(self, meeting: Domain = RATIONALS) -> Factored:
        return factored(*self._operands, meeting)

    def adopt(self, found: Factored) -> None:
        """Use factors that were computed while the data came in."""
        adopt(*self._operands, found.factors, found.domain)

    @property
    def reduced(self) -> LeastSquares[Any, B]:
        """The problem for f ∘ `free`."""
        return self

    @property
    def pivots(self) -> list[int]:
        """The coordinates of A whose columns are independent of those before them."""
        return list(self._factored().factors.pivots)

    @cached_property
    def rank(self) -> int:
        """dim Im f."""
        found = self.reduced._factored()
        rank: int = provided(len(found.factors.pivots), found.traits.conditions)
        return rank

    @cached_property
    def relations(self) -> Map[Reals, A]:
        """ℝᵏ → A, a basis of ker f: one vector for each column that depends on those before it."""
        basis = inverses.null_basis(*self._operands)
        return element(Hom(R ** basis.legs[0].dim, self.f.domain), basis)

    @cached_property
    def kernel(self) -> Subspace[A]:
        """ker f."""
        return Subspace(self.f.domain, Span(self.relations.term, 1))

    @cached_property
    def image(self) -> Subspace[B]:
        """Im f, answering from these factors."""
        data, split, gram = self.reduced._operands
        return Subspace(self.f.codomain, Span(data, split, metric=gram))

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

    def gram_diagonal(self) -> Array:
        """The diagonal of `gram_inverse`, in floats."""
        return self.gram_inverse.to_numpy().diagonal().copy()

    def solve(self, responses: Map[C, B]) -> Solved[C, A]:
        """The solution for each response, with what is left over."""
        return Solved(self, responses)

    def residual(self, responses: Map[C, B]) -> Map[C, B]:
        """(1 − P) ∘ Y, where P projects onto Im f."""
        metric: Any = self.metric  # B was seen to have its own if this is None
        return _realized(projection(perp(self.image, metric), metric) @ responses)

    def products(self, responses: Map[C, B]) -> Map[C, Dual[C]]:
        """Y* ∘ M ∘ Y : X → X*, the sums of squares and products."""
        B: Any = self.f.codomain
        return responses.dual @ ((flat(B) if self.metric is None else self.metric) @ responses)

    def on(self, coordinates: Sequence[int]) -> LeastSquares[Reals, B]:
        """The problem for some of f's columns, in this order."""
        return LeastSquares(some_columns(self.f, coordinates), self.metric)

    def variances(self, functionals: Vector[Power[C]]) -> Vector[Reals]:
        """φᵢ(gram_inverse(φᵢ)) for a sequence of functionals on A, free of cancellation."""
        data = evaluate.realize(functionals.term)
        found, space = self._factored(data.domain), R**functionals.space.n
        values = found.factors.variances(found.columns(data, 1).T)
        return element(space, found.result(values, space.legs, data))

    def sequential_squares(self, responses: Map[C, B]) -> Vector[Power[Dual[C]]]:
        """For each pivot in turn, how much it lowers each response's residual sum of squares."""
        solved, space = self.solve(responses), responses.domain.dual ** len(self.pivots)
        squares = solved.factored.factors.sequential_squares(solved.Y)
        return element(space, solved.factored.result(squares, space.legs, solved._data))


class RestrictedLeastSquares(LeastSquares[A, B]):
    """Least squares for f over the kernel of a second map on A."""

    free: Map[Reals, A]

    def __init__(self, f: Map[A, B], metric: Metric[B] | None, constraint: Map[A, Reals]) -> None:
        super().__init__(f, metric)
        self._constraint = LeastSquares(constraint)
        self.free = self._constraint.relations

    @cached_property
    def reduced(self) -> LeastSquares[Reals, B]:
        return LeastSquares(_realized(self.f @ self.free), self.metric)

    @cached_property
    def relations(self) -> Map[Reals, A]:
        if self.rank == self.free.domain.dim:
            return Hom(R**0, self.f.domain).zero()
        return LeastSquares(pair(self.f, self._constraint.f)).relations

    @cached_property
    def gram_inverse(self) -> Map[Dual[A], A]:
        return self.free @ self.reduced.gram_inverse @ self.free.dual

    def gram_diagonal(self) -> Array:
        # What the constraint alone determines has no variance, not even rounding.
        return np.where(self._constraint.determined, 0, super().gram_diagonal())

    def variances(self, functionals: Vector[Power[C]]) -> Vector[Reals]:
        given = read_in(self.f.domain.dual**functionals.space.n, functionals)
        return self.reduced.variances(images(self.free.dual @ spanning_map(given)))


def _realized(f: Map[A, B]) -> Map[A, B]:
    """The same map, multiplied out."""
    return element(f.space, evaluate.realize(f.term))


def some_columns(f: Map[A, B], coordinates: Sequence[int]) -> Map[Reals, B]:
    """ℝᵏ → B: f on k of its domain's reference basis vectors."""
    data, space = evaluate.realize(f.term), Hom(R ** len(coordinates), f.codomain)
    shape, chosen = (f.domain.dim, f.codomain.dim), list(coordinates)
    return element(space, rearranged(data, lambda array: array.reshape(shape)[chosen], space.legs))


def concatenated(xs: Vector[Power[A]], ys: Vector[Power[A]]) -> Vector[Power[A]]:
    """⟨x₀, …, y₀, …⟩ ∈ Vᵐ⁺ⁿ, for two sequences with data."""
    both = copair(spanning_map(xs), spanning_map(ys))
    data, space = evaluate.realize(both.term), xs.space.base**both.domain.dim
    return element(space, rearranged(data, np.asarray, space.legs))


def some_entries(xs: Vector[Power[A]], places: Sequence[int]) -> Vector[Power[A]]:
    """The entries at these places of a sequence with data."""
    return images(some_columns(spanning_map(xs), places))


def spanning_map(xs: Vector[Power[A]]) -> Map[Reals, A]:
    """ℝⁿ → V, which takes c to Σ cᵢ xᵢ."""
    return read_in(Hom(R**xs.space.n, xs.space.base), xs)


def images(f: Map[Reals, A]) -> Vector[Power[A]]:
    """⟨f e₀, …, f eₙ₋₁⟩ ∈ Vⁿ, which undoes `spanning_map`."""
    return read_in(f.codomain**f.domain.n, f)
