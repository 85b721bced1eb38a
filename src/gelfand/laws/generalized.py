"""Ordinary, weighted and generalized least squares are one projection, under the metric Σ⁻¹."""

from gelfand import (
    Eq,
    Euclidean,
    Hom,
    Le,
    R,
    adjoint,
    flat,
    inverse,
    pinv,
    positive_definite,
    projection,
    sqrt,
)
from gelfand.laws.law import Topic

topic = Topic("Generalized least squares")
law = topic.law

V, W = Euclidean("V"), Euclidean("W")
X, L, K = Hom(V, W).symbol("X"), Hom(W, V).symbol("L"), Hom(V, V).symbol("K")
Sigma, sigma = Hom(W, W).symbol("Σ"), R.symbol("σ")
information = adjoint(X) @ inverse(Sigma) @ X
G = (inverse(information) @ adjoint(X) @ inverse(Sigma)).named("G")
whiten = inverse(sqrt(Sigma))
definite = positive_definite(Sigma)

law("gls_unbiased", "The generalized estimator G is unbiased.", Eq(G @ X, V.identity()))
law(
    "gls_eq_projection",
    "Generalized least squares is the orthogonal projection under the metric Σ⁻¹.",
    Eq(X @ G, projection(X.image, flat(W) @ inverse(Sigma))),
    given=[definite],
)
law(
    "gls_eq_ols_of_spherical",
    "For errors of covariance σ², generalized least squares is ordinary.",
    Eq(G, pinv(X)),
    given=[Eq(Sigma, sigma * sigma * W.identity())],
)
law(
    "gls_eq_ols_whitened",
    "Generalized least squares is ordinary least squares on whitened data.",
    Eq(G, pinv(whiten @ X) @ whiten),
    given=[definite],
)
law(
    "gls_covariance",
    "The covariance of G is the inverse of the information.",
    Eq(G @ Sigma @ adjoint(G), inverse(information)),
    given=[definite],
)
law(
    "aitken",
    "No linear unbiased estimator L has a smaller covariance than G.",
    Le(inverse(information), L @ Sigma @ adjoint(L)),
    given=[definite, Eq(L @ X, V.identity())],
    known_as="Aitken's theorem",
)
law(
    "gls_eq_ols_of_invariant",
    "Generalized and ordinary least squares agree if Σ keeps the image of X.",
    Eq(G, pinv(X)),
    given=[definite, Eq(Sigma @ X, X @ K)],
)
