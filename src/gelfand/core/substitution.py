"""`subs`: running what was written again, with values in the place of symbols."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar, overload

import numpy as np

from gelfand.core.checks import as_scalar, require_in
from gelfand.core.coordinates import entries, layout
from gelfand.core.generic import GenericInt, conditions, provided
from gelfand.core.spaces import Assignment, Euclidean, Form, Space, VectorSpace, require_space
from gelfand.core.vectors import S, Vector, element, is_symbol
from gelfand.core.written import Written, arguments
from gelfand.errors import InvalidData
from gelfand.evaluate import intake
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.specialization import conditions_at, data_at, require_real_operands
from gelfand.lazy import Expr, sympy
from gelfand.terms.legs import Dim, Legs, Union
from gelfand.terms.nodes import Data, Term
from gelfand.walk import fold, postorder

T = TypeVar("T", bound=Written)

_DECLARABLE = (
    *("positive", "negative", "nonnegative", "nonpositive", "nonzero", "zero", "integer"),
    *("even", "odd", "prime", "rational", "irrational", "noninteger"),
)


def parts(node: object) -> tuple[Any, ...]:
    """What a node of an expression depends on."""
    return (node.space,) if isinstance(node, Vector) and node.origin is None else arguments(node)


@overload
def symbols(expression: str, **assumptions: object) -> Expr: ...
@overload
def symbols(expression: Written | Sequence[object]) -> list[Vector[Any]]: ...
def symbols(expression: object, **assumptions: object) -> Expr:
    """The symbols that an expression, or a list of them, mentions.

    Of a string it makes SymPy's symbols, as `sympy.symbols` does.

    >>> V = gf.Space("V")
    >>> gf.symbols(V.dual.symbol("φ")(V.symbol("x")))
    [φ : V → ℝ, x ∈ V]
    >>> gf.symbols("a b", positive=True)
    (a, b)
    """
    if isinstance(expression, str):
        if not expression.strip():
            raise InvalidData('symbols needs names, as in symbols("a b")')
        return sympy.symbols(expression, **assumptions)
    given = tuple(expression) if isinstance(expression, list | tuple) else (expression,)
    if assumptions or not all(isinstance(part, Written | tuple) for part in given):
        raise InvalidData(
            'symbols takes vectors, spaces or statements, or names in one string, as in "a b". '
            "A SymPy expression has .free_symbols."
        )
    nodes = postorder(given, parts)
    return list(dict.fromkeys(n for n in nodes if isinstance(n, Vector) and is_symbol(n)))


def substitute(expression: T, values: Assignment, *, real_operands: bool = False) -> T:
    """The expression with these values for symbols, SymPy symbols and named spaces.

    A value such as sin(√a)/√a may pass through complex numbers, unless `real_operands`.
    """
    if not isinstance(values, Mapping):
        raise InvalidData("subs takes a dict from symbols to values, as in subs({x: [1, 2]})")
    substitution = Substitution(values, expression)
    result: T = fold(expression, parts, substitution.rebuilt)
    if real_operands and substitution.numbers:
        node: Expr
        for node in postorder(expression, parts):
            if isinstance(node, Vector) and node.origin is None and isinstance(node.term, Data):
                require_real_operands(node.term, substitution.numbers)
            elif intake.is_sympy(node) and node.is_scalar:
                require_real_operands(intake.scalar(node), substitution.numbers)
    return result


class Substitution:
    """Values for vector symbols, for SymPy symbols and for named spaces."""

    def __init__(self, values: Assignment, expression: object) -> None:
        self.vectors: dict[Vector[Any], Any] = {}
        self.numbers: dict[Expr, Expr] = {}
        self.spaces: dict[VectorSpace, VectorSpace] = {}
        self._made: dict[Vector[Any], Vector[Any]] = {}
        for key, value in values.items():
            if isinstance(key, Vector):
                self.vectors[key] = value
            elif isinstance(key, Space):
                self.spaces[key] = require_space(value, f"the value of {key}")
            elif intake.is_sympy(key) and key.is_Symbol:
                self.numbers[key] = as_scalar(value)._sympy_()
            else:
                raise InvalidData(
                    f"cannot substitute for {key!r}: the keys are symbols, such as V.symbol('x'), "
                    "V.dim or a SymPy symbol"
                )
        self._infer_dimensions()
        for symbol, number in self.numbers.items():
            _require_admitted(symbol, number, expression)
        for old, new in self.spaces.items():
            self._require_same_dimension(old, new)

    def _require_same_dimension(self, old: VectorSpace, new: VectorSpace) -> None:
        wanted = self.rebuilt(old.dim, [])
        if (wanted - _dimension_of(new)).expand() != 0:
            raise InvalidData(
                f"{old} has dimension {wanted} here, so {new}, of dimension {new.dim}, cannot take "
                f"its place. Declare {old} with no dimension, or with a symbol of its own."
            )

    def _infer_dimensions(self) -> None:
        equations: list[tuple[Expr, Dim]] = []
        for old, new in self.spaces.items():
            if getattr(old.dim, "is_Symbol", False):
                self.numbers.setdefault(old.dim, _dimension_of(new))
            elif intake.is_sympy(old.dim):
                equations.append((old.dim, _dimension_of(new)))
        equations += [pair for item in self.vectors.items() for pair in _sizes(*item)]
        for _ in equations:
            known = len(self.numbers)
            for wanted, found in equations:
                unknown = wanted.xreplace(self.numbers)
                if len(getattr(unknown, "free_symbols", ())) == 1 and unknown != found:
                    self._solve(unknown, found)
            if len(self.numbers) == known:
                return

    def _solve(self, unknown: Expr, found: Dim) -> None:
        (symbol,) = unknown.free_symbols
        roots = (
            [sympy.sympify(found)] if unknown == symbol else sympy.solve(unknown - found, symbol)
        )
        roots = [root for root in roots if root.is_integer and not root.is_negative]
        if len(roots) == 1 and symbol not in roots[0].free_symbols:
            self.numbers[symbol] = roots[0]

    def rebuilt(self, node: Any, new: list[Any]) -> Any:
        """A node, given what became of its parts."""
        if isinstance(node, Vector) and is_symbol(node) and node in self.vectors:
            value = self.vectors[node]
            if isinstance(value, Vector) or _is_zero(value):
                return require_in(new[0], value, f"put this for {node.notation.text}")
            if node not in self._made:
                # Equal subspaces may have different bases. Coordinates refer to that of the key.
                key = next(key for key in self.vectors if hash(key) == hash(node) and key == node)
                is_same = key.space is node.space or node.space.is_free
                space = new[0] if is_same else fold(key.space, parts, self.rebuilt)
                self._made[node] = space.vector(value)
            return self._made[node]
        if isinstance(node, Vector) and node.origin is None:
            term = data_at(node.term, self.numbers) if isinstance(node.term, Data) else node.term
            if self.spaces and new[0] is not node.space:
                self._require_same_geometry(node.space)
            if term.legs != new[0].legs:
                term = _on_legs(term, new[0])
            return node if term is node.term and new[0] is node.space else element(new[0], term)
        if isinstance(node, Space) and node in self.spaces:
            if isinstance(node, Euclidean) and node.gram is not None:
                self._require_same_geometry(node)
            return self.spaces[node]
        if isinstance(node, GenericInt):
            return provided(int(node), conditions_at(node.conditions, self.numbers))
        if intake.is_sympy(node):
            is_untouched = self.numbers.keys().isdisjoint(node.free_symbols)
            return node if is_untouched else node.subs(self.numbers, simultaneous=True)
        if all(after is before for after, before in zip(new, arguments(node), strict=True)):
            return node
        if isinstance(node, tuple):
            return tuple(new)
        result = node.origin.operation(*new)
        if isinstance(node, Vector) and not isinstance(result, Vector):  # a rank, now a number
            return as_scalar(result)
        return result

    def _require_same_geometry(self, space: VectorSpace) -> None:
        """Coordinates and Gram matrices mean what they did only in a space of the same kind."""
        for old in (part for part in postorder(space, parts) if isinstance(part, Space)):
            new = self.spaces.get(old, old)
            if new is not old and not (new.is_free and _has_metric_of(new, old)):
                raise InvalidData(
                    f"this expression has coordinates or a Gram matrix in {old}, which would mean "
                    f"something else in {new}. Use identify to carry data to another space."
                )


def _is_zero(value: object) -> bool:
    """Whether it is the 0 that belongs to every space."""
    return type(value) is int and value == 0


def _dimension_of(space: VectorSpace) -> Expr:
    if isinstance(space.dim, Vector) or conditions(space.dim):
        raise InvalidData(f"the dimension of {space} depends on symbols; give them values first")
    return as_scalar(space.dim)._sympy_()


def _has_metric_of(new: VectorSpace, old: VectorSpace) -> bool:
    if not old.has_inner_product:
        return True
    before, after = (getattr(space, "gram", None) for space in (old, new))
    if before is None or after is None:
        return before is None and new.form(Form.GRAM) is None
    has_data = before.term.facts.concrete and after.term.facts.concrete
    return has_data and np.array_equal(entries(before), entries(after))


def _require_admitted(symbol: Expr, number: Expr, expression: object) -> None:
    """A value must be what its symbol was declared to be, since proofs rely on that. As a dimension
    it need only be able to be one: a space of that dimension assumes the rest."""
    for fact in (fact for fact in _DECLARABLE if symbol.assumptions0.get(fact)):
        if found := intake.holds(number, fact):
            continue
        is_assumed = fact in ("integer", "rational", "nonnegative") and found is None
        if not (is_assumed and symbol in _dimensions(expression)):
            fix = "" if found is False else ", unless that is declared so too"
            raise InvalidData(f"{symbol} was declared {fact}, so it cannot be {number}{fix}")


def _dimensions(expression: object) -> set[Expr]:
    spaces = (node for node in postorder(expression, parts) if isinstance(node, VectorSpace))
    return {leg.dim for space in spaces for leg in space.legs}


def _on_legs(term: Term, space: VectorSpace) -> Data:
    """The same entries in a space that has taken the place of theirs."""
    if not isinstance(term, Data) or term.array.shape != tuple(leg.dim for leg in space.legs):
        raise InvalidData(f"the data in this expression do not fit into {space}")
    return rounding.rearranged(term, np.asarray, space.legs)


def _sizes(symbol: Vector[S], value: object) -> Iterator[tuple[Expr, Dim]]:
    """Pairs of a symbolic dimension and what the value makes of it."""
    if isinstance(value, Vector):
        pairs = list(_leg_sizes(symbol.space.legs, value.space.legs))
    elif _is_zero(value):
        return
    else:
        wanted = layout(symbol.space)
        if not any(map(intake.is_sympy, wanted)):
            return
        found = intake.as_array(value, f"the value of {symbol.notation.text}").shape
        if len(wanted) != len(found):
            wanted = tuple(dim for dim in wanted if dim != 1)
            found = (*(dim for dim in found if dim != 1), *[1] * len(wanted))
        pairs = list(zip(wanted, found, strict=False))
    yield from (pair for pair in pairs if intake.is_sympy(pair[0]))


def _leg_sizes(wanted: Legs, found: Legs) -> Iterator[tuple[Dim, Dim]]:
    for a, b in zip(wanted, found, strict=False):
        if isinstance(a, Union) and isinstance(b, Union):
            for summands in zip(a.summands, b.summands, strict=False):
                yield from _leg_sizes(*summands)
        else:
            yield a.dim, b.dim
