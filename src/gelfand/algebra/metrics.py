"""Inner products. A metric is a map V → V*, and everything here is made from it.

A Euclidean space carries one, `flat(V)`. Where a function takes `metric=`, any other symmetric
positive definite map V → V* may stand in for it; ordinary, weighted and generalized least squares
differ in nothing else.
"""

from __future__ import annotations

import math
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar, overload

import numpy as np

from gelfand import algebra
from gelfand.algebra.arithmetic import alike
from gelfand.algebra.constructors import A, DirectSum, Hom, Power, Tensor
from gelfand.algebra.maps import arrow, require_in
from gelfand.algebra.origin import operation
from gelfand.algebra.scalars import exactly, root
from gelfand.algebra.spaces import (
    Euclidean,
    Form,
    R,
    Scalars,
    Space,
    VectorSpace,
    require_inner_product,
)
from gelfand.algebra.subspaces import Retract
from gelfand.algebra.vectors import Dual, Map, Vector, element, hom_of, space_of
from gelfand.backends import compare, evaluate, intake, inverses
from gelfand.backends.definite import definite
from gelfand.errors import InvalidData
from gelfand.printing import notation
from gelfand.printing.notation import Level, Notation, Template, postfix
from gelfand.terms import wiring
from gelfand.terms.nodes import Data, Definite, Field, Term

if TYPE_CHECKING:
    from gelfand.algebra.functions import FunctionSpace
    from gelfand.algebra.remetrized import Metrized

InnerProductSpace: TypeAlias = (
    Euclidean[Any]
    | Scalars
    | "FunctionSpace[Literal[True]]"
    | "Metrized[Any]"
    | Power["InnerProductSpace"]
    | Retract["InnerProductSpace"]
    | Hom["InnerProductSpace", "InnerProductSpace"]
    | Tensor["InnerProductSpace", "InnerProductSpace"]
    | DirectSum[tuple["InnerProductSpace", ...]]
)
E = TypeVar("E", bound=InnerProductSpace)
F = TypeVar("F", bound=InnerProductSpace)
Metric: TypeAlias = "Vector[Hom[A, Hom[A, Scalars]]]"


def gram_map(name: Any, dim: Any, gram: Any) -> Vector[Any]:
    """A Gram matrix as a checked metric on the bare space."""
    what = f"the Gram matrix of {name}"
    if isinstance(gram, Vector):
        bare = Space(name, hom_of(gram, what).domain.dim if dim is None else dim)
        metric = require_in(Hom(bare, bare.dual), gram, f"take this as {what}")
    else:
        entries = intake.read(gram, what)
        bare = Space(name, len(entries.array) if dim is None and entries.array.ndim else dim)
        metric = algebra.coordinates.from_entries(Hom(bare, bare.dual), entries, what)
    metric_term(metric, what)
    return metric


def metric_term(metric: Vector[Any], what: str = "the metric") -> Term:
    """The term of a metric, checked once if it is data, and promised definite if not.

    On a subspace it is extended to the ambient legs by the identity on the rest.
    """
    if metric._metric is None:
        vouch(metric, _checked(metric.term, metric.domain, what))
    assert metric._metric is not None
    return metric._metric


def _checked(form: Term, space: VectorSpace, what: str) -> Term:
    if unit := space.form(Form.UNIT):
        form = algebra.subspaces.extended(form, unit)
    if form.facts.concrete or _is_separable(form):
        return definite(form, what)
    return Definite(form, wiring.identity(space.legs))


def _is_separable(term: Term) -> bool:
    """Whether symbolic dimensions occur on bare wires only."""
    return all(factor.facts.concrete for factor, _ in wiring.flatten(term).factors)


def vouch(metric: Vector[Any], term: Term) -> None:
    """Record that a map is a metric, with this term."""
    object.__setattr__(metric, "_metric", term)


def gram_of(space: VectorSpace, metric: Vector[Any] | None, user: str) -> Term | None:
    """The metric that applies: the one given, or else the space's own."""
    if metric is None:
        require_inner_product(space, user)
        return space.form(Form.GRAM)
    return metric_term(
        require_in(Hom(space, space.dual), metric, f"take this as a metric on {space}")
    )


