"""Subspaces: spans, images, kernels, and the lattice that they form.

A subspace is also a space of its own. Its elements keep their ambient coordinates and its identity
is a projection, so no basis is chosen until someone asks for coordinates.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, Self

from gelfand import evaluate
from gelfand.core import elements, upward
from gelfand.core.arrows import arrow
from gelfand.core.checks import hom_of, power_of, require_in, within
from gelfand.core.constructors import A, A_co, B, Hom, Power
from gelfand.core.display import describe_subspace
from gelfand.core.generic import conditions, exception, provided
from gelfand.core.mismatches import mismatch, typed
from gelfand.core.operations import operation
from gelfand.core.spaces import Form, R, VectorSpace, require_space, same
from gelfand.core.vectors import Dual, Map, Vector, element
from gelfand.core.written import Origin
from gelfand.errors import InvalidData, SpaceMismatch, Undecided, require_made
from gelfand.evaluate import compare, inverses, spans
from gelfand.evaluate.spans import Span, extended
from gelfand.printing import signs
from gelfand.printing.notation import Notation
from gelfand.terms import wiring
from gelfand.terms.legs import Dim
from gelfand.terms.nodes import Term
from gelfand.theory.sums import sequence

if TYPE_CHECKING:
    from gelfand.linear.bases import Basis


class Retract(VectorSpace, Generic[A_co]):
    """A subspace or a quotient of V. Either is held as a part of V, a quotient by one member of
    each class, and its identity is a projection of V onto that part."""

    span: Span
    _restricted: Form  # the metric's form that passes down by restriction

    if TYPE_CHECKING:

        @property
        def ambient(self) -> A_co: ...

    def __init__(self, ambient: A_co, span: Span, origin: Origin | None = None) -> None:
        require_made(span, Span, "span(u, v), f.kernel or V / S")
        self._define(ambient.legs, (type(self), ambient), origin, ambient)
        self.__dict__.update(ambient=ambient, span=span, is_free=False)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.ambient, self.span, self.origin)

    def _with_origin(self, origin: Origin | None) -> Self:
        return type(self)(self.ambient, self.span, origin)

    def _is_constant(self) -> bool:
        return self.span.is_concrete and not self.span.term.facts.domain.has_symbols

    def _letters(self) -> str:
        return "STU"

    def _placeholder(self) -> Notation:
        return Notation("S", "S", anonymous=True)

    def _matches(self, other: VectorSpace) -> bool:
        if not isinstance(other, Retract) or self._key != other._key:
            return False
        a, b = self.span, other.span
        is_alike = a.term is b.term and a.split == b.split and a.complement == b.complement
        if is_alike and (a.metric is b.metric or not a.complement):
            return True
        if a.is_concrete and b.is_concrete:
            return self.dim == other.dim and spans.includes(a, b)
        return self.orthogonal_idempotent == other.orthogonal_idempotent

    @cached_property
    def dim(self) -> int:
        """An int for data. Otherwise a scalar expression: the trace of its identity."""
        count: int = dim(self)
        return count

    @property
    def conditions(self) -> evaluate.Conditions:
        """What must not vanish for its dimension to be right."""
        found = self.span.dimension()
        return found[1] | compare.conditions(self.span.term) if found else frozenset()

    @property
    def basis_conditions(self) -> evaluate.Conditions:
        """What must not vanish for its reference basis to be one."""
        if not self.span.term.facts.domain.has_symbols or not self.span.is_concrete:
            return self.conditions
        return self.conditions | compare.conditions(self._basis.term)

    @property
    def orthogonal_idempotent(self: Retract[A]) -> Map[A, A]:
        """Its identity as a map of the ambient space: one of the projections onto it."""
        return idempotent(self)

    @cached_property
    def _basis(self) -> Span:
        if not self.span.is_concrete:
            raise InvalidData(f"{self.notation.text} needs data to have a basis; see subs")
        return self.span.basis()

    def _form(self, kind: Form) -> Term | None:
        count = len(self.legs)
        match kind:
            case Form.UNIT:
                return self.span.projector()
            case Form.BASIS:
                return self._basis.term
            case Form.COBASIS:
                reading = inverses.least_squares_inverse(self._basis.term, self._basis.split)
                return evaluate.transpose(reading, count)
        outside = self.ambient.form(self._restricted)
        if outside is None:
            return None
        if kind is not self._restricted:
            return inverses.pseudo_inverse(self.form_or_wires(self._restricted), count)
        unit = self.form_or_wires()
        return extended(wiring.then(wiring.then(unit, outside, count), unit, count), unit)


class Subspace(Retract[A]):
    """S ≤ V. `v in S`, `S <= T` and `S == T` ask; `S + T`, `S & T` and `V / S` build.

    >>> V = gf.Space("V", 3)
    >>> S = gf.span(V.vector([1, 0, 1]), V.vector([0, 1, 1]))
    >>> S.dim, V.vector([1, 1, 2]) in S
    (2, True)
    """

    _restricted = Form.GRAM

    def describe(self) -> Notation:
        return describe_subspace(self)

    def factored_under(self, metric: Term | None) -> Self:
        """The same subspace, whose questions will be answered by the factors for this metric."""
        return type(self)(self.ambient, self.span.under(metric), self.origin)

    def _peer(self: Subspace[A], other: object, action: str) -> Subspace[A]:
        """Another subspace of the same space, where that space itself counts as one."""
        if isinstance(other, VectorSpace) and same(other, self.ambient):
            return whole(self.ambient)
        if not isinstance(other, Subspace):
            raise SpaceMismatch(f"cannot {action} a subspace of {self.ambient} and {other!r}")
        if not same(self.ambient, other.ambient):
            clash = "one lies in {} and the other in {}"
            raise mismatch(f"{action} subspaces", [], self.ambient, other.ambient, clash)
        return other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, VectorSpace):
            return self.dim == 0 if isinstance(other, int) and other == 0 else NotImplemented
        peer = self._peer(other, "compare")
        return provided(same(self, peer), conditions((self, peer)))

    def __hash__(self) -> int:
        return self._hash

    def __le__(self: Subspace[A], other: Subspace[A] | A) -> bool:
        large = self._peer(other, "compare")
        if self.span.is_concrete and large.span.is_concrete:
            return provided(spans.includes(self.span, large.span), conditions((self, large)))
        onto = self.orthogonal_idempotent
        return large.orthogonal_idempotent @ onto == onto

    def __ge__(self: Subspace[A], other: Subspace[A] | A) -> bool:
        return self._peer(other, "compare") <= self

    def __lt__(self: Subspace[A], other: Subspace[A] | A) -> bool:
        return self <= other and self != other

    def __gt__(self: Subspace[A], other: Subspace[A] | A) -> bool:
        return self >= other and self != other

    def __contains__(self, vector: Vector[B]) -> bool:
        if isinstance(vector, Vector) and same(vector.space, self):
            return True
        if not self.holds(vector):
            return False
        # Python makes a plain bool of the answer, so it cannot keep its conditions.
        is_generic = self.span.term.facts.domain.has_symbols or conditions(vector)
        if is_generic and (values := exception(Subspace.__contains__, self, vector)):
            raise Undecided(
                f"it lies in the subspace for generic values, but not at {values}. "
                "span(v) <= S answers with the conditions."
            )
        return True

    def holds(self, vector: object) -> bool:
        """Whether v ∈ S, for generic values of any symbols among the entries."""
        v = require_in(self.ambient, vector, f"look in a subspace of {self.ambient} for this")
        if self.span.is_concrete and v.term.facts.concrete:
            return spans.includes(Span(v.term, 0), self.span)
        return bool(self.orthogonal_idempotent(v) == v)

    def __add__(self: Subspace[A], other: Subspace[A]) -> Subspace[A]:
        return subspace_sum(self, self._peer(other, "add"))

    def __and__(self: Subspace[A], other: Subspace[A]) -> Subspace[A]:
        return intersection(self, self._peer(other, "intersect"))

    def __radd__(self: Subspace[A], other: A | Literal[0]) -> Subspace[A]:
        return self if type(other) is int and other == 0 else self._peer(other, "add") + self

    def __rand__(self: Subspace[A], other: A) -> Subspace[A]:
        return self._peer(other, "intersect") & self

    @property
    def inclusion(self: Subspace[A]) -> Map[Subspace[A], A]:
        """S → V."""
        return inclusion(self)

    @property
    def annihilator(self: Subspace[A]) -> Subspace[Dual[A]]:
        """S° ≤ V*: the functionals that vanish on S."""
        return annihilator(self)

    @property
    def expression(self) -> Any:
        """How its elements are expressions, if those of the ambient space are."""
        ambient: Any = self.ambient
        return ambient.expression

    def named(self, name: str) -> Self:
        """The same subspace, which formulas will call `name`.

        >>> gf.Space("V").dual.symbol("φ").kernel.named("S")
        S ≤ V
        """
        return elements.named(self, name)

    def element(self: Subspace[A], vector: Vector[A]) -> Vector[Subspace[A]]:
        """A member of S, as an element of the space S."""
        return member(self, vector)

    def basis(self: Subspace[A]) -> Basis[A]:  # type: ignore[override]
        """A basis, whose vectors lie in the ambient space."""
        return upward.subspace_basis(self)


def require_subspace(subspace: Subspace[A], user: str) -> A:
    """The ambient space of what must be a subspace."""
    if not isinstance(subspace, Subspace):
        raise SpaceMismatch(
            f"{user} needs a subspace, such as span(u, v), f.image or whole(V), "
            f"not {type(subspace).__name__}"
        )
    return subspace.ambient


def inside(space: VectorSpace, span: Span) -> Span:
    """The part of a span that lies in the space, which may itself be a subspace of its legs."""
    return span if space.is_free else spans.intersection(whole(space).span, span)


@operation("whole", signs.argument(0))
def whole(space: A) -> Subspace[A]:
    """V ≤ V: the whole space as one of its subspaces.

    >>> gf.whole(gf.Space("V", 2))
    V ≤ V, dimension 2
    """
    require_space(space, "the argument of whole")
    if isinstance(space, Retract):
        return Subspace(space, space.span)
    if space.is_free:
        return Subspace(space, Span(wiring.zero(space.legs), 0, complement=True))
    return Subspace(space, Span(space.form_or_wires(), len(space.legs)))


@operation("bottom", signs.constant("0", "0"))
def bottom(space: A) -> Subspace[A]:
    """0 ≤ V."""
    return Subspace(space, Span(wiring.zero(space.legs), 0))


def span(*vectors: Vector[A] | Iterable[Vector[A]]) -> Subspace[A]:
    """span(u, v, …) ≤ V. One list or one basis may stand for all of the vectors.

    >>> V = gf.Space("V", 2)
    >>> gf.span(V.vector([1, 2]), V.vector([2, 4]))
    span((1, 2)) ≤ V, dimension 1
    """
    given: Any = vectors[0] if len(vectors) == 1 and not isinstance(vectors[0], Vector) else vectors
    return span_of(sequence(given))


@operation("span_of", signs.SPAN)
def span_of(vectors: Vector[Power[A]]) -> Subspace[A]:
    """The span of the entries of a sequence."""
    return Subspace(power_of(vectors, "span").base, Span(vectors.term, 1))


@operation("image", signs.image)
def image(f: Map[A, B], subspace: Subspace[A] | None = None) -> Subspace[B]:
    """Im f ≤ W, or the image f(S) of a subspace.

    >>> V = gf.Space("V")
    >>> gf.image(gf.Hom(V, V).symbol("f"))
    Im f ≤ V
    """
    hom = hom_of(f, "image")
    if subspace is None:
        return Subspace(hom.codomain, Span(f.term, len(hom.domain.legs)))
    source = whole(hom.domain)._peer(subspace, "map")
    return Subspace(hom.codomain, spans.mapped(source.span, f.term))


@operation("kernel", signs.KERNEL)
def kernel(f: Map[A, B]) -> Subspace[A]:
    """ker f ≤ V.

    >>> V = gf.Space("V", 2)
    >>> gf.kernel(V.dual.vector([1, 1]))
    span((-1, 1)) ≤ V, dimension 1
    """
    V = hom_of(f, "kernel").domain
    return Subspace(V, inside(V, spans.kernel(f.term, len(V.legs))))


@operation("preimage", signs.preimage)
def preimage(f: Map[A, B], subspace: Subspace[B]) -> Subspace[A]:
    """f⁻¹(T) ≤ V: all that f takes into T.

    >>> V = gf.Space("V", 2)
    >>> gf.preimage(gf.linear_map(V, V, [[0, 1], [0, 0]]), gf.span(V.vector([1, 0]))).dim
    2
    """
    hom = hom_of(f, "preimage")
    target = whole(hom.codomain)._peer(subspace, "pull back")
    pulled = spans.mapped(target.span.orthogonal(), f.dual.term)
    return Subspace(hom.domain, inside(hom.domain, pulled.orthogonal()))


@operation("subspace_sum", signs.PLUS)
def subspace_sum(a: Subspace[A], b: Subspace[A]) -> Subspace[A]:
    """S + T."""
    return Subspace(a.ambient, spans.total(a.span, a._peer(b, "add").span))


@operation("intersection", signs.MEET)
def intersection(a: Subspace[A], b: Subspace[A]) -> Subspace[A]:
    """S ∩ T."""
    return Subspace(a.ambient, spans.intersection(a.span, a._peer(b, "intersect").span))


@operation("annihilator", signs.ANNIHILATOR)
def annihilator(subspace: Subspace[A]) -> Subspace[Dual[A]]:
    """S° ≤ V*."""
    dual = require_subspace(subspace, "annihilator").dual
    return Subspace(dual, inside(dual, subspace.span.orthogonal()))


@operation("maps_vanishing_on", signs.vanishing)
def maps_vanishing_on(subspace: Subspace[A], target: B) -> Subspace[Hom[A, B]]:
    """The subspace of [V, W] whose members are zero on S."""
    functionals, count = subspace.annihilator.span.generators(), len(target.legs)
    term = wiring.beside(functionals.term, functionals.split, target.form_or_wires(), count)
    return Subspace(Hom(subspace.ambient, target), Span(term, functionals.split + count))


@operation("dim")
def dim(space: Retract[A]) -> Dim:
    """dim S."""
    if found := space.span.dimension():
        return provided(found[0], space.conditions)
    return element(R, wiring.loop(space.form_or_wires()))


@operation("idempotent", signs.indexed("e"))
def idempotent(space: Retract[A]) -> Map[A, A]:
    """The identity of a subspace or quotient, as a map of the ambient space."""
    return element(Hom(space.ambient, space.ambient), space.form_or_wires())


@operation("inclusion", signs.indexed("ι"))
def inclusion(subspace: Subspace[A]) -> Map[Subspace[A], A]:
    """S → V."""
    return arrow(subspace, require_subspace(subspace, "inclusion"), subspace.form_or_wires())


@operation("member", signs.argument(1))
def member(subspace: Subspace[A], vector: Vector[A]) -> Vector[Subspace[A]]:
    """v ∈ S."""
    if not same(getattr(vector, "space", R), subspace) and not subspace.holds(vector):
        raise InvalidData(
            f"{typed(vector)} does not lie in {subspace.notation.text}. "
            "Project it first, with projection(S)."
        )
    return element(subspace, within(subspace, vector).term)
