"""Orthogonal complements and projections, under a space's own metric or a given one.

Definitions
    S^⊥ ≤ V                    all that is orthogonal to S
    P_S : V → V                the orthogonal projection: the identity on S, and zero on S^⊥
    oblique_projection(S, T)   the identity on S, and zero on a complement T. It needs no metric

Least squares is P_S for S = Im x^^, and its residual is the projection onto S^⊥.

Laws, by their names in `gf.laws`
    (Im f)^⊥ = ker f†                          perp_image
    P ∘ P = P                                  projection_idempotent
    P† = P                                     projection_self_adjoint
    P_S + P_(S^⊥) = 1                          projection_add_projection_perp
    tr P_S = dim S                             trace_projection
    f ∘ f⁺ = P_(Im f)                          comp_pinv_eq_projection

Reference: Wichura, The Coordinate-Free Approach to Linear Models, chapter 2.
"""

from __future__ import annotations

from typing import overload

from gelfand.core.constructors import A, Hom
from gelfand.core.grams import gram_of
from gelfand.core.measured import E, Metric
from gelfand.core.operations import operation
from gelfand.core.vectors import Map, element
from gelfand.errors import InvalidData, NotInvertible
from gelfand.evaluate import spans
from gelfand.printing import signs
from gelfand.theory.maps import inverse
from gelfand.theory.quotients import inclusion_and_classes
from gelfand.theory.subspaces import Subspace, inside, require_subspace


@overload
def perp(subspace: Subspace[E], metric: None = None) -> Subspace[E]: ...
@overload
def perp(subspace: Subspace[A], metric: Metric[A]) -> Subspace[A]: ...
@operation("perp", signs.PERP)
def perp(subspace: Subspace[A], metric: Metric[A] | None = None) -> Subspace[A]:
    """S^⊥ ≤ V: all that is orthogonal to S. No basis of it is formed.

    >>> gf.perp(gf.span((gf.R**1000).vector(range(1000)))).dim
    999
    """
    V = require_subspace(subspace, "perp")
    span = subspace.span.under(gram_of(V, metric, "perp"))
    return Subspace(V, inside(V, span._replace(complement=not span.complement)))


@overload
def projection(subspace: Subspace[E], metric: None = None) -> Map[E, E]: ...
@overload
def projection(subspace: Subspace[A], metric: Metric[A]) -> Map[A, A]: ...
@operation("projection", signs.projection)
def projection(subspace: Subspace[A], metric: Metric[A] | None = None) -> Map[A, A]:
    """P : V → V, the orthogonal projection onto S. Its matrix is formed only on request.

    >>> V = gf.Euclidean("V", 3, gram=[[1, 0, 0], [0, 2, 0], [0, 0, 3]])
    >>> gf.projection(gf.span(V.vector([1, 1, 1])))(V.vector([1, 2, 4]))
    (17/6, 17/6, 17/6) ∈ V
    """
    V = require_subspace(subspace, "projection")
    return element(Hom(V, V), subspace.span.projector(gram_of(V, metric, "projection")))


@operation("oblique_projection")
def oblique_projection(onto: Subspace[A], along: Subspace[A]) -> Map[A, A]:
    """V → V with image S and kernel T, where V = S ⊕ T. It needs no metric.

    >>> V = gf.Space("V", 2)
    >>> gf.oblique_projection(gf.span(V.vector([1, 0])), gf.span(V.vector([1, 1])))
    [1  -1]
    [0   0] : V → V
    """
    V = require_subspace(onto, "oblique_projection")
    along = onto._peer(along, "project along")
    if V.is_free and spans.is_smaller(along.span, onto.span):
        return V.identity() - oblique_projection(along, onto)
    into, classes = inclusion_and_classes(onto, along)
    try:
        # S meets each class modulo T exactly once.
        return into @ inverse(classes @ into) @ classes
    except NotInvertible:
        raise InvalidData(
            f"the subspaces are not complementary: they have dimensions {onto.dim} and {along.dim} "
            f"in a space of dimension {V.dim}, and meet in dimension {(onto & along).dim}"
        ) from None
