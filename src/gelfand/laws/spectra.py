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
    positive_semidefinite,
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
C = Hom(V, K).symbol("C")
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
    "pinv_of_svd",
    "Least squares inverts the singular values, and never forms X† ∘ X.",
    Eq(pinv(X), Q @ pinv(D) @ adjoint(U)),
    given=svd,
)
kept = (U @ adjoint(U) @ X).named("T")
law(
    "truncation_minimal",
    "Of all maps into the span of some axes U, the truncation T comes closest to X.",
    Le(inner(X - kept, X - kept), inner(X - U @ C, X - U @ C)),
    given=[orthonormal_U],
    known_as="Eckart–Young, for given axes",
)
law(
    "truncation_error",
    "A truncation's error is the squares that it drops, so the best axes keep the most.",
    Eq(inner(X - kept, X - kept), inner(X, X) - inner(kept, kept)),
    given=[orthonormal_U],
)
