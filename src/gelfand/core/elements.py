"""The elements that every space has: zero, the identity, symbols, and named ones."""

from __future__ import annotations

from gelfand.core.constructors import Hom
from gelfand.core.operations import Remembering, operation
from gelfand.core.spaces import Form, require_name
from gelfand.core.vectors import Map, S, Vector, element
from gelfand.printing import signs
from gelfand.terms import wiring
from gelfand.terms.nodes import Symbol, Term


@operation("zero", signs.constant("0", "0"))
def zero(space: S) -> Vector[S]:
    """0 ∈ V."""
    return element(space, wiring.zero(space.legs))


@operation("identity", signs.identity)
def identity(space: S) -> Map[S, S]:
    """1 : V → V."""
    return element(Hom(space, space), space.form_or_wires())


@operation("symbol", signs.argument(1))
def symbol(space: S, name: str) -> Vector[S]:
    """An arbitrary element of V."""
    require_name(name, "a symbol")
    term: Term = Symbol(name, space.legs, space)
    if unit := space.form(Form.UNIT):
        term = wiring.then(term, unit, len(space.legs))
    return element(space, term)


@operation("named", signs.argument(0), lasting=True, is_a_name=True)
def named(vector: Remembering, name: str) -> Remembering:
    """The same vector or subspace under a name."""
    require_name(name, "a vector")
    return vector
