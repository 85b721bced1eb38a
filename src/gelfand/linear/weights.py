"""Metrics from weights and from covariances."""

from __future__ import annotations

from gelfand.core.arrows import arrow
from gelfand.core.checks import hom_of, require_in
from gelfand.core.constructors import A, Hom, Power
from gelfand.core.grams import checked_form, metric_term, record_metric
from gelfand.core.measured import E, Metric
from gelfand.core.operations import operation
from gelfand.core.spaces import Form, Scalars
from gelfand.core.vectors import Dual, Map, Vector, element
from gelfand.printing import signs
from gelfand.terms import wiring
from gelfand.theory.maps import inverse
from gelfand.theory.metrics import flat
from gelfand.theory.sums import diagonal


@operation("weighting", signs.DIAGONAL)
def weighting(weights: Vector[Power[Scalars]]) -> Metric[Power[Scalars]]:
    """ℝⁿ → (ℝⁿ)*: the metric Σ wᵢ uᵢ vᵢ, for positive weights.

    >>> ones = (gf.R**2).vector([1, 1])
    >>> gf.inner(ones, ones, metric=gf.weighting((gf.R**2).vector([2, 3])))
    5
    """
    space = diagonal(weights).domain
    term = checked_form(wiring.diagonal(weights.term), space, "the diagonal of weights")
    metric = element(Hom(space, space.dual), term)
    record_metric(metric, term)
    return metric


@operation("precision", signs.INVERSE)
def precision(covariance: Map[Dual[A], A]) -> Metric[A]:
    """Σ⁻¹ : V → V*, the metric that a definite covariance Σ : V* → V gives.

    >>> V = gf.Space("V", 1)
    >>> gf.precision(gf.linear_map(V.dual, V, [[4]]))
    [1/4] : V → V*
    """
    V = hom_of(covariance, "precision").codomain
    require_in(Hom(V.dual, V), covariance, "take this as a covariance")
    term = checked_form(covariance.term, V, "the covariance")
    inverted = inverse(element(Hom(V.dual, V), term if V.is_free else covariance.term))
    if V.is_free and term.facts.concrete:
        record_metric(inverted, inverted.term)
    return inverted


@operation("metric_across", signs.METRIC_ACROSS)
def metric_across(metric: Metric[Power[Scalars]], space: E) -> Metric[Power[E]]:
    """M ⊗ ♭ : Wⁿ → (Wⁿ)*, from a metric M on the n trials and the inner product of W."""
    power, count = Power(space, metric.domain.n), len(space.legs)
    both = arrow(power, power.dual, wiring.beside(metric.term, 1, flat(space).term, count))
    gram = wiring.beside(metric_term(metric), 1, space.form_or_wires(Form.GRAM), count)
    record_metric(both, gram)
    return both
