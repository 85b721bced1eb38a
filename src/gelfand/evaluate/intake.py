"""Letting numbers in: checked, copied, and sorted into exact and float.

Python ints, fractions, decimals and SymPy expressions are exact. Floats and numeric arrays are
float64, except integers too large for that, which stay exact.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from math import isfinite, prod
from operator import length_hint
from typing import Any, NamedTuple

import numpy as np

from gelfand import frames
from gelfand.errors import InvalidData, TooLarge
from gelfand.lazy import Expr, sympy
from gelfand.numerics.domains import FLOATS, RATIONALS, Domain, join, narrowest, require_room
from gelfand.numerics.float64 import EPSILON, MISSING, refuse, require_finite_input
from gelfand.numerics.protocol import Array, Conditions
from gelfand.numerics.symbols import witness
from gelfand.numerics.symbols.guard import guarded
from gelfand.numerics.symbols.internals import bits_of
from gelfand.terms.legs import Legs, shape
from gelfand.terms.nodes import Data

MAX_SPARSE = 2**27  # entries: 1 GiB, once it is stored in full
_EXACT_INTEGERS = 2**53  # Up to here float64 holds every integer.
_REAL = "Spaces are real: pass real and imaginary parts as separate coordinates."


class Entries(NamedTuple):
    """A private array of checked entries."""

    array: Array
    domain: Domain
    precision: float = EPSILON
    conditions: Conditions = frozenset()

    def on(self, legs: Legs) -> Data:
        """These entries, in row-major order, as a term."""
        require_room(shape(legs), self.domain, self.array.size)
        array = self.array.reshape(shape(legs))
        return Data(array, legs, self.domain, self.conditions, self.precision)


def is_sympy(value: object) -> bool:
    """Whether it is a SymPy object, found without loading SymPy."""
    return "sympy" in sys.modules and isinstance(value, sympy.Basic)


def is_number(value: object) -> bool:
    """Whether it claims to be a scalar. `read` says whether it is a good one."""
    if isinstance(value, int | float | complex | Fraction | Decimal | np.number | np.bool_):
        return True
    if isinstance(value, np.ndarray):
        return value.ndim == 0
    is_scalar = is_sympy(value) and getattr(value, "is_scalar", False)
    return is_scalar and not getattr(value, "is_Matrix", False)


def holds(number: Expr, fact: str) -> bool | None:
    """Whether a number is "positive", "nonnegative" or "negative". Of a SymPy expression any such
    fact may be asked, and None says that it is not known."""
    if is_sympy(number):
        return witness.holds(number, fact)
    return bool({"positive": number > 0, "nonnegative": number >= 0, "negative": number < 0}[fact])


def as_array(values: Any, what: str) -> Array:
    """An array over the caller's values, neither copied nor checked entry by entry."""
    if isinstance(values, type):
        raise InvalidData(f"{what} is the class {values.__name__} itself; call it with the data")
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):
        if np.ma.is_masked(values):
            place = np.argwhere(np.ma.getmaskarray(values))[0]
            refuse(what, place, "is masked", MISSING)
        return np.asarray(values.data)
    if hasattr(values, "as_entry"):  # one of our own vectors
        return np.asarray(values, dtype=values.term.facts.domain.dtype)
    if hasattr(values, "toarray"):
        if prod(values.shape) > MAX_SPARSE:
            raise TooLarge(
                f"sparse matrices are stored in full, up to {MAX_SPARSE:,} entries counting zeros, "
                f"and this one has shape {values.shape}. Use scipy.sparse.linalg for larger ones."
            )
        return np.asarray(values.toarray())
    if hasattr(values, "as_explicit") and all(sympy.sympify(d).is_Integer for d in values.shape):
        return np.array(values.as_explicit().tolist(), dtype=object).reshape(values.shape)
    if isinstance(values, Mapping | Set):
        raise InvalidData(f"{what} must be a list or an array, not a {type(values).__name__}")
    if hasattr(values, "__array__") and not hasattr(type(values), "free_symbols"):
        return _columns_of(values) if hasattr(values, "columns") else np.asarray(values)
    if hasattr(values, "tolist") and hasattr(values, "shape"):
        return np.array(values.tolist(), dtype=object).reshape(values.shape)
    if isinstance(values, Iterable) and not isinstance(values, str | bytes):
        require_room([length_hint(values)], RATIONALS)
        rows = list(islice(values, RATIONALS.limit + 1))
        require_room([len(rows)], RATIONALS)
        if any(hasattr(row, "dtype") and np.ndim(row) for row in rows):
            rows = [as_array(row, what) for row in rows]
            if len({(row.shape, row.dtype) for row in rows}) == 1:
                return np.array(rows)
            rows = [row.astype(object) if row.itemsize == 8 else list(row) for row in rows]
        try:
            return np.array(rows, dtype=object)
        except InvalidData:  # an entry is an abstract scalar
            raise
        except ValueError:
            raise InvalidData(f"the rows of {what} have different lengths") from None
    return np.array(values, dtype=object)


def _columns_of(frame: Any) -> Array:
    """A data frame's values. Joining its columns must not round an integer or hide a float32."""
    array = np.asarray(frame)
    if array.dtype != np.float64 or not array.size:
        return array
    columns = [np.asarray(column) for column in frames.columns_of(frame)]
    if any(column.dtype == np.float32 or has_large_integers(column) for column in columns):
        return np.array([list(column) for column in columns], dtype=object).T
    return array


