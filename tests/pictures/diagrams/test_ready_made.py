import numpy as np
import pandas as pd
import pytest
import sympy

import gelfand as gf
from gelfand.pictures import diagrams

RNG = np.random.default_rng(0)


@pytest.mark.parametrize("name", ["pair", "copair", "naturality", "design", "four spaces"])
def test_the_abstract_ones_are_proved(gallery, name):
    assert gallery[name].prove()


def notes(diagram):
    return {node.notes[0].text: node.notes[1].text for node in diagram.picture.nodes}


@pytest.mark.parametrize("weights", [None, [1, 2, 3, 4, 5]])
@pytest.mark.parametrize("kind", [int, float])
def test_four_spaces_of_a_deficient_design(weights, kind):
    X = [[kind(1), t, 2 * t] for t in range(5)]
    W = gf.Euclidean("W", 2, gram=[[2, 1], [1, 1]])
    diagram = diagrams.four_spaces(gf.Experiment((gf.Space("V", 3) ** 5).vector(X), W, weights))
    assert list(notes(diagram).values()) == [f"dimension {k}" for k in (6, 10, 4, 6)]
    assert diagram.commutes()


def test_large_models_form_no_square_matrix():
    X = RNG.normal(size=(30_000, 3))
    spaces = diagrams.four_spaces(gf.least_squares(X, X[:, 0]))
    assert notes(spaces)["error space"] == "dimension 29,997"
    assert "dimension 30,000" in diagrams.duality(gf.pca(X)).to_svg()
    levels = {name: RNG.choice(list("pqr"), 30_000) for name in "ab"}
    assert table(gf.lm("y ~ a * b", {**levels, "y": X[:, 0]}))["a:b"] == (9, 4)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"scale": True},
        {"components": 2},
        {"weights": range(1, 13)},
        {"metric": np.diag([1, 2, 3])},
    ],
    ids=str,
)
def test_duality_commutes(options):
    data = RNG.normal(size=(12, 3)) * [1, 10, 100]
    diagram = diagrams.duality(gf.pca(data, **options))
    assert diagram.commutes()
    (Sigma,) = diagram.cells[0][1]
    assert np.allclose(Sigma.to_numpy(), np.cov(data.T, aweights=options.get("weights")))


def table(design):
    return {
        name: (factor.dim, factor.df) for name, factor in diagrams.hasse(design).factors.items()
    }


@pytest.fixture
def plots():
    """Two crossed factors in four blocks of two plots, with a:b confounded with the blocks."""
    columns = {"block": list("11223344"), "a": list("pqpqpqpq"), "b": list("rssrrssr")}
    return pd.DataFrame({**columns, "x": RNG.normal(size=8), "y": RNG.normal(size=8)})


@pytest.mark.parametrize(
    "formula", ["y ~ a * b", "y ~ 0 + a * b", "y ~ a:b + b + a", "y ~ C(a, Sum) * b"]
)
def test_hasse_does_not_depend_on_the_coding(plots, formula):
    assert list(table(gf.lm(formula, plots)).values()) == [(1, 1), (2, 1), (2, 1), (4, 1), (8, 4)]


@pytest.mark.parametrize("formula", ["y ~ block + a * b", "y ~ a * b + Error(block)"])
def test_hasse_finds_what_is_confounded(plots, formula):
    assert table(gf.lm(formula, plots)) == {
        "mean": (1, 1),
        "a": (2, 1),
        "b": (2, 1),
        "block ∩ a:b": (2, 1),
        "block": (4, 2),
        "a:b": (4, 0),
        "ℝ⁸": (8, 2),
    }


def test_hasse_of_npk_has_the_residual_that_r_finds(reference):
    npk = pd.read_csv(reference / "r" / "npk.csv", dtype=dict.fromkeys(["block", *"NPK"], str))
    found = table(gf.lm("y ~ block + N * P * K", npk.rename(columns={"yield": "y"})))
    assert found["ℝ²⁴"] == (24, 12)
    assert sum(df for _, df in found.values()) == 24


def test_hasse_with_aliases_covariates_and_no_mean(plots):
    assert table(gf.lm("y ~ a + c", plots.assign(c=plots.a)))["a = c"] == (2, 1)
    assert table(gf.lm("y ~ a * x", plots))["a:x"] == (4, 1)
    assert table(gf.lm("y ~ 0 + x", plots)) == {"x": (1, 1), "ℝ⁸": (8, 7)}


def test_hasse_draws_only_covering_inclusions():
    V = gf.Space("V", 3)
    u, v = V.vector([1, 0, 0]), V.vector([0, 1, 0])
    picture = diagrams.hasse({"plane": gf.span(u, v), "line": gf.span(u)})
    assert repr(picture).splitlines()[3:] == ["line — plane", "plane — V"]


def test_bad_input(plots):
    V = gf.Space("V")
    abstract = gf.Experiment((V ** sympy.Symbol("n")).symbol("x"), gf.R)
    for call in [
        lambda: diagrams.hasse(plots),
        lambda: diagrams.hasse({}),
        lambda: diagrams.hasse({"S": gf.Hom(V, V).symbol("f").image}),
        lambda: diagrams.hasse(abstract.fit(abstract.observation_space.symbol("y"))),
        lambda: diagrams.hasse(gf.lm("y ~ a:b + b:block", plots)),
        lambda: diagrams.four_spaces(plots),
        lambda: diagrams.duality(plots),
        lambda: diagrams.naturality(gf.Functor.dual(), V.identity()),
        lambda: diagrams.arrows(),
        lambda: diagrams.pair(),
    ]:
        with pytest.raises(gf.InvalidData):
            call()
    with pytest.raises(gf.TooLarge):
        diagrams.hasse(gf.least_squares(RNG.normal(size=(60, 50)), RNG.normal(size=60)))
