"""The exponential [V, W], its special case V*, and its left adjoint, the tensor product."""

from gelfand import (
    DirectSum,
    Eq,
    Functor,
    Hom,
    R,
    Space,
    Tensor,
    copair,
    curry,
    flip,
    included,
    injective,
    inverse,
    invertible,
    isomorphism,
    lies_in,
    pair,
    postcompose,
    precompose,
    surjective,
    tensor,
    trace,
    uncurry,
    whole,
)
from gelfand.laws.law import Topic

topic = Topic("Exponentials, duals and tensors")
law, define = topic.law, topic.define

U, V, W, X = Space("U"), Space("V"), Space("W"), Space("X")
e, f, f2 = Hom(X, U).symbol("e"), Hom(V, W).symbol("f"), Hom(V, W).symbol("f₂")
g, h, k = Hom(W, X).symbol("g"), Hom(U, V).symbol("h"), Hom(V, X).symbol("k")
a, b = Hom(U, U).symbol("a"), Hom(V, V).symbol("b")
bilinear, curried = Hom(Tensor(U, V), W).symbol("t"), Hom(U, Hom(V, W)).symbol("s")
S, T = (Hom(Space(f"X{k}"), W).symbol(f"r{k}").image.named(name) for k, name in enumerate("ST"))
x = X.symbol("x")
c, u2, v2 = R.symbol("c"), U.symbol("u₂"), V.symbol("v₂")
u, v, w = U.symbol("u"), V.symbol("v"), W.symbol("w")
phi, psi = V.dual.symbol("φ"), W.dual.symbol("ψ")
as_tensor, as_hom = (
    isomorphism(Hom(V, W), Tensor(W, V.dual)),
    isomorphism(Tensor(W, V.dual), Hom(V, W)),
)
evaluate = uncurry(Hom(V, W).identity()).named("ev")

law(
    "dim_hom",
    "The exponential has dimension pq: a map onto it has that rank.",
    Eq(curried.rank, V.dim * W.dim),
    given=[surjective(curried)],
)
define(
    "hom_equiv_tensor_apply",
    "As a map, w ⊗ φ takes v to φ(v) w.",
    Eq(as_hom(Tensor(W, V.dual).element(w, phi))(v), phi(v) * w),
)
law(
    "hom_equiv_tensor",
    "The exponential [V, W] is isomorphic to W ⊗ V*.",
    Eq(as_hom @ as_tensor, Hom(V, W).identity()),
)
define("postcompose_apply", "[U, f] composes with f afterwards.", Eq(postcompose(U, f)(h), f @ h))
define("precompose_apply", "[f, X] composes with f beforehand.", Eq(precompose(f, X)(g), g @ f))
law(
    "precompose_postcompose_comm",
    "The exponential is a functor of both of its arguments at once.",
    Eq(precompose(h, W) >> postcompose(U, g), postcompose(V, g) >> precompose(h, X)),
)

define("dual_apply", "The dual map pulls a functional back.", Eq(f.dual(psi), f >> psi))
law(
    "dual_linear",
    "The dual depends linearly on the map.",
    Eq((c * f + f2).dual, c * f.dual + f2.dual),
)
law("dual_add", "Taking duals is linear.", Eq((f + f2).dual, f.dual + f2.dual))
law("dual_id", "The dual keeps identities.", Functor.dual().identity_law(V).statement)
law("dual_comp", "The dual reverses composites.", Functor.dual().composition_law(h, f).statement)
law(
    "dual_invertible",
    "The dual of an isomorphism is one.",
    invertible(f.dual),
    given=[invertible(f)],
    via=[
        Eq(inverse(f).dual @ f.dual, W.dual.identity()),
        Eq(f.dual @ inverse(f).dual, V.dual.identity()),
    ],
)
law("dual_inverse", "Duals and inverses commute.", Eq(inverse(f).dual, inverse(f.dual)))

