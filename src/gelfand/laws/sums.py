"""The direct sum is both the product and the coproduct, and an affine map is linear on ℝ ⊕ V."""

from gelfand import (
    DirectSum,
    Eq,
    Hom,
    R,
    Space,
    affine,
    as_map,
    copair,
    cotupled,
    lift,
    pair,
    sequence,
    surjective,
    trace,
    tupled,
)
from gelfand.laws.law import Topic

topic = Topic("Direct sums")
law, define = topic.law, topic.define

V, W, X, Y = Space("V"), Space("W"), Space("X"), Space("Y")
D = DirectSum(V, W)
i0, i1, p0, p1 = D.injection(0), D.injection(1), D.projection(0), D.projection(1)
f, f2, g = Hom(X, V).symbol("f"), Hom(X, V).symbol("f₂"), Hom(X, W).symbol("g")
h, h2 = Hom(V, Y).symbol("h"), Hom(V, Y).symbol("h₂")
k, k2 = Hom(W, Y).symbol("k"), Hom(W, Y).symbol("k₂")
into, out, e = Hom(X, D).symbol("m"), Hom(D, Y).symbol("l"), Hom(Y, X).symbol("e")
x, v, v2, w = X.symbol("x"), V.symbol("v"), V.symbol("v₂"), W.symbol("w")
into2, out2, z, z2 = Hom(X, D).symbol("m₂"), Hom(D, Y).symbol("l₂"), D.symbol("z"), D.symbol("z₂")
b, c = Y.symbol("b"), R.symbol("c")

define("fst_comp_inl", "A projection undoes its own injection.", Eq(p0 @ i0, V.identity()))
define("snd_comp_inl", "A projection kills the other summand.", Eq(p1 @ i0, 0))
define(
    "snd_comp_inr",
    "The same holds of the second summand.",
    Eq(p1 @ i1, W.identity()) & Eq(p0 @ i1, 0),
)
define(
    "inl_fst_add_inr_snd",
    "A vector of a direct sum is the sum of its components.",
    Eq(i0 @ p0 + i1 @ p1, D.identity()),
)
define(
    "fst_apply",
    "The projections read off the components.",
    Eq(p0(D.element(v, w)), v) & Eq(p1(D.element(v, w)), w),
)
law(
    "element_ext",
    "Elements with the same components are equal.",
    Eq(z, z2),
    given=[Eq(p0(z), p0(z2)), Eq(p1(z), p1(z2))],
)
law(
    "element_eq",
    "An element is the sum of its components.",
    Eq(D.element(v, w), i0(v) + i1(w)),
    via=[Eq(D.element(v, w), i0(p0(D.element(v, w))) + i1(p1(D.element(v, w))))],
)
law(
    "pair_ext",
    "Maps into a sum are compared row by row.",
    Eq(into, into2),
    given=[Eq(p0 @ into, p0 @ into2), Eq(p1 @ into, p1 @ into2)],
)
law(
    "copair_ext",
    "Maps out of a sum are compared column by column.",
    Eq(out, out2),
    given=[Eq(out @ i0, out2 @ i0), Eq(out @ i1, out2 @ i1)],
)
law(
    "dim_sum",
    "Dimensions add: a map onto V ⊕ W has this rank.",
    Eq(into.rank, V.dim + W.dim),
    given=[surjective(into)],
)

define("fst_comp_pair", "The first component of a pair is its first map.", Eq(p0 @ pair(f, g), f))
define("snd_comp_pair", "The second component of a pair is its second map.", Eq(p1 @ pair(f, g), g))
law(
    "pair_unique",
    "The pair is the only map with its components: the direct sum is a product.",
    Eq(into, pair(f, g)),
    given=[Eq(p0 @ into, f), Eq(p1 @ into, g)],
)
law(
    "pair_comp",
    "A map before a pair goes inside it.",
    Eq(pair(f, g) @ e, pair(f @ e, g @ e)),
    via=[Eq(p0 @ pair(f, g) @ e, f @ e), Eq(p1 @ pair(f, g) @ e, g @ e)],
)
law("pair_apply", "A pair applies both maps.", Eq(pair(f, g)(x), D.element(f(x), g(x))))
law(
    "pair_as_map",
    "Pairing means the same for elements as for maps.",
    Eq(pair(as_map(v), as_map(w))(1), D.element(v, w)),
)
law("pair_eq", "A pair puts each value in its place.", Eq(pair(f, g), i0 @ f + i1 @ g))
law(
    "fst_of_pair",
    "A value of a pair has the values of its two maps as components.",
    Eq(f(x), p0(z)) & Eq(g(x), p1(z)),
    given=[Eq(pair(f, g)(x), z)],
)
law(
    "ker_pair", "A pair kills what both of its maps do.", Eq(pair(f, g).kernel, f.kernel & g.kernel)
)

