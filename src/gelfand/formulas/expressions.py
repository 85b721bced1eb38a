"""The value of a variable of a formula: numbers, a block of columns, or a `Factor`.

A name is a column, an entry of the caller's `context`, or one of `functions`. A comparison gives a
logical factor. What is computed from a missing value is missing, with R's few exceptions.
"""

from __future__ import annotations

import ast
import difflib
import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeGuard

import numpy as np

from gelfand.errors import GelfandError, InvalidData, some
from gelfand.formulas import columns, functions, rounding
from gelfand.formulas.columns import DAY, SECOND, Factor, ModelFrame
from gelfand.formulas.doubts import check_levels
from gelfand.formulas.foreign import Call, has_rows, taken_in
from gelfand.formulas.formula import Variable, mentioned
from gelfand.formulas.times import Clock, conversion, require_comparable
from gelfand.formulas.values import (
    Listed,
    Rounded,
    any_gaps,
    axes,
    bare,
    floats,
    gaps,
    has_labels,
    is_column,
    number,
    plain,
    with_gaps,
)
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array

_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^",
    ast.Mod: "%%", ast.FloorDiv: "%/%", ast.UAdd: "+x", ast.USub: "-x",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Not: "!", ast.And: "&", ast.Or: "|",
}  # fmt: skip
"""As in R, an operator is a function with a sign for its name."""


@dataclass
class Memory:
    """What the data of a fit determined, and new data must follow."""

    context: Mapping[str, Any]
    seconds: int = DAY
    """The unit of time."""
    kinds: dict[str, str] = field(default_factory=dict)
    clocks: dict[str, Clock | None] = field(default_factory=dict)
    learned: dict[ast.AST, Any] = field(default_factory=dict)
    summaries: dict[ast.AST, object] = field(default_factory=dict)
    """The value of each call that gave no column."""
    beside: set[str] = field(default_factory=set)
    """The names in the context that had a value for each row."""


