"""Ordinary, weighted and generalized least squares are one projection, under the metric Σ⁻¹."""

from gelfand import (
    Eq,
    Euclidean,
    Hom,
    Le,
    R,
    adjoint,
    flat,
    injective,
    inverse,
    pinv,
    positive_definite,
    positive_semidefinite,
    projection,
    self_adjoint,
    sqrt,
)
from gelfand.laws.law import Topic

topic = Topic("Generalized least squares")
law, define = topic.law, topic.define

V, W = Euclidean("V"), Euclidean("W")
X, L, K = Hom(V, W).symbol("X"), Hom(W, V).symbol("L"), Hom(V, V).symbol("K")
Sigma, sigma = Hom(W, W).symbol("Σ"), R.symbol("σ")
information = (adjoint(X) @ inverse(Sigma) @ X).named("J")
G = (inverse(information) @ adjoint(X) @ inverse(Sigma)).named("G")
whiten = inverse(sqrt(Sigma))
ordinary = Eq(adjoint(X) @ X @ G, adjoint(X))
definite = positive_definite(Sigma)

law("gls_unbiased", "The generalized estimator G is unbiased.", Eq(G @ X, V.identity()))
law(
    "gls_normal_equations",
    "It solves the normal equations that are weighted by Σ⁻¹.",
    Eq(adjoint(X) @ inverse(Sigma) @ X @ G, adjoint(X) @ inverse(Sigma)),
)
law(
    "eq_pinv_of_normal_equations",
    "An unbiased estimator that solves the ordinary ones is ordinary least squares.",
    Eq(L, pinv(X)),
    given=[Eq(L @ X, V.identity()), Eq(adjoint(X) @ X @ L, adjoint(X))],
    via=[injective(X)],
)
m, y, b = Hom(W, W.dual).symbol("m"), W.symbol("y"), V.symbol("b")
define(
    "projection_under_metric",
    "Under a metric m, the projection is the point whose residual is orthogonal to the image.",
    Eq(projection(X.image, m)(y), X(b)),
    given=[Eq(X.dual(m(y - X(b))), 0)],
)
law(
    "gls_eq_projection",
    "Generalized least squares is the orthogonal projection under the metric Σ⁻¹.",
    Eq(X @ G, projection(X.image, flat(W) @ inverse(Sigma))),
    given=[definite],
    via=[
        Eq(adjoint(X)(inverse(Sigma)(y - X(G(y)))), 0),
        Eq(X.dual((flat(W) @ inverse(Sigma))(y - X(G(y)))), 0),
    ],
)
law(
    "gls_eq_ols_of_spherical",
    "For errors of covariance σ², generalized least squares is ordinary.",
    Eq(G, pinv(X)),
    given=[Eq(Sigma, sigma * sigma * W.identity())],
    via=[Eq(sigma * sigma * inverse(Sigma), W.identity()), ordinary],
)
C = Hom(W, W).symbol("C")
Z = C @ X
law(
    "gls_eq_ols_of_factor",
    "For any factor C of Σ⁻¹, it is ordinary least squares on the data that C transforms.",
    Eq(G, pinv(Z) @ C),
    given=[Eq(adjoint(C) @ C, inverse(Sigma))],
    via=[Eq(adjoint(Z) @ Z, information), Eq(pinv(Z), pinv(adjoint(Z) @ Z) @ adjoint(Z))],
)
law(
    "gls_eq_ols_whitened",
    "Generalized least squares is ordinary least squares on whitened data.",
    Eq(G, pinv(whiten @ X) @ whiten),
    given=[definite],
    via=[Eq(adjoint(whiten) @ whiten, inverse(Sigma))],
)
law(
    "gls_adjoint",
    "The covariance of the outputs with G lies in the image of X.",
    Eq(Sigma @ adjoint(G), X @ inverse(information)),
    given=[definite],
    via=[
        self_adjoint(inverse(Sigma)),
        self_adjoint(information),
        self_adjoint(inverse(information)),
    ],
)
law(
    "gls_covariance",
    "The covariance of G is the inverse of the information.",
    Eq(G @ Sigma @ adjoint(G), inverse(information)),
    given=[definite],
    via=[Eq(Sigma @ adjoint(G), X @ inverse(information))],
)
law(
    "gls_cross_covariance",
    "So every unbiased estimator L has that covariance with G.",
    Eq(L @ Sigma @ adjoint(G), inverse(information)),
    given=[definite, Eq(L @ X, V.identity())],
    via=[Eq(Sigma @ adjoint(G), X @ inverse(information))],
)
N = L.space.symbol("N")
law(
    "covariance_le_of_cross",
    "If the covariance K of N is also that of L with N, then L has no less.",
    Le(K, L @ Sigma @ adjoint(L)),
    given=[
        positive_semidefinite(Sigma),
        Eq(N @ Sigma @ adjoint(N), K),
        Eq(L @ Sigma @ adjoint(N), K),
    ],
    via=[Eq(N @ Sigma @ adjoint(L), K)],
)
law(
    "aitken",
    "No linear unbiased estimator L has a smaller covariance than G.",
    Le(inverse(information), L @ Sigma @ adjoint(L)),
    given=[definite, Eq(L @ X, V.identity())],
    known_as="Aitken's theorem",
    via=[
        Eq(G @ Sigma @ adjoint(G), inverse(information)),
        Eq(L @ Sigma @ adjoint(G), inverse(information)),
    ],
)
law(
    "gls_eq_ols_of_invariant",
    "Generalized and ordinary least squares agree if Σ keeps the image of X.",
    Eq(G, pinv(X)),
    given=[definite, Eq(Sigma @ X, X @ K)],
    via=[
        Eq(inverse(Sigma) @ X @ K, X),
        Eq(adjoint(K) @ adjoint(X) @ inverse(Sigma), adjoint(X)),
        ordinary,
    ],
)
