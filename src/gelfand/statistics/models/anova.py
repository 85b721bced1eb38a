"""The analysis of variance, as an orthogonal decomposition of the observation space.

The terms of a model give a chain of subspaces S₀ ≤ S₁ ≤ … ≤ Im x^^, and the `Piece` of term k is
Sₖ ∩ Sₖ₋₁^⊥. Its degrees of freedom are its dimension, and its sum of squares is the squared length
of the projection of y onto it. F compares that, per dimension, with the same for the error space.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Generic, TypeAlias

import numpy as np

from gelfand.core.arrows import read_in
from gelfand.core.constructors import A, B, Power
from gelfand.core.measured import E
from gelfand.core.vectors import Dual, Map
from gelfand.errors import InvalidData, some
from gelfand.lazy import pandas
from gelfand.linear.least_squares import LeastSquares, Reals, some_columns
from gelfand.numerics.protocol import Array
from gelfand.statistics.distributions import (
    Statistic,
    f_tail,
    mean_square,
    multivariate_test,
    ratio,
)
from gelfand.statistics.models.estimation import Estimation
from gelfand.statistics.models.layout import (
    Effect,
    Layout,
    diagonal_entries,
    renamed,
    rows_of,
    table,
)
from gelfand.statistics.report import Grid, Report, Reported
from gelfand.theory.gelfand import design
from gelfand.theory.subspaces import Subspace
from gelfand.theory.sums import columns, copair

RESIDUALS = "Residuals"

Key: TypeAlias = str | tuple[str, str]
"""A piece is called by its term, or by its stratum and its term."""


@dataclass(frozen=True, eq=False, repr=False)
class Piece(Generic[E]):
    """A subspace of Wⁿ with the part of y that lies in it. `df` is its dimension per response.

    `error` is the piece that it is tested against. Its `space` and `products` are found on request.
    """

    name: str
    df: int
    squares: Array
    _space: Callable[[], Subspace[Power[E]]]
    _products: Callable[[], Map[Dual[E], Dual[Dual[E]]]]
    error: Piece[E] | None = None

    @staticmethod
    def _of(
        fit: Estimation[A, E],
        name: str,
        df: int,
        part: Map[Dual[E], Reals],
        space: Callable[[], Subspace[Power[E]]],
        error: Piece[E] | None,
    ) -> Piece[E]:
        """The piece that holds this part of y's columns. With no df, that is only rounding."""
        products = fit.experiment._problem.products(part * int(df > 0))
        return Piece(name, df, diagonal_entries(products), space, lambda: products, error)

    @cached_property
    def space(self) -> Subspace[Power[E]]:
        """The subspace of the observation space."""
        return self._space()

    @cached_property
    def products(self) -> Map[Dual[E], Dual[Dual[E]]]:
        """W* → W**: the sums of squares and products of y's projection. Exact for exact data."""
        return self._products()

    @property
    def mean_squares(self) -> Array:
        return mean_square(self.squares, self.df)

    @property
    def F(self) -> Array:
        return ratio(self.mean_squares, self.error.mean_squares if self.error else np.nan)

    @property
    def p(self) -> Array:
        return f_tail(self.F, self.df, self.error.df if self.error else 0)

    def multivariate(self, statistic: str) -> Statistic:
        """The test for all responses at once."""
        if self.error is None:
            raise InvalidData("the residuals are what terms are tested against; choose a term")
        own, error = self.products.to_numpy(), self.error.products.to_numpy()
        return multivariate_test(statistic, own, self.df, error, self.error.df)

    def __repr__(self) -> str:
        return f"{self.name}: {self.df} df, sum of squares {self.squares.sum():.6g}"


def error_piece(fit: Estimation[A, E]) -> Piece[E]:
    """The error space of a fit."""
    products, df = fit._solution.squares, fit._error_df
    squares = diagonal_entries(products)
    return Piece(RESIDUALS, df, squares, lambda: fit.experiment.error_space, lambda: products)


