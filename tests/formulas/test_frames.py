"""Formulas as R users write them, and data as people hold them."""

import datetime
import pickle
import subprocess
import sys
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import gelfand as gf

rng = np.random.default_rng(0)
x, z, y = rng.uniform(1, 5, size=(3, 24))
g, k = np.array(list("abc") * 8), np.repeat([4, 6, 8, 10], 6)
FRAME = pd.DataFrame({"x": x, "z": z, "y": y, "g": g, "k": k})
ONE = np.ones(24)


@pytest.mark.parametrize(
    "terms, columns",
    [
        ("log(x) + sqrt(z)", [ONE, np.log(x), np.sqrt(z)]),
        ("log(x, base = 2) - 1", [np.log2(x)]),
        ("-1 + np.exp(x) + {x / z}", [np.exp(x), x / z]),
        ("poly(x, 2, raw = TRUE)", [ONE, x, x**2]),
        ("poly(x, degree=2, raw=T) + 0", [x, x**2]),
        ("scale(x)", [ONE, (x - x.mean()) / x.std(ddof=1)]),
        ("I((x - x.mean()) / sd(x))", [ONE, (x - x.mean()) / x.std(ddof=1)]),
        ('relevel(g, ref = "c")', [ONE, g == "a", g == "b"]),
        ("relevel(factor(k), '8')", [ONE, k == 4, k == 6, k == 10]),
        ("C(g, Treatment('b'))", [ONE, g == "a", g == "c"]),
        ("C(g, Sum)", [ONE, 1.0 * (g == "a") - (g == "c"), 1.0 * (g == "b") - (g == "c")]),
        ("as.factor(k)", [ONE, k == 6, k == 8, k == 10]),
        ("factor(g, levels = c('c', 'b', 'a'))", [ONE, g == "b", g == "a"]),
        ("(x + z + k)^2", [ONE, x, z, k, x * z, x * k, z * k]),
        ("x * z - z", [ONE, x, x * z]),
        ("0 + g / x", [g == "a", g == "b", g == "c", *((g == level) * x for level in "abc")]),
        ("x %in% g", [ONE, *((g == level) * x for level in "abc")]),
        (". - g - k", [ONE, x, z]),
        ("(. - g - k)^2", [ONE, x, z, x * z]),
        ("I(x > 2 & !(g == 'a'))", [ONE, (x > 2) & (g != "a")]),
        ("I(g %in% c('a', 'c')) + I(k %% 4)", [ONE, g != "b", k % 4]),
        ("I((x > 2) + (z > 2))", [ONE, 1.0 * (x > 2) + (z > 2)]),
        ("ifelse(x > 3, x, 0) + pmax(z - 2, 0)", [ONE, x * (x > 3), np.maximum(z - 2, 0)]),
        ("I(x^0.5) + I(x ^ .5) + I(1e-1 * z)", [ONE, x**0.5, z / 10]),
        ("1", [ONE]),
    ],
)
@pytest.mark.parametrize("exact", [False, True])
def test_spellings(terms, columns, exact):
    fit = gf.lm(f"y ~ {terms}", FRAME, exact=exact)
    assert_allclose(fit.design_matrix, np.column_stack(columns), atol=1e-13)
    assert_allclose(fit.predict(FRAME.tail(2)), fit.fittedvalues.tail(2))


@pytest.mark.parametrize(
    "terms", ["poly(x, 3)", "bs(x, df = 5)", "cr(x, df=4) - 1", "g * center(x)"]
)
def test_new_data_go_through_what_the_fit_learned(terms):
    fit = pickle.loads(pickle.dumps(gf.lm(f"y ~ {terms}", FRAME)))
    assert_allclose(fit.predict(pl.from_pandas(FRAME.head(2))), fit.fittedvalues.head(2))
    assert_allclose(fit.predict({"x": x[0], "g": "a"}), fit.fittedvalues.head(1))
    gappy = fit.predict(FRAME.head(2).assign(x=[np.nan, x[1]]), "confidence")
    assert gappy.iloc[0].isna().all()
    assert gappy["fit"][1] == pytest.approx(fit.fittedvalues[1])