define(
    "annihilator_apply",
    "The annihilator of S holds the functionals that vanish on it.",
    Eq(psi(w), 0),
    given=[lies_in(psi, S.annihilator), lies_in(w, S)],
)
law(
    "annihilator_image_apply",
    "The annihilator of an image vanishes on each value.",
    Eq(psi(f(v)), 0),
    given=[lies_in(psi, f.image.annihilator)],
)
law("annihilator_whole", "Only zero vanishes everywhere.", Eq(whole(W).annihilator, 0))
law(
    "ker_dual",
    "The dual kills the functionals that vanish on the image.",
    Eq(f.dual.kernel, f.image.annihilator),
)
law(
    "dual_injective_of_surjective",
    "The dual of a surjection is injective.",
    injective(f.dual),
    given=[surjective(f)],
)
form = Hom(V, V.dual).symbol("b")
law(
    "invertible_of_nondegenerate",
    "V* is as large as V, so an injective map to it is invertible.",
    invertible(form),
    given=[injective(form)],
)
law(
    "dual_surjective_of_injective",
    "The dual of an injection is surjective.",
    surjective(f.dual),
    given=[injective(f)],
)
restriction = S.inclusion.dual
law(
    "dim_add_dim_annihilator",
    "A subspace and its annihilator have complementary dimensions.",
    Eq(S.dim + S.annihilator.dim, W.dim),
    via=[
        injective(S.inclusion),
        surjective(restriction),
        Eq(restriction.rank, S.dim),
        Eq(restriction.kernel, S.annihilator),
        Eq(restriction.rank + restriction.kernel.dim, W.dim),
    ],
)
law("rank_dual", "Row rank is column rank.", Eq(f.dual.rank, f.rank))
law(
    "image_dual",
    "The dual reaches the functionals that vanish on the kernel.",
    Eq(f.dual.image, f.kernel.annihilator),
)
law("eq_zero_of_dual_eq_zero", "Only zero has the dual zero.", Eq(f, 0), given=[Eq(f.dual, 0)])
law(
    "annihilator_antitone",
    "A larger subspace has a smaller annihilator.",
    included(T.annihilator, S.annihilator),
    given=[included(S, T)],
)
law(
    "annihilator_sup",
    "What vanishes on two subspaces vanishes on their sum.",
    Eq((S + T).annihilator, S.annihilator & T.annihilator),
)
law(
    "annihilator_sup_le",
    "What vanishes on either vanishes on their intersection.",
    included(S.annihilator + T.annihilator, (S & T).annihilator),
)
law(
    "annihilator_inf",
    "What vanishes on an intersection is a sum of what vanishes on each.",
    Eq((S & T).annihilator, S.annihilator + T.annihilator),
    via=[
        included(S.annihilator + T.annihilator, (S & T).annihilator),
        Eq((S.annihilator & T.annihilator).dim, W.dim - (S + T).dim),
        Eq((S.annihilator + T.annihilator).dim, W.dim + (S + T).dim - S.dim - T.dim),
        Eq((S.annihilator + T.annihilator).dim, (S & T).annihilator.dim),
    ],
)
chi = X.dual.symbol("χ")
duals = DirectSum(W.dual, X.dual)
as_functional = isomorphism(duals, DirectSum(W, X).dual)
define(
    "dual_sum_apply",
    "Two functionals make one on the direct sum: their copair.",
    Eq(as_functional(duals.element(psi, chi)), copair(psi, chi)),
)
law(
    "dual_pair",
    "The dual of a pair is the copair of the duals.",
    Eq(pair(f, k).dual @ as_functional, copair(f.dual, k.dual)),
)
law("trace_dual", "A map and its dual have one trace.", Eq(trace(b.dual), trace(b)))

define(
    "tensor_bilinear",
    "u ⊗ v is linear in each factor.",
    Eq(
        Tensor(U, V).element(c * u + u2, v),
        c * Tensor(U, V).element(u, v) + Tensor(U, V).element(u2, v),
    )
    & Eq(
        Tensor(U, V).element(u, c * v + v2),
        c * Tensor(U, V).element(u, v) + Tensor(U, V).element(u, v2),
    ),
)
define(
    "dual_tensor_apply",
    "Two functionals make one on the tensor product: their product.",
    Eq(
        isomorphism(Tensor(V.dual, W.dual), Tensor(V, W).dual)(
            Tensor(V.dual, W.dual).element(phi, psi)
        )(Tensor(V, W).element(v, w)),
        phi(v) * psi(w),
    ),
)
define(
    "tensor_apply",
    "A tensor product of maps acts on each factor.",
    Eq(tensor(e, f)(Tensor(X, V).element(x, v)), Tensor(U, W).element(e(x), f(v))),
)
law(
    "tensor_comp",
    "Tensor products and composites can be interchanged.",
    Eq(tensor(h, g) @ tensor(e, f), tensor(h @ e, g @ f)),
)
law("trace_tensor", "Traces multiply.", Eq(trace(tensor(a, b)), trace(a) * trace(b)))

define(
    "curry_apply",
    "Currying takes the two arguments one at a time.",
    Eq(curry(bilinear)(u)(v), bilinear(Tensor(U, V).element(u, v))),
)
define(
    "uncurry_apply",
    "Uncurrying takes them together.",
    Eq(uncurry(curried)(Tensor(U, V).element(u, v)), curried(u)(v)),
)
define(
    "flip_apply", "Flipping takes them in the other order.", Eq(flip(curried)(v)(u), curried(u)(v))
)
law("uncurry_curry", "Uncurrying undoes currying.", Eq(uncurry(curry(bilinear)), bilinear))
law("curry_uncurry", "Currying undoes uncurrying.", Eq(curry(uncurry(curried)), curried))
law(
    "curry_naturality_left",
    "The bijection [U ⊗ V, W] ≅ [U, [V, W]] is natural in U.",
    Eq(curry(bilinear @ tensor(e, V.identity())), curry(bilinear) @ e),
)
law(
    "curry_naturality_right",
    "Currying is natural in W too, so – ⊗ V is left adjoint to [V, –].",
    Eq(curry(g @ bilinear), postcompose(V, g) @ curry(bilinear)),
)
law(
    "eval_comp_curry",
    "Every bilinear map factors through evaluation, the counit of the adjunction.",
    Eq(evaluate @ tensor(curry(bilinear), V.identity()), bilinear),
)
law(
    "curry_unique",
    "A bilinear map factors through evaluation in only one way.",
    Eq(curried, curry(bilinear)),
    given=[Eq(evaluate @ tensor(curried, V.identity()), bilinear)],
)
