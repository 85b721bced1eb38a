"""Regression without coordinates: an `Experiment`'s four spaces. Only W has an inner product."""

from sympy import Symbol

from gelfand import (
    Eq,
    Euclidean,
    Experiment,
    Hom,
    Le,
    R,
    Space,
    across,
    columns,
    design,
    diagonal,
    entrywise,
    first_isomorphism,
    flat,
    inner,
    invertible,
    lies_in,
    projection,
    sequence,
    whole,
)
from gelfand.core.checks import as_scalar
from gelfand.laws.law import Topic

topic = Topic("Experiments")
law, define = topic.law, topic.define

V, W = Space("V"), Euclidean("W")
n = Symbol("n", integer=True, nonnegative=True)
xs, y = (V**n).symbol("x"), (W**n).symbol("y")
f, g = Hom(V, W).symbol("f"), Hom(V, W).symbol("g")
s, t, u, w = map(W.symbol, "stuw")
weights, z, phi = (R**n).symbol("c"), (R**n).symbol("z"), V.dual.symbol("φ")
experiment = Experiment(xs, W)
run, signal, noise = experiment.design, experiment.estimation_space, experiment.error_space
fit = experiment.fit(y)
fitted, residual, estimate = fit.fitted.named("ŷ"), fit.residual.named("e"), fit.estimate.named("b")
r = as_scalar(columns(xs).rank).named("r")
a = V.symbol("a")

law(
    "dim_parameter_space",
    "The design map sees or misses each of the pq dimensions of the parameter space.",
    Eq(run.rank + run.kernel.dim, V.dim * W.dim),
)
law(
    "dim_observation_space",
    "The estimation and error spaces share the nq dimensions of the observation space.",
    Eq(signal.dim + noise.dim, n * W.dim),
)
define(
    "inner_observation_space",
    "The inner product of the observation space is the sum of W's over the trials.",
    Eq(inner(sequence([u, w]), sequence([s, t])), inner(u, s) + inner(w, t)),
)
law(
    "noiseless_mem_estimation_space",
    "The estimation space holds all that could be observed with no noise.",
    lies_in(run(f), signal),
)
law(
    "dim_span_inputs",
    "The inputs span as many dimensions as the data matrix has rank.",
    Eq(experiment.estimable.dim, r),
)
law("dim_estimation_space", "The estimation space has dimension qr.", Eq(signal.dim, W.dim * r))
law("dim_error_space", "The error space has dimension q(n − r).", Eq(noise.dim, W.dim * (n - r)))
law(
    "dim_ker_design",
    "The experiment is blind to q(p − r) dimensions of parameters.",
    Eq(run.kernel.dim, W.dim * (V.dim - r)),
)
law(
    "estimation_sup_error",
    "The estimation and error spaces add up to the observation space.",
    Eq(signal + noise, whole(W**n)),
)
law(
    "fitted_add_residual",
    "The outputs split into fitted values and a residual.",
    Eq(fitted + residual, y),
)
law(
    "inner_design_residual",
    "The residual is orthogonal to the estimation space.",
    Eq(inner(run(f), residual), 0),
)
law(
    "residual_add_design",
    "The residual does not depend on the true map, only on the noise.",
    Eq(experiment.fit(run(f) + y).residual, residual),
)
law(
    "fitted_minimal",
    "No map comes closer to y than the fitted values do.",
    Le(inner(residual, residual), inner(y - run(f), y - run(f))),
)
law(
    "estimate_mod_ker",
    "Fitted values and classes of [V, W] / ker x^^ determine each other.",
    invertible(first_isomorphism(run)),
)
law(
    "estimable_of_mem_span",
    "Maps with the same outputs agree on the span of the inputs.",
    Eq(f(a), g(a)),
    given=[Eq(run(f), run(g)), lies_in(a, experiment.estimable)],
)
law(
    "design_estimate",
    "If the inputs span V, one map gives the fitted values.",
    Eq(run(estimate), fitted),
)
law(
    "estimate_noiseless",
    "Without noise the estimate is the true map.",
    Eq(experiment.fit(run(f)).estimate, f),
)
law(
    "fitted_each_response",
    "Responses are fitted one by one, whatever the inner product of W.",
    Eq(projection(signal), across(projection(columns(xs).image), W)),
)
change = Hom(V, V).symbol("h")
law(
    "estimation_space_reparametrize",
    "The estimation space does not depend on how the inputs are coded.",
    Eq(design(entrywise(change, n)(xs), W).image, signal),
    given=[invertible(change)],
)
weighted = Experiment(xs, R, weights)
law(
    "weighted_normal_equations",
    "With weights c, the weighted residual of one response is orthogonal to the estimation space.",
    Eq(inner(weighted.design(phi), diagonal(weights)(weighted.fit(z).residual)), 0),
)
moments = (columns(xs).dual @ flat(R**n)).named("m")
law(
    "yule_walker",
    "The estimate solves the moment equations; for lagged values x, those of an autoregression.",
    Eq(moments @ columns(xs) @ estimate.dual, moments @ columns(y)),
    known_as="Yule–Walker",
)
