"""What a formula computes, and what it then does with new rows. R's numbers are from R 4.2.2."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gelfand as gf

DATA = pd.DataFrame(
    {
        "x": [1.0, 2, 3, 4, 5, 6, 7, 8],
        "z": [30.0, 10, 40, 10, 50, 90, 20, 60],
        "m": [2, None, 7, 1, 4, 9, 4, 3],
        "g": pd.Categorical(list("cabcabca"), list("cuab")),
        "b": [True, False, False, True, True, False, True, False],
        "y": [14.1, 13.2, 17.3, 14.8, 20.4, 24.7, 19.1, 23.9],
    }
)
x, z, m, b = (DATA[name].to_numpy() for name in "xzmb")


def design(terms, data=DATA, **options):
    return gf.lm(f"y ~ 0 + {terms}", data, **options).design_matrix.to_numpy()


@pytest.mark.parametrize(
    "terms, names",
    [
        ("x + (-1)", "x"),
        ("(x + z - 1)", "x z"),
        ("(0 + x + z)^2", "x z x:z"),
        ("(x - 1) * z", "x z x:z"),
        ("0 + (x + 1)", "Intercept x"),
        ("x - (z - 1)", "Intercept x"),
        ("x - (z + 1)", "x"),
        ("x - 0", "Intercept x"),
        ("x - -z", "Intercept x"),
        ("(1 + x):z", "Intercept x:z"),
        ("(x + z) / m", "Intercept x z x:z:m"),
        ("x * z %in% m", "Intercept x z:m x:z:m"),
        ("(x + z + m)**3 - x:z", "Intercept x z m x:m z:m x:z:m"),
    ],
)
def test_terms(terms, names):
    assert list(gf.lm(f"y ~ {terms}", DATA).params.index) == names.split()


def test_a_response_is_not_in_the_dot_however_it_is_written():
    assert list(gf.lm("y.round() ~ .", DATA[["x", "y"]]).params.index) == ["Intercept", "x"]


def standard(v):
    return (v - np.nanmean(v)) / np.nanstd(v, ddof=1)


@pytest.mark.parametrize(
    "terms, columns",
    [
        ("scale(cbind(x, z))", [standard(x), standard(z)]),
        ("scale(cbind(x, m))", [np.delete(standard(x), 1), np.delete(standard(m), 1)]),
        ("scale(cbind(x, z), c(1, 10), c(2, 5))", [(x - 1) / 2, (z - 10) / 5]),
        ("center(cbind(x, z))", [x - 4.5, z - 38.75]),
        ("I(cbind(x, z) / x)", [x / x, z / x]),
        ("pmin(cbind(x, z), 9 - x)", [np.minimum(x, 9 - x), 9 - x]),
        ("cbind(1, x)", [x / x, x]),
        ("I(x - min(x, 0))", [x]),
        ("I(x / max(x, z))", [x / 90]),
        ("I(x * sum(x, 1, c(1, 2)))", [x * 40]),
        ("floor(log(10^x, 10))", [x]),
        ("ceiling(log(2^(x + 24), 2))", [x + 24]),
        ("as.numeric(m %in% c(2, NA))", [x <= 2]),
        ("as.numeric(b %in% 1)", [b]),
        ("as.numeric(x %in% m)", [np.isin(x, m)]),
        ("as.numeric(g)", [[1, 3, 4, 1, 3, 4, 1, 3]]),
        ("as.numeric(factor(g))", [[1, 2, 3, 1, 2, 3, 1, 2]]),
        ("ifelse(x > 4, b, FALSE)", [~(b & (x > 4)), b & (x > 4)]),
        ("as.character(ifelse(b, 4, 10))", [~b, b]),
    ],
)
@pytest.mark.parametrize("exact", [False, True])
def test_columns_as_in_r(terms, columns, exact):
    fit = gf.lm(f"y ~ 0 + {terms}", DATA, exact=exact)
    assert_allclose(fit.design_matrix, np.column_stack(columns), rtol=1e-14)
    assert_allclose(fit.predict(DATA.iloc[[6, 2]]), fit.fittedvalues[[6, 2]])


def test_rounding_to_decimals_as_in_r():
    data = {"x": [0.15, 0.25, 0.35, 0.45, 0.65, -4.35, 2.5, 1e300], "y": DATA.y}
    rounded = [0.1, 0.2, 0.3, 0.4, 0.7, -4.3, 2.5, 1e300]
    assert_array_equal(design("round(x, 1)", data).ravel(), rounded)
    assert_array_equal(design("round(5 * x, -1)").ravel(), [0, 10, 20, 20, 20, 30, 40, 40])


def test_an_ordered_factor_keeps_its_polynomials():
    assert_allclose(*(gf.lm(f"y ~ {f}", DATA).params for f in ("C(ordered(g))", "ordered(g)")))


@pytest.mark.parametrize(
    "terms, predicted",
    [
        ("bs(x, knots = c(6, 3))", [6.865791757, 19.30279412, 99.30208583]),
        ("bs(x, knots = 4.5)", [18.08249791, 19.06365946, 26.13916695]),
        ("bs(x, df = 4, degree = 2)", [14.90001891, 18.68346591, 20.75848243]),
        ("bs(x, knots = c(4, 4))", [9.018959943, 19.44060984, 36.59864379]),
        ("ns(x, knots = c(6, 3))", [13.79888468, 18.60078363, 22.11725627]),
    ],
)
def test_splines_go_on_beyond_the_data_as_in_r(terms, predicted):
    assert_allclose(gf.lm(f"y ~ {terms}", DATA).predict({"x": [0, 4.5, 10]}), predicted, rtol=1e-8)


@pytest.mark.parametrize(
    "terms, message",
    [
        ("x - offset(z)", "be added with"),
        ("1 / x", "inside I"),
        ("I(x * c(1, 2))", "with a list"),
        ("I(x + 1:8)", "with a list"),
        ("I(g == c('a', 'b'))", "%in%"),
        ("I(cbind(x, z) * c(1, 2))", "with a list"),
        ("I(b == 'TRUE')", "with text"),
        ("I(b %in% 'TRUE')", "with text"),
        ("I(x %in% 1:2^2)", "cannot read"),
        ("I(x - mean(x, 0))", "argument"),
        ("I(x / var(cbind(x, z)))", "one column"),
        ("I(z %/% (x - 1) > 2)", "undefined in row 0"),
        ("ifelse(mean(x) > 0, x, z)", "each row"),
        ("poly(cbind(x, z), 2)", "single columns"),
        ("scale(x, z)", "one number for each column"),
        ("scale(x, scale = 0)", "no scale can be 0"),
        ("as.numeric(factor(b))", "by position"),
        ("as.numeric(interaction(g, b))", "by position"),
        ("bs(x, knots = c(3, 9))", "inside the range"),
        ("bs(pmax(x, 5), df = 5)", "inside the range"),
        ("factor(C(g, contr.sum))", "outermost"),
        ("bs(x, df = 2)", "from 3 up"),
        ("np.sqrt(x, z)", "takes 1 argument"),
    ],
)
def test_what_r_would_recycle_or_read_otherwise_is_refused(terms, message):
    with pytest.raises(gf.InvalidData, match=message):
        gf.lm(f"y ~ {terms}", DATA)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"context": np.log}, "context must be a dict"),
        ({"exact": "no"}, "True or False"),
        ({"weights": "cbind(x, z)"}, "single column"),
    ],
)
def test_careless_arguments(options, message):
    with pytest.raises(gf.InvalidData, match=message):
        gf.lm("y ~ x", DATA, **options)


# Functions from outside

CONTEXT = {
    "zscore": lambda v: (v - v.mean()) / v.std(),
    "lag": lambda v: pd.Series(v).shift(),
    "winsorized": lambda v: np.minimum(v, np.quantile(v, 0.8)),
    "season": lambda v: np.arange(len(v)) % 2,
    "halves": lambda v: pd.qcut(v, 2),
    "bins": lambda v: pd.cut(v, [0, 35, 100]),
    "squares": lambda v: [t * t for t in v],
    "upper": lambda names: np.array([name.upper() for name in names]),
    "knots": np.array([6.0, 3]),
    "w": z,
    "block": np.c_[x, z],
}


@pytest.mark.parametrize(
    "term",
    [
        *(f"{name}(z)" for name in ("zscore", "lag", "winsorized", "season", "halves")),
        *(f"np.{name}(z)" for name in ("cumsum", "sort", "flip", "maximum.accumulate")),
        *("z.cumsum()", "log(np.cumsum(z))", "np.arange(8)", "w", "block", "offset(lag(z))"),
    ],
)
def test_a_function_of_a_whole_column_does_not_predict(term):
    fit = gf.lm(f"y ~ {term}", DATA, context=CONTEXT)
    for rows in ([5, 2], [5, 0, 2], [5, 5, 5, 1, 0, 2, 2, 3]):
        with pytest.raises(gf.InvalidData, match=r"other rows|each row of the fit"):
            fit.predict(DATA.iloc[rows])


@pytest.mark.parametrize(
    "term",
    [
        *("bins(z)", "squares(z)", "upper(g)", "bs(x, knots = knots)", "z.round(-1)"),
        *("np.where(m > 3, x, z)", "np.column_stack([x, z])", "np.clip(z, 20, np.max(z) / 2)"),
        *("I(z / z.size - z.mean())", "I(x * np.sum(np.quantile(z, c(0.2, 0.4))))"),
    ],
)
def test_a_function_of_each_row_predicts_the_fitted_value(term):
    fit = gf.lm(f"y ~ {term}", DATA, context=CONTEXT)
    for rows in ([5], [7, 1, 2], range(7, -1, -1)):
        assert_allclose(fit.predict(DATA.iloc[rows]), fit.fittedvalues.reindex(rows))


def test_a_row_without_a_lag_is_missing_but_one_without_a_logarithm_is_an_error():
    fit = gf.lm("y ~ log(lag(x))", DATA, context=CONTEXT)
    assert fit.dropped == [0]
    assert_allclose(fit.design_matrix.iloc[:, 1], np.log(x[:-1]))
    for term in ("np.log(x - 2.5)", "np.arccosh(x - 2)", "squares(log(x - 2.5))"):
        with pytest.raises(gf.InvalidData, match="undefined in row 0, 1"):
            gf.lm(f"y ~ {term}", DATA, context=CONTEXT)


def test_a_function_cannot_change_the_data():
    data = {"z": z.copy(), "y": DATA.y}
    found = design("z + f(z)", data, context={"f": lambda v: np.sqrt(v, out=v)})
    assert_array_equal(found, np.c_[z, np.sqrt(z)])
    assert_array_equal(data["z"], z)


# Rounding

u, v, noise = np.random.default_rng(0).uniform(size=(3, 48)).round(3)
SUMS = pd.DataFrame(
    {"t": np.arange(48.0), "u": u, "v": v, "s": (u + v).round(3), "F": u * 1.8 + 32, "y": noise}
).assign(
    p=u / (u + v),
    q=v / (u + v),
    tenth=0.1,
    u32=np.float32(u),
    v32=np.float32(v),
    s32=np.float32(u) + np.float32(v),
)


@pytest.mark.parametrize(
    "term",
    [
        *("sin(pi * t)", "np.sin(np.pi * t)", "tan(pi * t)", "cos(pi * t + pi / 2)"),
        *("sin(pi * t / 2):cos(pi * t / 2)", "sin(pi * cbind(t, 2 * t))", "sign(sin(pi * t))"),
        *("I(u + v - s)", "I(u32 + v32 - s32)", "I((F - 32) / 1.8 - u)", "I(1e20 * (s - u - v))"),
        *("center(tenth)", "center(p + q)", "I(tenth - mean(tenth))", "I(scale(u) - scale(F))"),
        *("log(p + q)", "I(sin(u)^2 + cos(u)^2 - 1)", "I(exp(log(F)) - F)"),
        *("I((t * 0.1) %% 0.1)", "I((t * 0.1) %/% 0.1 - t)"),
    ],
)
def test_what_is_only_rounding_is_zero(term):
    fit = gf.lm(f"y ~ u + {term}", SUMS)
    assert fit.rank == 2
    assert not fit.design_matrix.to_numpy()[:, 2:].any()
    assert_allclose(fit.predict(SUMS.tail(1)), fit.fittedvalues.tail(1))


@pytest.mark.parametrize(
    "term", ["scale(p + q)", "poly(p + q)", "ns(p + q)", "tan(pi * t / 2)", "I(1 / sin(pi * t))"]
)
def test_rounding_is_not_blown_up_to_a_regressor(term):
    with pytest.raises(gf.InvalidData, match=r"constant|distinct|vary|infinite"):
        gf.lm(f"y ~ {term}", SUMS)


def test_small_units_and_close_times_stay():
    assert_array_equal(design("I(u * 1e-15)", SUMS).ravel(), u * 1e-15)
    assert_array_equal(design("I(u * 1e-200 - v * 1e-200)", SUMS).ravel(), u * 1e-200 - v * 1e-200)
    assert_array_equal(design("sin(u * 1e-30)", SUMS).ravel(), u * 1e-30)
    for t in (9e15 + SUMS.t, 1.7e9 + 1e-6 * SUMS.t):  # whole ticks, and microseconds in seconds
        assert_array_equal(design("I(t - min(t))", SUMS.assign(t=t)).ravel(), t - t[0])
