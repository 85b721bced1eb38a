"""Covariance: of random vectors, which are maps ℝ ⊕ N → V, and of samples, which lie in Vⁿ."""

import sympy

from gelfand import (
    Eq,
    Euclidean,
    Hom,
    Le,
    R,
    Space,
    adjoint,
    as_map,
    centring,
    constant,
    covariance,
    entrywise,
    expectation,
    flat,
    inner,
    inverse,
    mean,
    perp,
    pinv,
    pinv_sqrt,
    positive_semidefinite,
    projection,
    random_vector,
    repeat,
    self_adjoint,
    sharp,
    sqrt,
    trace,
)
from gelfand.core import arithmetic
from gelfand.core.elements import identity
from gelfand.core.operations import as_written
from gelfand.laws.law import Topic
from gelfand.laws.least_squares import square
from gelfand.theory.maps import compose

topic = Topic("Covariance")
law, define = topic.law, topic.define

U, T = Space("U"), Space("T")
f, a, c = Hom(U, T).symbol("f"), U.symbol("a"), R.symbol("c")
x, z, t = random_vector(U, "x"), random_vector(U, "z"), random_vector(T, "t")
g = Hom(T, Space("Z")).symbol("g")
sure, noise = x.domain.injection(0), x.domain.injection(1)

define(
    "expectation_eq",
    "A random vector's mean is its value at 1 ∈ ℝ.",
    Eq(expectation(x), x(sure(1))),
)
define(
    "constant_eq",
    "A constant depends on nothing else.",
    Eq(constant(a), as_map(a) @ x.domain.projection(0)),
)
define(
    "covariance_eq",
    "A covariance pairs the parts that depend on the noise N.",
    Eq(covariance(x, t), x @ noise @ sharp(noise.domain) @ (t @ noise).dual)
    & Eq(covariance(x), x @ noise @ sharp(noise.domain) @ (x @ noise).dual),
)
law(
    "expectation_map",
    "Expectation commutes with a linear map.",
    Eq(expectation(f @ x), f(expectation(x))),
)
law(
    "expectation_linear",
    "It is linear.",
    Eq(expectation(c * x + z), c * expectation(x) + expectation(z)),
)
law("expectation_constant", "A constant is its own mean.", Eq(expectation(constant(a)), a))
law(
    "covariance_map",
    "A covariance is carried along a map, with no inner product.",
    Eq(covariance(f @ x), f @ covariance(x) @ f.dual),
)
law(
    "cross_covariance_map",
    "A cross covariance is carried along a map on each side.",
    Eq(covariance(f @ x, g @ t), f @ covariance(x, t) @ g.dual),
)
law(
    "covariance_self",
    "A covariance is that of a vector with itself.",
    Eq(covariance(x, x), covariance(x)),
)
law(
    "covariance_add",
    "That of a sum has two cross terms.",
    Eq(covariance(x + z), covariance(x) + covariance(x, z) + covariance(z, x) + covariance(z)),
)
law(
    "covariance_constant",
    "A constant is uncorrelated with everything.",
    Eq(covariance(constant(a), t), 0) & Eq(covariance(t, constant(a)), 0),
    via=[Eq(constant(a) @ noise, 0)],
)
law(
    "covariance_add_constant",
    "So a covariance does not depend on the origin.",
    Eq(covariance(x + constant(a)), covariance(x)),
)
law(
    "covariance_sub_constant",
    "Nor does that of a deviation.",
    Eq(covariance(x - constant(a)), covariance(x)),
    via=[Eq(x - constant(a), x + constant(-a))],
)
law(
    "covariance_semidefinite",
    "A covariance is symmetric and semidefinite.",
    positive_semidefinite(covariance(x)),
)

