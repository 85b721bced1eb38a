"""Least squares from arrays to standard errors, against peers that give coefficients only."""

import statistics
from fractions import Fraction

import numpy as np
import scipy.linalg
import statsmodels.api as sm
import sympy
from harness import Row, peak_megabytes, race, seconds
from sklearn.linear_model import LinearRegression

import gelfand as gf

rng = np.random.default_rng(0)


def problem(n, p, q=1, condition=1):
    X = rng.normal(size=(n, p))
    if condition > 1:
        X = X * np.geomspace(1, 1 / condition, p) @ np.linalg.qr(rng.normal(size=(p, p)))[0]
    else:
        X[:, 0] = 1
    y = X @ rng.normal(size=(p, q)) + rng.normal(size=(n, q))
    return X, y[:, 0].copy() if q == 1 else y


def ours(X, y):
    fit = gf.least_squares(X, y)
    return fit.params, fit.bse


def against_all(task, X, y, target):
    peers = {
        "numpy lstsq": lambda: np.linalg.lstsq(X, y),
        "SciPy gelsy": lambda: scipy.linalg.lstsq(X, y, lapack_driver="gelsy"),
        "scikit-learn": lambda: LinearRegression(fit_intercept=False).fit(X, y),
    }
    times = {name: seconds(job, repeat=int(X.size < 2e7)) for name, job in peers.items()}
    fastest = min(times, key=times.get)
    return Row(task, fastest, seconds(lambda: ours(X, y)), times[fastest], target)


def against_numpy(task, X, y):
    return race(task, lambda: ours(X, y), {"numpy lstsq": lambda: np.linalg.lstsq(X, y)}, 1)


def well_conditioned():
    shapes = [(10**6, 10, 1), (10**6, 50, 1), (200_000, 50, 10), (20_000, 500, 1)]
    found = [against_all(f"Least squares, (n, p, q) = {s}", *problem(*s), 0.4) for s in shapes]
    yield from found
    means = [
        statistics.geometric_mean(times) for times in zip(*(r[2:4] for r in found), strict=True)
    ]
    yield Row("Least squares, geometric mean of those four", "the fastest", *means, 0.25)
    X, y = problem(10**6, 10)
    yield against_all("Least squares, 10⁶ × 10, by columns", np.asfortranarray(X), y, 0.4)
    yield against_all("Least squares, 10⁶ × 3", *problem(10**6, 3), 0.4)
    shifted = np.column_stack([X[:, 0], X[:, 1:] + 50])
    yield against_all("Least squares, 10⁶ × 10, means of 50", shifted, y, 0.4)
    X[:, 1] = X[:, 1] > 0
    X[:, 2] = 1 - X[:, 1]
    yield against_numpy("Least squares, 10⁶ × 10, dependent dummies", X, y)


def ill_conditioned():
    for n, p in [(10**6, 10), (200_000, 50), (20_000, 50)]:
        for condition in (1e3, 1e12):
            task = f"Least squares, {n} × {p}, condition {condition:.0e}"
            yield against_numpy(task, *problem(n, p, condition=condition))


def small():
    X, y = problem(100, 5)
    peers = {"statsmodels OLS": lambda: sm.OLS(y, X).fit().bse}
    yield race("Least squares, 100 × 5", lambda: ours(X, y), peers, 1)


def exact():
    numerators, denominators = rng.integers(-99, 100, (1000, 21)), rng.integers(1, 10, (1000, 21))
    table = np.frompyfunc(Fraction, 2, 1)(numerators.tolist(), denominators.tolist())
    X, y = table[:, 1:].tolist(), table[:, 0].tolist()
    A, b = sympy.Matrix(X), sympy.Matrix(y)
    peers = {"SymPy solve_least_squares": lambda: A.solve_least_squares(b)}
    yield race("Least squares, 1000 × 20 rationals", lambda: ours(X, y), peers, 0.1)


def second_response():
    X, y = problem(20_000, 500)
    experiment, other = gf.least_squares(X, y).experiment, X @ rng.normal(size=500) + y
    peers = {"the first response": lambda: ours(X, y)}
    task = "A second response, 20000 × 500"
    yield race(task, lambda: experiment.fit(other).bse, peers, 0.5)


def growth():
    few, many = problem(10**6, 4, 3), problem(10**7, 4, 3)
    task, peer = "Least squares, 10⁷ × 4 with 3 responses", "10 × that of 10⁶ rows"
    yield Row(task, peer, seconds(lambda: ours(*many)), 10 * seconds(lambda: ours(*few)), 1.5)
    peaks = [peak_megabytes(lambda data=data: ours(*data)) for data in (many, few)]
    yield Row(f"{task}, memory", peer, peaks[0], 10 * peaks[1], 1.1, "MB")


def rows():
    for part in (well_conditioned, ill_conditioned, small, exact, second_response, growth):
        yield from part()
