"""Float multiplicities, ranks and signs are right, or said to be unknown."""

import contextlib

import mpmath
import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import gelfand as gf

seeds = st.integers(0, 10**6)


@given(seeds, st.sampled_from([1, 2, 6]), st.sampled_from([1e-150, 1.0, 1e150]))
def test_multiplicities_survive_rounding(endomorphism, rotation, seed, k, unit):
    counts, Q = [k, 1, 2 * k, k], rotation(4 * k + 1, seed)
    f = endomorphism(Q * np.repeat([2 + 1e-9, 2, 0, -1], counts) * unit @ Q.T)
    assert gf.eigh(f).multiplicities == counts
    assert [found.multiplicity for found in gf.eigenspaces(f)] == counts
    assert gf.signature(gf.flat(f.domain) @ f) == (k + 1, k, 2 * k)
    assert len(gf.svd(f).values) == f.rank == 2 * k + 1


@given(seeds, st.integers(2, 5))
def test_a_jordan_block_has_one_eigenvalue(endomorphism, rotation, seed, k):
    J = scipy.linalg.block_diag(3 * np.eye(k) + np.eye(k, k=1), 3, -1)
    P = rotation(k + 2, seed) * np.arange(1, k + 3)
    f = endomorphism(P @ J @ np.linalg.inv(P))
    assert_allclose(gf.eigenvalues(f), [3] * (k + 1) + [-1], rtol=1e-10)
    assert [(e.multiplicity, e.space.dim) for e in gf.eigenspaces(f)] == [(k + 1, 2), (1, 1)]


@given(seeds, st.integers(1, 5))
def test_an_eigenvector_with_a_small_coordinate_is_known_again(endomorphism, seed, digits):
    columns = np.random.default_rng(seed).normal(size=(4, 4))
    columns[1, 0] *= 10.0**-digits
    Q = np.linalg.qr(columns)[0]
    f = endomorphism(Q * [3, 2, 2, 0] @ Q.T)
    spectrum = gf.eigh(f)
    assert spectrum.eigenspaces[0] == gf.span(f.domain.vector(Q[:, 0]))
    assert spectrum.eigenspaces == [gf.eigenspace(f, value) for value in (3, 2, 0)]


@pytest.mark.parametrize("spread", [1, 30, 1000])
def test_multiplicities_under_a_large_metric(endomorphism, rotation, spread):
    P = rotation(120, 0) * np.geomspace(1, spread, 120) @ rotation(120, 1)
    back = np.linalg.inv(P)
    f = endomorphism(P * np.repeat([3, 1, 0], 40) @ back, back.T @ back)
    assert gf.eigh(f).multiplicities == [40, 40, 40]


def test_triangular_matrices_keep_their_diagonal(endomorphism):
    assert gf.eigenvalues(endomorphism([[1.0, 1e12], [0, 2]])) == [2, 1]
    assert gf.eigenvalues(endomorphism([[1.0, 0], [0, 1e-30]])) == [1, 1e-30]
    blocks = scipy.linalg.block_diag(*([[c, 1.0], [0, c]] for c in (1, 2, 0)))
    assert gf.eigenvalues(endomorphism(blocks)) == [2, 2, 1, 1, 0, 0]


def test_what_rounding_hides_is_undecided(endomorphism, rotation):
    with pytest.raises(gf.Undecided):
        _ = gf.eigh(endomorphism(np.diag(1 + 4e-15 * np.arange(40)))).multiplicities
    Q = rotation(60, 0)
    sensitive = np.diag(np.arange(60.0)) + 200 * np.eye(60, k=1)
    with pytest.raises(gf.Undecided):
        gf.eigenvalues(endomorphism(Q @ sensitive @ Q.T))


