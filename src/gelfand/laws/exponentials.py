"""The exponential [V, W], its special case V*, and its left adjoint, the tensor product."""

from gelfand import (
    Eq,
    Hom,
    Space,
    Tensor,
    copair,
    curry,
    injective,
    inverse,
    isomorphism,
    pair,
    postcompose,
    precompose,
    surjective,
    tensor,
    trace,
    uncurry,
)
from gelfand.laws.law import Topic

topic = Topic("Exponentials, duals and tensors")
law = topic.law

U, V, W, X = Space("U"), Space("V"), Space("W"), Space("X")
e, f, f2 = Hom(X, U).symbol("e"), Hom(V, W).symbol("f"), Hom(V, W).symbol("f₂")
g, h, k = Hom(W, X).symbol("g"), Hom(U, V).symbol("h"), Hom(V, X).symbol("k")
a, b = Hom(U, U).symbol("a"), Hom(V, V).symbol("b")
bilinear, curried = Hom(Tensor(U, V), W).symbol("t"), Hom(U, Hom(V, W)).symbol("s")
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
law(
    "hom_equiv_tensor",
    "The exponential [V, W] is isomorphic to W ⊗ V*.",
    Eq(as_hom @ as_tensor, Hom(V, W).identity()),
)
law(
    "hom_equiv_tensor_apply",
    "As a map, w ⊗ φ takes v to φ(v) w.",
    Eq(as_hom(Tensor(W, V.dual).element(w, phi))(v), phi(v) * w),
)
law("postcompose_apply", "[U, f] composes with f afterwards.", Eq(postcompose(U, f)(h), f @ h))
law("precompose_apply", "[f, X] composes with f beforehand.", Eq(precompose(f, X)(g), g @ f))
law(
    "precompose_postcompose_comm",
    "The exponential is a functor of both of its arguments at once.",
    Eq(precompose(h, W) >> postcompose(U, g), postcompose(V, g) >> precompose(h, X)),
)

law("dual_apply", "The dual map pulls a functional back.", Eq(f.dual(psi), f >> psi))
law("dual_add", "Taking duals is linear.", Eq((f + f2).dual, f.dual + f2.dual))
law("dual_inverse", "Duals and inverses commute.", Eq(inverse(f).dual, inverse(f.dual)))
law(
    "dual_pair",
    "The dual of a pair is the copair of the duals.",
    Eq(
        pair(f, k).dual @ isomorphism(copair(f.dual, k.dual).domain, pair(f, k).codomain.dual),
        copair(f.dual, k.dual),
    ),
)
law("trace_dual", "A map and its dual have one trace.", Eq(trace(b.dual), trace(b)))
law("rank_dual", "Row rank is column rank.", Eq(f.dual.rank, f.rank))
law(
    "dual_injective_of_surjective",
    "The dual of a surjection is injective.",
    injective(f.dual),
    given=[surjective(f)],
)

law(
    "tensor_apply",
    "A tensor product of maps acts on each factor.",
    Eq(tensor(h, f)(Tensor(U, V).element(u, v)), Tensor(V, W).element(h(u), f(v))),
)
law(
    "tensor_comp",
    "Tensor products and composites can be interchanged.",
    Eq(tensor(h, g) @ tensor(e, f), tensor(h @ e, g @ f)),
)
law("trace_tensor", "Traces multiply.", Eq(trace(tensor(a, b)), trace(a) * trace(b)))

law(
    "curry_apply",
    "Currying takes the two arguments one at a time.",
    Eq(curry(bilinear)(u)(v), bilinear(Tensor(U, V).element(u, v))),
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
