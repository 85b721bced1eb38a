"""From rows of numbers to a fit: the way in that `least_squares` and `lm` share.

A trial of weight 0 says nothing, so it leaves the experiment. A trial of variance 0 says all, so it
becomes a constraint; and so does any combination of trials in the kernel of their covariance.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from gelfand.core.constructors import Hom
from gelfand.core.coordinates import entries, from_entries
from gelfand.core.spaces import R
from gelfand.core.vectors import Vector, element
from gelfand.errors import InvalidData, counted
from gelfand.evaluate import intake
from gelfand.evaluate.definite import symmetric
from gelfand.evaluate.intake import Entries
from gelfand.evaluate.simplification import realize
from gelfand.frames import aligned_both_ways
from gelfand.linear.least_squares import LeastSquares, some_entries
from gelfand.numerics.domains import FLOATS, RATIONALS
from gelfand.numerics.float64 import refuse, require_finite_input
from gelfand.numerics.protocol import Array
from gelfand.statistics.models.constraints import constrained
from gelfand.statistics.models.experiment import Experiment, require_one_metric
from gelfand.statistics.models.factored import FactoredFit
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.models.layout import Layout
from gelfand.statistics.models.precisions import tidy
from gelfand.theory.sums import across


def covariance_of(covariance: Any, rows: Any, n: int) -> Array | None:
    """n variances or an n × n matrix, with any labels matched to `rows`."""
    if covariance is None:
        return None
    covariance = aligned_both_ways(covariance, rows, "the covariance")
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


def fit(
    layout: Layout,
    X: Array,
    y: Array,
    weights: Any = None,
    covariance: Array | None = None,
    exact: bool = False,
    offset: Array | None = None,
    private: bool = False,
) -> Fit[Any, Any]:
    """The fit of y − offset to X. Nobody else may hold an X that is `private` or has precisions."""
    V, W, n = layout.V, layout.W, len(X)
    require_one_metric(weights, covariance)
    fits_floats = X.dtype.char in "fd" or (
        X.dtype.kind in "biu" and not intake.has_large_integers(X)
    )
    is_float = not exact and fits_floats and X.size > 0 and y.size > 0
    if weights is not None:
        weights = _not_negative(weights, n, "the weights", exact, is_float)
        if not (kept := entries(weights) != 0).all():
            X, y = _rows_of(X, kept, "X", exact), _rows_of(y, kept, "y", exact)
            layout = _layout_of(layout, kept, weightless_note(n - len(X)))
            weights, n = some_entries(weights, np.flatnonzero(kept).tolist()), len(X)
        if n == 0:
            raise InvalidData("no trial has a positive weight, so there is nothing to fit")
    if layout.precisions is not None:
        tidy(X, layout.precisions)
    known = None if offset is None else from_entries(W**n, intake.read(offset, "the offset"))
    if is_float and y.dtype.char not in "fd":
        outputs = intake.read(y, "y")
        y = outputs.array if outputs.domain is FLOATS else y
    if is_float and y.dtype.char in "fd" and covariance is None and _is_float(weights):
        quick = FactoredFit(layout, X, y, weights, private and X.dtype == np.float64)
        return quick if known is None else Fit(quick.experiment, quick.observed, layout, known)
    xs = from_entries(V**n, intake.read(X, "X", exact=exact))
    ys = from_entries(W**n, intake.read(y, "y", exact=exact))
    if covariance is not None:
        return _under_covariance(layout, xs, ys, known, _covariance(covariance, exact, is_float))
    return Fit(Experiment(xs, W, weights), ys, layout, known)


def _is_float(weights: Vector[Any] | None) -> bool:
    return weights is None or weights.term.facts.domain is FLOATS


def _read(values: Any, what: str, exact: bool, among_floats: bool) -> Entries:
    found = intake.read(values, what, exact=exact)
    if among_floats and found.domain is RATIONALS:
        return Entries(found.array.astype(np.float64), FLOATS)
    return found


def _not_negative(values: Any, n: int, what: str, exact: bool, among_floats: bool) -> Vector[Any]:
    found = _read(values, what, exact, among_floats)
    vector = from_entries(R**n, found, what)
    if found.domain in (FLOATS, RATIONALS):
        for row in np.flatnonzero(entries(vector) < 0)[:1]:
            refuse(what, [row], f"is {vector[row]}", "None may be negative.")
    return vector


def _rows_of(values: Array, kept: Array, what: str, exact: bool) -> Array:
    """Some rows. All are checked first, so that an error counts rows as the caller does."""
    if values.dtype.kind == "f":
        require_finite_input(values, what)
    else:
        intake.read(values, what, exact=exact)
    return np.asarray(values[kept])


def _layout_of(layout: Layout, kept: Array, note: str) -> Layout:
    rows = None if layout.rows is None else layout.rows[kept]
    before = np.arange(len(kept)) if layout.places is None else layout.places
    return replace(layout, rows=rows, places=before[kept], notes=(*layout.notes, note))


def _covariance(values: Array, exact: bool, among_floats: bool) -> Vector[Any]:
    """The variances in ℝⁿ, or a symmetric map (ℝⁿ)* → ℝⁿ."""
    n, what = len(values), "the covariance"
    if values.ndim == 1:
        return _not_negative(values, n, "the variances", exact, among_floats)
    found = from_entries(Hom((R**n).dual, R**n), _read(values, what, exact, among_floats))
    return element(found.space, symmetric(realize(found.term), what))


def _under_covariance(
    layout: Layout, xs: Vector[Any], ys: Vector[Any], offset: Vector[Any] | None, Σ: Vector[Any]
) -> Fit[Any, Any]:
    """Independent trials carry the noise. Each other one, less what they say of it, has none."""
    V, W, n = layout.V, layout.W, xs.space.n
    is_diagonal = Σ.space == R**n
    problem = None if is_diagonal else LeastSquares(Σ)
    noisy = np.flatnonzero(entries(Σ) != 0).tolist() if problem is None else problem.pivots
    if len(noisy) == n:
        return Fit(Experiment(xs, W, covariance=Σ), ys, layout, offset)
    means = ys if offset is None else ys - offset
    if problem is None:
        certain = np.flatnonzero(entries(Σ) == 0).tolist()
        inputs, values = some_entries(xs, certain), some_entries(means, certain)
    else:
        kernel = problem.relations
        noiseless = element(Hom(R**n, kernel.domain), kernel.dual.term)
        inputs, values = across(noiseless, V)(xs), across(noiseless, W)(means)
    rest = entries(Σ)[np.ix_(*[noisy] * (1 if is_diagonal else 2))]
    note = f"The covariance has rank {len(noisy)}, so the other trials became constraints."
    free = Fit(
        Experiment(some_entries(xs, noisy), W, covariance=rest),
        some_entries(ys, noisy),
        _layout_of(layout, np.isin(np.arange(n), noisy), note),
        None if offset is None else some_entries(offset, noisy),
    )
    return constrained(free, inputs, values)
