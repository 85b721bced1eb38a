"""Arithmetic that knows its own rounding, so that sin(pi * t) at whole t is 0 and not 1e-15.

No rule for ranks can tell such noise from a column in small units. But a formula sees the numbers
from which a value is computed, and so it carries a bound on the error beside each: the errors of
the operands times the partial derivatives, and the last place of the result. A value that cancels
to less than its bound is 0.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from gelfand.errors import InvalidData, counted
from gelfand.formulas.values import Rounded, bare, floats, is_float, unified
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array

Slopes = dict[np.ufunc, Callable[..., tuple[Array | int, ...]]]

_CANCELLING: Slopes = {
    **dict.fromkeys([np.add, np.subtract], lambda x, y: (1, 1)),
    **dict.fromkeys([np.sin, np.cos, np.tan], lambda x: (1,)),  # at their zeros
    np.log: lambda x: (1 / x,),
    np.log2: lambda x: (1 / (x * np.log(2)),),
    np.log10: lambda x: (1 / (x * np.log(10)),),
    np.mod: lambda x, y: (1, x // y),
}
SLOPES: Slopes = {
    **_CANCELLING,
    **dict.fromkeys([np.negative, np.absolute], lambda x: (1,)),
    np.multiply: lambda x, y: (y, x),
    np.divide: lambda x, y: (1 / y, x / y / y),
    np.power: lambda x, y: (y * x ** (y - 1), 0),
    np.sqrt: lambda x: (0.5 / np.sqrt(x),),
    np.exp: lambda x: (np.exp(x),),
}
"""Partial derivatives, up to sign. The value of any other function is taken as data are."""


def last_place(x: Array, precision: float = EPSILON) -> Array:
    """The error of a float as given. Whole numbers, such as timestamps, are exact while they fit.

    It is two roundings: one for making a column out of others, and one for undoing that.
    """
    error = np.abs(x) * precision
    return np.asarray(error * ((x != np.rint(x)) | (error > 2)))


def on_floats(function: np.ufunc, *operands: object) -> Any:
    """The same as `with_error`, for a function that has no exact values."""
    return with_error(function, *(x if isinstance(x, Rounded) else floats(x) for x in operands))


def with_error(function: np.ufunc, *operands: object) -> Any:
    """The function of these operands, with a bound on its error unless it is exact."""
    if len(operands) != function.nin:  # NumPy would write its result into the next one
        raise InvalidData(f"{function.__name__} takes {counted(function.nin, 'argument')}")
    args = unified(*operands)
    result = function(*args)
    if function not in SLOPES or not is_float(result):
        return result
    error = last_place(result)
    for x, slope in zip(operands, SLOPES[function](*args), strict=True):
        own = x.error if isinstance(x, Rounded) else last_place(floats(x))
        error = error + np.abs(slope) * own
    error = np.where(np.isfinite(error), error, 0)  # a slope that is infinite says nothing
    size = np.abs(result)
    if function is np.mod:  # remainders lie on a circle, where y is 0 again
        size = np.minimum(size, np.abs(args[1] - result))
    if function in _CANCELLING and (is_noise := size < error).any():
        result, error = np.where(is_noise, 0.0, result)[()], error * ~is_noise
    return Rounded(result, error)


def count_distinct(values: Array) -> int:
    """Values that differ only by rounding count as one."""
    rising = np.unique(values)
    return 1 + int(np.count_nonzero(bare(with_error(np.subtract, rising[1:], rising[:-1]))))
