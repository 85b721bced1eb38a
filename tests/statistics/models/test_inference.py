"""Inference against statsmodels, and against refitting, on random models."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from statsmodels.multivariate.manova import MANOVA

import gelfand as gf

seeds = st.integers(0, 2**32 - 1)
NUMBERS = "params bse tvalues pvalues rsquared rsquared_adj fvalue f_pvalue df_resid df_model nobs"


def close(ours, theirs):
    assert_allclose(np.asarray(ours, float), np.asarray(theirs, float), rtol=1e-8, atol=1e-11)


def problem(seed, kind="plain"):
    """A design with an intercept, outputs, our options, and the covariance that they mean."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(9, 30), rng.integers(3, 6)
    X = np.c_[np.ones(n), rng.normal(size=(n, p - 1)) * 10.0 ** rng.integers(-1, 2, p - 1)]
    y = X @ rng.normal(size=p) / 5 + rng.normal(size=n)
    w, root = rng.uniform(0.2, 5, n), rng.normal(size=(n, 2 * n))
    choices = {
        "plain": ({}, np.eye(n)),
        "weights": ({"weights": w}, np.diag(1 / w)),
        "variances": ({"covariance": w}, np.diag(w)),
        "full": ({"covariance": root @ root.T / n}, root @ root.T / n),
    }
    return X, y, *choices[kind]


kinds = pytest.mark.parametrize("kind", ["plain", "weights", "variances", "full"])


@kinds
@settings(max_examples=12)
@given(seeds)
def test_numbers_agree_with_statsmodels(kind, seed):
    X, y, options, Σ = problem(seed, kind)
    fit, peer = gf.least_squares(X, y, **options), sm.GLS(y, X, Σ).fit()
    for name in [*NUMBERS.split(), "llf", "resid", "fittedvalues"]:
        close(getattr(fit, name), getattr(peer, name))
    close(fit.conf_int(0.1), peer.conf_int(0.1))
    close(fit.covariance.to_numpy(), peer.cov_params())
    close(fit.aic, peer.aic + 2)
    rng = np.random.default_rng(seed)
    C, d = rng.normal(size=(2, X.shape[1])), rng.normal(size=2)
    ours, theirs = fit.test(C, d), peer.f_test((C, d))
    close([ours.F, ours.p, ours.df], [theirs.fvalue, theirs.pvalue, 2])
    close(fit.contrast(C), peer.t_test(C).summary_frame())
    predicted = peer.get_prediction(C, weights=np.array([2.0, 3.0]))
    close(fit.predict(C, "confidence")[:, 1:], predicted.conf_int())
    close(fit.predict(C, "prediction", weights=[2, 3])[:, 1:], predicted.conf_int(obs=True))


@kinds
@pytest.mark.parametrize("seed", range(3))
def test_diagnostics_agree_with_deleting_each_trial(kind, seed):
    X, y, options, Σ = problem(seed, kind)
    fit, M = gf.least_squares(X, y, **options), np.linalg.inv(Σ)
    close(fit.leverage, np.diag(X @ np.linalg.solve(X.T @ M @ X, X.T @ M)))
    for i in range(len(y)):
        shifted = sm.GLS(y, np.c_[X, np.eye(len(y))[i]], Σ).fit()
        close(fit.studentized_residuals[i], shifted.tvalues[-1])
        move = X @ (shifted.params[:-1] - fit.params)
        close(fit.cooks_distance[i], move @ M @ move / (X.shape[1] * fit.sigma**2))


def frame_of(seed):
    rng = np.random.default_rng(seed)
    cells = [(a, b) for a in "pqr" for b in "st" for _ in range(rng.integers(4, 9))]
    frame = pd.DataFrame(cells, columns=["a", "b"])
    for name in "xzyuv":
        frame[name] = rng.normal(size=len(frame))
    return frame.assign(w=rng.uniform(0.5, 2, len(frame)))


FORMULAS = ["a * b", "a + x + z", "x * z", "a * b * x", "a / x", "0 + a:b", "a:b", "(a + b + x)**2"]


