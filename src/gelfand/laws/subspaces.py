"""Images, kernels, annihilators and quotients. None of this needs an inner product."""

from gelfand import Eq, Hom, Space, first_isomorphism, included, injective, invertible, trace
from gelfand.laws.law import Topic

topic = Topic("Subspaces and rank")
law = topic.law

U, V, W = Space("U"), Space("V"), Space("W")
e, f, g = Hom(U, V).symbol("e"), Hom(V, W).symbol("f"), Hom(U, W).symbol("g")
S, T = f.image, g.image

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
    "rank_add_dim_ker",
    "Rank and nullity add up to the dimension.",
    Eq(f.rank + f.kernel.dim, V.dim),
)
law(
    "rank_of_injective",
    "An injective map has the rank of its domain.",
    Eq(f.rank, V.dim),
    given=[injective(f)],
)
law("le_sup_left", "A subspace lies in its sum with another.", included(S, S + T))
law("inf_le_left", "An intersection lies in each of its subspaces.", included(S & T, S))
law(
    "ker_dual",
    "The dual kills the functionals that vanish on the image.",
    Eq(f.dual.kernel, f.image.annihilator),
)
law(
    "image_dual",
    "The dual reaches the functionals that vanish on the kernel.",
    Eq(f.dual.image, f.kernel.annihilator),
)
law(
    "dim_add_dim_annihilator",
    "A subspace and its annihilator have complementary dimensions.",
    Eq(S.dim + S.annihilator.dim, W.dim),
)
law(
    "dim_quotient",
    "A subspace and the quotient by it have complementary dimensions.",
    Eq(S.dim + trace((W / S).identity()), W.dim),
)
law(
    "first_isomorphism_invertible",
    "Every map is an isomorphism from V / ker f to its image.",
    invertible(first_isomorphism(f)),
)
law(
    "first_isomorphism_factors",
    "Every map is a surjection, then an isomorphism, then an injection.",
    Eq((V / f.kernel).projection >> first_isomorphism(f) >> S.inclusion, f),
)
