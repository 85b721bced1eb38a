"""Eigenvectors, singular values and roots: what follows once a decomposition is given.

That every self-adjoint map has one is no equation. `eigh` and `svd` compute it.
"""

from gelfand import (
    Eq,
    Euclidean,
    Hom,
    Le,
    R,
    adjoint,
    inner,
    pinv,
    pinv_sqrt,
    positive_semidefinite,
    projection,
    self_adjoint,
    sqrt,
    trace,
)
from gelfand.laws.law import Topic

topic = Topic("Spectra and singular values")
law, define = topic.law, topic.define

K, V, W = Euclidean("K"), Euclidean("V"), Euclidean("W")
A, B, D = Hom(V, V).symbol("A"), Hom(V, V).symbol("B"), Hom(K, K).symbol("D")
Q, U, X = Hom(K, V).symbol("Q"), Hom(K, W).symbol("U"), Hom(V, W).symbol("X")
C, Y = Hom(V, K).symbol("C"), Hom(K, W).symbol("Y")
u, v, s, t = V.symbol("u"), V.symbol("v"), R.symbol("λ"), R.symbol("μ")
eigenvector = Eq(A(u), s * u)
orthonormal_Q, orthonormal_U = Eq(adjoint(Q) @ Q, K.identity()), Eq(adjoint(U) @ U, K.identity())
svd = [orthonormal_Q, orthonormal_U, self_adjoint(D), Eq(X, U @ D @ adjoint(Q))]

law(
    "eigenvectors_orthogonal",
    "Eigenvectors of a self-adjoint map are orthogonal, unless their eigenvalues agree.",
    Eq((s - t) * inner(u, v), 0),
    given=[self_adjoint(A), eigenvector, Eq(A(v), t * v)],
)
law(
    "perp_eigenvector_invariant",
    "A self-adjoint map keeps an eigenvector's complement: the spectral theorem's step.",
    Eq(inner(u, A(v)), 0),
    given=[self_adjoint(A), eigenvector, Eq(inner(u, v), 0)],
)
step = (v - inner(u, v) / inner(u, u) * u).named("w")
law(
    "gram_schmidt_orthogonal",
    "A step of Gram–Schmidt makes one vector orthogonal to another.",
    Eq(inner(u, step), 0),
)
law(
    "gram_schmidt_eigenvector",
    "Gram–Schmidt stays inside an eigenspace.",
    Eq(A(step), s * step),
    given=[eigenvector, Eq(A(v), s * v)],
)
law(
    "quadratic_form_principal_axes",
    "Along its principal axes Q, a quadratic form is that of D: Σ λᵢ xᵢ′² if D is diagonal.",
    Eq(inner(v, A(v)), inner(adjoint(Q)(v), D(adjoint(Q)(v)))),
    given=[Eq(A, Q @ D @ adjoint(Q))],
)
law(
    "trace_eq_sum_eigenvalues",
    "The trace is the sum of the eigenvalues.",
    Eq(trace(A), trace(D)),
    given=[orthonormal_Q, Eq(A, Q @ D @ adjoint(Q))],
)