@pytest.mark.parametrize("terms", FORMULAS)
@pytest.mark.parametrize("seed", range(2))
def test_formulas_agree_with_statsmodels(terms, seed):
    frame = frame_of(seed)
    fit = gf.lm(f"y ~ {terms}", frame, weights="w")
    peer = smf.wls(f"y ~ {terms}", frame, weights=frame.w).fit()
    for name in ("params", "bse", "pvalues"):
        ours, theirs = (
            getattr(each, name).rename(lambda label: ":".join(sorted(label.split(":"))))
            for each in (fit, peer)
        )
        close(ours, theirs[ours.index])
    close([fit.rsquared, fit.fvalue], [peer.rsquared, peer.fvalue])
    close(fit.predict(frame.iloc[::-7, ::-1]), peer.predict(frame.iloc[::-7]))


@pytest.mark.parametrize("terms", ["a * b", "a + b + x", "a * b * x"])
def test_type_two_agrees_with_statsmodels(terms):
    frame = frame_of(3)
    ours = gf.lm(f"y ~ {terms}", frame).anova(2)
    theirs = sm.stats.anova_lm(smf.ols(f"y ~ {terms}", frame).fit(), typ=2)
    theirs = theirs.rename({"Residual": "Residuals"}).loc[ours.index]
    close(ours[["sum_sq", "df", "F", "p"]], theirs)


@pytest.mark.parametrize("formula", ["y ~ a * b + x", "cbind(y, u) ~ a + x + I(2 * x) + b"])
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("exact", [False, True])
def test_the_pieces_decompose_the_observation_space(formula, weights, exact):
    fit = gf.lm(formula, frame_of(4).round(1), weights, exact=exact)
    parts, metric, y = fit.decomposition(), fit.experiment.metric, fit.observed
    shares = {name: gf.projection(space, metric)(y) for name, space in parts.items()}
    close(sum(share.to_numpy() for share in shares.values()), y.to_numpy())
    for name, piece in parts.pieces.items():
        assert isinstance(parts[name], gf.Subspace)
        assert parts[name].dim == piece.df * fit.experiment.W.dim
        assert name == "Residuals" or parts[name] <= fit.experiment.estimation_space
        for other, share in shares.items():
            product = float(gf.inner(shares[name], share, metric))
            close(product, piece.squares.sum() if other == name else 0)


@pytest.mark.parametrize("name", ["Pillai", "Wilks", "Hotelling-Lawley", "Roy"])
def test_multivariate_statistics_agree_with_statsmodels(name):
    frame = frame_of(5)
    ours = gf.lm("cbind(y, u, v) ~ a + x", frame).manova(name, type=2)
    for term in "ax":
        table = MANOVA.from_formula("y + u + v ~ a + x", frame).mv_test().results[term]["stat"]
        theirs = table[table.index.str.startswith(name)].iloc[0]
        close(ours.loc[term, "statistic"], theirs["Value"])
        if name != "Hotelling-Lawley" or term == "x":  # statsmodels has McKeon's approximation
            close(ours.loc[term, ["df1", "df2", "F", "p"]], theirs.iloc[1:])


def test_several_responses_are_fitted_one_by_one():
    frame = frame_of(6)
    both, new = gf.lm("y + u ~ a + x", frame), frame.head(3)
    for name in "yu":
        single = gf.lm(f"{name} ~ a + x", frame)
        for what in ("params", "pvalues", "rss", "fvalue", "cooks_distance"):
            close(getattr(both, what)[name], getattr(single, what))
        close(both.conf_int()[name], single.conf_int())
        close(both.predict(new, "prediction")[name], single.predict(new, "prediction"))
    close(both.covariance.to_numpy(), both.cov_params())
    close(np.diag(both.cov_params()), both.bse.to_numpy().ravel() ** 2)
    with pytest.raises(gf.NotEstimable, match="do not span"):
        gf.lm("cbind(y, u, y + u) ~ a", frame).manova()


