"""Results that hold for generic values of their symbols: wherever no condition vanishes.

Vectors keep their conditions in their terms. Counts, truth values and lists are Python's own, so
they get subclasses that keep them.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, Self, TypeVar

from gelfand.core import upward
from gelfand.core.spaces import R
from gelfand.core.vectors import Vector, element
from gelfand.core.written import Written
from gelfand.errors import GelfandError
from gelfand.evaluate import compare, intake
from gelfand.lazy import Expr
from gelfand.printing import notation

T = TypeVar("T")

_SPECIAL = 12  # values that are tried where a condition vanishes; each one repeats the computation


class GenericInt(int):
    """A rank or a dimension. What is computed from it, or compared with it, has its conditions."""

    _op_priority = 100  # so that a SymPy expression on the left leaves the arithmetic to us
    conditions: tuple[Expr, ...]

    def __new__(cls, value: int, needed: Iterable[Expr]) -> Self:
        count = super().__new__(cls, value)
        count.conditions = tuple(sorted(needed, key=str))
        return count

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (int(self), self.conditions)

    def __repr__(self) -> str:
        return notation.provided(notation.number(int(self)), self.conditions).text

    def __str__(self) -> str:
        return repr(self)

    __hash__ = int.__hash__


class GenericBool(GenericInt):
    """The answer to a question about generic results."""

    def __repr__(self) -> str:
        return notation.provided(notation.Notation(str(bool(self)), ""), self.conditions).text


def _keeping_conditions(
    function: Callable[..., object], is_reflected: bool
) -> Callable[..., object]:
    def method(count: GenericInt, *others: object) -> object:
        if not all(map(intake.is_number, others)):
            return NotImplemented
        operands = [int(x) if isinstance(x, GenericInt) else x for x in (count, *others)]
        result = function(*(reversed(operands) if is_reflected else operands))
        return provided(result, set(count.conditions).union(*map(conditions, others)))

    return method


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    setattr(GenericInt, f"__{_name}__", _keeping_conditions(getattr(operator, _name), False))
    setattr(GenericInt, f"__r{_name}__", _keeping_conditions(getattr(operator, _name), True))
for _name in ("neg", "pos", "abs", "eq", "ne", "lt", "le", "gt", "ge"):
    setattr(GenericInt, f"__{_name}__", _keeping_conditions(getattr(operator, _name), False))


class GenericList(list[T]):
    """A list of results, which may be empty for generic values only."""

    def __init__(self, items: Iterable[T], needed: Iterable[Expr]) -> None:
        super().__init__(items)
        self.conditions = tuple(sorted(needed, key=str))

    def __repr__(self) -> str:
        shown = notation.Notation(super().__repr__(), "")
        unsaid = set(self.conditions).difference(*map(conditions, self))
        return notation.provided(shown, sorted(unsaid, key=str)).text


def provided(result: T, needed: Iterable[Expr]) -> T:
    """The same count, truth value or list, with these conditions if there are any."""
    found: Any = result
    if not (needed := frozenset(needed)):
        return result
    if isinstance(result, int):
        kind = GenericBool if isinstance(result, bool | GenericBool) else GenericInt
        found = kind(result, needed.union(conditions(result)))
    elif isinstance(result, list):
        found = GenericList(result, needed)
    elif intake.is_number(result):  # No other number has anywhere to keep them.
        found = element(R, intake.read(result, "the result")._replace(conditions=needed).on(()))
    kept: T = found
    return kept


def conditions(result: object) -> list[Expr]:
    """The expressions that must not vanish for a result with symbolic entries to hold.

    >>> import sympy
    >>> a, V = sympy.Symbol("a"), gf.Space("V", 2)
    >>> gf.conditions(gf.linear_map(V, V, [[a, 1], [1, a]]).rank - 1)
    [a + 1, a - 1]
    """
    if isinstance(result, Vector):
        found = compare.conditions(result.term)
    elif isinstance(result, tuple) or type(result) is list:
        found = frozenset[Expr]().union(*map(conditions, result))
    else:
        found = frozenset(getattr(result, "conditions", ()))
    return sorted(found, key=str)


def exception(ask: Callable[..., object], *expressions: Written) -> dict[Expr, Expr] | None:
    """Values at which a condition vanishes, all is still defined, and the answer is no."""
    for values in islice(_special_values(conditions(expressions)), _SPECIAL):
        with suppress(GelfandError):
            if not ask(*(upward.substitute(e, values) for e in expressions)):
                return values
    return None


def _special_values(needed: list[Expr]) -> Iterator[dict[Expr, Expr]]:
    """Rational zeros of each condition: in one symbol, with simple values for the others."""
    for start in (0, 1, 2):
        for condition in needed:
            symbols = sorted(condition.free_symbols, key=str)
            for symbol in symbols if len(symbols) > 1 or not start else ():
                others = {s: start for s in symbols if s != symbol}
                rest = condition.subs(others)
                polynomial = rest.as_poly(symbol)
                roots = polynomial.ground_roots() if polynomial else ()
                simple = (k for k in (0, 1, -1) if rest.subs(symbol, k) == 0)
                yield from ({**others, symbol: root} for root in roots or simple)
