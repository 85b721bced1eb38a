"""Columns as people hold them, read as numbers or as a `Factor`.

Numbers are float64, or Fractions where they are exact, with NaN for a missing one. No integer type
survives, so nothing overflows. A date or a duration is a number of days or of seconds.
"""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from gelfand.errors import InvalidData
from gelfand.evaluate import intake
from gelfand.formulas.times import TYPES_OF_TIMES, Clock, as_times
from gelfand.interop import tables
from gelfand.interop.cells import Cells, Coded, spelled, spread
from gelfand.lazy import pandas
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array

SECOND, DAY = 1, 86_400
_MAX_DIGITS = 10_000  # The fraction of a decimal such as 1e999999 would take all the time.
_TRUTH = ("False", "True")


@dataclass(frozen=True, eq=False)
class Factor:
    """For each row, the position of its level, or −1. `coding` is a contrast of formulaic's.

    Its levels are doubted unless it is `declared` a factor, by its type or by the formula.
    """

    codes: Array
    levels: tuple[str, ...]
    declared: bool = True
    coding: Any = None

    @staticmethod
    def of(values: Any, declared: bool = True) -> Factor:
        """The distinct values in rising order."""
        codes, distinct = pandas.factorize(values)
        found = list(distinct)
        return Factor.coded(codes, found, declared, _rising(found))

    @staticmethod
    def coded(
        codes: Array, values: Iterable[object], declared: bool, order: Iterable[str] | None = None
    ) -> Factor:
        """From positions among some values. Values of one name make one level."""
        raw = Factor(codes, tuple(map(label, values)), declared)
        return raw.with_levels(list(dict.fromkeys(raw.levels if order is None else order)))

    @staticmethod
    def logical(truth: Array, missing: Array | bool = False) -> Factor:
        return Factor(np.where(missing, -1, truth.astype(np.int8)), _TRUTH)

    @property
    def is_logical(self) -> bool:
        return self.levels == _TRUTH

    @property
    def names(self) -> Array:
        """For each row its level, or None."""
        return np.asarray(np.array([*self.levels, None], dtype=object)[self.codes])

    def with_levels(self, levels: Sequence[str]) -> Factor:
        """The same values among other levels. A value that is not among them becomes missing."""
        places = {level: k for k, level in enumerate(levels)}
        moves = np.array([*(places.get(level, -1) for level in self.levels), -1])
        return replace(self, codes=moves[self.codes], levels=tuple(levels))

    def present(self) -> list[str]:
        """The levels that occur."""
        counts = np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]
        return [level for level, count in zip(self.levels, counts, strict=True) if count]

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Array | slice) -> Factor:
        return replace(self, codes=self.codes[rows])


def _rising(values: Sequence[Any]) -> Iterable[str]:
    """The names of some values: numbers and durations by size, and the rest as text."""
    is_sized = all(isinstance(x, Real | Decimal | datetime.timedelta) for x in values)
    return map(label, sorted(values)) if is_sized else sorted(map(label, values))


def label(value: object) -> str:
    """The name of a level. Equal numbers have one name, whatever their types.

    As in R, floats are equal if they agree to 15 digits, so that 0.1 + 0.2 is the level 0.3.
    """
    if isinstance(value, str):
        return spelled(value)
    if isinstance(value, np.datetime64 | datetime.date):
        return str(pandas.Timestamp(value)).removesuffix(" 00:00:00")
    if isinstance(value, np.timedelta64 | datetime.timedelta):
        return str(pandas.Timedelta(value)).removesuffix(" 00:00:00")
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        number: Any = value
        is_whole = abs(number) < np.inf and number == int(number)
        return str(int(number)) if is_whole else f"{float(number):.15g}"
    return spelled(value)


class Column(NamedTuple):
    """Values (an array of numbers or of times, or a factor), and how precise its floats were."""

    values: Any
    precision: float = EPSILON
    clock: Clock | None = None

    @property
    def is_time(self) -> bool:
        return self.clock is not None

    @property
    def kind(self) -> str:
        """What it holds. New data must hold the same."""
        if isinstance(self.values, Factor):
            return "truths" if self.values.is_logical else "labels"
        return "numbers" if self.clock is None else self.clock.kind

    @property
    def as_printed(self) -> Any:
        """The values. A short float is the decimal that it prints as, and a time is a level."""
        if self.clock is not None:
            codes, distinct = pandas.factorize(self.values, sort=True)
            return Factor.coded(codes, self.clock.shown(distinct), declared=True)
        if self.precision == EPSILON:
            return self.values
        short = np.float32 if self.precision == np.finfo(np.float32).eps else np.float16
        distinct, places = np.unique(self.values.astype(short), return_inverse=True)
        return distinct.astype(str).astype(float)[places]


def _since_origin(times: Array) -> Array:
    return times - np.datetime64(0, "D") if times.dtype.kind == "M" else times


def in_whole_days(times: Array) -> bool:
    spans = _since_origin(times[times == times])
    return bool((spans.astype("m8[D]") == spans).all())


