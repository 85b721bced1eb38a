"""Letting tables in: arrays with a row per observation, data frames, and dicts of columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from gelfand.backends import intake
from gelfand.backends.protocol import Array
from gelfand.errors import InvalidData
from gelfand.statistics.layout import by_name, index_of
from gelfand.terms.nodes import EPSILON, Field


class Table(NamedTuple):
    """Numbers with their labels. Floats may be the caller's own array, not yet checked for NaN."""

    array: Array
    field: Field
    precision: float | Array
    """Of all the columns, or of each."""
    columns: tuple[str, ...] | None = None
    rows: Any = None
    """A pandas index, if there was one."""


def read(data: Any, what: str, wanted: Sequence[str] | None = None) -> Table:
    """A table, or one column as a flat array. Of named columns, only those `wanted` are read.

    >>> read({"a": [1.0, 2.0], "b": ["x", "y"]}, "the data", ["a"]).array.tolist()
    [[1.0], [2.0]]
    """
    if isinstance(data, str | PathLike):
        raise InvalidData(f"{what} must be a table, not a name. Read a file with pandas or Polars.")
    if (whole := _float_frame(data, wanted)) is not None:
        return whole
    named = _named_columns(data, what)
    if named is None:
        table = _plain(data, what)
        if table.array.ndim not in (1, 2):
            raise InvalidData(
                f"{what} must have a row per observation and a column per variable, "
                f"not shape {table.array.shape}"
            )
        return table._replace(rows=index_of(data))
    chosen = {name: named[name] for name in by_name(wanted, named)} if wanted else named
    return _joined(chosen, what)


def as_rows(data: Any, width: int, names: Sequence[str] | None) -> Any:
    """One observation of several variables as a table of one row. A table stays as it is."""
    is_series = index_of(data) is not None and data.ndim == 1
    if isinstance(data, Mapping) or (is_series and names and width > 1):
        is_row = any(intake.is_number(value) for _, value in data.items())
        return {name: [value] for name, value in data.items()} if is_row else data
    is_flat = isinstance(data, list | tuple) or getattr(data, "ndim", None) == 1
    is_row = is_flat and width > 1 and len(data) == width and all(map(intake.is_number, data))
    return [data] if is_row else data


def _float_frame(data: Any, wanted: Sequence[str] | None) -> Table | None:
    """A pandas frame that is one block of good floats, with no need to look at each column."""
    if index_of(data) is None or data.ndim != 2 or set(data.dtypes) != {np.dtype(float)}:
        return None
    names, array = tuple(map(str, data.columns)), data.to_numpy()
    is_named = len(set(names) - set(_NAMELESS)) == len(names) and names == (wanted or names)
    is_good = is_named and np.isfinite(array).all()
    return Table(array, Field.FLOAT, EPSILON, names, data.index) if is_good else None


def _named_columns(data: Any, what: str) -> dict[str, Any] | None:
    if hasattr(data, "collect_schema") and not hasattr(data, "iter_columns"):
        raise InvalidData(f"{what} is a lazy frame; call its .collect() first")
    if hasattr(data, "iter_columns"):
        pairs = [(column.name, column) for column in data.iter_columns()]
    elif isinstance(data, Mapping) or (hasattr(data, "columns") and hasattr(data, "items")):
        pairs = [(str(name), column) for name, column in data.items()]
    elif names := getattr(getattr(data, "dtype", None), "names", None):
        pairs = [(name, data[name]) for name in names]
    else:
        return None
    if not pairs:
        raise InvalidData(f"{what} has no columns")
    for name, count in Counter(name for name, _ in pairs).most_common(1):
        if count > 1:
            raise InvalidData(f"{what} has {count} columns named {name!r}; rename or drop some")
    return dict(pairs)


def _plain(values: Any, what: str) -> Table:
    if str(getattr(values, "dtype", "")) == "category":
        raise InvalidData(f"{what} holds categories, not numbers. {_NUMBERS_ONLY}")
    array = intake.as_array(values, what)
    if array.dtype.char in "fd":
        return Table(array, Field.FLOAT, intake.precision_of(array.dtype))
    entries = intake.read(array, what)
    return Table(entries.array, entries.field, entries.precision)


_NAMELESS = ("", "Unnamed: 0")  # what Polars and pandas call a first column with no header
_NUMERAL = re.compile(r"\s*[-+]?[\d.]+([eE][-+]?\d+)?\s*")
_NUMBERS_ONLY = "Select the numeric columns; one that names the rows can be the frame's index."


def _column(values: Any, what: str) -> Table:
    try:
        column = _plain(values, what)
    except InvalidData:
        _refuse_text(intake.as_array(values, what), what)
        raise
    if column.array.ndim != 1:
        raise InvalidData(f"{what} must be a list of numbers, not of shape {column.array.shape}")
    if column.field is Field.FLOAT:
        if column.array.size and np.isnan(column.array).all():
            raise InvalidData(f"{what} is empty: every value is missing. Drop that column.")
        intake.require_finite(column.array, what)
    return column


def _refuse_text(array: Array, what: str) -> None:
    texts = [value for value in array.ravel().tolist() if isinstance(value, str)]
    if texts:
        # One stray word makes a reader keep a whole column as text, so show that word.
        text = next((text for text in texts if not _NUMERAL.fullmatch(text)), texts[0])
        raise InvalidData(
            f"{what} holds text, such as {text[:40]!r}. {_NUMBERS_ONLY} If it should hold numbers, "
            "tell the file's reader the separator, header row, decimal and thousands marks, and "
            "codes for missing values."
        ) from None


def _joined(named: dict[str, Any], what: str) -> Table:
    columns = [_column(values, f"column {name!r} of {what}") for name, values in named.items()]
    for name, column in zip(named, columns, strict=True):
        if name in _NAMELESS and len(named) > 1 and (np.diff(column.array) > 0).all():
            raise InvalidData(
                f"column {name!r} of {what} looks like row numbers that were saved with the file. "
                "Drop it or make it the index, or give it a name if it is a variable."
            )
    lengths = {len(column.array): name for name, column in zip(named, columns, strict=True)}
    if len(lengths) > 1:
        sizes = ", ".join(f"{name!r} has {length}" for length, name in lengths.items())
        raise InvalidData(f"the columns of {what} differ in length: {sizes}")
    indexes = [index for index in map(index_of, named.values()) if index is not None]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise InvalidData(f"the columns of {what} label their rows differently; make a frame")
    if all(column.field is Field.FLOAT for column in columns):
        array, field = np.array([column.array for column in columns]).T, Field.FLOAT
    else:
        mixed = np.array([column.array.astype(object) for column in columns]).T
        array, field, *_ = intake.read(mixed, what)
    precision = np.array([max(column.precision, EPSILON) for column in columns])
    return Table(array, field, precision, tuple(named), indexes[0] if indexes else None)
