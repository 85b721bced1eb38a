"""The analysis of variance, as an orthogonal decomposition of the observation space.

The terms of a model give a chain of subspaces S₀ ≤ S₁ ≤ … ≤ Im x^^, and the `Piece` of term k is
Sₖ ∩ Sₖ₋₁^⊥. Its degrees of freedom are its dimension, and its sum of squares is the squared length
of the projection of y onto it. F compares that, per dimension, with the same for the error space.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from gelfand.core.vectors import Vector, element
from gelfand.errors import InvalidData, some
from gelfand.frames import extra
from gelfand.linear.least_squares import LeastSquares, some_columns
from gelfand.numerics.protocol import Array
from gelfand.statistics.models import manova
from gelfand.statistics.models.distributions import f_tail, mean_square, ratio
from gelfand.statistics.models.layout import (
    Effect,
    Layout,
    diagonal_entries,
    renamed,
    rows_of,
    table,
)
from gelfand.statistics.models.report import Grid, Report, Reported
from gelfand.theory.gelfand import design
from gelfand.theory.subspaces import Subspace
from gelfand.theory.sums import columns, copair

if TYPE_CHECKING:
    from gelfand.statistics.models.estimation import Estimation

RESIDUALS = "Residuals"


@dataclass(frozen=True, eq=False, repr=False)
class Piece:
    """A subspace of Wⁿ with the part of y that lies in it. `df` is its dimension per response.

    `error` is the piece that it is tested against. Its `space` and `products` are found on request.
    """

    name: str
    df: int
    squares: Array
    find_space: Callable[[], Subspace[Any]]
    find_products: Callable[[], Vector[Any]]
    error: Piece | None = None

    @cached_property
    def space(self) -> Subspace[Any]:
        """The subspace of the observation space."""
        return self.find_space()

    @cached_property
    def products(self) -> Vector[Any]:
        """W* → W**: the sums of squares and products of y's projection. Exact for exact data."""
        return self.find_products()

    @property
    def mean_squares(self) -> Array:
        return np.asarray(mean_square(self.squares, self.df))

    @property
    def F(self) -> Array:
        against = np.nan if self.error is None else self.error.mean_squares
        return np.asarray(ratio(self.mean_squares, against))

    @property
    def p(self) -> Array:
        return np.asarray(f_tail(self.F, self.df, self.error.df if self.error else 0))

    def multivariate(self, statistic: str) -> manova.Statistic:
        """The test for all responses at once."""
        if self.error is None:
            raise InvalidData("the residuals are what terms are tested against; choose a term")
        H, E = self.products.to_numpy(), self.error.products.to_numpy()
        return manova.test(statistic, H, self.df, E, self.error.df)

    def __repr__(self) -> str:
        return f"{self.name}: {self.df} df, sum of squares {self.squares.sum():.6g}"


def error_piece(fit: Estimation[Any, Any]) -> Piece:
    """The error space of a fit."""
    products = fit.residual_products
    squares = diagonal_entries(products)
    return Piece(
        RESIDUALS, fit.error_df, squares, lambda: fit.experiment.error_space, lambda: products
    )


def space_of_columns(f: Vector[Any], W: Any) -> Subspace[Any]:
    """Im f ⊗ W ≤ Wⁿ, for f : X → ℝⁿ: the estimation space of the design with these columns."""
    image = design(element(f.domain.dual**f.codomain.n, f.dual.term), W).image
    return Subspace(image.ambient, image.span)  # unnamed, since it is not the fit's Im x^^


class Step:
    """What some columns of a design add to others: the complement of one span in a larger one."""

    def __init__(
        self, problem: LeastSquares[Any, Any], before: Sequence[int], added: Sequence[int]
    ) -> None:
        self._problem, self._before, self._added = problem, before, added

    @cached_property
    def small(self) -> LeastSquares[Any, Any]:
        return self._problem.on(self._before)

    @cached_property
    def large(self) -> LeastSquares[Any, Any]:
        both = [*self._before, *self._added]
        return self._problem if len(both) == self._problem.f.domain.dim else self._problem.on(both)

    @property
    def df(self) -> int:
        return self.large.rank - self.small.rank

    @cached_property
    def basis(self) -> Vector[Any]:
        """ℝᵈᶠ → ℝⁿ: the added columns that raise the rank, made orthogonal to those before."""
        both, old = self._problem.on([*self._before, *self._added]), len(self._before)
        return self.small.residual(some_columns(both.f, [k for k in both.pivots if k >= old]))

    def space(self, W: Any) -> Subspace[Any]:
        """The step as a subspace of Wⁿ."""
        return space_of_columns(self.basis, W)

    def project(self, Y: Vector[Any]) -> Vector[Any]:
        """P ∘ Y, as a difference of residuals, in which a large mean has already cancelled."""
        return self.small.residual(Y) - self.large.residual(Y)


