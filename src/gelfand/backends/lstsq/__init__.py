"""Least squares in floating point: `factor` a matrix, or `take_in` a user's arrays."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.linalg import solve_triangular

from gelfand.backends.protocol import Array, Factorization, Solution


class _GramSchmidt:
    """A₁ = Q R in whitened coordinates, one column at a time."""

    conditions: frozenset[Any] = frozenset()

    def __init__(self, A: Array, metric: Array | None, precision: float | Array) -> None:
        m, p = A.shape
        self.A, self.precision = A, np.broadcast_to(precision, p)
        if metric is None:
            metric = np.ones(m)
        self.root = np.sqrt(metric) if metric.ndim == 1 else np.linalg.cholesky(metric).T
        self.W = self._whiten(A)
        self.pivots: list[int] = []
        self.Q, self.R = np.zeros((m, 0)), np.zeros((0, 0))
        for j in range(p):
            if len(self.pivots) < m and not self.contains(A[:, [j]], self.precision[j])[0]:
                self.pivots.append(j)
                self.Q, self.R = np.linalg.qr(self.W[:, self.pivots])

    def _whiten(self, B: Array) -> Array:
        whitened: Array = self.root[:, None] * B if self.root.ndim == 1 else self.root @ B
        return whitened

    def _spread(self, X: Array) -> Array:
        full = np.zeros((self.A.shape[1], X.shape[1]))
        full[self.pivots] = X
        return full

    def relations(self) -> Array:
        C: Array = self.solve(self.A)[self.pivots]
        norms = np.linalg.norm(self.W, axis=0)
        C[abs(C) * norms[self.pivots, None] <= 64 * self.precision * norms] = 0
        C[:, self.pivots] = np.eye(len(self.pivots))
        return C

    def contains(self, B: Array, precision: float | Array) -> list[bool]:
        noise = (self.precision * np.linalg.norm(self.W, axis=0)) @ abs(self.solve(B))
        noise += precision * np.linalg.norm(self._whiten(B), axis=0)
        distance = np.linalg.norm(self._whiten(self.residual(B)), axis=0)
        return [bool(inside) for inside in distance <= 8 * noise]

    def solve(self, B: Array) -> Array:
        X = self._spread(solve_triangular(self.R, self.Q.T @ self._whiten(B)))
        return X + self._spread(solve_triangular(self.R, self.Q.T @ self._whiten(B - self.A @ X)))

    def solve_transposed(self, C: Array) -> Array:
        Z = self.Q @ solve_triangular(self.R, C[self.pivots], trans="T")
        result: Array = self.root[:, None] * Z if self.root.ndim == 1 else self.root.T @ Z
        return result

    def project(self, B: Array) -> Array:
        result: Array = self.A @ self.solve(B)
        return result

    def residual(self, B: Array) -> Array:
        result: Array = B - self.project(B)
        return result

    def fit(self, B: Array) -> Solution:
        E = self._whiten(self.residual(B))
        return Solution(self.solve(B), E.T @ E, "QR", 8.0)

    def sequential_squares(self, B: Array) -> Array:
        result: Array = (self.Q.T @ self._whiten(B)) ** 2
        return result

    def gram_inverse(self) -> Array:
        T = self._spread(solve_triangular(self.R, np.eye(len(self.R))))
        return T @ T.T

    def variances(self, C: Array) -> Array:
        result: Array = (solve_triangular(self.R, C[self.pivots], trans="T") ** 2).sum(axis=0)
        return result


def factor(A: Array, metric: Array | None, precision: float | Array) -> Factorization:
    """Factor A under a metric."""
    return _GramSchmidt(A, metric, precision)


def take_in(
    X: Array, Y: Array, weights: Array | None, precision: float | Array
) -> tuple[Array, Array, Factorization]:
    """Private float64 copies of X and Y, and the factorization of X."""
    X, Y = np.array(X, dtype=float), np.array(Y, dtype=float)
    if not (np.isfinite(X).all() and np.isfinite(Y).all()):
        raise FloatingPointError("the data hold a NaN or an infinity")
    return X, Y, factor(X, weights, precision)
