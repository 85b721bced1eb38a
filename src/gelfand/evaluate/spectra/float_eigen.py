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
from gelfand.evaluate import inverses
from gelfand.evaluate.charts import derived, orthonormalized, rounded
from gelfand.evaluate.simplification import realize
from gelfand.evaluate.spectra.float_spectra import Measured
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array
from gelfand.terms.legs import Index

_MARGIN = 32  # units in the last place that making the matrix and reducing it may have cost
_CLEAR = 32  # how many times further apart than that two eigenvalues are surely different


class Cluster(NamedTuple):
    """An eigenvalue, how far it may be off, and the eigenvectors computed for it as rows."""

    value: complex
    error: float
    rows: Array


def _too_sensitive() -> Undecided:
    return Undecided(
        "rounding hides which eigenvalues of this map are equal, or how many eigenvectors they "
        "have. Give exact entries."
    )


def clusters(given: Measured) -> list[Cluster]:
    """The distinct eigenvalues, by falling real part."""
    A = given.matrix
    if not A.any():
        return [Cluster(0j, 0.0, np.identity(len(A)))] if A.size else []
    unit = np.ldexp(1.0, int(np.frexp(np.abs(A).max())[1]) - 1)
    A = A / unit
    if np.count_nonzero(A) < np.count_nonzero(given.matrix):
        raise Undecided("the entries of this map span more than float64 can; give exact ones")
    values, left, right = linalg.eig(A, left=True, check_finite=False)
    precision = _MARGIN * EPSILON + 2 * given.precision
    blur = 0.0 if given.blur is None else given.blur / unit / 8
    radii = _radii(A, precision * np.abs(A) + blur, values, left, right)
    size = float(np.linalg.norm(_balanced(A)[0]))
    slack = len(A) * max(precision * size / 4, float(np.max(blur)))
    is_near = np.abs(values - values[:, None]) <= 2 * np.minimum(radii, radii[:, None])
    rings = [
        Cluster(*_centre(values[members], radii[members], slack, size), right.T[members])
        for members in _groups(is_near)
    ]
    found = [Cluster(z * unit, error * unit, rows) for z, error, rows in _concentric(rings)]
    centres, errors = (np.array([ring[k] for ring in found]) for k in (0, 1))
    reach = errors * max(1.0, _CLEAR * _MARGIN * EPSILON / precision)
    if np.count_nonzero(np.abs(centres - centres[:, None]) <= reach) > len(found):
        raise _too_sensitive()
    return sorted(found, key=lambda c: (c.value.real, c.value.imag), reverse=True)


def _balanced(A: Array) -> tuple[Array, Array]:
    """D⁻¹ A D with rows and columns of like size, and the diagonal of D."""
    balanced, _, _, scales, _ = linalg.lapack.dgebal(A, scale=1, permute=0)
    return balanced, scales


def _radii(A: Array, doubt: Array, values: Array, left: Array, right: Array) -> Array:
    """How far doubt about the entries, and LAPACK's own error, can move each eigenvalue."""
    # Of a conjugate pair, which LAPACK lists in a row, the first speaks for both.
    is_first = values.imag >= 0
    values, left, right = values[is_first], left.T[is_first], right.T[is_first]
    images = right.real @ A.T + 1j * (right.imag @ A.T)
    moves = np.abs(right) @ doubt.T + 8 * np.abs(images - right * values[:, None])
    overlap = np.abs(np.einsum("ij,ij->i", left.conj(), right))
    radii = np.einsum("ij,ij->i", np.abs(left), moves) / np.maximum(overlap, 1e-200)
    return np.asarray(radii[np.cumsum(is_first) - 1])


def eigenvectors(given: Measured, ring: Cluster, gap: float) -> tuple[Array, float]:
    """A basis of the eigenspace of a real eigenvalue as columns, and how far they may be off."""
    error = 16 * EPSILON + min(ring.error / gap / 16, 1e-7)
    if len(ring.rows) == 1:
        return ring.rows.real.T, error
    balanced, scales = _balanced(given.matrix)
    shifted, legs = balanced - ring.value.real * np.identity(len(scales)), (Index(len(scales)),) * 2
    # The rank rule must say the same however generously the eigenvalue's error is taken.
    tight, loose = (
        inverses.kernel(derived(shifted.T, legs, rounded(ring.error * k)), 1)[0]
        for k in (1 / 4, _CLEAR)
    )
    if tight.legs != loose.legs or not 1 <= tight.legs[0].dim <= len(ring.rows):
        raise _too_sensitive()
    return orthonormalized((realize(tight).array * scales).T), error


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
        raise _too_sensitive()
    real, imaginary = (0.0 if abs(x) <= error else x for x in (centre.real, centre.imag))
    return complex(real, imaginary), error
