"""Inner products, and what they add to duals: adjoints, orthogonal maps and projections."""

from gelfand import (
    Eq,
    Euclidean,
    Hom,
    adjoint,
    copair,
    flat,
    inner,
    inverse,
    pair,
    perp,
    positive_semidefinite,
    projection,
    self_adjoint,
    sharp,
    trace,
)
from gelfand.laws.law import Topic

topic = Topic("Inner products and projections")
law = topic.law

U, V, W = Euclidean("U"), Euclidean("V"), Euclidean("W")
f, f2 = Hom(V, W).symbol("f"), Hom(V, W).symbol("f₂")
e, h = Hom(U, V).symbol("e"), Hom(V, U).symbol("h")
u, v, y, z = V.symbol("u"), V.symbol("v"), W.symbol("y"), W.symbol("z")
S = f.image
P, Q = projection(S).named("P"), projection(perp(S)).named("Q")

law("inner_comm", "An inner product is symmetric.", Eq(inner(u, v), inner(v, u)))
law("flat_apply", "An inner product is a map V → V*.", Eq(flat(V)(u)(v), inner(u, v)))
law(
    "sharp_comp_flat",
    "An inner product identifies V with V*.",
    Eq(sharp(V) @ flat(V), V.identity()),
)
law(
    "inner_hom",
    "Maps inherit an inner product, given by a trace.",
    Eq(inner(f, f2), trace(adjoint(f) @ f2)),
)
law(
    "adjoint_inner_left",
    "The adjoint moves a map to the other side of an inner product.",
    Eq(inner(adjoint(f)(y), v), inner(y, f(v))),
)
law(
    "adjoint_eq_sharp_dual_flat",
    "The adjoint is the dual, seen through both inner products.",
    Eq(adjoint(f), sharp(V) @ f.dual @ flat(W)),
)
law("adjoint_comp", "The adjoint reverses composites.", Eq(adjoint(f @ e), adjoint(e) @ adjoint(f)))
law("adjoint_adjoint", "The adjoint of the adjoint is the map.", Eq(adjoint(adjoint(f)), f))
law(
    "adjoint_inverse",
    "Adjoints and inverses commute.",
    Eq(adjoint(inverse(f)), inverse(adjoint(f))),
)
law(
    "adjoint_pair",
    "The adjoint turns a pair into a copair.",
    Eq(adjoint(pair(f, h)), copair(adjoint(f), adjoint(h))),
)
law("gram_semidefinite", "f† ∘ f is semidefinite.", positive_semidefinite(adjoint(f) @ f))
law(
    "eq_zero_of_gram_eq_zero",
    "f† ∘ f vanishes only if f does.",
    Eq(f, 0),
    given=[Eq(adjoint(f) @ f, 0)],
)
law("ker_gram", "f† ∘ f has the kernel of f.", Eq((adjoint(f) @ f).kernel, f.kernel))
law("rank_gram", "f† ∘ f has the rank of f.", Eq((adjoint(f) @ f).rank, f.rank))
law(
    "inner_map_map_of_isometry",
    "An orthogonal map preserves inner products.",
    Eq(inner(f(u), f(v)), inner(u, v)),
    given=[Eq(adjoint(f) @ f, V.identity())],
)

law(
    "perp_image",
    "The complement of the image is the kernel of the adjoint.",
    Eq(perp(S), adjoint(f).kernel),
)
law("perp_perp", "The complement of the complement is the subspace.", Eq(perp(perp(S)), S))
law("projection_idempotent", "Projecting twice is projecting once.", Eq(P @ P, P))
law("projection_self_adjoint", "An orthogonal projection is self-adjoint.", self_adjoint(P))
law(
    "projection_add_projection_perp",
    "A space is the sum of a subspace and its complement.",
    Eq(P + Q, W.identity()),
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
)
law(
    "projection_comp_of_le",
    "Projecting onto a subspace, and then onto a smaller one, is one projection.",
    Eq(projection((f @ e).image) @ P, projection((f @ e).image)),
)
