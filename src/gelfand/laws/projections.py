"""Orthogonal complements, and the projections onto a subspace and onto its complement."""

from gelfand import (
    Eq,
    Euclidean,
    Hom,
    Le,
    adjoint,
    included,
    inner,
    lies_in,
    perp,
    projection,
    self_adjoint,
    trace,
    whole,
)
from gelfand.laws.law import Topic
from gelfand.theory.subspaces import bottom

topic = Topic("Projections")
law, define = topic.law, topic.define

U, V, W = Euclidean("U"), Euclidean("V"), Euclidean("W")
e, f, a = Hom(U, V).symbol("e"), Hom(V, W).symbol("f"), Hom(W, W).symbol("a")
g = Hom(U, W).symbol("g")
v, y, z = V.symbol("v"), W.symbol("y"), W.symbol("z")
S, T = (
    Hom(Euclidean(f"X{k}"), W).symbol(name.lower()).image.named(name) for k, name in enumerate("ST")
)
P, Q = projection(S).named("P"), projection(perp(S)).named("Q")

define(
    "inner_eq_zero_of_mem_perp",
    "The complement of S holds what is orthogonal to it.",
    Eq(inner(y, z), 0),
    given=[lies_in(y, perp(S)), lies_in(z, S)],
)
law(
    "inner_apply_eq_zero",
    "What is orthogonal to an image is orthogonal to each value.",
    Eq(inner(y, f(v)), 0),
    given=[lies_in(y, perp(f.image))],
)
law(
    "mem_perp_image",
    "What the adjoint kills is orthogonal to the image.",
    lies_in(y, perp(f.image)),
    given=[Eq(adjoint(f)(y), 0)],
)
law(
    "image_le_perp_image",
    "If f† kills g, their images are orthogonal.",
    included(g.image, perp(f.image)),
    given=[Eq(adjoint(f) @ g, 0)],
)
law(
    "perp_image",
    "The complement of the image is the kernel of the adjoint.",
    Eq(perp(f.image), adjoint(f).kernel),
)
law("inf_perp", "A subspace meets its complement in zero alone.", Eq(S & perp(S), 0))
law("perp_whole", "Only zero is orthogonal to everything.", Eq(perp(whole(W)), 0))
law("perp_bottom", "Everything is orthogonal to zero.", Eq(perp(bottom(W)), W))
define("projection_mem", "The projection of y onto S lies in S.", lies_in(P(y), S))
define("sub_projection_mem", "What it leaves of y is orthogonal to S.", lies_in(y - P(y), perp(S)))
define(
    "projection_apply_eq",
    "It is the one vector that does both.",
    Eq(P(y), z),
    given=[lies_in(z, S), lies_in(y - z, perp(S))],
)
law("projection_apply_of_mem", "It leaves S as it is.", Eq(P(y), y), given=[lies_in(y, S)])
law(
    "projection_apply_of_mem_perp",
    "It kills the complement.",
    Eq(P(y), 0),
    given=[lies_in(y, perp(S))],
)
law("image_projection", "Its image is S.", Eq(P.image, S))
law(
    "ker_projection",
    "Its kernel is the complement.",
    Eq(P.kernel, perp(S)),
    via=[lies_in(y - P(y), perp(S))],
)
law(
    "projection_comp_self",
    "The projection onto an image leaves the map as it is.",
    Eq(projection(f.image) @ f, f),
    via=[lies_in(f(v), f.image)],
)
law(
    "comp_projection_ker",
    "A map kills the projection onto its kernel.",
    Eq(f @ projection(f.kernel), 0),
    via=[lies_in(projection(f.kernel)(v), f.kernel)],
)
law(
    "projection_idempotent",
    "Projecting twice is projecting once.",
    Eq(P @ P, P),
    via=[lies_in(P(y), S)],
)
law(
    "inner_projection_projection",
    "On one side it is as good as on both.",
    Eq(inner(P(y), P(z)), inner(y, P(z))),
    via=[Eq(inner(y - P(y), P(z)), 0)],
)
law(
    "inner_projection_left",
    "A projection moves to the other side of an inner product.",
    Eq(inner(P(y), z), inner(y, P(z))),
)
law("projection_self_adjoint", "An orthogonal projection is self-adjoint.", self_adjoint(P))
law(
    "adjoint_comp_projection",
    "The adjoint of f does not notice the projection onto Im f.",
    Eq(adjoint(f) @ projection(f.image), adjoint(f)),
)
law(
    "le_perp_perp",
    "A subspace is orthogonal to its complement's members.",
    included(S, perp(perp(S))),
)
law(
    "le_perp_comm",
    "Being orthogonal is symmetric.",
    included(S, perp(T)),
    given=[included(T, perp(S))],
)
law(
    "projection_add_projection_perp",
    "A space is the sum of a subspace and its complement.",
    Eq(P + Q, W.identity()),
    via=[lies_in(y - P(y), perp(S)), lies_in(P(y), perp(perp(S))), Eq(Q(y), y - P(y))],
)
law(
    "projection_perp_apply",
    "What the projection leaves is the projection onto the complement.",
    Eq(Q(y), y - P(y)),
)
law(
    "projection_comp_perp",
    "Each of the two projections kills the values of the other.",
    Eq(P @ Q, 0) & Eq(Q @ P, 0),
    via=[lies_in(Q(y), perp(S)), lies_in(P(y), perp(perp(S)))],
)
law(
    "one_sub_projection",
    "1 − P is self-adjoint and idempotent too.",
    self_adjoint(W.identity() - P) & Eq((W.identity() - P) @ (W.identity() - P), W.identity() - P),
)
law(
    "projection_perp_comp_self",
    "The projection away from an image kills the map.",
    Eq(projection(perp(f.image)) @ f, 0),
)
law(
    "adjoint_comp_projection_perp",
    "The adjoint of the map kills it.",
    Eq(adjoint(f) @ projection(perp(f.image)), 0),
)
law(
    "sup_perp",
    "A subspace and its complement make up the space.",
    Eq(S + perp(S), W),
    via=[lies_in(P(y), W)],
)
law(
    "dim_add_dim_perp",
    "They have complementary dimensions.",
    Eq(S.dim + perp(S).dim, W.dim),
    via=[Eq(S & perp(S), 0), Eq(S + perp(S), W), Eq((S + perp(S)).dim, S.dim + perp(S).dim)],
)
law("perp_perp", "The complement of the complement is the subspace.", Eq(perp(perp(S)), S))

