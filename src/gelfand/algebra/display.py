"""How a vector prints, and how a mismatch of spaces is explained."""

from __future__ import annotations

from typing import Any

from gelfand import algebra
from gelfand.algebra.constructors import Hom, Power
from gelfand.algebra.origin import arguments
from gelfand.algebra.spaces import Euclidean, Form, Scalars, Space, VectorSpace, same
from gelfand.algebra.vectors import Vector
from gelfand.backends import compare
from gelfand.errors import SpaceMismatch, TooLarge
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Template
from gelfand.terms.legs import size
from gelfand.terms.nodes import Data
from gelfand.terms.walk import postorder

_WORTH_FORMING = 10_000  # entries of a map that printing may multiply out

_ELEMENT = Template("{0} ∈ {1}", r"{0} \in {1}")
_ARROW = Template("{0} : {1} → {2}", r"{0} \colon {1} \to {2}")


def _with_type(value: Notation, space: VectorSpace) -> Notation:
    stand_in = Notation("", "")
    if isinstance(space, Hom):
        suffix = _ARROW(stand_in, space.domain.notation, space.codomain.notation)
    else:
        suffix = _ELEMENT(stand_in, space.notation)
    return Notation(value.text + suffix.text, value.latex + suffix.latex)


def _entries(vector: Vector[Any]) -> Notation:
    space = vector.space
    if hasattr(space, "expression"):
        return notation.number(vector.to_expr())
    array = algebra.coordinates.entries(vector)
    if isinstance(space, Scalars):
        return notation.number(array[()])
    if isinstance(space, Hom):
        return tables.matrix(array, space.codomain.labels, space.domain.labels)
    if isinstance(space, Power):
        return tables.row(array, brackets="⟨⟩")
    return tables.row(array, space.labels)


def entries_in_line(vector: Vector[Any]) -> Notation:
    """The entries on one line: a map's as a list of rows."""
    if isinstance(vector.space, Hom):
        return tables.row(algebra.coordinates.entries(vector))
    return _entries(vector)


def _has_entries(vector: Vector[Any], most: int) -> bool:
    return vector.term.facts.concrete and size(vector.space.legs) <= most


def placeholder(vector: Vector[Any]) -> Notation:
    """Unnamed data inside a formula: a few entries, or else a box."""
    if _has_entries(vector, 4) and not isinstance(vector.space, Hom):
        return _entries(vector)._replace(anonymous=not isinstance(vector.space, Scalars))
    return Notation("▦", r"\boxplus", anonymous=True)


def describe(vector: Vector[Any]) -> Notation:
    """The formula or the entries, then the type and any conditions."""
    formula, is_scalar = vector.notation, isinstance(vector.space, Scalars)
    is_named = vector.origin is not None and vector.origin.operation.__name__ == "named"
    is_result = not isinstance(vector.space, Hom) and formula.text != "0"
    wanted = formula.anonymous or is_named or is_result
    is_stored = isinstance(vector.term, Data) and vector.space.is_free
    value, conditions = formula, compare.conditions(vector.term)
    if (wanted or (is_stored and conditions)) and (
        is_stored or _has_entries(vector, _WORTH_FORMING)
    ):
        value = _entries(vector)
        if chart := vector.space.form(Form.COBASIS):
            conditions |= compare.conditions(chart)
        if is_named:
            gap = "\n" if "\n" in value.text else " "
            value = Notation(
                f"{formula.text} ={gap}{value.text}", f"{formula.latex} = {value.latex}"
            )
    if not (is_scalar and vector.term.facts.concrete):
        value = _with_type(value, vector.space)
    return notation.provided(value, sorted(conditions, key=str))


def typed(vector: Vector[Any]) -> str:
    """`f : V → W`, on one line."""
    return _with_type(vector.notation, vector.space).text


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
        if algebra.isomorphisms.exists(found, wanted):
            return "They are canonically isomorphic: isomorphism(A, B) gives the map."
    except TooLarge:
        pass
    return "Spaces are matched by name and structure, not by dimension."
