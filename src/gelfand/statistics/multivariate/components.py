"""New coordinates for a sample: a map V → Z for the deviations, and a map Z → V back.

PCA, whitening, canonical variates, ICA and SOBI all give `Components`. They differ in the map.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Generic

import numpy as np

from gelfand.core.constructors import A, B, Power
from gelfand.core.vectors import Map, Vector
from gelfand.errors import require_made
from gelfand.frames import extra
from gelfand.lazy import pandas
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Printable
from gelfand.statistics.models.layout import names_of, table
from gelfand.statistics.multivariate.axes import scaling
from gelfand.statistics.multivariate.observations import New, Observations
from gelfand.statistics.multivariate.sample import Sample
from gelfand.statistics.options import is_many, whole_number
from gelfand.theory.subspaces import Subspace
from gelfand.theory.sums import entrywise, repeat


class Components(Printable, Generic[A, B]):
    """`map` : V → Z takes a deviation from the mean to its scores. `back` : Z → V undoes that.

    >>> white = gf.whiten({"a": [0.0, 0, 4, 4, 2], "b": [0.0, 2, 0, 2, 1]})
    >>> white.transform({"b": [3], "a": [4]})
    ⟨(1.0, 2.0)⟩ ∈ V¹
    """

    _title = "components"

    def __init__(self, sample: Sample[A], forth: Map[A, B], back: Map[B, A]) -> None:
        require_made(sample, Sample, "pca, whiten, ica or sobi")
        self.sample, self.map, self.back = sample, forth, back
        self.space = forth.codomain

    @property
    def mean(self) -> Vector[A]:
        """m ∈ V."""
        return self.sample.mean

    @property
    def rank(self) -> int:
        """The number of dimensions that the deviations span."""
        return int(self.sample.Z.dim)

    @cached_property
    def scores(self) -> Vector[Power[B]]:
        """⟨map(x₀ − m), …⟩ ∈ Zⁿ."""
        return self.sample.scores(self.map)

    def _new(self, new: New[A]) -> Observations[A]:
        return Observations(new, "the new data", self.sample.V)

    def transform(self, new: New[A]) -> Vector[Power[B]]:
        """The scores of new observations. A frame's columns are matched by name."""
        return self.sample.scores(self.map, self._new(new))

    def to_frame(self, new: New[A] | None = None) -> pandas.DataFrame:
        """The scores, or those of new observations, as a pandas frame with their row labels."""
        observed = self.sample.observed if new is None else self._new(new)
        scores = self.scores if new is None else self.sample.scores(self.map, observed)
        extra("pandas", "to_frame")
        return pandas.DataFrame(table(scores), observed.rows, list(names_of(self.space, "z")))

    def _onto(self, keep: int | Iterable[int]) -> Map[B, B]:
        """Z → Z, the projection on the first `keep` axes, or on those at these positions."""
        count = self.space.dim
        if is_many(keep):
            places = [whole_number(k, "a component's position", 0, count - 1) for k in keep]
        else:
            places = list(range(whole_number(keep, "the number of components", 0, count)))
        return scaling(self.space, np.isin(np.arange(count), places))

    def subspace(self, keep: int | Iterable[int]) -> Subspace[A]:
        """The subspace of V along the first `keep` components, or those at these positions."""
        return (self.back @ self._onto(keep)).image

    def reconstruct(self, keep: int | Iterable[int], new: New[A] | None = None) -> Vector[Power[A]]:
        """The data, or new data, rebuilt in Vⁿ from the mean and some components alone."""
        scores = self.scores if new is None else self.transform(new)
        n = scores.space.n
        rebuilt = entrywise(self.back @ self._onto(keep), n)(scores)
        return rebuilt + repeat(self.sample.V, n)(self.mean)

    def _summary(self) -> dict[str, Sequence[str]]:
        """Columns of figures, with a row for each component."""
        return {}

    def describe(self) -> Notation:
        V, Z, sample = self.map.domain.notation, self.space.notation, self.sample
        words = notation.name(f"{self._title} of {sample.n:,} observations, rank {self.rank}")
        title = notation.Template("{0} : {1} → {2}", r"{0} \colon {1} \to {2}")(words, V, Z)
        if not (summary := self._summary()):
            return title
        lines = list(zip(names_of(self.space, "z"), *summary.values(), strict=True))
        shown = [
            ("…",) * len(lines[0]) if k is None else lines[k] for k in tables.shown(len(lines))
        ]
        rows = [[notation.name(cell) for cell in line] for line in [("", *summary), *shown]]
        return tables.stacked(title, rows)