V, W = Euclidean("V"), Euclidean("W")
X, b, w, sigma = Hom(V, W).symbol("X"), V.symbol("β"), W.symbol("w"), R.symbol("σ")
y = random_vector(W, "y")
Sigma = (covariance(y) @ flat(W)).named("Σ")
bias = expectation(y) - w
linear_model = Eq(expectation(y), X(b))
spherical = Eq(covariance(y), sigma * sigma * sharp(W))
solve = inverse(adjoint(X) @ X) @ adjoint(X)
estimate = solve @ y
errors = perp(X.image)
M = projection(errors)
residual = M @ y

A, B = Hom(W, V).symbol("A"), Hom(W, Euclidean("K")).symbol("B")
law(
    "covariance_comp_flat",
    "With an inner product, a covariance is a map of the space to itself.",
    Eq(covariance(y) @ flat(W), y @ noise @ adjoint(y @ noise)),
)
law(
    "covariance_map_adjoint",
    "That map is carried along A by the adjoint.",
    Eq(covariance(A @ y) @ flat(V), A @ covariance(y) @ flat(W) @ adjoint(A)),
)
law(
    "cross_covariance_of_spherical",
    "Under errors of covariance σ², two linear statistics have the covariance σ² A ∘ B†.",
    Eq(covariance(A @ y, B @ y), sigma * sigma * A @ adjoint(B) @ sharp(B.codomain)),
    given=[spherical],
    via=[Eq(covariance(A @ y, B @ y), A @ covariance(y) @ B.dual)],
)
law(
    "covariance_of_spherical",
    "So one has the covariance σ² A ∘ A†.",
    Eq(covariance(A @ y), sigma * sigma * A @ adjoint(A) @ sharp(V)),
    given=[spherical],
)

k, line = Hom(R, R).symbol("k"), Hom(R, W).symbol("k")
law(
    "trace_scalar", "A map of ℝ is its trace.", Eq(trace(k), k(1)), via=[Eq(k, k(1) * R.identity())]
)
law(
    "inner_hom_scalars",
    "A map from ℝ is as long as its value at 1.",
    Eq(square(line), square(line(1))),
    via=[Eq(square(line(1)), adjoint(line)(line(1)))],
)
law(
    "inner_self_blocks",
    "The constants and the noise are orthogonal, so their squares add.",
    Eq(square(y), square(y @ sure) + square(y @ noise)),
)
law(
    "trace_covariance",
    "The total variance is the square of the part that depends on the noise.",
    Eq(trace(covariance(y) @ flat(W)), square(y @ noise)),
    via=[Eq(covariance(y) @ flat(W), y @ noise @ adjoint(y @ noise))],
)
law(
    "second_moment",
    "The mean square is the square of the mean plus the total variance.",
    Eq(square(y), square(expectation(y)) + trace(covariance(y) @ flat(W))),
    via=[
        Eq(square(y @ sure), square(expectation(y))),
        Eq(square(y), square(expectation(y)) + square(y @ noise)),
    ],
)
d = y.space.symbol("d")
moments = Eq(square(d), square(expectation(d)) + trace(covariance(d) @ flat(W)))
law(
    "bias_variance",
    "The mean squared error is the squared bias plus the total variance.",
    Eq(inner(y - constant(w), y - constant(w)), inner(bias, bias) + trace(Sigma)),
    known_as="bias–variance decomposition",
    via=[
        Eq(d, y - constant(w)),
        Eq(expectation(d), bias),
        Eq(covariance(d), covariance(y)),
        moments,
    ],
)
law(
    "estimate_unbiased",
    "Least squares is unbiased.",
    Eq(expectation(estimate), b),
    given=[linear_model],
)
law(
    "estimate_covariance",
    "Under errors of covariance σ², its covariance is σ² (X† X)⁻¹.",
    Eq(covariance(estimate), sigma * sigma * inverse(adjoint(X) @ X) @ sharp(V)),
    given=[spherical],
    via=[
        Eq(covariance(estimate), sigma * sigma * solve @ adjoint(solve) @ sharp(V)),
        Eq(solve @ adjoint(solve), inverse(adjoint(X) @ X)),
    ],
)
law(
    "residual_uncorrelated",
    "The residual is then uncorrelated with the estimate.",
    Eq(covariance(estimate, residual), 0),
    given=[spherical],
    via=[
        Eq(adjoint(X) @ adjoint(M), 0),
        Eq(covariance(estimate, residual), sigma * sigma * solve @ adjoint(M) @ sharp(W)),
    ],
)
P = Hom(W, W).symbol("P")
law(
    "covariance_projected",
    "A projection P of errors of covariance σ² has the covariance σ² P.",
    Eq(covariance(P @ y) @ flat(W), sigma * sigma * P),
    given=[spherical, Eq(P @ P, P), self_adjoint(P)],
    via=[Eq(covariance(y) @ flat(W), sigma * sigma * W.identity())],
)
law(
    "expectation_projected_square",
    "A projection that removes the mean leaves σ² for each dimension that it keeps.",
    Eq(square(P @ y), sigma * sigma * trace(P)),
    given=[spherical, Eq(P @ P, P), self_adjoint(P), Eq(P(expectation(y)), 0)],
    via=[
        Eq(d, P @ y),
        Eq(expectation(P @ y), 0),
        Eq(expectation(d), 0),
        Eq(covariance(P @ y) @ flat(W), sigma * sigma * P),
        Eq(covariance(d) @ flat(W), sigma * sigma * P),
        moments,
    ],
)
law(
    "expectation_rss",
    "The expected residual sum of squares is σ² times the dimension of the error space.",
    Eq(square(residual), sigma * sigma * errors.dim),
    given=[linear_model, spherical],
    via=[Eq(M(expectation(y)), 0), Eq(square(residual), sigma * sigma * trace(M))],
)

