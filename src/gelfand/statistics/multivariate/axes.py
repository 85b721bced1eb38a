"""Numbered axes, and the rule that settles what the mathematics leaves open about them.

An axis is determined only up to sign, and axes with equal values only up to a rotation. Of the
candidates we take the one with the largest single coordinate, the earliest such, and make that
coordinate positive. So no result depends on the order of the rows, or on LAPACK.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from gelfand.core.arrows import arrow
from gelfand.core.constructors import A, Hom
from gelfand.core.spaces import Euclidean
from gelfand.core.vectors import Map
from gelfand.linear.singular import svd
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array
from gelfand.statistics.models.layout import table
from gelfand.statistics.multivariate.sample import Sample, measured
from gelfand.statistics.options import whole_number
from gelfand.terms import wiring


def numbered(name: str, count: int) -> Euclidean[Any]:
    """A Euclidean space whose axes are called PC1, PC2, … for the name PC."""
    return Euclidean[Any](name, labels=[f"{name}{k + 1}" for k in range(count)])


def first_axes(Z: Euclidean[Any], count: int | None) -> Map[Any, Any]:
    """The inclusion into Z of its first so many axes, or of all."""
    if count is None:
        return Z.identity()
    count = whole_number(count, "components", 1, Z.dim, f"The data have rank {Z.dim}.")
    return measured(Hom(numbered(Z.name, count), Z), np.eye(Z.dim, count))


def scaling(V: A, factors: Any) -> Map[A, A]:
    """V → V, which multiplies each coordinate by its own factor."""
    if not V.is_free:
        return Hom(V, V).vector(np.diag(np.array(factors, dtype=object)))
    return arrow(V, V, wiring.diagonal(V.vector(factors).term))


def settling(axes: Map[Any, Any], values: Array | None = None) -> Map[Any, Any]:
    """The orthogonal map of their domain that puts some axes, with these values, under the rule."""
    from gelfand.numerics.signals.rotations import conventional

    return measured(Hom(axes.domain, axes.domain), conventional(axes.to_numpy(), values))


def unit_free(x: Sample, axes: Map[Any, Any]) -> Map[Any, Any]:
    """Axes in V, in standard deviations of each variable."""
    return scaling(x.V, 1 / np.where(x.spreads > 0, x.spreads, 1)) @ axes


class Singular(NamedTuple):
    """f = left ∘ diag(values) ∘ right†, for two isometries from a space of numbered axes."""

    left: Map[Any, Any]
    values: Array
    right: Map[Any, Any]


def singular(f: Map[Any, Any], name: str) -> Singular:
    """The singular value decomposition of a float map, with its left axes under the rule."""
    found = svd(f)
    values = np.asarray(found.values)
    K = numbered(name, len(values))
    left, right = (
        measured(Hom(K, basis.vectors.space.base), table(basis.vectors).T, EPSILON)
        for basis in (found.left, found.right)
    )
    turn = settling(left, values)
    return Singular(left @ turn, values, right @ turn)
