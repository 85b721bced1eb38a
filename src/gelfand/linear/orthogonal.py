"""Orthonormal bases, and the angles between subspaces."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, overload

import numpy as np

from gelfand import evaluate
from gelfand.core.checks import alike
from gelfand.core.constructors import A, Hom
from gelfand.core.grams import gram_of
from gelfand.core.measured import E, Metric
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import Vector, element
from gelfand.errors import InvalidData, require_flag
from gelfand.evaluate import charts, compare
from gelfand.evaluate.data import as_matrix, computed, entries_in
from gelfand.evaluate.scalars import exactly
from gelfand.lazy import sympy
from gelfand.linear.bases import Basis, Coordinates, independent, spanning
from gelfand.linear.matrices import domain_of
from gelfand.linear.spectral import Spectrum, scaled, square_roots
from gelfand.numerics.domains import EXPRESSIONS, FLOATS, join
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array
from gelfand.terms.nodes import Data, Term
from gelfand.theory.metrics import inner, norm
from gelfand.theory.projections import projection
from gelfand.theory.subspaces import Subspace, require_subspace, whole


def _columns(rows: Term, chart: charts.Chart) -> Array:
    """Orthonormal columns in a float chart, with the span of a sequence."""
    data = evaluate.realize(charts.between(charts.bare(rows.legs[:1]), rows, chart))
    return charts.orthonormalized(as_matrix(entries_in(FLOATS, data), 1))


def _exactly(rows: Data, gram: Term | None, normalize: bool) -> Term:
    from gelfand.numerics.spectra.exact_spectra import orthogonalized

    count = len(rows.legs) - 1
    lowered = rows if gram is None else evaluate.realize(evaluate.then(rows, gram, count))
    domain = join(rows.domain, lowered.domain)
    table, images = (as_matrix(entries_in(domain, d), 1).T for d in (rows, lowered))
    vectors, squares = orthogonalized(table, images, domain.tidy)
    lengths = computed(squares, rows.legs[:1], domain, [rows, lowered])
    result = computed(vectors, rows.legs, domain, [evaluate.reciprocal(lengths)])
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
    if domain_of("gram_schmidt", given, gram) is not FLOATS:
        return spanning(
            element(given.space, _exactly(evaluate.realize(given.term), gram, normalize)), None
        )
    chart = charts.bare(V.legs).orthonormal(gram)
    Q = _columns(given.term, chart)
    if not normalize:
        data = evaluate.realize(charts.between(charts.bare(given.term.legs[:1]), given.term, chart))
        Q = Q * (Q * as_matrix(entries_in(FLOATS, data), 1)).sum(axis=0)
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
    domain = join(*(domain_of("principal_angles", S.identity(), gram) for S in (a, b)))
    small, large = sorted((a, b), key=lambda S: S.dim)
    onto, space = projection(large, metric), R**small.dim
    if domain is not FLOATS:
        import sympy

        # The squared cosines are the eigenvalues of going over to the larger space and back.
        trip = element(Hom(small, small), (projection(small, metric) @ onto @ small.inclusion).term)
        squares = evaluate.realize(Spectrum(trip, gram).values.term)
        cosines = entries_in(EXPRESSIONS, square_roots(squares))
        angles = np.array([sympy.acos(c) for c in cosines], dtype=object)
        return element(space, computed(angles, space.legs, EXPRESSIONS, [squares]))
    # Cosines resolve the large angles, and sines the small ones.
    chart = charts.bare(V.legs).orthonormal(gram)
    Q = _columns(small.basis().vectors.term, chart)
    rows = chart.tensors(Q, charts.rounded(0))
    near = charts.between(
        charts.bare(space.legs), evaluate.then(rows, onto.term, len(V.legs)), chart
    )
    inside = as_matrix(entries_in(FLOATS, evaluate.realize(near)), 1)
    cosines, sines = (np.linalg.svd(part, compute_uv=False) for part in (inside, Q - inside))
    angles = np.arctan2(sines[::-1], cosines)
    return element(space, charts.derived(angles, space.legs, charts.rounded(EPSILON)))


@overload
def angle(u: Vector[E], v: Vector[E], metric: None = None) -> Vector[Scalars]: ...
@overload
def angle(u: Vector[A], v: Vector[A], metric: Metric[A]) -> Vector[Scalars]: ...
def angle(u: Vector[Any], v: Vector[Any], metric: Any = None) -> Vector[Scalars]:
    """The angle between two vectors with data, in radians from 0 to π.

    >>> W = gf.Euclidean("W", 2)
    >>> gf.angle(W.vector([1, 0]), W.vector([1, 1]))
    pi/4
    """
    u, v = alike(u, v, "take the angle between")
    gram_of(u.space, metric, "angle")
    if not (u.term.facts.concrete and v.term.facts.concrete):
        raise InvalidData("an angle needs data; its cosine is inner(u, v) / (norm(u) * norm(v))")
    if compare.vanishes(u.term) or compare.vanishes(v.term):
        raise InvalidData("the zero vector has no direction, so it makes no angle")
    if compare.is_rounded(u.term, v.term):
        # The arc cosine loses half the digits near 0 and π; this form loses none.
        u, v = (w / float(norm(w, metric)) for w in (u, v))
        return R.vector(2 * math.atan2(float(norm(u - v, metric)), float(norm(u + v, metric))))
    cosine = inner(u, v, metric) / (norm(u, metric) * norm(v, metric))
    return element(R, exactly(sympy.acos, cosine.term))
