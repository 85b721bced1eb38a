"""The metric on n trials. Weights w give diag(w), and a covariance Σ gives Σ⁻¹."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from gelfand.core.checks import require_in
from gelfand.core.constructors import B, Hom
from gelfand.core.coordinates import from_entries
from gelfand.core.measured import Metric
from gelfand.core.spaces import R
from gelfand.core.vectors import Dual, Map, Vector
from gelfand.errors import InvalidData
from gelfand.evaluate import designs, intake
from gelfand.evaluate.networks.operators import diagonal_of
from gelfand.linear.least_squares import Reals
from gelfand.linear.weights import precision, weighting
from gelfand.numerics.float64 import refuse
from gelfand.numerics.protocol import Array
from gelfand.terms.legs import Dim
from gelfand.theory.maps import inverse
from gelfand.theory.metrics import sharp
from gelfand.theory.sums import diagonal, repeat


class Weighting:
    """How precise n trials are. `metric` : ℝⁿ → (ℝⁿ)* is None when it is the standard one."""

    def __init__(self, n: Dim, weights: object = None, covariance: object = None) -> None:
        require_one_metric(weights, covariance)
        self.n = n
        self.metric: Metric[Reals] | None = None
        if weights is not None:
            self.metric = weighting(_positive(R**n, weights, "the weights"))
        elif covariance is not None:
            self.metric = precision(_as_covariance(R**n, covariance))

    @cached_property
    def operator(self) -> Map[Reals, Reals]:
        """ℝⁿ → ℝⁿ: the metric, raised by the standard one."""
        return (R**self.n).identity() if self.metric is None else sharp(R**self.n) @ self.metric

    @cached_property
    def covariance(self) -> Map[Dual[Reals], Reals]:
        """Σ : (ℝⁿ)* → ℝⁿ, the inverse of the metric."""
        return sharp(R**self.n) if self.metric is None else inverse(self.metric)

    @property
    def is_diagonal(self) -> bool:
        """Whether the trials are uncorrelated."""
        return self.metric is None or diagonal_of(self.metric.term) is not None

    @cached_property
    def weights(self) -> Vector[Reals]:
        """The weights of uncorrelated trials."""
        return self.operator(repeat(R, self.n)(1))

    @cached_property
    def precisions(self) -> Array:
        """The squared length of each trial's direction under the metric, as a column of floats."""
        found = self.weights.to_numpy() if self.is_diagonal else self.operator.to_numpy().diagonal()
        return np.array(found).reshape(-1, 1)

    @cached_property
    def log_determinant(self) -> float:
        """log det of the metric."""
        if self.is_diagonal:
            return float(np.log(self.precisions).sum())
        return float(np.linalg.slogdet(self.operator.to_numpy()).logabsdet)


def require_one_metric(weights: object, covariance: object) -> None:
    if weights is not None and covariance is not None:
        raise InvalidData("give weights or a covariance, not both: weights w mean variances 1 / w")


def _as_covariance(trials: Reals, given: object) -> Map[Dual[Reals], Reals]:
    values = given if isinstance(given, Vector) else intake.as_array(given, "the covariance")
    if values.space == trials if isinstance(values, Vector) else values.ndim < 2:
        return diagonal(_positive(trials, values, "the variances")) @ sharp(trials)
    return _element(Hom(trials.dual, trials), values, "the covariance")


def _element(space: B, values: object, what: str) -> Vector[B]:
    if isinstance(values, Vector):
        return require_in(space, values, f"take this as {what}")
    return from_entries(space, intake.read(values, what), what)


def _positive(trials: Reals, values: object, what: str) -> Vector[Reals]:
    vector = _element(trials, values, what)
    for row in designs.negative(vector.term, or_zero=True)[:1]:
        fix = "They must be positive here; least_squares and lm also accept zeros."
        refuse(what, [row], f"is {vector[row]}", fix)
    return vector
