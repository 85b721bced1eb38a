"""Semidefinite maps, and above all the Gram map f† ∘ f."""

from gelfand import (
    Eq,
    Euclidean,
    Hom,
    Le,
    Lt,
    R,
    adjoint,
    flat,
    injective,
    inner,
    inverse,
    invertible,
    lies_in,
    positive_definite,
    positive_semidefinite,
    self_adjoint,
    sharp,
)
from gelfand.laws.law import Topic

topic = Topic("Semidefinite maps")
law, define = topic.law, topic.define

U, V, W = Euclidean("U"), Euclidean("V"), Euclidean("W")
f = Hom(V, W).symbol("f")
e = Hom(U, V).symbol("e")
u, v = V.symbol("u"), V.symbol("v")
a, b, c = Hom(V, V).symbol("a"), Hom(V, V).symbol("b"), R.symbol("c")
e2, x = Hom(U, V).symbol("e₂"), U.symbol("x")

define(
    "self_adjoint_of_semidefinite",
    "A semidefinite map is self-adjoint.",
    self_adjoint(a),
    given=[positive_semidefinite(a)],
)
define(
    "inner_nonneg",
    "Its quadratic form is not negative.",
    Le(0, inner(v, a(v))),
    given=[positive_semidefinite(a)],
)
law(
    "smul_nonneg",
    "A positive multiple of a semidefinite map is semidefinite.",
    Le(0, c * a),
    given=[Le(0, c), Le(0, a)],
    via=[Le(0, inner(v, a(v))), Le(0, c * inner(v, a(v)))],
)
law(
    "eq_zero_of_smul_inner_self_le",
    "A positive multiple of a squared length is positive, but at zero.",
    Eq(v, 0),
    given=[Lt(0, c), Le(c * inner(v, v), 0)],
    via=[Le(0, inner(v, v)), Le(0, c * inner(v, v)), Eq(c * inner(v, v), 0)],
)
law("gram_semidefinite", "f† ∘ f is semidefinite.", positive_semidefinite(adjoint(f) @ f))
law("gram_semidefinite_right", "So is f ∘ f†.", positive_semidefinite(f @ adjoint(f)))
law(
    "conj_semidefinite",
    "A semidefinite map stays so between f and f†.",
    positive_semidefinite(f @ a @ adjoint(f)),
    given=[positive_semidefinite(a)],
)
law(
    "conj_semidefinite_left",
    "It stays so between e† and e.",
    positive_semidefinite(adjoint(e) @ a @ e),
    given=[positive_semidefinite(a)],
)
law(
    "inverse_semidefinite",
    "Its inverse is semidefinite.",
    positive_semidefinite(inverse(a)),
    given=[positive_semidefinite(a)],
)
law(
    "apply_eq_zero_of_inner_eq_zero",
    "It kills the vectors on which its form vanishes.",
    Eq(a(v), 0),
    given=[positive_semidefinite(a), Eq(inner(v, a(v)), 0)],
)
law(
    "apply_eq_zero_of_add",
    "A sum of semidefinite maps kills only what each of them does.",
    Eq(b(v), 0),
    given=[positive_semidefinite(a), positive_semidefinite(b), Eq((a + b)(v), 0)],
    via=[Le(inner(v, b(v)), 0), Le(0, inner(v, b(v))), Eq(inner(v, b(v)), 0)],
)
law(
    "add_definite",
    "With a definite map it has a definite sum.",
    positive_definite(a + b),
    given=[positive_semidefinite(a), positive_definite(b)],
    via=[Eq(b(v), 0)],
)
law(
    "smul_id_definite",
    "A positive multiple of the identity is definite.",
    positive_definite(c * V.identity()),
    given=[Lt(0, c)],
)
law("ker_gram", "f† ∘ f has the kernel of f.", Eq((adjoint(f) @ f).kernel, f.kernel))
law(
    "gram_cancel_apply",
    "In front of f, its adjoint cancels.",
    Eq(f(u), f(v)),
    given=[Eq(adjoint(f)(f(u)), adjoint(f)(f(v)))],
    via=[lies_in(u - v, (adjoint(f) @ f).kernel), lies_in(u - v, f.kernel)],
)
law(
    "gram_cancel",
    "It cancels before maps too.",
    Eq(f @ e, f @ e2),
    given=[Eq(adjoint(f) @ f @ e, adjoint(f) @ f @ e2)],
    via=[Eq(adjoint(f)(f(e(x))), adjoint(f)(f(e2(x)))), Eq(f(e(x)), f(e2(x)))],
)
law(
    "eq_zero_of_gram_eq_zero",
    "f† ∘ f vanishes only if f does.",
    Eq(f, 0),
    given=[Eq(adjoint(f) @ f, 0)],
)
law("rank_gram", "f† ∘ f has the rank of f.", Eq((adjoint(f) @ f).rank, f.rank))
law(
    "rank_adjoint",
    "The adjoint has the rank of its map.",
    Eq(adjoint(f).rank, f.rank),
    via=[
        Eq(adjoint(f), sharp(V) @ f.dual @ flat(W)),
        Eq((sharp(V) @ f.dual @ flat(W)).rank, f.dual.rank),
    ],
)
law(
    "ker_gram_right", "f ∘ f† has the kernel of f†.", Eq((f @ adjoint(f)).kernel, adjoint(f).kernel)
)
law("image_gram", "f† ∘ f has the image of f†.", Eq((adjoint(f) @ f).image, adjoint(f).image))
law(
    "image_gram_right",
    "f ∘ f† has the image of f.",
    Eq((f @ adjoint(f)).image, f.image),
    via=[Eq((f @ adjoint(f)).rank, f.rank)],
)
law(
    "gram_invertible",
    "f† ∘ f is invertible if f is injective.",
    invertible(adjoint(f) @ f),
    given=[injective(f)],
)
law(
    "inner_map_map_of_isometry",
    "An orthogonal map preserves inner products.",
    Eq(inner(f(u), f(v)), inner(u, v)),
    given=[Eq(adjoint(f) @ f, V.identity())],
)
