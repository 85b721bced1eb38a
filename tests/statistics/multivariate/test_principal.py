from itertools import permutations

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import linalg
from sklearn.decomposition import PCA

import gelfand as gf


def true_variances(X):
    """The eigenvalues of the covariance of these very floats, to 120 digits."""
    with mpmath.workdps(120):
        A, n = mpmath.matrix(X.tolist()), len(X)
        D = A - mpmath.ones(n, 1) * (mpmath.ones(1, n) * A) / n
        return sorted(map(float, mpmath.eigsy(D.T * D / (n - 1), eigvals_only=True)))[::-1]


def test_prcomp(from_r):
    expected, frame = from_r("prcomp_usarrests")
    found = gf.pca(frame, scale=True)
    signs = np.sign(found.axes.to_numpy()[0] * expected["rotation"][0])
    assert_allclose(np.sqrt(found.variances), expected["sdev"], rtol=1e-12)
    assert_allclose(found.proportions, expected["proportion"], rtol=1e-12)
    assert_allclose(found.mean.to_numpy(), expected["center"], rtol=1e-12)
    assert_allclose(found.axes.to_numpy() * signs, expected["rotation"], atol=1e-12)
    scores = np.asarray(found.scores) * signs
    assert_allclose(scores[: len(expected["scores"])], expected["scores"], atol=1e-12)
    correlations = np.corrcoef(frame.T, np.asarray(found.scores).T)[:4, 4:]
    assert_allclose(found.loadings.to_numpy(), correlations, atol=1e-12)
    assert_allclose(found.reconstruct(4), frame, rtol=1e-12)


@pytest.mark.parametrize("shape", [(60, 4), (5, 4), (4, 4), (6, 300), (9000, 20)])
def test_pca_agrees_with_scikit_learn(rng, shape):
    X, new = rng.normal(size=shape) + 3, rng.normal(size=(3, shape[1]))
    found, rank = gf.pca(X), min(shape[0] - 1, shape[1])
    peer = PCA(rank, svd_solver="full").fit(X)
    assert_allclose(found.variances, peer.explained_variance_, rtol=1e-11)
    assert_allclose(found.axes.to_numpy(), peer.components_.T, atol=1e-11)
    assert_allclose(found.scores, peer.transform(X), atol=1e-10)
    assert_allclose(found.transform(new), peer.transform(new), atol=1e-10)
    two = PCA(2, svd_solver="full").fit(X)
    assert_allclose(found.reconstruct(2), two.inverse_transform(two.transform(X)), atol=1e-10)
    assert_allclose(gf.pca(X, components=2).proportions, two.explained_variance_ratio_)
    projection = gf.projection(found.subspace(2)).to_numpy()
    assert_allclose(projection, two.components_.T @ two.components_, atol=1e-10)


@pytest.mark.parametrize("digits", [1, 2, 3, 4, 5, 6, 8, 11])
def test_small_variances_lose_no_more_than_an_svd_does(rng, digits):
    turn = np.linalg.qr(rng.normal(size=(5, 5)))[0]
    X = rng.normal(size=(80, 5)) * np.logspace(0, -digits, 5) @ turn
    found = gf.pca(X)
    assert_allclose(found.variances, true_variances(X), rtol=max(4e-12, 1e-15 * 10**digits))
    assert_allclose(found.scores, PCA(svd_solver="full").fit_transform(X), atol=1e-12)


@pytest.mark.parametrize(
    "units", [(1e-12, 1, 1e15, 1e3), (1e12, 1e-9, 1, 1e12), (1e5, 1, 1e2, 1), (1, 1e-2, 1, 1e3)]
)
def test_unlike_units_cost_no_digits(cloud, units):
    X = cloud * units
    found = gf.pca(X)
    assert_allclose(found.variances, true_variances(X), rtol=1e-10)
    assert_allclose(np.var(found.scores, axis=0, ddof=1), found.variances, rtol=1e-10)
    for form in ("zca", "pca"):
        assert_allclose(np.cov(np.asarray(gf.whiten(X, form).scores).T), np.eye(4), atol=1e-11)


def test_a_huge_mean_changes_nothing(rng):
    X = rng.integers(-999, 999, size=(5000, 4)) @ rng.integers(-9, 9, size=(4, 4)) / 64
    near, far = gf.pca(X), gf.pca(X + 2.0**40)
    assert_allclose(far.variances, near.variances, rtol=1e-11)
    assert_allclose(far.scores, near.scores, atol=1e-10)
    assert_allclose(far.transform(X[:5] + 2.0**40), np.asarray(near.scores)[:5], atol=1e-10)