@pytest.mark.parametrize(
    "response, values", [("log(y)", np.log(y)), ("1 / y", 1 / y), ("y - z", y - z), ("y^2", y**2)]
)
def test_the_response_is_an_expression(response, values):
    assert_allclose(gf.lm(f"{response} ~ x", FRAME).observed, values)


def test_offsets_and_weights_by_name():
    fit = gf.lm("y ~ x + offset(log(z)) + offset(k)", FRAME, weights="1 / z^2")
    plain = gf.least_squares(np.c_[ONE, x], y - np.log(z) - k, 1 / z**2)
    assert_allclose(fit.params, plain.params)
    assert_allclose(fit.fitted, np.asarray(plain.fitted) + np.log(z) + k)
    assert_allclose(fit.predict(FRAME), fit.fitted)
    assert_allclose(fit.anova(), plain.anova())
    assert gf.lm("y ~ x", FRAME.assign(w=[None, 0] + [1] * 22), "w").nobs == 22
    assert gf.lm("y ~ f(x, d)", FRAME, context={"f": np.power, "d": 2}).rank == 2


@pytest.mark.parametrize(
    "name, spelling",
    [(name, name) for name in ("yield", "class", "lambda", "None", "a.b", "Acid.Conc.", "np.x")]
    + [(name, name) for name in ("größe", "温度", "µg", "C", "log", "T", "v0")]
    + [(" x ", "x"), (" x ", "` x `"), ("Residuals", "Residuals")]
    + [(name, f"`{name}`") for name in ("unit price", "a:b", "2024", "x^2", "it's (%)", "a~b")]
    + [("cafe\u0301", "café"), ("unit price", "Q('unit price')"), (0, "`0`")],
)  # fmt: skip
def test_any_column_name_works_alone_and_inside_a_call(name, spelling):
    frame = pd.DataFrame({name: x, "y": y})
    expected = gf.least_squares(np.c_[ONE, x, np.log(x)], y).params
    for formula in (f"y ~ {spelling} + log({spelling})", f"y ~ . + log({spelling})"):
        fit = gf.lm(formula, frame)
        assert_allclose(fit.params, expected)
        assert list(fit.anova()["df"]) == [1, 1, 21]
        assert_allclose(fit.predict(frame), fit.fitted)
    assert gf.lm(f"log({spelling}) ~ .", frame).rank == 2


