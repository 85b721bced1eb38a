"""`Domain`: what entries can be, with the arithmetic that belongs to them."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from math import prod
from pkgutil import resolve_name
from typing import Any

import numpy as np

from gelfand.errors import TooLarge
from gelfand.numerics.float64 import in_range
from gelfand.numerics.protocol import Array, Conditions, Factorization

MAX_AXES = 52  # the labels that einsum has


class Domain:
    """A set of numbers, held in arrays. A new one supplies the abstract methods."""

    is_exact = True
    has_symbols = False
    dtype: type = object
    limit = 2**25
    """The entries of one array. An exact entry takes about a hundred bytes."""

    def __init__(self, name: str, breadth: int) -> None:
        self.name = name
        self.breadth = breadth
        """Arithmetic on entries of two domains lands in the broader one."""

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[object, ...]:
        return resolve_name, (f"{__package__}:{self.name}",)

    @cached_property
    def one(self) -> Any:
        return self.convert(np.array([1], dtype=object))[0]

    @abstractmethod
    def convert(self, array: Array) -> Array:
        """The same entries, from this or a narrower domain, in this one."""

    @abstractmethod
    def approximate(self, array: Array) -> Array:
        """Floats by which to follow rounding: the entries, at one fixed value of any symbols."""

    @abstractmethod
    def matmul(self, A: Array, B: Array) -> Array:
        """The product of two matrices."""

    @abstractmethod
    def is_zero(self, array: Array) -> bool:
        """Whether every entry is zero as it stands, or `Undecided`."""

    @abstractmethod
    def factor(
        self, A: Array, metric: Array | None, precision: float | Array, trust_small: bool
    ) -> Factorization:
        """Factor A under a metric: the identity (None), a diagonal (1-D) or a Gram matrix.

        Floats have this relative precision. With `trust_small`, a small line is no rounding.
        """

    @abstractmethod
    def is_definite(self, A: Array) -> bool:
        """Whether a symmetric matrix, or a diagonal (1-D), is positive definite."""

    def zeros(self, shape: tuple[int, ...]) -> Array:
        """An array of zeros."""
        return np.full(shape, 0 * self.one, dtype=self.dtype)

    def identity(self, n: int) -> Array:
        """The n × n identity matrix."""
        unit = self.zeros((n, n))
        np.fill_diagonal(unit, self.one)
        return unit

    def number(self, array: Array) -> Any:
        """The entry of an array with no axes, as users get it."""
        return array[()]

    def compute(self, function: Callable[..., object], *operands: object) -> Array:
        """NumPy's arithmetic on these entries, with its failures as typed errors."""
        return in_range(function, *operands)

    def tidy(self, array: Array) -> Array:
        """Freshly computed entries, in their shortest form."""
        return array

    def stored(self, array: Array) -> tuple[Array, Domain]:
        """Freshly computed entries as they are kept: tidy, and in the narrowest domain."""
        return array, self

    def has_floats(self, array: Array) -> bool:
        """Whether the entries are floats, or have floats in them."""
        return not self.is_exact

    def nonzero_provided(self, array: Array) -> Conditions:
        """The expressions that must not vanish for these entries not to."""
        return frozenset()

    def defined_provided(self, array: Array) -> Conditions:
        """The expressions that must not vanish for these entries to be finite and real."""
        return frozenset()


def join(first: Domain, *others: Domain) -> Domain:
    """Where arithmetic on entries of all these domains lands."""
    for other in others:
        first = other if other.breadth > first.breadth else first
    return first


def require_room(dims: Sequence[int], domain: Domain, held: int = 0) -> None:
    """Refuse an array beyond the limits, unless its operands (`held` entries) are as large."""
    limit, kind = domain.limit, "exact" if domain.is_exact else "float"
    if len(dims) > MAX_AXES:
        raise TooLarge(f"an array with {len(dims)} axes is needed; the limit is {MAX_AXES}")
    if prod(dims) > max(limit, held):
        raise TooLarge(
            f"this needs a {' × '.join(f'{d:,}' for d in dims)} array, and the limit is "
            f"{limit:,} {kind} entries. Keep the map as an object and apply it to vectors."
        )


def zeros(dims: tuple[int, ...], domain: Domain) -> Array:
    """A new array of zeros, if there is room for it."""
    require_room(dims, domain)
    return domain.zeros(dims)
