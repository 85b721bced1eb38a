"""The `Spectra` of floats: LAPACK in orthonormal coordinates, with an error for every result.

Whether a value is zero is left to the rank rule, so that the two never disagree.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gelfand.errors import InvalidData, TooLarge, Undecided
from gelfand.evaluate import intake, inverses, scalars
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.charts import Chart, bare, between, derived, orthonormalized, rounded
from gelfand.evaluate.compare import Likeness, likeness
from gelfand.evaluate.data import as_matrix, computed, entries_in
from gelfand.evaluate.simplification import divide, realize, then, through
from gelfand.evaluate.spectra import axes
from gelfand.evaluate.spectra.axes import Side, Square
from gelfand.lazy import Expr
from gelfand.numerics.domains import FLOATS, RATIONALS
from gelfand.numerics.float64 import EPSILON, require_finite
from gelfand.numerics.protocol import Array, Conditions
from gelfand.numerics.spectra import clusters, exact, floats
from gelfand.terms.legs import Index
from gelfand.terms.nodes import Data, Sum, Term

MAX_POLYNOMIAL = 200  # it is found exactly, from rationals of 53 bits

_MANY = 10_000  # entries, among which the gap between the two triangles shows the noise for free


@dataclass(frozen=True)
class FloatAxes(axes.Axes):
    """With how far each value may be off, and the rank of the map."""

    errors: Array
    rank: Callable[[], int]

    def numbers(self) -> Array:
        return self.values.array

    def signs(self, to_invert: bool) -> Array:
        signs = np.sign(self.values.array)
        if to_invert and (signs >= 0).all():
            self._require_clear_rank()
        return np.asarray(signs)

    def _require_clear_rank(self) -> None:
        is_clear = (np.abs(self.values.array) > floats.CLEAR * self.errors).all()
        if not is_clear and np.count_nonzero(self.values.array) != self.rank():
            raise Undecided(
                "some eigenvalues of this map are at the edge of its rounding, so it is not known "
                "which are zero. Give exact entries, or choose a rank with low_rank."
            )

    def _runs_in(self, places: slice) -> list[slice]:
        values = self.values.array[places]
        allowed = rounding.ALLOWANCE * EPSILON * np.abs(values)  # what `==` allows
        return floats.equal_runs(values, np.maximum(self.errors[places], allowed))

    def runs(self) -> list[slice]:
        self._require_clear_rank()
        return self._runs_in(slice(None))

    def is_tied(self, count: int) -> bool:
        return len(self._runs_in(slice(count - 1, count + 1))) == 1

    def eigenvectors(self, run: slice) -> Data:
        values, error, rows = self.values.array, self.right.error, axes.chosen(self.right, run)
        if not (isinstance(error, float) and error):
            return rows
        # An eigenspace is as uncertain as its eigenvalue is close to the others (Davis and Kahan).
        gap = np.abs(np.delete(values, run) - values[run.start]).min(initial=np.inf)
        turn = min(self.errors[run.start] / gap / 16, 1e-5)
        return replace(rows, error=error * float(1 + turn / EPSILON))


def _rank(f: Term, split: int) -> int:
    found = inverses.rank(f, split)
    assert found
    return int(found[0])


def _inexact(data: Data, f: Term, source: Chart) -> floats.Inexact:
    """The matrix of f, from its entries. Rows and columns of nothing but rounding become zero."""
    split, rank = len(source.own), partial(_rank, f, len(source.legs))
    A = require_finite(as_matrix(entries_in(FLOATS, data), split))
    if data.domain is not FLOATS or rounding.is_given(data) or not A.size:
        return floats.Inexact(A, data.precision, None, rank)
    noise = as_matrix(rounding.noise(data), split)
    is_noise = rounding.is_noise(A, noise)
    rounding.require_in_range(data, np.abs(A).max(axis=0))
    is_zero = is_noise.all(0, keepdims=True) | is_noise.all(1, keepdims=True)
    return floats.Inexact(np.where(is_zero, 0.0, A), data.precision, noise, rank)


def determinant(f: Square) -> Data:
    value = computed(floats.determinant(_inexact(f.data, f.term, f.chart)), (), FLOATS, [f.data])
    split = len(f.chart.own)
    return rounding.remember_function(value, lambda A: np.linalg.det(as_matrix(A, split)), f.data)


def characteristic(f: Square) -> list[Expr]:
    if len(f.matrix) > MAX_POLYNOMIAL:
        raise TooLarge(
            f"characteristic polynomials of floats go up to dimension {MAX_POLYNOMIAL}; "
            "eigenvalues and det have no such limit"
        )
    _, *rest = exact.characteristic(RATIONALS.convert(f.matrix), RATIONALS)
    rank = _rank(f.term, len(f.chart.legs))
    return [1, *(c.evalf(15) if k < rank else 0 for k, c in enumerate(rest))]


def eigenvalues(f: Square) -> tuple[list[complex | Expr], Conditions]:
    found = clusters.clusters(_inexact(f.data, f.term, f.chart))
    return [z if z.imag else z.real for z, _, rows in found for _ in rows], frozenset()


def eigenspaces(f: Square) -> tuple[list[tuple[Data, int, Data]], Conditions]:
    given, found = _inexact(f.data, f.term, f.chart), []
    everywhere = clusters.clusters(given)
    centres = np.array([cluster.value for cluster in everywhere])
    for k in np.flatnonzero(centres.imag == 0):
        z, error, rows = cluster = everywhere[k]
        gap = np.abs(np.delete(centres, k) - z).min(initial=np.inf)
        columns = rows.real.T if len(rows) == 1 else _kernel(given.matrix, cluster)
        basis = f.chart.tensors(columns, rounded(16 * EPSILON + min(error / gap / 16, 1e-7)))
        found.append((derived(np.array(z.real), (), rounded(error / 64)), len(rows), basis))
    return found, frozenset()


def near_eigenspace(f: Term, V: Side, value: Term) -> Data | None:
    """A rounded λ stands for the eigenvalue that it rounds, at which alone f − λ is singular."""
    f, chart, given = then(intake.scalar(1.0), f, 0), V.chart(), entries_in(FLOATS, realize(value))
    roots, _ = eigenspaces(Square(f, chart, realize(between(chart, f, chart))))
    near = [root for root in roots if likeness(root[0], value) is not Likeness.DIFFERENT]
    return min(near, key=lambda root: float(abs(root[0].array - given)))[2] if near else None


def _kernel(A: Array, cluster: clusters.Cluster) -> Array:
    """A basis of ker(A − λ) as columns, for a repeated real eigenvalue."""
    balanced, scales = clusters.balanced(A)
    shifted, legs = balanced - cluster.value.real * np.identity(len(A)), (Index(len(A)),) * 2
    # The rank rule must say the same however generously the eigenvalue's error is taken.
    tight, loose = (
        inverses.kernel(derived(shifted.T, legs, rounded(cluster.error * k)), 1)[0]
        for k in (1 / 4, clusters.APART)
    )
    if tight.legs != loose.legs or not 1 <= tight.legs[0].dim <= len(cluster.rows):
        raise Undecided(clusters.TOO_SENSITIVE)
    return orthonormalized((realize(tight).array * scales).T)


def symmetric(f: Term, V: Chart, gram: Term | None) -> FloatAxes | None:
    V, given = V.orthonormal(gram), None
    data = realize(between(V, f, V))
    if isinstance(f, Data) and rounding.is_given(f) and data.array.size > _MANY:
        given = floats.symmetrized(_inexact(replace(data, twins=None, error=None), f, V))
    if not (given := given or floats.symmetrized(_inexact(data, f, V))):
        return None
    found = floats.symmetric(given)
    (rows,) = axes.oriented(_vectors(V, found.right, found, data))
    return FloatAxes(_values(found, data), rows, rows, None, gram, found.errors, given.rank)


def singular(f: Term, V: Side, W: Side) -> FloatAxes:
    """Outside a subspace f is zero, which adds no singular value. So no basis of it is needed."""
    source, target = (bare(side.legs).orthonormal(side.gram) for side in (V, W))
    data = realize(between(source, f, target))
    found = floats.singular(given := _inexact(data, f, source))
    right, left = axes.oriented(
        _vectors(source, found.right, found, data), _vectors(target, found.left, found, data)
    )
    return FloatAxes(_values(found, data), right, left, None, V.gram, found.errors, given.rank)


def _values(found: floats.Diagonalized, source: Data) -> Data:
    error = 0 if found.is_graded else found.errors.max(initial=0) / rounding.ALLOWANCE
    return derived(found.values, (Index(len(found.values)),), rounded(error, source.precision))


def _vectors(chart: Chart, columns: Array, found: floats.Diagonalized, source: Data) -> Data:
    rows = chart.tensors(columns, rounded(0))
    error = 0 if found.is_graded else EPSILON * np.abs(rows.array).max(initial=0)
    return derived(rows.array, rows.legs, rounded(error, source.precision))


def congruence(b: Square) -> tuple[Array, Data, Data]:
    if not (given := floats.symmetrized(_inexact(b.data, b.term, b.chart))):
        raise InvalidData("the form is not symmetric; quadratic_form takes its symmetric part")
    values, columns = floats.congruence(given)
    if np.count_nonzero(values) != given.rank():
        raise Undecided("the rank of this form is at the edge of its rounding; give exact entries")
    sizes = derived(np.where(values, np.abs(values), 1.0), (Index(len(values)),), rounded(0))
    return np.sign(values).astype(int), sizes, b.chart.tensors(columns, rounded(0))


def _columns(rows: Term, chart: Chart) -> Array:
    """The coordinates of a sequence."""
    return as_matrix(entries_in(FLOATS, realize(between(bare(rows.legs[:1]), rows, chart))), 1)


def gram_schmidt(rows: Data, gram: Term | None, normalize: bool) -> Term:
    chart = bare(rows.legs[1:]).orthonormal(gram)
    Q = orthonormalized(A := _columns(rows, chart))
    if normalize:
        return chart.tensors(Q, rounded(EPSILON))
    return chart.tensors(Q * (Q * A).sum(axis=0), rounded(0))


def principal_angles(S: Chart, onto: Term, gram: Term | None) -> Data:
    """Cosines resolve the large angles, and sines the small ones (Björck and Golub)."""
    assert S.into is not None
    chart = bare(S.legs).orthonormal(gram)
    Q = orthonormalized(_columns(S.into, chart))
    inside = _columns(then(chart.tensors(Q, rounded(0)), onto, len(S.legs)), chart)
    cosines, sines = (np.linalg.svd(part, compute_uv=False) for part in (inside, Q - inside))
    return derived(np.arctan2(sines[::-1], cosines), (Index(len(sines)),), rounded(EPSILON))


def angle(u: Term, v: Term, gram: Term | None) -> Data:
    """The arc cosine loses half the digits near 0 and π. Kahan's form loses none."""

    def norm(w: Term) -> float:
        unit = floats.unit_of(entries_in(FLOATS, realize(w)))  # so that no square leaves the range
        w = divide(realize(w), intake.scalar(unit))
        return unit * math.sqrt(abs(scalars.number(then(through(w, gram), w, len(w.legs)))))

    u, v = (divide(w, intake.scalar(norm(w))) for w in (u, v))
    apart, along = (norm(Sum(((1, u), (sign, v)), u.legs)) for sign in (-1, 1))
    return intake.scalar(2 * math.atan2(apart, along))
