"""Columns as people hold them, read as numbers or as a `Factor`.

Numbers are float64, or Fractions where they are exact, with NaN for a missing one. No integer type
survives, so nothing overflows. A date or a duration is a number of days or of seconds.
"""

from __future__ import annotations

import datetime
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from gelfand.backends import intake
from gelfand.backends.protocol import Array
from gelfand.errors import InvalidData
from gelfand.statistics.layout import aligned, extra, index_of
from gelfand.terms.nodes import EPSILON

SECOND, DAY = 1, 86_400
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
        codes, distinct = extra("pandas", "lm").factorize(values)
        found = list(distinct)
        by_value = all(map(_is_number, found))
        order = map(label, sorted(found)) if by_value else sorted(map(label, found))
        return Factor.coded(codes, found, declared, order)

    @staticmethod
    def coded(codes: Array, values: Any, declared: bool, order: Any = None) -> Factor:
        """From positions among some values. Values of one name make one level."""
        raw = Factor(codes, tuple(map(label, values)), declared)
        return raw.with_levels(list(dict.fromkeys(raw.levels if order is None else order)))

    @staticmethod
    def logical(truth: Array, missing: Any = False) -> Factor:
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

    def __getitem__(self, rows: Any) -> Factor:
        return replace(self, codes=self.codes[rows])


def _is_number(value: Any) -> bool:
    return isinstance(value, Real | Decimal)


def label(value: Any) -> str:
    """The name of a level. Equal numbers have one name, whatever their types.

    As in R, floats are equal if they agree to 15 digits, so that 0.1 + 0.2 is the level 0.3.
    """
    if isinstance(value, np.datetime64 | datetime.date):
        return str(extra("pandas", "lm").Timestamp(value)).removesuffix(" 00:00:00")
    if _is_number(value) and not isinstance(value, bool):
        if abs(value) < np.inf and value == int(value):
            return str(int(value))
        return f"{float(value):.15g}"
    return unicodedata.normalize("NFC", str(value))


class Column(NamedTuple):
    """Values (an array of numbers or of times, or a factor), and how precise its floats were."""

    values: Any
    precision: float = EPSILON

    @property
    def is_time(self) -> bool:
        return not isinstance(self.values, Factor) and self.values.dtype.kind in "mM"

    @property
    def as_printed(self) -> Any:
        """The values, in which a short float is the decimal that it prints as."""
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


def counted(times: Array, seconds: int, exact: bool) -> Array:
    """Durations, or times since 1970, in a unit of so many seconds."""
    spans, unit = _since_origin(times), np.timedelta64(seconds, "s")
    if not exact:
        # Apart, so that the ticks are not rounded before they are divided.
        with np.errstate(invalid="ignore"):
            whole, rest = np.divmod(spans, unit)
        return np.asarray(whole + rest / unit)
    finest = np.result_type(spans, unit)
    ticks, scale = (x.astype(finest).astype(np.int64) for x in (spans, unit))
    return _spread(fractions(ticks[spans == spans]) / int(scale), spans != spans)


def fractions(values: Any) -> Array:
    """Exact numbers. A float is the decimal that it prints as, unless that is NaN or infinite."""

    def exactly(x: Any) -> Any:
        if isinstance(x, float | np.floating):
            return Fraction(str(x)) if np.isfinite(x) else float(x)
        return Fraction(int(x) if isinstance(x, np.integer | np.bool_) else x)

    array = np.asarray(values)
    return np.fromiter(map(exactly, array.flat), object, array.size).reshape(array.shape)


def _spread(present: Array, missing: Array) -> Array:
    if not missing.any():
        return present
    whole = np.full(len(missing), np.nan, dtype=present.dtype)
    whole[~missing] = present
    return whole


def read(values: Any, name: str, exact: bool = False) -> Column:
    """A pandas or Polars series, an array or a list."""
    pandas = extra("pandas", "lm")
    if hasattr(values, "null_count") and hasattr(values, "to_physical"):
        return _read_polars(values, name, exact)
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, pandas.CategoricalDtype):
        found = pandas.Categorical(values)
        return Column(Factor.coded(found.codes, found.categories, declared=True))
    if isinstance(dtype, pandas.StringDtype):
        return Column(Factor.of(values, declared=False))
    if isinstance(dtype, pandas.PeriodDtype):
        return Column(pandas.PeriodIndex(values).to_timestamp().to_numpy())
    if dtype is not None and not isinstance(dtype, np.dtype) and hasattr(values, "dropna"):
        if getattr(dtype, "tz", None):
            return Column(pandas.DatetimeIndex(values).tz_convert(None).to_numpy())
        return _read(np.asarray(values.dropna()), np.asarray(values.isna()), name, exact)
    masked = np.ma.getmaskarray(values) if isinstance(values, np.ma.MaskedArray) else None
    array = intake.as_array(values if masked is None else values.data, f"column {name!r}")
    if array.ndim != 1:
        raise InvalidData(f"column {name!r} must have one value a row, not shape {array.shape}")
    missing = np.zeros(len(array), dtype=bool) if masked is None else masked
    if array.dtype == object:
        missing = missing | pandas.isna(array)
    return _read(array[~missing] if missing.any() else array, missing, name, exact)


def _read_polars(series: Any, name: str, exact: bool) -> Column:
    polars = extra("polars", "a Polars frame")
    if series.dtype in (polars.String, polars.Categorical, polars.Enum):
        coded, order = series, None
        if series.dtype != polars.Enum:
            text = series.cast(polars.String)
            coded = text.cast(polars.Enum(text.drop_nulls().unique()))
            order = sorted(map(label, coded.dtype.categories))
        codes = coded.to_physical().cast(polars.Int64).fill_null(-1).to_numpy()
        declared = series.dtype != polars.String
        return Column(Factor.coded(codes, coded.dtype.categories, declared, order))
    present = series.drop_nulls()
    array = present.to_numpy() if series.dtype != polars.Int128 else np.array(list(present), object)
    return _read(array, series.is_null().to_numpy(), name, exact)


