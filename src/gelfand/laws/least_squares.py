"""Least squares for a map X : V → W, the familiar formulas, and the theorem of Gauss and Markov."""

from typing import Any

from gelfand import (
    Eq,
    Euclidean,
    Hom,
    Le,
    Lt,
    R,
    Vector,
    adjoint,
    as_map,
    copair,
    injective,
    inner,
    inverse,
    invertible,
    lies_in,
    pair,
    perp,
    pinv,
    positive_definite,
    projection,
    self_adjoint,
    trace,
)
from gelfand.laws.law import Topic

topic = Topic("Least squares")
law = topic.law

U, V, W = Euclidean("U"), Euclidean("V"), Euclidean("W")
X, Z, K, L = (
    Hom(V, W).symbol("X"),
    Hom(U, W).symbol("Z"),
    Hom(U, V).symbol("K"),
    Hom(W, V).symbol("L"),
)
b, d, c, y = V.symbol("b"), V.symbol("d"), U.symbol("c"), W.symbol("y")
u, v, s, t = W.symbol("u"), W.symbol("v"), R.symbol("s"), R.symbol("t")
gram = adjoint(X) @ X
beta = (inverse(gram) @ adjoint(X))(y).named("β")
H = (X @ inverse(gram) @ adjoint(X)).named("H")
P = projection(X.image).named("P")
M = (W.identity() - P).named("M")
normal_equations = Eq(gram(b), adjoint(X)(y))


def square(w: Vector[Any]) -> Vector[Any]:
    """‖w‖²."""
    return inner(w, w)


law(
    "normal_equations_of_orthogonal",
    "A residual that is orthogonal to the image gives the normal equations.",
    normal_equations,
    given=[Eq(P(y - X(b)), 0)],
)

law(
    "rss_add",
    "The residual sum of squares is quadratic, and its derivative is −2 X†(y − X b).",
    Eq(
        square(y - X(b + d)),
        square(y - X(b)) - 2 * inner(adjoint(X)(y - X(b)), d) + square(X(d)),
    ),
    via=[
        Eq(y - X(b + d), (y - X(b)) - X(d)),
        Eq(square(y - X(b + d)), square(y - X(b)) - 2 * inner(y - X(b), X(d)) + square(X(d))),
    ],
)
law(
    "rss_minimal",
    "A solution of the normal equations minimizes the residual sum of squares.",
    Le(square(y - X(b)), square(y - X(d))),
    given=[normal_equations],
    via=[
        Eq(adjoint(X)(y - X(b)), 0),
        Eq(inner(y - X(b), X(b) - X(d)), 0),
        Eq(square(y - X(d)), square(y - X(b)) + square(X(b) - X(d))),
    ],
)
law(
    "fitted_unique",
    "All solutions of the normal equations have the same fitted values.",
    Eq(X(b), P(y)),
    given=[normal_equations],
    via=[Eq(adjoint(X)(y - X(b)), 0)],
)
law(
    "fitted_eq_fitted",
    "So any two of them agree there.",
    Eq(X(b), X(d)),
    given=[normal_equations, Eq(gram(d), adjoint(X)(y))],
    via=[Eq(gram(b), gram(d))],
)
law(
    "fitted_eq_pinv",
    "X⁺(y) is one of them.",
    Eq(X(b), X(pinv(X)(y))),
    given=[normal_equations],
    via=[Eq(gram(pinv(X)(y)), adjoint(X)(y))],
)
law(
    "coefficients_unique",
    "At full rank the normal equations have only one solution.",
    Eq(b, beta),
    given=[normal_equations],
)
law("hat_idempotent", "The hat matrix is idempotent.", Eq(H @ H, H))
law(
    "hat_self_adjoint",
    "The hat matrix is symmetric.",
    self_adjoint(H),
    via=[self_adjoint(inverse(gram)), Eq(adjoint(H), H)],
)
law(
    "hat_eq_projection",
    "The hat matrix is the projection onto the image.",
    Eq(H, P),
    via=[Eq(adjoint(X)(y - H(y)), 0), lies_in(y - H(y), perp(X.image))],
)
law(
    "residual_orthogonal",
    "The residual is orthogonal to every column.",
    Eq(adjoint(X)(y - X(beta)), 0),
)
law(
    "pythagoras",
    "The squares of the fitted values and of the residual add up.",
    Eq(square(y), square(P(y)) + square(M(y))),
    known_as="Pythagoras",
    via=[Eq(y, P(y) + M(y)), lies_in(M(y), perp(X.image)), Eq(inner(P(y), M(y)), 0)],
)
law(
    "trace_one_sub_hat",
    "The residual has n − p degrees of freedom.",
    Eq(trace(W.identity() - H), W.dim - V.dim),
)
law(
    "slope_eq",
    "With one predictor u, the slope is Sxy / Sxx.",
    Eq(pinv(as_map(u))(y), inner(u, y) / inner(u, u)),
)
two = copair(as_map(u), as_map(v))
law(
    "normal_equations_two_predictors",
    "With two predictors u and v, the normal equations are a system in their inner products.",
    Eq(
        (adjoint(two) @ two)(two.domain.element(s, t)),
        two.domain.element(s * inner(u, u) + t * inner(u, v), s * inner(u, v) + t * inner(v, v)),
    ),
    via=[
        Eq(adjoint(two), pair(adjoint(as_map(u)), adjoint(as_map(v)))),
        Eq(two(two.domain.element(s, t)), s * u + t * v),
    ],
)
law(
    "gauss_markov",
    "Among linear unbiased estimators L, least squares has the least covariance.",
    Le(inverse(gram), L @ adjoint(L)),
    given=[Eq(L @ X, V.identity())],
    known_as="Gauss–Markov",
)
small = projection((X @ K).image).named("P₀")
law(
    "rss_nested",
    "A smaller model's residual sum of squares exceeds a larger one's by a square: the ANOVA.",
    Eq(square(y - small(y)), square(P(y) - small(y)) + square(M(y))),
    via=[
        lies_in(small(y), X.image),
        lies_in(P(y) - small(y), X.image),
        lies_in(M(y), perp(X.image)),
        Eq(inner(P(y) - small(y), M(y)), 0),
        Eq(y - small(y), (P(y) - small(y)) + M(y)),
    ],
)
Q = Hom(W, W).symbol("Q")
law(
    "eq_pinv_of_projected",
    "In the normal equations of projected columns, one projection is enough.",
    Eq(c, pinv(Q @ Z)(y)),
    given=[self_adjoint(Q), Eq(Q @ Q, Q), injective(Q @ Z), Eq(adjoint(Z)(Q(y - Z(c))), 0)],
)
law(
    "eq_pinv_of_partial",
    "So it is for what X leaves unexplained of Z.",
    Eq(c, pinv(M @ Z)(y)),
    given=[injective(M @ Z), Eq(adjoint(Z)(M(y - Z(c))), 0)],
    via=[self_adjoint(M), Eq(M @ M, M)],
)
law(
    "frisch_waugh_lovell",
    "The coefficients of Z are those of a regression on what X leaves unexplained of Z.",
    Eq(c, pinv(M @ Z)(y)),
    given=[
        Eq(adjoint(X)(X(b) + Z(c)), adjoint(X)(y)),
        Eq(adjoint(Z)(X(b) + Z(c)), adjoint(Z)(y)),
        injective(M @ Z),
    ],
    known_as="Frisch–Waugh–Lovell",
    via=[
        Eq(adjoint(X)(X(b)), adjoint(X)(y - Z(c))),
        Eq(X(b), P(y - Z(c))),
        Eq(adjoint(Z)(M(y - Z(c))), 0),
    ],
)

