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
    inverse,
    invertible,
    lies_in,
    surjective,
    trace,
)
from gelfand.laws.law import Topic

topic = Topic("Rank and dimension")
law, define = topic.law, topic.define

U, V, W = Space("U"), Space("V"), Space("W")
e, f, f2 = Hom(U, V).symbol("e"), Hom(V, W).symbol("f"), Hom(V, W).symbol("f₂")
h, w = Hom(W, V).symbol("h"), W.symbol("w")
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
    "dim_le",
    "A subspace is no larger than its space.",
    Le(S.dim, W.dim),
    via=[Eq(S.dim + (W / S).dim, W.dim)],
)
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
    via=[injective(h @ S.inclusion), Eq((h @ S.inclusion).rank, S.dim)],
)
on_S = h @ S.inclusion
law(
    "dim_image_add_dim_inf",
    "A map loses of a subspace what it kills there.",
    Eq(image(h, S).dim + (S & h.kernel).dim, S.dim),
    via=[
        injective(S.inclusion),
        Eq(image(S.inclusion, on_S.kernel).dim, on_S.kernel.dim),
        Eq((S & h.kernel).dim, on_S.kernel.dim),
        Eq(on_S.rank + on_S.kernel.dim, S.dim),
    ],
)
law(
    "rank_comp_add_dim_inf",
    "So a second map loses what it kills of the first one's image.",
    Eq((f @ e).rank + (e.image & f.kernel).dim, e.rank),
    via=[Eq(image(f, e.image).dim + (e.image & f.kernel).dim, e.rank)],
)
mod_S, mod_T = (W / S).projection, (W / T).projection
law(
    "dim_image_quotient",
    "Modulo T, a subspace loses what it shares with T.",
    Eq(image(mod_T, S).dim + (S & T).dim, S.dim),
    via=[Eq(image(mod_T, S).dim + (S & mod_T.kernel).dim, S.dim)],
)
law(
    "dim_image_quotient_of_le",
    "One that holds T loses all of T.",
    Eq(image(mod_T, S).dim + T.dim, S.dim),
    given=[included(T, S)],
    via=[Eq(S & T, T), Eq(image(mod_T, S).dim + (S & T).dim, S.dim)],
)
law(
    "dim_mono",
    "A subspace of another is no larger.",
    Le(S.dim, T.dim),
    given=[included(S, T)],
    via=[Eq(image(mod_S, T).dim + S.dim, T.dim)],
)
law(
    "le_of_dim_le",
    "If it is no smaller either, it is all of it.",
    included(T, S),
    given=[included(S, T), Le(T.dim, S.dim)],
    via=[
        Eq(image(mod_S, T).dim + S.dim, T.dim),
        Eq(image(mod_S, T).dim, 0),
        Eq(image(mod_S, T), 0),
        lies_in(mod_S(w), image(mod_S, T)),
        lies_in(w, mod_S.kernel),
    ],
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
    via=[Eq(image(mod_T, S + T).dim + T.dim, (S + T).dim)],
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
law(
    "surjective_of_rank",
    "Only a surjective map has the rank of its codomain.",
    surjective(f),
    given=[Le(W.dim, f.rank)],
)
law(
    "injective_of_rank",
    "Only an injective map has the rank of its domain.",
    injective(f),
    given=[Le(V.dim, f.rank)],
    via=[Eq(f.kernel.dim, 0), Eq(f.kernel, 0)],
)
law(
    "eq_zero_of_rank",
    "Only zero has rank zero.",
    Eq(f, 0),
    given=[Eq(f.rank, 0)],
    via=[Eq(f.image, 0)],
)
law(
    "rank_comp_of_injective",
    "An injective map afterwards keeps the rank.",
    Eq((f @ e).rank, e.rank),
    given=[injective(f)],
    via=[Eq(image(f, e.image).dim, e.rank)],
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
lost = (f @ e).kernel
law(
    "dim_ker_comp_le",
    "A composite kills no more than its two maps together.",
    Le(lost.dim, e.kernel.dim + f.kernel.dim),
    via=[
        Eq(image(e, lost).dim + (lost & e.kernel).dim, lost.dim),
        included(image(e, lost), f.kernel),
        included(lost & e.kernel, e.kernel),
    ],
)
law(
    "rank_comp_ge",
    "A composite loses no more than its two maps do.",
    Le(f.rank + e.rank, (f @ e).rank + V.dim),
    known_as="Sylvester's inequality",
    via=[
        Eq((f @ e).rank + (e.image & f.kernel).dim, e.rank),
        Le((e.image & f.kernel).dim, f.kernel.dim),
    ],
)
law(
    "invertible_of_injective",
    "An injective map of a space to itself is invertible.",
    invertible(a),
    given=[injective(a)],
    via=[Eq(a.rank, V.dim)],
)
law(
    "invertible_of_surjective",
    "So is a surjective one.",
    invertible(a),
    given=[surjective(a)],
    via=[Eq(a.rank, V.dim), injective(a)],
)
law(
    "invertible_of_comp_eq_id",
    "So is a map with an inverse on one side.",
    invertible(a),
    given=[Eq(a @ b, V.identity())],
)
law(
    "comp_eq_id_comm",
    "On one space, a left inverse is a right inverse.",
    Eq(b @ a, V.identity()),
    given=[Eq(a @ b, V.identity())],
    via=[invertible(a), Eq(b, inverse(a))],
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
