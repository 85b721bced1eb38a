"""From a typed map to the plain matrix that a decomposition needs, on any space."""

from __future__ import annotations

from typing import Any

from gelfand.core.mismatches import typed
from gelfand.core.spaces import Form, VectorSpace
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData
from gelfand.evaluate import charts
from gelfand.evaluate.charts import Chart
from gelfand.numerics.domains import FLOATS, RATIONALS, Domain, join
from gelfand.terms.nodes import Term


def domain_of(user: str, vector: Vector[Any], *forms: Term | None) -> Domain:
    """Where the entries lie of what must be data: a vector, its space, and these metrics."""
    terms = [t for t in (vector.term, vector.space.form(Form.UNIT), *forms) if t is not None]
    if not all(term.facts.concrete for term in terms):
        need = "data" if any(term.facts.abstract for term in terms) else "a concrete dimension"
        raise InvalidData(
            f"{user} needs {need}, and {typed(vector)} is abstract. "
            "Give its symbols values with subs."
        )
    return join(RATIONALS, *(term.facts.domain for term in terms))


def chart_of(space: VectorSpace, domain: Domain) -> Chart:
    """Coordinates for a space, which may be a subspace or a quotient."""
    basis, cobasis = space.form(Form.BASIS), space.form(Form.COBASIS)
    if basis is None or cobasis is None:
        return charts.bare(space.legs)
    return charts.of_basis(basis, cobasis, space.legs, domain is FLOATS)
