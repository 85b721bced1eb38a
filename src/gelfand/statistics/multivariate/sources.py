"""Blind source separation: x = m + A s, for an unknown A and sources s of variance 1.

The root L of the covariance gives A = L ∘ Q† up to an orthogonal Q. ICA picks the Q that makes the
sources least Gaussian, and SOBI the one that leaves them uncorrelated at several lags. V needs no
inner product.

The strongest source comes first. Each correlates positively with the variable closest to it.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from inspect import signature
from typing import TYPE_CHECKING, Any

import numpy as np

from gelfand.core.constructors import Hom
from gelfand.core.coordinates import entries
from gelfand.core.vectors import Map
from gelfand.errors import InvalidData, require_made
from gelfand.statistics.multivariate.axes import numbered, settling, unit_free
from gelfand.statistics.multivariate.components import Components
from gelfand.statistics.multivariate.observations import Observations
from gelfand.statistics.multivariate.principal import principal_whitening
from gelfand.statistics.multivariate.sample import measured, sample_of
from gelfand.statistics.options import is_many, whole_number
from gelfand.statistics.series.correlations import in_time
from gelfand.theory.metrics import adjoint

if TYPE_CHECKING:
    from gelfand.numerics.signals.rotations import Progress, Rotation

_LAGS = 12


class Sources(Components):
    """What `ica` and `sobi` give. `map` unmixes, and `back` is the mixing map A : S → V.

    `ambiguous` lists the groups of sources, by position, that the data cannot tell apart. Only the
    subspace of such a group means anything: its members are one arbitrary basis of it.

    >>> noise = np.random.default_rng(0).normal(size=(2000, 2))
    >>> gf.ica(noise).ambiguous
    ((0, 1),)
    """

    def __init__(self, white: Components, rotation: Rotation, method: str) -> None:
        from scipy.sparse.csgraph import connected_components

        require_made(white, Components, "ica(x) or sobi(x)")
        Q = measured(Hom(white.space, numbered("S", white.space.dim)), rotation.Q)
        Q = settling(unit_free(white.sample, white.back @ adjoint(Q))) @ Q
        super().__init__(white.sample, Q @ white.map, white.back @ adjoint(Q))
        self.whitening, self.rotation, self._title = white, Q, method
        self.strengths, self.iterations = rotation.strengths, rotation.iterations
        count, labels = connected_components(rotation.confused)
        groups = (tuple((labels == group).nonzero()[0].tolist()) for group in range(count))
        self.ambiguous: tuple[tuple[int, ...], ...] = tuple(g for g in groups if len(g) > 1)

    @property
    def mixing(self) -> Map[Any, Any]:
        """A : S → V."""
        return self.back

    def _summary(self) -> dict[str, Sequence[Any]]:
        notes = ["identified"] * self.space.dim
        for group in self.ambiguous:
            names = ", ".join(f"S{k + 1}" for k in group[:6]) + ", …" * (len(group) > 6)
            for k in group:
                notes[k] = f"unresolved: {names} cannot be told apart"
        return {"strength": [f"{value:.3f}" for value in self.strengths], "direction": notes}


def _whitened(observed: Observations, components: int | None) -> Components:
    x = sample_of(observed)
    x.require_variation()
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


def _reporter(progress: bool | Callable[[int, float], None]) -> Progress | None:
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
    data: Any,
    seed: int = 0,
    *,
    components: int | None = None,
    max_iterations: int = 1000,
    progress: bool | Callable[[int, float], None] = False,
) -> Sources:
    """Independent components: whitening, then the orthogonal map that FastICA finds.

    At most one source may be Gaussian. `components` keeps that many principal components first.
    `progress` prints each step, or is called with its number and its change.

    >>> t = np.arange(1000)
    >>> sources = np.column_stack([np.sign(np.sin(t / 7)), t % 23])
    >>> found = gf.ica(sources @ [[1, 2], [1, -1]])
    >>> abs(gf.correlation(found.scores, sources).to_numpy()).round(1)
    array([[1., 0.],
           [0., 1.]])
    """
    from gelfand.numerics.signals.rotations import independent

    seed = whole_number(seed, "the seed", 0)
    limit = whole_number(max_iterations, "max_iterations", 1)
    white = _whitened(Observations(data), components)
    rotation = independent(entries(white.scores), seed, limit, _reporter(progress))
    return Sources(white, rotation, "ICA")


def sobi(
    data: Any,
    lags: int | Iterable[int] | None = None,
    *,
    components: int | None = None,
    max_iterations: int = 1000,
    progress: bool | Callable[[int, float], None] = False,
) -> Sources:
    """Second-order blind identification: whitening, then diagonalizing the lagged covariances.

    The rows are in order of time. Sources may be Gaussian, but must differ in autocorrelation.
    `lags` is a list, or k for 1, …, k. By default k is 12, or n / 4 if that is less.

    >>> t = np.arange(1000)
    >>> sources = np.column_stack([np.sin(t / 20), np.sin(t / 3)])
    >>> found = gf.sobi(sources @ [[1, 2], [1, -1]])
    >>> abs(gf.correlation(found.scores, sources).to_numpy()).round(1)
    array([[1., 0.],
           [0., 1.]])
    """
    from gelfand.numerics.signals.rotations import uncorrelated

    limit = whole_number(max_iterations, "max_iterations", 1)
    white = _whitened(in_time(data), components)
    most = white.sample.n - 2
    if lags is None:
        lags = min(_LAGS, max(1, white.sample.n // 4))
    if is_many(lags):
        chosen = sorted({whole_number(lag, "a lag", 1, most) for lag in lags})
    else:
        chosen = list(range(1, whole_number(lags, "the number of lags", 1, most) + 1))
    if not chosen:
        raise InvalidData("SOBI needs at least one lag")
    rotation = uncorrelated(entries(white.scores), chosen, limit, _reporter(progress))
    return Sources(white, rotation, "SOBI")
