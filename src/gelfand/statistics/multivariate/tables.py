"""Letting tables in: arrays with a row per observation, data frames, and dicts of columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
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
    return Table(*intake.read(array, what))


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
        intake.require_finite(column.array, what)
    return column


def _refuse_text(array: Array, what: str) -> None:
    for text in (value for value in array.ravel().tolist() if isinstance(value, str)):
        raise InvalidData(
            f"{what} holds text, such as {text[:40]!r}. {_NUMBERS_ONLY} If the text stands for "
            "numbers, give the file's reader its separator, decimal mark and missing-value codes."
        ) from None


def _joined(named: dict[str, Any], what: str) -> Table:
    columns = [_column(values, f"column {name!r} of {what}") for name, values in named.items()]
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
        array, field, _ = intake.read(mixed, what)
    precision = np.array([max(column.precision, EPSILON) for column in columns])
    return Table(array, field, precision, tuple(named), indexes[0] if indexes else None)
