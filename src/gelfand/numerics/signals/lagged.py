"""A series beside its own past. X has a row per time and a column per variable.

The window at time t is (1, xₜ₋₁, …, xₜ₋ₖ). Inner products of windows repeat along diagonals, so
their Gram matrix costs k passes over the series and not k².
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gelfand.numerics.domains import FLOATS, RATIONALS, Domain, require_room, zeros
from gelfand.numerics.float64 import EPSILON, require_finite
from gelfand.numerics.lstsq.floats import blocks
from gelfand.numerics.protocol import Array
from gelfand.numerics.signals.moments import r_factor


def windows(X: Array, order: int, domain: Domain = FLOATS) -> Array:
    """The window at each time from `order` on, one to a row."""
    n, q = X.shape
    result = zeros((1 + order * q, n - order), domain).T
    result[:, 0] = domain.one
    for lag in range(1, order + 1):
        result[:, 1 + (lag - 1) * q : 1 + lag * q] = X[order - lag : n - lag]
    return result


def continued(A: Array, c: Array, past: Array, steps: int, domain: Domain) -> Array:
    """The next values of xₜ = c + A (xₜ₋₁, …, xₜ₋ₖ). They are matrices, like c and the past."""
    order = len(past)
    values = zeros((steps + order, *c.shape), domain)  # the latest first, as in a window
    values[steps:] = past[::-1]
    with np.errstate(all="ignore"):
        for t in reversed(range(steps)):
            values[t] = c + A @ values[t + 1 : t + 1 + order].reshape(-1, c.shape[1])
    ahead = values[:steps][::-1]
    return require_finite(ahead, "a forecast this far ahead") if domain is FLOATS else ahead


def error_covariances(A: Array, noise: Array, steps: int, domain: Domain) -> Array:
    """Σⱼ Ψⱼ Σ Ψⱼᵀ up to each step, where Ψⱼ is what remains of a shock after j steps."""
    one, order = domain.identity(len(A)), A.shape[1] // len(A)
    shock = np.array([0 * one] * (order - 1) + [one])
    Psi = np.concatenate([[one], continued(A, 0 * one, shock[:order], steps, domain)[:-1]])
    with np.errstate(all="ignore"):
        totals = np.cumsum(Psi @ noise @ Psi.swapaxes(1, 2), axis=0)
    return require_finite(totals, "the variance this far ahead") if domain is FLOATS else totals


def lagged_products(X: Array, lags: Sequence[int], domain: Domain = FLOATS) -> Array:
    """Σₜ xₜ xₜ₋ₖᵀ for each lag k."""
    (n, q), times = X.shape, domain.matmul
    products = zeros((len(lags), q, q), domain)
    for rows in blocks(n, q):
        for product, lag in zip(products, lags, strict=True):
            later = X[rows.start + lag : rows.stop + lag]
            if len(later):
                product += times(later.T, X[rows][: len(later)])
    return products


def autocorrelations(X: Array, count: int, domain: Domain = FLOATS) -> Array:
    """Those of a centred series at lags 1 to `count`. Floats may be several series, as columns."""
    if domain is RATIONALS:
        sums = lagged_products(X[:, None], range(count + 1), domain).ravel()
    else:
        from scipy import fft

        size = fft.next_fast_len(len(X) + count, real=True)
        powers = np.abs(fft.rfft(domain.approximate(X).T, size)) ** 2
        sums = fft.irfft(powers, size)[..., : count + 1].T
    return np.asarray(sums[1:] / sums[0])


def partial_autocorrelations(x: Array, count: int, domain: Domain) -> Array:
    """Those of a centred series that is 0 before and after.

    Each is the cosine between what the times in between leave unexplained of the present and of
    the past. Taken from those residuals themselves, as in Burg's lattice, a rounded one cannot
    leave [−1, 1].
    """
    if domain is RATIONALS:
        return _durbin_levinson(autocorrelations(x, count, domain))
    present = past = np.append(domain.approximate(x), np.zeros(count))
    cosines = np.zeros(count)
    for k in range(count):
        past = np.roll(past, 1)
        cosines[k] = c = np.clip(2 * (present @ past) / (present @ present + past @ past), -1, 1)
        present, past = present - c * past, past - c * present
    return cosines


def _durbin_levinson(rho: Array) -> Array:
    """The same from exact autocorrelations at lags 1, 2, …, with no more passes over the series."""
    cosines, weights, unexplained = rho.copy(), rho[:0], 1
    for k in range(len(rho)):
        cosines[k] = c = (rho[k] - sum(weights * rho[:k][::-1])) / unexplained
        weights, unexplained = np.append(weights - weights[::-1] * c, c), unexplained * (1 - c * c)
    return cosines


def _with_present(X: Array, order: int) -> Array:
    return np.hstack([windows(X, order), X[order:]])


def _window_root(X: Array, order: int) -> Array:
    """A root of the Gram matrix of the windows and the present, for a centred series."""
    (n, q), lags = X.shape, np.array([*range(1, order + 1), 0])
    require_room(2 * [1 + len(lags) * q], FLOATS)
    products = lagged_products(X, range(order + 1))
    apart = lags - lags[:, None]
    tiles = products[np.abs(apart)]
    tiles = np.where((apart < 0)[:, :, None, None], tiles.swapaxes(2, 3), tiles)
    # This counts the windows that stick out at either end, filled with zeros, so take those off.
    gram = np.pad(tiles.swapaxes(1, 2).reshape(len(lags) * q, -1), (1, 0))
    gram[0, 0] = n + order
    lengths, blank = np.sqrt(gram.diagonal()), np.zeros((order, q))
    for end in ((blank, X[:order]), (X[n - order :], blank)):
        overhang = _with_present(np.vstack(end), order)
        gram -= overhang.T @ overhang
    # Cholesky squares the condition number, so it serves only while half of the digits are left.
    if lengths.all() and np.linalg.eigvalsh(gram / lengths / lengths[:, None])[0] > 2.0**-26:
        return np.linalg.cholesky(gram).T
    runs = blocks(n - order, len(gram))
    return r_factor(_with_present(X[rows.start : rows.stop + order], order) for rows in runs)


def log_determinants(X: Array, most: int, noise: Array) -> Array:
    """For each order up to `most`, log det of the mean square of its residuals.

    X is centred, and `noise` is the absolute error of each column. All are fitted to the times
    from `most` on. Residuals that are only rounding count as equal, whatever the order.
    """
    n, q = X.shape
    R, result = _window_root(X, most), np.zeros(most + 1)
    # What the data's own errors may leave in a residual, and what factoring adds to that.
    floor = 2 * noise + 2**9 * EPSILON * np.sqrt((X * X).mean(axis=0))
    for order in range(most, -1, -1):
        residuals = np.abs(R.diagonal()[-q:]) / np.sqrt(n - most)
        result[order] = 2 * np.log(np.maximum(residuals, floor)).sum()
        if order:
            R = r_factor([np.delete(R, slice(-2 * q, -q), axis=1)])  # one lag fewer
    return result
