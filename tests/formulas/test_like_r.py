"""Everyday formulas of R's. The expected numbers were printed by R 4.2.2."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import gelfand as gf

LEVELS = ["lo", "mid", "hi"]
DATA = pd.DataFrame(
    {
        "y": [3.1, 4.7, 2.2, 8.9, 6.4, 5.5, 9.3, 7.1, 1.8, 6.6, 4.2, 8.4],
        "x": [1, 2.5, 3, 4, 5.5, 6, 7, 8.5, 9, 10, 11.5, 13],
        "k": [5, 3, 8, 6, 9, 4, 7, 12, 10, 11, 2, 6],
        "m": [2, None, 7, 1, None, 9, 4, 3, 8, None, 6, 5],
        "g": pd.Categorical([*LEVELS * 3, "lo", "hi", "hi"], LEVELS),
    }
)


@pytest.mark.parametrize(
    "terms, nobs, params",
    [
        ("I(2 * k %% 4) + I(x / k %/% 2)", 12, [4.7767432, 0.354327498, -0.0787220502]),
        ("I((2 * k) %% 5) + I(-k^2 %% 7)", 12, [2.42777778, 1.16984127, 0.173015873]),
        ("I(x * k %in% 3:6)", 12, [5.13633239, 0.247698539]),
        ("x + is.na(m)", 12, [4.20653595, 0.200653595, 0.489542484]),
        ("ifelse(is.na(m), 0, m)", 12, [6.83333333, -0.306666667]),
        ("ifelse(x < 3, 0, m)", 10, [6.56971904, -0.244120708]),
        ("ifelse(k > 10, NA, k)", 10, [5.94, -0.0816666667]),
        ("I(x > 5 | m > 5)", 11, [6, -0.277777778]),
        ("I(!(x > 5 & m > 5))", 10, [3.83333333, 2.40952381]),
        ("I(m %in% c(1, 2, 9))", 12, [5.63333333, 0.2]),
        ("ifelse(m > 4, 'a', 'b')", 9, [4.42, 2.68]),
        ("pmin(m, x, 6)", 9, [6.59121622, -0.252027027]),
        ("x * (k > 6)", 12, [4.71390821, 0.171488178, -1.31515821, 0.131011822]),
        ("(g == 'lo' | x > 9) + k", 12, [3.30781333, 2.38941333, 0.17072]),
        ("ordered(g)", 12, [5.82055556, -1.80665783, -0.301423321]),
        ("as.numeric(g)", 12, [8.36635514, -1.28785047]),
        ("factor(g, labels = c('a', 'b', 'b'))", 12, [6.975, -1.9375]),
        ("interaction(k > 6, x > 5)", 12, [5.56666667, -3.36666667, 0.466666667, 0.673333333]),
        ("cut(x, 3)", 12, [4.725, 1.295, 1.675]),
        ("cut(k, c(-Inf, 4, 8, Inf), right = FALSE)", 12, [4.45, 2.59, 0.37]),
        ("cut(x, c(1, 6, 13), include.lowest = TRUE)", 12, [5.13333333, 1.1]),
        ("ns(x, 3)", 12, [2.09929129, -0.42317124, 9.875892, 1.36323059]),
        ("ns(m, knots = 4)", 9, [7.0908481, -2.79391381, -4.18248013]),
    ],
)
@pytest.mark.parametrize("exact", [False, True])
def test_coefficients_and_dropped_rows(terms, nobs, params, exact):
    fit = gf.lm(f"y ~ {terms}", DATA, exact=exact)
    assert (fit.nobs, len(fit.dropped)) == (nobs, 12 - nobs)
    assert_allclose(fit.params, params, rtol=1e-8)
    new = DATA.iloc[[4, 2]]
    assert_allclose(fit.predict(new), fit.fittedvalues.reindex(new.index))


def test_a_minus_sign_applies_to_each_of_several_numbers():
    fit = gf.lm("y ~ I(-k %in% -c(3, 6))", DATA)
    assert_allclose(fit.design_matrix.iloc[:, 1], DATA.k.isin([3, 6]))


def test_a_natural_spline_goes_on_straight():
    found = gf.lm("y ~ ns(x, 3)", DATA).predict({"x": [-2, 5, 20]})
    assert_allclose(found, [-3.26821409, 7.089353039, 13.3400135], rtol=1e-8)


def test_summaries_come_from_the_fit_and_drop_no_row():
    fit = gf.lm("y ~ I(x - mean(m, na.rm = TRUE)) + I(k > quantile(k, 0.5))", DATA)
    assert_allclose(fit.params, gf.lm("y ~ I(x - 5) + I(k > 6.5)", DATA).params)
    assert_allclose(fit.predict(DATA[["x", "k"]].head(2)), fit.fittedvalues.head(2))


@pytest.mark.parametrize("terms", ["np.where(m > 4, 1, 0)", "m.astype('int')", "I(m^0 * m)"])
def test_no_other_function_makes_up_a_missing_value(terms):
    assert gf.lm(f"y ~ {terms}", DATA).dropped == [1, 4, 9]


@pytest.mark.parametrize(
    "terms, message",
    [
        ("I(log(x - 2) > 1)", "undefined in row 0"),
        ("cut(x, c(1, 6, 13))", "undefined in row 0"),
        ("as.numeric(factor(k))", "by position"),
        ("factor(g, labels = c('a', 'b'))", "one for each"),
        ("I(k == '5')", "with text"),
        ("I(k-1:12)", "cannot"),
        ("ns(x, knots = 20)", "inside the range"),
    ],
)
def test_what_has_no_clear_meaning_is_refused(terms, message):
    with pytest.raises(gf.InvalidData, match=message):
        gf.lm(f"y ~ {terms}", DATA)


def test_levels_are_numbers_as_they_print():
    for dose in ([0.1, 0.1 + 0.2, 0.3] * 4, np.float32([0.1, 0.3, 0.3] * 4)):
        data = DATA.assign(dose=dose)
        fit = gf.lm("y ~ factor(dose)", data)
        assert list(fit.params.index) == ["Intercept", "factor(dose)[T.0.3]"]
        assert_allclose(fit.predict({"dose": [0.1, 0.3]}), fit.fittedvalues.head(2))
        assert_allclose(gf.lm("y ~ I(dose > 0.1)", data).params, fit.params)


@pytest.mark.parametrize("terms", ["0 + {a} + {b}", "{a}:x + {b}:x", "{a}:h + {b}:h"])
@pytest.mark.parametrize("exact", [False, True])
def test_a_marginal_row_is_what_a_term_adds_to_the_others(terms, exact):
    rng = np.random.default_rng(0)
    data = {name: rng.choice(list("pqr"), 40) for name in "abh"}
    data |= {name: rng.integers(1, 9, 40) for name in "xy"}
    for a, b in [("a", "b"), ("b", "a"), ("a", "C(b, contr.sum)")]:
        formula = "y ~ " + terms.format(a=a, b=b)
        fit = gf.lm(formula, data, exact=exact)
        parts = fit.decomposition(2)
        for name, row in fit.anova(2).iloc[:-1].iterrows():
            dropped = gf.compare(gf.lm(f"{formula} - {name}", data), fit)
            assert (row["df"], parts[name].dim) == (dropped.df, dropped.df)
            assert row["F"] == pytest.approx(dropped.F)


def test_blocks_may_be_any_terms():
    data = DATA.assign(b=list("ppppqqqqrrrr"), v=list("aabb" * 3))
    written, nested = (gf.lm(f"y ~ v + Error({e})", data).anova() for e in ("b + b:v", "b / v"))
    pd.testing.assert_frame_equal(written, nested)


def test_new_data_in_every_form():
    fit = gf.lm("y ~ x", DATA)
    for new in (DATA.x.head(2), pl.Series("x", [1.0, 2.5]), [[1, 1], [1, 2.5]]):
        assert_allclose(fit.predict(new), fit.fittedvalues.head(2))
    for flat in ([1, 2.5], np.array([1, 2.5]), 3):
        with pytest.raises(gf.InvalidData, match="a frame or a dict"):
            fit.predict(flat)
    with pytest.raises(gf.InvalidData, match="a frame or a dict"):
        gf.lm("y ~ x + offset(k)", DATA).predict([[1, 2.5]])
    for both in (gf.lm("y ~ x + k", DATA), gf.least_squares(DATA[["x", "k"]], DATA.y)):
        expected = both.fittedvalues[[3, 11]]
        assert_allclose(both.predict({"k": 6, "x": [4, 13]}), expected)
        assert_allclose(both.predict(DATA.iloc[3]), expected[:1])
        assert_allclose(both.predict({"x": DATA.x, "k": DATA.k[::-1]}), both.fittedvalues)
        with pytest.raises(gf.InvalidData):
            both.predict({"k": [6, 7, 8], "x": [4, 13]})


def test_a_column_called_intercept_keeps_its_own_label():
    assert gf.lm("y ~ Intercept", DATA.assign(Intercept=DATA.x)).params.index.is_unique
