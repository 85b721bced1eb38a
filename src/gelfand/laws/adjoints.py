"""Inner products, and what they add to duals: adjoints and semidefinite maps."""

from gelfand import (
    DirectSum,
    Eq,
    Euclidean,
    Hom,
    Le,
    Lt,
    R,
    adjoint,
    as_map,
    copair,
    flat,
    injective,
    inner,
    inverse,
    invertible,
    lies_in,
    norm,
    pair,
    positive_definite,
    positive_semidefinite,
    self_adjoint,
    sharp,
    trace,
)
from gelfand.laws.law import Topic

topic = Topic("Inner products")
law, define = topic.law, topic.define

U, V, W = Euclidean("U"), Euclidean("V"), Euclidean("W")
f, f2 = Hom(V, W).symbol("f"), Hom(V, W).symbol("f₂")
e, h = Hom(U, V).symbol("e"), Hom(V, U).symbol("h")
u, v, y, z = V.symbol("u"), V.symbol("v"), W.symbol("y"), W.symbol("z")
a, b, c, d = Hom(V, V).symbol("a"), Hom(V, V).symbol("b"), R.symbol("c"), R.symbol("d")
e2, x = Hom(U, V).symbol("e₂"), U.symbol("x")
D, k = DirectSum(V, W), Hom(U, W).symbol("k")
w, phi = V.symbol("w"), V.dual.symbol("φ")

define("sq_nonneg", "The square of a number is not negative.", Le(0, c * c))
define(
    "mul_nonneg",
    "A product of numbers that are not negative is not.",
    Le(0, c * d),
    given=[Le(0, c), Le(0, d)],
)
define(
    "le_antisymm",
    "Numbers are equal if neither is the larger.",
    Eq(c, d),
    given=[Le(c, d), Le(d, c)],
)
define("inner_comm", "An inner product is symmetric.", Eq(inner(u, v), inner(v, u)))
define(
    "inner_linear",
    "It is linear in each argument.",
    Eq(inner(c * u + w, v), c * inner(u, v) + inner(w, v)),
)
define("inner_self_nonneg", "A squared length is not negative.", Le(0, inner(v, v)))
define("eq_zero_of_inner_self", "Only zero has length zero.", Eq(v, 0), given=[Eq(inner(v, v), 0)])
law(
    "eq_zero_of_inner_self_le",
    "So no other vector has a squared length of at most zero.",
    Eq(v, 0),
    given=[Le(inner(v, v), 0)],
    via=[Le(0, inner(v, v)), Eq(inner(v, v), 0)],
)
define("norm_sq", "The length is the root of ⟨v | v⟩.", Eq(norm(v) ** 2, inner(v, v)))
define("norm_nonneg", "It is not negative.", Le(0, norm(v)))
law(
    "inner_eq_of_norm_eq",
    "Equal lengths have equal squares.",
    Eq(inner(u, u), inner(y, y)),
    given=[Eq(norm(u), norm(y))],
)
law(
    "inner_self_of_sub",
    "The square of a difference has a cross term.",
    Eq(inner(w, w), inner(u, u) - 2 * inner(u, v) + inner(v, v)),
    given=[Eq(w, u - v)],
)
law(
    "inner_self_add",
    "At a right angle, squared lengths add.",
    Eq(inner(w, w), inner(u, u) + inner(v, v)),
    given=[Eq(w, u + v), Eq(inner(u, v), 0)],
)
law(
    "inner_self_sub",
    "They do for a difference too.",
    Eq(inner(w, w), inner(u, u) + inner(v, v)),
    given=[Eq(w, u - v), Eq(inner(u, v), 0)],
)
law(
    "inner_self_le_of_orthogonal",
    "The hypotenuse is the longest side.",
    Le(inner(u, u), inner(w, w)),
    given=[Eq(inner(u, w - u), 0)],
    via=[Eq(inner(w, w), inner(u, u) + inner(w - u, w - u))],
)
law(
    "norm_le_norm",
    "Lengths compare as their squares do.",
    Le(norm(u), norm(y)),
    given=[Le(inner(u, u), inner(y, y))],
)
law(
    "norm_eq_norm",
    "They are equal if their squares are.",
    Eq(norm(u), norm(y)),
    given=[Eq(inner(u, u), inner(y, y))],
)
law(
    "cauchy_schwarz",
    "An inner product is at most the product of the lengths.",
    Le(inner(u, v) ** 2, inner(u, u) * inner(v, v)),
    known_as="Cauchy–Schwarz",
)
define("flat_apply", "An inner product is a map V → V*.", Eq(flat(V)(u)(v), inner(u, v)))
law(
    "flat_invertible",
    "It is an isomorphism.",
    invertible(flat(V)),
    via=[Eq(inner(v, v), 0), injective(flat(V))],
)
define(
    "sharp_comp_flat",
    "An inner product identifies V with V*.",
    Eq(sharp(V) @ flat(V), V.identity()),
)
define(
    "flat_comp_sharp",
    "Each functional is an inner product with one vector.",
    Eq(flat(V) @ sharp(V), V.dual.identity()),
)
law(
    "sharp_invertible",
    "So ♯ is an isomorphism too.",
    invertible(sharp(V)),
    via=[Eq(sharp(V) @ flat(V), V.identity()), Eq(flat(V) @ sharp(V), V.dual.identity())],
)
law(
    "inner_sharp",
    "That vector represents it.",
    Eq(inner(sharp(V)(phi), v), phi(v)),
    known_as="Riesz",
)
define(
    "inner_hom",
    "Maps inherit an inner product, given by a trace.",
    Eq(inner(f, f2), trace(adjoint(f) @ f2)),
)
define(
    "adjoint_inner_left",
    "The adjoint moves a map to the other side of an inner product.",
    Eq(inner(adjoint(f)(y), v), inner(y, f(v))),
)
law(
    "adjoint_linear",
    "The adjoint depends linearly on the map.",
    Eq(adjoint(c * f + f2), c * adjoint(f) + adjoint(f2)),
)
law("adjoint_id", "The identity is its own adjoint.", Eq(adjoint(V.identity()), V.identity()))
law("adjoint_comp", "The adjoint reverses composites.", Eq(adjoint(f @ e), adjoint(e) @ adjoint(f)))
law("adjoint_adjoint", "The adjoint of the adjoint is the map.", Eq(adjoint(adjoint(f)), f))
law(
    "gram_self_adjoint",
    "f† ∘ f and f ∘ f† are self-adjoint.",
    self_adjoint(adjoint(f) @ f) & self_adjoint(f @ adjoint(f)),
)
law(
    "conj_self_adjoint",
    "A self-adjoint map stays so between f and f†.",
    self_adjoint(f @ a @ adjoint(f)) & self_adjoint(adjoint(e) @ a @ e),
    given=[self_adjoint(a)],
)
law(
    "inner_eq_zero_of_adjoint",
    "What f† kills is orthogonal to the values of f, and to their differences.",
    Eq(inner(y, f(u)), 0) & Eq(inner(y, f(u) - f(v)), 0),
    given=[Eq(adjoint(f)(y), 0)],
)
law(
    "dual_comp_flat",
    "Past ♭, a dual becomes an adjoint.",
    Eq(f.dual @ flat(W), flat(V) @ adjoint(f)),
)
law(
    "adjoint_eq_sharp_dual_flat",
    "The adjoint is the dual, seen through both inner products.",
    Eq(adjoint(f), sharp(V) @ f.dual @ flat(W)),
)
law(
    "sharp_comp_dual",
    "Past ♯ too, a dual becomes an adjoint.",
    Eq(sharp(V) @ f.dual, adjoint(f) @ sharp(W)),
)

