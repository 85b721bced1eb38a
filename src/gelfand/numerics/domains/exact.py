"""Least squares without rounding: row reduction, then the normal equations AᵀMA x = AᵀM b."""

from __future__ import annotations

from abc import abstractmethod
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from gelfand.errors import Undecided
from gelfand.numerics.domains.base import Domain
from gelfand.numerics.protocol import Array, Conditions, Factorization, Solution


class Echelon(NamedTuple):
    """A = A[:, pivots] · relations, provided that no condition vanishes."""

    pivots: list[int]
    relations: Array
    conditions: Conditions


class ExactFactorization:
    """The `Factorization` of an exact matrix."""

    def __init__(self, domain: ExactDomain, A: Array, metric: Array | None) -> None:
        self._domain, self._metric, self._width = domain, metric, A.shape[1]
        self.pivots, self._relations, self.conditions = domain.echelon(A)
        self._basis = A[:, self.pivots]
        self._is_onto = len(self.pivots) == len(A)

    def _lowered(self, B: Array) -> Array:
        """M B."""
        if self._metric is None:
            return B
        M = self._metric
        return M[:, None] * B if M.ndim == 1 else self._domain.matmul(M, B)

    @cached_property
    def _covectors(self) -> Array:
        return self._lowered(self._basis).T

    def _moments(self, B: Array) -> Array:
        """AᵀM B, for the independent columns of A."""
        return self._domain.matmul(self._covectors, B)

    @cached_property
    def _gram(self) -> Array:
        return self._moments(self._basis)

    def _coordinates(self, B: Array) -> Array:
        if self._is_onto:
            return self._domain.solve(self._basis, B)
        return self._domain.solve(self._gram, self._moments(B))

    def _padded(self, rows: Array) -> Array:
        full = self._domain.zeros((self._width, rows.shape[1]))
        full[self.pivots] = rows
        return full

    def relations(self) -> Array:
        return self._relations

    def contains(self, B: Array, precision: float | Array) -> list[bool]:
        return [self._domain.is_zero(column) for column in self.residual(B).T]

    def solve(self, B: Array) -> Array:
        return self._padded(self._coordinates(B))

    def solve_transposed(self, C: Array) -> Array:
        if self._is_onto:
            return self._domain.solve(self._basis.T, C[self.pivots])
        weights = self._domain.solve(self._gram, C[self.pivots])
        return self._domain.matmul(self._covectors.T, weights)

    def project(self, B: Array) -> Array:
        return B if self._is_onto else self._domain.matmul(self._basis, self._coordinates(B))

    def residual(self, B: Array) -> Array:
        return B - self.project(B)

    def fit(self, B: Array, quick: bool = False) -> Solution:
        matmul = self._domain.matmul
        moments = self._moments(B)
        coordinates = self._domain.solve(self._gram, moments)
        squares = matmul(B.T, self._lowered(B)) - matmul(moments.T, coordinates)
        return Solution(self._padded(coordinates), squares, "exact normal equations", inf)

    def sequential_squares(self, B: Array) -> Array:
        rank = len(self.pivots)
        if any(entry != 0 for i, j in enumerate(self.pivots) for entry in self._relations[i, :j]):
            raise Undecided("which symbolic column depends on which is a matter of their values")
        table = np.hstack([self._gram, self._moments(B)])
        squares = self._domain.zeros((rank, B.shape[1]))
        for k in range(rank):
            pivot, row = table[k, k], table[k]
            squares[k] = row[rank:] * row[rank:] / pivot
            rest = table[k + 1 :] - np.outer(table[k + 1 :, k], row / pivot)
            table[k + 1 :] = self._domain.tidy(rest)
        return squares

    def gram_inverse(self) -> Array:
        unit = self._relations[:, self.pivots]
        return self._padded(self._padded(self._domain.solve(self._gram, unit)).T)

    def variances(self, C: Array) -> Array:
        rows = C[self.pivots]
        return np.asarray((rows * self._domain.solve(self._gram, rows)).sum(axis=0))


class ExactDomain(Domain):
    """A domain without rounding. It gets least squares by supplying these two methods."""

    factorization = ExactFactorization

    @abstractmethod
    def echelon(self, A: Array) -> Echelon:
        """The reduced row echelon form."""

    @abstractmethod
    def solve(self, A: Array, B: Array) -> Array:
        """A⁻¹ B for an invertible A."""

    def factor(
        self, A: Array, metric: Array | None, precision: float | Array, trust_small: bool
    ) -> Factorization:
        return self.factorization(self, A, metric)
