"""The one reader of tables: a pandas, Polars or Arrow frame, a record array, or a dict of columns.

`Table` finds the columns and what labels the rows. `numbers` gives a table, or an array, as a
matrix. Neither needs an extra.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from os import PathLike
from typing import Any, NamedTuple, NoReturn

import numpy as np

from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData, some
from gelfand.evaluate import intake
from gelfand.frames import aligned, index_of, keys_of
from gelfand.interop.cells import Cells, Coded, Plain, cells_of, spelled
from gelfand.lazy import pandas
from gelfand.numerics.domains import FLOATS
from gelfand.numerics.float64 import EPSILON, MISSING, refuse, require_finite_input
from gelfand.numerics.protocol import Array

# What readers call the column in which a frame's row labels were saved, and one with no header.
_SAVED_LABELS = re.compile(r"|Unnamed: 0(\.\d+)*|__index_level_\d+__|\.\.\.1|rownames")
_NO_HEADER = re.compile(r"|Unnamed: \d+|_duplicated_\d+")
_ROW_NUMBERS = ("index", "level_0")  # from reset_index and with_row_index, or anyone's variable
_TOTAL = re.compile(r"(grand )?totals?:?|sum|all", re.IGNORECASE)
_NUMERAL = re.compile(r"\s*[-+]?[\d.]+([eE][-+]?\d+)?\s*")


def is_table(data: object) -> bool:
    """Whether it has named columns."""
    return keys_of(data) is not None


def series_name(values: object) -> str:
    """The name that a single column carries, if any."""
    name = getattr(values, "name", None)
    return "" if name is None or is_table(values) else spelled(name)


def _is_single(value: object) -> bool:
    return isinstance(value, str) or not (hasattr(value, "__len__") and np.iterable(value))


def _needs_array(values: object) -> bool:
    """Whether it is a column that does not know its length."""
    return isinstance(values, Iterator | Vector) or hasattr(values, "toarray")


def _refuse_unread(data: object, what: str) -> None:
    if isinstance(data, str | PathLike):
        raise InvalidData(f"{what} must be a table, not a name. Read a file with pandas or Polars.")
    if hasattr(data, "collect_schema") and not hasattr(data, "get_column"):
        raise InvalidData(f"{what} is a lazy frame; call its .collect() first")


class Table:
    """Named columns, each read when it is asked for. In a dict, one value is a constant column.

    >>> Table({"Unnamed: 0": [0, 1, 2], " x": [5, 3, 4], "Unnamed: 2": [None] * 3}).names
    ['x']
    """

    def __init__(self, data: Any, what: str = "the data") -> None:
        _refuse_unread(data, what)
        if (keys := keys_of(data)) is None:
            raise InvalidData(
                f"{what} must be a pandas or Polars DataFrame, an Arrow table or a dict of "
                f"columns, not a {type(data).__name__}. For arrays, see least_squares."
            )
        if isinstance(data, Mapping):
            unsized = [key for key in keys if _needs_array(data[key])]
            data = {**data, **{key: intake.as_array(data[key], repr(key)) for key in unsized}}
        spellings = list(map(spelled, keys))
        self._keys, self._counts = dict(zip(spellings, keys, strict=True)), Counter(spellings)
        self._data, self.what = data, what
        self.rows = index_of(data)
        """A pandas index, if the table or a column that was read has one."""
        self._length = None if isinstance(data, Mapping) else len(data)

    def __contains__(self, name: str) -> bool:
        return name in self._keys

    def __len__(self) -> int:
        if self._length is None:
            sizes = (len(x) for x in self._data.values() if not _is_single(x))
            self._length = next(sizes, int(bool(self._keys)))
        return self._length

    @cached_property
    def names(self) -> list[str]:
        """Those of the variables: all columns but saved row labels, and the empty nameless ones."""
        padding = filter(self._is_padding, filter(_NO_HEADER.fullmatch, self._keys))
        others = {*self.saved_labels, *padding}
        return [name for name in self._keys if name not in others]

    @cached_property
    def saved_labels(self) -> list[str]:
        """The columns in which the row labels were written when the frame was saved."""
        suspects = [k for k in self._keys if k in _ROW_NUMBERS or _SAVED_LABELS.fullmatch(k)]
        return [k for k in suspects if len(self._keys) > 1 and self._labels_rows(k)]

    def _labels_rows(self, name: str) -> bool:
        if self._counts[name] > 1 or self._is_padding(name):
            return False
        column = self._peek(name)
        if isinstance(column, Coded) or column.is_dated:
            return name not in _ROW_NUMBERS and (bool(name) or next(iter(self._keys)) == "")
        if column.missing.any() or not all(type(x) is int for x in column.present[:1].tolist()):
            return False
        found = np.sort(column.present.astype(float))
        if name in _ROW_NUMBERS:
            return np.array_equal(found, np.arange(len(found)))
        return bool((np.diff(found) > 0).all())

    def _is_padding(self, name: str) -> bool:
        """Whether it is what a separator at the end of each line leaves."""
        is_nameless = _NO_HEADER.fullmatch(name) and self._counts[name] == 1
        return bool(is_nameless) and _is_empty(self._peek(name))

    def _given(self, name: str) -> Any:
        if self._counts[name] > 1:
            raise InvalidData(
                f"{self.what} has {self._counts[name]} columns named {name!r}; rename or drop some"
            )
        return self._data[self._keys[name]]

    def _peek(self, name: str) -> Cells:
        """A column, with no regard to the others."""
        values = self._given(name)
        return cells_of([values] if _is_single(values) else values, f"column {name!r}")

    def cells(self, name: str) -> Cells:
        """The column of this name."""
        if name not in self:
            raise InvalidData(f"{self.what} lack {name!r}; their columns are {some(self.names)}")
        if _SAVED_LABELS.fullmatch(name) and name in self.names and len(self._keys) > 1:
            raise InvalidData(
                f"column {name!r} has no header, and may hold row labels that were saved with the "
                "file. If so drop it, and if it is a variable give it a name."
            )
        values = self._given(name)
        values = [values] * len(self) if _is_single(values) else values
        if index_of(values) is not None:  # Matching labels would silently drop its other rows.
            self._require_length(len(values), name)
        return self.cells_beside(values, name)

    def cells_beside(self, values: object, name: str) -> Cells:
        """Any values as a column of this table, matched by label if they have labels."""
        self.rows = index_of(values) if self.rows is None else self.rows
        column = cells_of(aligned(values, self.rows, repr(name)), f"column {name!r}")
        rows = column.codes if isinstance(column, Coded) else column.missing
        self._require_length(len(rows), name)
        return column

    def _require_length(self, length: int, name: str) -> None:
        self._length = length if self._length is None else self._length
        if length != self._length:
            raise InvalidData(
                f"the columns differ in length: {name!r} has {length} rows, but the other data "
                f"have {self._length}"
            )

    def numbers(self, names: Sequence[str], exact: bool = False) -> Numbers:
        """These columns side by side. With `exact`, a float is the decimal that it prints as."""
        if not names:
            return Numbers(np.zeros((len(self), 0)), None, (), self.rows)
        self.refuse_totals()
        columns: list[intake.Entries] = []
        if (matrix := self._block(names)) is None:
            columns = [
                _numeric(self.cells(spelled(name)), f"column {name!r} of {self.what}", exact)
                for name in names
            ]
            matrix = _side_by_side([column.array for column in columns])
        # With under 5 parts or one column it may be chance, or a design: a, b, and both together.
        if len(names) > 1 and all(_ends_in_its_sum(column, 5, 1e-9) for column in matrix.T):
            raise self._total(names[0])
        precisions = if_coarse([column.precision for column in columns])
        return Numbers(matrix, precisions, tuple(names), self.rows)

    def _block(self, names: Sequence[str]) -> Array | None:
        """A pandas frame that is all good floats, with no need to look at each column."""
        frame = self._data
        if index_of(frame) is None or set(frame.dtypes) != {np.dtype(float)}:
            return None
        is_whole = list(names) == list(self._counts.elements()) == list(self._keys)
        if not is_whole or any(map(_SAVED_LABELS.fullmatch, names)):
            return None
        block: Array = frame.to_numpy()
        return block if np.isfinite(block).all() else None

    def refuse_totals(self) -> None:
        """Refuse a last row that is called a total, by its label or an early cell, and is one."""
        if self._length == 0 or max(self._counts.values(), default=0) > 1:
            return
        if any(isinstance(cell, str) and _TOTAL.fullmatch(cell.strip()) for cell in self._ends()):
            for name in self.names:
                column = self._peek(name)
                # The parts may have been rounded for the file after they were added.
                if isinstance(column, Plain) and _ends_in_its_sum(column.present, 2, 1e-3):
                    raise self._total(name)

    def _ends(self) -> list[object]:
        """The label of the last row, and its first few cells."""
        if index_of(self._data) is not None:
            texts = [k for k, dtype in enumerate(self._data.dtypes.array[:4]) if dtype.kind in "OU"]
            return [self._data.index[-1], *(self._data.iat[-1, k] for k in texts)]
        return [_last(self._given(name)) for name in list(self._keys)[:4]]

    def _total(self, name: str) -> InvalidData:
        return InvalidData(
            f"the last row of {self.what} is the total of the others, as in column {name!r}. "
            "Leave it out. If it is an observation, relabel it, or pass an array."
        )


def _ends_in_its_sum(values: Array, least: int, tolerance: float) -> bool:
    """Whether the last number is the sum of the others, at least so many of which are not 0."""
    if values.dtype.kind not in "iufO" or not len(values):
        return False
    with suppress(TypeError, OverflowError), np.errstate(all="ignore"):
        parts, last = values[:-1].astype(float, copy=False), float(values[-1])
        is_sum = abs(parts.sum(where=parts == parts) - last) < tolerance * abs(last)
        return bool(is_sum and np.count_nonzero(parts) >= least)
    return False


def _last(values: Any) -> object:
    is_column = isinstance(values, Sequence) or hasattr(values, "__array__")
    if not is_column or _is_single(values) or is_table(values) or not len(values):
        return None
    last = getattr(values, "iloc", values)[-1]
    return last.as_py() if hasattr(last, "as_py") else last


def _is_empty(column: Cells) -> bool:
    if isinstance(column, Coded):
        return not any(map(spelled, column.values))
    return all(x is None or (isinstance(x, float | np.floating) and x != x) for x in column.present)


class Numbers(NamedTuple):
    """A matrix or one flat column. It may be the caller's own array, not yet checked for NaN."""

    values: Array
    precisions: Array | None = None
    """Of each column, if their common type hides it."""
    columns: tuple[str, ...] | None = None
    rows: pandas.Index | None = None


