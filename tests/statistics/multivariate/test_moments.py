from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import gelfand as gf

tables = st.integers(1, 3).flatmap(
    lambda p: st.lists(st.lists(st.integers(-9, 9), min_size=p, max_size=p), min_size=2, max_size=7)
)


def singular_table():
    i = np.arange(40)
    return np.column_stack([i % 7, i % 5, i % 7 + i % 5]) / 10


def test_moments_agree_with_numpy(cloud):
    assert_allclose(gf.mean(cloud).to_numpy(), cloud.mean(axis=0), rtol=1e-13)
    assert_allclose(gf.centre(cloud), cloud - cloud.mean(axis=0), atol=1e-13)
    assert_allclose(gf.covariance(cloud).to_numpy(), np.cov(cloud.T), rtol=1e-13)
    assert_allclose(gf.correlation(cloud).to_numpy(), np.corrcoef(cloud.T), rtol=1e-13)
    standard = (cloud - cloud.mean(axis=0)) / cloud.std(axis=0, ddof=1)
    assert_allclose(gf.standardize(cloud), standard, atol=1e-13)


def test_cross_moments(cloud):
    x, y = cloud[:, :3], cloud[:, 2:]
    cross = gf.covariance(x, y)
    assert cross.space == gf.Hom(gf.Euclidean("W", 2).dual, gf.Euclidean("V", 3))
    assert_allclose(cross.to_numpy(), np.cov(cloud.T)[:3, 2:], rtol=1e-13)
    assert_allclose(gf.correlation(x, y).to_numpy(), np.corrcoef(cloud.T)[:3, 2:], rtol=1e-13)


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_weights_are_relative(cloud, rng, unit):
    w = rng.exponential(size=60) * (rng.uniform(size=60) < 0.8)
    expected = np.cov(cloud.T, aweights=w)
    assert_allclose(gf.covariance(cloud, weights=unit * w).to_numpy(), expected, rtol=1e-12)
    assert_allclose(gf.covariance(cloud, cloud, weights=unit * w).to_numpy(), expected, rtol=1e-12)
    assert_allclose(gf.mean(cloud, weights=unit * w).to_numpy(), np.average(cloud, 0, w))


def test_one_dominant_weight_loses_no_digits():
    exact = gf.covariance([1, 2, 4], weights=[10**20, 1, 3]).to_numpy()
    x, w = np.array([1.0, 2, 4]), np.array([1e20, 1, 3])
    assert_allclose(gf.covariance(x, weights=w).to_numpy(), exact, rtol=1e-14)
    assert_allclose(gf.covariance(x, x, weights=w).to_numpy(), exact, rtol=1e-14)


def test_rows_of_weight_zero_leave_the_sample(cloud):
    spoiled = np.vstack([singular_table(), 1e9 * cloud[:, :3]])
    Sigma = gf.covariance(spoiled, weights=np.arange(100) < 40)
    assert_allclose(Sigma.to_numpy(), np.cov(singular_table().T), atol=1e-15)
    assert Sigma.rank == 2


@given(tables)
def test_exact_covariance_is_the_mean_of_pairwise_differences(rows):
    X, n = sympy.Matrix(rows), len(rows)
    gaps = [X.row(i) - X.row(j) for i in range(n) for j in range(i)]
    expected = sum((gap.T * gap for gap in gaps), sympy.zeros(X.cols)) / (n * (n - 1))
    assert gf.covariance(rows).to_sympy() == expected
    floats = gf.covariance(np.array(rows) / 10 + 1000)
    assert_allclose(100 * floats.to_numpy(), np.array(expected, dtype=float), atol=1e-9)
    assert floats.rank == expected.rank()


@given(tables)
def test_centring_is_the_projection_that_centre_applies(rows):
    V, n = gf.Space("V", len(rows[0])), len(rows)
    x, C = (V**n).vector(rows), gf.centring(V, n)
    assert C(x) == gf.centre(x) == x - gf.repeat(V, n)(gf.mean(x))
    assert C @ C == C
    assert C.rank == (n - 1) * V.dim


def test_exact_weights_and_correlation():
    assert gf.mean([1, 2, 4], weights=[1, 2, 3]) == Fraction(17, 6)
    assert gf.covariance([1, 2, 4], weights=[1, 2, 3]).to_sympy()[0] == sympy.Rational(53, 22)
    assert gf.correlation([1, 2, 3], [1, 1, 2]).to_sympy()[0] == sympy.sqrt(3) / 2