@pytest.mark.parametrize("response", ["y", "cbind(y, u)"])
@pytest.mark.parametrize("exact", [False, True])
def test_every_form_of_a_hypothesis_gives_the_same_test(response, exact):
    frame = frame_of(7).round(2)
    small, large = (gf.lm(f"{response} ~ {terms}", frame, exact=exact) for terms in ("x", "a + x"))
    V, expected = large.experiment.V, gf.compare(small, large)
    inputs = [V.vector([0, 1, 0, 0]), V.vector([0, 0, 1, 0])]
    evaluations = gf.design(gf.sequence(inputs), large.experiment.W)
    forms = ["a", "a[T.q] = a[T.r], a[T.r] = 0", ["a[T.q]", "a[T.r]"], np.eye(4)[1:3], inputs]
    forms += [gf.span(inputs), evaluations.kernel, small.experiment.estimation_space]
    forms += [[[0, 1, 0, 0], [0, 0, 1, 0], [0, 1, 1, 0]]]
    for form in forms:
        test = large.test(form)
        close([test.F, test.p, test.df], [expected.F, expected.p, 2])
    assert expected.space.dim == 2 * large.experiment.W.dim
    assert expected.space == large.decomposition(2)["a"]
    close(large.test("x = 2").F, large.test({"x": 1}, value=2).F)
    assert gf.lm(f"{response} ~ a * x", frame).test("x:a").df == 2
    assert "df_resid" in repr(expected)


def test_what_is_not_nested_is_refused():
    frame = frame_of(8)
    large = gf.lm("y ~ a + x", frame)
    for small, message in [
        (gf.lm("u ~ a", frame), "different outputs"),
        (gf.lm("y ~ a", frame.iloc[1:]), "different outputs"),
        (gf.lm("y ~ a", frame, weights="w"), "different weights"),
        (gf.lm("y ~ a + offset(z)", frame), "not nested"),
        (gf.lm("y ~ a * x", frame), "swap"),
    ]:
        with pytest.raises(gf.InvalidData, match=message):
            gf.compare(small, large)
    close(gf.compare(gf.lm("y ~ a + offset(2 * x)", frame), large).F, large.test("x = 2").F)
    with pytest.raises(gf.InvalidData, match="not nested"):
        large.test(gf.lm("y ~ z", frame).experiment.estimation_space)
    with pytest.raises(gf.InvalidData, match="cannot read"):
        large.test("x * x = z")
    assert np.isnan(gf.compare(large, large).p)


@kinds
@settings(max_examples=12)
@given(seeds)
def test_constraints_agree_with_lagrange_multipliers(kind, seed):
    X, y, options, Σ = problem(seed, kind)
    rng, (n, p), M = np.random.default_rng(seed + 1), X.shape, np.linalg.inv(Σ)
    C, d = rng.normal(size=(2, p)), rng.normal(size=2)
    fit = gf.least_squares(X, y, **options).subject_to(C[0], d[0]).subject_to(C[1], d[1])
    inverse = np.linalg.inv(np.block([[X.T @ M @ X, C.T], [C, np.zeros((2, 2))]]))
    β = (inverse @ np.r_[X.T @ M @ y, d])[:p]
    assert fit.df_resid == n - p + 2 == fit.experiment.error_space.dim
    close(fit.params, β)
    close(fit.fitted, X @ β)
    close(fit.cov_params(), inverse[:p, :p] * ((y - X @ β) @ M @ (y - X @ β)) / fit.df_resid)
    close(fit.leverage, np.diag(X @ inverse[:p, :p] @ X.T @ M))


def test_a_constraint_can_make_coefficients_estimable():
    X = np.array([[1.0, 1, 0], [1, 1, 0], [1, 0, 1], [1, 0, 1]])
    fit = gf.least_squares(X, np.array([1.0, 3, 6, 10])).subject_to([0, 1, 1])
    close(fit.estimate.to_numpy(), [[5, -3, 3]])
    assert fit.df_resid == 2
    still = gf.least_squares(np.c_[X, range(4)], np.array([1.0, 3, 6, 10])).subject_to(
        [0, 0, 0, 1], 2
    )
    close(still.params, [np.nan, np.nan, np.nan, 2])


