"""The entries of a sequence, `xs[i]` and `xs[i:j]`, read off directly when they are stored."""

from __future__ import annotations

from typing import Any

from gelfand.core.checks import power_of, summand
from gelfand.core.constructors import A, DirectSum, Power
from gelfand.core.operations import operation
from gelfand.core.vectors import Vector, element
from gelfand.errors import InvalidData, SpaceMismatch
from gelfand.evaluate.accuracy import rounding
from gelfand.printing import signs
from gelfand.terms.legs import Legs
from gelfand.terms.nodes import Data
from gelfand.theory.sums import component, sequence


@operation("entry", signs.ENTRY)
def entry(xs: Vector[Any], i: int) -> Vector[Any]:
    """xᵢ = πᵢ(x)."""
    total, i, own = summand(xs.space, i)
    if isinstance(total, Power) and isinstance(xs.term, Data):
        return element(own, _part(xs.term, i, own.legs))
    return component(total, i)(xs)


def _part(data: Data, place: int | slice, legs: Legs) -> Data:
    """A copy of some entries, so that they do not keep the others alive."""
    return rounding.rearranged(data, lambda array: array[place, ...].copy(), legs)


def length(xs: Vector[A]) -> int:
    """n, for x ∈ Vⁿ."""
    space = xs.space
    if not isinstance(space, DirectSum | Power):
        raise SpaceMismatch(f"a vector of {space} has no entries; to_numpy() gives coordinates")
    count = space.n if isinstance(space, Power) else len(space.summands)
    if not isinstance(count, int):
        raise InvalidData(f"this sequence has {count} entries; give {count} a value with subs")
    return count


def subsequence(xs: Vector[Power[A]], places: slice) -> Vector[Power[A]]:
    """Some entries of a sequence, in order."""
    everywhere = range(length(xs))
    try:
        chosen = everywhere[places]
    except (TypeError, ValueError) as error:
        raise InvalidData(f"cannot take these entries of a sequence: {error}") from None
    space = power_of(xs, "a slice").base ** len(chosen)
    if isinstance(xs.term, Data):
        return element(space, _part(xs.term, places, space.legs))
    return sequence([xs[i] for i in chosen]) if chosen else space.zero()
