"""Images, kernels and quotients. None of this needs an inner product."""

from gelfand import (
    Eq,
    Hom,
    R,
    Space,
    first_isomorphism,
    image,
    included,
    injective,
    invertible,
    lies_in,
    oblique_projection,
    surjective,
)
from gelfand.laws.law import Topic

topic = Topic("Subspaces")
law, define = topic.law, topic.define

U, V, W = Space("U"), Space("V"), Space("W")
e, f, f2 = Hom(U, V).symbol("e"), Hom(V, W).symbol("f"), Hom(V, W).symbol("f₂")
back = Hom(W, V).symbol("h")
# Every subspace is an image.
S, T, Z = (
    Hom(Space(f"X{k}"), W).symbol(name.lower()).image.named(name) for k, name in enumerate("STZ")
)
y, z, c = W.symbol("y"), W.symbol("z"), R.symbol("c")

define(
    "add_mem",
    "A subspace holds the sums of its members.",
    lies_in(y + z, S),
    given=[lies_in(y, S), lies_in(z, S)],
)
define("smul_mem", "It holds their multiples.", lies_in(c * y, S), given=[lies_in(y, S)])
law(
    "sub_mem",
    "So it holds their differences.",
    lies_in(y - z, S),
    given=[lies_in(y, S), lies_in(z, S)],
)
define(
    "mem_sup",
    "A sum of subspaces holds the sums of their members.",
    lies_in(y + z, S + T),
    given=[lies_in(y, S), lies_in(z, T)],
)
define(
    "apply_mem_image",
    "The image of a subspace holds the values at its members.",
    lies_in(back(y), image(back, S)),
    given=[lies_in(y, S)],
)
define(
    "mem_of_le",
    "A larger subspace has the members of a smaller one.",
    lies_in(y, T),
    given=[included(S, T), lies_in(y, S)],
)
law("le_trans", "Inclusion is transitive.", included(S, Z), given=[included(S, T), included(T, Z)])
define(
    "sup_comm",
    "The order of a sum or an intersection does not matter.",
    Eq(S + T, T + S) & Eq(S & T, T & S),
)
law(
    "image_comp_le",
    "A composite reaches no more than its last map.",
    included((f @ e).image, f.image),
)
law(
    "ker_le_ker_comp",
    "A composite kills all that its first map does.",
    included(e.kernel, (f @ e).kernel),
)
law(
    "ker_comp_of_injective",
    "An injective map afterwards kills nothing more.",
    Eq((f @ e).kernel, e.kernel),
    given=[injective(f)],
)
law(
    "image_le_ker_of_comp_eq_zero",
    "A composite vanishes only if the first image lies in the second kernel.",
    included(e.image, f.kernel),
    given=[Eq(f @ e, 0)],
)
law(
    "comp_eq_zero_of_image_le_ker",
    "And then it does vanish.",
    Eq(f @ e, 0),
    given=[included(e.image, f.kernel)],
)
law(
    "eq_zero_of_image_le",
    "A map that reaches only zero is zero.",
    Eq(f, 0),
    given=[included(f.image, 0)],
)
law(
    "image_comp_of_surjective",
    "A surjective map beforehand reaches no less.",
    Eq((f @ e).image, f.image),
    given=[surjective(e)],
)
law(
    "injective_of_ker_comp",
    "After a surjection, a map that kills nothing more is injective.",
    injective(f),
    given=[surjective(e), Eq((f @ e).kernel, e.kernel)],
)
law(
    "surjective_of_image_comp",
    "Before an injection, a map that reaches no less is surjective.",
    surjective(e),
    given=[injective(f), Eq((f @ e).image, f.image)],
)
law(
    "image_add_le",
    "A sum of maps reaches no more than both together.",
    included((f + f2).image, f.image + f2.image),
)
law("image_comp", "A composite takes the first image on.", Eq((f @ e).image, image(f, e.image)))
law(
    "image_ker_comp",
    "The first map takes the kernel of a composite to what the second kills of its image.",
    Eq(image(e, (f @ e).kernel), e.image & f.kernel),
)
law(
    "le_sup_left",
    "A subspace lies in its sum with another.",
    included(S, S + T),
    known_as="inclusion in a sum",
)
law(
    "inf_le_left",
    "An intersection lies in each of its subspaces.",
    included(S & T, S),
    known_as="inclusion of an intersection",
)
law(
    "inf_of_le",
    "A subspace of another is their intersection.",
    Eq(S & T, S),
    given=[included(S, T)],
)
law(
    "image_mono",
    "A map keeps inclusions.",
    included(image(back, S), image(back, T)),
    given=[included(S, T)],
)
law(
    "image_sup",
    "A map keeps sums of subspaces.",
    Eq(image(back, S + T), image(back, S) + image(back, T)),
    via=[
        included(image(back, S), image(back, S + T)),
        included(image(back, T), image(back, S + T)),
    ],
)


