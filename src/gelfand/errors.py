"""The errors. Each derives from `GelfandError` and from the built-in that fits it."""

from collections.abc import Collection
from itertools import islice
from types import UnionType
from typing import Any


class GelfandError(Exception):
    """The base of every error that this library raises.

    >>> issubclass(gf.SpaceMismatch, gf.GelfandError)
    True
    """


class SpaceMismatch(GelfandError, TypeError):
    """An argument does not lie in the space that the operation needs.

    >>> gf.Space("V", 3).zero() + gf.Space("W", 3).zero()
    Traceback (most recent call last):
    gelfand.errors.SpaceMismatch: cannot add ...
    """


class NoInnerProduct(GelfandError, TypeError):
    """The operation measures lengths or angles in a space that has none.

    >>> gf.flat(gf.Space("V"))
    Traceback (most recent call last):
    gelfand.errors.NoInnerProduct: flat needs an inner product on V...
    """


class InvalidData(GelfandError, ValueError):
    """A value is not what the mathematics needs, or data are missing where they are needed.

    >>> gf.Space("V", 2).vector([1, 2, 3])
    Traceback (most recent call last):
    gelfand.errors.InvalidData: ...
    """


class NotEstimable(GelfandError, ValueError):
    """The inputs of an experiment do not determine what was asked for.

    >>> gf.least_squares([[1, 1], [2, 2]], [1, 2]).estimate
    Traceback (most recent call last):
    gelfand.errors.NotEstimable: ...
    """


class NotInvertible(GelfandError, ValueError):
    """A map has no inverse, or a scalar is zero.

    >>> V = gf.Space("V", 2)
    >>> gf.inverse(gf.linear_map(V, V, [[1, 2], [2, 4]]))
    Traceback (most recent call last):
    gelfand.errors.NotInvertible: ...
    """


class TooLarge(GelfandError, ValueError):
    """The request is beyond a stated limit of size or depth. Nothing was allocated.

    >>> gf.Space("V", 10**7).identity().to_numpy()
    Traceback (most recent call last):
    gelfand.errors.TooLarge: ...
    """


class Undecided(GelfandError, ArithmeticError):
    """Neither yes nor no can be shown.

    >>> gf.R.vector(0.1) + 0.2 == 0.3
    Traceback (most recent call last):
    gelfand.errors.Undecided: ...
    """


class MissingExtra(GelfandError, ImportError):
    """An optional library is not installed.

    >>> print(gf.MissingExtra("lm needs formulaic", "frames"))
    lm needs formulaic, from gelfand[frames]. In a clone of gelfand, run: pip install '.[frames]'
    """

    def __str__(self) -> str:
        need, extra = self.args
        return (
            f"{need}, from gelfand[{extra}]. In a clone of gelfand, run: pip install '.[{extra}]'"
        )


def require_type(value: object, kind: Any, role: str, wanted: str) -> None:
    """Refuse a value that is no instance of `kind`, which `wanted` puts into words."""
    if not isinstance(value, kind):
        raise InvalidData(f"{role} must be {wanted}, not {type(value).__name__}")


def require_flag(value: object, name: str) -> None:
    """Refuse an option that is neither True nor False, in Python's spelling or NumPy's."""
    require_type(getattr(value, "tolist", lambda: value)(), int, f"`{name}`", "True or False")


def require_made(part: object, kind: type | UnionType, maker: str) -> None:
    """Refuse to build a result by hand, which shows in a part that is not of the library's kind."""
    if not isinstance(part, kind):
        raise InvalidData(f"this class is the type of a result, and is not called; use {maker}")


def some(values: Collection[object], most: int = 8) -> str:
    """The first few values, for a message."""
    shown = [repr(str(x)[:60]) if isinstance(x, str) else str(x) for x in islice(values, most)]
    return ", ".join(shown) + (f" and {len(values) - most:,} more" if len(values) > most else "")


def counted(count: int, noun: str) -> str:
    """1 row, 2 rows."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