@pytest.mark.parametrize("kind", [list, np.array])
@pytest.mark.parametrize(
    ("rows", "axes"),
    [
        ([(1, 2), (2, 1), (3, 5), (5, 3), (7, 7)], np.array([[1, 1], [1, -1]]) / 2**0.5),
        ([(0.3, 0.4), (-0.4, 0.3), (-0.3, -0.4), (0.4, -0.3)], np.eye(2)),
    ],
    ids=["tied entries", "tied variances"],
)
def test_axes_are_the_same_in_every_row_order(kind, rows, axes):
    for order in list(permutations(rows))[:: len(rows) - 3]:
        assert_allclose(gf.pca(kind(order)).axes.to_numpy(), axes, atol=1e-13)


def test_metric_and_weights_give_the_generalized_eigenproblem(cloud, rng):
    B, w = rng.normal(size=(4, 4)), rng.exponential(size=60)
    M, Sigma = B @ B.T + np.eye(4), np.cov(cloud.T, aweights=w)
    values = linalg.eigh(Sigma, np.linalg.inv(M), eigvals_only=True)[::-1]
    bare, measured = gf.Space("V", 4), gf.Euclidean("V", 4, gram=M)
    for found in (
        gf.pca(cloud, metric=M, weights=w),
        gf.pca((bare**60).vector(cloud), metric=gf.linear_map(bare, bare.dual, M), weights=w),
        gf.pca((measured**60).vector(cloud), weights=w),
    ):
        A = found.axes.to_numpy()
        assert_allclose(found.variances, values, rtol=1e-11)
        assert_allclose(A.T @ M @ A, np.eye(4), atol=1e-12)
        assert_allclose(np.cov(np.asarray(found.scores).T, aweights=w), np.diag(values), atol=1e-10)
        assert_allclose(found.reconstruct(4), cloud, atol=1e-11)


def test_only_scaled_pca_does_without_an_inner_product(cloud):
    x = (gf.Space("V", 4) ** 60).vector(cloud)
    for method in (gf.pca, gf.whiten):
        with pytest.raises(gf.NoInnerProduct):
            method(x)
    assert_allclose(gf.pca(x, scale=True).scores, gf.pca(cloud, scale=True).scores, atol=1e-12)


def test_whitening_forms(cloud):
    values, vectors = np.linalg.eigh(np.cov(cloud.T))
    assert_allclose(gf.whiten(cloud).map.to_numpy(), vectors / values**0.5 @ vectors.T, atol=1e-11)
    assert_allclose(
        gf.whiten(cloud, "pca").scores, PCA(whiten=True).fit_transform(cloud), atol=1e-9
    )


@pytest.mark.parametrize("origin", [0, 1e6])
def test_singular_whitening_blows_up_no_noise(origin):
    i = np.arange(40)
    X = np.column_stack([i % 7, i % 5, i % 7 + i % 5]) / 10 + origin
    zca, rotated, normal = gf.whiten(X), gf.whiten(X, "pca"), np.array([1, 1, -1])
    plane = np.eye(3) - np.outer(normal, normal) / 3
    assert zca.rank == zca.map.rank == rotated.space.dim == 2
    assert gf.covariance(zca.scores).rank == 2
    assert_allclose(np.cov(np.asarray(zca.scores).T), plane, atol=1e-9)
    assert_allclose(np.cov(np.asarray(rotated.scores).T), np.eye(2), atol=1e-9)
    assert_allclose(zca.map.to_numpy() @ normal, 0, atol=1e-8)


@given(st.integers(2, 12), st.integers(1, 9), st.integers(1, 9), st.integers(0, 999))
def test_whitened_covariance_is_a_projection_of_the_exact_rank(n, p, inner, seed):
    rng = np.random.default_rng(seed)
    whole = rng.integers(1, 9, size=(n, inner)).cumsum(axis=0) @ rng.integers(1, 9, size=(inner, p))
    X = whole / 10 * 10.0 ** rng.integers(-3, 4, size=p)
    white = gf.whiten(X)
    P = np.atleast_2d(np.cov(np.asarray(white.scores).T))
    assert white.rank == gf.covariance(whole.tolist()).rank == round(np.trace(P))
    assert_allclose(P @ P, P, atol=1e-8)
    assert_allclose(white.reconstruct(p), X, rtol=1e-6)


