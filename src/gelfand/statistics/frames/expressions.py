"""The value of a variable of a formula: numbers, a block of columns, or a `Factor`.

A name is a column, an entry of the caller's `context`, or one of `functions`. A comparison gives a
logical factor. A summary such as mean(x) is taken once, from the data of the fit.
"""

from __future__ import annotations

import ast
import difflib
import operator
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from gelfand.errors import GelfandError, InvalidData
from gelfand.statistics.frames import columns, functions
from gelfand.statistics.frames.columns import DAY, SECOND, Factor, Table, label
from gelfand.statistics.frames.doubts import check_levels
from gelfand.statistics.frames.formula import Variable, mentioned
from gelfand.statistics.frames.functions import MAX_DEGREE, alike, floats, number, plain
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

    def value(self, variable: Variable) -> Any:
        """One value, or one row of a block, for each row of the table."""
        try:
            with np.errstate(all="ignore"):
                found = self._value(variable.code)
        except Exception as error:
            if isinstance(error, GelfandError) and isinstance(variable.code, ast.Name):
                raise
            cause = "it divides by zero" if isinstance(error, ZeroDivisionError) else error
            raise InvalidData(f"cannot evaluate {variable.name}: {cause}") from None
        is_column = isinstance(found, Factor) or getattr(found, "ndim", 0) in (1, 2)
        if not is_column or len(found) != len(self.table):
            raise InvalidData(f"{variable.name} must have a value in each row of the data")
        return found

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
                return Factor.logical(floats(self._value(operand)) == 0)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return number(self._value(operand)) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BoolOp(connective, operands):
                join = np.logical_and if isinstance(connective, ast.And) else np.logical_or
                return Factor.logical(reduce(join, (floats(self._value(x)) for x in operands)))
            case ast.BinOp(left, ast.Pow(), right):
                return _power(self._value(left), self._value(right))
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                return _ARITHMETIC[type(sign)](*alike(self._value(left), self._value(right)))
            case ast.Compare(left, [relation], [right]):
                return _compared(self._value(left), relation, self._value(right))
            case ast.Attribute(owner, name):
                return _attribute(plain(self._value(owner)), name)
            case ast.Call():
                return self._call(node)
        raise InvalidData("a formula takes names, arithmetic, single comparisons and calls")

    def _column(self, name: str, as_it_stands: bool = False) -> Any:
        column = self.table[name]
        values = column.values
        kind = "times" if column.is_time else "labels" if isinstance(values, Factor) else "numbers"
        if isinstance(values, Factor) and values.is_logical:
            kind = "truths"
        if as_it_stands:
            return values
        wanted = self.memory.kinds.setdefault(name, kind)
        if wanted == "labels":
            if not self.is_new:
                check_levels(values, name)
            return values if isinstance(values, Factor) else Factor.of(values)
        if kind != wanted and column.missing.all():
            return np.full(len(values), np.nan)
        if (wanted, kind) == ("numbers", "truths"):
            return number(values)
        if (wanted, kind) == ("truths", "numbers") and np.isin(floats(values), (0, 1)).all():
            return Factor.logical(floats(values) == 1)
        if kind != wanted:
            raise InvalidData(f"column {name!r} held {wanted} in the fit, but holds {kind} here")
        if column.is_time:
            return columns.counted(values, self.memory.seconds, self.table.exact)
        return values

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
        alike = [other for other in names if other.strip().casefold() == name.casefold()]
        close = alike or difflib.get_close_matches(name, names, 1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        return InvalidData(f"the data have no column {name!r}.{hint} They have {some(names, 12)}.")

    def _call(self, node: ast.Call) -> Any:
        if node in self.memory.summaries:
            return self.memory.summaries[node]
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        is_own = name not in self.memory.context
        args = [
            self._column(arg.id, as_it_stands=True)
            if name in functions.DECLARING and isinstance(arg, ast.Name) and arg is node.args[0]
            and arg.id in self.table
            else self._value(arg)
            for arg in node.args
        ]  # fmt: skip
        options = {str(word.arg): self._value(word.value) for word in node.keywords}
        if is_own and name in functions.LEARNING:
            learned = self.memory.learned.setdefault(node, {})
            return functions.LEARNING[name](*args, **options, learned=learned)
        if is_own and name in functions.FUNCTIONS:
            result = functions.FUNCTIONS[name](*args, **options)
        elif is_own and name.isidentifier() and name not in functions.constants():
            known = sorted([*functions.FUNCTIONS, *functions.LEARNING], key=str.lower)
            raise InvalidData(
                f"there is no function {name}. Pass yours as context={{'{name}': ...}}, or use "
                f"one of NumPy's as np.name, or one of {', '.join(known)}."
            )
        else:
            function = self.memory.context.get(name) or self._value(node.func)
            options = {key: plain(value) for key, value in options.items()}
            result = _taken_in(function(*map(plain, args), **options))
        if isinstance(result, int | float | Fraction | np.number):
            self.memory.summaries[node] = result
        return result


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


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent, int) and abs(exponent) <= MAX_DEGREE:
        return alike(base)[0] ** exponent
    return floats(base) ** floats(exponent)


def _compared(left: Any, relation: ast.cmpop, right: Any) -> Factor:
    if isinstance(left, str) and isinstance(relation, ast.Eq | ast.NotEq):
        left, right = right, left
    has_labels = isinstance(left, Factor) and not left.is_logical
    if isinstance(relation, ast.In):
        wanted = {label(value) for value in (right if isinstance(right, list) else [right])}
        found = left if isinstance(left, Factor) else Factor.of(left)
        return Factor.logical(np.array([*(x in wanted for x in found.levels), False])[found.codes])
    compare = _ORDER[type(relation)]
    if has_labels and isinstance(relation, ast.Eq | ast.NotEq):
        other = plain(right) if isinstance(right, Factor) else label(right)
        return Factor.logical(compare(plain(left), other))
    return Factor.logical(np.asarray(compare(*alike(left, right))))