def test_covariance_needs_no_inner_product_and_is_natural():
    V, W = gf.Space("V", 2), gf.Space("W", 3)
    x = (V**4).vector([[1, 2], [0, 5], [3, 3], [7, -1]])
    f = gf.linear_map(V, W, [[1, 2], [0, 1], [3, -1]])
    assert gf.covariance(x).space == gf.Hom(V.dual, V)
    assert gf.covariance(gf.entrywise(f, 4)(x)) == f @ gf.covariance(x) @ f.dual


def test_abstract_covariance_takes_data_later():
    V, rows = gf.Space("V"), [[1, 2], [2, 1], [3, 6]]
    x = (V ** sympy.Symbol("n", integer=True, positive=True)).symbol("x")
    assert gf.covariance(x).subs({x: rows}).to_sympy() == gf.covariance(rows).to_sympy()


@pytest.mark.parametrize("method", [gf.standardize, gf.mahalanobis])
def test_too_many_exact_roots_are_refused(method):
    with pytest.raises(gf.TooLarge, match="Pass floats"):
        method(list(range(6000)))


def test_a_random_vector_is_its_mean_beside_a_root_of_its_covariance():
    V = gf.Space("V", 2)
    x = gf.linear_map(gf.random_variables(gf.Euclidean("N", 2)), V, [[5, 1, 0], [7, 2, 3]])
    assert gf.expectation(x) == V.vector([5, 7])
    assert gf.covariance(x) == gf.linear_map(V.dual, V, [[1, 2], [2, 13]])
    assert gf.covariance(gf.constant(V.vector([1, 1]), x.domain), x) == 0
    with pytest.raises(gf.SpaceMismatch, match="see mean"):
        gf.expectation((V**2).vector([[1, 2], [3, 4]]))


def test_false_claims_about_random_vectors_are_refuted():
    V = gf.Space("V")
    x, y = gf.random_vector(V, "x"), gf.random_vector(V, "y")
    additive = gf.Eq(gf.covariance(x + y), gf.covariance(x) + gf.covariance(y))
    assert gf.prove(additive).status == "refuted"
    assert gf.prove(additive, given=[gf.Eq(gf.covariance(x, y), 0)]).status == "proved"


def test_symbolic_entries():
    a = sympy.Symbol("a")
    assert sympy.expand(gf.covariance([0, a]).to_sympy()[0]) == a**2 / 2


@pytest.mark.parametrize("origin", [1.8e9, -1e13])
def test_covariance_is_blind_to_the_origin(rng, origin):
    X = rng.integers(-500, 500, size=(3000, 3)).astype(float)
    assert_allclose(gf.covariance(X + origin).to_numpy(), np.cov(X.T), rtol=1e-12)


def test_integers_beyond_floats_keep_their_digits():
    nanoseconds = 1_800_000_000_000_000_000 + np.arange(6)
    assert gf.covariance(nanoseconds).to_sympy()[0] == sympy.Rational(7, 2)
    assert_allclose(gf.pca(nanoseconds).variances, [3.5])


@pytest.mark.parametrize("origin", [0, 1e3, 1e9])
@pytest.mark.parametrize("units", [(1, 1, 1), (1e-9, 1, 1e12), (1e15, 1e-25, 1), (1e6, 1e-9, 1)])
def test_rank_is_free_of_units_and_origin(origin, units):
    X = singular_table()
    assert gf.covariance((X + origin) * units).rank == gf.pca((X + origin) * units).rank == 2
    X[0, 2] += 0.01
    table = (X + origin) * units
    if 1e-18 < abs(table[:, 1]).max() < 1e-12:  # the size of sin(π)
        with pytest.raises(gf.Undecided, match="column 1"):
            gf.covariance(table)
    else:
        assert gf.covariance(table).rank == gf.pca(table).rank == 3


def test_a_nearly_singular_covariance_keeps_the_rank_of_its_data():
    X = singular_table()
    X[0, 2] += 1e-10
    assert gf.pca(X).rank == 3
    Sigma, exact = gf.covariance(X), gf.covariance([list(map(Fraction, row)) for row in X])
    assert Sigma.rank == Sigma.image.dim == 3
    assert Sigma.kernel.dim == 0
    assert_allclose(gf.inverse(Sigma).to_numpy(), gf.inverse(exact).to_numpy(), rtol=1e-4)


