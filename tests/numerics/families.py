"""Float matrices as people make them in NumPy. Each family gives one, with the rank that is meant.

Run as a script, it scores the library and `numpy.linalg.matrix_rank` on a range of seeds.
"""

import sys
from collections import Counter

import numpy as np
from scipy import linalg

import gelfand as gf

FAMILIES = {}


def family(make):
    FAMILIES[make.__name__] = make
    return make


def rotation(r, n):
    return np.linalg.qr(r.normal(size=(n, n)))[0]


def standardized(X):
    return (X - X.mean(0)) / X.std(0)


@family
def double_centred_distances(r):
    n, k = r.integers(6, 20), r.integers(1, 4)
    X = r.normal(size=(n, k)) * 10
    D = ((X[:, None] - X) ** 2).sum(-1)
    return D - D.mean(0) - D.mean(1)[:, None] + D.mean(), k


@family
def within_group_deviations(r):
    g = np.repeat(np.arange(8), 6)
    X = np.c_[r.normal(40, 8, (48, 2)), np.round(r.normal(170, 9, 8), 1)[g]]
    return X - np.array([X[g == k].mean(0) for k in range(8)])[g], 2


@family
def residuals_of_independence(r):
    N = r.integers(5, 200, (r.integers(2, 6), r.integers(2, 6)))
    expected = np.outer(N.sum(1), N.sum(0)) / N.sum()
    return (N - expected) / np.sqrt(expected), min(N.shape) - 1


@family
def centred_log_ratios(r):
    k = r.integers(3, 8)
    logs = np.log(r.dirichlet(np.ones(k) * 3, 60))
    return logs - logs.mean(1, keepdims=True), k - 1


@family
def limit_of_a_markov_chain(r):
    n = r.integers(2, 8)
    return np.linalg.matrix_power(r.dirichlet(np.ones(n) * 2, n), 512), 1


@family
def hessian_of_softmax(r):
    p = np.exp(r.normal(size=r.integers(2, 10)) * 2)
    p /= p.sum()
    return np.diag(p) - np.outer(p, p), len(p) - 1


@family
def normalized_laplacian(r):
    parts = [r.random((n, n)) for n in r.integers(2, 6, r.integers(1, 4))]
    W = linalg.block_diag(*(part + part.T for part in parts))
    d = W.sum(1) ** -0.5
    return np.eye(len(W)) - d[:, None] * W * d, len(W) - len(parts)


@family
def hankel_of_sinusoids(r):
    k, t = r.integers(1, 4), np.arange(40)
    x = sum(np.sin((0.5 + 0.8 * j + 0.3 * r.random()) * t + r.random()) for j in range(k))
    return linalg.hankel(x[:30], x[29:]), 2 * k


@family
def schur_complement(r):
    k = r.integers(3, 7)
    B = r.normal(size=(10, k))
    S = B @ B.T
    return S[2:, 2:] - S[2:, :2] @ np.linalg.solve(S[:2, :2], S[:2, 2:]), k - 2


@family
def difference_of_nested_hats(r):
    X = np.c_[np.ones(20), r.normal(10, 2, (20, 4))]
    return X @ np.linalg.pinv(X) - X[:, :2] @ np.linalg.pinv(X[:, :2]), 3


@family
def residual_maker_with_a_lone_level(r):
    X = np.eye(4)[np.r_[0, r.permutation(np.arange(11) % 3 + 1)]]
    Q = np.linalg.qr(np.c_[X, r.normal(size=12)])[0]
    return np.eye(12) - Q @ Q.T, 7


@family
def triangle_of_dependent_columns(r):
    X = r.normal(size=(30, 5))
    X[:, 2] = X[:, 0] - 0.3 * X[:, 1]
    return np.linalg.qr(X)[1], 4


@family
def many_standardized_rows(r):
    grams = np.round(r.normal(3400, 500, 20_000))
    return standardized(np.c_[grams, grams / 453.59237, r.normal(size=len(grams))]), 2


@family
def standardized_wide_transposed(r):
    x = r.normal(500, 20, (2, 300))
    return standardized(np.c_[x.T, x.sum(0)]).T, 2


@family
def differenced_totals(r):
    parts = np.cumsum(r.normal(1, 1, (150, 3)), axis=0)
    return np.diff(np.c_[parts, parts.sum(1)], axis=0), 3


@family
def single_precision_centred(r):
    X = r.normal(20, 10, (200, 3)).astype(np.float32)
    X = np.c_[X, X[:, 0] + X[:, 1]]
    return X - X.mean(0), 3


@family
def covariance_in_mixed_units(r):
    X = r.normal(5, 1, (80, 4)) * [1e6, 1, 1e-4, 1e3]
    return np.cov(np.c_[X, X[:, 1] * 1.8 + 32].T), 4


@family
def lagged_fourier_transform(r):
    x = r.normal(size=16)
    spectrum = np.fft.rfft(x)
    spectrum[3:] = 0
    return linalg.circulant(np.fft.irfft(spectrum)), 5


@family
def powers_of_a_small_number(r):
    return np.vander(r.uniform(0.001, 0.01, 40), 9), 9


@family
def quintic_in_years(r):
    return np.vander(np.arange(1980.0, 1980 + r.integers(30, 45)), 6), 6


@family
def cauchy_matrix(r):
    n = r.integers(6, 11)
    return 1 / (np.add.outer(np.arange(n), np.arange(n)) + r.uniform(0.5, 1.5)), n


@family
def milliseconds_since_1970(r):
    return np.c_[np.ones(12), 1.8e9 + np.sort(r.uniform(0, 0.001, 12)), r.normal(size=12)], 3


@family
def jordan_block(r):
    n = r.integers(4, 25)
    return np.eye(n) * r.uniform(0.01, 0.1) + np.eye(n, k=1), n


@family
def typed_femtofarads(r):
    farads = [float(f"{x:.2f}e-15") for x in r.uniform(1, 9, 15)]
    return np.c_[np.ones(15), farads, r.normal(size=15)], 3


@family
def rows_in_mixed_units(r):
    n = r.integers(3, 8)
    return rotation(r, n) * 10.0 ** r.integers(-5, 6, (n, 1)) * 10.0 ** r.integers(-3, 4, n), n


def outcome(A, rank):
    try:
        found = gf.linear_map(gf.Space("V", A.shape[1]), gf.Space("W", len(A)), A).rank
    except gf.Undecided:
        return "undecided"
    return "right" if found == rank else "wrong"


if __name__ == "__main__":
    total = Counter()
    for name, make in FAMILIES.items():
        counts = Counter()
        for seed in range(*map(int, sys.argv[1:])):
            A, rank = make(np.random.default_rng(seed))
            counts[outcome(A, rank)] += 1
            counts["right in NumPy"] += int(np.linalg.matrix_rank(A) == rank)
        if counts["wrong"] or counts["undecided"]:
            print(name, dict(counts))
        total += counts
    print(dict(total))
