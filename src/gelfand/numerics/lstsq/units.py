"""Units for the rows and columns of a matrix, as powers of two, that make its entries alike."""

from __future__ import annotations

import numpy as np

from gelfand.numerics.protocol import Array

_ABSENT = -(2**20)  # Stands for the exponent of zero.
_LOPSIDED = 32  # bits between entries, beyond which their units are taken to differ


def equilibrate(A: Array) -> tuple[Array, Array, Array]:
    """S, r, c with A[i, j] = S[i, j] · 2^(r[i] + c[j]), and S's rows and columns peaking near 1."""
    mantissas, exponents = np.frexp(A)
    present = mantissas != 0
    exponents[~present] = _ABSENT
    left, rows, columns = _peaks(exponents)
    least = left.min(where=present, initial=0)
    if least < -_LOPSIDED:
        # Peaks mislead where zeros keep a column out of the largest rows.
        guess = _row_units(exponents, present)
        other = _peaks(exponents - guess[:, None])
        if other[0].min(where=present, initial=0) > least / 2:
            left, rows, columns = other[0], other[1] + guess, other[2]
    return np.ldexp(mantissas, left, out=mantissas), rows, columns


def equilibrate_normwise(A: Array, chance: int) -> tuple[Array, Array, Array]:
    """The same, but the shorter lines are not scaled up by the first `chance` bits. Among many
    observations some are small by chance, and their rounding is that of the others."""
    if len(A) < A.shape[1]:
        S, columns, rows = equilibrate_normwise(A.T, chance)
        return S.T, rows, columns
    _, rows, columns = _peaks(np.where(A != 0, np.frexp(A)[1], _ABSENT))
    if max(np.ptp(rows), np.ptp(columns)) > _LOPSIDED:  # Only then are there units to be found.
        _, rows, columns = equilibrate(A)
    rows = np.minimum(rows + chance, rows.max(where=A.any(axis=1), initial=rows.min()))
    return np.ldexp(A, -rows[:, None] - columns), rows, columns


def _peaks(exponents: Array) -> tuple[Array, Array, Array]:
    """Subtract each column's largest exponent, then each row's. Returns all three."""
    columns = exponents.max(axis=0)
    columns[columns < _ABSENT // 2] = 0
    left = exponents - columns
    rows = left.max(axis=1)
    rows[rows < _ABSENT // 2] = 0
    left -= rows[:, None]
    return left, rows, columns


def _row_units(exponents: Array, present: Array) -> Array:
    """Walk from rows to columns to rows along non-zero entries, making those entries about 1."""
    rows = np.zeros(len(exponents), dtype=np.int32)
    new_rows, new_columns = present.sum(axis=1) > 0, present.sum(axis=0) > 0
    front = np.zeros(0, dtype=np.intp)
    while new_rows.any():
        if not len(front):
            front = np.argmax(new_rows, keepdims=True)
        new_rows[front] = False
        columns, units = _reach(exponents[front], present[front] & new_columns, rows[front])
        new_columns[columns] = False
        front, units = _reach(exponents.T[columns], present.T[columns] & new_rows, units)
        rows[front] = units
    return rows


def _reach(exponents: Array, links: Array, units: Array) -> tuple[Array, Array]:
    """The columns linked to rows with these units, and the mean exponent that is left in each."""
    reached = np.flatnonzero(links.any(axis=0))
    left = (exponents - units[:, None]).sum(axis=0, where=links)
    return reached, left[reached] // links.sum(axis=0)[reached]
