"""Quotients and restrictions: V / S, and the maps that descend or restrict."""

from __future__ import annotations

from typing import Any

from gelfand import evaluate
from gelfand.core.arrows import arrow
from gelfand.core.checks import hom_of
from gelfand.core.constructors import A, A_co, B, Hom
from gelfand.core.mismatches import typed
from gelfand.core.operations import operation
from gelfand.core.spaces import Form, R, require_space
from gelfand.core.vectors import Map, element
from gelfand.errors import InvalidData, SpaceMismatch
from gelfand.evaluate import spans
from gelfand.printing import signs
from gelfand.theory.subspaces import Retract, Subspace, image, inside, whole


class Quotient(Retract[A_co]):
    """V / S: the classes v + S. With an inner product, a class is as long as its shortest member.

    >>> V = gf.Space("V", 3)
    >>> (V / gf.span(V.vector([1, 1, 1]))).dim
    2
    """

    _restricted = Form.COGRAM

    @property
    def subspace(self: Quotient[A]) -> Subspace[A]:
        """S."""
        return self.projection.kernel

    @property
    def projection(self: Quotient[A]) -> Map[A, Quotient[A]]:
        """V → V / S, which takes v to its class."""
        return quotient_map(self)


@operation("quotient", signs.OVER)
def quotient(space: A, subspace: Subspace[Any]) -> Quotient[A]:
    """V / S. For subspaces S ≤ T of one space, T / S is understood too."""
    require_space(space, "the dividend of a quotient")
    if isinstance(space, Subspace) and getattr(subspace, "ambient", None) is not space:
        if not space >= subspace:
            raise InvalidData("T / S needs S ≤ T; divide by S & T instead")
    else:
        subspace = whole(space)._peer(subspace, "form the quotient of")
    return Quotient(space, inside(space, subspace.span.orthogonal()))


@operation("quotient_map", signs.constant("π"))
def quotient_map(space: Quotient[A]) -> Map[A, Quotient[A]]:
    """V → V / S."""
    return arrow(space.ambient, space, space.form_or_wires())


def inclusion_and_classes(S: Subspace[A], T: Subspace[A]) -> tuple[Map[Any, A], Map[A, Any]]:
    """S → V and V → V / T, up to isomorphism: through coordinates, where those are few."""
    V = S.ambient
    if not (V.is_free and spans.is_smaller(S.span, T.span)):
        return S.inclusion, (V / T).projection
    basis, equations = (span.basis().term for span in (S.span, T.span.orthogonal()))
    into = element(Hom(R ** basis.legs[0].dim, V), basis)
    return into, element(Hom(V, R ** equations.legs[0].dim), evaluate.transpose(equations, 1))


@operation("restrict", signs.restriction)
def restrict(
    f: Map[A, B], subspace: Subspace[A], target: Subspace[B] | None = None
) -> Map[Subspace[A], Any]:
    """f|S : S → W, or S → T for a subspace T that holds f(S).

    >>> V = gf.Space("V", 2)
    >>> S = gf.span(V.vector([1, 1]))
    >>> gf.trace(gf.restrict(gf.linear_map(V, V, [[2, 1], [1, 2]]), S, S))
    3
    """
    hom = hom_of(f, "restrict")
    narrowed = f @ whole(hom.domain)._peer(subspace, "restrict to").inclusion
    if target is None:
        return narrowed
    if not image(f, subspace) <= target:
        raise InvalidData("the map does not take the first subspace into the second")
    return element(Hom(subspace, target), narrowed.term)


@operation("induced")
def induced(f: Map[A, B], space: Quotient[A]) -> Map[Quotient[A], B]:
    """V / S → W, for an f that vanishes on S: the one map whose composite with V → V / S is f.

    >>> V = gf.Space("V", 2)
    >>> Q = V / gf.span(V.vector([1, 1]))
    >>> gf.induced(V.dual.vector([1, -1]), Q)(Q.projection(V.vector([5, 3])))
    2
    """
    hom = hom_of(f, "induced")
    if isinstance(space, Subspace):
        space = hom.domain / space
    if not isinstance(space, Quotient):
        raise SpaceMismatch(f"induced needs a quotient V / S, not {type(space).__name__}")
    if not space.subspace <= f.kernel:
        raise InvalidData(
            f"{typed(f)} does not descend to the quotient, because it does not "
            "vanish on the subspace. Divide by a subspace of its .kernel."
        )
    return element(Hom(space, hom.codomain), f.term)


@operation("first_isomorphism")
def first_isomorphism(f: Map[A, B]) -> Map[Quotient[A], Subspace[B]]:
    """V / ker f → Im f, which is invertible.

    >>> V = gf.Space("V")
    >>> gf.first_isomorphism(gf.Hom(V, V).symbol("f")).space
    [V / ker f, Im f]
    """
    return element(Hom(hom_of(f, "first_isomorphism").domain / f.kernel, f.image), f.term)
