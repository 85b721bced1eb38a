"""The objects of a fit: observed outputs y ∈ Wⁿ, split along the estimation and error spaces.

y = fitted + residual        fitted = offset + P (y − offset)        x^^(estimate) = P (y − offset)
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Generic, Self

import numpy as np

from gelfand.core.arrows import read_in
from gelfand.core.constructors import A, Hom, Power
from gelfand.core.measured import E
from gelfand.core.spaces import R
from gelfand.core.vectors import Dual, Map, Vector
from gelfand.errors import InvalidData, NotEstimable, require_made
from gelfand.evaluate import designs
from gelfand.evaluate.designs import Regression
from gelfand.linear.equations import AffineSubspace
from gelfand.linear.least_squares import Solved, least_squares_inverse
from gelfand.linear.sequences import length
from gelfand.numerics.protocol import Array
from gelfand.statistics.models.layout import Layout, rows_of, table
from gelfand.terms.legs import Dim
from gelfand.theory.maps import inverse, tensor
from gelfand.theory.projections import projection
from gelfand.theory.subspaces import maps_vanishing_on, span_of
from gelfand.theory.sums import columns, entrywise, repeat

if TYPE_CHECKING:
    from gelfand.statistics.models.experiment import Experiment

_CANCELLED = 2**8  # a sum this much smaller than its terms has lost digits


class Estimation(Generic[A, E]):
    """Outputs of an experiment. Their mean is offset + x^^(f), for an unknown f.

    Under constraints, f is `anchor` plus a map that vanishes at the experiment's known inputs.
    """

    _handed: Regression | None = None
    _make: Callable[[], tuple[Experiment[A, E], Vector[Power[E]]]]

    def __init__(
        self,
        experiment: Experiment[A, E],
        observed: Vector[Power[E]],
        layout: Layout[A, E] | None = None,
        offset: Vector[Power[E]] | None = None,
        anchor: Map[A, E] | None = None,
    ) -> None:
        maker = "Experiment(xs, W).fit(y)"
        require_made(getattr(experiment, "inputs", None), Vector, maker)
        require_made(observed, Vector, maker)
        require_made(layout, Layout | None, maker)
        self._given = experiment, observed
        self.layout = layout or Layout(experiment.V, experiment.W)
        self.offset, self._anchor = offset, anchor

    @classmethod
    def _from_factors(
        cls,
        layout: Layout[A, E],
        regression: Regression,
        make: Callable[[], tuple[Experiment[A, E], Vector[Power[E]]]],
    ) -> Self:
        """A fit that is handed its factors. It will `make` its experiment and outputs on request,
        since their spaces and vectors take as long as all the arithmetic of a small fit."""
        fit = cls.__new__(cls)
        fit.layout, fit.offset, fit._anchor = layout, None, None
        fit._handed, fit._make = regression, make
        return fit

    @cached_property
    def _given(self) -> tuple[Experiment[A, E], Vector[Power[E]]]:
        return self._make()

    @property
    def experiment(self) -> Experiment[A, E]:
        """The inputs, with the design map and its four spaces."""
        return self._given[0]

    @property
    def observed(self) -> Vector[Power[E]]:
        """y ∈ Wⁿ."""
        return self._given[1]

    @property
    def _known_mean(self) -> Vector[Power[E]] | None:
        """The part of the mean that is not estimated, if there is one."""
        if self._anchor is None:
            return self.offset
        anchored = self.experiment.design(self._anchor)
        return anchored if self.offset is None else anchored + self.offset

    @cached_property
    def unexplained(self) -> Vector[Power[E]]:
        """y less the known part of its mean: what is projected."""
        return self.observed if (known := self._known_mean) is None else self.observed - known

    @cached_property
    def fitted(self) -> Vector[Power[E]]:
        """The projection of y onto the estimation space."""
        experiment = self.experiment
        found = projection(experiment.estimation_space, experiment.given_metric)(self.unexplained)
        return found if (known := self._known_mean) is None else known + found

    @cached_property
    def residual(self) -> Vector[Power[E]]:
        """The projection of y onto the error space."""
        experiment = self.experiment
        return projection(experiment.error_space, experiment.given_metric)(self.unexplained)

    @cached_property
    def _solution(self) -> Solved[Dual[E], Dual[A]]:
        if not self.unexplained.term.facts.concrete:
            raise InvalidData("this needs numbers, but the outputs are abstract")
        return self.experiment._problem.solve(columns(self.unexplained))

    @property
    def _regression(self) -> Regression:
        return self._handed or self._solution

    @cached_property
    def representative(self) -> Map[A, E]:
        """One map V → W that fits best. Only its values at estimable inputs mean anything."""
        experiment, y = self.experiment, self.unexplained
        if experiment.has_data and y.term.facts.concrete:
            f = experiment._map(self._solution.point)
            return f if self._anchor is None else self._anchor + f
        return least_squares_inverse(experiment.design, experiment.given_metric)(y)

    @cached_property
    def solutions(self) -> AffineSubspace[Hom[A, E]]:
        """All maps that fit best: a coset of ker x^^."""
        experiment = self.experiment
        if not experiment.has_data:
            return AffineSubspace(self.representative, experiment.design.kernel)
        unseen = maps_vanishing_on(experiment.estimable, experiment.W)
        return AffineSubspace(self.representative, unseen)

    @cached_property
    def estimate(self) -> Map[A, E]:
        """The one map V → W that fits best, or `NotEstimable` if there are several.

        For abstract inputs, writing it assumes that they span V.
        """
        experiment = self.experiment
        if not experiment.has_data:
            design = experiment.design
            lowered = design.dual @ experiment.metric
            return (inverse(lowered @ design) @ lowered)(self.unexplained)
        self._require_unique()
        return self.representative

    def _require_unique(self) -> None:
        experiment = self.experiment
        if experiment.W.dim != 0 and not experiment._problem.determined.all():
            raise NotEstimable(
                f"the inputs span {experiment.estimable.dim} of the {experiment.V.dim} dimensions "
                f"of {experiment.V}, so many maps fit equally well. {experiment.dependency} Use "
                "fit.solutions for all of them, or fit.at(x) for the value at an input in "
                "experiment.estimable."
            )

    def at(self, x: Vector[A]) -> Vector[E]:
        """The estimate of f(x), for an x in the span of the inputs.

        >>> V = gf.Space("V", 2)
        >>> gf.Experiment((V**2).vector([[1, 2], [1, 2]]), gf.R).fit([3, 5]).at(V.vector([2, 4]))
        8
        """
        self.experiment._require_estimable(x)
        return self.representative(x)

    def _require_estimable(
        self, xs: Vector[Power[A]], label: Callable[[int], str], own: Array | None = None
    ) -> None:
        """Refuse inputs that would raise the rank, and name the first. Their columns may have their
        `own` precision."""
        experiment = self.experiment
        if experiment._problem.determined.all():
            return
        if coarse := [given for given in (self.layout.precisions, own) if given is not None]:
            X, worst = table(experiment.inputs), np.max(coarse, axis=0)
            if designs.rank(X, worst) == self.rank == designs.rank(np.r_[X, table(xs)], worst):
                return
        if span_of(xs) <= (inside := experiment.estimable):
            return
        first = bisect(range(length(xs)), False, key=lambda k: not span_of(xs[: k + 1]) <= inside)
        experiment._require_estimable(xs[first], label(first))
        raise NotEstimable(f"f is not determined at all of these inputs. {experiment.dependency}")

    def _at_each(self, xs: Vector[Power[A]]) -> Vector[Power[E]]:
        """The representative at a sequence of inputs with data.

        Far from the origin, the rounding of f outweighs f(x). There f(x₀) + f(x − x₀) is used,
        with x₀ the first trial and f(x₀) its fitted value.
        """
        f, k, experiment = self.representative, xs.space.n, self.experiment
        values, sizes = entrywise(f, k)(xs), abs(f.dual.to_numpy())
        terms = abs(table(xs)) @ sizes
        if not (experiment.n and (terms > _CANCELLED * abs(table(values))).any()):
            return values
        first = self.fitted[0] if self.offset is None else self.fitted[0] - self.offset[0]
        steps = xs - repeat(experiment.V, k)(experiment.inputs[0])
        moved = repeat(experiment.W, k)(first) + entrywise(f, k)(steps)
        is_better = _CANCELLED * (abs(table(steps)) @ sizes + abs(first.to_numpy())) < terms
        return values.space.vector(np.where(is_better, rows_of(moved), rows_of(values)))

    @property
    def nobs(self) -> Dim:
        """n."""
        return len(self._handed.Y) if self._handed else self.experiment.n

    @property
    def rank(self) -> Dim:
        """The dimension of the estimation space, per response."""
        return (self._handed or self.experiment).rank

    @property
    def df_resid(self) -> Dim:
        """The dimension of the error space, per response."""
        return self.nobs - self.rank

    @property
    def _error_df(self) -> Dim:
        """The degrees of freedom on which the noise is estimated."""
        return self.df_resid

    @cached_property
    def residual_products(self) -> Map[Dual[E], E]:
        """W* → W: the sums of squares and products of the residuals, under the weights."""
        W = self.experiment.W
        return read_in(Hom(Hom(W, R), W), self._solution.squares)

    @cached_property
    def residual_covariance(self) -> Map[Dual[E], E]:
        """Σ̂ : W* → W, the unbiased estimate of the covariance of a trial of weight 1.

        >>> gf.least_squares([[1], [1], [1]], [1, 2, 6]).residual_covariance
        [7] : ℝ* → ℝ
        """
        if self._error_df == 0:
            raise NotEstimable(
                "the error space has dimension 0, so nothing is left to estimate the noise from. "
                "Add trials, or fit fewer coefficients."
            )
        covariance: Map[Dual[E], E] = self.residual_products / self._error_df
        return covariance

    @cached_property
    def covariance(self) -> Map[Dual[Hom[A, E]], Hom[A, E]]:
        """[V, W]* → [V, W], the covariance of the estimate: the design's dispersion ⊗ Σ̂.

        >>> gf.least_squares([[1], [1], [1]], [1, 2, 6]).covariance
        [7/3] : V** → V*
        """
        self._require_unique()
        both = tensor(self.experiment.dispersion, self.residual_covariance)
        maps = self.experiment.parameter_space  # which is V* ⊗ W
        return read_in(Hom(maps.dual, maps), both)

    @property
    def method(self) -> str:
        """How the coefficients were computed."""
        return self._solution.found.method

    @property
    def digits(self) -> float:
        """How many digits of the coefficients are those of the exact solution for these data."""
        return designs.digits(self._solution.found.digits, self._solution.point.term)
