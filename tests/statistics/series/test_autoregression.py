from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from scipy.signal import lfilter
from statsmodels.tsa.api import VAR
from statsmodels.tsa.ar_model import AutoReg, ar_select_order
from statsmodels.tsa.stattools import acf, pacf

import gelfand as gf


@pytest.fixture
def series(rng):
    return 10 + lfilter([1], [1, -0.6, 0.3], rng.normal(size=500))


@pytest.fixture
def growth():
    macro = pd.DataFrame(gf.datasets.macro(), dtype=float)
    return np.log(macro[["gdp", "consumption", "cpi"]]).diff().dropna().reset_index(drop=True)


def criteria_by_definition(X, most, price):
    X = X.reshape(len(X), -1)
    (n, q), values = X[most:].shape, []
    for k in range(most + 1):
        A = np.hstack([np.ones((n, 1)), *(X[most - j : -j] for j in range(1, k + 1))])
        E = X[most:] - A @ np.linalg.lstsq(A, X[most:])[0]
        values.append(n * np.linalg.slogdet(E.T @ E / n)[1] + price * q * (1 + q * k))
    return np.array(values) - min(values)


@pytest.mark.parametrize(("name", "order"), [("ar_lh", 1), ("ar_lh_3", 3)])
def test_ar_ols(from_r, name, order):
    expected, frame = from_r(name)
    model = gf.autoregression(frame["lh"], order)
    assert model.order == expected["order"]
    assert_allclose(model.coefficients, expected["ar"], rtol=1e-11)
    # R divides by the number of trials, and gives the intercept of the centred series.
    share = model.fit.df_resid / model.fit.nobs
    assert_allclose(model.noise.to_numpy() * share, expected["var_pred"], rtol=1e-11)
    assert_allclose(model.standard_errors * share**0.5, expected["se_ar"], rtol=1e-11)
    centred = float(model.intercept) - expected["x_mean"] * (1 - model.coefficients.sum())
    assert_allclose(centred, expected["x_intercept"], rtol=1e-9)


@pytest.mark.parametrize("criterion", ["aic", "bic"])
def test_criteria_are_those_of_statsmodels(series, growth, criterion):
    scores = getattr(ar_select_order(series, 9, criterion), criterion)
    expected = np.array([scores[tuple(range(1, k + 1)) or 0] for k in range(10)])
    found = gf.autoregression(series, max_order=9, criterion=criterion).criteria
    assert_allclose(found, expected - expected.min(), atol=1e-8)
    expected = (len(growth) - 5) * np.array(VAR(growth).select_order(5).ics[criterion])
    found = gf.autoregression(growth, max_order=5, criterion=criterion).criteria
    assert_allclose(found, expected - expected.min(), atol=1e-8)


def test_an_early_outlier_does_not_raise_the_order(series):
    series[8] += 50
    assert gf.autoregression(series, criterion="bic").order == 2


def test_one_series_agrees_with_statsmodels(series):
    model, peer = gf.autoregression(series, 3), AutoReg(series, 3).fit()
    assert_allclose(model.fit.params, peer.params, rtol=1e-10)
    assert_allclose(model.forecast(6), peer.forecast(6), rtol=1e-10)
    assert_allclose(model.spectral_radius, 1 / np.abs(peer.roots).min())
    lower, upper = model.forecast_interval(6, alpha=0.1)
    errors = peer.get_prediction(500, 505).se_mean * np.sqrt(497 / 493)
    assert_allclose((upper - lower) / 2, stats.t.ppf(0.95, 493) * errors, rtol=1e-9)


def test_several_series_agree_with_statsmodels(growth):
    model, peer = gf.autoregression(growth, 2), VAR(growth).fit(2)
    assert_allclose(model.coefficients, peer.coefs, rtol=1e-9)
    assert_allclose([A.to_numpy() for A in model.maps], peer.coefs, rtol=1e-9)
    assert_allclose(model.intercept.to_numpy(), peer.intercept, rtol=1e-9)
    pd.testing.assert_frame_equal(model.fit.bse, peer.bse, rtol=1e-9)
    assert_allclose(model.noise.to_numpy(), peer.sigma_u, rtol=1e-9)
    assert_allclose(model.forecast(5), peer.forecast(growth.to_numpy(), 5), rtol=1e-9)
    covariances = [Sigma.to_numpy() for Sigma in model.forecast_covariances(5)]
    assert_allclose(covariances, peer.mse(5), rtol=1e-9)
    assert_allclose(model.spectral_radius, 1 / np.abs(peer.roots).min())
    assert model.is_stable


def test_order_selection_follows_its_definition(series, growth, rng):
    smooth = rng.normal(size=400).cumsum().cumsum().cumsum()
    for X, tolerance in ((series, 1e-8), (growth.to_numpy(), 1e-8), (smooth, 1e-4)):
        for criterion, price in (("aic", 2), ("bic", np.log(len(X) - 6))):
            model = gf.autoregression(X, max_order=6, criterion=criterion)
            assert_allclose(model.criteria, criteria_by_definition(X, 6, price), atol=tolerance)
    assert gf.autoregression(series, criterion="bic").order == 2