@given(seeds, st.booleans())
def test_units_do_not_hide_small_eigenvalues(endomorphism, rotation, seed, definite):
    rng, Q = np.random.default_rng(seed), rotation(5, seed)
    units = 10.0 ** rng.integers(-12, 13, 5)
    core = Q * [1, 2, 3, 1 if definite else -1, 2 if definite else -2] @ Q.T
    A = (core + core.T) * np.outer(units, units)
    f = endomorphism(A)
    assert gf.signature(gf.flat(f.domain) @ f) == ((5, 0, 0) if definite else (3, 2, 0))
    with mpmath.workdps(80):
        wanted = np.array(mpmath.eigsy(mpmath.matrix(A.tolist()), eigvals_only=True), dtype=float)
    assert_allclose(gf.eigh(f).values, np.sort(wanted)[::-1], rtol=1e-8)
    assert_allclose(gf.svd(f).values, np.sort(abs(wanted))[::-1], rtol=1e-8)
    if definite:
        root = gf.pinv_sqrt(f)
        assert_allclose((root @ f @ root).to_numpy(), np.eye(5), atol=1e-7)


@given(seeds, st.sampled_from([(3, 2), (8, 3), (30, 29)]), st.sampled_from([float, np.float32]))
def test_noise_is_not_blown_up(endomorphism, seed, shape, dtype):
    X = np.random.default_rng(seed).normal(size=shape).astype(dtype)
    f = endomorphism(X @ X.T)
    assert gf.det(f) == 0
    assert gf.isclose(gf.sqrt(f) @ gf.sqrt(f), f, 1e-5)
    with contextlib.suppress(*[gf.Undecided][: dtype is not float]):
        root = gf.pinv_sqrt(f)
        assert float(gf.trace(root @ f @ root)) == pytest.approx(shape[1], rel=1e-2)


def test_decimals_have_rank_two(endomorphism):
    f = endomorphism([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]])
    assert f.rank == len(gf.svd(f).values) == 2 and gf.det(f) == 0 and gf.eigenvalues(f)[1] == 0
    assert f.kernel == gf.eigenspaces(f)[1].space == gf.span(f.domain.vector([1, -2, 1]))


def test_a_difference_of_equal_maps_has_no_spectrum(endomorphism, rotation):
    Q = endomorphism(rotation(4, 1))
    noise = gf.adjoint(Q) @ Q - Q.domain.identity()
    assert gf.eigh(noise).multiplicities == [4] and len(gf.svd(noise).values) == 0
    assert gf.eigenvalues(noise) == [0] * 4 and gf.det(noise) == 0


def test_an_ill_conditioned_matrix_still_has_values(endomorphism):
    H = scipy.linalg.hilbert(20)
    assert_allclose(gf.eigh(endomorphism(H)).values, np.linalg.eigvalsh(H)[::-1], atol=2e-14)


def test_small_principal_angles_keep_their_digits():
    V = gf.Euclidean("V", 3)
    line = gf.span(V.vector([1, 0, 1e-12]))
    assert_allclose(gf.principal_angles(gf.span(V.basis()[:2]), line), [1e-12], rtol=1e-10)


def test_what_is_beyond_floats_is_refused(endomorphism):
    for decompose in (gf.eigh, gf.svd):
        with pytest.raises(gf.InvalidData, match="range of float64"):
            decompose(endomorphism(np.full((2, 2), 1e308)))
    with pytest.raises(gf.InvalidData, match="determinant"):
        gf.det(endomorphism(1e200 * np.eye(2)))
    assert gf.isclose(gf.det(endomorphism(np.diag([1e200, 1e200, 1e-200, -1e-200]))), -1)


def test_tall_maps_need_no_square_matrix():
    n, V = 200_000, gf.Euclidean("V", 2)
    X = np.random.default_rng(0).normal(size=(n, 2))
    weights = np.linspace(1, 2, n)
    W = gf.Metrized(gf.R**n, gf.weighting((gf.R**n).vector(weights)))
    wanted = scipy.linalg.svdvals(X * np.sqrt(weights)[:, None])
    assert_allclose(gf.svd(gf.linear_map(V, W, X)).values, wanted)
    with pytest.raises(gf.TooLarge):
        gf.eigh(1.0 * W.identity())
