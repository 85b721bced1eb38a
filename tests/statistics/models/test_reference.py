"""R's results on its own data sets, and NIST's certified analyses of variance."""

import json
import math
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pytest

import gelfand as gf

R_FITS = [
    "cars_noint",
    "cars_poly",
    "cars_poly_raw",
    "mtcars",
    "npk",
    "plantgrowth",
    "stackloss",
    "toothgrowth",
]
NIST = ["SiRstv", "AtmWtAg", *(f"SmLs0{k}" for k in range(1, 10))]


def agree(ours, theirs, relative=False):
    """To 10⁻⁹ of the largest entry, or of each."""
    theirs = np.array(theirs, dtype=float)
    floor = 0 if relative else 1e-12 * np.nanmax(np.abs(theirs))
    np.testing.assert_allclose(np.asarray(ours, dtype=float), theirs, rtol=1e-9, atol=floor)


def load(reference, name):
    result = json.loads((reference / "r" / f"{name}.json").read_text())
    frame = pd.read_csv(reference / "r" / result["data"])
    factors = [column for column in result.get("factor_levels", ()) if column in frame]
    return result, frame.astype(dict.fromkeys(factors, str))


def check_against(fit, result):
    assert (fit.nobs, fit.rank, fit.df_resid) == (result["n"], result["rank"], result["df_resid"])
    agree(fit.design_matrix, result["model_matrix"])
    for ours, key in [(fit.fitted, "fitted"), (fit.residual, "residuals"), (fit.leverage, "hat")]:
        agree(ours, result[key])
    numbers = [fit.sigma, fit.rsquared, fit.rsquared_adj, fit.llf, fit.fvalue, fit.f_pvalue]
    theirs = [result[key] for key in ("sigma", "r2", "adj_r2", "loglik")]
    agree(numbers, [*theirs, result["F"]["value"], result["F"]["p"]], relative=True)
    assert fit.df_model == result["F"]["df1"]
    table = fit.anova()
    assert list(table.index) == result["anova"]["term"]
    for column, key in zip(table, ("df", "ss", "ms", "F", "p"), strict=True):
        agree(table[column], result["anova"][key], relative=True)
    known = np.isfinite(fit.params.to_numpy())
    assert known.all() == (not any(result["aliased"]))
    columns = {"estimate": fit.params, "se": fit.bse, "t": fit.tvalues, "p": fit.pvalues}
    for key, ours in columns.items():
        agree(ours[known], np.array(result[key], dtype=float)[known], relative=True)
    if known.all():
        agree(fit.cov_params(), result["vcov"])
        agree(fit.covariance.to_numpy(), result["vcov"])


@pytest.mark.parametrize("name", R_FITS)
@pytest.mark.parametrize("form", ["pandas", "polars", "dict", "exact"])
def test_lm_agrees_with_r(reference, name, form):
    result, frame = load(reference, f"lm_{name}")
    columns = frame.to_dict("list")
    data = {"polars": pl.DataFrame(columns), "dict": columns}.get(form, frame)
    check_against(gf.lm(result["formula"], data, exact=form == "exact"), result)


def test_several_responses_agree_with_r(reference):
    result, frame = load(reference, "mlm_iris")
    fit = gf.lm(result["formula"], frame)
    assert list(fit.params.columns) == result["responses"] == list(fit.experiment.W.labels)
    agree(fit.params, result["estimate"])
    agree(fit.residual_covariance.to_numpy(), result["resid_cov"])
    for name, products in result["sscp"].items():
        agree(fit.decomposition().pieces[name].products.to_numpy(), products)
    for name, row in result["manova"].items():
        theirs = [row[key] for key in ("df", "stat", "approx_F", "df1", "df2", "p")]
        agree(fit.manova(name).loc["Species"], theirs, relative=True)
        agree(fit.test("Species").multivariate(name), theirs[1:], relative=True)
    for name, single in result["by_response"].items():
        check_against(gf.lm(single["formula"], frame), single)
        agree(fit.bse[name], single["se"])
        agree(fit.anova().loc[name]["F"], single["anova"]["F"])
        agree([fit.rsquared[name], fit.llf[name]], [single["r2"], single["loglik"]])


@pytest.mark.parametrize("exact", [False, True])
def test_npk_strata_agree_with_contrasts_of_totals(reference, exact):
    _, frame = load(reference, "lm_npk")
    y = [Fraction(str(value)) for value in frame["yield"]]
    effect = {}
    for chosen in product(("", "N"), ("", "P"), ("", "K")):
        names = list(filter(None, chosen))
        signs = (2 * frame[names].astype(int) - 1).prod(axis=1).astype(int)
        effect[":".join(names)] = sum(s * v for s, v in zip(signs, y, strict=True)) ** 2 / 24
    mean = effect.pop("")
    totals = [sum(y[k] for k in rows) for rows in frame.groupby("block").indices.values()]
    between = sum(total**2 / 4 for total in totals) - mean
    confounded = effect.pop("N:P:K")
    within = sum(v**2 for v in y) - mean - between - sum(effect.values())
    expected = {
        ("block", "N:P:K"): (1, confounded),
        ("block", "Residuals"): (4, between - confounded),
    }
    expected |= {("Within", name): (1, squares) for name, squares in effect.items()}
    expected["Within", "Residuals"] = (12, within)

    fit = gf.lm("yield ~ N * P * K + Error(block)", frame, exact=exact)
    table, parts = fit.anova(), fit.decomposition()
    assert set(table.index) == set(expected)
    for key, (df, squares) in expected.items():
        error_df, error = expected[key[0], "Residuals"]
        assert table.loc[key, "df"] == df == parts[key].dim
        assert table.loc[key, "sum_sq"] == pytest.approx(float(squares), rel=1e-12)
        if key[1] != "Residuals":
            assert table.loc[key, "F"] == pytest.approx(
                float(squares * error_df / error), rel=1e-12
            )
        part = gf.projection(parts[key])(fit.observed)
        length = gf.inner(part, part).as_entry()
        assert length == (squares if exact else pytest.approx(float(squares), rel=1e-12))
    assert sum(space.dim for space in parts.values()) == 24


@pytest.mark.parametrize("name", NIST)
@pytest.mark.parametrize("exact", [False, True])
def test_nist_anova(reference, name, exact):
    folder = reference / "nist"
    certified = Fraction(json.loads((folder / "certified.json").read_text())[name]["F"])
    ceiling = json.loads((folder / "float_ceiling.json").read_text())[name]["F"]
    group, y = np.loadtxt(folder / f"{name}.dat", skiprows=60, unpack=True)
    fit = gf.lm("y ~ factor(group)", {"group": group, "y": y}, exact=exact)
    for F in (fit.anova()["F"].iloc[0], fit.fvalue):
        digits = -math.log10(max(abs(Fraction(F) / certified - 1), 1e-15))
        assert digits >= (14 if exact else ceiling - 0.5)