def _read(present: Array, missing: Array, name: str, exact: bool) -> Column:
    """From the values that are there, and the rows where none is."""
    if present.dtype == object:
        present = _typed(present, name)
    kind = present.dtype.kind
    if kind in "mM":
        times = np.full(len(missing), "NaT", dtype=present.dtype)
        times[~missing] = present
        return Column(times)
    if kind == "c" or present.ndim != 1:
        raise InvalidData(f"column {name!r} must hold real numbers, one a row: spaces are real")
    if kind in "bUSTV":
        found = Factor.logical(present) if kind == "b" else Factor.of(present, declared=False)
        codes = np.full(len(missing), -1)
        codes[~missing] = found.codes
        return Column(replace(found, codes=codes))
    if exact or kind == "O" or (kind != "f" and intake.has_large_integers(present)):
        return Column(_spread(fractions(present), missing))
    numbers = present.astype(np.float64, copy=False)
    return Column(_spread(numbers, missing), intake.precision_of(present.dtype))


def _typed(objects: Array, name: str) -> Array:
    """Python objects as an array of the type that they share. Only exact numbers stay objects."""
    pandas, kinds = extra("pandas", "lm"), set(map(type, objects))

    def all_are(*wanted: Any) -> bool:
        return bool(kinds) and all(issubclass(kind, wanted) for kind in kinds)

    if all_are(bool, np.bool_):
        return objects.astype(bool)
    if all_are(datetime.date, np.datetime64):
        return np.asarray(pandas.to_datetime(objects, utc=True).tz_convert(None))
    if all_are(datetime.time):
        objects = np.array([pandas.Timedelta(t.replace(tzinfo=None).isoformat()) for t in objects])
        kinds = {datetime.timedelta}
    if all_are(datetime.timedelta, np.timedelta64):
        return np.asarray(pandas.to_timedelta(objects))
    if all_are(np.float32):
        return objects.astype(np.float32)
    if not kinds or all_are(Real, Decimal, np.bool_):
        is_exact = not any(issubclass(kind, float | np.floating) for kind in kinds)
        if is_exact and Decimal in kinds and not all(map(_is_modest, objects)):
            is_exact = False
        large = any(type(x) is int and abs(x) > 2**53 for x in objects) if int in kinds else False
        return objects if is_exact or large else objects.astype(np.float64)
    for kind in kinds:
        if issubclass(kind, complex | np.complexfloating | list | tuple | dict | set | np.ndarray):
            raise InvalidData(f"column {name!r} holds a {kind.__name__}, not a real number or text")
    return np.array(objects if all_are(str) else [*map(label, objects)], np.dtypes.StringDType())


def _is_modest(value: Any) -> bool:
    return not isinstance(value, Decimal) or (value.is_finite() and abs(value.adjusted()) < 10_000)


def _is_single(value: Any) -> bool:
    return isinstance(value, str) or not hasattr(value, "__len__")


class Table:
    """A pandas or Polars frame, or a dict of columns. Each column is read when first used.

    A single value in a dict stands for a constant column.
    """

    def __init__(self, data: Any, exact: bool = False) -> None:
        if not (isinstance(data, Mapping) or hasattr(data, "iloc") or hasattr(data, "get_column")):
            raise InvalidData(
                "the data must be a pandas or Polars DataFrame or a dict of columns, not a "
                f"{type(data).__name__}. Read a file with pandas.read_csv, collect a lazy frame, "
                "or see least_squares for arrays."
            )
        keys = list(data.columns if hasattr(data, "columns") else data.keys())
        self.names = [unicodedata.normalize("NFC", str(key)).strip() for key in keys]
        self._keys, self._counts = dict(zip(self.names, keys, strict=True)), Counter(self.names)
        self._data, self.exact = data, exact
        self.used: dict[str, Column] = {}
        self.rows = index_of(data) if hasattr(data, "columns") else None
        self._length = len(data) if hasattr(data, "columns") else None

    def __contains__(self, name: str) -> bool:
        return name in self._keys

    def __len__(self) -> int:
        if self._length is None:
            given = (self._data[key] for key in self._keys.values())
            self._length = next((len(x) for x in given if not _is_single(x)), int(bool(self.names)))
        return self._length

    def __getitem__(self, name: str) -> Column:
        if name not in self.used:
            if self._counts[name] > 1:
                raise InvalidData(f"{self._counts[name]} columns are called {name!r}; rename them")
            values = self._data[self._keys[name]]
            self.used[name] = self.beside(
                [values] * len(self) if _is_single(values) else values, name
            )
        return self.used[name]

    def beside(self, values: Any, name: str) -> Column:
        """Any values as a column of this table, matched by label if they have labels."""
        self.rows = index_of(values) if self.rows is None else self.rows
        column = read(aligned(values, self.rows, repr(name)), name, self.exact)
        self._length = len(column.values) if self._length is None else self._length
        if len(column.values) != self._length:
            raise InvalidData(
                f"{name!r} has {len(column.values)} rows, but the other data have {self._length}"
            )
        return column

    def precision(self, names: Iterable[str]) -> float:
        """That of the shortest floats among these columns."""
        return max((self.used[k].precision for k in names if k in self.used), default=EPSILON)

    @property
    def labels(self) -> Any:
        """The labels of the rows, which are their positions if they have no others."""
        return extra("pandas", "lm").RangeIndex(len(self)) if self.rows is None else self.rows
