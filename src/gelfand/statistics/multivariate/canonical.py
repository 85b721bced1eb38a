"""Canonical correlations: the principal angles between two sets of variables.

The centred variables of x span one subspace of ℝⁿ, and those of y another. Whitening gives each an
orthonormal basis, and in those the cross-covariance has the cosines as its singular values.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from gelfand.core.constructors import Hom, Power
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import Map, Vector
from gelfand.errors import require_made
from gelfand.numerics.float64 import EPSILON
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Printable
from gelfand.statistics.models.layout import diagonal_entries
from gelfand.statistics.multivariate.axes import numbered, settling, singular, unit_free
from gelfand.statistics.multivariate.components import Components
from gelfand.statistics.multivariate.observations import Observations
from gelfand.statistics.multivariate.sample import Sample, measured, sample_of
from gelfand.theory.metrics import adjoint, flat


class CanonicalCorrelation(Printable):
    """What `cca` gives. Score k of `x` correlates with score k of `y`, and with no other.

    >>> found = gf.cca([[1, 0], [0, 1], [1, 1], [3, 2]], [1, 2, 4, 5])
    >>> found.x
    components of 4 observations, rank 2 : V → CV
    """

    correlations: Vector[Power[Scalars]]
    """The cosines, largest first. There are as many as the smaller of the two ranks."""

    def __init__(self, x: Sample, y: Sample) -> None:
        require_made(x, Sample, "cca(x, y)")
        u, v = x.scores(x.coroot), y.scores(y.coroot)
        cross = x.pairing(u, v) @ flat(y.Z)
        left, cosines, right = singular(measured(cross.space, cross.to_numpy(), EPSILON), "CV")
        K = numbered("CV", min(x.Z.dim, y.Z.dim))
        cosines = np.pad(np.minimum(cosines, 1), (0, K.dim - len(cosines)))
        left, right = _completed(left, K), _completed(right, K)
        turn = settling(unit_free(x, x.root @ left), cosines)
        self.x, self.y = _variates(x, left @ turn), _variates(y, right @ turn)
        self.correlations = measured(R**K.dim, cosines, EPSILON)

    @cached_property
    def angles(self) -> Vector[Power[Scalars]]:
        """The principal angles in radians. They come from the chords, to keep small ones."""
        gaps = self.x.scores - self.y.scores
        chords = np.sqrt(diagonal_entries(self.x.sample.pairing(gaps, gaps)))
        return measured(self.correlations.space, 2 * np.arcsin(chords / 2), EPSILON)

    def describe(self) -> Notation:
        values = tables.row(np.asarray(self.correlations), brackets="⟨⟩")
        return notation.Template("{0} {1}", r"{0}\ {1}")(
            notation.name("canonical correlations"), values
        )


def _completed(isometry: Map[Any, Any], K: Any) -> Map[Any, Any]:
    """K → Z: its axes, and then some orthogonal to them, for the correlations that are 0."""
    Z, axes = isometry.codomain, isometry.to_numpy()
    if isometry.domain.dim < K.dim:
        rest = measured(Hom(Z, Z), np.eye(Z.dim) - axes @ axes.T, EPSILON)
        axes = np.hstack([axes, singular(rest, "rest").left.to_numpy()])
    return measured(Hom(K, Z), axes[:, : K.dim], EPSILON)


def _variates(x: Sample, isometry: Map[Any, Any]) -> Components:
    return Components(x, adjoint(isometry) @ x.coroot, x.root @ isometry)


def cca(x: Any, y: Any, *, weights: Any = None) -> CanonicalCorrelation:
    """The pairs of variables, one made from x ∈ Vⁿ and one from y ∈ Wⁿ, that correlate most.

    Neither V nor W needs an inner product. Each variable has variance 1.

    >>> gf.cca([[1, 0], [0, 1], [1, 1], [3, 2]], [1, 2, 4, 5])
    canonical correlations ⟨0.914529⟩
    """
    first = sample_of(Observations(x, "x"), weights)
    second = sample_of(first.observed.beside(y, "y", "W"), first.weights)
    first.require_variation()
    second.require_variation()
    return CanonicalCorrelation(first, second)
