"""Floats: `==` does not lie about rounding, and rounding does not pass for rank."""

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import gelfand as gf


def test_equality_of_floats_has_three_answers():
    V = gf.Space("V", 2)
    assert V.vector([0.5, 1.0]) == V.vector([1, 2]) / 2
    assert V.vector([1e15, 1.0]) != V.vector([1e15, 2.0])
    assert V.vector([1e-300, 0.0]) != 0
    for left, right in [
        (V.vector([0.1, 0]) + V.vector([0.2, 0]), V.vector([0.3, 0])),
        (V.vector([0.1, 0]) + V.vector([0.2, 0]) - V.vector([0.3, 0]), 0),
        (V.vector([1 / 3, 0]), V.vector([1, 0]) / 3),
    ]:
        with pytest.raises(gf.Undecided, match="isclose"):
            _ = left == right
        assert gf.isclose(left, right)


@given(st.integers(0, 10**6), st.sampled_from([6, 40, 3000]))
def test_what_cancels_has_no_rank(seed, n):
    rng = np.random.default_rng(seed)
    V, W = gf.Euclidean("V", 3), gf.Euclidean("W", n)
    X = rng.normal(size=(n, 3)) * 10.0 ** rng.integers(-8, 9, 3)
    f = gf.linear_map(V, W, X)
    g = gf.linear_map(V, W, np.column_stack([X[:, 0], rng.normal(size=n) * 1e-30, X[:, 2]]))
    P = gf.projection(f.image)
    assert ((W.identity() - P) @ f).rank == (f - P @ f).rank == 0
    assert (g - P @ g).rank == 1
    assert (W.identity() - P).rank == n - 3
    assert (2.5 * g).rank == g.dual.rank == (gf.adjoint(g) @ g).rank == 3


@pytest.mark.parametrize("n", [50, 300_000])
def test_a_residual_is_orthogonal_up_to_rounding(n):
    rng = np.random.default_rng(n)
    fit = gf.least_squares(rng.normal(size=(n, 3)), rng.normal(size=n))
    design = fit.experiment.design
    assert gf.isclose(gf.inner(fit.fitted, fit.residual), 0)
    assert gf.isclose(gf.adjoint(design)(fit.residual), 0)
    assert not gf.isclose(gf.adjoint(design)(fit.observed), 0)


def test_a_length_survives_where_its_square_does_not():
    W = gf.Euclidean("W", 2)
    for scale in (1e-200, 1e200):
        assert float(gf.norm(W.vector([3 * scale, 4 * scale]))) == pytest.approx(5 * scale, abs=0)
    assert float(gf.angle(W.vector([1, 0.0]), W.vector([1, 1e-12]))) == pytest.approx(1e-12, abs=0)


def test_scalars_act_as_numbers():
    two = gf.R.vector(2)
    assert (two + 1) * (1 - two) / 2**two == -0.75
    assert np.sqrt(two * 8) == 4 and np.isclose(two, 2) and f"{two / 3:.2f}" == "0.67"
    assert 1 < two <= 2 and np.float64(3) * two == 6 and int(two) == 2
    with pytest.raises(gf.NotInvertible):
        two / (gf.R.vector(0.1) + 0.2 - 0.3)
    with pytest.raises(gf.Undecided):
        _ = gf.R.symbol("c") > 0


def test_noise_in_one_row_does_not_drown_another():
    V = gf.Space("V", 2)
    f = gf.linear_map(V, V, [[0.1e18, 0], [1e-3, 0]]) + gf.linear_map(V, V, [[0.2e18, 0], [0, 0]])
    rest = f * 1.1 - gf.linear_map(V, V, [[0.33e18, 0], [0, 0]])
    assert rest.image == gf.span(V.vector([0, 1]))


@given(st.integers(0, 10**6), st.sampled_from([0, 1e4, 1e7]))
def test_an_intersection_does_not_depend_on_the_origin(seed, origin):
    rng, n = np.random.default_rng(seed), 43
    group, x = np.arange(n) % 3, rng.normal(size=n) + origin

    def columns(*arrays):
        return gf.linear_map(gf.Space("V", len(arrays)), gf.R**n, np.column_stack(arrays))

    S, T = columns(np.ones(n), group == 1, group == 2, x).image, columns(np.ones(n), x).image
    rest = gf.projection(gf.perp(T)) @ columns(1.0 * (group == 1), group == 2)
    assert (S & gf.perp(T)).dim == 2 and (S + gf.perp(T)).dim == n
    assert S & gf.perp(T) == rest.image


@pytest.mark.parametrize("entry", [1, sympy.sqrt(2)])
def test_membership_in_the_image_of_a_float_map_beside_an_exact_one(entry):
    V, W = gf.Euclidean("V", 2), gf.Euclidean("W", 3)
    rounded = gf.linear_map(V, W, [[1.5, 0.1], [0.3, 1], [2, 1]])
    exact = gf.linear_map(V, W, [[entry, 0], [0, 1], [1, 1]])
    both, rng = gf.tensor(rounded, exact), np.random.default_rng(0)
    assert both(both.domain.vector(rng.normal(size=4))) in both.image
    assert both.image <= both.image
    # This one fails in the exact factor only.
    wider = gf.tensor(rounded, W.identity())
    assert wider(wider.domain.vector(rng.normal(size=6))) not in both.image
