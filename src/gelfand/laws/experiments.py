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
    included,
    inner,
    inverse,
    invertible,
    lies_in,
    perp,
    precompose,
    projection,
    sequence,
    surjective,
    whole,
)
from gelfand.core.checks import as_scalar
from gelfand.laws.law import Topic
from gelfand.laws.least_squares import square

topic = Topic("Experiments")
law, define = topic.law, topic.define

V, Z, W = Space("V"), Space("Z"), Euclidean("W")
n = Symbol("n", integer=True, nonnegative=True)
xs, y = (V**n).symbol("x"), (W**n).symbol("y")
f, g = Hom(V, W).symbol("f"), Hom(V, W).symbol("g")
s, t, u, w = map(W.symbol, "stuw")
weights, z, phi = (R**n).symbol("c"), (R**n).symbol("z"), V.dual.symbol("φ")
experiment = Experiment(xs, W)
run, signal, noise = experiment.design, experiment.estimation_space, experiment.error_space
P, M = projection(signal).named("P"), projection(noise).named("M")
fit = experiment.fit(y)
fitted, residual, estimate = fit.fitted.named("ŷ"), fit.residual.named("e"), fit.estimate.named("b")
r = as_scalar(columns(xs).rank).named("r")
a, k, spanned = V.symbol("a"), Hom(V, Z).symbol("k"), experiment.estimable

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
    "columns_apply",
    "The data matrix reads a variable φ off each input.",
    Eq(columns(xs)(phi), entrywise(phi, n)(xs)),
)
define(
    "entrywise_eq_zero_of_span_le",
    "The span holds each input: a map that vanishes on it vanishes at each.",
    Eq(entrywise(k, n)(xs), 0),
    given=[included(spanned, k.kernel)],
)
define(
    "span_le_ker",
    "It is the least such subspace: it lies in any kernel that holds each input.",
    included(spanned, k.kernel),
    given=[Eq(entrywise(k, n)(xs), 0)],
)
law(
    "span_le_ker_of_mem_annihilator",
    "A variable that annihilates the span has it in its kernel.",
    included(spanned, phi.kernel),
    given=[lies_in(phi, spanned.annihilator)],
)
law(
    "annihilator_span",
    "The variables that vanish on the span are those whose column is zero.",
    Eq(spanned.annihilator, columns(xs).kernel),
    via=[Eq(entrywise(phi, n)(xs), 0), included(spanned, phi.kernel)],
)
law(
    "dim_span_inputs",
    "The inputs span as many dimensions as the data matrix has rank.",
    Eq(spanned.dim, r),
    via=[Eq(spanned.dim + spanned.annihilator.dim, V.dim), Eq(r + columns(xs).kernel.dim, V.dim)],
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
    "experiment_pythagoras",
    "The squares of the fitted values and of the residual add up to that of the outputs.",
    Eq(square(y), square(fitted) + square(residual)),
    known_as="Pythagoras, for an experiment",
    via=[Eq(inner(fitted, residual), 0)],
)
law(
    "residual_noiseless",
    "Without noise there is no residual.",
    Eq(M(run(f)), 0),
    via=[Eq(P(run(f)), run(f))],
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
    via=[lies_in(fitted - run(f), signal), Eq(inner(residual, fitted - run(f)), 0)],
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
    given=[Eq(run(f), run(g)), lies_in(a, spanned)],
    via=[Eq(entrywise(f - g, n)(xs), 0), included(spanned, (f - g).kernel), Eq((f - g)(a), 0)],
)
lowered = run.dual @ experiment.metric
law(
    "mem_error_space",
    "Outputs lie in the error space if the dual of the design map does not see them.",
    lies_in(y, noise),
    given=[Eq(lowered(y), 0)],
    via=[Eq(inner(y, run(f)), lowered(y)(f))],
)
law(
    "design_estimate",
    "If the inputs span V, one map gives the fitted values.",
    Eq(run(estimate), fitted),
    via=[Eq(lowered(y - run(estimate)), 0), lies_in(y - run(estimate), noise)],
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
recode = precompose(change, W)
law(
    "estimation_space_reparametrize",
    "The estimation space does not depend on how the inputs are coded.",
    Eq(design(entrywise(change, n)(xs), W).image, signal),
    given=[invertible(change)],
    via=[
        Eq(recode @ precompose(inverse(change), W), Hom(V, W).identity()),
        surjective(recode),
        Eq((run @ recode).image, signal),
    ],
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

# Under white noise ⟨a | y⟩ has the variance σ² ⟨a | a⟩, and ⟨c | ŷ⟩ is ⟨P c | y⟩.
a, c = (W**n).symbol("a"), (W**n).symbol("c")
law(
    "experiment_gauss_markov",
    "At any rank, if ⟨a | y⟩ is unbiased for ⟨c | x^^ f⟩, it varies no less than ⟨c | ŷ⟩.",
    Le(square(P(c)), square(a)),
    given=[Eq(lowered(a), lowered(c))],
    known_as="Gauss–Markov, for an experiment",
    via=[
        Eq(lowered(a - c), 0),
        lies_in(a - c, noise),
        lies_in(a - P(c), noise),
        Eq(inner(P(c), a - P(c)), 0),
    ],
)

# The fit on both x and z is the one whose residual e is orthogonal to both estimation spaces.
second = Experiment((Z**n).symbol("z"), W)
h, e = Hom(Z, W).symbol("h"), (W**n).symbol("e")
partialled = M @ second.design
unexplained = [lies_in(e, noise), lies_in(e, second.error_space)]
law(
    "mem_perp_partialled",
    "What is orthogonal to inputs x and z is orthogonal to what x leaves unexplained of z.",
    lies_in(e, perp(partialled.image)),
    given=unexplained,
    via=[Eq(M(e), e), Eq(inner(e, second.design(h)), 0)],
)
law(
    "experiment_frisch_waugh_lovell",
    "If (f, h) fits y best on x and z, then h fits what x leaves of y on what it leaves of z.",
    Eq(projection(partialled.image)(M(y)), partialled(h)),
    given=[Eq(y, run(f) + second.design(h) + e), *unexplained],
    known_as="Frisch–Waugh–Lovell, for an experiment",
    via=[
        Eq(M(e), e),
        Eq(M(y) - partialled(h), e),
        lies_in(e, perp(partialled.image)),
        lies_in(M(y) - partialled(h), perp(partialled.image)),
    ],
)
