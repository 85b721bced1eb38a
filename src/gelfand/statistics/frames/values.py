"""Values in a formula: floats, exact numbers or a `Factor`, any of which may be missing in a row.

A truth is a factor with the levels False and True. In arithmetic it is 0, 1 or, if missing, NaN.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from gelfand.backends.protocol import Array
from gelfand.errors import InvalidData
from gelfand.statistics.frames.columns import Factor, fractions
from gelfand.statistics.layout import some

Learned = dict[str, Any]
"""What a function found in the data of a fit, such as a mean, and applies to new data too."""


def has_labels(value: Any) -> bool:
    """Whether it is text or categories, and so no number."""
    return isinstance(value, str) or (isinstance(value, Factor) and not value.is_logical)


def number(value: Any) -> Any:
    """The value as numbers."""
    if has_labels(value):
        shown = some(value.present() if isinstance(value, Factor) else [value], 5)
        raise InvalidData(f"it needs numbers, but found text or categories such as {shown}")
    return np.where(value.codes < 0, np.nan, value.codes) if isinstance(value, Factor) else value


def is_float(value: Any) -> bool:
    return np.asarray(value).dtype.kind == "f"


def floats(value: Any) -> Any:
    """The value as float64."""
    return np.asarray(number(value), dtype=np.float64)[()]


def alike(*values: Any) -> list[Any]:
    """Numbers that are all exact, or all floats."""
    numbers = [number(value) for value in values]
    if any(map(is_float, numbers)):
        return [floats(value) for value in numbers]
    return [value if isinstance(value, np.ndarray) else fractions(value)[()] for value in numbers]


def plain(value: Any) -> Any:
    """An argument as another library expects it: without Fractions or Factors."""
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, Factor) and not value.is_logical:
        return value.names
    is_numeric = isinstance(value, np.ndarray | Factor) or hasattr(value, "limit_denominator")
    return floats(value) if is_numeric else value


def gaps(value: Any) -> Array:
    """For each row, whether the value is missing."""
    missing = np.asarray(value.codes < 0 if isinstance(value, Factor) else value != value)
    return np.asarray(missing.any(axis=1)) if missing.ndim == 2 else missing


def with_gaps(value: Any, rows: Array) -> Any:
    """The value, made missing in these rows."""
    if not rows.any():
        return value
    if isinstance(value, Factor):
        return replace(value, codes=np.where(rows, -1, value.codes))
    return np.where(rows, np.nan, value.T).T


def known(value: Any) -> Array:
    """The numbers that are not missing."""
    numbers = np.asarray(number(value))
    return np.asarray(numbers[numbers == numbers])


def negation(value: Any) -> Factor:
    return Factor.logical(floats(value) == 0, gaps(value))


def conjunction(a: Any, b: Any) -> Factor:
    """False if either is, even where the other is missing."""
    is_false = (floats(a) == 0) | (floats(b) == 0)
    return Factor.logical(~is_false, ~is_false & (gaps(a) | gaps(b)))


def disjunction(a: Any, b: Any) -> Factor:
    return negation(conjunction(negation(a), negation(b)))