def has_large_integers(array: Array) -> bool:
    """Whether it holds integers beyond those that float64 keeps apart."""
    if array.dtype.kind not in "iu" or not array.size:
        return False
    return max(int(array.max()), -int(array.min())) > _EXACT_INTEGERS


def precision_of(dtype: np.dtype[Any]) -> float:
    """The relative precision of numbers of this type, once they are held as float64."""
    return max(EPSILON, float(np.finfo(dtype).eps)) if dtype.kind == "f" else EPSILON


def read(values: object, what: str, *, exact: bool = False) -> Entries:
    """The entries of `values`. With `exact`, a float is the decimal that it prints as."""
    array = as_array(values, what)
    kind = array.dtype.kind
    if kind in "mM":
        raise InvalidData(f"{what} holds dates or durations; convert them to numbers of some unit")
    if kind == "c" and array.size:
        place = np.unravel_index(np.argmax(array.imag != 0), array.shape)
        refuse(what, place, f"is complex ({array[place]})", _REAL)
    if kind not in "biuf" or exact or has_large_integers(array):
        return _read_objects(array, what, exact)
    require_room(array.shape, FLOATS, array.size if all(array.strides) else 0)
    with np.errstate(over="ignore"):  # a long double that does not fit is named below
        copy = array.astype(np.float64)
    require_finite_input(copy, what)
    return Entries(copy, FLOATS, precision_of(array.dtype))


def _read_objects(array: Array, what: str, exact: bool) -> Entries:
    values = list(array.flat) if array.dtype.kind == "f" else array.ravel().tolist()
    domains, precision, conditions = {RATIONALS}, EPSILON, Conditions()
    for k, value in enumerate(values):
        if type(value) is int or type(value) is Fraction:
            continue
        if isinstance(value, np.floating | np.ndarray) and not exact:
            precision = max(precision, precision_of(value.dtype))
        elif hasattr(value, "as_entry") and isinstance(value.term, Data):  # one of our own scalars
            precision = max(precision, value.term.precision)
            conditions |= value.term.conditions
        elif isinstance(value, int):  # a generic rank, say
            conditions = conditions.union(getattr(value, "conditions", ()))
        try:
            values[k], domain = _entry(value, exact)
        except _Fault as fault:
            refuse(what, np.unravel_index(k, array.shape), *fault.args)
        domains.add(domain)
    domain = join(*domains)
    if domain is FLOATS:
        for k, value in enumerate(values):
            is_large = type(value) is int and abs(value) > _EXACT_INTEGERS
            if is_large and (abs(value) > sys.float_info.max or float(value) != value):
                fix = "Make the other entries exact too, or round it yourself with float()."
                place = np.unravel_index(k, array.shape)
                refuse(what, place, f"is {value}, which would lose digits among floats", fix)
    clean = np.fromiter(values, object, len(values)).reshape(array.shape)
    return Entries(domain.convert(clean), domain, precision, conditions)


class _Fault(Exception):
    """What is wrong with an entry, and the fix."""


def _entry(value: Any, exact: bool) -> tuple[object, Domain]:
    if is_sympy(value) and value.is_Rational:  # The checks for expressions are slow.
        return value, RATIONALS
    if hasattr(value, "as_entry"):
        value = value.as_entry()
    elif isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, float | np.floating | Decimal):
        if not (value.is_finite() if isinstance(value, Decimal) else isfinite(value)):
            fault = "is infinite" if "inf" in str(value).lower() else "is missing (NaN)"
            raise _Fault(fault, MISSING)
        if isinstance(value, Decimal) and abs(value.adjusted()) > 100_000:
            raise _Fault("has more than 100,000 digits", "Rescale the data.")
        if exact or isinstance(value, Decimal):
            return Decimal(str(value)), RATIONALS
        return float(value), FLOATS
    if isinstance(value, int | np.integer | np.bool_):
        return int(value), RATIONALS
    if isinstance(value, Fraction) or type(value).__name__ == "fmpq":
        return value, RATIONALS
    if is_sympy(value) and is_number(value):
        return _expression(value, exact)
    if isinstance(value, complex | np.complexfloating):
        raise _Fault(f"is complex ({value})", _REAL)
    if isinstance(value, str | bytes):
        raise _Fault(f"is text ({value[:40]!r})", "Convert it to a number; text is never parsed.")
    if value is None or value is np.ma.masked or type(value).__name__ in ("NAType", "NaTType"):
        raise _Fault("is missing", MISSING)
    if isinstance(value, list | tuple | np.ndarray):
        raise _Fault("is a sequence, not a number", "Give every row the same length.")
    raise _Fault(f"is a {type(value).__name__}, not a number", "Convert it to a number.")


@guarded
def _expression(value: Expr, exact: bool) -> tuple[Expr, Domain]:
    if value.has(sympy.nan, sympy.zoo) or value.is_infinite:
        raise _Fault(f"is not finite ({value})", "Check for a division by zero.")
    if value.has(sympy.I) or not value.is_commutative or holds(value, "real") is False:
        raise _Fault(f"is not a real number ({value})", _REAL)
    # A SymPy float with more digits than float64 holds is the decimal that it prints as.
    decimals = [x for x in value.atoms(sympy.Float) if exact or bits_of(x) > 53]
    value = value.xreplace({x: sympy.Rational(str(x)) for x in decimals})
    return value, narrowest(np.array([value], dtype=object))


def scalar(value: object, what: str = "the scalar") -> Data:
    """One number as a term."""
    if type(value) is float and isfinite(value):
        return Data(np.array(value), (), FLOATS)
    if isinstance(value, np.integer):
        value = int(value)
    return read(value, what).on(())