class Scope:
    """The variables of a formula on one table. With `is_new`, the table is one to predict for."""

    def __init__(self, table: ModelFrame, memory: Memory, is_new: bool = False) -> None:
        self.table, self.memory, self.is_new = table, memory, is_new
        self._known = {**functions.constants(), **memory.context}
        self._functions = functions.FUNCTIONS.keys() - memory.context.keys()
        self._declined: list[Array] = []  # where a function of the caller's gave no value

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
                found = bare(self._value(variable.code))
        except Exception as error:
            if isinstance(error, GelfandError) and isinstance(variable.code, ast.Name):
                raise
            cause = re.sub(r"^[\w.<>]+\(\) ", "the function ", str(error.__cause__ or error))
            cause = "it divides by zero" if isinstance(error, ZeroDivisionError) else cause
            raise InvalidData(f"cannot evaluate {variable.name}: {cause}") from None
        if not is_column(found):
            raise InvalidData(f"{variable.name} must have a value in each row of the data")
        return found

    def missing(self, values: Mapping[Variable, object]) -> Array:
        """The rows in which a variable has no value for lack of data, unlike those with log(−1)."""
        count, used = len(self.table), [column.values for column in self.table.used.values()]
        lacking = np.logical_or.reduce([any_gaps(used, count), *self._declined])
        made = any_gaps((x for v, x in values.items() if "NA" in mentioned([v])), count)
        return made | (lacking & any_gaps(values.values(), count)) if lacking.any() else made

    def _value(self, node: ast.expr) -> Any:
        if node in self.memory.summaries:
            return self.memory.summaries[node]
        match node:
            case ast.Constant(float() as value):
                return Fraction(str(value))
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._named(node, name)
            case ast.List(items) | ast.Tuple(items):
                return [bare(self._value(item)) for item in items]
            case ast.Attribute(owner, name):
                return self._attribute(node, self._value(owner), name)
            case ast.UnaryOp(sign, x) if type(sign) in _SIGNS:
                found = self._own(node, _SIGNS[type(sign)], [x], [])
            case ast.BinOp(x, sign, y) | ast.Compare(x, [sign], [y]) if type(sign) in _SIGNS:
                found = self._own(node, _SIGNS[type(sign)], [x, y], [])
            case ast.BoolOp(sign, operands):
                found = self._own(node, _SIGNS[type(sign)], operands, [])
            case ast.Call(ast.Name(name), operands, words) if name in self._functions:
                found = self._own(node, name, operands, words)
            case ast.Call():
                found = self._call(node)
            case _:
                raise InvalidData("a formula takes names, arithmetic, single comparisons and calls")
        if not (self.is_new or is_column(found)):
            self.memory.summaries[node] = found
        return found

    def _is_column(self, node: ast.expr) -> TypeGuard[ast.Name]:
        return isinstance(node, ast.Name) and node.id in self.table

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
            return columns.in_units(values, self.memory.seconds, self.table.exact)
        return values

    def _levels(self, name: str) -> Factor:
        """A column as categories. Times are named in the zone that they had in the fit."""
        column, clock = self.table[name], self.memory.clocks.get(name)
        if clock and clock.kind == column.kind:
            column = column._replace(clock=clock)
        return found if isinstance(found := column.as_printed, Factor) else Factor.of(found)

    def _named(self, node: ast.expr, name: str) -> Any:
        known = self._known
        is_known = name in known and name not in self.memory.kinds
        if name in self.table and not (self.is_new and is_known):
            return self._column(name)
        if self.is_new and name in self.memory.beside:
            raise InvalidData(
                f"{name} came from context= with a value for each row of the fit, so it has none "
                "for new rows. Make it a column of the data, in the fit and here."
            )
        if is_known and not self.is_new and has_rows(known[name], len(self.table)):
            self.memory.beside.add(name)
            value = known[name]
            return floats(value) if value.ndim > 1 else self.table.beside(value, name).values
        if is_known:
            return taken_in(known[name], count=-1)
        owner, _, attribute = name.rpartition(".")
        if owner in self.table or owner.partition(".")[0] in known:
            return self._attribute(node, self._named(node, owner), attribute)
        raise self._unknown(name)

    def _unknown(self, name: str) -> InvalidData:
        names = self.table.names
        respelled = [other for other in names if other.casefold() == name.casefold()]
        close = respelled or difflib.get_close_matches(name, names, 1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        return InvalidData(f"the data have no column {name!r}.{hint} They have {some(names, 12)}.")

    def _argument(self, function: str, place: int, node: ast.expr) -> Any:
        takes_levels = function in (*functions.DECLARING, "interaction", "relevel")
        if takes_levels and self._is_column(node) and self.table[node.id].is_time:
            return self._levels(node.id)
        if place == 0 and function in functions.DECLARING and self._is_column(node):
            return self.table[node.id].as_printed
        value = self._value(node)
        if self._is_column(node) and (column := self.table[node.id]).values is value:
            if function in functions.COMPARING:
                return column.as_printed
            if column.precision > EPSILON:
                value = Rounded(value, rounding.last_place(value, column.precision))
        if function in functions.ROW_BY_ROW and isinstance(value, list) and len(value) == 1:
            return value[0]
        return value if function in functions.BOUNDING else bare(value)

    def _own(
        self, node: ast.AST, name: str, nodes: list[ast.expr], words: list[ast.keyword]
    ) -> Any:
        args = [self._argument(name, place, arg) for place, arg in enumerate(nodes)]
        options = {str(word.arg): bare(self._value(word.value)) for word in words}
        inputs = [*args, *options.values()]
        most = max(map(axes, inputs), default=0)
        if most > 1 and name not in functions.ON_BLOCKS:
            raise InvalidData(f"{name} takes single columns, not a block of them")
        if most and name in functions.ROW_BY_ROW and any(isinstance(x, list) for x in inputs):
            raise InvalidData(
                "it pairs a column with a list, whose items belong to no rows. Make the list a "
                "column of the data, or ask whether a value is in it with %in%."
            )
        if name == "%in%":
            self._refuse_times_among_text(nodes, args)
        if most > 1 and name in functions.ARITHMETIC:  # a column goes with each column of a block
            args = [number(x)[:, None] if axes(x) == 1 else x for x in args]
            options = {k: number(x)[:, None] if axes(x) == 1 else x for k, x in options.items()}
        if name in functions.LEARNING:
            options["learned"] = self.memory.learned.setdefault(node, {})
        result = functions.FUNCTIONS[name](*args, **options)
        if not most:
            return Listed(number(result).tolist()) if is_column(result) else result
        if axes(result) != 1 or name in functions.SEEING_GAPS:
            return result
        return with_gaps(result, any_gaps(inputs, len(self.table)))

    def _refuse_times_among_text(self, nodes: list[ast.expr], args: list[object]) -> None:
        """A time is a number here, so no text would ever match it."""
        is_text = [any(map(has_labels, x if isinstance(x, list) else [x])) for x in args]
        numeric = [
            Variable("", node) for node, text in zip(nodes, is_text, strict=True) if not text
        ]
        for name in sorted(mentioned(numeric)) if any(is_text) else ():
            if name in self.table and self.table[name].is_time:
                raise InvalidData(f"it compares times with text; write as.character({name})")

    def _call(self, node: ast.Call) -> Any:
        """A function of the caller's or of NumPy's, or a method."""
        function, args = self._function(node.func), [self._argument("I", 0, x) for x in node.args]
        options = {str(word.arg): self._value(word.value) for word in node.keywords}
        if isinstance(owner := getattr(function, "__self__", None), np.ndarray):  # x.round()
            function = getattr(np.ndarray, function.__name__)
            args.insert(0, taken_in(owner, len(self.table)))
        is_bounded = isinstance(function, np.ufunc) and function in rounding.SLOPES
        if is_bounded and not (options or any(isinstance(x, list) for x in args)):
            return rounding.on_floats(function, *args)
        return self._foreign(node, Call(function, args, options, len(self.table)))

    def _foreign(self, node: ast.expr, call: Call) -> Any:
        result, function = call.result(), call.function
        is_entrywise = isinstance(function, np.ufunc) and not function.signature
        if self.is_new and node in self.memory.learned:
            call.require_row_by_row(result, *self.memory.learned[node])
        elif is_column(result) and (not is_entrywise or list in map(type, call.inputs)):
            kept = [deepcopy(x) if is_column(x) else x for x in call.inputs]  # which may change
            self.memory.learned[node] = kept, result
        if is_column(result) and not is_entrywise:  # a lag has no first value, unlike a log of −1
            self._declined.append(gaps(result) & ~any_gaps(call.inputs, call.count))
        return result

    def _function(self, node: ast.expr) -> Any:
        if not isinstance(node, ast.Name):
            return self._value(node)
        name, known = node.id, self._known
        if name in known:
            return known[name]
        if name.partition(".")[0] in known or name.rpartition(".")[0] in self.table:
            return self._value(node)
        own = sorted((name for name in functions.FUNCTIONS if name[0].isalpha()), key=str.lower)
        raise InvalidData(
            f"there is no function {name}. Pass yours as context={{'{name}': ...}}, or use "
            f"one of NumPy's as np.name, or one of {', '.join(own)}."
        )

    def _attribute(self, node: ast.expr, owner: object, name: str) -> Any:
        if name.startswith("_") or not hasattr(given := plain(owner), name):
            raise InvalidData(f"there is no function, column or attribute ending in .{name}")
        if callable(found := getattr(given, name)) or not is_column(owner):
            return found if callable(found) else taken_in(found, count=-1)
        found = self._foreign(node, Call(getattr, [owner, name], {}, len(self.table)))  # x.size
        return found if is_column(found) else self.memory.summaries.setdefault(node, found)
