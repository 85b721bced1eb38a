"""Dimensions. The first three laws need a basis; the others are counted from them."""

from gelfand import (
    Eq,
    Hom,
    Le,
    Space,
    first_isomorphism,
    image,
    included,
    injective,
    invertible,
    surjective,
    trace,
)
from gelfand.laws.law import Topic

topic = Topic("Rank and dimension")
law, define = topic.law, topic.define

U, V, W = Space("U"), Space("V"), Space("W")
e, f, f2 = Hom(U, V).symbol("e"), Hom(V, W).symbol("f"), Hom(V, W).symbol("f₂")
h = Hom(W, V).symbol("h")
a, b = Hom(V, V).symbol("a"), Hom(V, V).symbol("b")
S, T = (
    Hom(Space(f"X{k}"), W).symbol(name.lower()).image.named(name) for k, name in enumerate("ST")
)

define("rank_eq_dim_image", "The rank is the dimension of the image.", Eq(f.rank, f.image.dim))
law(
    "dim_of_invertible",
    "Isomorphic spaces have one dimension.",
    Eq(V.dim, W.dim),
    given=[invertible(f)],
)
law(
    "dim_quotient",
    "A subspace and the quotient by it have complementary dimensions.",
    Eq(S.dim + (W / S).dim, W.dim),
)
law("eq_zero_of_dim", "Only the zero subspace has dimension zero.", Eq(S, 0), given=[Le(S.dim, 0)])
law(
    "rank_add_dim_ker",
    "Rank and nullity add up to the dimension.",
    Eq(f.rank + f.kernel.dim, V.dim),
    known_as="rank–nullity",
    via=[
        invertible(first_isomorphism(f)),
        Eq((V / f.kernel).dim, f.rank),
        Eq(f.kernel.dim + (V / f.kernel).dim, V.dim),
    ],
)
law(
    "rank_of_injective",
    "An injective map has the rank of its domain.",
    Eq(f.rank, V.dim),
    given=[injective(f)],
)
law(
    "rank_of_surjective",
    "A surjective map has the rank of its codomain.",
    Eq(f.rank, W.dim),
    given=[surjective(f)],
)

law(
    "dim_image_of_injective",
    "An injective map keeps the dimension of each subspace.",
    Eq(image(h, S).dim, S.dim),
    given=[injective(h)],
    via=[injective(h @ S.inclusion), Eq((h @ S.inclusion).image, image(h, S))],
)
on_S = h @ S.inclusion
law(
    "dim_image_add_dim_inf",
    "A map loses of a subspace what it kills there.",
    Eq(image(h, S).dim + (S & h.kernel).dim, S.dim),
    via=[
        Eq(on_S.rank + on_S.kernel.dim, S.dim),
        Eq(on_S.rank, image(h, S).dim),
        Eq(image(S.inclusion, on_S.kernel), S & h.kernel),
        Eq(on_S.kernel.dim, (S & h.kernel).dim),
    ],
)
law(
    "rank_comp_add_dim_inf",
    "So a second map loses what it kills of the first one's image.",
    Eq((f @ e).rank + (e.image & f.kernel).dim, e.rank),
    via=[Eq((f @ e).image, image(f, e.image))],
)
mod_S = (W / S).projection
law(
    "dim_image_quotient",
    "Modulo S, a subspace loses what it shares with S.",
    Eq(image(mod_S, T).dim + (S & T).dim, T.dim),
    via=[
        Eq(image(mod_S, T).dim + (T & mod_S.kernel).dim, T.dim),
        Eq((T & mod_S.kernel).dim, (S & T).dim),
    ],
)
law(
    "dim_mono",
    "A subspace of another is no larger.",
    Le(S.dim, T.dim),
    given=[included(S, T)],
    via=[Eq(S & T, S), Eq(image(mod_S, T).dim + (S & T).dim, T.dim)],
)
law(
    "le_of_dim_le",
    "If it is no smaller either, it is all of it.",
    included(T, S),
    given=[included(S, T), Le(T.dim, S.dim)],
    via=[Eq(image(mod_S, T).dim + (S & T).dim, T.dim), Eq(image(mod_S, T), 0)],
)
law(
    "eq_of_le_of_dim_eq",
    "So subspaces of one dimension are equal if one holds the other.",
    Eq(S, T),
    given=[included(S, T), Eq(S.dim, T.dim)],
)
law(
    "dim_sup_add_dim_inf",
    "What two subspaces share is counted twice.",
    Eq((S + T).dim + (S & T).dim, S.dim + T.dim),
    known_as="Grassmann's formula",
    via=[
        Eq(image(mod_S, S + T), image(mod_S, T)),
        Eq(S & (S + T), S),
        Eq(image(mod_S, T).dim + (S & T).dim, T.dim),
        Eq(image(mod_S, S + T).dim + (S & (S + T)).dim, (S + T).dim),
    ],
)
law(
    "dim_sup_le",
    "A sum of subspaces is no larger than both together.",
    Le((S + T).dim, S.dim + T.dim),
)
law(
    "dim_sup_of_disjoint",
    "It is as large if they meet in zero alone.",
    Eq((S + T).dim, S.dim + T.dim),
    given=[Eq(S & T, 0)],
)
law("dim_le", "A subspace is no larger than its space.", Le(S.dim, W.dim))
law("surjective_of_rank", "Only a surjective map has.", surjective(f), given=[Le(W.dim, f.rank)])
law(
    "injective_of_rank",
    "Only an injective map has the rank of its domain.",
    injective(f),
    given=[Le(V.dim, f.rank)],
)
law("eq_zero_of_rank", "Only zero has rank zero.", Eq(f, 0), given=[Eq(f.rank, 0)])
law(
    "rank_comp_of_injective",
    "An injective map afterwards keeps the rank.",
    Eq((f @ e).rank, e.rank),
    given=[injective(f)],
)
law(
    "rank_comp_of_surjective",
    "So does a surjective map beforehand.",
    Eq((f @ e).rank, f.rank),
    given=[surjective(e)],
)
law(
    "rank_comp_le_left",
    "A composite has at most the rank of its last map.",
    Le((f @ e).rank, f.rank),
)
law("rank_comp_le_right", "It has at most that of its first.", Le((f @ e).rank, e.rank))
law("rank_add_le", "Rank is subadditive.", Le((f + f2).rank, f.rank + f2.rank))
law(
    "rank_comp_ge",
    "A composite loses no more than its two maps do.",
    Le(f.rank + e.rank, (f @ e).rank + V.dim),
    known_as="Sylvester's inequality",
)
law(
    "invertible_of_injective",
    "An injective map of a space to itself is invertible.",
    invertible(a),
    given=[injective(a)],
)
law("invertible_of_surjective", "So is a surjective one.", invertible(a), given=[surjective(a)])
law(
    "comp_eq_id_comm",
    "On one space, a left inverse is a right inverse.",
    Eq(b @ a, V.identity()),
    given=[Eq(a @ b, V.identity())],
)
law(
    "invertible_of_comp_eq_id",
    "So a map with an inverse on one side is invertible.",
    invertible(a),
    given=[Eq(a @ b, V.identity())],
)
onto = first_isomorphism(a) @ (V / a.kernel).projection
into, r = a.image.inclusion, onto.space.symbol("r")
law(
    "trace_eq_rank_of_idempotent",
    "The trace of a projection is its rank.",
    Eq(trace(a), a.rank),
    given=[Eq(a @ a, a)],
    via=[
        Eq(r, onto),
        Eq(into @ r, a),
        injective(into),
        Eq(into @ r @ into, into),
        Eq(r @ into, a.image.identity()),
    ],
)
