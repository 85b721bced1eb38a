"""From rows of numbers to a fit: `least_squares`, and the way in that `lm` shares with it.

A trial of weight 0 says nothing, so it leaves the experiment. A trial of variance 0 says all, so it
becomes a constraint; and so does any combination of trials in the kernel of their covariance.
"""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache, partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from gelfand.core.arrows import read_in
from gelfand.core.constructors import A, Hom, Power
from gelfand.core.coordinates import entries, from_entries
from gelfand.core.measured import E
from gelfand.core.spaces import Euclidean, R
from gelfand.core.vectors import Vector, element
from gelfand.errors import InvalidData, counted, require_flag
from gelfand.evaluate import designs, intake
from gelfand.evaluate.definite import symmetric
from gelfand.evaluate.designs import Intake, RowReader
from gelfand.evaluate.simplification import realize
from gelfand.frames import aligned, index_of, is_pandas
from gelfand.interop.tables import numbers, series_name
from gelfand.lazy import pandas
from gelfand.linear.least_squares import LeastSquares, Reals, some_entries
from gelfand.numerics.float64 import refuse
from gelfand.numerics.protocol import Array
from gelfand.statistics.models.experiment import Experiment
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.models.layout import Layout
from gelfand.statistics.models.weights import require_one_metric
from gelfand.theory.sums import across


def least_squares(
    X: object, y: Any, weights: object = None, covariance: object = None, exact: bool = False
) -> Fit[Euclidean[Any], Any]:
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
    covariance = covariance_of(covariance, rows, len(X))
    if columns is None:
        rows = None
    elif rows is None and find_spec("pandas"):
        rows = pandas.RangeIndex(len(X))
    V = _space("V", X.shape[1], columns)
    W = R if y.ndim == 1 else _space("W", y.shape[1], responses)
    layout = Layout(V, W, rows, responses[0] if responses else "y", precisions=precisions)
    return fit_rows(layout, X, y, weights, covariance, exact)


@lru_cache(maxsize=16)  # A loop of small fits would otherwise spend its time making spaces.
def _space(name: Any, dim: int, labels: tuple[str, ...] | None) -> Euclidean[Any]:
    return Euclidean(name, dim, labels=labels)


def covariance_of(covariance: object, rows: pandas.Index | None, n: int) -> Array | None:
    """n variances or an n × n matrix, with any labels matched to `rows`."""
    if covariance is None:
        return None
    covariance = aligned(covariance, rows, "the covariance")
    if is_pandas(covariance) and covariance.ndim == 2:
        covariance = aligned(covariance.T, covariance.index, "the covariance's transpose").T
    if isinstance(covariance, Vector):
        covariance = entries(covariance)
    found = intake.as_array(covariance, "the covariance")
    if found.shape not in ((n,), (n, n)):
        raise InvalidData(
            f"the covariance must be {n} variances or a matrix of shape {(n, n)}, with one row per "
            f"trial; this has shape {found.shape}"
        )
    return found


def weightless_note(count: int) -> str:
    return f"{counted(count, 'trial')} of weight 0 left the experiment."


def fit_rows(
    layout: Layout[A, E],
    X: Array,
    y: Array,
    weights: object = None,
    covariance: Array | None = None,
    exact: bool = False,
    offset: Array | None = None,
    private: bool = False,
) -> Fit[A, E]:
    """The fit of y − offset to X. Nobody else may hold an X that is `private` or has precisions."""
    require_one_metric(weights, covariance)
    read, w = RowReader(X, y, exact), None
    if weights is not None:
        w = _not_negative(read, weights, len(X), "the weights")
        if not (kept := entries(w) != 0).all():
            X, y = read.kept(X, kept, "X"), read.kept(y, kept, "y")
            layout = _keeping(layout, kept, weightless_note(len(kept) - len(X)))
            w = some_entries(w, np.flatnonzero(kept).tolist())
        if not len(X):
            raise InvalidData("no trial has a positive weight, so there is nothing to fit")
    if layout.precisions is not None:
        designs.restore_dependence(X, layout.precisions)
    W, n = layout.W, len(X)
    known = None if offset is None else from_entries(Power(W, n), intake.read(offset, "the offset"))
    if covariance is not None:
        free, ys = _experiment(layout, read.rows(X, y), None)
        return _under_covariance(layout, free.inputs, ys, known, _covariance(read, covariance))
    rows = read.factored(X, y, None if w is None else w.term, private)
    if rows.regression is None or known is not None:
        return Fit(*_experiment(layout, rows, w), layout, known)
    return Fit._from_factors(layout, rows.regression, partial(_experiment, layout, rows, w))


