"""How a vector prints: as its formula or its entries, then its type, then what its data are."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gelfand import evaluate
from gelfand.core.constructors import Hom, Power
from gelfand.core.coordinates import entries, layout
from gelfand.core.elements import named
from gelfand.core.legend import Legend
from gelfand.core.spaces import Form, Scalars, same
from gelfand.core.vectors import S, Vector, element
from gelfand.core.written import Written, made_by
from gelfand.evaluate import compare
from gelfand.evaluate.data import like
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Template
from gelfand.terms.legs import size
from gelfand.terms.nodes import Data

if TYPE_CHECKING:
    from gelfand.theory.subspaces import Subspace

_WORTH_FORMING = 10_000  # entries of a map that printing may multiply out
_IN_LINE = 16  # entries that fit into a line of a formula: a 4 × 4 matrix
_FORM = Template("{0} : {1} × {1} → ℝ", r"{0} \colon {1} \times {1} \to \mathbb{{R}}")


def _entries(vector: Vector[S]) -> Notation:
    space = vector.space
    if hasattr(space, "expression"):
        return notation.number(vector.to_expr())
    array = entries(vector)
    if isinstance(space, Scalars):
        return notation.number(array[()])
    if isinstance(space, Hom):
        return tables.in_line(array)
    if isinstance(space, Power):
        return tables.row(array, brackets="⟨⟩")
    return tables.row(array, space.labels)


def is_form(vector: Vector[S]) -> bool:
    """Whether it is a map V → V*, which is a bilinear form on V."""
    return isinstance(vector.space, Hom) and same(vector.space.domain.dual, vector.space.codomain)


def _typed_entries(vector: Vector[S], legend: Legend, in_line: bool = False) -> Notation:
    """Entries and type. A form shows b(eᵢ, eⱼ) in row i, and says so unless it is symmetric."""
    space = vector.space
    if isinstance(space, Hom):
        array, rows, columns = entries(vector), space.codomain.labels, space.domain.labels
        if is_form(vector) and not np.array_equal(array, array.T):
            table = tables.in_line(array.T) if in_line else tables.matrix(array.T, columns, columns)
            return _followed(table, _FORM(Notation("", ""), legend.write(space.domain)))
        table = tables.in_line(array) if in_line else tables.matrix(array, rows, columns)
        return legend.with_type(table, space)
    if isinstance(space, Scalars):
        return _entries(vector)
    return legend.with_type(_entries(vector), space)


def _followed(first: Notation, second: Notation) -> Notation:
    return Notation(first.text + second.text, first.latex + second.latex)


def _defined(name: Notation, value: Notation) -> Notation:
    gap = "\n" if "\n" in value.text else " "
    return Notation(f"{name.text} ={gap}{value.text}", f"{name.latex} = {value.latex}")


def entries_in_line(vector: Vector[S]) -> Notation:
    """The entries on one line: a map's as a list of rows."""
    if isinstance(vector.space, Hom):
        return tables.row(entries(vector))
    return _entries(vector)


def _has_entries(vector: Vector[S], most: int) -> bool:
    return vector.term.facts.concrete and size(vector.space.legs) <= most


def _can_show(vector: Vector[S]) -> bool:
    is_stored = isinstance(vector.term, Data) and vector.space.is_free
    return is_stored or _has_entries(vector, _WORTH_FORMING)


def placeholder(vector: Vector[S]) -> Notation:
    """Unnamed data in a formula that has no legend: a few entries, or else their shape."""
    if _has_entries(vector, _IN_LINE):
        return _entries(vector)._replace(anonymous=not isinstance(vector.space, Scalars))
    shape = Template("data[{all}]", r"\text{{data}}\left[{all}\right]", between=("×", r" \times "))
    dims = (
        d.notation if isinstance(d, Vector) else notation.number(d) for d in layout(vector.space)
    )
    return shape(*dims)._replace(anonymous=True)


def letters(vector: Vector[S]) -> str:
    """What unnamed data are called: forms g, other maps A, sequences x, and long vectors a."""
    if is_form(vector):
        return "gh"
    if isinstance(vector.space, Hom):
        return "ABCDEFHKLMN"
    if isinstance(vector.space, Power):
        return "xyz"
    return "" if _has_entries(vector, 4) else "abcd"


def where(formula: Notation, legend: Legend) -> Notation:
    """The formula, and what each letter that the legend gave stands for."""
    for k, (letter, part) in enumerate(legend.entries):  # a type may add to them
        if not isinstance(part, Vector):
            meaning = _defined(letter, part.describe())
        elif _can_show(part):
            meaning = _defined(letter, _typed_entries(part, legend, _has_entries(part, _IN_LINE)))
        else:
            meaning = legend.with_type(letter, part.space)
        word = "and" if k else "where"
        joint = Notation(f", {word} ", rf", \quad \text{{{word} }} ")
        formula = _followed(_followed(formula, joint), meaning)
    return formula


def with_legend(expression: Written) -> Notation:
    """The formula of a space or a statement, and what its data are."""
    legend = Legend(expression)
    return where(legend.write(expression), legend)


def describe(vector: Vector[S]) -> Notation:
    """The formula or the entries, then the type, the data and any conditions."""
    formula, legend = vector.notation, Legend(vector)
    is_named = made_by(vector) is named
    is_result = not isinstance(vector.space, Hom) and formula.text != "0"
    conditions = compare.conditions(vector.term)
    is_generic = conditions and isinstance(vector.term, Data) and vector.space.is_free
    if (formula.anonymous or is_named or is_result or is_generic) and _can_show(vector):
        value = _typed_entries(vector, legend)
        value = _defined(formula, value) if is_named else value
        if chart := vector.space.form(Form.COBASIS):
            conditions |= compare.conditions(chart)
    elif isinstance(vector.space, Scalars) and vector.term.facts.concrete:
        value = formula
    else:
        value = legend.with_type(legend.write(vector) if vector.origin else formula, vector.space)
    return notation.provided(where(value, legend), sorted(conditions, key=str))


def describe_subspace(subspace: Subspace[S]) -> Notation:
    """Its formula, or a basis if that is short; then its dimension and any conditions."""
    formula, is_small = subspace.notation, subspace.span.is_concrete and size(subspace.legs) <= 8
    needed, legend = subspace.conditions, Legend(subspace)
    if formula.anonymous and is_small:
        basis = evaluate.realize(subspace._basis.term)
        needed = subspace.basis_conditions
        rows = basis.array.reshape(subspace.dim, size(subspace.legs))
        vectors = (element(subspace.ambient, like(basis, row, subspace.legs)) for row in rows)
        shown = [entries_in_line(vector) for vector in vectors]
        formula = notation.call("span")(*shown) if shown else Notation("0", "0")
    elif subspace.origin:
        formula = legend.write(subspace)
    line = Template("{0} ≤ {1}", r"{0} \le {1}")(formula, legend.write(subspace.ambient))
    if not isinstance(subspace.dim, Vector):
        count = notation.number(
            int(subspace.dim) if isinstance(subspace.dim, int) else subspace.dim
        )
        line = Template("{0}, dimension {1}", r"{0}, \quad \dim = {1}")(line, count)
    return notation.provided(where(line, legend), sorted(needed, key=str))
