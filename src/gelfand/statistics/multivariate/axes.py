"""Numbered axes, and the rule that decides what the mathematics leaves open about them.

An axis is determined only up to sign, and axes with equal values only up to a rotation. Of the
candidates we take the one with the largest single coordinate, the earliest such, and make that
coordinate positive. So no result depends on the order of the rows, or on LAPACK.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, cast

import numpy as np

from gelfand.core.arrows import arrow
from gelfand.core.constructors import A, B, Hom
from gelfand.core.measured import E, F
from gelfand.core.spaces import Euclidean, Name
from gelfand.core.vectors import Map, Scalar
from gelfand.linear.spectral import svd
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array
from gelfand.statistics.models.layout import table
from gelfand.statistics.multivariate.sample import Sample, from_computed
from gelfand.statistics.options import whole_number
from gelfand.terms import wiring

# Ratios that count as 1. Values lose up to 4 digits, and the entries of axes about half of theirs.
_EQUAL_VALUES, _EQUAL_ENTRIES = 1 - 2.0**-36, 1 - 1e-7


def numbered(name: Name | Literal[""], count: int) -> Euclidean[Name]:
    """A Euclidean space whose axes are called PC1, PC2, … for the name PC."""
    return Euclidean(name, labels=[f"{name}{k + 1}" for k in range(count)])


def first_axes(Z: Euclidean[Name], count: int | None) -> Map[Euclidean[Name], Euclidean[Name]]:
    """The inclusion into Z of its first so many axes, or of all."""
    if count is None:
        return Z.identity()
    count = whole_number(count, "components", 1, Z.dim, f"The data have rank {Z.dim}.")
    return from_computed(Hom(numbered(cast(Name, Z.name), count), Z), np.eye(Z.dim, count))


def scaling(V: A, factors: Array | Sequence[Scalar]) -> Map[A, A]:
    """V → V, which multiplies each coordinate by its own factor."""
    if not V.is_free:
        return Hom(V, V).vector(np.diag(np.array(factors, dtype=object)))
    return arrow(V, V, wiring.diagonal(V.vector(factors).term))


def convention(axes: Map[A, B], values: Array | None = None) -> Map[A, A]:
    """The orthogonal map of their domain that puts axes with these values under the rule."""
    matrix, count = axes.to_numpy(), axes.domain.dim
    apart = np.ones(count)[1:] if values is None else values[1:] < _EQUAL_VALUES * values[:-1]
    Q = np.zeros((count, count))
    for tied in np.split(np.arange(count), np.flatnonzero(apart) + 1):
        rest = matrix[:, tied]
        for k in tied:
            sizes = np.linalg.norm(rest, axis=1)
            row = np.argmax(sizes >= _EQUAL_ENTRIES * sizes.max())
            Q[tied, k] = direction = rest[row] / sizes[row]
            rest = rest - np.outer(rest @ direction, direction)
    return from_computed(Hom(axes.domain, axes.domain), Q)


def unit_free(x: Sample[B], axes: Map[A, B]) -> Map[A, B]:
    """Axes in V, in standard deviations of each variable."""
    return scaling(x.V, 1 / np.where(x.spreads > 0, x.spreads, 1)) @ axes


def numbered_svd(
    f: Map[E, F], name: Name | Literal[""]
) -> tuple[Map[Euclidean[Name], F], Array, Map[Euclidean[Name], E]]:
    """Isometries and values with f = left ∘ diag(values) ∘ right†, and `left` under the rule."""
    found = svd(f)
    values = np.asarray(found.values)
    K = numbered(name, len(values))
    left = from_computed(Hom(K, f.codomain), table(found.left.vectors).T, EPSILON)
    right = from_computed(Hom(K, f.domain), table(found.right.vectors).T, EPSILON)
    turn = convention(left, values)
    return left @ turn, values, right @ turn
