"""Inner products and lengths, and the isomorphism V ≅ V* that they give."""

from gelfand import (
    Eq,
    Euclidean,
    Le,
    R,
    flat,
    injective,
    inner,
    invertible,
    norm,
    sharp,
)
from gelfand.laws.law import Topic

topic = Topic("Inner products")
law, define = topic.law, topic.define

V, W = Euclidean("V"), Euclidean("W")
u, v, y = V.symbol("u"), V.symbol("v"), W.symbol("y")
c, d = R.symbol("c"), R.symbol("d")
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