S, Q = Hom(W, W).symbol("Σ"), Hom(W, W).symbol("Q")
has_covariance = Eq(covariance(y), S @ sharp(W))
L = Hom(V, W).symbol("L")
law(
    "whitening_of_root",
    "The pseudoinverse of any root L of the covariance whitens.",
    Eq(covariance(pinv(L) @ y) @ flat(V), pinv(L) @ L),
    given=[Eq(covariance(y), L @ sharp(V) @ L.dual)],
    via=[Eq(covariance(y) @ flat(W), L @ adjoint(L)), Eq(L @ adjoint(L) @ adjoint(pinv(L)), L)],
)
rooted = covariance(pinv(sqrt(S)) @ y) @ flat(W)
law(
    "whitening",
    "After Σ^(−1/2), the covariance is the projection onto the image of Σ.",
    Eq(covariance(pinv_sqrt(S) @ y) @ flat(W), projection(S.image)),
    given=[has_covariance],
    via=[
        Eq(covariance(y), sqrt(S) @ sharp(W) @ sqrt(S).dual),
        Eq(rooted, pinv(sqrt(S)) @ sqrt(S)),
        Eq(rooted, projection(S.image)),
    ],
)
law(
    "orthogonal_of_white",
    "Only an orthogonal map keeps a white vector white: whitening leaves just that free.",
    Eq(adjoint(Q) @ Q, W.identity()),
    given=[Eq(covariance(y), sharp(W)), Eq(covariance(Q @ y), sharp(W))],
    via=[Eq(Q @ adjoint(Q), W.identity())],
)
u, v, s = W.symbol("u"), W.symbol("v"), R.symbol("λ")
law(
    "covariance_self_adjoint",
    "As a map of the space to itself, a covariance is self-adjoint.",
    self_adjoint(Sigma),
)
law(
    "dual_flat",
    "The dual of the score along v takes a number to that multiple of it.",
    Eq(flat(W)(v).dual, flat(W) @ as_map(v) @ sharp(R)),
)
law(
    "covariance_scores",
    "The covariance of the scores along u and v is the form of Σ.",
    Eq(covariance(flat(W)(u) @ y, flat(W)(v) @ y), inner(u, Sigma(v)) * sharp(R)),
    via=[Eq(flat(W)(u) @ Sigma @ as_map(v), inner(u, Sigma(v)) * R.identity())],
)
law(
    "principal_components_uncorrelated",
    "The score along a principal axis is uncorrelated with that along any orthogonal one.",
    Eq(covariance(flat(W)(u) @ y, flat(W)(v) @ y), 0),
    given=[Eq(Sigma(u), s * u), Eq(inner(u, v), 0)],
    via=[Eq(inner(u, Sigma(v)), 0)],
)