def _through(term: Term, form: Term | None) -> Term:
    return term if form is None else evaluate.then(term, form, len(form.legs) // 2)


@operation(lambda V: Notation("♭", r"\flat"))
def flat(space: E) -> Map[E, Dual[E]]:
    """♭ : V → V*, which takes u to ⟨u, –⟩: the inner product as a map.

    >>> gf.flat(gf.Euclidean("W"))
    ♭ : W → W*
    """
    require_inner_product(space, "flat")
    return arrow(space, Hom(space, R), _through(space.form_or_wires(), space.form(Form.GRAM)))


@operation(lambda V: Notation("♯", r"\sharp"))
def sharp(space: E) -> Map[Dual[E], E]:
    """♯ : V* → V, the inverse of ♭: each functional's Riesz representative.

    >>> W = gf.Euclidean("W", 1, gram=[[4]])
    >>> gf.sharp(W)(W.dual.vector([1]))
    (1/4) ∈ W
    """
    require_inner_product(space, "sharp")
    return arrow(Hom(space, R), space, _through(space.form_or_wires(), space.form(Form.COGRAM)))


def _under(template: Template, count: int) -> Any:
    """Print with the metric, if one was given, as a subscript."""

    def write(*operands: Notation) -> Notation:
        formula = template(*operands[:count])
        return notation.lowered(formula, operands[count]) if operands[count:] else formula

    return write


@overload
def inner(u: Vector[E], v: Vector[E], metric: None = None) -> Vector[Scalars]: ...
@overload
def inner(u: Vector[A], v: Vector[A], metric: Metric[A]) -> Vector[Scalars]: ...
@operation(_under(Template("⟨{0} | {1}⟩", r"\left\langle {0} \mid {1} \right\rangle"), 2))
def inner(u: Vector[Any], v: Vector[Any], metric: Vector[Any] | None = None) -> Vector[Scalars]:
    """⟨u | v⟩ ∈ ℝ.

    >>> W = gf.Euclidean("W", 2)
    >>> gf.inner(W.vector([1, 2]), W.vector([3, 4]))
    11
    """
    u, v = alike(u, v, "take the inner product of")
    lowered = _through(u.term, gram_of(u.space, metric, "inner"))
    return element(R, evaluate.then(lowered, v.term, len(v.space.legs)))


@overload
def norm(v: Vector[E], metric: None = None) -> Vector[Scalars]: ...
@overload
def norm(v: Vector[A], metric: Metric[A]) -> Vector[Scalars]: ...
@operation(_under(Template("‖{0}‖", r"\left\| {0} \right\|"), 1))
def norm(v: Vector[Any], metric: Any = None) -> Vector[Scalars]:
    """‖v‖ = √⟨v | v⟩.

    >>> gf.norm(gf.Euclidean("W", 2).vector([1, 1]))
    sqrt(2)
    """
    gram_of(space_of(v, "the argument of norm"), metric, "norm")
    if isinstance(v.term, Data) and v.term.field is Field.FLOAT:
        with suppress(InvalidData):
            if float(square := inner(v, v, metric)) > 1e-290:
                return root(square)
        # The square left the range of floats, which the length itself need not.
        largest = float(np.abs(v.term.array).max(initial=0)) or 1.0
        return largest * root(inner(v / largest, v / largest, metric))
    return root(inner(v, v, metric))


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
    if Field.FLOAT in (u.term.facts.field, v.term.facts.field):
        # The arc cosine loses half the digits near 0 and π; this form loses none.
        u, v = (w / float(norm(w, metric)) for w in (u, v))
        return R.vector(2 * math.atan2(float(norm(u - v, metric)), float(norm(u + v, metric))))
    import sympy

    return exactly(sympy.acos, inner(u, v, metric) / (norm(u, metric) * norm(v, metric)))


@operation(postfix("†", r"\dagger"))
def adjoint(f: Map[E, F]) -> Map[F, E]:
    """f† = ♯ ∘ f* ∘ ♭ : W → V, so that ⟨f† w | v⟩ = ⟨w | f v⟩.

    >>> gf.adjoint(gf.Hom(gf.Euclidean("V"), gf.Euclidean("W")).symbol("f"))
    f† : W → V
    """
    hom = hom_of(f, "adjoint")
    V, W = hom.domain, hom.codomain
    lower, _ = gram_of(W, None, "adjoint"), gram_of(V, None, "adjoint")
    term = _through(f.dual.term, V.form(Form.COGRAM))
    return element(Hom(W, V), term if lower is None else evaluate.then(lower, term, len(W.legs)))


@operation(postfix("⁺", "+"))
def pinv(f: Map[E, F]) -> Map[F, E]:
    """f⁺ : W → V, at any rank: f⁺(y) is the shortest x that brings f(x) closest to y.

    >>> V, W = gf.Euclidean("V", 2), gf.Euclidean("W", 1)
    >>> gf.pinv(gf.linear_map(V, W, [[1, 1]]))(W.vector([2]))
    (1, 1) ∈ V
    """
    hom = hom_of(f, "pinv")
    V, W = hom.domain, hom.codomain
    grams = [gram_of(space, None, "pinv") for space in (V, W)]
    return element(Hom(W, V), inverses.pseudo_inverse(f.term, len(V.legs), *grams))


@operation(notation.call("diag"))
def weighting(weights: Vector[Power[Scalars]]) -> Metric[Power[Scalars]]:
    """ℝⁿ → (ℝⁿ)*: the metric Σ wᵢ uᵢ vᵢ, for positive weights.

    >>> ones = (gf.R**2).vector([1, 1])
    >>> gf.inner(ones, ones, metric=gf.weighting((gf.R**2).vector([2, 3])))
    5
    """
    space = algebra.sums.diagonal(weights).domain
    term = _checked(wiring.diagonal(weights.term), space, "the diagonal of weights")
    metric = element(Hom(space, space.dual), term)
    vouch(metric, term)
    return metric


@operation(postfix("⁻¹", "-1"))
def precision(covariance: Map[Dual[A], A]) -> Metric[A]:
    """Σ⁻¹ : V → V*, the metric that a definite covariance Σ : V* → V gives.

    >>> V = gf.Space("V", 1)
    >>> gf.precision(gf.linear_map(V.dual, V, [[4]]))
    [1/4] : V → V*
    """
    V = hom_of(covariance, "precision").codomain
    require_in(Hom(V.dual, V), covariance, "take this as a covariance")
    term = _checked(covariance.term, V, "the covariance")
    inverted = algebra.maps.inverse(element(Hom(V.dual, V), term if V.is_free else covariance.term))
    if V.is_free and term.facts.concrete:
        vouch(inverted, inverted.term)
    return inverted


@operation(Template("{0} ⊗ ♭", r"{0} \otimes \flat", Level.PRODUCT, (Level.APPLICATION,)))
def metric_across(metric: Metric[Power[Scalars]], space: E) -> Metric[Power[E]]:
    """M ⊗ ♭ : Wⁿ → (Wⁿ)*, from a metric M on the n trials and the inner product of W."""
    power, count = Power(space, metric.domain.n), len(space.legs)
    both = arrow(power, power.dual, wiring.beside(metric.term, 1, flat(space).term, count))
    vouch(both, wiring.beside(metric_term(metric), 1, space.form_or_wires(Form.GRAM), count))
    return both
