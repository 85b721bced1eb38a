"""Functions that are not the formula's own: the caller's, NumPy's, and the methods of a column.

Such a function may look at a whole column, as a z-score or a running sum does. On new rows it then
computes another variable than it did in the fit, and a prediction from that would mean nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeGuard

import numpy as np

from gelfand.errors import InvalidData
from gelfand.formulas.columns import Factor, untimed
from gelfand.formulas.values import (
    Listed,
    any_gaps,
    floats,
    has_labels,
    is_column,
    plain,
    with_gaps,
)
from gelfand.interop.cells import cells_of
from gelfand.numerics.protocol import Array

_SAME = 2.0**-40
"""Values of one function agree to this share of their size: vector code may round otherwise."""


def _is_array(value: object) -> TypeGuard[Array]:
    return hasattr(value, "__array__") and np.ndim(value) > 0


def has_rows(value: object, count: int) -> TypeGuard[Array]:
    """Whether it is an array or a series with so many rows."""
    return _is_array(value) and len(value) == count


def taken_in(value: object, count: int) -> Any:
    """What came from outside. Columns are read as the frame's are."""
    if has_rows(value, count) and np.ndim(value) > 1:
        return floats(value)
    if has_rows(value, count):
        return untimed(cells_of(value, "column 'the result'"), "the result").values
    return Listed(np.asarray(value).tolist()) if _is_array(value) else value


@dataclass
class Call:
    """A function with its arguments, on a table of `count` rows."""

    function: Callable[..., object]
    args: list[object]
    options: dict[str, object]
    count: int

    @property
    def inputs(self) -> list[object]:
        return [*self.args, *self.options.values()]

    def result(self) -> Any:
        options = {key: plain(value) for key, value in self.options.items()}
        found = self.function(*plain(self.args), **options)
        found = taken_in(np.array(found) if isinstance(found, list) else found, self.count)
        return with_gaps(found, any_gaps(self.inputs, self.count)) if is_column(found) else found

    def require_row_by_row(
        self, result: object, old_inputs: list[object], old_result: Array | Factor
    ) -> None:
        """Shuffled among the rows of the fit, old and new rows must each keep their value."""
        count = len(old_result) + self.count
        shuffled = np.random.default_rng(0).permutation(count)
        for order in (shuffled, shuffled[::-1]):  # so that each row comes before each other once
            mixed, k = _mixed(old_inputs, self.inputs, order), len(self.args)
            options = dict(zip(self.options, mixed[k:], strict=True))
            found = Call(self.function, mixed[:k], options, count).result()
            if not (is_column(result) and _agree(found, _mixed(old_result, result, order))):
                raise InvalidData(
                    "its value in a row depends on the other rows, so in new data it would not be "
                    "the variable of the fit. Fit it as a column, and compute that column for new "
                    "rows with the constants and the history of the fit's data. To standardize, "
                    "use scale(x), which does so."
                )


def _mixed(old: Any, new: object, order: Array) -> Any:
    if type(new) is list:
        return [_mixed(a, b, order) for a, b in zip(old, new, strict=True)]
    if not is_column(new):
        return new
    both = np.concatenate([plain(old), plain(new)])[order]
    return Factor.of(both) if has_labels(old) else both


def _agree(found: object, wanted: object) -> bool:
    a, b = plain(found), plain(wanted)
    if np.shape(a) != np.shape(b) or has_labels(found) or has_labels(wanted):
        return np.array_equal(a, b)
    return np.allclose(a, b, 0, _SAME * abs(b[np.isfinite(b)]).max(initial=0), equal_nan=True)