define("sqrt_comp_sqrt", "The root of a semidefinite map squares to it.", Eq(sqrt(A) @ sqrt(A), A))
define("sqrt_semidefinite", "It is semidefinite.", positive_semidefinite(sqrt(A)))
S, E = Hom(W, W).symbol("S"), Hom(V, W).symbol("E")
gap = Eq(E, S @ X - X @ A)
semidefinite = [positive_semidefinite(S), positive_semidefinite(A)]
law(
    "inner_comp_left",
    "A map crosses the inner product of maps as its adjoint.",
    Eq(inner(U @ C, X), inner(C, adjoint(U) @ X)),
)
law(
    "inner_comp_right",
    "So it does on the other side.",
    Eq(inner(Y @ C, X), inner(Y, X @ adjoint(C))),
)
law(
    "inner_sqrt_comp",
    "A semidefinite map is a square, on either side of another.",
    Eq(inner(X, S @ X), inner(sqrt(S) @ X, sqrt(S) @ X))
    & Eq(inner(X, X @ A), inner(X @ sqrt(A), X @ sqrt(A))),
)
law(
    "eq_zero_of_inner_self_add",
    "A sum of squares is zero only if each is.",
    Eq(u, 0),
    given=[Eq(inner(u, u) + inner(v, v), 0)],
    via=[Le(inner(u, u), inner(u, u) + inner(v, v)), Le(inner(u, u), 0)],
)
law(
    "sylvester_semidefinite",
    "Semidefinite maps on the two sides of X cannot cancel each other.",
    Eq(S @ X, 0) & Eq(X @ A, 0),
    given=[*semidefinite, Eq(S @ X + X @ A, 0)],
    via=[
        Eq(inner(sqrt(S) @ X, sqrt(S) @ X) + inner(X @ sqrt(A), X @ sqrt(A)), 0),
        Eq(sqrt(S) @ X, 0),
    ],
)
law(
    "intertwines_of_commutator",
    "For self-adjoint maps, E = S ∘ X − X ∘ A is zero if S and A kill it.",
    Eq(S @ X, X @ A),
    given=[Eq(S @ E, 0), Eq(E @ A, 0), gap, self_adjoint(S), self_adjoint(A)],
    via=[Eq(inner(E, X @ A), 0), Eq(inner(E, E), 0), Eq(E, 0)],
)
law(
    "intertwines_of_sq",
    "A map that intertwines the squares of semidefinite maps intertwines the maps.",
    Eq(S @ X, X @ A),
    given=[*semidefinite, Eq(S @ S @ X, X @ A @ A)],
    via=[gap, Eq(S @ E + E @ A, 0), Eq(S @ E, 0), Eq(E @ A, 0)],
)
law(
    "eq_of_sq_eq",
    "So semidefinite maps with one square are equal.",
    Eq(A, B),
    given=[positive_semidefinite(A), positive_semidefinite(B), Eq(A @ A, B @ B)],
    via=[Eq(A @ (A - B) + (A - B) @ B, 0), Eq(A @ (A - B), 0), Eq((A - B) @ B, 0)],
)
law(
    "sqrt_unique",
    "A map has only one semidefinite root.",
    Eq(sqrt(B @ B), B),
    given=[positive_semidefinite(B)],
)
law(
    "sqrt_comm",
    "The root commutes with whatever the map commutes with.",
    Eq(sqrt(A) @ B, B @ sqrt(A)),
    given=[Eq(A @ B, B @ A)],
    via=[Eq(sqrt(A) @ sqrt(A) @ B, B @ sqrt(A) @ sqrt(A))],
)
law(
    "image_sqrt",
    "It has the image of the map.",
    Eq(sqrt(A).image, A.image),
    via=[Eq(sqrt(A) @ adjoint(sqrt(A)), A)],
)
define(
    "pinv_sqrt_eq",
    "The inverse root is the pseudoinverse of the root.",
    Eq(pinv_sqrt(A), pinv(sqrt(A))),
)
law(
    "pinv_sqrt_comp_sqrt",
    "It undoes the root on the image.",
    Eq(pinv(sqrt(A)) @ sqrt(A), projection(A.image)),
    via=[Eq(adjoint(sqrt(A)).image, A.image)],
)

law(
    "gram_of_svd",
    "X† ∘ X has the squared singular values.",
    Eq(adjoint(X) @ X, Q @ D @ D @ adjoint(Q)),
    given=svd,
)
law(
    "rank_of_svd",
    "The rank counts the singular values that are not zero.",
    Eq(X.rank, D.rank),
    given=svd,
)
law(
    "inner_self_of_svd",
    "The squared length of X is the sum of the squared singular values.",
    Eq(inner(X, X), trace(D @ D)),
    given=svd,
)
law(
    "pinv_isometry_comp",
    "Orthonormal axes come out of a pseudoinverse as their adjoint.",
    Eq(pinv(U @ C), pinv(C) @ adjoint(U)),
    given=[orthonormal_U],
)
law(
    "pinv_comp_coisometry",
    "So they do on the other side.",
    Eq(pinv(Y @ adjoint(Q)), Q @ pinv(Y)),
    given=[orthonormal_Q],
)
law(
    "pinv_of_svd",
    "Least squares inverts the singular values, and never forms X† ∘ X.",
    Eq(pinv(X), Q @ pinv(D) @ adjoint(U)),
    given=svd,
    via=[Eq(pinv(U @ D @ adjoint(Q)), Q @ pinv(U @ D)), Eq(pinv(U @ D), pinv(D) @ adjoint(U))],
)
kept = (U @ adjoint(U) @ X).named("T")
law(
    "truncation_orthogonal",
    "A map into the span of some axes U cannot tell X from its truncation T to them.",
    Eq(inner(U @ C, kept), inner(U @ C, X)),
    given=[orthonormal_U],
)
law(
    "truncation_minimal",
    "Of all maps into the span of some axes U, the truncation T comes closest to X.",
    Le(inner(X - kept, X - kept), inner(X - U @ C, X - U @ C)),
    given=[orthonormal_U],
    known_as="Eckart–Young, for given axes",
    via=[
        Eq(inner(kept, kept), inner(kept, X)),
        Eq(inner(U @ C, kept), inner(U @ C, X)),
        Eq(inner(X - kept, kept - U @ C), 0),
    ],
)
law(
    "truncation_error",
    "A truncation's error is the squares that it drops, so the best axes keep the most.",
    Eq(inner(X - kept, X - kept), inner(X, X) - inner(kept, kept)),
    given=[orthonormal_U],
    via=[Eq(inner(kept, kept), inner(kept, X))],
)