@settings(max_examples=12)
@given(seeds)
def test_a_singular_covariance_agrees_with_raos_formula(seed):
    X, _, _, _ = problem(seed)
    rng, (n, p) = np.random.default_rng(seed + 1), X.shape
    root = rng.normal(size=(n, n - 2))
    y, Σ = X @ rng.normal(size=p) + root @ rng.normal(size=n - 2), root @ root.T
    M = np.linalg.inv(Σ + X @ X.T)
    fit = gf.least_squares(X, y, covariance=Σ)
    assert_allclose(fit.params, np.linalg.solve(X.T @ M @ X, X.T @ M @ y), rtol=1e-6)
    assert fit.df_resid == n - p


def test_centred_data_under_their_singular_covariance():
    X, y, _, _ = problem(1)
    centring = np.eye(len(y)) - 1 / len(y)
    fit = gf.least_squares(centring @ X[:, 1:], centring @ y, covariance=centring)
    plain = gf.least_squares(X, y)
    assert fit.df_resid == plain.df_resid
    close(fit.params, plain.params[1:])
    close(fit.bse, plain.bse[1:])


@kinds
@settings(max_examples=12)
@given(seeds)
def test_ridge_and_truncated_svd_agree_with_their_formulas(kind, seed):
    X, y, options, Σ = problem(seed, kind)
    fit, root = gf.least_squares(X, y, **options), scipy.linalg.cholesky(np.linalg.inv(Σ))
    U, s, Vt = np.linalg.svd(root @ X, full_matrices=False)
    ridge = fit.ridge(0.7)
    close(ridge.params, Vt.T @ (s / (s**2 + 0.7) * (U.T @ root @ y)))
    close(ridge.df, (s**2 / (s**2 + 0.7)).sum())
    close(ridge.predict(X), ridge.fitted)
    close(fit.truncated_svd(2).params, Vt[:2].T @ ((U.T @ root @ y) / s)[:2])


@pytest.mark.parametrize("p", [3, 40, 700])
def test_ridge_spares_the_intercept_of_a_formula(p):
    rng = np.random.default_rng(p)
    X, y = rng.normal(size=(20, p)) + 3, rng.normal(size=20) + 50
    centred = X - X.mean(axis=0)
    slopes = np.linalg.solve(centred.T @ centred + 2 * np.eye(p), centred.T @ y)
    ridge = gf.lm("y ~ .", pd.DataFrame(X).assign(y=y)).ridge(2)
    close(ridge.params, [y.mean() - X.mean(axis=0) @ slopes, *slopes])
    close(ridge.df, 1 + gf.least_squares(centred, y).ridge(2).df)
    close(gf.least_squares(centred, y).ridge(2).params, slopes)


def test_regularizing_follows_the_inner_product_of_the_inputs():
    X, y, _, _ = problem(2)
    gram = np.cov(X[:, 1:].T) + 1
    n, p = X[:, 1:].shape
    fit = gf.Experiment((gf.Euclidean("V", p, gram=gram) ** n).vector(X[:, 1:]), gf.R).fit(y)
    root = np.linalg.cholesky(gram)
    plain = gf.least_squares(X[:, 1:] @ root, y)
    close(fit.ridge(3).params, root @ plain.ridge(3).params)
    close(fit.truncated_svd(1).params, root @ plain.truncated_svd(1).params)
    with pytest.raises(gf.NoInnerProduct):
        gf.Experiment((gf.Space("V", p) ** n).vector(X[:, 1:]), gf.R).fit(y).ridge(1)
    with pytest.raises(gf.Undecided):
        gf.least_squares(np.eye(3), y[:3]).truncated_svd(1)