def effects_of(fit: Estimation[Any, Any]) -> tuple[Effect, ...]:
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
    fit: Estimation[Any, Any],
    name: str,
    step: Callable[[], Step],
    found: tuple[int, Array] | None = None,
) -> Piece:
    """The piece for a step, whose df and squares may be known. Steps are large, so none is kept."""

    def products(of: Step) -> Vector[Any]:
        form = fit.experiment.scalar_problem.products(of.project(columns(fit.unexplained)))
        return form * int(of.df > 0)

    if found is None:
        taken = step()
        found = taken.df, diagonal_entries(products(taken))
    W = fit.experiment.W
    return Piece(name, *found, lambda: step().space(W), lambda: products(step()), error_piece(fit))


def _sequential(fit: Estimation[Any, Any], effects: Sequence[Effect]) -> Iterator[Piece]:
    """Each term after those before it. One factorization gives all of the sums of squares."""
    problem = fit.experiment.scalar_problem
    pivots = np.array(problem.pivots, dtype=int)
    squares = table(problem.sequential_squares(columns(fit.unexplained)))
    for name, _, owned in effects:
        own = (pivots >= owned.start) & (pivots < owned.stop)
        step = partial(Step, problem, range(owned.start), owned)
        yield _piece(fit, name, step, (int(own.sum()), squares[own].sum(axis=0)))


def _marginal(fit: Estimation[Any, Any], effects: Sequence[Effect]) -> Iterator[Piece]:
    """Each term after all others that do not contain it."""
    problem: LeastSquares[Any, Any] = fit.experiment.scalar_problem
    spans = [list(e.coordinates) for e in effects]
    for k, margin in fit.layout.margins:
        count = problem.f.domain.dim
        problem = LeastSquares(copair(problem.f, columns(margin)), problem.metric)
        spans[k] += range(count, problem.f.domain.dim)
    for (name, variables, _), own in zip(effects, spans, strict=True):
        terms = zip(effects, spans, strict=True)
        others = [k for term, span in terms if not variables <= term.variables for k in span]
        yield _piece(fit, name, partial(Step, problem, others, own))


def decompose(fit: Estimation[Any, Any], type: int | str) -> Decomposition:
    """The pieces of the sequential (1) or the marginal (2) analysis."""
    methods = {"1": _sequential, "I": _sequential, "2": _marginal, "II": _marginal}
    if str(type) not in methods:
        raise InvalidData(
            f"type must be 1 (sequential) or 2 (marginal), not {type!r}. A type III row depends on "
            "the coding of the factors. Type 2 tests the same terms, and does not."
        )
    if fit.experiment.known is not None:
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


class Decomposition(Mapping[Any, Subspace[Any]], Reported):
    """The subspaces of an analysis of variance, by name. It prints as the table.

    The table leaves out the intercept and any term of dimension 0; both are among the `pieces`.

    >>> parts = gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4]).decomposition()
    >>> [space.dim for space in parts.values()]
    [1, 1, 1]
    >>> parts["x1"] == gf.span((gf.R**3).vector([-1, 0, 1]))
    True
    """

    def __init__(self, pieces: dict[Any, Piece], shown: Sequence[Any], layout: Layout) -> None:
        self.pieces, self._shown, self._layout = pieces, shown, layout

    def __getitem__(self, name: Any) -> Subspace[Any]:
        if not isinstance(name, str | tuple) or name not in list(self.pieces):
            raise _NoSuchPiece(f"there is no piece {name!r}; they are {some(list(self.pieces))}")
        return self.pieces[name].space

    def __iter__(self) -> Iterator[Any]:
        return iter(self.pieces)

    def __len__(self) -> int:
        return len(self.pieces)

    def _grid(self) -> Grid:
        rows, layout = [], self._layout
        for j, response in enumerate(layout.responses):
            for key in self._shown:
                piece, label = self.pieces[key], _label(key)
                numbers = (piece.squares, piece.mean_squares, piece.F, piece.p)
                label = label if len(layout.responses) == 1 else (response, *label)
                rows.append((label, [piece.df, *(float(column[j]) for column in numbers)]))
        return Grid(("df", "sum_sq", "mean_sq", "F", "p"), rows)

    def report(self) -> Report:
        lost = [p.name for key, p in self.pieces.items() if not p.df and key not in self._shown]
        notes = [f"{name} adds no dimension to the terms that it is taken after." for name in lost]
        return Report([self._grid(), *notes])

    def to_frame(self) -> Any:
        """The table. With several responses, it is repeated for each."""
        return _frame(self._grid())

    def multivariate(self, statistic: str) -> Any:
        """The table of tests for all responses at once."""
        tested = {key: self.pieces[key] for key in self._shown if self.pieces[key].error}
        rows = [(_label(key), [p.df, *p.multivariate(statistic)]) for key, p in tested.items()]
        return _frame(Grid(("df", *manova.Statistic._fields), rows))


def _label(key: Any) -> tuple[Any, ...]:
    """A piece is called by its term, or by its stratum and its term."""
    return key if isinstance(key, tuple) else (key,)


def _frame(grid: Grid) -> Any:
    pandas = extra("pandas", "a table as a frame (fit.decomposition() prints without it)")
    labels = [label for label, _ in grid.rows]
    is_nested = any(len(label) > 1 for label in labels)
    index = pandas.MultiIndex.from_tuples(labels) if is_nested else [name for (name,) in labels]
    return pandas.DataFrame([cells for _, cells in grid.rows], index, list(grid.header))
