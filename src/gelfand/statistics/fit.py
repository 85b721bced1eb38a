"""A fit: observed outputs y ∈ Wⁿ, split along the estimation space and the error space."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic

import numpy as np
from numpy.typing import NDArray

from gelfand.algebra.constructors import A, Hom, Power
from gelfand.algebra.least_squares import Solution, least_squares_inverse
from gelfand.algebra.maps import inverse
from gelfand.algebra.metrics import E
from gelfand.algebra.projections import projection
from gelfand.algebra.quotients import AffineSubspace
from gelfand.algebra.spaces import Scalars
from gelfand.algebra.subspaces import maps_vanishing_on
from gelfand.algebra.sums import columns
from gelfand.algebra.vectors import Map, Vector, element
from gelfand.errors import NotEstimable
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Printable

if TYPE_CHECKING:
    from gelfand.statistics.experiment import Experiment


class Fit(Printable, Generic[A, E]):
    """What `Experiment.fit`, `least_squares` and `lm` give. y = fitted + residual, at right angles.

    >>> V, W = gf.Space("V", 2), gf.Euclidean("W", 1)
    >>> fit = gf.Experiment((V**3).vector([[1, 0], [1, 1], [1, 2]]), W).fit([[1], [2], [4]])
    >>> fit.estimate
    [5/6  3/2] : V → W
    >>> gf.inner(fit.fitted, fit.residual)
    0
    """

    def __init__(self, experiment: Experiment[A, E], observed: Vector[Power[E]]) -> None:
        self.experiment, self.observed = experiment, observed

    # Objects

    @cached_property
    def fitted(self) -> Vector[Power[E]]:
        """The projection of y onto the estimation space."""
        experiment = self.experiment
        return projection(experiment.estimation_space, experiment.given_metric)(self.observed)

    @cached_property
    def residual(self) -> Vector[Power[E]]:
        """The projection of y onto the error space."""
        experiment = self.experiment
        return projection(experiment.error_space, experiment.given_metric)(self.observed)

    @cached_property
    def _solution(self) -> Solution:
        return self.experiment.scalar_problem.solve(columns(self.observed))

    @cached_property
    def representative(self) -> Map[A, E]:
        """One map V → W that fits best. Only its values at estimable inputs mean anything."""
        experiment = self.experiment
        if experiment.has_data and self.observed.term.facts.concrete:
            # The solution is f* : W* → V*, and V** is V again.
            return element(experiment.parameter_space, self._solution.point.dual.term)
        return least_squares_inverse(experiment.design, experiment.given_metric)(self.observed)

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
            return (inverse(lowered @ design) @ lowered)(self.observed)
        if experiment.rank != experiment.V.dim and experiment.W.dim != 0:
            raise NotEstimable(
                f"the inputs span {experiment.rank} of the {experiment.V.dim} dimensions of "
                f"{experiment.V}, so many maps fit equally well. Use fit.solutions for all of "
                "them, or fit.at(x) for the value at an input in experiment.estimable."
            )
        return self.representative

    def at(self, x: Vector[A]) -> Vector[E]:
        """The estimate of f(x), for an x in the span of the inputs.

        >>> V = gf.Space("V", 2)
        >>> gf.Experiment((V**2).vector([[1, 2], [1, 2]]), gf.R).fit([3, 5]).at(V.vector([2, 4]))
        8
        """
        self.experiment.require_estimable(x)
        return self.representative(x)

    # Numbers

    def _per_response(self, values: NDArray[Any]) -> Any:
        """Drop the last axis when the outputs are plain numbers."""
        if not isinstance(self.experiment.W, Scalars):
            return values
        return values[..., 0] if values.ndim > 1 else float(values[0])

    def _per_coefficient(self, values: NDArray[Any]) -> Any:
        values[~self.experiment.scalar_problem.determined] = np.nan
        return self._per_response(values)

    @property
    def params(self) -> Any:
        """The coefficients, (p,) or (p, q). One that is not estimable is NaN."""
        return self._per_coefficient(self._solution.point.to_numpy())

    @property
    def bse(self) -> Any:
        """The standard errors of the coefficients."""
        spread = np.sqrt(np.diagonal(self.experiment.scalar_problem.gram_inverse.to_numpy()))
        noise = np.sqrt(self._squares / (self.df_resid or np.nan))
        return self._per_coefficient(np.outer(spread, noise))

    @property
    def _squares(self) -> NDArray[Any]:
        return np.diagonal(self._solution.squares.to_numpy()).copy()

    @property
    def rss(self) -> Any:
        """The residual sum of squares of each response, under the weights."""
        return self._per_response(self._squares)

    @property
    def nobs(self) -> Any:
        """n."""
        return self.experiment.n

    @property
    def rank(self) -> Any:
        """The dimension of the estimation space, per response."""
        return self.experiment.rank

    @property
    def df_resid(self) -> Any:
        """The dimension of the error space, per response."""
        return self.nobs - self.rank

    @property
    def method(self) -> str:
        """How the coefficients were computed."""
        return self._solution.method

    @property
    def digits(self) -> float:
        """How many digits of the coefficients are those of the exact solution for these data."""
        return self._solution.digits

    def describe(self) -> Notation:
        parts = [("fitted", self.fitted), ("residual", self.residual)]
        rows = [(notation.name(name), part.describe()) for name, part in parts]
        return tables.stacked(self.experiment.describe(), rows)
