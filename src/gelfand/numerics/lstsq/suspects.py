"""Whole rows and columns that are as small as rounding, such as sin(πt) or a centred constant.

Other units would make them ordinary. Lines that get there by degrees, as powers of a small x do,
are data. Of the others only the digits can tell: a difference of nearly equal floats has few
significant bits, and a number that was typed has few decimals. Any other line is in doubt.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from gelfand.errors import Undecided
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.lstsq.floats import max_norms
from gelfand.numerics.protocol import Array

_MOST, _LEAST = 2.0**-40, 2.0**-62  # what rounding leaves of a zero among numbers of size 1
_ORDINARY = 2.0**-16  # Above this, a number with few bits is a count, an indicator or a half.
_DEGREE = 2.0**-14  # the smallest ratio of one line to the next that is still no sudden drop
_TYPED = 4  # significant decimals; programs print rounding with five or more


class Lines(NamedTuple):
    """Some rows and columns of a matrix."""

    rows: Array
    columns: Array

    def removed(self, A: Array) -> Array:
        """A copy of A with zeros in them."""
        A = A.copy()
        A[self.rows] = A[:, self.columns] = 0
        return A

    def undecided(self, A: Array) -> Undecided:
        """The error for a rank that depends on them."""
        kind, k = ("column", self.columns[0]) if len(self.columns) else ("row", self.rows[0])
        size = abs(A[:, k] if len(self.columns) else A[k]).max()
        return Undecided(
            f"the rank depends on {kind} {k} (counted from 0), whose entries are at most "
            f"{size:.1e}: they may be rounding, as sin(π) is, or numbers in small units. If they "
            "are rounding, set them to 0. If not, change to units in which they are near 1, or "
            "give exact entries."
        )


def could_be_among(sizes: Array, precision: float) -> bool:
    """Whether lines of about these sizes, to within a factor of 16, need a closer look."""
    values = sizes.tolist()
    return bool(min(values) <= 16 * _small_beside(max(values), precision))


def _small_beside(top: float, precision: float) -> float:
    return min(_ORDINARY, top * _MOST * precision / EPSILON)


def lines(A: Array, precision: float) -> tuple[Lines | None, Lines | None]:
    """The lines that are what cancellation left, and those that are in doubt."""
    of_columns = max_norms(A)
    top = float(of_columns.max())
    unit, most = min(1.0, top), _small_beside(top, precision)
    if min(of_columns.min(), abs(A[:, 0]).min()) > most:  # A row is no less than its first entry.
        return None, None
    is_form = len(A) == A.shape[1] and np.array_equal(A, A.T)
    residue, doubtful = [], []
    for B, sizes in ((A.T, max_norms(A.T)), (A, of_columns)):
        if is_form:  # A covariance holds the squares of its variables' sizes.
            roots = np.sqrt(abs(B.diagonal()) * top)
            sizes = np.where(sizes < _LEAST * unit, np.maximum(sizes, roots), sizes)
        small = np.flatnonzero((sizes > 0) & (sizes < _reached(sizes, most)))
        if 0 < sizes[small].min(initial=1) < _LEAST * unit:
            small = small[:0]  # Rounding does not go so low, so these lines are in many units.
        peaks, sizes = B[abs(B[:, small]).argmax(axis=0), small], sizes[small]
        in_doubt = sizes <= _MOST * unit
        is_residue = _has_few_bits(peaks, precision)
        in_doubt &= ~is_residue
        in_doubt[in_doubt] = [not _is_typed(B[:, j]) for j in small[in_doubt]]
        residue.append(small[is_residue])
        doubtful.append(small[in_doubt])
    return _if_any(Lines(*residue)), _if_any(Lines(*doubtful))


def _if_any(found: Lines) -> Lines | None:
    return found if len(found.rows) or len(found.columns) else None


def _reached(sizes: Array, small: float) -> float:
    """The size before the first sudden drop that ends among the `small` lines."""
    falling = np.sort(sizes)[::-1]
    is_drop = (falling[1:] < _DEGREE * falling[:-1]) & (falling[1:] <= small)
    return float(falling[is_drop.argmax()]) if is_drop.any() else 0.0


def _has_few_bits(values: Array, precision: float) -> Array:
    """Whether each has a quarter of the bits of its type, or fewer."""
    mantissas = np.frexp(values)[0] * 2.0 ** round(-np.log2(precision) / 4)
    return np.asarray(mantissas == np.rint(mantissas))


def _is_typed(line: Array) -> bool:
    """Whether its first entries are short decimals. One in 10¹² other floats is."""
    return all(float(f"{x:.{_TYPED - 1}e}") == x for x in line[line != 0][:8].tolist())