penalty = t * V.identity()
ridge = (inverse(gram + penalty) @ adjoint(X))(y).named("r")
law(
    "ridge_invertible",
    "A penalty makes the normal equations solvable at any rank.",
    invertible(gram + penalty),
    given=[Lt(0, t)],
    via=[Eq(t * square(b) + square(X(b)), 0), Le(t * square(b), 0)],
)
law(
    "ridge_definite",
    "Their map is then definite.",
    positive_definite(gram + penalty),
    given=[Lt(0, t)],
)
law(
    "penalized_minimal",
    "A solution of the penalized normal equations minimizes the penalized sum of squares.",
    Le(square(y - X(d)) + t * square(d), square(y - X(b)) + t * square(b)),
    given=[Lt(0, t), Eq(adjoint(X)(y - X(d)), t * d)],
    via=[
        Eq(inner(y - X(d), X(d - b)), t * inner(d, d - b)),
        Eq(square(y - X(b)), square(y - X(d)) + 2 * t * inner(d, d - b) + square(X(d - b))),
    ],
)
law(
    "ridge_minimal",
    "Ridge regression minimizes the penalized sum of squares.",
    Le(square(y - X(ridge)) + t * square(ridge), square(y - X(b)) + t * square(b)),
    given=[Lt(0, t)],
    via=[Eq((gram + penalty)(ridge), adjoint(X)(y)), Eq(adjoint(X)(y - X(ridge)), t * ridge)],
)
law(
    "ridge_push_through",
    "Ridge regression can be solved among the trials as well as among the parameters.",
    Eq(ridge, (adjoint(X) @ inverse(X @ adjoint(X) + t * W.identity()))(y)),
    via=[
        Eq((gram + penalty) @ adjoint(X), adjoint(X) @ (X @ adjoint(X) + t * W.identity())),
        Eq(
            inverse(gram + penalty) @ adjoint(X),
            adjoint(X) @ inverse(X @ adjoint(X) + t * W.identity()),
        ),
    ],
)
