"""Regression from arrays: the rows of X are the inputs, and the rows of y the outputs."""

from __future__ import annotations

from typing import Any

from gelfand.algebra.coordinates import entries, from_entries
from gelfand.algebra.spaces import Euclidean, R
from gelfand.backends import intake
from gelfand.backends.protocol import Array
from gelfand.errors import InvalidData
from gelfand.statistics.experiment import Experiment
from gelfand.statistics.fit import Fit
from gelfand.terms.nodes import Field


def least_squares(
    X: Any, y: Any, weights: Any = None, covariance: Any = None, exact: bool = False
) -> Fit[Any, Any]:
    """Fit y ≈ X β, for X of shape (n, p) and y of shape (n,) or (n, q). It adds no intercept.

    With `exact`, each float is read as the decimal that it prints as, and nothing is rounded.

    >>> gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4]).params.round(3)
    array([0.833, 1.5  ])
    """
    X, y = intake.as_array(X, "X"), intake.as_array(y, "y")
    X = X[:, None] if X.ndim == 1 else X
    if X.ndim != 2 or y.ndim not in (1, 2) or len(X) != len(y):
        raise InvalidData(
            f"X must have shape (n, p) and y shape (n,) or (n, q), with one row per trial; "
            f"these have shapes {X.shape} and {y.shape}"
        )
    (n, p), factors = X.shape, None
    if weights is not None:
        weights = from_entries(
            R**n, intake.read(weights, "the weights", exact=exact), "the weights"
        )
    if covariance is not None and exact:
        covariance = intake.read(covariance, "the covariance", exact=True).array
    if not exact and covariance is None and _are_floats(X, y, weights):
        inputs, outputs, factors = intake.with_factors(
            X, y, None if weights is None else entries(weights)
        )
    else:
        inputs, outputs = intake.read(X, "X", exact=exact), intake.read(y, "y", exact=exact)
    W: Any = R if y.ndim == 1 else Euclidean("W", y.shape[1])
    experiment = Experiment(from_entries(Euclidean("V", p) ** n, inputs), W, weights, covariance)
    if factors is not None:
        experiment.scalar_problem.adopt(factors)
    return experiment.fit(from_entries(W**n, outputs))


def _are_floats(X: Array, y: Array, weights: Any) -> bool:
    if weights is not None and not (
        weights.term.field is Field.FLOAT and entries(weights).min(initial=1) > 0
    ):
        return False
    return all(array.dtype.char in "fd" and array.size for array in (X, y))