@pytest.mark.parametrize("origin", [0, 1e6])
def test_the_subspaces_of_a_singular_covariance(origin):
    Sigma = gf.covariance(singular_table() + origin)
    V, expected = Sigma.codomain, np.linalg.pinv(np.cov(singular_table().T), 1e-10)
    assert V.dual.vector([1, 1, -1]) in Sigma.kernel
    assert V.vector([1, 2, 3]) in Sigma.image
    assert V.vector([1, 2, 4]) not in Sigma.image
    assert_allclose(gf.pinv(Sigma).to_numpy(), expected, rtol=1e-7)


def test_rank_survives_the_way_in(rng):
    assert gf.pca(gf.centre(singular_table() + 1e9)).rank == 2
    exact = [[10**18 + Fraction(round(10 * x), 10) for x in row] for row in singular_table()]
    w = rng.exponential(size=40)
    assert_allclose(
        gf.pca(exact, weights=w).variances, gf.pca(singular_table(), weights=w).variances
    )


@pytest.mark.parametrize("kind", ["sum", "tensor", "subspace", "quotient"])
def test_any_space_of_observations(cloud, kind):
    U, E = gf.Euclidean("U", 2), gf.Euclidean("E", 5)
    V = {
        "sum": gf.DirectSum(U, U),
        "tensor": gf.Tensor(U, U.dual),
        "subspace": E.dual.vector([0, 0, 0, 0, 1]).kernel,
        "quotient": E / gf.span(E.vector([0, 0, 0, 0, 1])),
    }[kind]
    x = (V**60).vector(cloud)
    assert_allclose(gf.covariance(x).to_numpy(), np.cov(cloud.T))
    assert_allclose(gf.correlation(x).to_numpy(), np.corrcoef(cloud.T))
    assert_allclose(gf.pca(x).scores, gf.pca(cloud).scores, atol=1e-11)
    assert_allclose(gf.whiten(x).scores, gf.whiten(cloud).scores, atol=1e-11)
    assert_allclose(gf.autoregression(x, 1).forecast(2), gf.autoregression(cloud, 1).forecast(2))


def test_correlations_stay_within_one(rng):
    for x in rng.normal(size=(30, 7)):
        r = gf.correlation(np.column_stack([x, 3 * x, -x / 7])).to_numpy()
        assert abs(r).max() == 1
        assert_allclose(abs(r), 1)


def test_mahalanobis_agrees_with_scipy(cloud, rng):
    points, precision = rng.normal(size=(5, 4)), np.linalg.inv(np.cov(cloud.T))
    for new in (None, points):
        rows = cloud if new is None else new
        expected = cdist(rows, [cloud.mean(axis=0)], "mahalanobis", VI=precision)[:, 0]
        assert_allclose(gf.mahalanobis(cloud, new), expected, rtol=1e-10)


@pytest.mark.parametrize("kind", [list, np.array])
def test_mahalanobis_in_a_flat(kind):
    line = kind([[0, 1], [1, 3], [2, 5]])
    assert_allclose(gf.mahalanobis(line, kind([[4, 9]])), [3])
    with pytest.raises(gf.NotEstimable, match="outside"):
        gf.mahalanobis(line, kind([[4, 8]]))


def test_a_negative_weight_is_refused_even_if_it_is_irrational():
    with pytest.raises(gf.InvalidData, match="row 1 of the weights is negative"):
        gf.mean([1, 2, 4], weights=[1, -sympy.sqrt(2), 3])
    assert gf.covariance([0, 2], weights=[1, sympy.sqrt(2)]).to_sympy()[0].equals(2)


def test_distances_from_floats_to_symbols_are_refused(cloud):
    with pytest.raises(gf.InvalidData, match="symbols"):
        gf.mahalanobis(cloud, [[sympy.Symbol("a"), 0, 0, 0]])


@pytest.mark.parametrize("weights", [None, [1, 2, 3]])
@pytest.mark.parametrize("method", [gf.mean, gf.centre, gf.covariance])
def test_data_can_be_substituted_into_each_abstract_moment(method, weights):
    x, rows = (gf.Space("V", 2) ** 3).symbol("x"), [[1, 2], [3, 4], [5, 7]]
    found = method(x, weights=weights).subs({x: rows})
    assert found.to_sympy() == method(rows, weights=weights).to_sympy()
