"""The pseudoinverse X⁺, and its three regimes: invertible, injective and surjective X."""

from gelfand import (
    Eq,
    Euclidean,
    Hom,
    Le,
    adjoint,
    included,
    injective,
    inner,
    inverse,
    invertible,
    lies_in,
    perp,
    pinv,
    projection,
    self_adjoint,
    surjective,
    trace,
)
from gelfand.laws.law import Topic

topic = Topic("The pseudoinverse")
law, define = topic.law, topic.define

U, V, W = Euclidean("U"), Euclidean("V"), Euclidean("W")
Y, Z, A = Hom(U, W).symbol("Y"), Hom(U, V).symbol("Z"), Hom(V, V).symbol("A")
X, G = Hom(V, W).symbol("X"), Hom(W, V).symbol("G")
u, b, z, y = U.symbol("u"), V.symbol("b"), V.symbol("z"), W.symbol("y")
Xt, Gt = adjoint(X), adjoint(pinv(X))
shortest = pinv(X)(y)

define("comp_pinv_comp", "X⁺ undoes X as far as X can tell.", Eq(X @ pinv(X) @ X, X))
define("pinv_comp_pinv", "X undoes X⁺ as far as X⁺ can tell.", Eq(pinv(X) @ X @ pinv(X), pinv(X)))
define(
    "comp_pinv_self_adjoint",
    "Both composites of X and X⁺ are self-adjoint.",
    self_adjoint(X @ pinv(X)) & self_adjoint(pinv(X) @ X),
)
law("gram_comp_pinv", "X⁺ solves the normal equations.", Eq(adjoint(X) @ X @ pinv(X), adjoint(X)))
law(
    "pinv_comp_gram",
    "The same holds from the other side.",
    Eq(pinv(X) @ X @ adjoint(X), adjoint(X)),
    via=[
        Eq(pinv(X) @ X @ adjoint(X), adjoint(pinv(X) @ X) @ adjoint(X)),
        Eq(adjoint(pinv(X) @ X) @ adjoint(X), adjoint(X @ pinv(X) @ X)),
    ],
)
law(
    "comp_eq_comp_pinv",
    "Two of Penrose's conditions determine X ∘ G.",
    Eq(X @ G, X @ pinv(X)),
    given=[Eq(X @ G @ X, X), self_adjoint(X @ G)],
)
law(
    "comp_eq_pinv_comp",
    "Two determine G ∘ X.",
    Eq(G @ X, pinv(X) @ X),
    given=[Eq(X @ G @ X, X), self_adjoint(G @ X)],
)
law(
    "pinv_unique",
    "Penrose's four conditions single out the pseudoinverse.",
    Eq(G, pinv(X)),
    given=[Eq(X @ G @ X, X), Eq(G @ X @ G, G), self_adjoint(X @ G), self_adjoint(G @ X)],
    known_as="Penrose's theorem",
)
law(
    "pinv_adjoint",
    "Pseudoinverses and adjoints commute.",
    Eq(pinv(adjoint(X)), adjoint(pinv(X))),
    via=[
        Eq(Xt @ Gt @ Xt, adjoint(X @ pinv(X) @ X)),
        Eq(Gt @ Xt @ Gt, adjoint(pinv(X) @ X @ pinv(X))),
        Eq(Xt @ Gt, pinv(X) @ X),
        Eq(Gt @ Xt, X @ pinv(X)),
        self_adjoint(Xt @ Gt),
        self_adjoint(Gt @ Xt),
    ],
)
law("pinv_pinv", "The pseudoinverse of X⁺ is X.", Eq(pinv(pinv(X)), X))
law(
    "pinv_eq_adjoint_comp",
    "X⁺ factors through X†, on either side.",
    Eq(pinv(X), adjoint(X) @ adjoint(pinv(X)) @ pinv(X))
    & Eq(pinv(X), pinv(X) @ adjoint(pinv(X)) @ adjoint(X)),
)

