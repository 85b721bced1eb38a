"""All that is asked of a data frame itself: its columns, and the labels of its rows.

A frame is known by its own methods, so no library of frames is imported to recognize one.
`interop.tables` reads the values of a table through these functions.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, TypeGuard

from gelfand.errors import InvalidData, MissingExtra, some
from gelfand.lazy import pandas


def extra(module: str, user: str) -> ModuleType:
    """A module of the `frames` extra."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtra(f"{user} needs {module}", "frames") from error


def is_pandas(values: object) -> TypeGuard[pandas.Series | pandas.DataFrame]:
    """Whether it is a series or a frame of pandas', the only ones whose rows have labels."""
    return hasattr(values, "iloc") and not isinstance(values, type)


def index_of(values: object) -> pandas.Index | None:
    """The row labels of a pandas object, or None."""
    return values.index if is_pandas(values) else None


def keys_of(data: Any) -> list[Hashable] | None:
    """The keys of its columns, if it is a table."""
    if isinstance(data, Mapping):
        return list(data)
    if hasattr(type(data), "column_names"):  # Arrow
        return list(data.column_names)
    if hasattr(type(data), "get_column"):  # Polars
        return list(data.columns)
    if is_pandas(data):
        return list(data.columns.tolist()) if data.ndim == 2 else None
    fields = getattr(getattr(data, "dtype", None), "names", None)
    return list(fields) if fields else None


def columns_of(frame: Any) -> list[object]:
    """The columns of a frame in their order, even if their keys repeat."""
    if is_pandas(frame):
        return [column for _, column in frame.items()]
    return list(frame.iter_columns() if hasattr(frame, "iter_columns") else frame.columns)


def aligned(values: Any, rows: pandas.Index | None, what: str) -> Any:
    """A pandas object with its rows in the order of these labels. Anything else is as it was."""
    own = index_of(values)
    if own is None or rows is None or own.equals(rows):
        return values
    fix = "Give them the same index. Only if the rows are in the same order, pass .to_numpy()."
    if not (own.is_unique and rows.is_unique):
        raise InvalidData(f"{what} cannot be matched to the data, since labels repeat. {fix}")
    places = own.get_indexer(rows)
    if (places < 0).any():
        raise InvalidData(f"no row of {what} has the label {some(rows[places < 0])}. {fix}")
    return values.iloc[places]


def unshuffled(values: Any, rows: Sequence[str] | None, columns: Sequence[str] | None) -> object:
    """A series or a frame, with each axis that has just the labels given put in their order."""
    if columns and hasattr(values, "columns") and _is_shuffled(keys_of(values), columns):
        is_arrow = hasattr(type(values), "column_names")
        values = values.select(list(columns)) if is_arrow else values[list(columns)]
    return values.loc[list(rows)] if rows and _is_shuffled(index_of(values), rows) else values


def _is_shuffled(given: Collection[Hashable] | None, labels: Sequence[str]) -> bool:
    if given is None or len(given) != len(labels) or list(given) == list(labels):
        return False
    return set(given) == set(labels) and len(set(labels)) == len(labels)
