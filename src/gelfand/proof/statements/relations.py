"""Statements: equations, inclusions, inequalities and properties of maps.

Each lowers to `Condition`s on terms, which say that two tensors are equal or that their difference
is a semidefinite matrix. Like a vector it remembers how it was written, so `subs` works on it.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal, Self, TypeVar, overload

from gelfand import evaluate
from gelfand.core import upward
from gelfand.core.checks import alike, as_scalar, hom_of, require_endomorphism, require_in
from gelfand.core.constructors import A, B, Hom
from gelfand.core.display import with_legend
from gelfand.core.generic import GenericInt, conditions
from gelfand.core.grams import gram_of
from gelfand.core.operations import operation
from gelfand.core.spaces import Assignment, Scalars, VectorSpace, require_space, same
from gelfand.core.substitution import substitute
from gelfand.core.vectors import Map, S, Scalar, Vector
from gelfand.core.written import Origin, Written, arguments
from gelfand.errors import InvalidData, SpaceMismatch, TooLarge, Undecided, require_made
from gelfand.evaluate import compare, inverses
from gelfand.evaluate.primitives import Inverse
from gelfand.lazy import Expr
from gelfand.printing.notation import Level, Notation, Template
from gelfand.proof.kernel.translation import Condition
from gelfand.proof.refute import floats
from gelfand.proof.statements.encoding import encode
from gelfand.terms import wiring
from gelfand.terms.nodes import Term
from gelfand.theory.subspaces import Retract, Subspace, whole
from gelfand.walk import postorder

Part = TypeVar("Part")

MAX_CONDITIONS = 10_000


class Statement(Written):
    """Something that may be true of all values of its symbols. `s & t` says both.

    `given` holds the hypotheses of an implication, and `claim` is what they imply.

    >>> V = gf.Space("V")
    >>> f = gf.Hom(V, V).symbol("f")
    >>> gf.Eq(f @ f, f) & gf.injective(f)
    f ∘ f = f and f is injective
    """

    relations: tuple[Condition, ...]
    given: tuple[Statement, ...]

    def __init__(
        self,
        relations: Iterable[Condition],
        given: tuple[Statement, ...] = (),
        origin: Origin | None = None,
    ) -> None:
        relations = tuple(relations) if isinstance(relations, Iterable) else (relations,)
        for relation in relations:
            require_made(relation, Condition, "Eq, Le, included and their like")
        self.__dict__.update(relations=relations, given=given, origin=origin)

    def _with_origin(self, origin: Origin | None) -> Self:
        return type(self)(self.relations, self.given, origin)

    def __reduce__(self) -> tuple[object, ...]:
        assert self.origin
        return self.origin.operation, self.origin.args

    @property
    def claim(self) -> Statement:
        """The statement without its hypotheses."""
        claim: Statement = self.origin.args[1] if self.origin and self.given else self
        return claim

    @property
    def conditions(self) -> list[Expr]:
        """What must not vanish for the generic results in it to be right."""
        return conditions(
            [*parts_of(self, Vector), *parts_of(self, GenericInt), *parts_of(self, Retract)]
        )

    def _placeholder(self) -> Notation:
        return Notation("true", r"\text{true}")

    def describe(self) -> Notation:
        return with_legend(self)

    def __and__(self, other: Statement) -> Statement:
        return all_of(self, other)

    def __eq__(self, other: object) -> bool:
        """Whether the two were written alike."""
        return encode(self) == encode(other) if isinstance(other, Statement) else NotImplemented

    def __hash__(self) -> int:
        return hash(len(self.relations))

    def __bool__(self) -> bool:
        if (answer := self.on_data()) is not None:
            return answer
        verdict = upward.prove(self)
        if verdict.status == "unknown":
            raise Undecided(f"could neither prove nor refute that {self}; see prove")
        return bool(verdict)

    def on_data(self) -> bool | None:
        """Whether it holds, found by computing. None if it has symbols or is down to rounding."""
        sides = [side for relation in self.relations for side in (relation.left, relation.right)]
        if all(side.facts.concrete for side in sides) and _is_fragile(self.claim):
            return None
        premises = {statement.on_data() for statement in self.given}
        answers = set(map(floats.computed, self.relations))
        if False in premises or answers <= {True}:
            return True
        return False if False in answers and None not in premises else None

    def subs(self, values: Assignment) -> Statement:
        """The statement with values for its symbols.

        >>> V = gf.Space("V")
        >>> f = gf.Hom(V, V).symbol("f")
        >>> bool(gf.injective(f).subs({f: [[1, 2], [2, 4]]}))
        False
        """
        return substitute(self, values, real_operands=True)  # as a proof of it assumes


def _is_fragile(statement: Statement) -> bool:
    """Whether it rests on a rank that special values of a symbol, or last bits, would change."""
    spaces = parts_of(statement, Retract)
    maps = [f for S in spaces for f in arguments(S) if isinstance(getattr(f, "space", None), Hom)]
    spans = [(S.span.term, S.span.split) for S in spaces]
    spans += [(f.term, len(f.domain.legs)) for f in maps]
    return bool(statement.conditions) or any(floats.has_fragile_rank(*span) for span in spans)


def parts_of(expression: object, kind: type[Part]) -> list[Part]:
    """The spaces or the vectors that an expression was written with, each after its own parts."""
    return [node for node in postorder(expression, arguments) if isinstance(node, kind)]


def require_statement(value: object, role: str) -> Statement:
    """Refuse what is not a statement without hypotheses of its own."""
    if isinstance(value, bool):
        raise InvalidData(
            f"{role} is already {value}, because ==, <= and `in` answer at once. "
            "State it with Eq(a, b), Le(a, b) or included(S, T)."
        )
    if not isinstance(value, Statement):
        raise InvalidData(
            f"{role} must be a statement such as Eq(a, b), not {type(value).__name__}"
        )
    if value.given:
        raise InvalidData(f"{role} cannot be an implication; give its hypotheses separately")
    return value


def _relation(text: str, latex: str) -> Template:
    return Template(f"{{0}} {text} {{1}}", f"{{0}} {latex} {{1}}", Level.SUM)


def _property(words: str) -> Template:
    return Template(f"{{0}} is {words}", rf"{{0}} \text{{{{ is {words}}}}}", Level.SUM)


def _subspaces(a: object, b: object) -> tuple[Subspace[Any], Subspace[Any]]:
    """Two subspaces of one space. The space itself, or 0, may stand for one of them."""
    known = next((s for s in (a, b) if isinstance(s, Subspace)), None)
    if known is None:
        raise SpaceMismatch("subspaces are needed here, such as f.image, f.kernel or span(u, v)")
    zero = Hom(known.ambient, known.ambient).zero().image
    first, second = (
        zero if type(s) is int and s == 0 else known._peer(s, "compare") for s in (a, b)
    )
    return first, second


def _within(term: Term, large: Subspace[A]) -> Condition:
    """That the last legs of a term lie in a subspace."""
    return Condition(False, evaluate.then(term, large.form_or_wires(), len(large.legs)), term)


def _inclusion(small: Subspace[A], large: Subspace[A]) -> Condition:
    return _within(small.form_or_wires() if small.span.complement else small.span.term, large)


@overload
def Eq(a: Vector[S], b: Vector[S] | Literal[0]) -> Statement: ...
@overload
def Eq(a: Literal[0], b: Vector[S]) -> Statement: ...
@overload
def Eq(a: Scalar, b: Scalar) -> Statement: ...
@overload
def Eq(a: Subspace[A], b: Subspace[A] | A | Literal[0]) -> Statement: ...
@overload
def Eq(a: A | Literal[0], b: Subspace[A]) -> Statement: ...
@operation("Eq", _relation("=", "="))
def Eq(a: object, b: object) -> Statement:
    """a = b, for two vectors, maps or scalars, or two subspaces.

    >>> V = gf.Space("V")
    >>> f = gf.Hom(V, V).symbol("f")
    >>> gf.Eq(f @ f, 0), gf.Eq(f.image, f.kernel), gf.Eq(2 * f.rank, V.dim)
    (f ∘ f = 0, Im f = ker f, 2 rank(f) = dim_V)
    """
    if isinstance(a, VectorSpace) or isinstance(b, VectorSpace):
        first, second = _subspaces(a, b)
        return Statement([_inclusion(first, second), _inclusion(second, first)])
    u, v = alike(a, b, "equate")
    return Statement([Condition(False, u.term, v.term)])


@overload
def included(small: Subspace[A], large: Subspace[A] | A | Literal[0]) -> Statement: ...
@overload
def included(small: A | Literal[0], large: Subspace[A]) -> Statement: ...
@operation("included", _relation("⊆", r"\subseteq"))
def included(small: object, large: object) -> Statement:
    """S ⊆ T, for two subspaces of one space.

    >>> V = gf.Space("V")
    >>> f = gf.Hom(V, V).symbol("f")
    >>> gf.prove(gf.included(f.kernel, (f @ f).kernel)).status
    'proved'
    """
    return Statement([_inclusion(*_subspaces(small, large))])


@overload
def lies_in(vector: Vector[A], subspace: Subspace[A]) -> Statement: ...
@overload
def lies_in(vector: Vector[A], subspace: A) -> Statement: ...
@operation("lies_in", _relation("∈", r"\in"))
def lies_in(vector: Vector[A], subspace: VectorSpace) -> Statement:
    """v ∈ S.

    >>> V = gf.Space("V")
    >>> f = gf.Hom(V, V).symbol("f")
    >>> gf.lies_in(f(V.symbol("x")), f.image)
    f(x) ∈ Im f
    """
    require_space(subspace, "the second argument of lies_in")
    large = subspace if isinstance(subspace, Subspace) else whole(subspace)
    return Statement([_within(require_in(large.ambient, vector, "place this").term, large)])


def _inner_inverse(f: Map[A, B]) -> Term:
    """f⁺ in coordinates. With symbols or floats among its entries it is left open, and so assumes
    no rank."""
    is_open = f.term.facts.domain.has_symbols or compare.is_rounded(f.term)
    return (Inverse if is_open else inverses.pseudo_inverse)(f.term, len(f.domain.legs))


@operation("injective", _property("injective"))
def injective(f: Map[A, B]) -> Statement:
    """ker f = 0, for f : V → W. It needs no inner product.

    >>> gf.injective(gf.Hom(gf.Space("V"), gf.Space("W")).symbol("f"))
    f is injective
    """
    V = hom_of(f, "injective").domain
    unit, kept = V.form_or_wires(), wiring.then(f.term, _inner_inverse(f), len(f.codomain.legs))
    return Statement([Condition(False, wiring.then(kept, unit, len(V.legs)), unit)])


@operation("surjective", _property("surjective"))
def surjective(f: Map[A, B]) -> Statement:
    """Im f = W, for f : V → W.

    >>> gf.prove(gf.surjective(gf.DirectSum(gf.Space("U"), gf.Space("V")).projection(0))).status
    'proved'
    """
    W = hom_of(f, "surjective").codomain
    unit, reached = W.form_or_wires(), wiring.then(_inner_inverse(f), f.term, len(f.domain.legs))
    return Statement([Condition(False, wiring.then(unit, reached, len(W.legs)), unit)])


def _as_map(value: object) -> Vector[Any]:
    """A map as it is, and a scalar as a map ℝ → ℝ."""
    if isinstance(value, Vector) and not isinstance(value.space, Scalars):
        return value
    scalar = as_scalar(value)
    return scalar * scalar.space.identity()


@operation("invertible", _property("invertible"))
def invertible(f: Map[A, B] | Scalar) -> Statement:
    """f : V → W is injective and surjective. Of a scalar, that it is not zero.

    >>> gf.prove(gf.invertible(gf.gelfand_transform(gf.Space("V"), gf.R))).status
    'proved'
    """
    return Statement([*injective(_as_map(f)).relations, *surjective(_as_map(f)).relations])


def _form(f: Map[A, B], user: str) -> Term:
    """The bilinear form of a map V → V*, V* → V, or V → V under the inner product."""
    hom = hom_of(f, user)
    V, W = hom.domain, hom.codomain
    if same(V.dual, W) or same(V, W.dual):
        return f.term
    require_endomorphism(f, f"this as the argument of {user}")
    return evaluate.through(f.term, gram_of(V, None, user))


@operation("self_adjoint", _property("self-adjoint"))
def self_adjoint(f: Map[A, B]) -> Statement:
    """f† = f, for f : V → V. Of a form V → V* or a covariance V* → V, that it is symmetric.

    >>> V = gf.Euclidean("V")
    >>> f = gf.Hom(V, V).symbol("f")
    >>> gf.prove(gf.self_adjoint(f + gf.adjoint(f))).status
    'proved'
    """
    form = _form(f, "self_adjoint")
    return Statement([Condition(False, evaluate.transpose(form, len(form.legs) // 2), form)])


def _above(a: object, b: object, user: str, *, strictly: bool) -> Statement:
    """b − a is semidefinite, and if `strictly` also injective."""
    low, high = map(_as_map, alike(a, b, "order"))
    bound = Condition(True, _form(high, user), _form(low, user))
    gap = high if evaluate.is_zero(low.term) else high - low
    return Statement([bound, *(injective(gap).relations if strictly else ())])


@operation("positive_semidefinite", _property("positive semidefinite"))
def positive_semidefinite(f: Map[A, B] | Scalar) -> Statement:
    """f is self-adjoint and ⟨v | f v⟩ ≥ 0. It applies to forms, covariances and scalars too.

    >>> f = gf.Hom(gf.Euclidean("V"), gf.Euclidean("W")).symbol("f")
    >>> gf.prove(gf.positive_semidefinite(gf.adjoint(f) @ f)).status
    'proved'
    """
    return _above(0, f, "positive_semidefinite", strictly=False)


@operation("positive_definite", _property("positive definite"))
def positive_definite(f: Map[A, B] | Scalar) -> Statement:
    """f is self-adjoint and ⟨v | f v⟩ > 0 for v ≠ 0.

    >>> f = gf.Hom(gf.Euclidean("V"), gf.Euclidean("W")).symbol("f")
    >>> gf.prove(gf.positive_definite(gf.adjoint(f) @ f), given=[gf.injective(f)]).status
    'proved'
    """
    return _above(0, f, "positive_definite", strictly=True)


@overload
def Le(a: Vector[S], b: Vector[S] | Literal[0]) -> Statement: ...
@overload
def Le(a: Literal[0], b: Vector[S]) -> Statement: ...
@overload
def Le(a: Scalar, b: Scalar) -> Statement: ...
@overload
def Le(a: Subspace[A], b: Subspace[A] | A | Literal[0]) -> Statement: ...
@overload
def Le(a: A | Literal[0], b: Subspace[A]) -> Statement: ...
@operation("Le", _relation("≤", r"\le"))
def Le(a: object, b: object) -> Statement:
    """a ≤ b: for scalars as numbers, for maps that b − a is semidefinite, for subspaces a ⊆ b.

    >>> V = gf.Euclidean("V")
    >>> x, y = V.symbol("x"), V.symbol("y")
    >>> gf.prove(gf.Le(gf.inner(x, y) ** 2, gf.inner(x, x) * gf.inner(y, y))).status
    'proved'
    """
    if isinstance(a, VectorSpace) or isinstance(b, VectorSpace):
        return Statement([_inclusion(*_subspaces(a, b))])
    return _above(a, b, "Le", strictly=False)


@overload
def Lt(a: Vector[S], b: Vector[S] | Literal[0]) -> Statement: ...
@overload
def Lt(a: Literal[0], b: Vector[S]) -> Statement: ...
@overload
def Lt(a: Scalar, b: Scalar) -> Statement: ...
@operation("Lt", _relation("<", "<"))
def Lt(a: object, b: object) -> Statement:
    """a < b: for scalars as numbers, and for maps that b − a is positive definite.

    >>> gf.Lt(0, gf.Space("V").dim)
    0 < dim_V
    """
    return _above(a, b, "Lt", strictly=True)


@operation("all_of", Template("{all}", "{all}", Level.SUM, between=(" and ", r" \text{ and } ")))
def all_of(*statements: Statement) -> Statement:
    """All of the statements at once: `s & t & …`.

    >>> f = gf.Hom(gf.Space("V"), gf.Space("W")).symbol("f")
    >>> gf.all_of(gf.injective(f), gf.surjective(f))
    f is injective and f is surjective
    """
    parts = [require_statement(s, "each part") for s in statements]
    if sum(len(part.relations) for part in parts) > MAX_CONDITIONS:
        raise TooLarge(f"a statement has at most {MAX_CONDITIONS:,} parts")
    return Statement(c for part in parts for c in part.relations)


@operation(
    "implication", Template("if {0}, then {1}", r"\text{{if }} {0} \text{{, then }} {1}", Level.SUM)
)
def implication(given: tuple[Statement, ...], claim: Statement) -> Statement:
    """The claim under hypotheses."""
    hypotheses = tuple(require_statement(s, "a hypothesis") for s in given)
    return Statement(require_statement(claim, "the claim").relations, hypotheses)


def listed(values: object, role: str) -> tuple[Any, ...]:
    """Several values, where one alone may stand for a list of one."""
    if isinstance(values, Written | bool):
        return (values,)
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InvalidData(f"{role} must be a list, not {type(values).__name__}")
    return tuple(values)


def implies(given: Statement | Iterable[Statement], claim: Statement) -> Statement:
    """If all that is given holds, so does the claim.

    >>> V = gf.Space("V")
    >>> f = gf.Hom(V, V).symbol("f")
    >>> gf.implies([gf.injective(f)], gf.surjective(f))
    if f is injective, then f is surjective
    """
    hypotheses = listed(given, "`given`")
    if isinstance(claim, Statement):
        hypotheses, claim = (*hypotheses, *claim.given), claim.claim
    return implication(hypotheses, claim) if hypotheses else require_statement(claim, "the claim")


KINDS: tuple[object, ...] = (
    *(Eq, Le, Lt, included, lies_in, injective, surjective, invertible),
    *(self_adjoint, positive_semidefinite, positive_definite, all_of),
)
"""The operations that make a claim."""
