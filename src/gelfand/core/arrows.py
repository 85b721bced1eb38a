"""Wiring in the words of spaces, so that a definition need not count legs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from gelfand import evaluate
from gelfand.core.constructors import A, B, C, D, DirectSum, Hom, Power
from gelfand.core.spaces import VectorSpace
from gelfand.core.vectors import Map, Vector, element
from gelfand.terms import wiring
from gelfand.terms.nodes import Blocks, Term


def arrow(domain: A, codomain: B, term: Term) -> Map[A, B]:
    """The map that a term stands for, simplified."""
    return element(Hom(domain, codomain), evaluate.simplify(term))


def read_in(space: A, v: Vector[B]) -> Vector[A]:
    """The same tensor, in another space that has the same legs."""
    return element(space, v.term)


def joined(first: Vector[A], second: Vector[B], along: VectorSpace) -> Term:
    """The end of one tensor connected with the start of another."""
    return evaluate.then(first.term, second.term, len(along.legs))


def turned(v: Vector[A], first: VectorSpace) -> Term:
    """A tensor on X, Y as one on Y, X, where X is `first`."""
    return evaluate.transpose(v.term, len(first.legs))


def reordered(term: Term, parts: Sequence[VectorSpace], order: Sequence[int]) -> Term:
    """A tensor on these spaces, with the spaces in another order."""
    return wiring.regroup(term, [len(part.legs) for part in parts], order)


def side_by_side(f: Map[A, B], g: Map[C, D]) -> Term:
    """Two maps at once: first both inputs, then both outputs."""
    return wiring.beside(f.term, len(f.domain.legs), g.term, len(g.domain.legs))


def beside_identity(term: Term, inputs: int, space: VectorSpace) -> Term:
    """A map with this many legs in, while a space passes by untouched."""
    return wiring.beside(term, inputs, space.form_or_wires(), len(space.legs))


def blocks(
    total: DirectSum[Any] | Power[Any], parts: Iterable[Vector[A]], rest: VectorSpace
) -> Term:
    """The tensor on a sum and on `rest` that has these components."""
    terms = tuple(enumerate(part.term for part in parts))
    return evaluate.simplify(Blocks(total.index, terms, rest.legs))


def preceded(form: Term | None, term: Term) -> Term:
    """The first legs of a tensor, lowered or raised by a metric. None is the standard one."""
    return term if form is None else evaluate.then(form, term, len(form.legs) // 2)