def numbers(
    data: object, what: str, wanted: Sequence[str] | None = None, exact: bool = False
) -> Numbers:
    """The entries of an array, a column or a table. Of a table, its variables or those `wanted`.

    >>> numbers({"a": [1.0, 2.0], "b": ["x", "y"]}, "the data", ["a"]).values.tolist()
    [[1.0], [2.0]]
    """
    if type(data) is np.ndarray and not data.dtype.names:
        return Numbers(data)
    _refuse_unread(data, what)
    if is_table(data):
        table = Table(data, what)
        return table.numbers(table.names if wanted is None else wanted, exact)
    if hasattr(data, "is_null") or hasattr(data, "isna"):
        return Numbers(_numeric(cells_of(data, what), what, exact).array, rows=index_of(data))
    return Numbers(intake.as_array(data, what))


def if_coarse(precisions: Sequence[float]) -> Array | None:
    """The precisions of some columns, unless all are that of float64."""
    return np.array(precisions) if max(precisions, default=EPSILON) > EPSILON else None


def _side_by_side(columns: Sequence[Array]) -> Array:
    """A matrix from its columns. They stay objects if float64 would lose a digit."""
    if len({column.dtype for column in columns}) == 1:
        return np.array(columns).T
    among_floats = any(column.dtype.kind == "f" for column in columns)

    def fits(column: Array) -> bool:
        if intake.has_large_integers(column):
            return among_floats and column.astype(float).tolist() == column.tolist()
        return column.dtype.kind in "biuf"

    if all(map(fits, columns)):
        return np.array(columns, dtype=float).T
    return np.array([list(column) for column in columns], dtype=object).T


