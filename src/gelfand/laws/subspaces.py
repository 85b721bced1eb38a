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
    "image_add_le",
    "A sum of maps reaches no more than both together.",
    included((f + f2).image, f.image + f2.image),
)
law("le_sup", "A sum holds both of its subspaces.", included(S, S + T) & included(T, S + T))
law("inf_le", "Both hold their intersection.", included(S & T, S) & included(S & T, T))
law("le_sup_left", "A subspace lies in its sum with another.", included(S, S + T))
law("inf_le_left", "An intersection lies in each of its subspaces.", included(S & T, S))


p = Hom(V, V).symbol("p")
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
)
define(
    "inclusion_injective",
    "A subspace is part of its space.",
    injective(S.inclusion) & Eq(S.inclusion.image, S),
)
define(
    "quotient_surjective",
    "A quotient identifies just what differs by a member of S.",
    surjective((W / S).projection) & Eq((W / S).projection.kernel, S),
)
define(
    "first_isomorphism_factors",
    "Every map is a surjection, then an isomorphism, then an injection.",
    Eq((V / f.kernel).projection >> first_isomorphism(f) >> f.image.inclusion, f),
)
law(
    "first_isomorphism_invertible",
    "Every map is an isomorphism from V / ker f to its image.",
    invertible(first_isomorphism(f)),
    known_as="first isomorphism theorem",
)


obliquely = oblique_projection(S, T)
define(
    "oblique_apply_of_mem",
    "The projection onto S along T leaves S as it is.",
    Eq(obliquely(y), y),
    given=[lies_in(y, S)],
)
define("oblique_apply_of_mem_along", "It kills T.", Eq(obliquely(y), 0), given=[lies_in(y, T)])
