"""The rank rule, and what it must not depend on."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numerics.families import FAMILIES, outcome
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import hilbert

import gelfand as gf
from gelfand.numerics.lstsq import factor, take_in

EPS, SINGLE = 2.0**-52, 2.0**-23


def pivots(A, metric=None, precision=EPS):
    return list(factor(np.asarray(A, dtype=float), metric, precision).pivots)


def sparse_product(rng, m, p, inner):
    left, right = (
        rng.integers(-3, 4, shape) * (rng.random(shape) < rng.uniform(0.15, 1))
        for shape in ((m, inner), (inner, p))
    )
    return (left @ right).astype(float)


@settings(max_examples=150)
@given(st.integers(0, 2**32), st.integers(1, 14), st.integers(1, 14), st.integers(1, 14))
def test_pivots_of_integer_matrices_in_any_units(exact_pivots, seed, m, p, inner):
    rng = np.random.default_rng(seed)
    A = sparse_product(rng, m, p, inner)
    expected = exact_pivots(A)
    assert pivots(A) == expected
    assert pivots(A, 10 ** rng.uniform(-20, 20, m)) == expected
    assert_allclose(A[:, expected] @ factor(A, None, EPS).relations(), A, atol=1e-10)
    rows, columns = 10 ** rng.uniform(-4, 4, (m, 1)), 10 ** rng.uniform(-4, 4, p)
    assert pivots(A * rows * columns) == expected
    assert len(pivots((A * rows * columns).T)) == len(expected)
    # In such units a line may be as small as rounding, unless it is known not to be that.
    wild = A * rows**10 * columns**10
    assert all(len(factor(B, None, EPS, True).pivots) == len(expected) for B in (wild, wild.T))
    with suppress(gf.Undecided):
        assert len(pivots(wild)) == len(expected)


@pytest.mark.parametrize(
    ("m", "rank", "p"), [(200, 5, 200), (300, 150, 300), (300, 299, 300), (20, 7, 9000), (3, 2, 3)]
)
@pytest.mark.parametrize("draw", ["normal", "uniform"])
def test_products_have_the_inner_rank(m, rank, p, draw):
    sample = getattr(np.random.default_rng(0), draw)
    A = sample(size=(m, rank)) @ sample(size=(rank, p))
    assert pivots(A) == pivots(A.T) == list(range(rank))
    assert_allclose(A[:, :rank] @ factor(A, None, EPS).relations(), A, atol=1e-7)


@pytest.mark.parametrize("name", FAMILIES)
def test_arrays_as_people_make_them(name):
    assert {outcome(*FAMILIES[name](np.random.default_rng(seed))) for seed in range(5)} == {"right"}


@pytest.mark.parametrize("transposed", [False, True])
def test_a_line_that_may_be_rounding_or_small_units_is_left_to_the_user(transposed):
    t = np.arange(48.0)
    A = np.column_stack([np.ones(48), np.cos(np.pi * t), np.sin(np.pi * t)])
    turn = np.transpose if transposed else np.asarray
    with pytest.raises(gf.Undecided, match=r"(row|column) 2 .* set them to 0.* change to units"):
        pivots(turn(A))
    assert len(pivots(turn(A * [1, 1, 0]))) == 2
    assert len(pivots(turn(A * [1, 1, 1e14]))) == 3


def test_every_interface_doubts_the_same_column():
    rng = np.random.default_rng(7)
    X, y = np.c_[rng.normal(size=(500, 2)), np.sin(np.pi * np.arange(500))], rng.normal(size=500)
    columns = [(gf.R**500).vector(column) for column in X.T]
    for ask in (
        lambda: gf.least_squares(X, y).params,
        lambda: gf.least_squares(X, y, weights=np.arange(1.0, 501)).params,
        lambda: gf.span(*columns).dim,
        lambda: (2.5 * gf.linear_map(gf.R**3, gf.R**500, X)).kernel.dim,
        lambda: gf.pca(X).variances,
        lambda: gf.linear_map(gf.R**3, gf.R**3, np.cov(X.T)).rank,
    ):
        with pytest.raises(gf.Undecided, match="small units"):
            ask()


def test_every_interface_sees_through_standardizing():
    rng = np.random.default_rng(8)
    X = rng.normal(900, 10, (300, 3))
    X = np.c_[X, X[:, 0] + X[:, 1]]
    X = (X - X.mean(0)) / X.std(0)
    V, W = gf.Euclidean("V", 4), gf.R**300
    f = gf.linear_map(V, W, X)
    assert gf.least_squares(X, rng.normal(size=300)).rank == len(gf.svd(f).values) == 3
    assert len(gf.pca(X).variances) == f.dual.rank == gf.pinv(f).rank == 3
    assert W.vector(X[:, 3]) in gf.span(W.vector(X[:, 0]), W.vector(X[:, 1]))
    assert W.vector(X[:, 3] + 1e-9 * X[:, 2]) not in gf.span(W.vector(X[:, 0]), W.vector(X[:, 1]))


def test_units_of_rows():
    assert pivots([[1, 1], [1e-20, 2e-20]]) == [0, 1]
    A = np.ones((50_000, 2))
    A[31_415] = 1e-200, 2e-200
    assert pivots(A) == [0, 1]


def test_an_ill_conditioned_start_adds_no_rank():
    rng = np.random.default_rng(1)
    u, v = rng.normal(size=(2, 40))
    assert pivots(np.column_stack([u, u + 1e-11 * v, v, u - v])) == [0, 1]


@pytest.mark.parametrize("degree", [4, 7])
def test_an_ill_conditioned_start_hides_no_rank(degree):
    A = np.vander(np.linspace(1, 2, 5000), degree + 1)
    assert len(pivots(A)) == len(pivots(A.T)) == degree + 1
    b = np.ones((degree + 1, 1)) * np.arange(degree + 1)[:, None]
    assert_allclose(A.T @ factor(A.T, None, EPS).solve(b), b, atol=1e-6)


def test_triangular_matrices_are_regular_whatever_their_condition():
    A = np.eye(120) - np.triu(np.ones((120, 120)), 1)
    assert len(pivots(A)) == len(pivots(A.T)) == 120
    assert_allclose(factor(A, None, EPS).solve(np.eye(120))[0, -1], 2.0**118)


def test_hilbert_matrices():
    assert len(pivots(hilbert(11))) == 11
    assert 11 <= len(pivots(hilbert(30))) <= 16


@pytest.mark.parametrize("m", [6, 1000, 200_000])
@pytest.mark.parametrize(("dtype", "precision"), [(np.float64, EPS), (np.float32, SINGLE)])
def test_origin(m, dtype, precision):
    origin = dtype(1.8e9)
    t = origin + np.spacing(origin) * np.linspace(0, 1000, m).round()
    assert pivots(np.column_stack([np.ones(m), t]), precision=precision) == [0, 1]


def test_float32_is_judged_at_its_own_precision():
    u, v = np.random.default_rng(2).normal(size=(2, 5000)).astype(np.float32)
    X = np.column_stack([u, v, (u / np.float64(3) + v).astype(np.float32)])
    assert pivots(X, precision=SINGLE) == [0, 1]
    assert pivots(X, precision=np.array([EPS, EPS, SINGLE])) == pivots(X, precision=SINGLE)
    assert pivots(X) == [0, 1, 2]


def test_dependence_in_a_million_rows():
    rng = np.random.default_rng(3)
    m = 10**6
    x, groups = rng.normal(size=m), np.sort(rng.integers(0, 2, m))
    groups[777_777] = 2
    X = np.column_stack([np.ones(m), x, groups[:, None] == np.arange(3), 0.1 * x + 0.7])
    _, Y, factors = take_in(X, x[:, None] + rng.normal(size=(m, 1)), None, EPS)
    assert list(factors.pivots) == [0, 1, 2, 3]
    C = factors.relations()
    assert_array_equal(C[:, 4], [1, 0, -1, -1])
    assert_allclose(C[:, 5], [0.7, 0.1, 0, 0], rtol=1e-14)
    expected = np.linalg.lstsq(X[:, :4], Y)[0]
    assert_allclose(
        factors.fit(Y, quick=True).coefficients, np.vstack([expected, [[0], [0]]]), rtol=1e-8
    )


def test_rounding_in_a_relation_is_zero_beside_collinear_columns():
    rng = np.random.default_rng(4)
    year, x = rng.uniform(1990, 2020, 60), rng.normal(size=60)
    A = np.column_stack([np.ones(60), year, year**2, x, x / 7])
    assert_allclose(factor(A, None, EPS).relations()[:, 4], [0, 0, 0, 1 / 7], rtol=1e-14)


def test_a_real_coefficient_in_a_relation_is_kept():
    t = 1.8e9 + np.arange(6)
    A = np.column_stack([np.ones(6), t, t + 5])
    assert_array_equal(factor(A, None, EPS).relations()[:, 2], [5, 1])


@pytest.mark.parametrize("m", [7, 20_000])
@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_contains(m, unit):
    rng = np.random.default_rng(5)
    A = rng.normal(size=(m, 3)) * [1, 1e9, 1e-9]
    inside = A @ [0.3, 1e-9, 7e8]
    nearly = inside.copy()
    nearly[m // 3] += 1e-10
    factors = factor(A, None, EPS)
    projected = factors.project(rng.normal(size=(m, 1)))
    B = np.column_stack([inside, nearly, np.zeros(m), rng.normal(size=m), projected]) * unit
    assert factors.contains(B, EPS) == [True, False, True, False, True]
    assert factors.contains(B, SINGLE) == [True, True, True, False, True]


@pytest.mark.parametrize("shape", [(4, 9), (30, 5000), (40, 12), (3000, 12)])
def test_the_generalized_inverse_of_dependent_columns(shape):
    rng = np.random.default_rng(6)
    A, B, w = rng.normal(size=shape), rng.normal(size=(shape[0], 2)), rng.uniform(1, 9, shape[0])
    A[:, 1], A[:, 3] = 3 * A[:, 0], 0
    factors = factor(A, w, EPS)
    kept = list(factors.pivots)
    assert kept == [j for j in range(shape[1]) if j not in (1, 3)][: shape[0]]
    G = np.zeros(shape[::-1])
    G[kept] = np.linalg.pinv(A[:, kept] * np.sqrt(w)[:, None]) * np.sqrt(w)
    C = rng.normal(size=(shape[1], 3))
    assert_allclose(factors.solve(B), G @ B, atol=1e-10)
    assert_allclose(factors.project(B), A @ (G @ B), atol=1e-10)
    assert_allclose(factors.solve_transposed(C), G.T @ C, atol=1e-10)
    assert_allclose(factors.variances(C), (1 / w) @ (G.T @ C) ** 2, rtol=1e-10)
    if shape[1] < 100:
        assert_allclose(factors.gram_inverse(), G / w @ G.T, atol=1e-10)
