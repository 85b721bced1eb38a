"""The orthogonal map that whitening leaves free. Z is white, with a row per observation.

`fast_ica` makes the coordinates as far from Gaussian as it can: the symmetric FastICA iteration
of Hyvärinen (1999), with an even and an odd contrast. `second_order` makes them uncorrelated at
several lags: SOBI, by Belouchrani, Abed-Meraim, Cardoso and Moulines (1997). Each also says which
pairs the data cannot tell apart.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from gelfand.errors import Undecided
from gelfand.numerics.lstsq.floats import blocks
from gelfand.numerics.protocol import Array
from gelfand.numerics.signals.lagged import autocorrelations, lagged_products

Progress = Callable[[int, float], None]

_CONVERGED = 1e-6  # radians, far below the statistical error of any sample that fits in memory
_NULL_SPREADS = np.array([[0.354], [0.63]])  # of one Gaussian observation's share in each contrast
_LOOSE = 0.05  # radians; chance seldom gives the angle of a flat pair a smaller standard error
_FEWEST = 500  # the effective number of observations, below which dependence is not held against it


class Rotation(NamedTuple):
    """The sources are Z Qᵀ, the strongest first."""

    Q: Array
    strengths: Array
    ambiguous: tuple[tuple[int, ...], ...]
    """The groups of sources that the data cannot tell apart."""
    iterations: int


def _ranked(Q: Array, strengths: Array, confused: Array, iterations: int) -> Rotation:
    """`confused` says of each pair whether any rotation of the two would do about as well."""
    order = np.argsort(-strengths, kind="stable")
    total, labels = connected_components(confused[np.ix_(order, order)])
    groups = (tuple(np.flatnonzero(labels == group).tolist()) for group in range(total))
    return Rotation(Q[order], strengths[order], tuple(g for g in groups if len(g) > 1), iterations)


def _has_converged(
    method: str, step: int, change: float, limit: int, progress: Progress | None
) -> bool:
    """Whether an iteration stands still at this step. At its limit, it must."""
    if progress:
        progress(step, change)
    if step == limit and not change < _CONVERGED:
        raise Undecided(
            f"{method} did not converge: step {limit} turned the sources by {change:.1g} radians. "
            "Some of them may be too much alike. Keep fewer components, give more data, or raise "
            "max_iterations."
        )
    return bool(change < _CONVERGED)


def _polar(A: Array) -> Array:
    """The orthogonal matrix nearest to A."""
    left, _, right = np.linalg.svd(A)
    return np.asarray(left @ right)


def _gradients(Z: Array, Q: Array) -> Array:
    """E[g(y) zᵀ] − E[g′(y)] Q at y = Q z, for g = tanh and g = tanh². It is 0 for a Gaussian y.

    The first g feels the tails and the second the skew. Either alone is blind to some sources.
    """
    (r, n), single = Z.shape, Q.astype(np.float32)
    products, sums = np.zeros((2, r, r)), np.zeros((3, r))
    for run in blocks(n, 2 * r):
        t = single @ Z[:, run]
        squares = np.square(np.tanh(t, out=t))
        products += [t @ Z[:, run].T, squares @ Z[:, run].T]
        sums += [t @ np.ones(t.shape[1], t.dtype), np.vecdot(t, t), np.vecdot(t, squares)]
    slopes = np.array([n - sums[1], 2 * (sums[0] - sums[2])])
    return np.asarray((products - slopes[:, :, None] * single) / n)


def _are_gaussian(Y: Array, strengths: Array) -> Array:
    """For each source, a row of Y, whether chance could give a Gaussian one its strength."""
    r, n = Y.shape
    # The search finds the least Gaussian of many directions, so the bar rises with their number.
    bar = 2.5 + np.sqrt(r)
    gaussian: Array = strengths < bar / np.sqrt(min(n, _FEWEST))
    if gaussian.sum() > 1:
        # Gaussian rows that follow one another closely count for fewer.
        rho = autocorrelations(Y[gaussian].T, n // 4)
        effective = np.maximum(n / (1 + 2 * np.abs(rho**3).sum(axis=0)), min(n, _FEWEST))
        gaussian[gaussian] = strengths[gaussian] < bar / np.sqrt(effective)
    return gaussian


def _are_flat(Y: Array, weights: Array, curvatures: Array) -> Array:
    """For each pair of sources, whether dependence leaves their angle open, as on a ring.

    The angle solves E[gᵢ(yᵢ) yⱼ − gⱼ(yⱼ) yᵢ] = 0. For independent sources, the slope of that
    equation is the sum of their `curvatures`. Here it is much less, and chance could explain it.
    """
    (r, n), (a, b) = Y.shape, weights.astype(np.float32)[:, :, None]

    def means(terms: Callable[[Array, Array], Array]) -> Array:
        parts = (terms(Y[:, run], np.tanh(Y[:, run])) for run in blocks(n, 2 * r))
        total: Array = sum(parts, np.zeros((r, r)))
        return np.asarray((total + total.T) / n)

    def slopes(y: Array, t: Array) -> Array:
        g, derivative = (a + b * t) * t, (a + 2 * b * t) * (1 - t * t)
        return np.asarray(np.vecdot(g, y) - derivative @ (y * y).T)

    def squares(y: Array, t: Array) -> Array:
        g = (a + b * t) * t
        g -= g.mean(axis=1, keepdims=True)
        return np.asarray((g * g) @ (y * y).T - (g * y) @ (g * y).T)

    slope = means(slopes)
    flat: Array = (slope < (curvatures + curvatures[:, None]) / 2) & ~np.eye(r, dtype=bool)
    return flat & (means(squares) > n * (_LOOSE * slope) ** 2) if flat.any() else flat


def fast_ica(Z: Array, seed: int, limit: int, progress: Progress | None) -> Rotation:
    """FastICA from a seeded start, with a g for each source that follows its tails and skew.

    A source has a contrast E[y g(y)] − E[g′(y)] for each of the two g. Its strength is their
    length, in units of what one Gaussian observation would give by chance.
    """
    r = Z.shape[1]
    # Single precision triples the speed of tanh, and its errors average out over the rows.
    Z = np.ascontiguousarray(Z.T, dtype=np.float32)
    Q = _polar(np.random.default_rng(seed).standard_normal((r, r)))
    stride, last = 1.0, np.zeros((r, r))
    for iterations in count(1):
        gradients = _gradients(Z, Q) / _NULL_SPREADS[:, :, None]
        contrasts = np.vecdot(gradients, Q)
        step = _polar((contrasts[:, :, None] * gradients).sum(axis=0)) - Q
        # Full steps can swing for ever between two frames, so damp one that undoes the last.
        swings = np.vdot(step, last) < -0.5 * np.vdot(last, last)
        stride, last = stride / 2 if swings else min(1.0, 1.1 * stride), step
        Q = _polar(Q + stride * step)
        if _has_converged("ICA", iterations, float(np.abs(step).max()), limit, progress):
            break
    Y, strengths = Q.astype(np.float32) @ Z, np.hypot(*contrasts)
    gaussian = _are_gaussian(Y, strengths)
    confused = np.outer(gaussian, gaussian) | _are_flat(Y, contrasts / _NULL_SPREADS, strengths**2)
    return _ranked(Q, strengths, confused, iterations)


def _rounds(r: int) -> Iterator[tuple[Array, Array]]:
    """All pairs of r players, in rounds in which nobody plays twice."""
    seats = np.arange(r + r % 2)
    for _ in range(len(seats) - 1):
        i, j = np.sort([seats[: len(seats) // 2], seats[::-1][: len(seats) // 2]], axis=0)
        yield i[j < r], j[j < r]
        seats[1:] = np.roll(seats[1:], 1)


def _joint_diagonal(C: Array, limit: int, progress: Progress | None) -> tuple[Array, int]:
    """An orthogonal Q that makes all of Q Cₖ Qᵀ nearly diagonal, by sweeps of Jacobi rotations."""
    r = C.shape[1]
    Q, scale = np.eye(r), np.vdot(C, C)
    for sweeps in count(1):
        largest = 0.0
        for i, j in _rounds(r):
            gap, off = C[:, i, i] - C[:, j, j], 2 * C[:, i, j]
            x, y = (gap * gap - off * off).sum(axis=0), 2 * (gap * off).sum(axis=0)
            # A pair that differs only by rounding has no best angle.
            angles = np.where(np.hypot(x, y) > 2.0**-80 * scale, np.arctan2(y, x) / 4, 0)
            partner, cos, sin = np.arange(r), np.ones(r), np.zeros(r)
            partner[i], partner[j], sin[i], sin[j] = j, i, np.sin(angles), -np.sin(angles)
            cos[i] = cos[j] = np.cos(angles)
            Q = cos[:, None] * Q + sin[:, None] * Q[partner]
            C = cos[:, None] * C + sin[:, None] * C[:, partner]
            C = cos * C + sin * C[:, :, partner]
            largest = max(largest, np.abs(angles).max(initial=0))
        if _has_converged("SOBI", sweeps, largest, limit, progress):
            break
    return Q, sweeps


def _null_bound(rho: Array, lags: Array) -> float:
    """n times a sum of squared errors that one source's autocorrelations seldom exceed.

    Bartlett's formula gives their covariance W, and Laurent and Massart (2000) the tail bound.
    """
    rho = np.append(1, rho)
    m = np.arange(1, len(rho) - lags.max())[:, None]
    terms = rho[m + lags] + rho[np.abs(m - lags)] - 2 * rho[m] * rho[lags]
    spectrum, odds = np.linalg.eigvalsh(terms.T @ terms), 6  # exceeded with probability ≤ e⁻⁶
    return float(spectrum.sum() + 2 * np.sqrt(odds * spectrum @ spectrum) + 2 * odds * spectrum[-1])


def second_order(Z: Array, lags: Sequence[int], limit: int, progress: Progress | None) -> Rotation:
    """SOBI. A source's strength is the root mean square of its autocorrelations at these lags."""
    n = len(Z)
    C = lagged_products(Z, lags) / (n - 1)
    Q, iterations = _joint_diagonal((C + C.swapaxes(1, 2)) / 2, limit, progress)
    profiles = np.vecdot(Q @ C, Q).T
    reach = 2 * max(lags) + min(n // 10, 100)  # Later terms of Bartlett's sum are noise.
    longer = autocorrelations(Z @ Q.T, reach).T
    chance = np.array([_null_bound(rho, np.array(lags)) for rho in longer])
    distances = ((profiles[:, None] - profiles) ** 2).sum(axis=2)
    confused = n * distances <= chance + chance[:, None]
    return _ranked(Q, np.sqrt((profiles**2).mean(axis=1)), confused, iterations)
