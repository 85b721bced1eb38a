"""The quick way to a fit of floats, which are copied, checked and factored in one pass."""

from __future__ import annotations

from functools import cache, cached_property
from types import ModuleType
from typing import Any

from gelfand.core.coordinates import entries, from_entries
from gelfand.core.vectors import Vector
from gelfand.evaluate import intake
from gelfand.evaluate.intake import Entries
from gelfand.numerics.domains import FLOATS
from gelfand.numerics.float64 import require_finite_input
from gelfand.numerics.protocol import Array, Factorization, Solution
from gelfand.statistics.models.experiment import Experiment
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.models.layout import Layout

_precision = cache(intake.precision_of)


@cache
def _engine() -> ModuleType:
    from gelfand.numerics import lstsq

    return lstsq


class FactoredFit(Fit[Any, Any]):
    """Its coefficients and standard errors come straight from the factors, and its objects are made
    when they are first asked for. A `private` X is held by nobody else, and is not copied."""

    def __init__(
        self, layout: Layout, X: Array, y: Array, weights: Vector[Any] | None, private: bool
    ) -> None:
        self.layout, self.offset, self.anchor = layout, None, None
        self._weights, self._types = weights, (X.dtype, y.dtype)
        w, Y = None if weights is None else entries(weights), y.reshape(len(y), -1)
        try:
            taken: tuple[Array, Array, Factorization] = _engine().take_in(
                X, Y, w, _precision(X.dtype), private
            )
        except FloatingPointError:
            require_finite_input(X, "X")
            require_finite_input(y, "y")
            raise
        self._X, self._Y, self._factors = taken

    @cached_property
    def experiment(self) -> Experiment[Any, Any]:
        X = Entries(self._X, FLOATS, _precision(self._types[0]))
        inputs = from_entries(self.layout.V**self.nobs, X)
        experiment = Experiment(inputs, self.layout.W, self._weights)
        experiment.scalar_problem.adopt(self._factors)
        return experiment

    @cached_property
    def observed(self) -> Vector[Any]:
        y = self._Y[:, 0] if self.layout.is_single else self._Y
        outputs = Entries(y, FLOATS, _precision(self._types[1]))
        return from_entries(self.layout.W**self.nobs, outputs)

    @property
    def nobs(self) -> int:
        return len(self._X)

    @property
    def rank(self) -> int:
        return len(self._factors.pivots)

    @cached_property
    def _found(self) -> Solution:
        return self._factors.fit(self._Y)

    @property
    def _point(self) -> Array:
        return self._found.coefficients.copy()

    @property
    def _squares(self) -> Array:
        return self._found.squares.diagonal()

    @cached_property
    def _variances(self) -> Array:
        return self._factors.gram_inverse().diagonal()
