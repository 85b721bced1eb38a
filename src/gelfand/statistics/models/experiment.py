"""An experiment: n planned inputs x ∈ Vⁿ to an unknown linear map f : V → W.

Its design map x^^ : [V, W] → Wⁿ gives the four spaces of a regression:

    parameter space     [V, W]        observation space    Wⁿ
    estimation space    Im x^^        error space          (Im x^^)^⊥

All of this is known before any output is observed.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from gelfand.core.checks import power_of, require_in
from gelfand.core.constructors import A, B, Hom, Power
from gelfand.core.coordinates import entries, from_entries
from gelfand.core.grams import metric_term
from gelfand.core.measured import E, Metric
from gelfand.core.spaces import Form, R, Scalars, VectorSpace, require_inner_product
from gelfand.core.vectors import Dual, Map, Vector, element
from gelfand.errors import InvalidData, NotEstimable
from gelfand.evaluate import intake
from gelfand.evaluate.networks.operators import diagonal_of
from gelfand.linear.least_squares import LeastSquares, least_squares_inverse
from gelfand.linear.sequences import length
from gelfand.linear.weights import metric_across, precision, weighting
from gelfand.numerics.domains import FLOATS, RATIONALS
from gelfand.numerics.float64 import refuse
from gelfand.numerics.protocol import Array
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Printable
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.models.layout import diagonal_entries, equations, names_of, rows_of
from gelfand.theory.gelfand import design, hat
from gelfand.theory.maps import as_map, inverse
from gelfand.theory.metrics import flat, inner, sharp
from gelfand.theory.projections import perp
from gelfand.theory.subspaces import Subspace, span_of
from gelfand.theory.sums import across, columns, diagonal, repeat, sequence

Trials = Power[Scalars]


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

    known: Vector[Power[A]] | None = None
    """The inputs at which f is given in advance, under constraints."""

    def __init__(
        self, inputs: Vector[Power[A]], W: E, weights: Any = None, covariance: Any = None
    ) -> None:
        if isinstance(inputs, list | tuple):
            inputs = sequence(inputs)
        space = power_of(inputs, "an Experiment")
        require_inner_product(W, "an Experiment")
        self.inputs, self.V, self.W, self.n = inputs, space.base, W, space.n
        self.trial_metric: Metric[Trials] | None = _trial_metric(R**self.n, weights, covariance)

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
        if self.trial_metric is None:
            own: Any = self.observation_space
            return flat(own)
        return metric_across(self.trial_metric, self.W)

    @property
    def given_metric(self) -> Any:
        """The metric for `inner`, `perp` and `projection`: None when it is the space's own."""
        return None if self.trial_metric is None else self.metric

    @cached_property
    def estimation_space(self) -> Subspace[Power[E]]:
        """Im x^^: what could be observed if there were no noise."""
        own = self.observation_space.form(Form.GRAM)
        gram = own if self.trial_metric is None else metric_term(self.metric)
        return self.design.image.factored_under(gram)

    @cached_property
    def error_space(self) -> Subspace[Power[E]]:
        """(Im x^^)^⊥ under the metric: what only noise can produce."""
        return perp(self.estimation_space, self.given_metric)

    @property
    def has_data(self) -> bool:
        """Whether the inputs and their weights are numbers, not symbols."""
        parts = (self.inputs, self.trial_metric)
        return all(part is None or part.term.facts.concrete for part in parts)

    @cached_property
    def scalar_problem(self) -> LeastSquares[Dual[A], Trials]:
        """Least squares for one response, V* → ℝⁿ. The design map is this one beside W."""
        if not self.has_data:
            raise InvalidData("this needs numbers, but the inputs or their weights are abstract")
        return LeastSquares(columns(self.inputs), self.trial_metric)

    @property
    def rank(self) -> Any:
        """r = dim span(xᵢ). The estimation space has dimension r · dim W."""
        return self.scalar_problem.rank if self.has_data else self.estimable.dim

    @cached_property
    def estimable(self) -> Subspace[A]:
        """span(xᵢ) ≤ V: the inputs at which f will be determined."""
        if not self.has_data:
            return span_of(self.inputs)
        return Subspace(self.V, self.scalar_problem.kernel.annihilator.span)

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
        if not self.has_data or self.scalar_problem.determined.all():
            return ""
        relations = entries(self.scalar_problem.relations).T
        return f"In every trial, {equations(relations, names_of(self.V, 'x'))}."

    def require_estimable(self, x: Vector[A], called: str | None = None) -> None:
        """Refuse an input at which f is not determined."""
        if not self.is_estimable(x):
            raise NotEstimable(
                f"f is not determined at {called or x}, which lies outside the span of the inputs "
                f"(dimension {self.estimable.dim} of {self.V.dim}). {self.dependency} Add a trial "
                "there, or ask about a vector of experiment.estimable."
            )

    def require_all_estimable(self, xs: Vector[Power[A]], label: Callable[[int], str]) -> None:
        """Refuse a sequence of inputs, naming the first at which f is not determined."""
        if self.scalar_problem.determined.all() or span_of(xs) <= self.estimable:
            return
        first = bisect(
            range(length(xs)), False, key=lambda k: not span_of(xs[: k + 1]) <= self.estimable
        )
        self.require_estimable(xs[first], label(first))
        raise NotEstimable(f"f is not determined at all of these inputs. {self.dependency}")

    def variance(self, x: Vector[A]) -> Vector[Scalars]:
        """The variance of the estimate of f(x), in units of one trial's (of weight 1).

        >>> V = gf.Space("V", 2)
        >>> gf.Experiment((V**4).vector([[1, 2]] * 4), gf.R).variance(V.vector([1, 2]))
        1/4
        """
        x = require_in(self.V, x, "estimate f at this")
        self.require_estimable(x)
        if self.has_data and x.term.facts.concrete:
            return self.scalar_problem.variances(sequence([x]))[0]
        estimator = hat(x, R) @ least_squares_inverse(columns(self.inputs), self.trial_metric)
        if self.trial_metric is None:
            return inner(estimator, estimator)
        return estimator(inverse(self.trial_metric)(estimator))

    @cached_property
    def dispersion(self) -> Map[A, Dual[A]]:
        """V → V*: the bilinear form of `variance`. Its matrix is (XᵀMX)⁻¹ if the inputs span V.

        >>> gf.Experiment((gf.Space("V", 1) ** 4).vector([1, 1, 1, 1]), gf.R).dispersion
        [1/4] : V → V*
        """
        return element(Hom(self.V, self.V.dual), self.scalar_problem.gram_inverse.term)

    # The trials, one by one

    @cached_property
    def constants(self) -> Map[Scalars, Trials]:
        """ℝ → ℝⁿ, the column of ones."""
        is_float = self.inputs.term.facts.domain is FLOATS
        return as_map((R**self.n).vector(np.ones(self.n, dtype=float if is_float else object)))

    @cached_property
    def has_constants(self) -> bool:
        """Whether the constant sequences lie in the estimation space."""
        first = rows_of(self.inputs)[:, :1]
        is_plain = self.known is None and first.size and (first == 1).all()
        return bool(is_plain) or self.constants.image <= self.scalar_problem.image

    @cached_property
    def weighing(self) -> Map[Trials, Trials]:
        """ℝⁿ → ℝⁿ: the metric on the trials, raised by the standard one."""
        trials = R**self.n
        return trials.identity() if self.trial_metric is None else sharp(trials) @ self.trial_metric

    @cached_property
    def trial_covariance(self) -> Vector[Any]:
        """Σ : (ℝⁿ)* → ℝⁿ, the inverse of the metric on the trials."""
        return sharp(R**self.n) if self.trial_metric is None else inverse(self.trial_metric)

    @property
    def is_diagonal(self) -> bool:
        """Whether the trials are uncorrelated."""
        return self.trial_metric is None or diagonal_of(self.trial_metric.term) is not None

    @cached_property
    def weights(self) -> Vector[Trials]:
        """The weights of uncorrelated trials."""
        return self.weighing(repeat(R, self.n)(1))

    @cached_property
    def precisions(self) -> Array:
        """The squared length of each trial's direction under the metric: its weight."""
        return self.weights.to_numpy() if self.is_diagonal else diagonal_entries(self.weighing)

    @cached_property
    def log_volume(self) -> float:
        """½ log det of the metric on the trials."""
        if self.is_diagonal:
            return float(np.log(self.precisions).sum()) / 2
        return float(np.linalg.slogdet(self.weighing.to_numpy()).logabsdet) / 2

    @cached_property
    def leverage(self) -> Vector[Trials]:
        """How much each output moves its own fitted value: the diagonal of the projection.

        >>> gf.Experiment((gf.R**3).vector([1, 1, 1]), gf.R, weights=[1, 1, 2]).leverage
        ⟨1/4, 1/4, 1/2⟩ ∈ ℝ³
        """
        problem = self.scalar_problem
        if self.is_diagonal:
            return diagonal(self.weights)(problem.variances(self.inputs))
        hat_matrix = (R**self.n).identity() - problem.residual((R**self.n).identity())
        return problem.f.codomain.vector(np.diagonal(entries(hat_matrix)))

    @cached_property
    def absorbed(self) -> Array:
        """cos² of the angle between each trial's direction and the estimation space.

        For uncorrelated trials this is the leverage.
        """
        if self.is_diagonal:
            return self.leverage.to_numpy()
        weighed = across(self.weighing, self.V)(self.inputs)
        return self.scalar_problem.variances(weighed).to_numpy() / self.precisions

    def fit(self, y: Vector[Power[E]] | Sequence[Any] | NDArray[Any]) -> Fit[A, E]:
        """The fit to observed outputs y ∈ Wⁿ, or to their coordinates. It reuses the factors."""
        return Fit(self, self.observation_space.vector(y))

    @property
    def spaces(self) -> dict[str, VectorSpace]:
        """The four spaces, by name."""
        names = ("parameter", "observation", "estimation", "error")
        return {f"{name} space": getattr(self, f"{name}_space") for name in names}

    def describe(self) -> Notation:
        rows = [
            (notation.name(name), space.notation, _dimension(space.dim))
            for name, space in self.spaces.items()
        ]
        return tables.stacked(self.design.describe(), rows)


