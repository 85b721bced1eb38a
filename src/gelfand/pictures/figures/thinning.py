"""Which points to draw when there are too many. The numbers always come from all of them."""

from __future__ import annotations

import numpy as np

from gelfand.numerics.protocol import Array

_MOST_SHAPES, _MOST_DOTS = 200, 1500  # more would hide each other, and make dragging slow
_CELLS = 70  # along each side of a panel, so that one is about as large as a dot


def evenly(n: int, most: int = _MOST_SHAPES) -> Array:
    """At most `most` of the rows 0 … n − 1, at even steps."""
    return np.linspace(0, n - 1, min(n, most)).round().astype(int)


def thinned(points: Array) -> Array:
    """The rows to draw as dots: an even sample, and one from each occupied cell of a fine grid.

    The sample shows where the points are dense, and the grid keeps every outlier in sight.
    """
    rows = np.flatnonzero(np.isfinite(points[:, 0]) & np.isfinite(points[:, 1]))
    if len(rows) <= 2 * _MOST_DOTS:
        return rows
    cells = np.zeros(len(rows), dtype=np.intp)
    for values in (points[rows, 0], points[rows, 1]):
        places = (values - values.min()) * ((_CELLS - 1) / (np.ptp(values) or 1))
        cells = _CELLS * cells + places.round().astype(np.intp)
    occupant = np.full(_CELLS**2, -1)
    occupant[cells] = rows
    return np.union1d(occupant[occupant >= 0], rows[evenly(len(rows), _MOST_DOTS)])


def left_out(drawn: int, n: int) -> str:
    """The note for a picture of only some points."""
    return f"{drawn:,} of the {n:,} points are drawn. The numbers use them all." * (drawn < n)
