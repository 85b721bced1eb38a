"""Values in a formula: floats, exact numbers or a `Factor`, any of which may be missing in a row.

A truth is a factor with the levels False and True. In arithmetic it is 0, 1 or, if missing, NaN.
An array is always a column, or a block of columns. Any other sequence, such as c(1, 2), is a list.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from gelfand.errors import InvalidData, some
from gelfand.formulas.columns import Factor, fractions
from gelfand.numerics.protocol import Array

Learned = dict[str, Any]
"""What a function found in the data of a fit, such as a mean, and applies to new data too."""


@dataclass(frozen=True)
class Rounded:
    """Floats, with a bound on the error of each."""

    values: Array
    error: Array


class Listed(list[object]):
    """An array that is no column, and that another library gets as an array again."""


def bare(value: object) -> Any:
    """The value without a bound on its error."""
    return value.values if isinstance(value, Rounded) else value


def axes(value: object) -> int:
    """1 for a column, 2 for a block of columns, and 0 for anything else."""
    array = value.codes if isinstance(value, Factor) else bare(value)
    return array.ndim if isinstance(array, np.ndarray) else 0


def is_column(value: object) -> bool:
    return axes(value) > 0


def has_labels(value: object) -> bool:
    """Whether it is text or categories, and so no number."""
    return isinstance(value, str) or (isinstance(value, Factor) and not value.is_logical)


def number(value: object) -> Any:
    """The value as numbers."""
    if has_labels(value):
        shown = some(value.present() if isinstance(value, Factor) else [value], 5)
        raise InvalidData(f"it needs numbers, but found text or categories such as {shown}")
    if isinstance(value, Factor):
        return np.where(value.codes < 0, np.nan, value.codes)[()]
    return bare(value)


def is_float(value: object) -> bool:
    return np.asarray(value).dtype.kind == "f"


def floats(value: object) -> Any:
    """The value as float64."""
    return np.asarray(number(value), dtype=np.float64)[()]


def unified(*values: object) -> list[Any]:
    """Numbers that are all exact, or all floats."""
    numbers = [number(value) for value in values]
    if any(map(is_float, numbers)):
        return [floats(value) for value in numbers]
    return [value if isinstance(value, np.ndarray) else fractions(value)[()] for value in numbers]


def plain(value: object) -> Any:
    """An argument as another library expects it: without Fractions or Factors, and a copy."""
    if isinstance(value, list):
        items = [plain(item) for item in value]
        return np.array(items) if isinstance(value, Listed) else items
    if isinstance(value, Factor) and not value.is_logical:
        return value.names
    is_numeric = isinstance(value, np.ndarray | Factor | Rounded | Fraction)
    return floats(value).copy() if is_numeric else value


def gaps(value: object) -> Array:
    """For each row, whether the value is missing."""
    value = bare(value)
    missing = np.asarray(value.codes < 0 if isinstance(value, Factor) else value != value)
    return np.asarray(missing.any(axis=1)) if missing.ndim == 2 else missing


def any_gaps(values: Iterable[object], count: int) -> Array:
    """For each of `count` rows, whether one of the columns among these values is missing."""
    each = (any_gaps(x, count) if type(x) is list else is_column(x) and gaps(x) for x in values)
    return reduce(np.logical_or, each, np.zeros(count, dtype=bool))


def with_gaps(value: Array | Factor | Rounded, rows: Array) -> Any:
    """The value, made missing in these rows."""
    if not rows.any():
        return value
    if isinstance(value, Factor):
        return replace(value, codes=np.where(rows, -1, value.codes))
    if isinstance(value, Rounded):
        return replace(value, values=with_gaps(value.values, rows))
    return np.where(rows, np.nan, value.T).T


def known(value: object) -> Array:
    """The numbers that are not missing."""
    numbers = np.asarray(number(value))
    return np.asarray(numbers[numbers == numbers])


def mean(values: Array) -> Any:
    """With a second pass, as in R, so that the mean of a constant is that constant."""
    first = values.mean()
    return first + (values - first).mean() if abs(first) < np.inf else first
