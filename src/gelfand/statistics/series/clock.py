"""When the rows of a series were observed. A lag is a count of rows, so they must run evenly.

The times are in a column of dates or years, in saved row labels, or in a pandas index. Without any
of these the rows are taken as they come.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from gelfand.errors import InvalidData, some
from gelfand.evaluate.intake import is_number
from gelfand.frames import extra, index_of
from gelfand.interop.cells import Cells, Coded, Zone, cells_of, spelled, spread
from gelfand.interop.tables import Table, is_table
from gelfand.lazy import pandas
from gelfand.numerics.float64 import MISSING
from gelfand.numerics.protocol import Array
from gelfand.statistics.multivariate.observations import Observations, Observed, X

_UNBROKEN = "Take a stretch of the series that has no gap: to drop rows would join distant times."

_UNEVEN = 1.25
"""The longest step over the shortest. Half months reach 16 / 13, and a missing time gives 2."""
_NAMES = ("year", "date")
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(
    r"\b\d+[-/:]W?\d|\d\.\d+\.\d"  # 2024-01, 2024-W05, 1/31/24, 9:30, 31.01.2024
    r"|\b\d{4}\W?[QMH]\d|\b[QH]\d\W+\d"  # 2024Q1, Q1 2024
    rf"|\b({_MONTH})[a-z]{{,6}}\W+\d|\d\W*({_MONTH})",
    re.IGNORECASE,
)
_QUARTER = re.compile(r"(\d{4})\W?[Qq]([1-4])")
_AS_THEY_COME = "pass the values alone, as with .to_numpy()"


def in_time(series: Observed[X]) -> Observations[X]:
    """Observations whose rows follow one another evenly, with none missing."""
    what = "the series"
    try:
        if is_table(series):
            table = Table(series, what)
            return Observations(table.numbers(_without_times(table)), what)
        _require_even_index(index_of(series), what)
        x = Observations(series, what)
        x.require_finite()
    except InvalidData as error:
        # What mends a sample would splice a series.
        raise InvalidData(str(error).replace(MISSING, _UNBROKEN)) from None
    return x


def _without_times(table: Table) -> list[str]:
    """The variables of a series. The column that holds its times is checked, and left out."""
    dated = [name for name in table.names if _holds_times(table.cells(name), name)]
    if len(dated) > 1:
        raise InvalidData(f"{table.what} has times in the columns {some(dated)}; keep only one")
    for name in dated or table.saved_labels:
        where = f"column {name!r} of {table.what}"
        _require_even(table.cells(name), where, name if dated else None)
    if not dated:
        _require_even_index(table.rows, table.what)
    return [name for name in table.names if name not in dated]


def _require_even_index(index: pandas.Index | None, what: str) -> None:
    if index is None or _is_regular(index):
        return
    where = f"the index of {what}"
    levels = [index.get_level_values(k) for k in range(index.nlevels)]
    if [level.dtype.kind for level in levels] == ["i", "i"] and _are_years(np.asarray(levels[0])):
        years, parts = map(np.asarray, levels)  # months or quarters, counted from 1 or 0
        per_year = parts.max() + 1 - min(parts.min(), 1)
        if fault := _fault(years * per_year + parts, index, where):
            raise InvalidData(fault)
        return
    columns = [(cells_of(level, where), level.name) for level in levels]
    dated = [(column, name) for column, name in columns if _holds_times(column, None)]
    named = [(column, name) for column, name in columns if _holds_times(column, name)]
    column, name = (dated or named or columns)[-1]
    _require_even(column, where, name)


def _is_regular(index: pandas.Index) -> bool:
    """Whether pandas itself keeps it rising evenly. The `freq` of periods is only their length."""
    step = None if hasattr(index, "to_timestamp") else getattr(index, "freq", None)
    return bool(getattr(step, "n", getattr(index, "step", 0)) > 0) or len(index) < 2


def _holds_times(column: Cells, name: object) -> bool:
    if spelled(name).casefold() in _NAMES:
        return True
    if isinstance(column, Coded):
        sample = column.values[:: 1 + len(column.values) // 9]  # A few values tell.
        return 2 * sum(bool(_DATE.search(str(x))) for x in sample) > len(sample)
    return column.is_dated


def _require_even(column: Cells, where: str, name: object) -> None:
    """Refuse times that skip, repeat or run backwards, under every way to read them."""
    faults = (_fault(times, shown, where) for times, shown in _readings(column, where, name))
    if (first := next(faults, None)) and all(faults):
        raise InvalidData(first)


def _readings(column: Cells, where: str, name: object) -> Iterator[tuple[Array, Array]]:
    """The times as they may be meant, each with the labels to show. Mere names give none."""
    if isinstance(column, Coded):
        values = np.array([*map(spelled, column.values), "nan"], dtype=object)[column.codes]
        is_numeric = all(spelled(x).replace(".", "", 1).isdecimal() for x in column.values)
    else:
        is_integer = column.present.dtype.kind in "biu"
        present = column.present.astype(float) if is_integer else column.present
        values = spread(present, column.missing)
        is_numeric = values.dtype.kind == "f" or all(x is None or is_number(x) for x in values)
    if values.dtype.kind in "mM":
        local = values if isinstance(column, Coded) else _local_times(values, column.zone)
        yield from ((times, local) for times in (*_working_days(local), values))
    elif is_numeric:
        yield from _counted(values.astype(float), is_named=name is not None)
    elif _holds_times(column, name):
        yield from _parsed(values.astype(str), where)


def _local_times(times: Array, zone: Zone) -> Array:
    """Times in UTC, as the clocks of their zone show them."""
    if zone is None:
        return times
    utc = extra("pandas", "a time zone").DatetimeIndex(times, tz="UTC")
    return np.asarray(utc.tz_convert(zone).tz_localize(None))


def _counted(numbers: Array, is_named: bool) -> Iterator[tuple[Array, Array]]:
    """Numbers as times. Row numbers show gaps but no order, since sorting by time shuffles them."""
    is_whole = np.isfinite(numbers).all() and (numbers == np.round(numbers)).all()
    if is_whole and _are_years(numbers // 100):  # 202401
        yield 12 * (numbers // 100) + numbers % 100, numbers
    if is_whole and _are_years(numbers // 10_000):  # 20240131
        codes = numbers.astype(int)
        months = 12 * (codes // 10_000 - 1970) + codes // 100 % 100 - 1
        dates = months.astype("M8[M]").astype("M8[D]") + codes % 100 - 1
        yield from ((times, numbers) for times in (*_working_days(dates), dates))
    times = numbers if is_named or _are_years(numbers) or not is_whole else np.unique(numbers)
    yield times, times


def _are_years(numbers: Array) -> bool:
    """Row numbers seldom stay within this range."""
    return bool(((numbers >= 1000) & (numbers <= 2500)).all())


def _parsed(texts: Array, where: str) -> Iterator[tuple[Array, Array]]:
    """01/02/2024 has two readings. We need only the order and the spacing, so either will do."""
    extra("pandas", "reading dates")
    plain = [_QUARTER.sub(lambda x: f"{x[1]}-{3 * int(x[2]):02}", text) for text in texts.tolist()]
    has_day_first = any(re.match(r"(1[3-9]|2\d|3[01])[-/.]", text) for text in plain)
    for is_day_first in (True,) if has_day_first else (False, True):
        dates = pandas.to_datetime(plain, "coerce", is_day_first, utc=True, format="mixed")
        if (unread := dates.isna() & ~np.isin(texts, ("", "nan", "None"))).any():
            raise InvalidData(
                f"{where} looks like dates, but {some(texts[unread], 3)} cannot be read as "
                "such. Convert them with pandas.to_datetime, giving their format. If they are not "
                f"times, {_AS_THEY_COME}."
            )
        utc = dates.tz_convert(None).to_numpy()
        yield from ((times, texts) for times in (*_working_days(utc), utc))


def _working_days(times: Array) -> list[Array]:
    """Dates counted without weekends, if there is one a day and none falls on a weekend."""
    if times.dtype.kind != "M" or len(np.unique(times[:3].astype("M8[D]"))) < 3:
        return []
    days = times.astype("M8[D]")
    return [np.busday_count(np.datetime64(0, "D"), days)] if np.is_busday(days).all() else []


def _fault(times: Array, shown: Array | pandas.Index, where: str) -> str | None:
    """Why these times are not evenly spaced and rising, if they are not."""
    for row in np.flatnonzero(~np.isfinite(times))[:1]:
        return f"row {row} has no time in {where}. Give it one, or drop it if it is no observation."
    if len(times) < 2:
        return None
    steps = np.diff(times.view(np.int64) if times.dtype.kind in "mM" else times)

    def step(k: np.intp) -> str:
        return f"{_text(shown[int(k)])} is followed by {_text(shown[int(k) + 1])}"

    if steps.min() <= 0 and len(np.unique(times)) < len(times):
        return (
            f"{where} has the same time twice, and {step(np.argmax(steps <= 0))}. If the "
            "rows hold several series, give each its own column. If they differ in month or hour, "
            "make that part of the time."
        )
    if steps.min() < 0:
        return (
            f"the rows must be in order of time, the earliest first, but in {where} "
            f"{step(np.argmax(steps < 0))}. Sort the rows by time, after converting any dates "
            f"that are text. If these are not times, {_AS_THEY_COME}."
        )
    if steps.max() / steps.min() > _UNEVEN:
        return (
            f"the rows must be evenly spaced in time, but in {where} {step(steps.argmin())}, and "
            f"{step(steps.argmax())}. {_UNBROKEN} Only if nothing is missing, as on a market's "
            f"holidays, {_AS_THEY_COME}."
        )
    return None


def _text(time: object) -> str:
    if isinstance(time, np.datetime64):
        return str(np.datetime_as_string(time, "auto"))
    return ", ".join(map(str, time)) if isinstance(time, tuple) else str(time).removesuffix(".0")