define("inner_scalars", "The inner product of numbers is their product.", Eq(inner(c, d), c * d))
law(
    "adjoint_as_map",
    "The adjoint of a vector takes inner products with it.",
    Eq(adjoint(as_map(u))(v), inner(u, v)),
    via=[Eq(inner(adjoint(as_map(u))(v), R.vector(1)), inner(u, v))],
)
law(
    "adjoint_invertible",
    "The adjoint of an isomorphism is one.",
    invertible(adjoint(f)),
    given=[invertible(f)],
    via=[
        Eq(adjoint(inverse(f)) @ adjoint(f), W.identity()),
        Eq(adjoint(f) @ adjoint(inverse(f)), V.identity()),
    ],
)
law(
    "adjoint_inverse",
    "Adjoints and inverses commute.",
    Eq(adjoint(inverse(f)), inverse(adjoint(f))),
)
law(
    "inverse_self_adjoint",
    "So the inverse of a self-adjoint map is self-adjoint.",
    self_adjoint(inverse(a)),
    given=[self_adjoint(a)],
)
law(
    "trace_adjoint",
    "A map and its adjoint have one trace.",
    Eq(trace(adjoint(a)), trace(a)),
    via=[Eq(adjoint(a), sharp(V) @ a.dual @ flat(V))],
)
define(
    "inner_sum",
    "The inner product of a direct sum adds those of the summands.",
    Eq(inner(D.element(u, y), D.element(v, z)), inner(u, v) + inner(y, z)),
)
law(
    "inner_injection",
    "Against a summand, only its own component counts.",
    Eq(inner(D.injection(0)(v), D.element(u, y)), inner(v, u))
    & Eq(inner(D.injection(1)(z), D.element(u, y)), inner(z, y)),
    via=[
        Eq(D.injection(0)(v), D.element(v, W.zero())),
        Eq(D.injection(1)(z), D.element(V.zero(), z)),
    ],
)
law(
    "adjoint_injection",
    "Injections and projections are adjoint.",
    Eq(adjoint(D.injection(0)), D.projection(0)) & Eq(adjoint(D.injection(1)), D.projection(1)),
)
law(
    "adjoint_projection",
    "And the other way round.",
    Eq(adjoint(D.projection(0)), D.injection(0)) & Eq(adjoint(D.projection(1)), D.injection(1)),
)
law(
    "adjoint_pair",
    "The adjoint turns a pair into a copair.",
    Eq(adjoint(pair(f, h)), copair(adjoint(f), adjoint(h))),
)
law(
    "adjoint_copair",
    "It turns a copair into a pair.",
    Eq(adjoint(copair(f, k)), pair(adjoint(f), adjoint(k))),
)
a1, b1, c1, d1 = (
    Hom(V, V).symbol("A"),
    Hom(W, V).symbol("B"),
    Hom(V, W).symbol("C"),
    Hom(W, W).symbol("D"),
)
block = pair(copair(a1, b1), copair(c1, d1))
law(
    "copair_pair",
    "Blocks can be listed by rows or by columns.",
    Eq(copair(pair(a1, c1), pair(b1, d1)), block),
)
law(
    "adjoint_block",
    "It transposes the blocks, and takes the adjoint of each.",
    Eq(
        adjoint(block),
        pair(copair(adjoint(a1), adjoint(c1)), copair(adjoint(b1), adjoint(d1))),
    ),
)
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
