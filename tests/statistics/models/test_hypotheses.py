"""A hypothesis means what was typed, and the test of a term does not depend on any coding."""

import io
import itertools
import random
import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
from numpy.testing import assert_allclose

import gelfand as gf

# Equations, written out from a restriction matrix

PLAIN = ["x", "x1", "x.1", "e3", "g[T.b]", "g[T.1e-3]", "g[T.a, b]", "I(x^2)", "I(x - 1)", "x:x1"]
PLAIN += ["unit price", "(Intercept)", "lambda", "_0", "größe", "x-ray", "h[T.(0,5]]", "k[T.a=b]"]
NEED_BACKTICKS = ["2020", "1e-7", "x - x1", "-x", "x=e3"]
SIZES = ["1", "2", "3", "0.5", ".25", "4.", "1e-2", "2.5E+1", "3e0"]


def written(rng, names, depth=2):
    """A random affine expression: its text, and its coefficients followed by its constant."""
    size, space = rng.choice(SIZES), rng.choice(["", " ", "  "])
    unit = np.eye(len(names) + 1, dtype=int).astype(object)
    if not depth:
        k = rng.randrange(len(names) + 1)
        if k == len(names):
            return size, unit[k] * Fraction(size)
        is_quoted = names[k] in NEED_BACKTICKS or "-x" in names or rng.random() < 0.2
        return f"`{names[k]}`" if is_quoted else names[k], unit[k]
    (a, u), (b, v) = (written(rng, names, rng.randrange(depth)) for _ in "ab")
    c = Fraction(size)
    text, row = rng.choice(
        [
            (f"{a} + {b}", u + v),
            (f"{a} - ( {b} )", u - v),
            (f"{a} + - ( {b} )", u - v),
            (f"- ( {a} )", -u),
            (f"{size} * ( {a} ) + {b}", c * u + v),
            (f"( {a} ) * - {size}", -c * u),
            (f"( {a} ) / {size} / 2", u / c / 2),
            (f"( 1 + {size} ) * ( {a} )", (1 + c) * u),
        ]
    )
    return space + text + space, row


def restrictions(rng, names):
    """Chains of equations, and the matrix [C | −d] that they stand for."""
    texts, rows = [], []
    for _ in range(rng.randint(1, 2)):
        sides = [written(rng, names, rng.randint(0, 3)) for _ in range(rng.randint(2, 3))]
        texts.append(rng.choice(["=", " = ", " == "]).join(text for text, _ in sides))
        rows += [row - sides[-1][1] for _, row in sides[:-1]]
    return rng.choice([texts, ", ".join(texts)]), np.array(rows, dtype=float)


@pytest.mark.parametrize("seed", range(60))
def test_equations_agree_with_the_matrix_that_they_were_written_from(seed):
    rng, numbers = random.Random(seed), np.random.default_rng(seed)
    names = rng.sample(PLAIN, 6) + rng.sample(NEED_BACKTICKS[:2], seed % 2)
    if seed % 3 == 0:  # beside these, every name goes between backticks
        names = ["x", "x1", "e3", *NEED_BACKTICKS]
    X, y = numbers.normal(size=(15, len(names))).round(1), numbers.normal(size=15).round(1)
    fit = gf.least_squares(pd.DataFrame(X, columns=names), y, exact=seed % 5 == 0)
    G = np.linalg.inv(X.T @ X)
    β = G @ X.T @ y
    noise = ((y - X @ β) ** 2).sum() / (15 - len(names))
    checked = 0
    while checked < 3:
        text, rows = restrictions(rng, names)
        C, gap = rows[:, :-1], rows @ [*β, 1]
        if np.linalg.matrix_rank(C) < len(C):
            continue
        checked += 1
        shift = np.linalg.solve(C @ G @ C.T, gap)
        test, table = fit.test(text), fit.contrast(text)
        assert test.df == len(C)
        assert_allclose(test.F, gap @ shift / len(C) / noise, rtol=1e-7)
        assert_allclose(table["estimate"], gap, rtol=1e-9)
        assert_allclose(table["se"] ** 2, np.diag(C @ G @ C.T) * noise, rtol=1e-9)
        assert_allclose(fit.subject_to(text).params, β - G @ C.T @ shift, rtol=1e-7, atol=1e-9)


