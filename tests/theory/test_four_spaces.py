"""An experiment's four spaces and its fit, against dense generalized least squares."""

import json
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import sympy
from expressions import World, pinv
from hypothesis import given
from hypothesis import strategies as st

import gelfand as gf


@given(st.integers(0, 10**6), st.sampled_from([object, float]), st.sampled_from("owg"))
def test_a_fit_is_the_dense_projection(seed, number, kind):
    world = World(seed)
    W, draw = world.spaces[2], world.random.randint
    n, p, r = draw(0, 6), draw(0, 3), draw(1, 3)
    X, Y = world.integers(n, r) @ world.integers(r, p), world.integers(n, W.dim)
    root, weights = world.integers(n, n), np.arange(1, n + 1)
    covariance = root @ root.T + np.eye(n, dtype=int)
    options, M = {
        "o": ({}, np.eye(n)),
        "w": ({"weights": weights.astype(number)}, np.diag(weights)),
        "g": ({"covariance": covariance.astype(number)}, np.linalg.inv(covariance)),
    }[kind]
    V = gf.Space("V", p)
    experiment = gf.Experiment((V**n).vector(X.astype(number)), W, **options)
    y = (W**n).vector(Y.astype(number))
    fit, metric, rank = (
        experiment.fit(y),
        experiment.metric,
        np.linalg.matrix_rank(X) if n * p else 0,
    )

    dispersion = pinv(X.T @ M @ X)
    np.testing.assert_allclose(fit.fitted.to_numpy(), X @ dispersion @ X.T @ M @ Y, atol=1e-9)
    np.testing.assert_allclose(metric.to_numpy(), np.kron(M, world.gram(W)), atol=1e-9)
    assert experiment.parameter_space.dim == p * W.dim
    assert experiment.estimation_space.dim == rank * W.dim
    assert experiment.error_space.dim == (n - rank) * W.dim
    assert fit.fitted in experiment.estimation_space and fit.residual in experiment.error_space
    assert gf.isclose(fit.fitted + fit.residual, y)
    assert gf.isclose(gf.inner(fit.fitted, fit.residual, metric=metric), 0)
    assert fit.solutions.dim == (p - rank) * W.dim
    assert fit.solutions.directions == experiment.design.kernel
    assert gf.isclose(experiment.design(fit.solutions.point), fit.fitted)
    if rank == p or W.dim == 0:
        np.testing.assert_allclose(fit.estimate.to_numpy().T, dispersion @ X.T @ M @ Y, atol=1e-9)
    else:
        with pytest.raises(gf.NotEstimable):
            _ = fit.estimate
    for row, x in zip(X, experiment.inputs, strict=True):
        assert float(experiment.variance(x)) == pytest.approx(row @ dispersion @ row, abs=1e-9)


def test_repeating_an_input_determines_its_value_and_nothing_else():
    V = gf.Space("V", 2)
    a = V.vector([1, 2])
    experiment = gf.Experiment(gf.sequence([a] * 10), gf.R)
    assert experiment.estimable == gf.span(a)
    assert experiment.variance(a) == Fraction(1, 10)
    assert experiment.fit(range(10)).at(a) == Fraction(9, 2)
    with pytest.raises(gf.NotEstimable, match="outside the span"):
        experiment.variance(V.vector([1, 0]))


def test_an_abstract_fit_takes_data_later():
    V, W, n = gf.Space("V"), gf.Euclidean("W"), sympy.Symbol("n")
    xs, y, w = (V**n).symbol("x"), (W**n).symbol("y"), (gf.R**n).symbol("w")
    data = {xs: [[1, 0], [1, 1], [1, 2]], y: [[1], [2], [4]], w: [1, 2, 3]}
    for weights in (None, w):
        experiment = gf.Experiment(xs, W, weights=weights)
        abstract = experiment.fit(y)
        direct = gf.Experiment(
            xs.subs(data), W.subs(data), weights=None if weights is None else data[w]
        )
        fit = direct.fit(data[y])
        assert abstract.estimate.subs(data) == fit.estimate
        assert abstract.residual.subs(data) == fit.residual
        assert experiment.error_space.subs(data) == direct.error_space


def test_weights_and_nested_models_need_no_square_matrix():
    n, W = 200_000, gf.Euclidean("W", 3, gram=[[2, 1, 0], [1, 2, 0], [0, 0, 1]])
    rng = np.random.default_rng(0)
    X, Y, w = rng.normal(size=(n, 4)), rng.normal(size=(n, 3)), rng.uniform(1, 2, n)
    large, small = (
        gf.Experiment((gf.Space("V", p) ** n).vector(X[:, :p]), W, weights=w) for p in (4, 2)
    )
    assert small.estimation_space <= large.estimation_space
    assert not large.estimation_space <= small.estimation_space
    between = large.estimation_space & small.error_space
    assert between.dim == 6
    extra = gf.projection(between, metric=large.metric)((W**n).vector(Y))
    root = np.sqrt(w)[:, None]
    fitted = [X[:, :p] @ np.linalg.lstsq(root * X[:, :p], root * Y)[0] for p in (4, 2)]
    np.testing.assert_allclose(extra.to_numpy(), fitted[0] - fitted[1], atol=1e-12)


def test_only_the_outputs_need_a_metric():
    V = gf.Space("V", 1)
    inputs = (V**2).vector([[1], [2]])
    with pytest.raises(gf.NoInnerProduct):
        gf.Experiment(inputs, gf.Space("W", 1))
    with pytest.raises(gf.NoInnerProduct):
        gf.pinv(gf.Experiment(inputs, gf.R).design)


def python(*arguments, **options):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8", **options)


def test_the_tour_prints_the_certified_coefficients(reference):
    lines = python("-m", "gelfand").stdout.splitlines()
    assert len(lines) <= 30 and "x^^ = Δⁿ ; x^   is True" in lines[3]
    start = next(k for k, line in enumerate(lines) if "exact backend" in line) + 1
    certified = json.loads((reference / "nist/certified.json").read_text())["Longley"]["coef"]
    found = [float(line.split()[1]) for line in lines[start : start + 7]]
    np.testing.assert_allclose(found, [float(value) for value in certified], rtol=1e-14)


def test_the_shell_has_the_names():
    assert "V**" in python("-m", "gelfand", "shell", input="Space('V').dual.dual\n").stdout


def test_floats_load_no_sympy():
    code = (
        "import gelfand as gf, sys; gf.Space('V', 1).vector([1.0]); print('sympy' in sys.modules)"
    )
    assert python("-c", code).stdout == "False\n"


@pytest.mark.parametrize(("number", "n"), [(float, 100_000), (object, 1_000)])
def test_a_gram_matrix_on_the_outputs_is_never_spread_over_the_trials(number, n):
    G = np.array([[2, 1], [1, 3]])
    space = gf.Euclidean("W", 2, gram=G.tolist()) ** n
    a, b, y = np.random.default_rng(1).integers(-9, 9, (3, n, 2))
    plane = gf.span(space.vector(a.astype(number)), space.vector(b.astype(number)))
    products = np.array([[np.sum(u @ G * v) for v in (a, b, y)] for u in (a, b)])
    s, t = np.linalg.solve(products[:, :2], products[:, 2])
    rest = gf.projection(gf.perp(plane))(space.vector(y.astype(number)))
    np.testing.assert_allclose(rest.to_numpy(), y - s * a - t * b, atol=1e-11)
    assert rest in gf.perp(plane) and gf.perp(plane).dim == 2 * n - 2