def _numeric(column: Cells, what: str, exact: bool) -> intake.Entries:
    """Its values, if all are there and are finite numbers. An array of them keeps its type."""
    if isinstance(column, Coded):
        _refuse_labels(column, what)
    array, missing = column.present, column.missing
    if array.dtype.kind in "mM":
        raise InvalidData(
            f"{what} holds dates or durations. Leave it out if it labels the rows; if it is a "
            "variable, convert it to numbers of some unit."
        )
    if len(missing) and _is_empty(column):
        raise InvalidData(f"{what} is empty: every value is missing. Drop that column.")
    for row in np.flatnonzero(missing)[:1]:
        refuse(what, [row], "is missing", MISSING)
    if exact or array.dtype.kind not in "biuf":
        return intake.read(array, what, exact=exact)
    if array.dtype.kind == "f":
        require_finite_input(array, what)
    return intake.Entries(array, FLOATS, intake.precision_of(array.dtype))


def _refuse_labels(column: Coded, what: str) -> NoReturn:
    if column.declared:
        raise InvalidData(f"{what} holds categories, not numbers. Select the numeric columns.")
    # One stray word makes a reader keep a whole column as text, so show that word.
    texts = [x for x in column.values if isinstance(x, str)] or [""]
    text = min((x for x in texts if not _NUMERAL.fullmatch(x)), default=texts[0])
    raise InvalidData(
        f"{what} holds text, such as {text[:40]!r}. If it should hold numbers, tell the file's "
        "reader the separator, header row, decimal and thousands marks, and codes for missing "
        "values. If it labels the rows, leave it out or make it the frame's index."
    )