def _experiment(
    layout: Layout[A, E], rows: Intake, weights: Vector[Reals] | None
) -> tuple[Experiment[A, E], Vector[Power[E]]]:
    """The experiment, with any factors that came with its rows, and its outputs."""
    n = len(rows.inputs.array)
    experiment = Experiment(from_entries(Power(layout.V, n), rows.inputs), layout.W, weights)
    if rows.regression is not None:
        experiment._problem.adopt(rows.regression.factored)
    return experiment, from_entries(Power(layout.W, n), rows.outputs)


def _not_negative(read: RowReader, values: object, n: int, what: str) -> Vector[Reals]:
    vector = from_entries(R**n, read.beside(values, what), what)
    for row in designs.negative(vector.term)[:1]:
        refuse(what, [row], f"is {vector[row]}", "None may be negative.")
    return vector


def _keeping(layout: Layout[A, E], kept: Array, note: str) -> Layout[A, E]:
    rows = None if layout.rows is None else layout.rows[kept]
    before = np.arange(len(kept)) if layout.places is None else layout.places
    return replace(layout, rows=rows, places=before[kept], notes=(*layout.notes, note))


def _covariance(read: RowReader, values: Array) -> Vector[Any]:
    """The variances in ℝⁿ, or a symmetric map (ℝⁿ)* → ℝⁿ."""
    n, what = len(values), "the covariance"
    if values.ndim == 1:
        return _not_negative(read, values, n, "the variances")
    found = from_entries(Hom((R**n).dual, R**n), read.beside(values, what))
    return element(found.space, symmetric(realize(found.term), what))


def _under_covariance(
    layout: Layout[A, E],
    xs: Vector[Power[A]],
    ys: Vector[Power[E]],
    offset: Vector[Power[E]] | None,
    Σ: Vector[Any],
) -> Fit[A, E]:
    """Independent trials carry the noise. Each other one, less what they say of it, has none."""
    V, W, n = layout.V, layout.W, xs.space.n
    problem = None if Σ.space == R**n else LeastSquares(Σ)
    noisy = np.flatnonzero(entries(Σ) != 0).tolist() if problem is None else problem.pivots
    if len(noisy) == n:
        return Fit(Experiment(xs, W, covariance=Σ), ys, layout, offset)
    means = ys if offset is None else ys - offset
    if problem is None:
        certain = np.flatnonzero(entries(Σ) == 0).tolist()
        inputs, values = some_entries(xs, certain), some_entries(means, certain)
    else:
        noiseless = read_in(Hom(R**n, problem.relations.domain), problem.relations.dual)
        inputs, values = across(noiseless, V)(xs), across(noiseless, W)(means)
    rest = entries(Σ)[np.ix_(*[noisy] * entries(Σ).ndim)]
    note = f"The covariance has rank {len(noisy)}, so the other trials became constraints."
    free = Fit(
        Experiment(some_entries(xs, noisy), W, covariance=rest),
        some_entries(ys, noisy),
        _keeping(layout, np.isin(np.arange(n), noisy), note),
        None if offset is None else some_entries(offset, noisy),
    )
    return free._constrained(inputs, values)