p, v = Hom(V, V).symbol("p"), V.symbol("v")
law(
    "image_one_sub_of_idempotent",
    "1 − p projects onto what p kills.",
    Eq((V.identity() - p).image, p.kernel),
    given=[Eq(p @ p, p)],
)
law(
    "image_sup_ker_of_idempotent",
    "A projection splits its space.",
    Eq(p.image + p.kernel, V),
    given=[Eq(p @ p, p)],
)
law(
    "idempotent_apply_of_mem",
    "A projection fixes its image.",
    Eq(p(v), v),
    given=[Eq(p @ p, p), lies_in(v, p.image)],
)
law(
    "idempotent_comp_of_le",
    "A projection leaves alone what lands in its image.",
    Eq(p @ e, e),
    given=[Eq(p @ p, p), included(e.image, p.image)],
)
law(
    "comp_idempotent_of_le",
    "A map that kills its kernel does not notice it.",
    Eq(f @ p, f),
    given=[Eq(p @ p, p), included(p.kernel, f.kernel)],
    via=[lies_in(v - p(v), p.kernel), lies_in(v - p(v), f.kernel)],
)
q = Hom(V, V).symbol("q")
law(
    "comp_eq_zero_of_add_idempotent",
    "If two projections add up to one, each kills the values of the other.",
    Eq(p @ q, 0),
    given=[Eq(p @ p, p), Eq(q @ q, q), Eq((p + q) @ (p + q), p + q)],
    via=[Eq(p @ q + q @ p, 0), Eq(p @ q, -(p @ q @ p)), Eq(q @ p, -(p @ q @ p))],
)
projections, commuting = [Eq(p @ p, p), Eq(q @ q, q)], Eq(p @ q, q @ p)
law(
    "image_comp_le_inf",
    "A composite of commuting maps reaches only what both do.",
    included((p @ q).image, p.image & q.image),
    given=[commuting],
)
law(
    "inf_le_image_comp",
    "A composite of projections reaches all that both do.",
    included(p.image & q.image, (p @ q).image),
    given=projections,
)
law(
    "ker_comp_le_sup",
    "If they commute, it kills no more than the sum of their kernels.",
    included((p @ q).kernel, p.kernel + q.kernel),
    given=[*projections, commuting],
)
a = Hom(V, V).symbol("a")
law(
    "image_inf_ker_of_ker_sq",
    "If a map kills no more the second time, its image and kernel meet in zero.",
    Eq(a.image & a.kernel, 0),
    given=[Eq((a @ a).kernel, a.kernel)],
)
law(
    "image_sup_ker_of_image_sq",
    "If it reaches no less, they span the space.",
    Eq(a.image + a.kernel, V),
    given=[Eq((a @ a).image, a.image)],
)
define(
    "inclusion_injective",
    "A subspace is part of its space.",
    injective(S.inclusion) & Eq(S.inclusion.image, S),
)
law(
    "image_restrict",
    "A map restricted to S reaches h(S).",
    Eq((back @ S.inclusion).image, image(back, S)),
)
law(
    "ker_restrict",
    "It kills what h kills of S.",
    Eq(image(S.inclusion, (back @ S.inclusion).kernel), S & back.kernel),
    via=[Eq(image(S.inclusion, (back @ S.inclusion).kernel), S.inclusion.image & back.kernel)],
)
define(
    "quotient_surjective",
    "A quotient identifies just what differs by a member of S.",
    surjective((W / S).projection) & Eq((W / S).projection.kernel, S),
)
mod_S = (W / S).projection
law(
    "quotient_apply_of_mem",
    "Modulo S, its members are zero.",
    Eq(mod_S(y), 0),
    given=[lies_in(y, S)],
    via=[Eq(mod_S.kernel, S)],
)
law(
    "image_quotient_sup",
    "Modulo S it makes no difference to add S.",
    Eq(image(mod_S, S + T), image(mod_S, T)),
)
onto, iso, into = (V / f.kernel).projection, first_isomorphism(f), f.image.inclusion
define(
    "first_isomorphism_factors",
    "Every map is a surjection, then an isomorphism, then an injection.",
    Eq(onto >> iso >> into, f),
)
law(
    "first_isomorphism_invertible",
    "Every map is an isomorphism from V / ker f to its image.",
    invertible(iso.named("f̄")),
    known_as="first isomorphism theorem",
    via=[
        Eq(into @ iso @ onto, f),
        Eq((iso @ onto).kernel, (into @ iso @ onto).kernel),
        Eq((iso @ onto).kernel, onto.kernel),
        surjective(onto),
        injective(iso),
        Eq((into @ iso).image, (into @ iso @ onto).image),
        Eq((into @ iso).image, into.image),
        injective(into),
        surjective(iso),
    ],
)


obliquely = oblique_projection(S, T)
define(
    "oblique_apply_of_mem",
    "The projection onto S along T leaves S as it is.",
    Eq(obliquely(y), y),
    given=[lies_in(y, S)],
)
define("oblique_apply_of_mem_along", "It kills T.", Eq(obliquely(y), 0), given=[lies_in(y, T)])
