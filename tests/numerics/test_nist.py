"""NIST's Statistical Reference Datasets. Run with -s to print the digits reached."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
import sympy

import gelfand as gf
from gelfand.numerics.lstsq import factor

REGRESSIONS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
REGRESSIONS += [f"Wampler{n}" for n in range(1, 6)]
ANOVAS = ["SiRstv", "AtmWtAg", *(f"SmLs0{n}" for n in range(1, 10))]


def load(reference, name):
    """The data as fractions, the certified values, and the digits that floats can reach."""
    folder = reference / "nist"
    lines = (folder / f"{name}.dat").read_text().splitlines()[60:]
    table = np.array([[Fraction(word) for word in line.split()] for line in lines if line.strip()])
    known = (json.loads((folder / f"{f}.json").read_text()) for f in ("certified", "float_ceiling"))
    return table, *(values[name] for values in known)


def design(inputs, powers):
    if inputs.shape[1] > 1:
        return np.column_stack([inputs[:, 0] ** 0, inputs])
    return np.column_stack([inputs[:, 0] ** power for power in powers])


def digits(values, certified):
    pairs = zip(map(float, values), map(Fraction, certified), strict=True)
    worst = max(abs(Fraction(value) - true) / (abs(true) or 1) for value, true in pairs)
    return -math.log10(max(worst, 1e-15))


@pytest.mark.parametrize("name", REGRESSIONS)
def test_floats_reach_the_ceiling(reference, name):
    table, certified, ceiling = load(reference, name)
    table = table.astype(float)
    fit = gf.least_squares(design(table[:, 1:], certified["powers"]), table[:, 0])
    reached = digits(fit.params, certified["coef"]), digits(fit.bse, certified["se"])
    print(f"\n| {name} | {reached[0]:.1f} | {ceiling['coef']:.1f} |", end=" ")
    print(f"{reached[1]:.1f} | {ceiling['se']:.1f} |", end=" ")
    assert fit.rank == len(certified["coef"])
    assert fit.df_resid == certified["df_resid"]
    assert reached[0] >= ceiling["coef"] - 0.5
    assert reached[1] >= ceiling["se"] - 0.5


@pytest.mark.parametrize("name", REGRESSIONS)
def test_exact_input_reaches_fourteen_digits(reference, name):
    table, certified, _ = load(reference, name)
    fit = gf.least_squares(design(table[:, 1:], certified["powers"]), table[:, 0], exact=True)
    assert digits(fit.params, certified["coef"]) >= 14
    assert digits(fit.bse, certified["se"]) >= 14


def test_filip_through_the_polynomial_space(reference):
    table, certified, _ = load(reference, "Filip")
    y, x = table.astype(float).T
    fit = gf.Experiment(gf.Polynomials(sympy.Symbol("t"), 10).at_each(x), gf.R).fit(y)
    assert digits(fit.params, certified["coef"]) >= 13


@pytest.mark.parametrize("name", ANOVAS)
def test_analysis_of_variance_reaches_the_ceiling(reference, name):
    table, certified, ceiling = load(reference, name)
    groups, y = table[:, :1].astype(int), table[:, 1:].astype(float)
    X = np.column_stack([np.ones(len(y)), groups == np.unique(groups)])
    factors = factor(X, None, 2.0**-52)
    rank = len(factors.pivots)
    between = factors.sequential_squares(y)[1:].sum() / (rank - 1)
    within = factors.fit(y).squares.item() / (len(y) - rank)
    reached = digits([between / within], [certified["F"]])
    print(f"\n| {name} | {reached:.1f} | {ceiling['F']:.1f} |", end=" ")
    assert reached >= ceiling["F"] - 0.5