def _dimension(dim: Any) -> Notation:
    count = dim.notation if isinstance(dim, Vector) else notation.number(dim)
    return notation.Template("dimension {0}", r"\dim = {0}")(count)


def require_one_metric(weights: Any, covariance: Any) -> None:
    if weights is not None and covariance is not None:
        raise InvalidData("give weights or a covariance, not both: weights w mean variances 1 / w")


def _trial_metric(trials: Trials, weights: Any, covariance: Any) -> Metric[Trials] | None:
    require_one_metric(weights, covariance)
    if weights is not None:
        return weighting(_positive(trials, weights, "the weights"))
    if covariance is None:
        return None
    if isinstance(covariance, Vector):
        is_diagonal = covariance.space == trials
    else:
        covariance = intake.as_array(covariance, "the covariance")
        is_diagonal = covariance.ndim < 2
    if is_diagonal:
        return precision(diagonal(_positive(trials, covariance, "the variances")) @ sharp(trials))
    return precision(_named(Hom(trials.dual, trials), covariance, "the covariance"))


def _named(space: B, values: Any, what: str) -> Vector[B]:
    if isinstance(values, Vector):
        return require_in(space, values, f"take this as {what}")
    return from_entries(space, intake.read(values, what), what)


def _positive(trials: Trials, values: Any, what: str) -> Vector[Trials]:
    vector = _named(trials, values, what)
    if vector.term.facts.concrete and vector.term.facts.domain in (FLOATS, RATIONALS):
        for row in np.flatnonzero(entries(vector) <= 0)[:1]:
            fix = "They must be positive here; least_squares and lm also accept zeros."
            refuse(what, [row], f"is {vector[row]}", fix)
    return vector
