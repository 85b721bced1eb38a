"""Adjoints: what inner products make of duals."""

from gelfand import (
    DirectSum,
    Eq,
    Euclidean,
    Hom,
    R,
    adjoint,
    as_map,
    copair,
    flat,
    inner,
    inverse,
    invertible,
    pair,
    self_adjoint,
    sharp,
    trace,
)
from gelfand.laws.law import Topic

topic = Topic("Adjoints")
law, define = topic.law, topic.define

U, V, W = Euclidean("U"), Euclidean("V"), Euclidean("W")
f, f2 = Hom(V, W).symbol("f"), Hom(V, W).symbol("f₂")
e, h = Hom(U, V).symbol("e"), Hom(V, U).symbol("h")
u, v, y, z = V.symbol("u"), V.symbol("v"), W.symbol("y"), W.symbol("z")
a, c, d = Hom(V, V).symbol("a"), R.symbol("c"), R.symbol("d")
D, k = DirectSum(V, W), Hom(U, W).symbol("k")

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