def test_origin_and_units_change_nothing(series):
    x = np.round(series * 1024) / 1024
    plain = gf.autoregression(x)
    for moved in (x + 2.0**36, x * 1e-100):
        model = gf.autoregression(moved)
        assert_allclose(model.coefficients, plain.coefficients, rtol=1e-9)
        assert_allclose(model.standard_errors, plain.standard_errors, rtol=1e-9)


def test_an_exact_recurrence_gets_its_own_order():
    wave = gf.autoregression(np.sin(np.arange(200) / 3))
    assert_allclose(wave.coefficients, [2 * np.cos(1 / 3), -1])
    assert not wave.is_stable
    assert gf.autoregression(np.arange(50) / 10).order == 1
    assert_allclose(gf.autoregression(np.full(50, 0.1)).forecast(2), [0.1, 0.1])


def test_exact_series_give_exact_maps():
    model = gf.autoregression([1, 3, 2, 5, 4, 6], 1)
    assert model.maps[0](1) == Fraction(3, 10)
    assert model.forecast(1)[0] == Fraction(49, 10)


def test_order_zero_is_the_mean(series):
    model = gf.autoregression(series, 0)
    assert model.coefficients.shape == (0,)
    assert model.is_stable
    assert_allclose(model.forecast(2), series.mean())
    assert_allclose(model.forecast_covariances(2)[1].to_numpy(), series.var(ddof=1))


def test_autocorrelations_agree_with_statsmodels(series):
    assert_allclose(gf.autocorrelation(series), acf(series)[1:], atol=1e-13)
    expected = pacf(series, 20, method="ywm")[1:]
    assert_allclose(gf.partial_autocorrelation(series + 1000, 20), expected, atol=1e-11)


def test_partial_autocorrelation_of_an_alternating_series():
    x = [1, -2, 2, -2, 2, -1]
    assert list(gf.partial_autocorrelation(x, 2)) == [Fraction(-8, 9), Fraction(-10, 17)]
    assert_allclose(gf.partial_autocorrelation(np.array(x), 2), [-8 / 9, -10 / 17])


@given(st.lists(st.integers(-5, 5), min_size=2, max_size=12).filter(lambda x: len(set(x)) > 1))
def test_floats_and_exact_numbers_give_the_same_cosines(x):
    for method in (gf.autocorrelation, gf.partial_autocorrelation):
        exact = np.asarray(method(x))
        assert_allclose(method(np.array(x)), exact, atol=1e-12)
        assert abs(exact).max() <= 1


def test_a_very_smooth_series_has_cosines_within_one():
    t = np.linspace(-9, 9, 400)
    assert np.abs(gf.partial_autocorrelation(t * np.exp(-t * t), 60)).max() <= 1


@pytest.mark.parametrize(("dtype", "origin"), [("f4", 1e5), ("f2", 10), ("f8", 1e14)])
def test_the_order_is_chosen_from_the_few_digits_that_a_series_has(rng, dtype, origin):
    x = lfilter([1], [1, -0.6, 0.3], rng.normal(size=400))
    coarse = (x + origin).astype(dtype)
    assert gf.autoregression(coarse).order == gf.autoregression(x).order >= 2


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("origin", [0, 1000])
def test_rounding_does_not_raise_the_order_of_a_recurrence(dtype, origin):
    assert gf.autoregression((np.sin(np.arange(300.0)) + origin).astype(dtype)).order == 2


def test_forecasts_beyond_the_range_of_floats_are_refused(rng):
    model = gf.autoregression(lfilter([1], [1, -1.5], rng.normal(size=40)), 1)
    for ahead in (lambda: model.forecast(5000), lambda: model.forecast_interval(1200)):
        with pytest.raises(gf.InvalidData, match="this far ahead"):
            ahead()


def test_forecast_covariances_of_an_exact_series_are_exact():
    model = gf.autoregression([3, 1, 4, 1, 5, 9, 2, 6], 1)
    (A,), Sigma = model.maps, model.noise
    assert model.forecast_covariances(2)[1] == Sigma + A @ Sigma @ A.dual


def test_a_named_series_names_its_coefficients(rng):
    model = gf.autoregression(pd.Series(rng.normal(size=30), name="rain"), criterion="BIC", order=1)
    assert list(model.fit.params.index) == ["const", "L1.rain"]
    with pytest.raises(gf.InvalidData, match="'aic' or 'bic'"):
        gf.autoregression(rng.normal(size=30), criterion=[])


def test_rounding_in_the_argument_of_a_long_sine_does_not_raise_the_order():
    assert gf.autoregression(np.sin(0.37 * np.arange(2000))).order == 2