law(
    "perp_ker",
    "The complement of the kernel is the image of the adjoint.",
    Eq(perp(f.kernel), adjoint(f).image),
    via=[Eq(perp(adjoint(f).image), f.kernel)],
)
law(
    "image_sup_ker_adjoint",
    "The image and the kernel of the adjoint make up the space.",
    Eq(f.image + adjoint(f).kernel, W),
    known_as="fundamental theorem of linear algebra",
)
law(
    "perp_antitone",
    "A larger subspace has a smaller complement.",
    included(perp(T), perp(S)),
    given=[included(S, T)],
)
law(
    "perp_sup",
    "What is orthogonal to two subspaces is orthogonal to their sum.",
    Eq(perp(S + T), perp(S) & perp(T)),
)
law(
    "perp_inf",
    "The complement of an intersection is the sum of the complements.",
    Eq(perp(S & T), perp(S) + perp(T)),
    via=[Eq(perp(perp(S) + perp(T)), S & T)],
)
law(
    "projection_comp_projection",
    "A projection leaves a smaller one as it is.",
    Eq(projection(T) @ P, P),
    given=[included(S, T)],
    via=[lies_in(P(y), S), lies_in(P(y), T)],
)
law(
    "projection_tower",
    "So, by adjoints, a smaller one does not notice a larger.",
    Eq(P @ projection(T), P),
    given=[included(S, T)],
    via=[Eq(projection(T) @ P, P)],
)
law(
    "projection_comp_of_orthogonal",
    "It kills one onto an orthogonal subspace.",
    Eq(P @ projection(T), 0) & Eq(projection(T) @ P, 0),
    given=[included(T, perp(S))],
    via=[included(S, perp(T)), lies_in(projection(T)(y), perp(S)), lies_in(P(y), perp(T))],
)
law(
    "projection_minimal",
    "The projection of y is the nearest member of S.",
    Le(inner(y - P(y), y - P(y)), inner(y - z, y - z)),
    given=[lies_in(z, S)],
    via=[
        lies_in(P(y) - z, S),
        Eq(inner(y - P(y), P(y) - z), 0),
        Eq(inner(y - z, y - z), inner(y - P(y), y - P(y)) + inner(P(y) - z, P(y) - z)),
    ],
    known_as="best approximation",
)
law(
    "projection_unique",
    "Only the projection is self-adjoint, takes its values in S and leaves S as it is.",
    Eq(a, P),
    given=[self_adjoint(a), Eq(P @ a, a), Eq(a @ P, P)],
)
law(
    "projection_of_idempotent",
    "A self-adjoint idempotent is the projection onto its image.",
    Eq(projection(a.image), a),
    given=[self_adjoint(a), Eq(a @ a, a)],
    via=[Eq(adjoint(a)(y - a(y)), 0)],
)
law(
    "inner_projection_projection_perp",
    "A subspace is orthogonal to its complement.",
    Eq(inner(P(y), Q(z)), 0),
)
law(
    "trace_projection",
    "The trace of a projection is the dimension of its subspace.",
    Eq(trace(P), S.dim),
    via=[Eq(P @ P, P), Eq(trace(P), P.rank)],
)
law(
    "projection_comp_of_le",
    "Projecting onto a subspace, and then onto a smaller one, is one projection.",
    Eq(projection((f @ e).image) @ projection(f.image), projection((f @ e).image)),
)
