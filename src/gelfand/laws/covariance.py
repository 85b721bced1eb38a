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
    trace,
)
from gelfand.laws.law import Topic

topic = Topic("Covariance")
law, define = topic.law, topic.define

U, T = Space("U"), Space("T")
f, a = Hom(U, T).symbol("f"), U.symbol("a")
x, z, t = random_vector(U, "x"), random_vector(U, "z"), random_vector(T, "t")
g = Hom(T, Space("Z")).symbol("g")
one, noise = x.domain.injection(0)(1), x.domain.injection(1)

define(
    "expectation_eq", "A random vector's mean is its value at 1 ∈ ℝ.", Eq(expectation(x), x(one))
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
law("expectation_map", "Expectation is linear.", Eq(expectation(f @ x), f(expectation(x))))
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
    "covariance_add_constant",
    "It does not depend on the origin.",
    Eq(covariance(x + constant(a)), covariance(x)),
)
law(
    "covariance_add",
    "That of a sum has two cross terms.",
    Eq(covariance(x + z), covariance(x) + covariance(x, z) + covariance(z, x) + covariance(z)),
)
law(
    "covariance_semidefinite",
    "It is symmetric and semidefinite.",
    positive_semidefinite(covariance(x)),
)

V, W = Euclidean("V"), Euclidean("W")
X, b, w, sigma = Hom(V, W).symbol("X"), V.symbol("β"), W.symbol("w"), R.symbol("σ")
y = random_vector(W, "y")
Sigma = (covariance(y) @ flat(W)).named("Σ")
bias = expectation(y) - w
linear_model = Eq(expectation(y), X(b))
spherical = Eq(covariance(y), sigma * sigma * sharp(W))
estimate = inverse(adjoint(X) @ X) @ adjoint(X) @ y
errors = perp(X.image)
residual = projection(errors) @ y

law(
    "bias_variance",
    "The mean squared error is the squared bias plus the total variance.",
    Eq(inner(y - constant(w), y - constant(w)), inner(bias, bias) + trace(Sigma)),
    known_as="bias–variance decomposition",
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
)
law(
    "residual_uncorrelated",
    "The residual is then uncorrelated with the estimate.",
    Eq(covariance(estimate, residual), 0),
    given=[spherical],
)
law(
    "expectation_rss",
    "The expected residual sum of squares is σ² times the dimension of the error space.",
    Eq(inner(residual, residual), sigma * sigma * errors.dim),
    given=[linear_model, spherical],
)

S, Q = Hom(W, W).symbol("Σ"), Hom(W, W).symbol("Q")
has_covariance = Eq(covariance(y), S @ sharp(W))
law(
    "whitening",
    "After Σ^(−1/2), the covariance is the projection onto the image of Σ.",
    Eq(covariance(pinv_sqrt(S) @ y) @ flat(W), projection(S.image)),
    given=[has_covariance],
)
law(
    "orthogonal_of_white",
    "Only an orthogonal map keeps a white vector white: whitening leaves just that free.",
    Eq(adjoint(Q) @ Q, W.identity()),
    given=[Eq(covariance(y), sharp(W)), Eq(covariance(Q @ y), sharp(W))],
)
L = Hom(V, W).symbol("L")
law(
    "whitening_of_root",
    "The pseudoinverse of any root L of the covariance whitens too.",
    Eq(covariance(pinv(L) @ y) @ flat(V), pinv(L) @ L),
    given=[Eq(covariance(y), L @ sharp(V) @ L.dual)],
)
u, v, s = W.symbol("u"), W.symbol("v"), R.symbol("λ")
law(
    "principal_components_uncorrelated",
    "The score along a principal axis is uncorrelated with that along any orthogonal one.",
    Eq(covariance(flat(W)(u) @ y, flat(W)(v) @ y), 0),
    given=[Eq(Sigma(u), s * u), Eq(inner(u, v), 0)],
)

n = sympy.Symbol("n", integer=True, nonnegative=True)
ones = repeat(R, n)
C = ((R**n).identity() - ones @ adjoint(ones) / n).named("C")
xs, draws, mu = (U**n).symbol("x"), random_vector(R**n, "y"), R.symbol("μ")
ps, qs = (R**n).symbol("p"), (R**n).symbol("q")

law(
    "adjoint_repeat_comp",
    "The constant sequence of ones has squared length n.",
    Eq(ones @ adjoint(ones) @ ones, n * ones) & Eq(trace(ones @ adjoint(ones)), n),
)
define("centring_eq", "Centring is the projection away from the constants.", Eq(centring(R, n), C))
law("centring_idempotent", "So it is idempotent.", Eq(C @ C, C))
law("centring_self_adjoint", "It is self-adjoint.", self_adjoint(C))
law(
    "centring_eq_sub_mean",
    "It takes away the mean.",
    Eq(centring(U, n)(xs), xs - repeat(U, n)(mean(xs))),
)
law("trace_centring", "The deviations have n − 1 dimensions.", Eq(trace(C), n - 1))
law(
    "variance_unbiased",
    "So n − 1 is the divisor that makes the sample variance unbiased.",
    Eq(inner(C @ draws, C @ draws), (n - 1) * sigma * sigma),
    given=[
        Eq(expectation(draws), ones(mu)),
        Eq(covariance(draws), sigma * sigma * sharp(R**n)),
    ],
)
law(
    "mean_minimal",
    "No constant is closer to a sample than its mean.",
    Le(inner(C(ps), C(ps)), inner(ps - ones(mu), ps - ones(mu))),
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