@pytest.mark.parametrize(
    "formula, message",
    [
        ("y ~ X", "no column 'X'. Did you mean 'x'"),
        ("y ~ log(q)", "no column 'q'"),
        ("y x", "response ~ terms"),
        ("~ x", "response ~ terms"),
        ("y ~ x +", "cannot read"),
        ("y ~ (x", "cannot read"),
        ("y ~ log(x", "cannot read"),
        ("y ~ x z", "backticks"),
        ("y ~ d$x", "cannot read"),
        ("y ~ 2 * x", "cannot read|number"),
        ("y ~ x + (1 | g)", "random effects"),
        ("y ~ as.roman(k)", "no function as.roman"),
        ("y ~ log(x - 2)", "undefined in row"),
        ("y ~ I(1 / (k - 4))", "infinite or undefined in row 0"),
        ("y ~ log(g)", "needs numbers"),
        ("g ~ x", "g as a response"),
        ("y ~ y + x", "also on the right"),
        ("y ~ poly(k, 4)", "4 distinct values"),
        ("y ~ poly(x, z)", "one variable"),
        ("y ~ relevel(g, 'q')", "not one of the levels"),
        ("y ~ x:offset(z)", "stand alone"),
        ("y ~ mean(x)", "each row"),
        ("y ~ factor(k > 0)", "only the level"),
        ("y ~ g + Error(k)", r"factor\(k\)"),
        ("y ~ I(x.__class__)", "no function, column or attribute"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(formula, message):
    with pytest.raises(gf.InvalidData, match=message):
        gf.lm(formula, FRAME)


def test_a_model_beyond_the_limits_is_refused():
    wide = pd.DataFrame(rng.normal(size=(3, 60))).add_prefix("x")
    with pytest.raises(gf.TooLarge):
        gf.lm("x0 ~ .^9", wide)
    with pytest.raises(gf.TooLarge, match="identifier"):
        gf.lm("y ~ factor(name)", {"y": np.zeros(30_000), "name": [f"n{i}" for i in range(30_000)]})


WHOLE = [3, 120, None, 7, 100, 64, 1]
DAYS = [None if n is None else datetime.date(1970, 1, 1) + datetime.timedelta(n) for n in WHOLE]
SPANS = [None if n is None else datetime.timedelta(n) for n in WHOLE]
DECIMALS = [None if n is None else Decimal(n) for n in WHOLE]
OUTPUTS = np.array([1.0, 4, 2, 2, 7, 3, 5])
NUMBERS = [
    *(pd.Series(WHOLE, dtype=t) for t in ("Int8", "UInt8", "Float32", "int8[pyarrow]", object)),
    *(pl.Series(WHOLE, dtype=t) for t in (pl.Int8, pl.UInt64, pl.Int128, pl.Float32)),
    *(kind(values) for values in (DAYS, SPANS, DECIMALS) for kind in (list, pd.Series, pl.Series)),
    pd.Series(pd.to_datetime(DAYS)),
    pd.Series(pd.to_datetime(DAYS, utc=True)),
    pd.Series(DAYS, dtype="date32[pyarrow]"),
    pd.Series(pd.to_datetime(DAYS).to_period("D")),
    pl.Series(DAYS).cast(pl.Datetime("ms")),
    pd.Series(np.array(WHOLE, dtype=float), dtype="Sparse[float]"),
    np.ma.masked_equal([n or 0 for n in WHOLE], 0).astype(np.int8),
]


@pytest.mark.parametrize("column", NUMBERS)
@pytest.mark.parametrize("exact", [False, True])
def test_numbers_of_every_type_give_the_same_fit(column, exact):
    clean = gf.lm("y ~ x + I(x * x)", {"x": np.array(WHOLE, dtype=float), "y": OUTPUTS})
    fit = gf.lm("y ~ x + I(x * x)", {"x": column, "y": OUTPUTS}, exact=exact)
    assert fit.dropped == [2]
    assert_allclose(fit.params, clean.params, rtol=1e-13)
    assert_allclose(fit.predict({"x": column}).dropna(), clean.fitted)


TEXT = ["é", "b", None, "b", "a a", "e\u0301", "a a"]
TRUTHS = [True, False, None, False, False, True, True]


@pytest.mark.parametrize(
    "column",
    [TEXT, *(pd.Series(TEXT, dtype=t) for t in (object, "string", "category", "string[pyarrow]"))]
    + [
        pl.Series(TEXT, dtype=t)
        for t in (pl.String, pl.Categorical, pl.Enum(["a a", "b", "é", "e\u0301", "q"]))
    ],
)
def test_labels_of_every_type_give_the_same_fit(column):
    fit = gf.lm("y ~ g", {"g": column, "y": OUTPUTS})
    assert fit.params.to_dict() == pytest.approx({"Intercept": 6, "g[T.b]": -3, "g[T.é]": -4})


@pytest.mark.parametrize(
    "column", [TRUTHS, pd.Series(TRUTHS), pd.Series(TRUTHS, dtype="boolean"), pl.Series(TRUTHS)]
)
def test_booleans(column):
    fit = gf.lm("y ~ b", {"b": column, "y": OUTPUTS})
    assert fit.params.to_dict() == pytest.approx({"Intercept": 13 / 3, "b": -4 / 3})
    assert_allclose(fit.predict({"b": [1, 0]}), fit.predict({"b": [True, False]}))


def test_times_are_counted_in_seconds_and_lose_nothing():
    stamps = pd.date_range("2027-01-15 08:00", periods=6, freq="s", tz="Europe/Paris")
    clock = [stamp.time() for stamp in stamps]
    for column in (
        stamps,
        pd.Series(stamps),
        pl.Series(stamps),
        list(stamps),
        clock,
        pl.Series(clock),
    ):
        fit = gf.lm("y ~ t", {"t": column, "y": [1.0, 3, 2, 5, 4, 6]})
        assert fit.params["t"] == pytest.approx(31 / 35, rel=1e-14)
        assert "counted in seconds" in fit.summary()


@pytest.mark.parametrize(
    "values, named",
    [
        (["1,5", "2,25", "3,5", "4,0"], "'1,5'"),
        (["1.5", "n/a", "3.5", "4"], "'n/a'"),
        ([1.5, "n/a", 3.5, 4], "'n/a'"),
        (["1.5", "2", "3.5", "4"], "'1.5'"),
        (["$1,200", "$900", "$1,500", "$20"], r"'\$1,200'"),
        (["12%", "15%", "3%", "9%"], "'12%'"),
        (["2020-01-01", "2020-01-02", "2020-01-03", "2020-01-05"], "'2020-01-01'"),
        (["ctrl", "Ctrl", "trt", "trt"], "'Ctrl', 'ctrl'"),
        (["no drug", "no  drug", "trt", "trt"], "'no  drug', 'no drug'"),
        (["ctrl", "ctrl.", "trt", "trt"], "'ctrl', 'ctrl.'"),
        (["0", "1"] * 8 + ["n/a", "?"], "'n/a'"),
        ([f"{k} kg" for k in range(12)] * 2, "'0 kg'"),
        ([f"Jan {k}, 2020" for k in range(1, 21)], "'Jan 1, 2020'"),
        (["ctrl", " ", "trt", "trt"], "blank"),
    ],
)
def test_doubtful_text_is_not_made_a_factor_unasked(values, named):
    frame = pd.DataFrame({"dose": values, "y": y[: len(values)]})
    for data in (frame, pl.DataFrame(frame.astype({"dose": str}).to_dict("list"))):
        with pytest.raises(gf.InvalidData, match=f"column 'dose'.*{named}"):
            gf.lm("y ~ dose", data)
        assert gf.lm("y ~ factor(dose)", data).rank == len(set(values))


def test_short_floats_are_dependent_to_their_own_precision():
    a, b = x.astype(np.float32), z.astype(np.float32)
    data = {"a": a, "b": b, "c": a / 3 + b, "t": 1.8e9 + np.arange(24.0), "y": y}
    for options in ({}, {"weights": k}, {"covariance": k}, {"covariance": np.diag(k)}):
        fit = gf.lm("y ~ a + b + c + t", data, **options)
        assert list(fit.params.isna()) == [False, True, True, True, False]
        assert list(fit.anova(2)["df"]) == [1, 20]
        assert pytest.approx(fit.tvalues["t"] ** 2, rel=1e-5) == fit.test("t").F


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("by_formula", [False, True])
def test_each_column_of_a_frame_has_its_own_precision(kind, by_formula):
    a, b, t = x.astype(np.float32), z.astype(np.float32), 1.8e9 + np.arange(24.0)

    def fit_of(columns):
        if by_formula:
            return gf.lm("y ~ 0 + .", kind({**columns, "y": y}))
        return gf.least_squares(kind(columns), y)

    free = {"one": np.ones(24, dtype=int), "a": a, "b": b, "t": t}
    expected = gf.least_squares(np.c_[ONE, a, b, t - t[0]], y)
    assert_allclose(fit_of(free).params.iloc[1:], expected.params[1:])
    tied = free | {"c": a / 3 + b, "u": t + 5}
    fit = fit_of(tied)
    assert fit.rank == 4
    assert_allclose(fit.predict(kind(tied)), expected.fitted, rtol=1e-5)
    assert_allclose(fit.contrast({"a": 1, "c": 1 / 3})["estimate"], expected.params[1], rtol=1e-5)
    for moved in ({"u": t + 6}, {"c": a / 3 + b + np.float32(0.001)}):
        with pytest.raises(gf.NotEstimable):
            fit.predict(kind(tied | moved))


def test_a_factor_of_short_floats_is_exact():
    data = FRAME.assign(k=k.astype(np.float32), t=1.8e9 + np.arange(24.0))
    assert gf.lm("y ~ factor(k) * t", data).rank == 8


def test_exact_data_stay_exact():
    fit = gf.lm(
        "y ~ I(x / 3)", {"x": [0, 1, 2], "y": [Decimal("0.1"), Decimal("0.2"), Decimal("0.4")]}
    )
    assert str(fit.estimate.to_sympy()) == "Matrix([[1/12, 9/20]])"


def test_least_squares_keeps_labels_and_predicts_by_name():
    for frame in (FRAME, pl.from_pandas(FRAME)):
        fit = gf.least_squares(frame[["x", "z"]], frame[["y", "k"]])
        assert (list(fit.params.index), list(fit.params.columns)) == (["x", "z"], ["y", "k"])
        assert_allclose(fit.predict(frame[["g", "z", "x"]]), fit.fitted)
        with pytest.raises(gf.InvalidData, match="lack 'z'"):
            fit.predict(frame[["x"]])
    line = gf.least_squares(FRAME.x, FRAME.y)
    assert line.predict(FRAME.x.tail(2)).to_dict() == pytest.approx(
        line.fittedvalues.tail(2).to_dict()
    )
    assert_allclose(line.predict({"x": x[:2]}), line.fittedvalues.head(2))


def test_names_stay_text():
    name = r"<script>$\alpha$ & {x}</script>"
    fit = gf.lm("y ~ .", {name: [f"<b>{level}" for level in g], "y": y})
    for page in (fit._repr_html_(), fit.decomposition()._repr_html_()):
        assert "<script>" not in page
        assert "<b>" not in page
        assert "&lt;script&gt;" in page
    assert page.count("<table>") == 1
    assert fit._repr_html_().index("error space") < fit._repr_html_().index("Intercept")
    for latex in (fit.estimate._repr_latex_(), fit.textbook()._repr_latex_()):
        assert r"\alpha" not in latex


def test_no_step_needs_n_by_n_memory():
    n, rng = 20_000, np.random.default_rng(1)
    data = {"x": rng.normal(size=n), "y": rng.normal(size=n), "g": np.tile(list("abcd"), n // 4)}
    data["block"] = np.repeat(list("vwxyz"), n // 5)
    gf.lm("y ~ x", FRAME).anova()
    tracemalloc.start()
    fit = gf.lm("y ~ x + g", data, covariance=np.r_[rng.uniform(1, 2, n)])
    assert len(fit.cooks_distance) == len(fit.predict(interval="prediction")) == n
    assert fit.anova(2).shape == fit.anova().shape
    assert sum(space.dim for space in fit.decomposition().values()) == n
    assert fit.test("g").space.dim == 3
    assert "error space" in fit.summary()
    assert fit.ridge(1).df < 5
    assert gf.lm("y ~ x", data, covariance=np.arange(n)).df_resid == n - 2
    assert gf.lm("y ~ g + Error(block)", data).decomposition()["Within", "Residuals"].dim == n - 8
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n / 4


def test_arrays_need_no_extra():
    script = """
import sys
sys.modules.update(pandas=None, formulaic=None)
import gelfand as gf
fit = gf.least_squares([[1, 0], [1, 1], [1, 2.0]], [1, 2, 4.0])
print(fit.summary(), fit.decomposition(), fit.test([0, 1]), fit.predict([1, 5], "confidence"))
assert "scipy.stats" not in sys.modules
for job in (fit.anova, lambda: gf.lm("y ~ x", {})):
    try:
        job()
    except ImportError as error:
        print(error)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert result.stdout.count("pip install '.[frames]'") == 2, result.stderr
    assert "error space" in result.stdout


@pytest.mark.parametrize(
    "test", ['t %in% c("2020-01-01")', '(t + 1) %in% "2020-01-02"', "g %in% t"]
)
def test_times_are_not_looked_for_among_text(test):
    frame = FRAME.assign(t=pd.to_datetime(["2020-01-01", "2020-01-02"] * 12))
    with pytest.raises(gf.InvalidData, match=r"as.character\(t\)"):
        gf.lm(f"y ~ I({test})", frame)
    fit = gf.lm('y ~ I(as.character(t) %in% c("2020-01-01"))', frame)
    assert_allclose(fit.design_matrix.iloc[:, 1], [1, 0] * 12)
