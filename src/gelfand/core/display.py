"""How a vector prints: as its formula or its entries, and then its type."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gelfand import evaluate
from gelfand.core.constructors import Hom, Power
from gelfand.core.coordinates import entries
from gelfand.core.elements import named
from gelfand.core.mismatches import with_type
from gelfand.core.spaces import Form, Scalars
from gelfand.core.vectors import S, Vector, element
from gelfand.core.written import made_by
from gelfand.evaluate import compare
from gelfand.evaluate.data import like
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Template
from gelfand.terms.legs import size
from gelfand.terms.nodes import Data

if TYPE_CHECKING:
    from gelfand.theory.subspaces import Subspace

_WORTH_FORMING = 10_000  # entries of a map that printing may multiply out


def _entries(vector: Vector[S]) -> Notation:
    space = vector.space
    if hasattr(space, "expression"):
        return notation.number(vector.to_expr())
    array = entries(vector)
    if isinstance(space, Scalars):
        return notation.number(array[()])
    if isinstance(space, Hom):
        return tables.matrix(array, space.codomain.labels, space.domain.labels)
    if isinstance(space, Power):
        return tables.row(array, brackets="⟨⟩")
    return tables.row(array, space.labels)


def entries_in_line(vector: Vector[S]) -> Notation:
    """The entries on one line: a map's as a list of rows."""
    if isinstance(vector.space, Hom):
        return tables.row(entries(vector))
    return _entries(vector)


def _has_entries(vector: Vector[S], most: int) -> bool:
    return vector.term.facts.concrete and size(vector.space.legs) <= most


def placeholder(vector: Vector[S]) -> Notation:
    """Unnamed data inside a formula: a few entries, or else a box."""
    if _has_entries(vector, 4) and not isinstance(vector.space, Hom):
        return _entries(vector)._replace(anonymous=not isinstance(vector.space, Scalars))
    return Notation("▦", r"\boxplus", anonymous=True)


def describe(vector: Vector[S]) -> Notation:
    """The formula or the entries, then the type and any conditions."""
    formula, is_scalar = vector.notation, isinstance(vector.space, Scalars)
    is_named = made_by(vector) is named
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
        value = with_type(value, vector.space)
    return notation.provided(value, sorted(conditions, key=str))


def describe_subspace(subspace: Subspace[S]) -> Notation:
    """Its formula, or a basis if that is short; then its dimension and any conditions."""
    formula, is_small = subspace.notation, subspace.span.is_concrete and size(subspace.legs) <= 8
    needed = subspace.conditions
    if formula.anonymous and is_small:
        basis = evaluate.realize(subspace._basis.term)
        needed = subspace.basis_conditions
        rows = basis.array.reshape(subspace.dim, size(subspace.legs))
        vectors = (element(subspace.ambient, like(basis, row, subspace.legs)) for row in rows)
        shown = [entries_in_line(vector) for vector in vectors]
        formula = notation.call("span")(*shown) if shown else Notation("0", "0")
    line = Template("{0} ≤ {1}", r"{0} \le {1}")(formula, subspace.ambient.notation)
    if not isinstance(subspace.dim, Vector):
        count = notation.number(
            int(subspace.dim) if isinstance(subspace.dim, int) else subspace.dim
        )
        line = Template("{0}, dimension {1}", r"{0}, \quad \dim = {1}")(line, count)
    return notation.provided(line, sorted(needed, key=str))