def test_a_split_plot_agrees_with_the_means_of_its_plots():
    rng = np.random.default_rng(9)
    frame = pd.MultiIndex.from_product([list("ABCD"), list("pqr"), list("st")]).to_frame(False)
    frame = frame.set_axis(["block", "a", "b"], axis=1).assign(y=rng.normal(size=24))
    fit = gf.lm("y ~ a * b + Error(block / a)", frame)
    plots = frame.groupby(["block", "a"], as_index=False).y.mean()
    whole = sm.stats.anova_lm(smf.ols("y ~ block + a", plots).fit())
    within = sm.stats.anova_lm(smf.ols("y ~ block * a + a * b", frame).fit())
    table = fit.anova()
    close(table.loc[("block:a", "a"), ["df", "F", "p"]], whole.loc["a", ["df", "F", "PR(>F)"]])
    close(table.loc["Within"].loc[["b", "a:b"], "F"], within.loc[["b", "a:b"], "F"])
    assert "block:a" in repr(fit)
    for question in (lambda: fit.bse, lambda: fit.test("a"), lambda: fit.covariance):
        with pytest.raises(gf.NotEstimable, match="each stratum"):
            question()
    with pytest.raises(gf.InvalidData, match="not orthogonal"):
        gf.lm("y ~ a * b + Error(block / a)", frame.iloc[1:])


@pytest.mark.parametrize("dtype", [float, object])
@pytest.mark.parametrize(
    "X, y", [([[1, 0], [1, 1]], [1, 3]), ([[1], [1], [1]], [2, 2, 2]), ([[0], [0]], [1, 2]),
             ([[1, 2, 3]], [1]), ([[], []], [1, 2])]
)  # fmt: skip
def test_degenerate_fits_give_no_p_value_for_the_model(X, y, dtype):
    fit = gf.least_squares(np.array(X, dtype), np.array(y, dtype))
    assert np.isnan(fit.f_pvalue)
    assert fit.anova()["df"].iloc[-1] == fit.df_resid
    assert np.isnan(fit.cooks_distance).all()
    assert "error space" in fit.summary()
    assert fit.leverage.sum() == pytest.approx(fit.rank)


def test_a_hypothesis_in_whole_floats_keeps_an_exact_fit_exact():
    fit = gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4])
    assert str(fit.subject_to(np.array([0.0, 1.0])).estimate.to_sympy()) == "Matrix([[7/3, 0]])"


def test_the_textbook_formulas_follow_the_fit():
    X, y, options, _ = problem(0, "weights")
    assert "β̂ = (XᵀWX)⁻¹XᵀWy" in repr(gf.least_squares(X, y, **options).textbook())
    assert "β̂ = (XᵀX)⁻Xᵀy" in repr(gf.least_squares(np.c_[X, X], y).textbook())
    fit = gf.least_squares(X, np.c_[y, y**2])
    close(fit.experiment.design.to_numpy(), np.kron(fit.design_matrix, np.eye(2)))


@pytest.mark.parametrize("weights", [None, np.linspace(1, 2, 200)])
def test_arrays_and_an_experiment_give_one_kind_of_fit(weights):
    X, y = np.split(np.random.default_rng(0).normal(size=(200, 6)), [4], axis=1)
    quick = gf.least_squares(X, y, weights)
    inputs = (gf.Euclidean("V", 4) ** 200).vector(X)
    plain = gf.Experiment(inputs, gf.Euclidean("W", 2), weights).fit(y)
    for fit in (quick, pickle.loads(pickle.dumps(quick))):
        assert type(fit) is type(plain) is gf.Fit
        for name in NUMBERS.split():
            close(getattr(fit, name), getattr(plain, name))


def test_coefficients_on_a_subspace_refer_to_its_basis():
    U = gf.Euclidean("U", 3)
    plane = gf.span(U.vector([1, 1, 0]), U.vector([0, 1, 2]))
    X, y = [[1, 0], [1, 1], [1, 2], [2, 1]], [1, 2, 4, 3]
    fit, expected = gf.Experiment((plane**4).vector(X), gf.R).fit(y), gf.least_squares(X, y)
    close(fit.params, expected.params)
    close(fit.bse, expected.bse)
