"""Small inputs on which established libraries go wrong, in every interface."""

from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import gelfand as gf


def by_arrays(X, y, **options):
    return gf.least_squares(np.array(X, dtype=float), np.array(y, dtype=float), **options)


def by_exact_arrays(X, y, **options):
    return gf.least_squares(X, y, exact=True, **options)


def by_formula(X, y, **options):
    frame = pd.DataFrame(X).add_prefix("x").assign(y=y)
    return gf.lm("y ~ 0 + .", frame, **options)


def by_polars(X, y, **options):
    columns = {f"x{j}": list(column) for j, column in enumerate(zip(*X, strict=True))}
    return gf.least_squares(pl.DataFrame(columns), pl.Series("y", y, dtype=pl.Float64), **options)


@pytest.fixture(params=[by_arrays, by_exact_arrays, by_formula, by_polars])
def fit_of(request):
    return request.param


def with_ones(*columns):
    return [[1, *row] for row in zip(*columns, strict=True)]


def test_origin(fit_of):
    y = [1, 3, 2, 5, 4, 6]
    fit = fit_of(with_ones([1_800_000_000 + t for t in range(6)]), y)
    near = fit_of(with_ones(range(6)), y)
    assert fit.rank == 2
    assert np.asarray(fit.params)[1] == pytest.approx(31 / 35, rel=1e-15)
    assert_allclose(fit.anova(), near.anova(), rtol=1e-13)
    assert pytest.approx(near.fvalue, rel=1e-13) == fit.test([0, 1]).F
    for name in ("leverage", "studentized_residuals", "cooks_distance", "rsquared"):
        assert_allclose(getattr(fit, name), getattr(near, name), rtol=1e-12)
    assert_allclose(
        fit.predict(np.array([[1.0, 1_800_000_007]]), "prediction"),
        near.predict([[1, 7]], "prediction"),
        rtol=1e-13,
    )
    assert [space.dim for space in fit.decomposition().values()] == [1, 1, 4]


def test_units(fit_of):
    m = [k * 10**15 for k in (2, 5, 3, 9, 7, 4)]
    fit = fit_of(with_ones(m, [0.3, 0.1, 0.4, 0.1, 0.5, 0.9]), [5, 6, 7, 10, 12, 13])
    assert fit.rank == 3
    assert_allclose(np.asarray(fit.params) * [1, 1e15, 1], [0, 1, 10], atol=1e-13)


def test_estimability(fit_of):
    a = [1, 1, 1, 0, 0, 0]
    fit = fit_of(with_ones(a, [1 - k for k in a]), [9, 10, 11, 11, 10, 9])
    for numbers in (
        fit.params,
        fit.bse,
        fit.tvalues,
        fit.pvalues,
        fit.conf_int(),
        fit.cov_params(),
    ):
        assert np.isnan(np.asarray(numbers)).all()
    refused = [
        lambda: fit.estimate,
        lambda: fit.covariance,
        lambda: fit.predict([[1, 1, 0], [1, 1, 1]]),
        lambda: fit.test([0, 1, 0]),
        lambda: fit.contrast([0, 1, 0]),
    ]
    for question in refused:
        with pytest.raises(gf.NotEstimable, match="x2 = x0 − x1"):
            question()
    with pytest.raises(gf.NotEstimable, match="row 1"):
        fit.predict([[1, 1, 0], [1, 1, 1], [1, 0, 1]])
    assert "x2 = x0 − x1" in fit.summary()
    assert_allclose(fit.predict([[1, 1, 0], [1, 0, 1]]), [10, 10])
    assert_allclose(
        np.asarray(fit.contrast([0, 1, -1]))[0, :4], [0, (2 / 3) ** 0.5, 0, 1], atol=1e-15
    )
    assert fit.test([0, 1, -1]).p == pytest.approx(1)


def test_nested_factors():
    data = {"a": list("ppppqqqq"), "b": list("rrssttuu"), "y": [1.0, 2, 4, 6, 3, 5, 9, 8]}
    for formula in ("y ~ a + b", "y ~ a / b", "y ~ a + b %in% a"):
        table = gf.lm(formula, data).anova()
        assert list(table["df"]) == [1, 2, 4]
        assert_allclose(table["sum_sq"], [18, 32.5, 5])
    assert list(gf.lm("y ~ a + b", data).anova(2).index) == ["b", "Residuals"]