law(
    "pinv_comp_self_of_injective",
    "For independent columns, X⁺ is a left inverse.",
    Eq(pinv(X) @ X, V.identity()),
    given=[injective(X)],
)
law(
    "self_comp_pinv_of_surjective",
    "For independent rows, it is a right inverse.",
    Eq(X @ pinv(X), W.identity()),
    given=[surjective(X)],
)
law(
    "pinv_of_injective",
    "With more trials than parameters, and full rank, X⁺ is the usual formula.",
    Eq(pinv(X), inverse(adjoint(X) @ X) @ adjoint(X)),
    given=[injective(X)],
    via=[invertible(adjoint(X) @ X)],
)
law(
    "pinv_of_surjective",
    "With more parameters than trials, and full rank, X⁺ is the mirrored formula.",
    Eq(pinv(X), adjoint(X) @ inverse(X @ adjoint(X))),
    given=[surjective(X)],
    via=[Eq(pinv(X) @ X @ adjoint(X), adjoint(X))],
)
law(
    "eq_pinv_of_normal",
    "At full rank only X⁺(y) solves the normal equations.",
    Eq(b, pinv(X)(y)),
    given=[injective(X), Eq(adjoint(X)(X(b)), adjoint(X)(y))],
    via=[invertible(adjoint(X) @ X), Eq(adjoint(X)(X(b)), adjoint(X)(X(shortest)))],
)
law("image_pinv", "X⁺ has the image of X†.", Eq(pinv(X).image, adjoint(X).image))
law(
    "comp_pinv_eq_projection",
    "X ∘ X⁺ projects onto the image.",
    Eq(X @ pinv(X), projection(X.image)),
    via=[Eq(adjoint(X)(y - X(shortest)), 0)],
)
law(
    "pinv_comp_eq_projection",
    "X⁺ ∘ X projects away from the kernel.",
    Eq(pinv(X) @ X, projection(perp(X.kernel))),
    via=[Eq(Xt @ Gt, pinv(X) @ X), Eq(Xt @ pinv(Xt), projection(Xt.image))],
)
law(
    "comp_pinv_comp_of_le",
    "X ∘ X⁺ leaves alone what lands in the image of X.",
    Eq(X @ pinv(X) @ Y, Y),
    given=[included(Y.image, X.image)],
    via=[lies_in(Y(u), X.image)],
)
law(
    "image_le_of_comp_pinv_comp",
    "It leaves nothing else alone.",
    included(Y.image, X.image),
    given=[Eq(X @ pinv(X) @ Y, Y)],
)
law(
    "pinv_comp_comp_of_le",
    "X⁺ ∘ X does so for the image of X†.",
    Eq(pinv(X) @ X @ Z, Z),
    given=[included(Z.image, adjoint(X).image)],
    via=[lies_in(Z(u), adjoint(X).image)],
)
law(
    "image_le_of_pinv_comp_comp",
    "And for nothing else.",
    included(Z.image, adjoint(X).image),
    given=[Eq(pinv(X) @ X @ Z, Z)],
)
law(
    "pinv_comm",
    "A map with the image of its adjoint commutes with its pseudoinverse.",
    Eq(A @ pinv(A), pinv(A) @ A),
    given=[Eq(A.image, adjoint(A).image)],
    via=[Eq(A @ pinv(A), projection(A.image)), Eq(pinv(A) @ A, projection(adjoint(A).image))],
)
law(
    "trace_comp_pinv",
    "So its trace is the rank.",
    Eq(trace(X @ pinv(X)), X.rank),
    via=[Eq(X @ pinv(X), projection(X.image))],
)
law(
    "pinv_eq_pinv_gram",
    "X⁺ solves the normal equations at any rank.",
    Eq(pinv(X), pinv(adjoint(X) @ X) @ adjoint(X)),
)

law(
    "pinv_eq_inverse",
    "With as many independent trials as parameters, X⁺ is the inverse.",
    Eq(pinv(X), inverse(X)),
)
law(
    "pinv_comp_of_injective",
    "For independent columns, X⁺ recovers the parameters from the fitted values.",
    Eq(pinv(X)(X(b)), b),
    given=[injective(X)],
    via=[Eq(pinv(X) @ X, V.identity())],
)
law(
    "ker_pinv",
    "X⁺ loses the residual, so y itself cannot be recovered.",
    Eq(pinv(X).kernel, perp(X.image)),
    via=[Eq(pinv(X).kernel, adjoint(X).kernel)],
)
law(
    "solutions_of_surjective",
    "For independent rows, a whole affine space of parameters fits y exactly.",
    Eq(X(shortest + projection(X.kernel)(z)), y),
    given=[surjective(X)],
)
law(
    "dim_ker_of_surjective",
    "The exact fits vary in as many dimensions as parameters exceed trials.",
    Eq(X.kernel.dim, V.dim - W.dim),
    given=[surjective(X)],
)
law(
    "inner_pinv_eq_zero",
    "The values of X⁺ are orthogonal to the kernel.",
    Eq(inner(pinv(X)(y), z), 0),
    given=[Eq(X(z), 0)],
    via=[lies_in(shortest, adjoint(X).image)],
)
law(
    "pinv_shortest",
    "Of all solutions, X⁺ picks the shortest.",
    Le(inner(shortest, shortest), inner(b, b)),
    given=[Eq(X(b), y)],
    via=[
        Eq(X(b - shortest), 0),
        Eq(inner(shortest, b - shortest), 0),
        Eq(inner(b, b), inner(shortest, shortest) + inner(b - shortest, b - shortest)),
    ],
)
