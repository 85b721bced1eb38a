"""Which metric applies, and the check that it is one. Data are checked once."""

from __future__ import annotations

from typing import Any

from gelfand.core.checks import hom_of, require_in
from gelfand.core.constructors import A, B, Hom
from gelfand.core.coordinates import from_entries
from gelfand.core.equality import surely_equal
from gelfand.core.spaces import Form, Space, VectorSpace, require_inner_product
from gelfand.core.vectors import Map, Vector, element
from gelfand.evaluate import intake
from gelfand.evaluate.definite import definite
from gelfand.evaluate.primitives import Definite
from gelfand.evaluate.spans import extended
from gelfand.terms import wiring
from gelfand.terms.legs import Dim
from gelfand.terms.nodes import Term


def gram_map(name: str, dim: Dim, gram: object) -> Vector[Any]:
    """A Gram matrix as a checked metric on the bare space."""
    what = f"the Gram matrix of {name}"
    if isinstance(gram, Vector):
        bare = Space(name, hom_of(gram, what).domain.dim if dim is None else dim)
        metric = require_in(Hom(bare, bare.dual), gram, f"take this as {what}")
    else:
        entries = intake.read(gram, what)
        bare = Space(name, len(entries.array) if dim is None and entries.array.ndim else dim)
        metric = from_entries(Hom(bare, bare.dual), entries, what)
    metric_term(metric, what)
    return metric


def metric_term(metric: Map[A, B], what: str = "the metric") -> Term:
    """The term of a metric, checked once if it is data, and promised definite if not.

    On a subspace it is extended to the ambient legs by the identity on the rest.
    """
    if metric._metric is None:
        record_metric(metric, checked_form(metric.term, metric.domain, what))
    assert metric._metric is not None
    return metric._metric


def checked_form(form: Term, space: VectorSpace, what: str) -> Term:
    """A form on a space, seen to be definite or else promised to be."""
    if unit := space.form(Form.UNIT):
        form = extended(form, unit)
    if form.facts.concrete or _is_separable(form):
        return definite(form, what)
    return Definite(form, wiring.identity(space.legs))


def _is_separable(term: Term) -> bool:
    """Whether symbolic dimensions occur on bare wires only."""
    return all(factor.facts.concrete for factor, _ in wiring.flatten(term).factors)


def record_metric(metric: Map[A, B], term: Term) -> None:
    """Record that a map is a metric, with this term."""
    object.__setattr__(metric, "_metric", term)


def gram_of(space: VectorSpace, metric: Map[A, B] | None, user: str) -> Term | None:
    """The metric that applies: the one given, or else the space's own."""
    if metric is None:
        require_inner_product(space, user)
        return space.form(Form.GRAM)
    return metric_term(
        require_in(Hom(space, space.dual), metric, f"take this as a metric on {space}")
    )


def is_standard(gram: Map[A, B]) -> bool:
    """Whether its matrix is the identity."""
    unit = element(gram.space, wiring.identity(gram.domain.legs))
    return gram.term.facts.concrete and surely_equal(gram, unit)
