"""The derivative of a term with respect to a symbol: the product rule, on networks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from gelfand.errors import Undecided
from gelfand.evaluate.primitives import Definite, Inverse
from gelfand.terms import wiring
from gelfand.terms.nodes import Blocks, Network, Sum, Symbol, Term, children
from gelfand.walk import fold

Jet = tuple[Term, Term | None]
"""A term at a point, and its derivative there unless that is zero."""


def tangent(term: Term, symbol: Symbol, point: Term, invert: Callable[[Term, int], Term]) -> Term:
    """The derivative where the symbol has the value `point`: a map from the symbol's legs.

    `invert` gives the inverse of a map that has entries there.
    """
    count = len(symbol.legs)

    def total(parts: list[tuple[Fraction | int, Term]], node: Term) -> Term:
        return Sum(tuple(parts), symbol.legs + node.legs)

    def jet(node: Term, inner: list[Jet]) -> Jet:
        if node is symbol:
            return point, wiring.identity(symbol.legs)
        if all(slope is None for _, slope in inner):
            return node, None
        values = [value for value, _ in inner]
        slopes = [(k, slope) for k, (_, slope) in enumerate(inner) if slope is not None]
        match node:
            case Sum():
                terms = tuple((c, t) for (c, _), t in zip(node.terms, values, strict=True))
                return replace(node, terms=terms), total(
                    [(terms[k][0], d) for k, d in slopes], node
                )
            case Network():
                factors = tuple((t, own) for (_, own), t in zip(node.factors, values, strict=True))
                at = replace(node, factors=factors)
                return at, total([(1, _varied(at, k, d, count)) for k, d in slopes], node)
            case Blocks():
                parts = tuple((i, t) for (i, _), t in zip(node.parts, values, strict=True))
                moved = tuple((parts[k][0], wiring.transpose(d, count)) for k, d in slopes)
                block = Blocks(node.leg, moved, node.rest + symbol.legs)
                return replace(node, parts=parts), wiring.transpose(block, len(node.legs))
            case Definite() if len(slopes) == 1 and slopes[0][0] == 0:
                is_known = values[0].facts.concrete
                return values[0] if is_known else replace(node, of=values[0]), slopes[0][1]
            case Inverse() if node.units and len(slopes) == 1 and slopes[0][0] == 0:
                f, split = values[0], node.split
                back = invert(f, split) if f.facts.concrete else replace(node, of=f)
                chain = _around(back, f, split)
                return back, total([(-1, _varied(chain, 1, slopes[0][1], count))], node)
        raise Undecided(
            "a pseudo-inverse, a projection or a root jumps where the rank changes, so it has no "
            "derivative in general. Write it with inverse, which assumes full rank."
        )

    slope = fold(term, children, jet)[1]
    return wiring.zero(symbol.legs + term.legs) if slope is None else slope


def _around(back: Term, f: Term, split: int) -> Network:
    """f⁻¹ ; f ; f⁻¹, whose middle factor is the one that varies."""
    count, outputs = len(back.legs), len(back.legs) - split
    starts = ((back, 0), (f, outputs), (back, count))
    output = wiring.span(0, outputs) + wiring.span(count + outputs, split)
    return wiring.network([(term, wiring.span(start, count)) for term, start in starts], output)


def _varied(net: Network, k: int, slope: Term, count: int) -> Network:
    """The network with its k-th factor replaced by that factor's derivative."""
    fresh = wiring.span(len(net.wires), count)
    factors = (*net.factors[:k], (slope, fresh + net.factors[k][1]), *net.factors[k + 1 :])
    return Network(factors, fresh + net.output, net.wires + slope.legs[:count])
