"""Types in words, and how a mismatch of spaces is explained."""

from __future__ import annotations

from typing import Any

from gelfand.core import upward
from gelfand.core.constructors import Hom, Power
from gelfand.core.spaces import Euclidean, Space, VectorSpace, same
from gelfand.core.vectors import S, Vector
from gelfand.core.written import arguments
from gelfand.errors import SpaceMismatch, TooLarge
from gelfand.printing.notation import Notation, Template
from gelfand.walk import postorder

_ELEMENT = Template("{0} ∈ {1}", r"{0} \in {1}")
_ARROW = Template("{0} : {1} → {2}", r"{0} \colon {1} \to {2}")


def with_type(value: Notation, space: VectorSpace) -> Notation:
    stand_in = Notation("", "")
    if isinstance(space, Hom):
        suffix = _ARROW(stand_in, space.domain.notation, space.codomain.notation)
    else:
        suffix = _ELEMENT(stand_in, space.notation)
    return Notation(value.text + suffix.text, value.latex + suffix.latex)


def typed(vector: Vector[S]) -> str:
    """`f : V → W`, on one line."""
    return with_type(vector.notation, vector.space).text


def mismatch(
    action: str, shown: list[Vector[Any]], found: VectorSpace, wanted: VectorSpace, clash: str
) -> SpaceMismatch:
    """The error for `found` standing where `wanted` should. `clash` has a {} for each."""
    lines = [f"cannot {action}", *(f"  {typed(vector)}" for vector in shown)]
    names = [space.notation.text for space in (found, wanted)]
    return SpaceMismatch("\n".join([*lines, f"{clash.format(*names)}. {_hint(found, wanted)}"]))


def _declarations(space: VectorSpace) -> list[str]:
    def declared(part: Space[Any]) -> str:
        gram = ", gram=…" if isinstance(part, Euclidean) and part.gram is not None else ""
        return f"{type(part).__name__}({part.name!r}, {part.dim}{gram})"

    return [declared(part) for part in postorder(space, arguments) if isinstance(part, Space)]


def _hint(found: VectorSpace, wanted: VectorSpace) -> str:
    a, b = found.notation.text, wanted.notation.text
    if a == b:
        pairs = zip(_declarations(found), _declarations(wanted), strict=False)
        for first, second in pairs:
            if first != second:
                return f"They print alike, but one has {first} and the other {second}."
        return "They print alike, but their Gram matrices, data or order of labels differ."
    if found.has_inner_product and same(found.dual, wanted):
        return f"{a} has an inner product, so you may mean to apply flat({a}) in between."
    if wanted.has_inner_product and same(found, wanted.dual):
        return f"{b} has an inner product, so you may mean to apply sharp({b}) in between."
    if getattr(found, "ambient", None) == wanted and hasattr(found, "inclusion"):
        return "A subspace is a space of its own: its .inclusion leads out of it."
    if getattr(wanted, "ambient", None) == found and hasattr(wanted, "inclusion"):
        return "A subspace is a space of its own: its .element(v) leads into it."
    if isinstance(found, Power) and same(found.base, wanted):
        return "To apply a map f to each entry of a sequence, use entrywise(f, n)."
    try:
        if upward.are_isomorphic(found, wanted):
            return "They are canonically isomorphic: isomorphism(A, B) gives the map."
    except TooLarge:
        pass
    return "Spaces are matched by name and structure, not by dimension."
