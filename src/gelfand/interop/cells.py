"""One column, out of pandas, Polars, Arrow, NumPy or a list, and into plain arrays.

No such library is imported: a column is asked only through its own methods.
"""

from __future__ import annotations

import datetime
import unicodedata
from collections import defaultdict
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gelfand.errors import InvalidData
from gelfand.evaluate import intake
from gelfand.numerics.protocol import Array

Zone: TypeAlias = datetime.tzinfo | str | None


class Plain(NamedTuple):
    """The numbers, times or objects that are present, and the rows that are marked as missing.

    A NaN, NaT or None may still be among them. Times with a `zone` are in UTC, and a `period` is
    given by its start.
    """

    present: Array
    missing: Array
    zone: Zone = None
    period: str | None = None

    @property
    def is_dated(self) -> bool:
        """Whether it holds dates or times of day."""
        is_date = any(isinstance(x, datetime.date | datetime.time) for x in self.present[:1])
        return is_date or self.present.dtype.kind == "M"


class Coded(NamedTuple):
    """Text or categories: for each row the position of its value, or −1."""

    codes: Array
    values: list[object]
    declared: bool = False
    """Whether its type says that these are categories."""
    in_order: bool = False
    """Whether someone chose the order of the values."""


Cells = Plain | Coded


def spelled(name: object) -> str:
    """Text without the spaces around it, which files have after commas, and with joined accents."""
    return unicodedata.normalize("NFC", str(name)).strip()


def cells_of(values: object, what: str) -> Cells:
    """The contents of a column."""
    if hasattr(type(values), "columns") or type(values).__name__ == "Expr":
        raise InvalidData(f"{what} must have one value a row, but is a {type(values).__name__}")
    if hasattr(values, "to_physical"):
        found = _from_polars(values)
    elif hasattr(values, "is_null") and hasattr(values, "type"):
        found = _from_arrow(values)
    elif hasattr(getattr(values, "dtype", None), "na_value"):
        found = _from_pandas(getattr(values, "array", values))
    else:
        found = _from_array(values, what)
    if isinstance(found, Plain):
        if found.present.ndim != 1:
            raise InvalidData(f"{what} must have one value a row, not shape {found.present.shape}")
        found = _text_coded(found, what)
    return _unpadded(found) if isinstance(found, Coded) and not found.declared else found


def _from_polars(series: Any) -> Cells:
    kind = type(series.dtype).__name__
    if kind in ("String", "Categorical"):
        distinct = series.drop_nulls().unique().cast(str)
        codes = series.cast(str).replace_strict(distinct, range(len(distinct)), default=-1)
        return Coded(codes.cast(int).to_numpy(), distinct.to_list(), kind == "Categorical")
    if kind == "Enum":
        codes = series.to_physical().cast(int).fill_null(-1).to_numpy()
        return Coded(codes, series.dtype.categories.to_list(), declared=True, in_order=True)
    present, missing = series, np.zeros(len(series), dtype=bool)
    if series.null_count():
        present, missing = series.drop_nulls(), series.is_null().to_numpy()
    array = np.array(list(present), object) if kind.endswith("Int128") else present.to_numpy()
    return Plain(array, missing, getattr(series.dtype, "time_zone", None))


def _from_arrow(array: Any) -> Cells:
    is_dictionary = hasattr(array.type, "index_type")
    if not is_dictionary and "string" not in str(array.type).partition("<")[0]:
        present, missing = (
            part.to_numpy(zero_copy_only=False) for part in (array.drop_null(), array.is_null())
        )
        return Plain(present, missing, getattr(array.type, "tz", None))
    array = array if is_dictionary else array.dictionary_encode()
    array = array.combine_chunks() if hasattr(array, "chunks") else array
    codes = array.indices.cast("int64").fill_null(-1).to_numpy()
    found = Coded(codes, array.dictionary.to_pylist(), is_dictionary, array.type.ordered)
    return _without_missing(found)


def _from_pandas(array: Any) -> Cells:
    dtype = array.dtype
    if hasattr(dtype, "pyarrow_dtype"):
        return _from_arrow(array.__arrow_array__())
    if dtype.name == "category":
        return Coded(array.codes, list(array.categories), declared=True, in_order=True)
    if dtype.type is str:
        codes, distinct = array.factorize()
        return Coded(codes, distinct.tolist())
    present, missing = array.dropna(), np.asarray(array.isna())
    if zone := getattr(dtype, "tz", None):
        return Plain(np.asarray(present.tz_convert(None)), missing, zone)
    if hasattr(present, "to_timestamp"):
        return Plain(np.asarray(present.to_timestamp()), missing, period=present.freqstr)
    return Plain(np.asarray(present), missing)


def _from_array(values: object, what: str) -> Plain:
    if isinstance(values, np.ma.MaskedArray) and values.ndim == 1:
        return Plain(values.compressed(), np.ma.getmaskarray(values))
    array = intake.as_array(values, what)
    return Plain(array, np.zeros(array.shape[:1], dtype=bool))


def _text_coded(column: Plain, what: str) -> Cells:
    """A column with any text in it, by its distinct values. Any other stays as it is."""
    if column.present.dtype.kind not in "OUT":
        return column
    items = column.present.tolist()
    kinds = set(map(type, items if column.present.dtype == object else items[:1]))
    if not any(issubclass(kind, str) for kind in kinds):
        return column
    places, codes = defaultdict[object, int](count().__next__), np.full(len(column.missing), -1)
    try:
        codes[~column.missing] = np.fromiter(map(places.__getitem__, items), int, len(items))
    except TypeError:
        raise InvalidData(f"{what} must have one value a row, but has lists among text") from None
    return _without_missing(Coded(codes, list(places)))


def _without_missing(column: Coded) -> Coded:
    """None, NaN and pandas' NA are no values."""
    kept = [x is not None and type(x).__name__ != "NAType" and x == x for x in column.values]
    if all(kept):
        return column
    moves = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
    values = [x for x, is_kept in zip(column.values, kept, strict=True) if is_kept]
    return column._replace(codes=moves[column.codes], values=values)


def _unpadded(text: Coded) -> Cells:
    """Numerals with spaces around them are numbers, which only the spaces hid from a reader."""
    with suppress(ValueError):
        numbers = np.fromiter((float(spelled(x) or "nan") for x in text.values), float)
        missing = text.codes < 0
        is_padded = any(isinstance(x, str) and x != x.strip() for x in text.values)
        if is_padded and not (abs(numbers) >= 2**53).any():  # Longer integers would lose digits.
            return Plain(numbers[text.codes[~missing]], missing)
    return text


def spread(present: Array, missing: Array) -> Array:
    """A value for each row, with NaN or NaT in the missing ones."""
    if not missing.any():
        return present
    blank = "NaT" if present.dtype.kind in "mM" else np.nan
    whole = np.full(len(missing), blank, dtype=present.dtype)
    whole[~missing] = present
    return whole
