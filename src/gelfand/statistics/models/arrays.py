"""Regression from arrays: the rows of X are the inputs, and the rows of y the outputs."""

from __future__ import annotations

from functools import lru_cache
from importlib.util import find_spec
from typing import Any

from gelfand.core.spaces import Euclidean, R
from gelfand.errors import InvalidData, require_flag
from gelfand.frames import aligned, index_of
from gelfand.interop.tables import numbers, series_name
from gelfand.lazy import pandas
from gelfand.statistics.models import trials
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.models.layout import Layout


def least_squares(
    X: object, y: Any, weights: object = None, covariance: object = None, exact: bool = False
) -> Fit[Any, Any]:
    """Fit y ≈ X β, for X of shape (n, p) and y of shape (n,) or (n, q). It adds no intercept.

    Frames and series keep their labels, and pandas rows are matched by label. A trial of weight 0
    is left out, and one of variance 0 is a constraint. With `exact`, each float is read as the
    decimal that it prints as, and nothing is rounded.

    >>> gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4]).params.round(3)
    array([0.833, 1.5  ])
    """
    require_flag(exact, "exact")
    inputs, precisions, columns, rows = numbers(X, "X", exact=exact)
    if name := series_name(X):
        columns = (name,)
    rows = next((x for x in (rows, index_of(y), index_of(weights)) if x is not None), None)
    if index_of(y) is not None and rows is not None and len(y) == len(rows):
        y = aligned(y, rows, "y")
    outputs, _, responses, _ = numbers(y, "y", exact=exact)
    if name := series_name(y):
        responses = (name,)
    X, y = inputs[:, None] if inputs.ndim == 1 else inputs, outputs
    if X.ndim != 2 or y.ndim not in (1, 2) or len(X) != len(y):
        raise InvalidData(
            f"X must have shape (n, p) and y shape (n,) or (n, q), with one row per trial; "
            f"these have shapes {X.shape} and {y.shape}"
        )
    weights = aligned(weights, rows, "the weights")
    covariance = trials.covariance_of(covariance, rows, len(X))
    if columns is None:
        rows = None
    elif rows is None and find_spec("pandas"):
        rows = pandas.RangeIndex(len(X))
    V = _space("V", X.shape[1], columns)
    W = R if y.ndim == 1 else _space("W", y.shape[1], responses)
    layout = Layout(V, W, rows, responses[0] if responses else "y", precisions=precisions)
    return trials.fit(layout, X, y, weights, covariance, exact)


@lru_cache(maxsize=16)
def _space(name: Any, dim: int, labels: tuple[str, ...] | None) -> Euclidean[Any]:
    return Euclidean(name, dim, labels=labels)