def test_axes_that_would_follow_rounding_are_refused(rng):
    u, v = rng.normal(size=(2, 100))
    X = np.column_stack([1e12 * u, v, 1e12 * (u + 1e8)])
    for method in (gf.pca, gf.whiten):
        with pytest.raises(gf.Undecided, match="Standardize"):
            method(X)
        assert method(gf.standardize(X)).rank == 2
    assert gf.pca(X, components=1).rank == gf.pca(X, scale=True).rank == 2


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("shape", [(40, 300), (300, 40)])
def test_smooth_curves_whose_spectrum_runs_into_rounding(rng, shape, dtype):
    centres, t = rng.uniform(size=(shape[0], 1)), np.linspace(0, 1, shape[1])
    X = np.exp(-8 * (t - centres) ** 2).astype(dtype)
    peer = PCA(6, svd_solver="full").fit(X.astype(float))
    found = gf.pca(X)
    assert_allclose(found.variances[:6], peer.explained_variance_, rtol=1e5 * np.finfo(dtype).eps)
    assert_allclose(found.reconstruct(found.space.dim), X, atol=1e3 * np.finfo(dtype).eps)


def test_wide_data_form_no_square_matrix(rng):
    X = rng.normal(size=(8, 100_000))
    assert_allclose(np.sum(gf.pca(X, scale=True).variances), 100_000)
    white = np.asarray(gf.whiten(X).scores)
    assert_allclose(white @ white.T / 7, np.eye(8) - 1 / 8, atol=1e-12)


def test_cancor(from_r):
    expected, frame = from_r("cancor_lifecyclesavings")
    found = gf.cca(frame[expected["x_columns"]], frame[expected["y_columns"]])
    assert_allclose(found.correlations, expected["cor"], rtol=1e-12)
    # R's variates have length 1, and ours have variance 1.
    ours = [side.map.to_numpy().T / np.sqrt(len(frame) - 1) for side in (found.x, found.y)]
    signs = np.sign(ours[0][0] * expected["xcoef"][0])
    assert_allclose(ours[0] * signs, expected["xcoef"], rtol=1e-10)
    assert_allclose(ours[1] * signs, np.array(expected["ycoef"])[:, :2], rtol=1e-10)


def test_canonical_angles_are_principal_angles(rng):
    x, y = rng.normal(size=(50, 3)), rng.normal(size=(50, 4))
    y[:, 0] = x[:, 0] + 1e-9 * y[:, 0]
    found = gf.cca(x, y)
    expected = linalg.subspace_angles(x - x.mean(axis=0), y - y.mean(axis=0))
    assert_allclose(found.correlations, np.cos(expected[::-1]), rtol=1e-12)
    assert 1e-10 < np.asarray(found.angles)[0] < 1e-8
    cross = np.cov(np.asarray(found.x.scores).T, np.asarray(found.y.scores).T)
    assert_allclose(
        cross, np.eye(6) + np.kron([[0, 1], [1, 0]], np.diag(found.correlations)), 0, 1e-12
    )


def test_cca_is_free_of_units_and_of_redundant_columns(cloud):
    x, y = cloud[:, :2], cloud[:, 2:]
    plain, other = gf.cca(x, y), gf.cca(np.column_stack([x * [1e9, 1e-9], 3 * x[:, 0]]), y + 1e4)
    assert_allclose(other.correlations, plain.correlations, rtol=1e-10)
    assert_allclose(other.x.scores, plain.x.scores, atol=1e-9)


@pytest.mark.parametrize(("columns", "expected"), [([1, 3], [1, 0]), ([3, 4], [0, 0])])
def test_correlations_of_zero_are_kept(columns, expected):
    H = linalg.hadamard(8) / 10
    found = gf.cca(H[:, 1:3] @ [[1, 2], [3, 1]], H[:, columns] @ [[1, 1], [0, 7]])
    assert_allclose(found.correlations, expected, atol=1e-14)
    assert_allclose(np.cov(np.asarray(found.y.scores).T), np.eye(2), atol=1e-13)


def test_scores_are_the_same_before_and_after_the_deviations_are_taken(cloud):
    early, late = gf.pca(cloud + 1e6), gf.pca(cloud + 1e6)
    expected = np.asarray(late.sample.deviations) @ late.axes.to_numpy()
    for scores in (early.scores, late.scores, early.transform(cloud + 1e6)):
        np.asarray(scores)[:] = 0  # The array is the caller's own.
        assert_allclose(scores, expected, atol=1e-13)


def test_scores_and_deviations_keep_the_rank_of_their_data(cloud):
    singular = np.column_stack([cloud, cloud[:, 0] / 3 + cloud[:, 1], np.ones(60)]) + 1e7
    for data in (singular, (singular - 1e7 + 50).astype(np.float32)):
        assert gf.pca(gf.centre(data)).rank == gf.pca(gf.whiten(data).scores).rank == 4
        assert gf.pca(gf.centre(data[:, :5])).rank == 4
        assert gf.pca(gf.whiten(data[:, :5]).scores).rank == 4