def frame_of(seed, empty=False):
    rng = np.random.default_rng(seed)
    cells = list(itertools.product("pqr", "stu", "vw"))[2 * empty :]
    frame = pd.DataFrame([c for c in cells for _ in range(rng.integers(3, 6))], columns=list("abc"))
    return frame.assign(**{name: rng.normal(size=len(frame)).round(3) for name in "xzyu"})


@pytest.mark.parametrize("response", ["y", "cbind(y, u)"])
def test_a_label_reads_back_as_what_its_row_estimates(response):
    fit = gf.lm(f"{response} ~ a + x + z", frame_of(0))
    table = fit.contrast("x = 1, x = z = -0.5, 2 * a[T.q] = a[T.r]")
    assert list(table.index) == ["x − 1", "x + 0.5", "z + 0.5", "2·a[T.q] − a[T.r]"]
    assert_allclose(fit.contrast(list(table.index)), table)
    assert_allclose(table.iloc[0, 0], np.ravel(fit.params.loc["x"])[0] - 1)


def test_equations_that_repeat_each_other_count_once():
    fit = gf.lm("y ~ x + z", frame_of(0))
    test = fit.test("x = 0.1, z = 0.2, x + z = 0.3, 3 * x = 1.5 * z")
    assert (test.df, test.F) == (2, pytest.approx(fit.test("x = 0.1, z = 0.2").F))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x * z = 0", "not linear"),
        ("1 / x = 2", "not linear"),
        ("x / (1 - 1) = 0", "divides by 0"),
        ("x, z = 1", "its own ="),
        ("x = 1,000", "its own ="),
        ("1 = 1", "nothing about"),
        ("x = x", "nothing about"),
        ("a = 0", r"is a term.*a\[T.q\]"),
        ("x = 1 = z + 1 = x + z + 5", "no linear map"),
        ("x = 1e999", "beyond the range"),
        ("(" * 500 + "x" + ")" * 500, "cannot read"),
        ("-" * 5000 + "x", "too long"),
        *((text, "Write terms") for text in ["", "x =", "x < 0", "x != 0", "2 x", "x^2", "x ** 2"]),
        *((text, "Write terms") for text in ["(x = z) = 0", "(x, z) = 0", "(x)(z)", "()", "w = 0"]),
        *(
            (text, "Write terms")
            for text in ["x = nan", "x = 1e99999999", "x = len('ab')", "x // 2"]
        ),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_linear_hypothesis_is_refused(text, cause):
    with pytest.raises(gf.InvalidData, match=cause):
        gf.lm("y ~ a + x + z", frame_of(0)).test(text)


def test_a_text_with_two_readings_is_refused():
    frame = frame_of(0).assign(w=lambda d: d.x**2)
    X = frame[["x", "z", "u", "w"]].set_axis(["x", "z", "x-z", "1"], axis=1)
    fit = gf.least_squares(X, frame.y)
    for text in ("x-z = 0", "x = 1"):
        with pytest.raises(gf.InvalidData, match="backticks"):
            fit.test(text)
    assert_allclose(fit.test("`x-z` = `1` + 1.0").F, fit.test([0, 0, 1, -1], 1).F)
    assert_allclose(fit.test("1").p, fit.pvalues["1"])


def test_a_value_goes_only_where_it_has_one_meaning():
    fit = gf.lm("y ~ x + z", frame_of(0))
    assert_allclose(fit.test("x - z", 1).F, fit.test("x = z + 1").F)
    with pytest.raises(gf.InvalidData, match="not both"):
        fit.test("x = 0", 1)
    with pytest.raises(gf.InvalidData, match="no basis"):
        fit.test(gf.span(fit.experiment.V.vector([0, 2, 0])), 1)
    plane = gf.R**2
    square = gf.Experiment((plane**2).vector([[1, 0], [1, 1]]), gf.R).fit([1, 2])
    with pytest.raises(gf.SpaceMismatch, match="inputs, maps or outputs"):
        square.test(gf.span(plane.vector([1, 1])))


