"""Blind source separation: x = m + A s, for an unknown A and sources s of variance 1.

The root L of the covariance gives A = L ∘ Q† up to an orthogonal Q. ICA picks the Q that makes the
sources least Gaussian, and `series.sobi` the one that leaves them uncorrelated at several lags. V
needs no inner product.

The strongest source comes first. Each correlates positively with the variable closest to it.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import suppress
from inspect import signature
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from gelfand.core.constructors import Hom
from gelfand.core.coordinates import entries
from gelfand.core.spaces import Euclidean
from gelfand.core.vectors import Map
from gelfand.errors import InvalidData, require_made
from gelfand.statistics.multivariate.axes import convention, numbered, unit_free
from gelfand.statistics.multivariate.components import Components
from gelfand.statistics.multivariate.observations import Observations, Observed, X
from gelfand.statistics.multivariate.principal import principal_whitening
from gelfand.statistics.multivariate.sample import Sample, White, from_computed
from gelfand.statistics.options import whole_number
from gelfand.theory.metrics import adjoint

if TYPE_CHECKING:
    from gelfand.numerics.signals.rotations import Progress, Rotation

Separated: TypeAlias = Euclidean[Literal["S"]]


class Sources(Components[X, Separated]):
    """What `ica` and `sobi` give. `map` unmixes, and `back` is the mixing map A : S → V.

    `ambiguous` lists the groups of sources, by position, that the data cannot tell apart. Only the
    subspace of such a group means anything: its members are one arbitrary basis of it.

    >>> noise = np.random.default_rng(0).normal(size=(2000, 2))
    >>> gf.ica(noise).ambiguous
    ((0, 1),)
    """

    def __init__(self, white: Components[X, White], rotation: Rotation, method: str) -> None:
        require_made(white, Components, "ica(x) or sobi(x)")
        Q = from_computed(Hom(white.space, numbered("S", white.space.dim)), rotation.Q)
        Q = convention(unit_free(white.sample, white.back @ adjoint(Q))) @ Q
        super().__init__(white.sample, Q @ white.map, white.back @ adjoint(Q))
        self.whitening, self.rotation, self._title = white, Q, method
        self.strengths, self.iterations = rotation.strengths, rotation.iterations
        self.ambiguous = rotation.ambiguous

    @property
    def mixing(self) -> Map[Separated, X]:
        """A : S → V."""
        return self.back

    def _summary(self) -> dict[str, Sequence[str]]:
        notes = ["identified"] * self.space.dim
        for group in self.ambiguous:
            names = ", ".join(f"S{k + 1}" for k in group[:6]) + ", …" * (len(group) > 6)
            for k in group:
                notes[k] = f"unresolved: {names} cannot be told apart"
        return {"strength": [f"{value:.3f}" for value in self.strengths], "direction": notes}


def whitened(observed: Observations[X], components: int | None) -> Components[X, White]:
    """The first step of a separation, if there are enough observations for the second."""
    x = Sample(observed).varying()
    if components is None:
        white = Components(x, x.coroot, x.root)
    else:
        white = principal_whitening(x, components)
    if x.n <= white.space.dim + 1:
        raise InvalidData(
            f"{x.n} observations cannot separate {white.space.dim} sources. There must be a row "
            "per observation, and many more rows than sources. If the rows are the variables, "
            "transpose the data. Otherwise set components to a smaller number."
        )
    return white


def reporter(progress: bool | Progress) -> Progress | None:
    """What to call at each step."""

    def report(step: int, change: float) -> None:
        print(f"step {step}: the sources turned by {change:.1e} radians", file=sys.stderr)

    if isinstance(progress, int | np.bool_ | None):
        return report if progress else None
    try:
        with suppress(ValueError):  # Some built-in functions do not tell their arguments.
            signature(progress).bind(1, 0.0)
    except TypeError:
        raise InvalidData(
            "progress is True, False, or a function of the step's number and its change"
        ) from None
    return progress


def ica(
    data: Observed[X],
    seed: int = 0,
    *,
    components: int | None = None,
    max_iterations: int = 1000,
    progress: bool | Progress = False,
) -> Sources[X]:
    """Independent components V → S: whitening, then the orthogonal map that FastICA finds.

    At most one source may be Gaussian. `components` keeps that many principal components first.
    `progress` prints each step, or is called with its number and its change.

    >>> t = np.arange(1000)
    >>> sources = np.column_stack([np.sign(np.sin(t / 7)), t % 23])
    >>> found = gf.ica(sources @ [[1, 2], [1, -1]])
    >>> abs(gf.correlation(found.scores, sources).to_numpy()).round(1)
    array([[1., 0.],
           [0., 1.]])
    """
    from gelfand.numerics.signals.rotations import fast_ica  # It loads SciPy.

    seed = whole_number(seed, "the seed", 0)
    limit = whole_number(max_iterations, "max_iterations", 1)
    white = whitened(Observations(data), components)
    rotation = fast_ica(entries(white.scores), seed, limit, reporter(progress))
    return Sources(white, rotation, "ICA")
