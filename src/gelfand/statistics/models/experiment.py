"""An experiment: n planned inputs x ∈ Vⁿ to an unknown linear map f : V → W.

Its design map x^^ : [V, W] → Wⁿ gives the four spaces of a regression:

    parameter space     [V, W]        observation space    Wⁿ
    estimation space    Im x^^        error space          (Im x^^)^⊥

All of this is known before any output is observed.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, Generic

import numpy as np

from gelfand.core.arrows import read_in
from gelfand.core.checks import power_of, require_in
from gelfand.core.constructors import A, Hom, Power
from gelfand.core.coordinates import entries
from gelfand.core.grams import gram_of
from gelfand.core.measured import E, Metric
from gelfand.core.spaces import R, Scalars, VectorSpace, require_inner_product
from gelfand.core.vectors import Dual, Map, Vector
from gelfand.errors import InvalidData, NotEstimable
from gelfand.linear.least_squares import (
    LeastSquares,
    Reals,
    RestrictedLeastSquares,
    least_squares_inverse,
)
from gelfand.linear.weights import metric_across
from gelfand.numerics.protocol import Array
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Printable
from gelfand.statistics import equations
from gelfand.statistics.models.anova import space_of_columns
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.models.layout import names_of, rows_of
from gelfand.statistics.models.weights import Weighting
from gelfand.terms.legs import Dim
from gelfand.theory.gelfand import design, hat
from gelfand.theory.maps import as_map
from gelfand.theory.metrics import flat, inner
from gelfand.theory.projections import perp
from gelfand.theory.subspaces import Subspace, span_of
from gelfand.theory.sums import columns, diagonal, sequence


class Experiment(Printable, Generic[A, E]):
    """The inputs x ∈ Vⁿ and the space W of outputs. Only W needs an inner product.

    Trials of unequal precision take positive `weights`, or a definite n × n `covariance` (or its
    diagonal). Either one only sets the `metric` of the observation space.

    >>> V, W = gf.Space("V", 2), gf.Euclidean("W", 1)
    >>> gf.Experiment((V**3).vector([[1, 0], [1, 1], [1, 2]]), W)
    x^^ : [V, W] → W³
    parameter space    [V, W]      dimension 2
    observation space  W³          dimension 3
    estimation space   Im x^^      dimension 2
    error space        (Im x^^)^⊥  dimension 1
    """

    _known: Vector[Power[A]] | None = None
    """The inputs at which f is given in advance, under constraints."""

    def __init__(
        self, inputs: Vector[Power[A]], W: E, weights: object = None, covariance: object = None
    ) -> None:
        if isinstance(inputs, list | tuple):
            inputs = sequence(inputs)
        space = power_of(inputs, "an Experiment")
        require_inner_product(W, "an Experiment")
        self.inputs, self.V, self.W, self.n = inputs, space.base, W, space.n
        self._weighting = Weighting(self.n, weights, covariance)

    @cached_property
    def design(self) -> Map[Hom[A, E], Power[E]]:
        """x^^ : [V, W] → Wⁿ."""
        return design(self.inputs, self.W)

    @cached_property
    def parameter_space(self) -> Hom[A, E]:
        """[V, W], where the unknown map lies."""
        return Hom(self.V, self.W)

    @cached_property
    def observation_space(self) -> Power[E]:
        """Wⁿ, where the outputs will lie."""
        return Power(self.W, self.n)

    @cached_property
    def metric(self) -> Metric[Power[E]]:
        """Wⁿ → (Wⁿ)*: W's inner product, summed over the trials with their weights."""
        if self._weighting.metric is None:
            own: Any = self.observation_space
            return flat(own)
        return metric_across(self._weighting.metric, self.W)

    @property
    def given_metric(self) -> Metric[Power[E]] | None:
        """The metric for `inner`, `perp` and `projection`: None when it is the space's own."""
        return None if self._weighting.metric is None else self.metric

    @cached_property
    def estimation_space(self) -> Subspace[Power[E]]:
        """Im x^^: what could be observed with no noise. Constraints leave only a part of it."""
        is_free = self._known is None
        image = self.design.image if is_free else space_of_columns(self._problem.reduced.f, self.W)
        return image.factored_under(gram_of(self.observation_space, self.given_metric, "a fit"))

    @cached_property
    def error_space(self) -> Subspace[Power[E]]:
        """(Im x^^)^⊥ under the metric: what only noise can produce."""
        return perp(self.estimation_space, self.given_metric)

    @property
    def has_data(self) -> bool:
        """Whether the inputs and their weights are numbers, not symbols."""
        metric = self._weighting.metric
        return self.inputs.term.facts.concrete and (metric is None or metric.term.facts.concrete)

    @cached_property
    def _problem(self) -> LeastSquares[Dual[A], Reals]:
        """Least squares for one response, V* → ℝⁿ. The design map is this one beside W."""
        if not self.has_data:
            raise InvalidData("this needs numbers, but the inputs or their weights are abstract")
        X, metric = columns(self.inputs), self._weighting.metric
        if self._known is None:
            return LeastSquares(X, metric)
        return RestrictedLeastSquares(X, metric, columns(self._known))

    @cached_property
    def rank(self) -> Dim:
        """r = dim span(xᵢ). The estimation space has dimension r · dim W."""
        return self._problem.rank if self.has_data else self.estimable.dim

    @cached_property
    def estimable(self) -> Subspace[A]:
        """span(xᵢ) ≤ V: the inputs at which f will be determined."""
        if not self.has_data:
            return span_of(self.inputs)
        return Subspace(self.V, self._problem.kernel.annihilator.span)

    def is_estimable(self, x: Vector[A]) -> bool:
        """Whether the outputs will determine f(x).

        >>> V = gf.Space("V", 2)
        >>> repeated = gf.Experiment((V**3).vector([[1, 2]] * 3), gf.R)
        >>> repeated.is_estimable(V.vector([2, 4])), repeated.is_estimable(V.vector([1, 0]))
        (True, False)
        """
        return x in self.estimable

    @property
    def dependency(self) -> str:
        """The linear relations among the columns of the design matrix, as a sentence.

        >>> gf.least_squares([[1, 1, 0], [1, 0, 1], [1, 0, 1]], [1, 2, 3]).experiment.dependency
        'In every trial, x2 = x0 − x1.'
        """
        if not self.has_data or self._problem.determined.all():
            return ""
        relations = entries(self._problem.relations).T
        return f"In every trial, {equations.solved(relations, names_of(self.V, 'x'))}."

    def _require_estimable(self, x: Vector[A], called: str | None = None) -> None:
        if not self.is_estimable(x):
            raise NotEstimable(
                f"f is not determined at {called or x}, which lies outside the span of the inputs "
                f"(dimension {self.estimable.dim} of {self.V.dim}). {self.dependency} Add a trial "
                "there, or ask about a vector of experiment.estimable."
            )

    def variance(self, x: Vector[A]) -> Vector[Scalars]:
        """The variance of the estimate of f(x), in units of one trial's (of weight 1).

        >>> V = gf.Space("V", 2)
        >>> gf.Experiment((V**4).vector([[1, 2]] * 4), gf.R).variance(V.vector([1, 2]))
        1/4
        """
        x = require_in(self.V, x, "estimate f at this")
        self._require_estimable(x)
        if self.has_data and x.term.facts.concrete:
            return self._problem.variances(sequence([x]))[0]
        metric = self._weighting.metric
        estimator = hat(x, R) @ least_squares_inverse(columns(self.inputs), metric)
        if metric is None:
            return inner(estimator, estimator)
        return estimator(self._weighting.covariance(estimator))

    @cached_property
    def dispersion(self) -> Map[A, Dual[A]]:
        """V → V*: the bilinear form of `variance`. Its matrix is (XᵀMX)⁻¹ if the inputs span V.

        >>> gf.Experiment((gf.Space("V", 1) ** 4).vector([1, 1, 1, 1]), gf.R).dispersion
        [1/4] : V → V*
        """
        return read_in(Hom(self.V, self.V.dual), self._problem.gram_inverse)

    # The trials, one by one

    @cached_property
    def constants(self) -> Map[Scalars, Reals]:
        """ℝ → ℝⁿ, the column of ones."""
        return as_map((R**self.n).vector(np.ones(self.n, self.inputs.term.facts.domain.dtype)))

    @cached_property
    def has_constants(self) -> bool:
        """Whether the constant sequences lie in the estimation space."""
        first = rows_of(self.inputs)[:, :1]
        is_plain = self._known is None and first.size and (first == 1).all()
        return bool(is_plain) or self.constants.image <= self._problem.image

    @property
    def weights(self) -> Vector[Reals]:
        """The weights of uncorrelated trials."""
        return self._weighting.weights

    @cached_property
    def leverage(self) -> Vector[Reals]:
        """How much each output moves its own fitted value: the diagonal of the projection.

        >>> gf.Experiment((gf.R**3).vector([1, 1, 1]), gf.R, weights=[1, 1, 2]).leverage
        ⟨1/4, 1/4, 1/2⟩ ∈ ℝ³
        """
        problem = self._problem
        if self._weighting.is_diagonal:
            return diagonal(self.weights)(problem.variances(self.inputs))
        hat_matrix = (R**self.n).identity() - problem.residual((R**self.n).identity())
        return problem.f.codomain.vector(np.diagonal(entries(hat_matrix)))

    def fit(self, y: Vector[Power[E]] | Sequence[object] | Array) -> Fit[A, E]:
        """The fit to observed outputs y ∈ Wⁿ, or to their coordinates. It reuses the factors."""
        return Fit(self, self.observation_space.vector(y))

    def _vanishing_at(self, known: Vector[Power[A]]) -> Experiment[A, E]:
        """The same trials, for a map that is 0 at these inputs."""
        restricted = Experiment(self.inputs, self.W)
        restricted._weighting, restricted._known = self._weighting, known
        return restricted

    def _map(self, coefficients: Map[Dual[E], Dual[A]]) -> Map[A, E]:
        """f from f* : W* → V*, since V** is V again."""
        return read_in(self.parameter_space, coefficients.dual)

    def _spaces(self) -> dict[str, VectorSpace]:
        names = ("parameter", "observation", "estimation", "error")
        return {f"{name} space": getattr(self, f"{name}_space") for name in names}

    def _not_offered(self) -> Collection[str]:
        return () if self.has_data else ("constants", "dispersion", "has_constants", "leverage")

    def describe(self) -> Notation:
        rows = [
            (notation.name(name), space.notation, _dimension(space.dim))
            for name, space in self._spaces().items()
        ]
        return tables.stacked(self.design.describe(), rows)


def _dimension(dim: Dim) -> Notation:
    count = dim.notation if isinstance(dim, Vector) else notation.number(dim)
    return notation.Template("dimension {0}", r"\dim = {0}")(count)