n = sympy.Symbol("n", integer=True, nonnegative=True)
ones = repeat(R, n)
C = ((R**n).identity() - ones @ adjoint(ones) / n).named("C")
xs, draws, mu = (U**n).symbol("x"), random_vector(R**n, "y"), R.symbol("μ")
ps, qs = (R**n).symbol("p"), (R**n).symbol("q")

law(
    "sum_repeat",
    "The sum of n copies of a number is n times that number.",
    Eq(adjoint(ones)(ones(mu)), n * mu),
)
# Both sides are numbers, and would forget their formulas.
count = Eq(
    as_written(compose, adjoint(ones), ones),
    as_written(arithmetic.scale, n, as_written(identity, R)),
)
law(
    "adjoint_repeat_comp",
    "So δ ∘ δ† multiplies the constants by n.",
    Eq(ones @ adjoint(ones) @ ones, n * ones),
    via=[count],
)
define("mean_eq", "The mean of n numbers is their sum over n.", Eq(mean(ps), adjoint(ones)(ps) / n))
define(
    "centring_eq_sub_mean",
    "Centring takes away the mean.",
    Eq(centring(U, n)(xs), xs - repeat(U, n)(mean(xs))),
)
law("centring_eq", "It is the projection away from the constants.", Eq(centring(R, n), C))
law("centring_idempotent", "So it is idempotent.", Eq(C @ C, C))
law("centring_self_adjoint", "It is self-adjoint.", self_adjoint(C))
law("centring_constant", "It kills the constants.", Eq(C @ ones, 0))
law(
    "trace_centring",
    "The deviations have n − 1 dimensions.",
    Eq(trace(C), n - 1),
    via=[count, Eq(as_written(trace, ones @ adjoint(ones)), n)],
)
law(
    "variance_unbiased",
    "So n − 1 is the divisor that makes the sample variance unbiased.",
    Eq(square(C @ draws), (n - 1) * sigma * sigma),
    given=[
        Eq(expectation(draws), ones(mu)),
        Eq(covariance(draws), sigma * sigma * sharp(R**n)),
    ],
    via=[Eq(C(expectation(draws)), 0), Eq(square(C @ draws), sigma * sigma * trace(C))],
)
law(
    "inner_self_projected_le",
    "No vector v that a projection kills is closer to u than the length of P(u).",
    Le(square(P(u)), square(u - v)),
    given=[Eq(P @ P, P), self_adjoint(P), Eq(P(v), 0)],
    via=[Eq(inner(P(u), v), 0), Eq(square(P(u)), inner(P(u), u)), Eq(inner(P(u), u - v - P(u)), 0)],
)
law(
    "mean_minimal",
    "No constant is closer to a sample than its mean.",
    Le(inner(C(ps), C(ps)), inner(ps - ones(mu), ps - ones(mu))),
    via=[Eq(C @ C, C), self_adjoint(C), Eq(C(ones(mu)), 0)],
)
law(
    "sample_covariance_map",
    "The covariance of a sample is carried along a map in the same way.",
    Eq(covariance(entrywise(f, n)(xs)), f @ covariance(xs) @ f.dual),
)
law(
    "correlation_similarity",
    "For standardized data, the mean squared distance is 2 (1 − r).",
    Eq(inner(ps - qs, ps - qs) / (n - 1), 2 * (1 - inner(ps, qs) / (n - 1))),
    given=[Eq(inner(ps, ps), n - 1), Eq(inner(qs, qs), n - 1)],
)