def space_of_columns(f: Map[A, Reals], W: E) -> Subspace[Power[E]]:
    """Im f ⊗ W ≤ Wⁿ, for f : X → ℝⁿ: the estimation space of the design with these columns."""
    image = design(read_in(f.domain.dual**f.codomain.n, f.dual), W).image
    return Subspace(image.ambient, image.span)  # unnamed, since it is not the fit's Im x^^


@dataclass
class Increment(Generic[A]):
    """What some columns of a design add to others: the complement of one span in a larger one."""

    problem: LeastSquares[A, Reals]
    before: Sequence[int]
    added: Sequence[int]

    @cached_property
    def small(self) -> LeastSquares[Reals, Reals]:
        return self.problem.on(self.before)

    @cached_property
    def large(self) -> LeastSquares[A, Reals] | LeastSquares[Reals, Reals]:
        both = [*self.before, *self.added]
        return self.problem if len(both) == self.problem.f.domain.dim else self.problem.on(both)

    @property
    def df(self) -> int:
        return self.large.rank - self.small.rank

    @cached_property
    def basis(self) -> Map[Reals, Reals]:
        """ℝᵈᶠ → ℝⁿ: the added columns that raise the rank, made orthogonal to those before."""
        both, old = self.problem.on([*self.before, *self.added]), len(self.before)
        return self.small.residual(some_columns(both.f, [k for k in both.pivots if k >= old]))

    def space(self, W: E) -> Subspace[Power[E]]:
        """The increment as a subspace of Wⁿ."""
        return space_of_columns(self.basis, W)

    def project(self, Y: Map[B, Reals]) -> Map[B, Reals]:
        """P ∘ Y, as a difference of residuals, in which a large mean has already cancelled."""
        return self.small.residual(Y) - self.large.residual(Y)


def effects_of(fit: Estimation[A, E]) -> tuple[Effect, ...]:
    """The terms of a formula, or one for each column. A constant first one is the intercept."""
    if fit.layout.effects is not None:
        return fit.layout.effects
    X = rows_of(fit.experiment.inputs)
    has_intercept = bool(X.size and (X[:, 0] == X[0, 0]).all())
    return tuple(
        Effect(name, frozenset([k] if k or not has_intercept else []), range(k, k + 1))
        for k, name in enumerate(fit.layout.coefficients)
    )


def _piece(
    fit: Estimation[A, E], name: str, make: Callable[[], Increment[B]], error: Piece[E]
) -> Piece[E]:
    """The piece for an increment. Its factors are large, so they are made again and not kept."""
    added, W = make(), fit.experiment.W
    part = added.project(columns(fit.unexplained))
    return Piece._of(fit, name, added.df, part, lambda: make().space(W), error)


def _sequential(fit: Estimation[A, E], effects: Sequence[Effect]) -> Iterator[Piece[E]]:
    """Each term after those before it. One factorization gives all of the sums of squares."""
    problem, error = fit.experiment._problem, error_piece(fit)
    pivots = np.array(problem.pivots, dtype=int)
    squares = table(problem.sequential_squares(columns(fit.unexplained)))

    def piece(name: str, owned: range) -> Piece[E]:
        own = (pivots >= owned.start) & (pivots < owned.stop)
        make = partial(Increment, problem, range(owned.start), owned)
        return Piece(
            name,
            int(own.sum()),
            squares[own].sum(axis=0),
            lambda: make().space(fit.experiment.W),
            lambda: _piece(fit, name, make, error).products,
            error,
        )

    return (piece(name, owned) for name, _, owned in effects)


def _marginal(fit: Estimation[A, E], effects: Sequence[Effect]) -> Iterator[Piece[E]]:
    """Each term after all others that do not contain it."""
    problem: LeastSquares[Any, Reals] = fit.experiment._problem
    spans = [list(e.coordinates) for e in effects]
    for k, margin in fit.layout.margins:
        count = problem.f.domain.dim
        problem = LeastSquares(copair(problem.f, columns(margin)), problem.metric)
        spans[k] += range(count, problem.f.domain.dim)
    for (name, variables, _), own in zip(effects, spans, strict=True):
        terms = zip(effects, spans, strict=True)
        others = [k for term, span in terms if not variables <= term.variables for k in span]
        yield _piece(fit, name, partial(Increment, problem, others, own), error_piece(fit))