def in_units(times: Array, seconds: int, exact: bool) -> Array:
    """Durations, or times since 1970, in a unit of so many seconds."""
    spans, unit = _since_origin(times), np.timedelta64(seconds, "s")
    if not exact:
        # Apart, so that the ticks are not rounded before they are divided.
        with np.errstate(invalid="ignore"):
            whole, rest = np.divmod(spans, unit)
        return np.asarray(whole + rest / unit)
    finest = np.result_type(spans, unit)
    ticks, scale = (x.astype(finest).astype(np.int64) for x in (spans, unit))
    return spread(fractions(ticks[spans == spans]) / int(scale), spans != spans)


def fractions(values: object) -> Array:
    """Exact numbers. A float is the decimal that it prints as, unless that is NaN or infinite."""

    def exactly(x: Any) -> Fraction | float:
        if isinstance(x, float | np.floating):
            return Fraction(str(x)) if np.isfinite(x) else float(x)
        return Fraction(int(x) if isinstance(x, np.integer | np.bool_) else x)

    array = np.asarray(values)
    return np.fromiter(map(exactly, array.flat), object, array.size).reshape(array.shape)


def untimed(cells: Cells, name: str, exact: bool = False) -> Column:
    """A column from outside the table. Only the table's own times are given a unit."""
    if (column := _column(cells, name, exact)).is_time:
        raise InvalidData(f"{name} holds {column.kind}; make it a column of the data, or numbers")
    return column


def _column(cells: Cells, name: str, exact: bool) -> Column:
    if isinstance(cells, Coded):
        _refuse_compound(set(map(type, cells.values)), name)
        order = None if cells.in_order else _rising(cells.values)
        return Column(Factor.coded(cells.codes, cells.values, cells.declared, order))
    present, missing = cells.present, cells.missing
    if present.dtype == object:
        absent, missing = pandas.isna(present), missing.copy()
        missing[~missing] = absent
        present = _typed(present[~absent], name)
    if timed := as_times(cells._replace(present=present), name):
        return Column(spread(timed[0], missing), clock=timed[1])
    kind = present.dtype.kind
    if kind == "c":
        raise InvalidData(f"column {name!r} must hold real numbers, one a row: spaces are real")
    is_exact = kind == "O" and isinstance(present[0], Real | Decimal | np.bool_)
    if kind not in "iuf" and not is_exact:
        found = Factor.logical(present) if kind == "b" else Factor.of(present, declared=False)
        codes = np.full(len(missing), -1)
        codes[~missing] = found.codes
        return Column(replace(found, codes=codes))
    if exact or is_exact or intake.has_large_integers(present):
        return Column(spread(fractions(present), missing))
    numbers = present.astype(np.float64, copy=False)
    return Column(spread(numbers, missing), intake.precision_of(present.dtype))


def _typed(objects: Array, name: str) -> Array:
    """Python objects as an array of the type that they share. Exact numbers and times stay so."""
    kinds = set(map(type, objects))

    def all_are(*wanted: type) -> bool:
        return all(issubclass(kind, wanted) for kind in kinds)

    if not kinds:
        return objects.astype(np.float64)
    if all_are(bool, np.bool_):
        return objects.astype(bool)
    if any(all_are(*types) for types in TYPES_OF_TIMES):
        return objects
    if all_are(np.float32):
        return objects.astype(np.float32)
    if all_are(Real, Decimal, np.bool_):
        is_exact = not any(issubclass(kind, float | np.floating) for kind in kinds)
        decimals = [x for x in objects if isinstance(x, Decimal)] if Decimal in kinds else []
        is_exact &= all(x.is_finite() and abs(x.adjusted()) < _MAX_DIGITS for x in decimals)
        large = any(type(x) is int and abs(x) > 2**53 for x in objects) if int in kinds else False
        return objects if is_exact or large else objects.astype(np.float64)
    _refuse_compound(kinds, name)
    return np.array([*map(label, objects)], np.dtypes.StringDType())


def _refuse_compound(kinds: set[type], name: str) -> None:
    for kind in kinds:
        if issubclass(kind, complex | np.complexfloating | list | tuple | dict | set | np.ndarray):
            raise InvalidData(f"column {name!r} holds a {kind.__name__}, not a real number or text")


class ModelFrame(tables.Table):
    """A table as a formula sees it. It remembers the columns that were used."""

    def __init__(self, data: object, exact: bool = False) -> None:
        super().__init__(data)
        self.refuse_totals()
        self.exact = exact
        self.used: dict[str, Column] = {}

    def __getitem__(self, name: str) -> Column:
        if name not in self.used:
            self.used[name] = _column(self.cells(name), name, self.exact)
        return self.used[name]

    def beside(self, values: object, name: str) -> Column:
        """Any values as a column of this table, matched by label if they have labels."""
        return untimed(self.cells_beside(values, name), name, self.exact)

    def precision(self, names: Iterable[str]) -> float:
        """That of the shortest floats among these columns."""
        return max((self.used[k].precision for k in names if k in self.used), default=EPSILON)

    @property
    def labels(self) -> pandas.Index:
        """The labels of the rows, which are their positions if they have no others."""
        return pandas.RangeIndex(len(self)) if self.rows is None else self.rows
