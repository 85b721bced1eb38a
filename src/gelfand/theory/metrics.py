"""Inner products. A metric is a map V → V*, and everything here is made from it.

A Euclidean space carries one. Where a function takes `metric=`, any other symmetric positive
definite map V → V* may stand in for it; ordinary, weighted and generalized least squares differ in
nothing else.

Definitions
    ♭ : V → V*,  ♯ = ♭⁻¹       the metric, and the Riesz representative
    ⟨u | v⟩ = ♭(u)(v)          and ‖v‖ = √⟨v | v⟩
    f† = ♯ ∘ f* ∘ ♭            the adjoint
    f⁺                         the pseudo-inverse, which Penrose's four equations determine

Laws, by their names in `gf.laws`
    ♯ ∘ ♭ = 1                                  sharp_comp_flat
    ⟨f† w | v⟩ = ⟨w | f v⟩                     adjoint_inner_left
    (f ∘ e)† = e† ∘ f†                         adjoint_comp
    ker (f† ∘ f) = ker f                       ker_gram
    f ∘ f⁺ ∘ f = f                             comp_pinv_comp
    f⁺ = (f† ∘ f)⁺ ∘ f†                        pinv_eq_pinv_gram

Reference: Penrose, A generalized inverse for matrices (1955).
"""

from __future__ import annotations

from typing import Any, overload

from gelfand import evaluate
from gelfand.core.arrows import arrow, preceded, turned
from gelfand.core.checks import alike, ends, space_of
from gelfand.core.constructors import A, Hom
from gelfand.core.grams import gram_of
from gelfand.core.measured import E, F, Metric
from gelfand.core.operations import operation
from gelfand.core.scalars import root_of_square
from gelfand.core.spaces import Form, R, Scalars, require_inner_product
from gelfand.core.vectors import Dual, Map, Vector, element
from gelfand.evaluate import inverses, through
from gelfand.printing import signs


@operation("flat", signs.FLAT)
def flat(space: E) -> Map[E, Dual[E]]:
    """♭ : V → V*, which takes u to ⟨u, –⟩: the inner product as a map.

    >>> gf.flat(gf.Euclidean("W"))
    ♭ : W → W*
    """
    gram = gram_of(space, None, "flat")
    return arrow(space, Hom(space, R), through(space.form_or_wires(), gram))


@operation("sharp", signs.SHARP)
def sharp(space: E) -> Map[Dual[E], E]:
    """♯ : V* → V, the inverse of ♭: each functional's Riesz representative.

    >>> W = gf.Euclidean("W", 1, gram=[[4]])
    >>> gf.sharp(W)(W.dual.vector([1]))
    (1/4) ∈ W
    """
    require_inner_product(space, "sharp")
    return arrow(Hom(space, R), space, through(space.form_or_wires(), space.form(Form.COGRAM)))


@overload
def inner(u: Vector[E], v: Vector[E], metric: None = None) -> Vector[Scalars]: ...
@overload
def inner(u: Vector[A], v: Vector[A], metric: Metric[A]) -> Vector[Scalars]: ...
@operation("inner", signs.INNER)
def inner(u: Vector[A], v: Vector[A], metric: Metric[A] | None = None) -> Vector[Scalars]:
    """⟨u | v⟩ ∈ ℝ.

    >>> W = gf.Euclidean("W", 2)
    >>> gf.inner(W.vector([1, 2]), W.vector([3, 4]))
    11
    """
    u, v = alike(u, v, "take the inner product of")
    lowered = through(u.term, gram_of(u.space, metric, "inner"))
    return element(R, evaluate.then(lowered, v.term, len(v.space.legs)))


@overload
def norm(v: Vector[E], metric: None = None) -> Vector[Scalars]: ...
@overload
def norm(v: Vector[A], metric: Metric[A]) -> Vector[Scalars]: ...
@operation("norm", signs.NORM)
def norm(v: Vector[Any], metric: Metric[Any] | None = None) -> Vector[Scalars]:
    """‖v‖ = √⟨v | v⟩.

    >>> gf.norm(gf.Euclidean("W", 2).vector([1, 1]))
    sqrt(2)
    """
    gram_of(space_of(v, "the argument of norm"), metric, "norm")
    return root_of_square(lambda v: inner(v, v, metric), v)


@operation("adjoint", signs.ADJOINT)
def adjoint(f: Map[E, F]) -> Map[F, E]:
    """f† = ♯ ∘ f* ∘ ♭ : W → V, so that ⟨f† w | v⟩ = ⟨w | f v⟩.

    >>> gf.adjoint(gf.Hom(gf.Euclidean("V"), gf.Euclidean("W")).symbol("f"))
    f† : W → V
    """
    V, W = ends(f, "adjoint")
    lowering = gram_of(W, None, "adjoint")
    require_inner_product(V, "adjoint")
    raised = through(turned(f, V), V.form(Form.COGRAM))
    return element(Hom(W, V), preceded(lowering, raised))


@operation("pinv", signs.PSEUDO_INVERSE)
def pinv(f: Map[E, F]) -> Map[F, E]:
    """f⁺ : W → V, at any rank: f⁺(y) is the shortest x that brings f(x) closest to y.

    >>> V, W = gf.Euclidean("V", 2), gf.Euclidean("W", 1)
    >>> gf.pinv(gf.linear_map(V, W, [[1, 1]]))(W.vector([2]))
    (1, 1) ∈ V
    """
    V, W = ends(f, "pinv")
    metrics = gram_of(V, None, "pinv"), gram_of(W, None, "pinv")
    return element(Hom(W, V), inverses.pseudo_inverse(f.term, len(V.legs), *metrics))
