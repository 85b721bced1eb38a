"""PCA and ICA against scikit-learn, and autoregression against statsmodels."""

import numpy as np
from harness import Row, race
from scipy.signal import lfilter
from sklearn.decomposition import PCA, FastICA
from statsmodels.tsa.api import VAR
from statsmodels.tsa.ar_model import AutoReg, ar_select_order

import gelfand as gf


def pca_rows(rng):
    X = rng.normal(size=(500_000, 50)) @ rng.normal(size=(50, 50))
    task = "PCA, 500,000 × 50"
    yield race(task, lambda: gf.pca(X), {"scikit-learn": lambda: PCA().fit(X)}, 1.5)
    full = {"scikit-learn, SVD solver": lambda: PCA(svd_solver="full").fit(X)}
    yield race(task, lambda: gf.pca(X), full, 0.1)
    scores = {"scikit-learn": lambda: PCA().fit_transform(X)}
    yield race(f"{task}, with scores", lambda: np.asarray(gf.pca(X).scores), scores, 1.5)

    X += 1e8
    truth = np.linalg.svd((X - 1e8) - (X - 1e8).mean(axis=0), compute_uv=False) ** 2 / (len(X) - 1)
    ours, theirs = (
        np.abs(np.asarray(found) / truth - 1).max()
        for found in (gf.pca(X).variances, PCA().fit(X).explained_variance_)
    )
    yield Row(f"{task}, mean 10⁸: worst variance", "scikit-learn", ours, theirs, 1, "rel. error")

    wide = rng.normal(size=(300, 20_000))
    peer = {"scikit-learn": lambda: PCA().fit(wide)}
    yield race("PCA, 300 × 20,000", lambda: gf.pca(wide), peer)


def ica_rows(rng):
    n, task = 100_000, "ICA, 100,000 × 10"
    S = np.hstack([rng.laplace(size=(n, 5)), rng.uniform(size=(n, 5))])
    X = S @ rng.normal(size=(10, 10))
    ours, theirs = lambda: gf.ica(X).scores, lambda: FastICA(random_state=0).fit_transform(X)
    yield race(task, lambda: np.asarray(ours()), {"scikit-learn": theirs}, 0.5)

    def miss(found):
        return 1 - np.abs(np.corrcoef(S.T, np.asarray(found).T)[:10, 10:]).max(axis=1).min()

    yield Row(f"{task}: worst source", "scikit-learn", miss(ours()), miss(theirs()), 1.1, "1 − r")


def series_rows(rng):
    x = lfilter([1], [1, -0.5, 0.3, -0.1], rng.normal(size=10**6))
    peer = {"statsmodels": lambda: AutoReg(x, 20).fit().bse}
    yield race("AR(20), 10⁶ times", lambda: gf.autoregression(x, 20).standard_errors, peer, 0.1)
    short = x[:100_000]
    peer = {"statsmodels": lambda: ar_select_order(short, 30, "aic").model.fit().params}
    task = "AR of the best order up to 30, 10⁵ times"
    yield race(task, lambda: gf.autoregression(short, max_order=30).coefficients, peer, 0.5)
    several = x.reshape(5, -1).T.copy()
    peer = {"statsmodels": lambda: VAR(several).fit(4).coefs}
    task = "VAR(4), 200,000 times × 5"
    yield race(task, lambda: gf.autoregression(several, 4).coefficients, peer, 0.5)


def rows():
    for group in (pca_rows, ica_rows, series_rows):
        yield from group(np.random.default_rng(0))