@pytest.mark.parametrize("seed", range(10))
def test_what_constraints_fix_has_no_p_value(seed):
    rng = np.random.default_rng(seed)
    C = rng.normal(size=(2, 4))
    fit = gf.least_squares(rng.normal(size=(9, 4)), rng.normal(size=9))
    fixed = np.vstack([C, rng.normal(size=2) @ C])
    assert np.isnan(fit.subject_to(C, [1, 2]).contrast(fixed)[:, 2:4]).all()
    assert np.isnan(fit.subject_to(C).test(fixed).p)
    C[1] = 0.3 * C[0] + [0, 0, 0, 0.7]
    assert list(np.isnan(fit.subject_to(C, [1, 2]).pvalues)) == [False, False, False, True]


# Terms, under other codings

MODELS = ["a * b", "a + b + x", "a * x", "x * z", "a / b", "a / x", "a * b * c", "a * b + a * x"]
MODELS += ["0 + a + b", "0 + x + a * b", "a:b + a:c", "a:x + b:x + z", "a:b", "a + b:c"]
CODINGS = ["relevel({0}, '{1}')", "C({0}, contr.sum)", "C({0}, contr.helmert)"]


def span(frame, terms):
    """All functions of each term's factors, times its numbers. No coding enters."""
    blocks = [np.zeros((len(frame), 1))]
    for term in terms:
        variables = [] if term == "Intercept" else term.split(":")
        cells = frame[[v for v in variables if v in "abc"]].assign(all="").sum(axis=1)
        numbers = frame[[v for v in variables if v in "xz"]].prod(axis=1).to_numpy()
        blocks.append(pd.get_dummies(cells).to_numpy(float) * numbers[:, None])
    return scipy.linalg.orth(np.hstack(blocks), 1e-9)


def gain(frame, small, large):
    """The dimensions and the sum of squares that some terms add to others."""
    bases = span(frame, small), span(frame, large)
    return np.diff([(Q.shape[1], ((Q.T @ frame.y.to_numpy()) ** 2).sum()) for Q in bases], axis=0)[
        0
    ]


def within(term, other):
    return term == "Intercept" or set(term.split(":")) <= set(other.split(":"))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("empty", [False, True])
def test_a_term_is_tested_alike_under_every_coding_or_refused(model, empty):
    frame, outcomes = frame_of(1, empty), []
    terms = list(gf.lm(f"y ~ {model}", frame).decomposition())[:-1]
    choices = [list(c) for k in (1, 2) for c in itertools.combinations(terms, k)][:14]
    for coding in ["{0}", *CODINGS]:
        spelled = {v: coding.format(v, last) for v, last in zip("abc", "ruw", strict=True)}
        table = str.maketrans(spelled)
        name = {t: t if t == "Intercept" else t.translate(table) for t in terms}
        fit = gf.lm(f"y ~ {model.translate(table)}", frame)
        first, second = (fit.decomposition(type).pieces for type in (1, 2))
        for k, term in enumerate(terms):
            others = [t for t in terms if not within(term, t) and term != t]
            for piece, before in [(first[name[term]], terms[:k]), (second[name[term]], others)]:
                expected = gain(frame, before, [*before, term])
                assert_allclose([piece.df, *piece.squares], expected, atol=1e-9)
                assert np.isnan(piece.p).all() == (piece.df == 0)
        outcomes.append([])
        for chosen in choices:
            try:
                test = fit.test([name[term] for term in chosen])
            except gf.NotEstimable:
                continue
            outcomes[-1].append(chosen)
            rest = [term for term in terms if term not in chosen]
            assert_allclose([test.df, test.sum_sq], gain(frame, rest, terms), atol=1e-9)
    assert all(outcome == outcomes[0] for outcome in outcomes)
    assert empty or [terms[-1]] in outcomes[0]


@pytest.mark.parametrize(
    ("model", "term"),
    [("a * b", "a"), ("a * x", "a"), ("a * x", "x"), ("x * z", "x"), ("a / b", "a"),
     ("0 + a + b", "a"), ("a + x", "Intercept"), ("a * b + x", "x, a")],
)  # fmt: skip
def test_every_interface_refuses_a_term_that_depends_on_a_coding(model, term):
    fit = gf.lm(f"y ~ {model}", frame_of(2))
    for ask in (fit.test, fit.contrast, fit.subject_to):
        with pytest.raises(gf.NotEstimable, match="baseline or an origin"):
            ask(term)


