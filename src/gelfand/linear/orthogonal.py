"""Orthonormal bases, and the angles between subspaces."""

from __future__ import annotations

from collections.abc import Iterable
from typing import overload

from gelfand import evaluate
from gelfand.core.checks import alike
from gelfand.core.constructors import A
from gelfand.core.grams import gram_of
from gelfand.core.measured import E, Metric
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import Vector, element
from gelfand.errors import InvalidData, require_flag
from gelfand.evaluate import compare
from gelfand.evaluate.spectra import spectra
from gelfand.linear.bases import Basis, Coordinates, basis_from, chart_of, domain_of, independent
from gelfand.numerics.domains import RATIONALS, join
from gelfand.terms.nodes import have_data
from gelfand.theory.subspaces import Subspace, require_subspace, whole


@overload
def gram_schmidt(
    vectors: Iterable[Vector[E]], metric: None = None, normalize: bool = True
) -> Basis[E]: ...
@overload
def gram_schmidt(
    vectors: Iterable[Vector[A]], metric: Metric[A], normalize: bool = True
) -> Basis[A]: ...
def gram_schmidt(
    vectors: Iterable[Vector[A]], metric: Metric[A] | None = None, normalize: bool = True
) -> Basis[A]:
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
    rows, domain = evaluate.realize(given.term), domain_of("gram_schmidt", given, gram)
    return basis_from(V, spectra(domain).gram_schmidt(rows, gram, normalize))


@overload
def principal_angles(
    a: Subspace[E], b: Subspace[E], metric: None = None
) -> Vector[Coordinates]: ...
@overload
def principal_angles(a: Subspace[A], b: Subspace[A], metric: Metric[A]) -> Vector[Coordinates]: ...
def principal_angles(
    a: Subspace[A], b: Subspace[A], metric: Metric[A] | None = None
) -> Vector[Coordinates]:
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
    onto = large.span.projector(gram)
    angles = spectra(domain).principal_angles(chart_of(small, RATIONALS), onto, gram)
    return element(R**small.dim, angles)


@overload
def angle(u: Vector[E], v: Vector[E], metric: None = None) -> Vector[Scalars]: ...
@overload
def angle(u: Vector[A], v: Vector[A], metric: Metric[A]) -> Vector[Scalars]: ...
def angle(u: Vector[A], v: Vector[A], metric: Metric[A] | None = None) -> Vector[Scalars]:
    """The angle between two vectors with data, in radians from 0 to π.

    >>> W = gf.Euclidean("W", 2)
    >>> gf.angle(W.vector([1, 0]), W.vector([1, 1]))
    pi/4
    """
    u, v = alike(u, v, "take the angle between")
    gram = gram_of(u.space, metric, "angle")
    if not have_data(u.term, v.term, gram):
        raise InvalidData("an angle needs data; its cosine is inner(u, v) / (norm(u) * norm(v))")
    if compare.vanishes(u.term) or compare.vanishes(v.term):
        raise InvalidData("the zero vector has no direction, so it makes no angle")
    return element(R, spectra(domain_of("angle", u, v.term, gram)).angle(u.term, v.term, gram))
