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
    tupled,
)
from gelfand.laws.law import Topic

topic = Topic("Direct sums")
law = topic.law

V, W, X, Y = Space("V"), Space("W"), Space("X"), Space("Y")
D = DirectSum(V, W)
i0, i1, p0, p1 = D.injection(0), D.injection(1), D.projection(0), D.projection(1)
f, f2, g = Hom(X, V).symbol("f"), Hom(X, V).symbol("f₂"), Hom(X, W).symbol("g")
h, h2, k = Hom(V, Y).symbol("h"), Hom(V, Y).symbol("h₂"), Hom(W, Y).symbol("k")
into, out, e = Hom(X, D).symbol("m"), Hom(D, Y).symbol("l"), Hom(Y, X).symbol("e")
x, v, v2, w = X.symbol("x"), V.symbol("v"), V.symbol("v₂"), W.symbol("w")
b, c = Y.symbol("b"), R.symbol("c")

law("fst_comp_inl", "A projection undoes its own injection.", Eq(p0 @ i0, V.identity()))
law("snd_comp_inl", "A projection kills the other summand.", Eq(p1 @ i0, 0))
law(
    "inl_fst_add_inr_snd",
    "A vector of a direct sum is the sum of its components.",
    Eq(i0 @ p0 + i1 @ p1, D.identity()),
)
law(
    "dim_sum",
    "Dimensions add: a map onto V ⊕ W has this rank.",
    Eq(into.rank, V.dim + W.dim),
    given=[surjective(into)],
)

law("pair_apply", "A pair applies both maps.", Eq(pair(f, g)(x), D.element(f(x), g(x))))
law("fst_comp_pair", "The first component of a pair is its first map.", Eq(p0 @ pair(f, g), f))
law("snd_comp_pair", "The second component of a pair is its second map.", Eq(p1 @ pair(f, g), g))
law(
    "pair_unique",
    "The pair is the only map with its components: the direct sum is a product.",
    Eq(into, pair(f, g)),
    given=[Eq(p0 @ into, f), Eq(p1 @ into, g)],
)
law("pair_comp", "A map before a pair goes inside it.", Eq(pair(f, g) @ e, pair(f @ e, g @ e)))
law(
    "pair_as_map",
    "Pairing means the same for elements as for maps.",
    Eq(pair(as_map(v), as_map(w))(1), D.element(v, w)),
)

law("copair_apply", "A copair adds the two images.", Eq(copair(h, k)(D.element(v, w)), h(v) + k(w)))
law("copair_comp_inl", "On the first summand a copair is its first map.", Eq(copair(h, k) @ i0, h))
law(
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
)
law(
    "copair_comp_pair",
    "A row of maps times a column of maps is a sum of composites.",
    Eq(copair(h, k) @ pair(f, g), h @ f + k @ g),
)

law(
    "tupled_apply",
    "A tuple of maps gives the sequence of their values.",
    Eq(tupled([f, f2])(x), sequence([f(x), f2(x)])),
)
law(
    "cotupled_apply",
    "A cotuple applies each map to its own entry, and adds.",
    Eq(cotupled([h, h2])(sequence([v, v2])), h(v) + h2(v2)),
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