define(
    "copair_comp_inl", "On the first summand a copair is its first map.", Eq(copair(h, k) @ i0, h)
)
define(
    "copair_comp_inr", "On the second summand a copair is its second map.", Eq(copair(h, k) @ i1, k)
)
law(
    "copair_unique",
    "The copair is the only map with its restrictions: the direct sum is a coproduct.",
    Eq(out, copair(h, k)),
    given=[Eq(out @ i0, h), Eq(out @ i1, k)],
)
law(
    "comp_copair",
    "A map after a copair goes inside it.",
    Eq(e @ copair(h, k), copair(e @ h, e @ k)),
    via=[Eq(e @ copair(h, k) @ i0, e @ h), Eq(e @ copair(h, k) @ i1, e @ k)],
)
law("copair_apply", "A copair adds the two images.", Eq(copair(h, k)(D.element(v, w)), h(v) + k(w)))
law("copair_zero", "A row of zeros is zero.", Eq(copair(h.space.zero(), k.space.zero()), 0))
law(
    "copair_comp_pair",
    "A row of maps times a column of maps is a sum of composites.",
    Eq(copair(h, k) @ pair(f, g), h @ f + k @ g),
)
law(
    "copair_add",
    "Rows add entry by entry.",
    Eq(copair(h, k) + copair(h2, k2), copair(h + h2, k + k2)),
    via=[
        Eq((copair(h, k) + copair(h2, k2)) @ i0, h + h2),
        Eq((copair(h, k) + copair(h2, k2)) @ i1, k + k2),
    ],
)
a1, a2 = Hom(V, V).symbol("A"), Hom(V, V).symbol("A₂")
b1, b2 = Hom(W, V).symbol("B"), Hom(W, V).symbol("B₂")
c1, c2 = Hom(V, W).symbol("C"), Hom(V, W).symbol("C₂")
d1, d2 = Hom(W, W).symbol("D"), Hom(W, W).symbol("D₂")
block, block2 = pair(copair(a1, b1), copair(c1, d1)), pair(copair(a2, b2), copair(c2, d2))
law(
    "block_apply",
    "A block map acts as a matrix does on a column.",
    Eq(block(D.element(v, w)), D.element(a1(v) + b1(w), c1(v) + d1(w))),
)
law(
    "copair_comp_block",
    "A row times a block map is a row.",
    Eq(copair(h, k) @ block, copair(h @ a1 + k @ c1, h @ b1 + k @ d1)),
    via=[Eq(copair(h, k) @ block, copair(h @ a1, h @ b1) + copair(k @ c1, k @ d1))],
)
law(
    "block_comp",
    "Block maps compose as matrices multiply.",
    Eq(
        block @ block2,
        pair(
            copair(a1 @ a2 + b1 @ c2, a1 @ b2 + b1 @ d2),
            copair(c1 @ a2 + d1 @ c2, c1 @ b2 + d1 @ d2),
        ),
    ),
    known_as="block multiplication",
)
law(
    "trace_block",
    "The trace sees the diagonal blocks alone.",
    Eq(trace(block), trace(a1) + trace(d1)),
    via=[Eq(block, i0 @ copair(a1, b1) + i1 @ copair(c1, d1))],
)

define(
    "tupled_apply",
    "A tuple of maps gives the sequence of their values.",
    Eq(tupled([f, f2])(x), sequence([f(x), f2(x)])),
)
define(
    "cotupled_apply",
    "A cotuple applies each map to its own entry, and adds.",
    Eq(cotupled([h, h2])(sequence([v, v2])), h(v) + h2(v2)),
)

lifted = DirectSum(R, V)
define("lift_eq", "The lift of v is (1, v).", Eq(lift(v), lifted.element(R.vector(1), v)))
define(
    "affine_eq",
    "An affine map has its constant as the first column.",
    Eq(affine(h, b), copair(as_map(b), h)),
)
law(
    "affine_parts",
    "Its restrictions are its constant and its linear part.",
    Eq(affine(h, b)(lifted.injection(0)(1)), b) & Eq(affine(h, b) @ lifted.injection(1), h),
)
law(
    "affine_apply_lift",
    "An affine map is a linear map on ℝ ⊕ V, applied to (1, v).",
    Eq(affine(h, b)(lift(v)), b + h(v)),
)
law(
    "lift_affine_combination",
    "Lifting keeps the combinations whose weights add up to 1.",
    Eq(lift(c * v + (1 - c) * v2), c * lift(v) + (1 - c) * lift(v2)),
)
