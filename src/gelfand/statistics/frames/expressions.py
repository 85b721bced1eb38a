"""The value of a variable of a formula: numbers, a block of columns, or a `Factor`.

A name is a column, an entry of the caller's `context`, or one of `functions`. A comparison gives a
logical factor. What is computed from a missing value is missing, with R's few exceptions.
"""

from __future__ import annotations

import ast
import difflib
import operator
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from numbers import Real
from typing import Any, TypeGuard

import numpy as np

from gelfand.backends.protocol import Array
from gelfand.errors import GelfandError, InvalidData
from gelfand.statistics.frames import columns, functions
from gelfand.statistics.frames.bases import MAX_DEGREE
from gelfand.statistics.frames.columns import DAY, SECOND, Factor, Table, label
from gelfand.statistics.frames.doubts import check_levels
from gelfand.statistics.frames.formula import Variable, mentioned
from gelfand.statistics.frames.times import Clock, conversion, require_comparable
from gelfand.statistics.frames.values import (
    alike,
    conjunction,
    disjunction,
    floats,
    gaps,
    has_labels,
    negation,
    number,
    plain,
    with_gaps,
)
from gelfand.statistics.layout import some

_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_ORDER = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@dataclass
class Memory:
    """What the data of a fit settled, and new data must follow."""

    context: Mapping[str, Any]
    seconds: int = DAY
    """The unit of time."""
    kinds: dict[str, str] = field(default_factory=dict)
    clocks: dict[str, Clock | None] = field(default_factory=dict)
    learned: dict[ast.AST, Any] = field(default_factory=dict)
    summaries: dict[ast.AST, Any] = field(default_factory=dict)


