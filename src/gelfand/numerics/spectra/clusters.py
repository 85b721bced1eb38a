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

from gelfand.errors import Undecided
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array
from gelfand.numerics.spectra.floats import Inexact, unit_of

_MARGIN = 32  # units in the last place that making the matrix and reducing it may have cost
APART = 32  # how many times further apart than that two eigenvalues are surely different
TOO_SENSITIVE = (
    "rounding hides which eigenvalues of this map are equal, or how many eigenvectors they have. "
    "Give exact entries."
)


class Cluster(NamedTuple):
    """An eigenvalue, how far it may be off, and the eigenvectors computed for it as rows."""

    value: complex
    error: float
    rows: Array


def clusters(given: Inexact) -> list[Cluster]:
    """The distinct eigenvalues, by falling real part."""
    A = given.matrix
    if not A.any():
        return [Cluster(0j, 0.0, np.identity(len(A)))] if A.size else []
    unit = unit_of(A)
    A = A / unit
    if np.count_nonzero(A) < np.count_nonzero(given.matrix):
        raise Undecided("the entries of this map span more than float64 can; give exact ones")
    # scipy-stubs gives this call two results, where it has three.
    values, left, right = linalg.eig(A, left=True, check_finite=False)  # type: ignore[misc]
    precision = _MARGIN * EPSILON + 2 * given.precision
    noise = 0.0 if given.noise is None else given.noise / unit / 8
    radii = _radii(A, precision * np.abs(A) + noise, values, left, right)
    size = float(np.linalg.norm(balanced(A)[0]))
    slack = len(A) * max(precision * size / 4, float(np.max(noise)))
    is_near = np.abs(values - values[:, None]) <= 2 * np.minimum(radii, radii[:, None])
    rings = [
        Cluster(*_centre(values[members], radii[members], slack, size), right.T[members])
        for members in _groups(is_near)
    ]
    found = [Cluster(z * unit, error * unit, rows) for z, error, rows in _concentric(rings)]
    centres, errors = (np.array([ring[k] for ring in found]) for k in (0, 1))
    reach = errors * max(1.0, APART * _MARGIN * EPSILON / precision)
    if np.count_nonzero(np.abs(centres - centres[:, None]) <= reach) > len(found):
        raise Undecided(TOO_SENSITIVE)
    return sorted(found, key=lambda c: (c.value.real, c.value.imag), reverse=True)


def balanced(A: Array) -> tuple[Array, Array]:
    """D⁻¹ A D with rows and columns of like size, and the diagonal of D."""
    similar, _, _, scales, _ = linalg.lapack.dgebal(A, scale=1, permute=0)
    return similar, scales


def _radii(A: Array, errors: Array, values: Array, left: Array, right: Array) -> Array:
    """How far errors in the entries, and LAPACK's own error, can move each eigenvalue."""
    # Of a conjugate pair, which LAPACK lists in a row, the first speaks for both.
    is_first = values.imag >= 0
    values, left, right = values[is_first], left.T[is_first], right.T[is_first]
    images = right.real @ A.T + 1j * (right.imag @ A.T)
    moves = np.abs(right) @ errors.T + 8 * np.abs(images - right * values[:, None])
    overlap = np.abs(np.einsum("ij,ij->i", left.conj(), right))
    radii = np.einsum("ij,ij->i", np.abs(left), moves) / np.maximum(overlap, 1e-200)
    return np.asarray(radii[np.cumsum(is_first) - 1])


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
    # A value that is not known to three digits of the map's size is not worth giving.
    if (len(ring) > 1 and sums.max() > 64 * slack) or error > 1e-3 * size:
        raise Undecided(TOO_SENSITIVE)
    real, imaginary = (0.0 if abs(x) <= error else x for x in (centre.real, centre.imag))
    return complex(real, imaginary), error
