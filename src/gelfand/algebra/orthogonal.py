"""Orthonormal bases, and the angles between subspaces."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, overload

import numpy as np

from gelfand.algebra.bases import Basis, Coordinates, independent, spanning
from gelfand.algebra.constructors import A, Hom
from gelfand.algebra.matrices import field_of
from gelfand.algebra.metrics import E, Metric, gram_of
from gelfand.algebra.projections import projection
from gelfand.algebra.spaces import R
from gelfand.algebra.spectral import Spectrum, scaled, square_roots
from gelfand.algebra.subspaces import Subspace, require_subspace, whole
from gelfand.algebra.vectors import Vector, element
from gelfand.backends import charts, evaluate, fields
from gelfand.backends.protocol import Array
from gelfand.errors import require_flag
from gelfand.terms.nodes import EPSILON, Data, Field, Term


def _columns(rows: Term, chart: charts.Chart) -> Array:
    """Orthonormal columns in a float chart, with the span of a sequence."""
    data = evaluate.realize(charts.between(charts.bare(rows.legs[:1]), rows, chart))
    return charts.orthonormalized(fields.as_matrix(fields.entries_in(Field.FLOAT, data), 1))


def _exactly(rows: Data, gram: Term | None, normalize: bool) -> Term:
    from gelfand.backends.exact_spectra import orthogonalized

    count = len(rows.legs) - 1
    lowered = rows if gram is None else evaluate.realize(evaluate.then(rows, gram, count))
    field = max(rows.field, lowered.field)
    table, images = (fields.as_matrix(fields.entries_in(field, d), 1).T for d in (rows, lowered))
    vectors, squares = orthogonalized(table, images, fields.backend(field).tidy)
    lengths = fields.computed(squares, rows.legs[:1], field, [rows, lowered])
    result = fields.computed(vectors, rows.legs, field, [evaluate.reciprocal(lengths)])
    return scaled(result, square_roots(lengths, inverted=True)) if normalize else result


@overload
def gram_schmidt(
    vectors: Iterable[Vector[E]], metric: None = None, normalize: bool = True
) -> Basis[E]: ...
@overload
def gram_schmidt(
    vectors: Iterable[Vector[A]], metric: Metric[A], normalize: bool = True
) -> Basis[A]: ...
def gram_schmidt(
    vectors: Iterable[Vector[Any]], metric: Vector[Any] | None = None, normalize: bool = True
) -> Basis[Any]:
    """The orthonormal basis whose first k vectors span what the first k given ones do.

    Without `normalize`, each vector only loses its parts along the earlier ones.

    >>> V = gf.Euclidean("V", 2)
    >>> gf.gram_schmidt([V.vector([3, 4]), V.vector([1, 0])])
    ⟨(3/5, 4/5), (4/5, -3/5)⟩, a basis of V
    """
    given = independent(vectors, "gram_schmidt")
    require_flag(normalize, "normalize")
    V = given.space.base
    gram = gram_of(V, metric, "gram_schmidt")
    if field_of("gram_schmidt", given, gram) is not Field.FLOAT:
        return spanning(
            element(given.space, _exactly(evaluate.realize(given.term), gram, normalize)), None
        )
    chart = charts.bare(V.legs).orthonormal(gram)
    Q = _columns(given.term, chart)
    if not normalize:
        data = evaluate.realize(charts.between(charts.bare(given.term.legs[:1]), given.term, chart))
        Q = Q * (Q * fields.as_matrix(fields.entries_in(Field.FLOAT, data), 1)).sum(axis=0)
    known_as = charts.rounded(EPSILON if normalize else 0)
    return spanning(element(given.space, chart.tensors(Q, known_as)), None)


@overload
def principal_angles(
    a: Subspace[E], b: Subspace[E], metric: None = None
) -> Vector[Coordinates]: ...
@overload
def principal_angles(a: Subspace[A], b: Subspace[A], metric: Metric[A]) -> Vector[Coordinates]: ...
def principal_angles(a: Subspace[Any], b: Subspace[Any], metric: Any = None) -> Vector[Coordinates]:
    """The rising angles between two subspaces, one for each dimension of the smaller.

    >>> V = gf.Euclidean("V", 3)
    >>> x, y, z = V.basis()
    >>> gf.principal_angles(gf.span(x, y), gf.span(x, y + z))
    ⟨0, pi/4⟩ ∈ ℝ²
    """
    V = require_subspace(a, "principal_angles")
    b, gram = whole(V)._peer(b, "take the angles between"), gram_of(V, metric, "principal_angles")
    field = max(field_of("principal_angles", S.identity(), gram) for S in (a, b))
    small, large = sorted((a, b), key=lambda S: S.dim)
    onto, space = projection(large, metric), R**small.dim
    if field is not Field.FLOAT:
        import sympy

        # The squared cosines are the eigenvalues of going over to the larger space and back.
        trip = element(Hom(small, small), (projection(small, metric) @ onto @ small.inclusion).term)
        squares = evaluate.realize(Spectrum(trip, gram).values.term)
        cosines = fields.entries_in(Field.SYMBOLIC, square_roots(squares))
        angles = np.array([sympy.acos(c) for c in cosines], dtype=object)
        return element(space, fields.computed(angles, space.legs, Field.SYMBOLIC, [squares]))
    # Cosines resolve the large angles, and sines the small ones.
    chart = charts.bare(V.legs).orthonormal(gram)
    Q = _columns(small.basis().vectors.term, chart)
    rows = chart.tensors(Q, charts.rounded(0))
    near = charts.between(
        charts.bare(space.legs), evaluate.then(rows, onto.term, len(V.legs)), chart
    )
    inside = fields.as_matrix(fields.entries_in(Field.FLOAT, evaluate.realize(near)), 1)
    cosines, sines = (np.linalg.svd(part, compute_uv=False) for part in (inside, Q - inside))
    angles = np.arctan2(sines[::-1], cosines)
    return element(space, charts.derived(angles, space.legs, charts.rounded(EPSILON)))
