import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from sklearn.decomposition import FastICA

import gelfand as gf


def unlike_gaussian(rng, n=5000):
    """Three sources with lighter tails than a Gaussian's, and three with heavier."""
    light = [rng.uniform(size=n), rng.choice([-1.0, 1.0], n), np.sin(rng.uniform(0, 99, n))]
    return np.column_stack(
        [*light, rng.laplace(size=n), rng.exponential(size=n), rng.laplace(size=n)]
    )


def gaussian_series(rng, poles, n=10_000):
    return np.column_stack([lfilter([1], [1, -pole], rng.normal(size=n)) for pole in poles])


def mixed(rng, S):
    return S @ rng.normal(size=(S.shape[1],) * 2) + 100


def recovery(found, S):
    """For each true source, its best correlation with one that was found."""
    count = S.shape[1]
    return np.abs(np.corrcoef(S.T, np.asarray(found.scores).T)[:count, count:]).max(axis=1)


@pytest.mark.parametrize("seed", range(30))
def test_ica_recovers_light_and_heavy_tails(seed):
    rng = np.random.default_rng(seed)
    S = unlike_gaussian(rng)
    found = gf.ica(mixed(rng, S), seed)
    assert recovery(found, S).min() > 0.99
    assert found.ambiguous == ()


@pytest.mark.parametrize("seed", range(30))
def test_sobi_recovers_gaussian_series(seed):
    rng = np.random.default_rng(seed)
    S = gaussian_series(rng, [0.9, 0.5, 0, -0.7])
    found = gf.sobi(mixed(rng, S))
    assert recovery(found, S).min() > 0.99
    assert found.ambiguous == ()


@pytest.mark.parametrize("seed", range(8))
def test_ica_says_that_it_cannot_separate_gaussian_series(seed):
    rng = np.random.default_rng(seed)
    found = gf.ica(mixed(rng, gaussian_series(rng, [0.95, 0.5, -0.9])))
    assert found.ambiguous == ((0, 1, 2),)
    assert "cannot be told apart" in repr(found)


def test_only_the_gaussian_sources_are_ambiguous(rng):
    S = np.column_stack([unlike_gaussian(rng)[:, :2], rng.normal(size=(5000, 2))])
    found = gf.ica(mixed(rng, S))
    assert found.ambiguous == ((2, 3),)
    assert recovery(found, S)[:2].min() > 0.99
    assert gf.ica(mixed(rng, S[:, :3])).ambiguous == ()


@pytest.mark.parametrize("seed", range(8))
def test_sobi_reports_sources_with_one_spectrum(seed):
    rng = np.random.default_rng(seed)
    assert gf.sobi(mixed(rng, gaussian_series(rng, [0.9, 0.9, -0.3]))).ambiguous == ((0, 1),)


def test_ica_agrees_with_fastica_where_sources_are_symmetric(rng):
    S = rng.laplace(size=(20_000, 4))
    X = mixed(rng, S)
    peer = FastICA(random_state=0, tol=1e-13).fit_transform(X)
    assert recovery(gf.ica(X), peer).min() > 1 - 1e-4


@pytest.mark.parametrize("seed", range(10))
def test_ica_recovers_skewed_sources_whose_tails_look_gaussian(seed):
    rng = np.random.default_rng(seed)
    S = np.hstack([rng.exponential(size=(3000, 2)), rng.random((3000, 2)) < 0.25])
    found = gf.ica(mixed(rng, S), seed)
    assert recovery(found, S).min() > 0.99
    assert found.ambiguous == ()


@pytest.mark.parametrize("seed", range(5))
def test_ica_finds_no_direction_in_a_round_cloud_with_heavy_tails(seed):
    rng = np.random.default_rng(seed)
    round_cloud = rng.normal(size=(4000, 2)) / np.sqrt(rng.chisquare(5, (4000, 1)))
    S = np.column_stack([rng.choice([-1.0, 1.0], 4000), round_cloud])
    found = gf.ica(mixed(rng, S))
    assert found.ambiguous == ((1, 2),)
    assert recovery(found, S)[0] > 0.99


def test_lags_may_be_numpy_numbers(rng):
    X = gaussian_series(rng, [0.9, -0.5], 500)
    assert_allclose(gf.sobi(X, np.array(3)).scores, gf.sobi(X, np.arange(1, 4)).scores)


@pytest.mark.parametrize("method", [gf.ica, gf.sobi])
def test_separation_is_whitening_and_then_an_orthogonal_map(rng, method):
    X = mixed(rng, gaussian_series(rng, [0.9, 0.4, -0.7]) ** 3)
    found = method((gf.Space("V", 3) ** len(X)).vector(X))
    Q = found.rotation.to_numpy()
    assert_allclose(Q @ Q.T, np.eye(3), atol=1e-13)
    assert_allclose(found.map.to_numpy(), Q @ found.whitening.map.to_numpy(), atol=1e-13)
    assert_allclose(np.cov(np.asarray(found.scores).T), np.eye(3), atol=1e-11)
    parts = [np.asarray(found.reconstruct(keep)) for keep in ([0, 2], [1])]
    assert_allclose(sum(parts) - X.mean(axis=0), X, atol=1e-9)
    assert_allclose(method(X * [1e-8, 1, 1e8]).scores, found.scores, atol=1e-4)


def test_ica_is_blind_to_row_order_and_seed(rng):
    X, order = mixed(rng, unlike_gaussian(rng)), rng.permutation(5000)
    scores = np.asarray(gf.ica(X).scores)
    assert np.array_equal(gf.ica(X).scores, scores)
    assert_allclose(gf.ica(X[order], seed=5).scores, scores[order], atol=1e-5)


def test_fewer_sources_than_channels(rng):
    S = unlike_gaussian(rng)[:, 2:5]
    X = S @ rng.normal(size=(3, 7))
    noisy = X + 0.01 * rng.normal(size=X.shape)
    for found in (gf.ica(X), gf.ica(noisy, components=3)):
        assert found.space.dim == 3
        assert recovery(found, S).min() > 0.99


def test_sobi_at_one_lag_diagonalizes_that_autocovariance(rng):
    scores = gf.sobi(mixed(rng, gaussian_series(rng, [0.9, 0.5, 0.1, -0.4, -0.8])), [3]).scores
    C = gf.autocovariance(scores, 3).to_numpy()
    assert_allclose(C + C.T, 2 * np.diag(C.diagonal()), atol=1e-9)


@pytest.mark.parametrize("method", [gf.ica, gf.sobi])
def test_progress_and_failure_to_converge(rng, capsys, method):
    X, steps = mixed(rng, gaussian_series(rng, [0.9, 0.4, -0.7]) ** 3), []
    found = method(X, progress=lambda step, change: steps.append(step))
    assert steps == list(range(1, found.iterations + 1))
    with pytest.raises(gf.Undecided, match="did not converge"):
        method(X, max_iterations=1, progress=True)
    assert "step 1" in capsys.readouterr().err
