"""Orthogonal complements and projections, under a space's own metric or a given one."""

from __future__ import annotations

from typing import Any, overload

from gelfand.algebra.constructors import A, Hom
from gelfand.algebra.maps import inverse
from gelfand.algebra.metrics import E, Metric, gram_of
from gelfand.algebra.origin import operation
from gelfand.algebra.spaces import R
from gelfand.algebra.subspaces import Subspace, inside, require_subspace
from gelfand.algebra.vectors import Map, Vector, element
from gelfand.backends.evaluate import transpose
from gelfand.errors import InvalidData, NotInvertible
from gelfand.printing import notation
from gelfand.printing.notation import Notation, postfix


@overload
def perp(subspace: Subspace[E], metric: None = None) -> Subspace[E]: ...
@overload
def perp(subspace: Subspace[A], metric: Metric[A]) -> Subspace[A]: ...
@operation(lambda S, *metric: postfix("^⊥", r"\perp")(S))
def perp(subspace: Subspace[Any], metric: Vector[Any] | None = None) -> Subspace[Any]:
    """S^⊥ ≤ V: all that is orthogonal to S. No basis of it is formed.

    >>> gf.perp(gf.span((gf.R**1000).vector(range(1000)))).dim
    999
    """
    V = require_subspace(subspace, "perp")
    span = subspace.span.under(gram_of(V, metric, "perp"))
    return Subspace(V, inside(V, span._replace(complement=not span.complement)))


def _write_projection(subspace: Notation, *metric: Notation) -> Notation:
    index = notation.Template("{all}", "{all}")(subspace, *metric) if metric else subspace
    return notation.lowered(Notation("P", "P", anonymous=index.anonymous), index)


@overload
def projection(subspace: Subspace[E], metric: None = None) -> Map[E, E]: ...
@overload
def projection(subspace: Subspace[A], metric: Metric[A]) -> Map[A, A]: ...
@operation(_write_projection)
def projection(subspace: Subspace[Any], metric: Vector[Any] | None = None) -> Map[Any, Any]:
    """P : V → V, the orthogonal projection onto S. Its matrix is formed only on request.

    >>> V = gf.Euclidean("V", 3, gram=[[1, 0, 0], [0, 2, 0], [0, 0, 3]])
    >>> gf.projection(gf.span(V.vector([1, 1, 1])))(V.vector([1, 2, 4]))
    (17/6, 17/6, 17/6) ∈ V
    """
    V = require_subspace(subspace, "projection")
    return element(Hom(V, V), subspace.span.projector(gram_of(V, metric, "projection")))


@operation()
def oblique_projection(onto: Subspace[A], along: Subspace[A]) -> Map[A, A]:
    """V → V with image S and kernel T, where V = S ⊕ T. It needs no metric.

    >>> V = gf.Space("V", 2)
    >>> gf.oblique_projection(gf.span(V.vector([1, 0])), gf.span(V.vector([1, 1])))
    [1  -1]
    [0   0] : V → V
    """
    V = require_subspace(onto, "oblique_projection")
    along = onto._peer(along, "project along")
    has_data = V.is_free and onto.span.is_concrete and along.span.is_concrete
    if has_data and onto.span.complement and not along.span.complement:
        return V.identity() - oblique_projection(along, onto)
    into: Vector[Any]
    classes: Vector[Any]
    if has_data and along.span.complement and not onto.span.complement:
        # S and V / T may be far smaller than V, so go through their coordinates.
        basis, equations = (span.basis().term for span in (onto.span, along.span.orthogonal()))
        into = element(Hom(R ** basis.legs[0].dim, V), basis)
        classes = element(Hom(V, R ** equations.legs[0].dim), transpose(equations, 1))
    else:
        into, classes = onto.inclusion, (V / along).projection
    try:
        # S meets each class modulo T exactly once.
        return into @ inverse(classes @ into) @ classes
    except NotInvertible:
        raise InvalidData(
            f"the subspaces are not complementary: they have dimensions {onto.dim} and {along.dim} "
            f"in a space of dimension {V.dim}, and meet in dimension {(onto & along).dim}"
        ) from None