class Scope:
    """The variables of a formula on one table. With `is_new`, the table is one to predict for."""

    def __init__(self, table: Table, memory: Memory, is_new: bool = False) -> None:
        self.table, self.memory, self.is_new = table, memory, is_new

    def choose_unit(self, variables: list[Variable]) -> None:
        """One unit for all times, so that they can be subtracted: days if they are whole days."""
        used = [self.table[name] for name in sorted(mentioned(variables)) if name in self.table]
        in_days = all(columns.in_whole_days(column.values) for column in used if column.is_time)
        self.memory.seconds = DAY if in_days else SECOND
        for variable in variables:
            own = {k: self.table[k].clock for k in sorted(mentioned([variable])) if k in self.table}
            require_comparable(own, variable.name)
            self.memory.clocks |= own

    def value(self, variable: Variable) -> Any:
        """One value, or one row of a block, for each row of the table."""
        try:
            with np.errstate(all="ignore"):
                found = self._value(variable.code)
        except Exception as error:
            if isinstance(error, GelfandError) and isinstance(variable.code, ast.Name):
                raise
            cause = re.sub(r"^[\w.<>]+\(\) ", "the function ", str(error))
            cause = "it divides by zero" if isinstance(error, ZeroDivisionError) else cause
            raise InvalidData(f"cannot evaluate {variable.name}: {cause}") from None
        if not self._has_rows(found):
            raise InvalidData(f"{variable.name} must have a value in each row of the data")
        return found

    def missing(self, values: Mapping[Variable, Any]) -> Array:
        """The rows in which a variable has no value for lack of data, unlike those with log(−1)."""
        lacking = self._gaps(column.values for column in self.table.used.values())
        made = self._gaps(x for v, x in values.items() if "NA" in mentioned([v]))
        return made | (lacking & self._gaps(values.values())) if lacking.any() else made

    def _has_rows(self, value: Any) -> bool:
        is_column = isinstance(value, Factor) or getattr(value, "ndim", 0) in (1, 2)
        return is_column and len(value) == len(self.table)

    def _gaps(self, values: Iterable[Any]) -> Array:
        each = (gaps(value) for value in values if self._has_rows(value))
        return reduce(np.logical_or, each, np.zeros(len(self.table), dtype=bool))

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(float() as value):
                return Fraction(str(value))
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._named(name)
            case ast.List(items) | ast.Tuple(items):
                return [self._value(item) for item in items]
            case ast.UnaryOp(ast.Not(), operand):
                return negation(self._value(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return number(self._value(operand))
            case ast.UnaryOp(ast.USub(), operand):
                return _negative(self._value(operand))
            case ast.BoolOp(connective, operands):
                join = conjunction if isinstance(connective, ast.And) else disjunction
                return reduce(join, map(self._value, operands))
            case ast.BinOp(left, ast.Pow(), right):
                return _power(self._value(left), self._value(right))
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                return _ARITHMETIC[type(sign)](*alike(self._value(left), self._value(right)))
            case ast.Compare(left, [relation], [right]) if type(relation) in _ORDER:
                return _compared(self._as_printed(left), relation, self._as_printed(right))
            case ast.Attribute(owner, name):
                return _attribute(plain(self._value(owner)), name)
            case ast.Call():
                return self._call(node)
        raise InvalidData("a formula takes names, arithmetic, single comparisons and calls")

    def _is_column(self, node: ast.expr) -> TypeGuard[ast.Name]:
        return isinstance(node, ast.Name) and node.id in self.table

    def _as_printed(self, node: ast.expr) -> Any:
        """The value, in which a column's float32 0.1 is the 0.1 of the formula."""
        value = self._value(node)
        if self._is_column(node) and value is self.table[node.id].values:
            return self.table[node.id].as_printed
        return value

    def _column(self, name: str) -> Any:
        column = self.table[name]
        values = column.values
        kind, wanted = column.kind, self.memory.kinds.setdefault(name, column.kind)
        if wanted == "labels":
            if not self.is_new:
                check_levels(values, name)
            return values if isinstance(values, Factor) else self._levels(name)
        if kind != wanted and gaps(values).all():
            return np.full(len(values), np.nan)
        if (wanted, kind) == ("numbers", "truths"):
            return number(values)
        if (wanted, kind) == ("truths", "numbers") and np.isin(floats(values), (0, 1)).all():
            return Factor.logical(floats(values) == 1)
        if kind != wanted:
            raise InvalidData(
                f"column {name!r} held {wanted} in the fit, but holds {kind} here. "
                f"{conversion(self.memory.clocks.get(name))}"
            )
        if column.is_time:
            return columns.counted(values, self.memory.seconds, self.table.exact)
        return values

    def _levels(self, name: str) -> Factor:
        """A column as categories. Times are named in the zone that they had in the fit."""
        found = self.table[name].shown_like(self.memory.clocks.get(name)).as_printed
        return found if isinstance(found, Factor) else Factor.of(found)

    def _named(self, name: str) -> Any:
        known = {**functions.constants(), **self.memory.context}
        is_known = name in known and name not in self.memory.kinds
        if name in self.table and not (self.is_new and is_known):
            return self._column(name)
        if is_known:
            has_rows = np.shape(known[name]) == (len(self.table),) and hasattr(known[name], "dtype")
            return (
                self.table.beside(known[name], name).values if has_rows else _taken_in(known[name])
            )
        owner, _, attribute = name.rpartition(".")
        if owner in self.table or owner.partition(".")[0] in known:
            return _attribute(plain(self._named(owner)), attribute)
        raise self._unknown(name)

    def _unknown(self, name: str) -> InvalidData:
        names = self.table.names
        respelled = [other for other in names if other.casefold() == name.casefold()]
        close = respelled or difflib.get_close_matches(name, names, 1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        return InvalidData(f"the data have no column {name!r}.{hint} They have {some(names, 12)}.")

    def _call(self, node: ast.Call) -> Any:
        if node in self.memory.summaries:
            return self.memory.summaries[node]
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        is_own = name in functions.FUNCTIONS and name not in self.memory.context
        function = functions.FUNCTIONS[name] if is_own else self._foreign(node.func)
        args = [self._argument(name, k, arg) for k, arg in enumerate(node.args)]
        options = {str(word.arg): self._value(word.value) for word in node.keywords}
        if not is_own:
            spelled = {key: plain(value) for key, value in options.items()}
            result = _taken_in(function(*plain(args), **spelled))
        elif name in functions.LEARNING:
            result = function(*args, **options, learned=self.memory.learned.setdefault(node, {}))
        else:
            result = function(*args, **options)
        if isinstance(result, Real) or (is_own and name in functions.SUMMARIES):
            self.memory.summaries[node] = result
        elif self._has_rows(result) and not (is_own and name in functions.SEEING_GAPS):
            owner = getattr(function, "__self__", None)  # the x of x.round()
            return with_gaps(result, self._gaps([owner, *args, *options.values()]))
        return result

    def _argument(self, function: str, place: int, node: ast.expr) -> Any:
        takes_levels = function in (*functions.DECLARING, "interaction", "relevel")
        if takes_levels and self._is_column(node) and self.table[node.id].is_time:
            return self._levels(node.id)
        if place == 0 and function in (*functions.DECLARING, "is.na") and self._is_column(node):
            return self.table[node.id].as_printed
        sorts = function in ("%in%", "cut", "interaction", "relevel")
        return self._as_printed(node) if sorts else self._value(node)

    def _foreign(self, node: ast.expr) -> Any:
        """A function of the caller's or of NumPy's, or a method."""
        if not isinstance(node, ast.Name):
            return self._value(node)
        name, known = node.id, {**functions.constants(), **self.memory.context}
        if name in known:
            return known[name]
        if name.partition(".")[0] in known or name.rpartition(".")[0] in self.table:
            return self._value(node)
        own = sorted((name for name in functions.FUNCTIONS if name[0] != "%"), key=str.lower)
        raise InvalidData(
            f"there is no function {name}. Pass yours as context={{'{name}': ...}}, or use "
            f"one of NumPy's as np.name, or one of {', '.join(own)}."
        )


def _attribute(owner: Any, name: str) -> Any:
    if name.startswith("_") or not hasattr(owner, name):
        raise InvalidData(f"there is no function, column or attribute ending in .{name}")
    return getattr(owner, name)


def _taken_in(value: Any) -> Any:
    """What came from outside: columns are read as the frame's are, and the rest passes."""
    if np.ndim(value) == 2:
        return floats(value)
    is_column = hasattr(value, "dtype") and np.ndim(value) == 1
    return columns.read(value, "the result").values if is_column else value


def _negative(value: Any) -> Any:
    return [*map(_negative, value)] if isinstance(value, list) else -number(value)


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent, int) and abs(exponent) <= MAX_DEGREE:
        return alike(base)[0] ** exponent
    return floats(base) ** floats(exponent)


def _compared(left: Any, relation: ast.cmpop, right: Any) -> Factor:
    compare, missing = _ORDER[type(relation)], gaps(left) | gaps(right)
    if not isinstance(relation, ast.Eq | ast.NotEq) or not (has_labels(left) or has_labels(right)):
        return Factor.logical(np.asarray(compare(*alike(left, right))), missing)
    if not any(isinstance(side, Factor) for side in (left, right)):
        raise InvalidData("it compares numbers or dates with text")
    return Factor.logical(compare(_names(left), _names(right)), missing)


def _names(value: Any) -> Any:
    """The name of the level of each row, or of a constant."""
    found = Factor.of(value) if isinstance(value, np.ndarray) else value
    return found.names if isinstance(found, Factor) else label(found)