def test_comparing_models():
    data = dict(zip("yuvz", np.random.default_rng(0).normal(size=(4, 12)), strict=True))
    with pytest.raises(gf.InvalidData, match="not nested"):
        gf.compare(gf.lm("y ~ u", data), gf.lm("y ~ v + z", data))
    assert gf.compare(gf.lm("y ~ I(v / 3 - z)", data), gf.lm("y ~ v + z", data)).df == 1


def test_zero_weights(fit_of):
    fit = fit_of(with_ones(range(8)), [1, 3, 2, 5, 0, 0, 0, 0], weights=[1, 1, 1, 1, 0, 0, 0, 0])
    assert (fit.df_resid, fit.nobs) == (2, 4)
    assert_allclose(fit.bse**2, [0.945, 0.27])
    assert "4 trials of weight 0" in fit.summary()


def test_weighted_leverage(fit_of):
    fit = fit_of(with_ones([0, 1, 2, 4]), [1, 2, 2, 5], weights=[1, 4, 9, 16])
    assert_allclose(fit.leverage, np.array([74, 154, 162, 352]) / 371)


@pytest.mark.parametrize("dtype", ["int32", "int64", "uint32", "Int64", "int64[pyarrow]", object])
@pytest.mark.parametrize("power", ["I(x**4)", "I(x^4)", "I(x*x*x*x)", "x:I(x^3)", "np.power(x, 4)"])
def test_integer_overflow(dtype, power):
    k = np.arange(1, 8)
    frame = pd.DataFrame({"x": pd.Series(20_000 * k).astype(dtype), "y": k**4})
    assert gf.lm(f"y ~ 0 + {power}", frame).params.iloc[0] == pytest.approx(
        6.25e-18, rel=1e-14, abs=0
    )


def test_caret():
    data = {"x": np.arange(5), "y": 3 * np.arange(5) ** 2}
    assert_allclose(gf.lm("y ~ 0 + I(x^2)", data).params, [3])
    assert_allclose(gf.lm("y ~ 0 + I(-x^2 + 2*x^2)", data).params, [3])
    with pytest.raises(gf.InvalidData, match=r"I\(x\^2\)"):
        gf.lm("y ~ x^2", data)


def test_missing_value():
    x, y = np.arange(5.0), np.array([1, 3, np.nan, 5, 4])
    for weights in (None, [0, 1, 1, 1, 1]):
        with pytest.raises(gf.InvalidData, match="row 2"):
            gf.least_squares(np.c_[np.ones(5), x], y, weights)
    fit = gf.lm("y ~ x", pd.DataFrame({"x": x, "y": y}, index=list("abcde")))
    assert_allclose(fit.params, [1.65, 0.8])
    assert fit.dropped == ["c"]
    assert "Dropped 1 row with missing values: 'c'" in repr(fit)
    assert list(fit.resid.index) == list("abde")


@pytest.mark.parametrize("transform", ["center(x)", "I(x - mean(x))", "scale(x, scale = FALSE)"])
def test_missing_under_a_transform(transform):
    fit = gf.lm(f"y ~ {transform}", {"x": np.array([2, 4, np.nan, 9]), "y": [1, 2, 3, 5]})
    assert_allclose(fit.design_matrix.iloc[:, 1], [-3, -1, 4])
    assert_allclose(fit.predict({"x": [2.0]}), fit.fittedvalues.iloc[:1])


def test_row_labels():
    frame = pd.DataFrame(
        {"x": [0.0, 1, 2, 4], "y": [1.0, 3, 2, 6], "w": [1.0, 2, 3, 9]}, list("abcd")
    )
    X, other = frame[["x"]], frame.iloc[::-1]
    expected = by_arrays(X, frame.y, weights=frame.w.to_numpy()).params
    matrix = pd.DataFrame(np.diag(1 / frame.w), frame.index, frame.index).iloc[::-1, [1, 0, 3, 2]]
    for fit in (
        gf.least_squares(X, other.y, other.w),
        gf.least_squares(X, other.y, covariance=1 / other.w),
        gf.least_squares(X, other.y, covariance=matrix),
        gf.lm("y ~ 0 + x", frame, weights=other.w),
        gf.lm("y ~ 0 + x", frame, covariance=matrix),
        gf.lm("y ~ 0 + x", {"x": frame.x, "y": other.y, "w": other.w}, weights="w"),
    ):
        assert_allclose(fit.params, expected)
    with pytest.raises(gf.InvalidData, match="has the label 'a'"):
        gf.least_squares(X, frame.y.reset_index(drop=True))
    with pytest.raises(gf.InvalidData, match="labels repeat"):
        gf.lm("y ~ x", frame, weights=frame.w.set_axis(list("aabb")))


