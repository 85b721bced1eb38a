"""The eigenvalues of any float matrix, with their multiplicities.

Rounding splits a repeated eigenvalue into a ring of simple ones, as wide as ε^(1/k) for a Jordan
block of size k. Each computed value gets a radius from its left and right eigenvectors, values
within reach of each other are one, and the mean of such a ring is accurate again.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from gelfand.backends.float_spectra import Measured
from gelfand.backends.protocol import Array
from gelfand.errors import Undecided

_MARGIN = 8


class Cluster(NamedTuple):
    """An eigenvalue, how far it may be off, and the eigenvectors computed for it as rows."""

    value: complex
    error: float
    rows: Array


def clusters(given: Measured) -> list[Cluster]:
    """The distinct eigenvalues, by falling real part."""
    A = given.matrix
    if not A.any():
        return [Cluster(0j, 0.0, np.identity(len(A)))] if A.size else []
    unit = np.ldexp(1.0, int(np.frexp(np.abs(A).max())[1]) - 1)
    A = A / unit
    values, left, right = linalg.eig(A, left=True, check_finite=False)
    doubt = given.precision * np.abs(A) + (0 if given.blur is None else given.blur / unit / 64)
    images = A @ right.real + (1j * (A @ right.imag) if np.iscomplexobj(right) else 0)
    moves = doubt @ np.abs(right) + np.abs(images - right * values)
    # How far the eigenvalue would move, were it as well conditioned as can be, and as it is.
    backward = _MARGIN * (np.abs(left) * moves).sum(axis=0)
    overlap = np.abs((left.conj() * right).sum(axis=0))
    radii = backward / np.maximum(overlap, 1e-200)
    is_near = np.abs(values - values[:, None]) <= 2 * np.minimum(radii, radii[:, None])
    size = float(np.linalg.norm(linalg.matrix_balance(A, permute=False)[0]))
    slack = _MARGIN * len(A) * max(given.precision * size, 0 if given.blur is None else doubt.max())
    found = []
    for members in _groups(is_near):
        value, error = _centre(values[members], radii[members], slack, size)
        found.append(Cluster(value * unit, error * unit, right.T[members]))
    return sorted(_concentric(found), key=lambda c: (c.value.real, c.value.imag), reverse=True)


def _concentric(rings: list[Cluster]) -> Iterator[Cluster]:
    """Jordan blocks of different sizes leave rings of different widths around one eigenvalue."""
    centres = np.array([ring.value for ring in rings])
    reach = np.array([ring.error * (64 if len(ring.rows) > 1 else 0) for ring in rings])
    for members in _groups(np.abs(centres - centres[:, None]) <= reach + reach[:, None]):
        best = min((rings[k] for k in members), key=lambda ring: ring.error)
        yield best._replace(rows=np.vstack([rings[k].rows for k in members]))


def _groups(is_near: Array) -> list[Array]:
    count, group = connected_components(csr_array(is_near), directed=False)
    return [np.flatnonzero(group == k) for k in range(count)]


def _centre(ring: Array, radii: Array, slack: float, size: float) -> tuple[complex, float]:
    centre, error = complex(ring.mean()), float(radii.min())
    if len(ring) > 1:
        # The values are one if their polynomial is that of a single root, up to rounding.
        error = min(error, slack)
        offsets = (ring - centre) / (size or 1.0)
        sums = np.abs([(offsets**k).sum() for k in range(2, len(ring) + 1)]) * size
    if (len(ring) > 1 and sums.max() > 64 * slack) or error > 1e-3 * size:
        raise Undecided(
            "the eigenvalues of this map are so sensitive that rounding hides which of them are "
            "equal. Give exact entries."
        )
    real, imaginary = (0.0 if abs(x) <= error else x for x in (centre.real, centre.imag))
    return complex(real, imaginary), error
