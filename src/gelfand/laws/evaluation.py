"""Evaluation as a map: x^, the Gelfand transform G, the power functor Δⁿ and the design map x^^."""

from sympy import Symbol

from gelfand import (
    DirectSum,
    Eq,
    Functor,
    Hom,
    Le,
    Lt,
    R,
    Space,
    affine,
    columns,
    design,
    design_transform,
    entrywise,
    gelfand_transform,
    hat,
    injective,
    invertible,
    postcompose,
    power_functor,
    precompose,
    repeat,
    sequence,
    surjective,
    tupled,
    with_intercept,
)
from gelfand.laws.law import Topic

topic = Topic("The Gelfand transform and the design map")
law, define = topic.law, topic.define

U, V, W = Space("U"), Space("V"), Space("W")
n = Symbol("n", integer=True, nonnegative=True)
f, g, h = Hom(V, W).symbol("f"), Hom(W, U).symbol("g"), Hom(V, U).symbol("h")
f2, phi = Hom(V, W).symbol("f₂"), V.dual.symbol("φ")
a, b, w, c = V.symbol("a"), V.symbol("b"), W.symbol("w"), R.symbol("c")
xs, zs = (V**n).symbol("x"), (V**n).symbol("z")
G, Delta = gelfand_transform(V, W), power_functor(V, W, n)

define("hat_apply", "In a^ the point is fixed and the map varies.", Eq(hat(a, W)(f), f(a)))
define(
    "gelfand_apply", "The Gelfand transform takes a point to evaluation there.", Eq(G(a), hat(a, W))
)
law(
    "hat_linear",
    "Evaluation is linear in the point.",
    Eq(hat(c * a + b, W), c * hat(a, W) + hat(b, W)),
)
law(
    "hat_naturality",
    "Evaluation is natural in the space of outputs.",
    Eq(hat(a, W) >> g, postcompose(V, g) >> hat(a, U)),
)
law(
    "gelfand_injective",
    "G is injective if W is not zero.",
    injective(G),
    given=[Lt(0, W.dim)],
)
law(
    "gelfand_surjective",
    "G is onto if W has dimension 1.",
    surjective(G),
    given=[Eq(W.dim, 1)],
    via=[injective(G), Eq(G.rank, V.dim), Eq(G.rank, V.dim * W.dim * W.dim)],
)
law(
    "gelfand_invertible_scalars",
    "For W = ℝ, G is an isomorphism V ≅ V**.",
    invertible(gelfand_transform(V, R)),
)
law(
    "dim_le_one_of_gelfand_surjective",
    "Unless V is zero, G is onto for no larger W.",
    Le(W.dim, 1),
    given=[surjective(G), Lt(0, V.dim)],
)

define(
    "columns_linear",
    "Sequences add and scale entry by entry, as their columns show.",
    Eq(columns(c * xs + zs), c * columns(xs) + columns(zs)),
)
law(
    "columns_ext",
    "The columns determine the sequence.",
    Eq(xs, zs),
    given=[Eq(columns(xs), columns(zs))],
)
define(
    "columns_entrywise",
    "To read ψ off fⁿ(x) is to read ψ ∘ f off x.",
    Eq(columns(entrywise(f, n)(xs)), columns(xs) @ f.dual),
)
define(
    "columns_repeat",
    "To read φ off δ(a) is to repeat φ(a).",
    Eq(columns(repeat(V, n)(a))(phi), repeat(R, n)(phi(a))),
)
define(
    "entrywise_apply",
    "fⁿ applies f to each entry.",
    Eq(entrywise(f, 2)(sequence([a, b])), sequence([f(a), f(b)])),
)
law(
    "entrywise_linear",
    "It depends linearly on f.",
    Eq(entrywise(c * f + f2, n), c * entrywise(f, n) + entrywise(f2, n)),
    via=[
        Eq(
            columns(entrywise(c * f + f2, n)(xs)),
            columns((c * entrywise(f, n) + entrywise(f2, n))(xs)),
        )
    ],
)
law(
    "entrywise_id",
    "The n-th power keeps identities.",
    Functor.power(n).identity_law(V).statement,
    via=[Eq(columns(entrywise(V.identity(), n)(xs)), columns(xs))],
)
law(
    "entrywise_comp",
    "The n-th power keeps composites.",
    Functor.power(n).composition_law(f, g).statement,
    via=[Eq(columns(entrywise(f >> g, n)(xs)), columns((entrywise(f, n) >> entrywise(g, n))(xs)))],
)
law(
    "repeat_naturality",
    "Repeating a vector n times is natural.",
    Eq(f >> repeat(W, n), repeat(V, n) >> entrywise(f, n)),
    via=[Eq(columns(repeat(W, n)(f(a))), columns(entrywise(f, n)(repeat(V, n)(a))))],
)
define(
    "power_functor_eq_entrywise",
    "Δⁿ is the n-th power functor, as a linear map.",
    Eq(Delta(f), entrywise(f, n)),
)
law(
    "power_functor_apply",
    "Δⁿ applies a map to each entry of a sequence.",
    Eq(power_functor(V, W, 2)(f)(sequence([a, b])), sequence([f(a), f(b)])),
)
define(
    "design_apply",
    "The design map takes f to its outputs at the planned inputs.",
    Eq(design(xs, W)(f), entrywise(f, n)(xs)),
)
law(
    "design_eq_tupled_hat",
    "The design map is the tuple of the evaluations at the inputs.",
    Eq(design(sequence([a, b]), W), tupled([hat(a, W), hat(b, W)])),
)
law(
    "design_eq_power_functor_then_hat",
    "The design map is Δⁿ followed by evaluation at the whole sequence.",
    Eq(design(xs, W), Delta >> hat(xs, W**n)),
)
define(
    "design_transform_apply",
    "The design transform takes a sequence of inputs to its design map.",
    Eq(design_transform(V, W, n)(xs), design(xs, W)),
)
law(
    "design_linear",
    "The design map is linear in the inputs.",
    Eq(design(c * xs + zs, W), c * design(xs, W) + design(zs, W)),
)
law(
    "design_entrywise",
    "Transforming the inputs by h reparametrizes the model.",
    Eq(design(entrywise(h, n)(xs), W), precompose(h, W) >> design(xs, W)),
    via=[Eq((U**n).symbol("z"), entrywise(h, n)(xs))],
)
law(
    "design_naturality",
    "Transforming the outputs commutes with running the experiment.",
    Eq(design(xs, W) >> entrywise(g, n), postcompose(V, g) >> design(xs, U)),
)
law(
    "design_repeat",
    "Repeating one input shows f at that input and nothing else, however large n is.",
    Eq(design(repeat(V, n)(a), W), hat(a, W) >> repeat(W, n)),
)
lifted = DirectSum(R, V)
one, into = lifted.injection(0)(1), lifted.injection(1)
define(
    "with_intercept_eq",
    "An intercept puts a 1 before each input.",
    Eq(with_intercept(xs), repeat(lifted, n)(one) + entrywise(into, n)(xs)),
)
law(
    "design_with_intercept",
    "A model with an intercept is linear in its parameters.",
    Eq(design(with_intercept(xs), W)(affine(f, w)), repeat(W, n)(w) + design(xs, W)(f)),
)
