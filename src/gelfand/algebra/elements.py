"""The elements that every space has: zero, the identity, symbols, and named ones."""

from __future__ import annotations

from gelfand.algebra.constructors import Hom
from gelfand.algebra.origin import operation
from gelfand.algebra.spaces import Form, require_name
from gelfand.algebra.vectors import Map, S, Vector, element
from gelfand.printing import notation
from gelfand.printing.notation import Notation
from gelfand.terms import wiring
from gelfand.terms.nodes import Symbol, Term


@operation(lambda space: Notation("0", "0"))
def zero(space: S) -> Vector[S]:
    """0 ∈ V."""
    return element(space, wiring.zero(space.legs))


@operation(lambda space: notation.lowered(Notation("1", "1"), space))
def identity(space: S) -> Map[S, S]:
    """1 : V → V."""
    return element(Hom(space, space), space.form_or_wires())


@operation(lambda space, name: name)
def symbol(space: S, name: str) -> Vector[S]:
    """An arbitrary element of V."""
    require_name(name, "a symbol")
    term: Term = Symbol(name, space.legs, space)
    if unit := space.form(Form.UNIT):
        term = wiring.then(term, unit, len(space.legs))
    return element(space, term)


@operation(lambda name: name, lasting=True)
def named(vector: Vector[S], name: str) -> Vector[S]:
    """The same vector under a name."""
    require_name(name, "a vector")
    return vector