def decompose(fit: Estimation[A, E], type: int | str = 1) -> Decomposition[E]:
    """The subspaces behind `anova`, by the names of the terms: sequential (1) or marginal (2)."""
    methods = {"1": _sequential, "I": _sequential, "2": _marginal, "II": _marginal}
    if str(type) not in methods:
        raise InvalidData(
            f"type must be 1 (sequential) or 2 (marginal), not {type!r}. A type III row depends on "
            "the coding of the factors. Type 2 tests the same terms, and does not."
        )
    if fit.experiment._known is not None:
        raise InvalidData(
            "under constraints or zero variances, the terms are not subspaces of the model. "
            "Use fit.test, or compare two fits."
        )
    effects = renamed(effects_of(fit), RESIDUALS)
    pieces = [*methods[str(type)](fit, effects), error_piece(fit)]
    shown = [e.name for e, piece in zip(effects, pieces, strict=False) if e.variables and piece.df]
    return Decomposition({piece.name: piece for piece in pieces}, [*shown, RESIDUALS], fit.layout)


class _NoSuchPiece(InvalidData, KeyError):
    """A mapping answers `in` and `get` by way of a KeyError."""


class Decomposition(Mapping[Key, Subspace[Power[E]]], Reported):
    """The subspaces of an analysis of variance, by name. It prints as the table.

    The table leaves out the intercept and any term of dimension 0; both are among the `pieces`.

    >>> parts = gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4]).decomposition()
    >>> [space.dim for space in parts.values()]
    [1, 1, 1]
    >>> parts["x1"] == gf.span((gf.R**3).vector([-1, 0, 1]))
    True
    """

    def __init__(
        self, pieces: dict[Key, Piece[E]], shown: Sequence[Key], layout: Layout[A, E]
    ) -> None:
        self.pieces, self._shown, self._responses = pieces, shown, layout.responses

    def __getitem__(self, name: Key) -> Subspace[Power[E]]:
        if not isinstance(name, str | tuple) or name not in list(self.pieces):
            raise _NoSuchPiece(f"there is no piece {name!r}; they are {some(list(self.pieces))}")
        return self.pieces[name].space

    def __iter__(self) -> Iterator[Key]:
        return iter(self.pieces)

    def __len__(self) -> int:
        return len(self.pieces)

    def _grid(self) -> Grid:
        rows = []
        for j, response in enumerate(self._responses):
            for key in self._shown:
                piece, label = self.pieces[key], _label(key)
                numbers = (piece.squares, piece.mean_squares, piece.F, piece.p)
                label = label if len(self._responses) == 1 else (response, *label)
                rows.append((label, [piece.df, *(float(column[j]) for column in numbers)]))
        return Grid(("df", "sum_sq", "mean_sq", "F", "p"), rows)

    def report(self) -> Report:
        lost = [p.name for key, p in self.pieces.items() if not p.df and key not in self._shown]
        notes = [f"{name} adds no dimension to the terms that it is taken after." for name in lost]
        return Report([self._grid(), *notes])

    def to_frame(self) -> pandas.DataFrame:
        """The table. With several responses, it is repeated for each."""
        return self._grid().to_frame()

    def multivariate(self, statistic: str) -> pandas.DataFrame:
        """The table of tests for all responses at once."""
        tested = {key: self.pieces[key] for key in self._shown if self.pieces[key].error}
        rows = [(_label(key), [p.df, *p.multivariate(statistic)]) for key, p in tested.items()]
        return Grid(("df", *Statistic._fields), rows).to_frame()


def _label(key: Key) -> tuple[str, ...]:
    return key if isinstance(key, tuple) else (key,)