def test_the_ways_out_of_that_refusal():
    frame = frame_of(2)
    fit, only_b = gf.lm("y ~ a * b", frame), gf.lm("y ~ b", frame)
    for both in (["a", "a:b"], "a, a:b", ["b:a", "a"]):
        assert_allclose(fit.test(both).F, gf.compare(only_b, fit).F)
    assert_allclose(fit.test("a[T.q] = 0").p, fit.pvalues["a[T.q]"])
    assert_allclose(fit.subject_to("a:b").test("a").F, gf.lm("y ~ a + b", frame).test("a").F)
    line = gf.lm("y ~ x", frame)
    assert_allclose(line.test("Intercept").p, line.pvalues["Intercept"])


# Error strata


def split_plot():
    frame = pd.MultiIndex.from_product([list("ABCD"), list("pqr"), list("st")]).to_frame(False)
    frame = frame.set_axis(["block", "a", "b"], axis=1)
    return frame.assign(y=np.random.default_rng(9).normal(size=24))


def test_the_advice_for_strata_never_tests_a_whole_plot_against_its_parts():
    frame = split_plot()
    fit = gf.lm("y ~ a * b + Error(block / a)", frame)
    with pytest.raises(gf.NotEstimable, match=r"interaction\(block, a\) \+ …"):
        fit.test("a")
    with pytest.raises(gf.InvalidData, match=r"mixed model.*interaction\(block, a\) \+ …"):
        gf.lm("y ~ a * b + Error(block / a)", frame.iloc[1:])
    advised = gf.lm("y ~ interaction(block, a) + a * b", frame)
    assert "a" not in advised.anova().index and "a" not in advised.anova(2).index
    assert_allclose(advised.anova().iloc[1:], fit.anova().loc["Within"])
    with pytest.raises(gf.NotEstimable):
        advised.test("a")


def test_a_fit_with_strata_is_compared_with_none():
    frame = split_plot()
    for small, large in [("a + Error(block)", "a + b"), ("a", "a + b + Error(block)")]:
        with pytest.raises(gf.NotEstimable, match="each stratum"):
            gf.compare(gf.lm(f"y ~ {small}", frame), gf.lm(f"y ~ {large}", frame))


def test_columns_may_be_called_as_the_rows_of_a_table_are():
    frame = split_plot()
    expected = gf.lm("y ~ a + b + Error(block)", frame).anova()
    frame = frame.rename(columns={"block": "Within", "a": "Residuals", "b": "Intercept"})
    assert_allclose(gf.lm("y ~ Residuals + Intercept + Error(Within)", frame).anova(), expected)


# R's car


def by_r(frame, code):
    """The numbers that some R code prints, with the frame as d."""
    has_car = ["Rscript", "-e", "library(car)"]
    if not shutil.which("Rscript") or subprocess.run(has_car, capture_output=True).returncode:
        pytest.skip("R with car is not installed; on Debian, apt-get install r-cran-car")
    start = "d <- read.csv(file('stdin'), stringsAsFactors = TRUE); options(digits = 15)"
    command = ["Rscript", "-e", start, "-e", code]
    done = subprocess.run(command, input=frame.to_csv(), capture_output=True, text=True, check=True)
    return np.loadtxt(io.StringIO(done.stdout))


def test_equations_and_type_two_agree_with_car():
    frame = frame_of(3, empty=True)
    equations = {
        "x = z = 0": "'x = 0', 'z = 0'",
        "x = -1": "'x = -1'",
        "2 * (x - z) = 1e-3, a[T.q] = -z": "'2*x - 2*z = 0.001', 'aq + z = 0'",
    }
    models = ["a * b", "a * x + b", "a / b + z", "a * b * c"]
    code = [
        f"cat(car::linearHypothesis(lm(y ~ a + x + z, d), c({rows}))$'Pr(>F)'[2], '')"
        for rows in equations.values()
    ]
    code += [f"cat(na.omit(car::Anova(lm(y ~ {m}, d))$'Pr(>F)'), '')" for m in models]
    ours = [gf.lm("y ~ a + x + z", frame).test(text).p for text in equations]
    ours += [p for m in models for p in gf.lm(f"y ~ {m}", frame).anova(2)["p"].dropna()]
    assert_allclose(ours, by_r(frame, "; ".join(code)), rtol=1e-8)