@pytest.mark.parametrize("term", ["g", "factor(g)", "C(g, contr.sum)", "relevel(g, ref = 'b')"])
def test_unseen_level(term):
    g = pd.Categorical(list("aabb"), categories=list("abc"))
    fit = gf.lm(f"y ~ {term}", {"g": g, "y": [1, 2, 3, 5]})
    assert_allclose(fit.predict({"g": ["a"]}), [1.5])
    for level in "cz":
        with pytest.raises(gf.InvalidData, match=f"level '{level}'"):
            fit.predict({"g": ["a", level]})


@pytest.mark.parametrize("formula", ["y ~ g", "y ~ 0 + g", "y ~ g - 1"])
def test_r_squared(formula):
    fit = gf.lm(formula, pd.DataFrame({"g": list("aabb"), "y": [10, 12, 11, 13]}))
    assert (fit.rsquared, fit.fvalue, fit.df_model) == pytest.approx((0.2, 0.5, 1))


def test_aliasing():
    rng = np.random.default_rng(0)
    X, y, w = rng.normal(size=(9, 2)), rng.normal(size=9), rng.uniform(1, 2, size=9)

    def fits(X, y, w):
        data = {"a": X[:, 0], "b": X[:, 1], "y": y, "w": w}
        return [
            gf.least_squares(X, y, w),
            gf.least_squares(X, y, covariance=w),
            gf.lm("y ~ a + offset(b)", data, weights="w"),
            gf.lm("y ~ a + b", data, covariance=w),
        ]

    expected, changed = fits(X.copy(), y.copy(), w.copy()), fits(X, y, w)
    X[:], y[:], w[:] = 1, 2, 3
    for fit, untouched in zip(changed, expected, strict=True):
        for name in (
            "params",
            "bse",
            "leverage",
            "cooks_distance",
            "resid",
            "standardized_residuals",
        ):
            scribbled = getattr(fit, name)
            scribbled[:] = 0
            assert_allclose(getattr(fit, name), getattr(untouched, name), rtol=0)


def test_complex_data():
    y = np.array([1j, -1j, 2j, -2j])
    with pytest.raises(gf.InvalidData, match="real"):
        gf.least_squares(np.ones((4, 1)), y)
    for column in (y, list(y)):
        with pytest.raises(gf.InvalidData, match="real"):
            gf.lm("y ~ 1", {"y": column})


def test_bad_covariance(fit_of):
    X, y = [[1]] * 3, [1, 2, 6]
    with pytest.raises(gf.InvalidData, match="not symmetric"):
        fit_of(X, y, covariance=np.triu(np.ones((3, 3))))
    for covariance in (np.diag([1, -1, 1]), np.diag([1, -1, 0]), [[0, 1, 0], [1, 0, 0], [0, 0, 0]]):
        with pytest.raises(gf.InvalidData, match="definite"):
            fit_of(X, y, covariance=covariance)


@pytest.mark.parametrize("covariance", [[0, 1, 1], np.diag([0.0, 1, 1])])
def test_singular_covariance(fit_of, covariance):
    fit = fit_of([[1]] * 3, [1, 2, 6], covariance=covariance)
    assert (*fit.params, *fit.bse, fit.rss, fit.df_resid) == (1, 0, 26, 2)
    assert np.isnan(np.asarray(fit.pvalues)).all()
    assert "constrain" in fit.summary()
    with pytest.raises(gf.InvalidData, match="two different values"):
        fit_of([[1]] * 3, [1, 2, 6], covariance=[0, 0, 1])


def test_large_integers_are_kept_or_refused():
    t, y = 2**60 + np.arange(6), np.array([1.0, 3, 2, 5, 4, 6])
    assert gf.lm("y ~ t", {"t": t, "y": y}).params["t"] == float(Fraction(31, 35))
    data = {"t": t, "y": y, "z": np.sqrt(y)}
    with pytest.raises(gf.InvalidData, match="lose digits"):
        gf.lm("y ~ t + z", data)
    assert gf.lm("y ~ I(t - min(t)) + z", data).rank == 3
