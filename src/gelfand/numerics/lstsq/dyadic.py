"""Matrices of fractions n · 2ᵉ. They include the floats, and add and multiply without rounding."""

from __future__ import annotations

from dataclasses import dataclass
from math import isqrt

import numpy as np

from gelfand.lazy import flint
from gelfand.numerics.float64 import out_of_range
from gelfand.numerics.protocol import Array

_FLINT_FROM = 12  # Smaller products are done before their entries could be converted.


@dataclass(slots=True)
class Dyadic:
    """The matrix integers · 2^exponent, whose integers are Python's."""

    integers: Array
    exponent: int

    @staticmethod
    def of(A: Array, shifts: Array | int = 0) -> Dyadic:
        """The floats A · 2^shifts, exactly."""
        mantissas, exponents = np.frexp(A)
        exponents += shifts
        least = int(exponents.min(initial=0))
        integers = (mantissas * 2.0**53).astype(np.int64).astype(object)
        return Dyadic(integers << (exponents - least).astype(object), least - 53)

    @staticmethod
    def from_digits(digits: Array, bits: int, exponent: int) -> Dyadic:
        """Σ digits[i] · 2^(exponent − bits · i), for digits that are whole floats."""
        while len(digits) > 1 and not digits[-1].any():
            digits = digits[:-1]
        integers, *lower = digits.astype(np.int64).astype(object)
        for digit in lower:
            integers = (integers << bits) + digit
        return Dyadic(integers, exponent - bits * len(lower))

    @property
    def T(self) -> Dyadic:
        return Dyadic(self.integers.T, self.exponent)

    def __getitem__(self, index: slice | tuple[slice, slice]) -> Dyadic:
        return Dyadic(self.integers[index], self.exponent)

    def __add__(self, other: Dyadic) -> Dyadic:
        least = min(self.exponent, other.exponent)
        return Dyadic(self.on_grid(least).integers + other.on_grid(least).integers, least)

    def __sub__(self, other: Dyadic) -> Dyadic:
        return self + Dyadic(-other.integers, other.exponent)

    def __mul__(self, other: Dyadic) -> Dyadic:
        return Dyadic(self.integers * other.integers, self.exponent + other.exponent)

    def __matmul__(self, other: Dyadic) -> Dyadic:
        A, B = self.integers, other.integers
        if min(*A.shape, B.shape[1]) < _FLINT_FROM:
            return Dyadic(A @ B, self.exponent + other.exponent)
        entries = (flint.fmpz_mat(A.tolist()) * flint.fmpz_mat(B.tolist())).entries()
        product = np.fromiter(map(int, entries), dtype=object, count=len(entries))
        return Dyadic(product.reshape(len(A), -1), self.exponent + other.exponent)

    def inverse_root(self, bits: int) -> Dyadic | None:
        """An upper triangular T with Tᵀ G T ≈ 1, by Cholesky's method with so many binary places.

        None if G is not definite at this precision.
        """
        p = len(self.integers)
        # Eliminating G = Rᵀ R turns an identity below it into R⁻¹.
        table = np.zeros((2 * p, p), dtype=object)
        table[:p] = self.on_grid(-2 * bits).integers
        np.fill_diagonal(table[p:], 1 << 2 * bits)
        for j in range(p):
            rows = table[j : p + j + 1]
            column = rows[:, j] - rows[:, :j] @ table[j, :j] if j else rows[:, 0]
            if column[0] <= 1 << bits:
                return None
            rows[:, j] = column // isqrt(column[0])
        return Dyadic(table[p:], -bits)

    def on_grid(self, exponent: int) -> Dyadic:
        """The nearest multiples of 2^exponent."""
        shift = exponent - self.exponent
        if shift > 0:
            return Dyadic((self.integers + (1 << shift - 1)) >> shift, exponent)
        return Dyadic(self.integers << -shift, exponent) if shift else self

    def floats(self) -> Array:
        """The nearest floats."""
        whole = self.on_grid(min(self.exponent, 0))
        try:
            return np.asarray(whole.integers / (1 << -whole.exponent), dtype=float)
        except OverflowError:
            raise out_of_range("the solution") from None

    def terms(self, count: int) -> list[Array]:
        """So many float matrices, whose sum has 53 bits of each entry for each of them."""
        first = self.floats()
        return [first] if count == 1 else [first, *(self - Dyadic.of(first)).terms(count - 1)]
