"""From a typed map to the plain matrix that a decomposition needs, on any space."""

from __future__ import annotations

from gelfand import evaluate
from gelfand.core.checks import require_endomorphism
from gelfand.core.constructors import A
from gelfand.core.mismatches import typed
from gelfand.core.spaces import Form, VectorSpace
from gelfand.core.vectors import Map, Vector
from gelfand.errors import InvalidData
from gelfand.evaluate import charts
from gelfand.evaluate.spectra.axes import Square
from gelfand.numerics.domains import RATIONALS, Domain, join
from gelfand.terms.nodes import Term, have_data


def domain_of(user: str, vector: Vector[A], *forms: Term | None) -> Domain:
    """Where the entries lie of what must be data: a vector, its space, and these metrics."""
    terms = [t for t in (vector.term, vector.space.form(Form.UNIT), *forms) if t is not None]
    if not have_data(*terms):
        need = "data" if any(term.facts.abstract for term in terms) else "a concrete dimension"
        raise InvalidData(
            f"{user} needs {need}, and {typed(vector)} is abstract. "
            "Give its symbols values with subs."
        )
    return join(RATIONALS, *(term.facts.domain for term in terms))


def chart_of(space: VectorSpace, domain: Domain) -> charts.Chart:
    """Coordinates for a space, which may be a subspace or a quotient."""
    basis, cobasis = space.form(Form.BASIS), space.form(Form.COBASIS)
    if basis is None or cobasis is None:
        return charts.bare(space.legs)
    return charts.of_basis(basis, cobasis, space.legs, domain)


def square_of(f: Map[A, A], user: str) -> Square:
    """What must be a map V → V with data, in coordinates."""
    chart = chart_of(require_endomorphism(f, user), domain_of(user, f))
    return Square(f.term, chart, evaluate.realize(charts.between(chart, f.term, chart)))
