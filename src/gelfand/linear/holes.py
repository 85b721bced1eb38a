"""A hole is a new symbol, put where an argument goes, to see what an operation does with it."""

from __future__ import annotations

from itertools import count

from gelfand.core.constructors import A
from gelfand.core.vectors import Vector
from gelfand.evaluate.primitives import Definite
from gelfand.terms import wiring
from gelfand.terms.nodes import Blocks, Network, Sum, Symbol, Term, children
from gelfand.walk import fold, postorder

_numbers = count()


class NotAffine(Exception):
    """The hole is multiplied by itself, or stands under a primitive."""


def hole_in(space: A) -> Vector[A]:
    """A symbol that no expression has in it yet."""
    return space.symbol(f"·{next(_numbers)}")


def has_hole(term: Term, hole: Vector[A]) -> bool:
    """Whether the hole is in a term."""
    name = hole.notation.text
    return any(isinstance(t, Symbol) and t.name == name for t in postorder(term, children))


def coefficient(term: Term, hole: Vector[A]) -> Term:
    """The map L, for a term that is L(hole) plus a constant."""
    name, inputs = hole.notation.text, hole.space.legs

    def of(node: Term, inner: list[Term | None]) -> Term | None:
        found = [(k, L) for k, L in enumerate(inner) if L is not None]
        match node, found:
            case Symbol() as symbol, _ if symbol.name == name:
                return wiring.identity(inputs)
            case _, []:
                return None
            case Sum() as total, _:
                return Sum(tuple((total.terms[k][0], L) for k, L in found), inputs + node.legs)
            case Blocks() as blocks, _:
                parts = tuple(
                    (blocks.parts[k][0], wiring.transpose(L, len(inputs))) for k, L in found
                )
                turned = Blocks(blocks.leg, parts, blocks.rest + inputs)
                return wiring.transpose(turned, len(node.legs))
            case Network() as net, [(k, L)]:
                fresh, factors = wiring.span(len(net.wires), len(inputs)), list(net.factors)
                factors[k] = L, fresh + factors[k][1]
                return Network(tuple(factors), fresh + net.output, net.wires + inputs)
            case Definite(), [(0, L)]:
                return L
        raise NotAffine

    return fold(term, children, of) or wiring.zero(inputs + term.legs)
