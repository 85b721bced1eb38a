"""`lm`: a formula and a data frame become an experiment and its outputs."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from gelfand.core.constructors import Power
from gelfand.core.coordinates import from_entries
from gelfand.core.measured import E
from gelfand.core.spaces import Euclidean, R
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData, some
from gelfand.evaluate import intake
from gelfand.formulas import formula as formulas
from gelfand.formulas.coding import Coding
from gelfand.formulas.columns import DAY, Factor, ModelFrame, fractions
from gelfand.formulas.doubts import NUMERAL
from gelfand.formulas.expressions import Memory, Scope
from gelfand.formulas.formula import Variable, mentioned
from gelfand.formulas.values import axes, floats, gaps, is_float, number, unified
from gelfand.frames import extra
from gelfand.interop.cells import spelled
from gelfand.interop.tables import if_coarse, is_table
from gelfand.lazy import pandas
from gelfand.numerics.protocol import Array
from gelfand.statistics.models.arrays import covariance_of, fit_rows, weightless_note
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.models.layout import Layout, NewTrials
from gelfand.statistics.models.strata import BlockTerms, StratifiedFit

Values = dict[Variable, Any]


def lm(
    formula: str,
    data: object,
    weights: object = None,
    covariance: object = None,
    exact: bool = False,
    *,
    context: Mapping[str, object] | None = None,
) -> Fit[Euclidean[Any], Any]:
    """Fit a formula in R's notation to a pandas or Polars frame, or to a dict of columns.

    Rows with a missing value are left out, and listed in `fit.dropped`. `weights` may name a
    column. `context` gives further names to the formula. A formula is code: never take one from
    someone you do not trust.

    >>> gf.lm("y ~ x", {"x": [0, 1, 2, 3, 4], "y": [1, 3, None, 5, 4]}).params
    Intercept    1.65
    x            0.80
    dtype: float64
    """
    extra("formulaic", "lm")
    if not isinstance(formula, str):
        raise InvalidData("the formula comes first, as text: lm('y ~ x', data)")
    if not isinstance(exact, bool | np.bool_):
        raise InvalidData(f"exact must be True or False, not a {type(exact).__name__}")
    if not isinstance(context, Mapping | None):
        raise InvalidData("context must be a dict from names to values, as in context={'f': f}")
    table = ModelFrame(data, exact)
    parts = formulas.parse(formula, table.names)
    scope = Scope(table, Memory(dict(context or {})))
    scope.choose_unit(parts.variables)
    values = {variable: scope.value(variable) for variable in parts.variables}
    weights = _weights(scope, weights)
    missing = scope.missing(values) | gaps(weights)
    if isinstance(covariance, str):
        covariance = _beside(scope, covariance, "the variances")
        missing |= gaps(covariance)
    kept = ~missing if weights is None else ~missing & (weights != 0)
    _require_rows(table, kept)
    values, rows = _restricted(values, kept, table)
    values |= {v: x.with_levels(x.present()) for v, x in values.items() if isinstance(x, Factor)}
    values, is_exact = _in_one_field(values, parts.responses, table)

    def inputs(coding: Coding) -> Vector[Power[Euclidean[Any]]]:
        X = intake.read(coding.matrix(values, len(rows), is_exact), "the design matrix")
        return from_entries(Euclidean("V", labels=coding.names) ** len(rows), X)

    coding = Coding(parts.terms, values)
    margins = [(k, inputs(Coding(s, values))) for k, s in enumerate(coding.borrowed) if s]
    y, responses = _outputs(parts.responses, values)
    layout = FormulaLayout(
        V=Euclidean("V", labels=coding.names),
        W=R if y.ndim == 1 else Euclidean("W", labels=responses),
        rows=rows,
        response=responses[0],
        dropped=tuple(table.labels[missing]),
        notes=_notes(scope, values, int((~missing & ~kept).sum())),
        formula=" ".join(formula.split()),
        effects=coding.effects,
        margins=tuple(margins),
        precisions=None if is_exact else _precisions(coding, table),
        coding=coding,
        offsets=parts.offsets,
        memory=scope.memory,
        exact=exact,
    )
    X, w = coding.matrix(values, len(rows), is_exact), None if weights is None else weights[kept]
    Σ = covariance_of(covariance, table.labels, len(kept))
    if Σ is not None and not kept.all():
        Σ = Σ[np.ix_(*[kept] * Σ.ndim)]
    offset = _offset(parts.offsets, values, y.shape[1:])
    fit = fit_rows(layout, X, y, w, Σ, exact, offset, private=True)
    if parts.strata is None:
        return fit
    blocks = Coding(parts.strata, values)
    if numeric := [variable.name for variable in blocks.variables if variable not in blocks.levels]:
        raise InvalidData(f"blocks are labels, not numbers; write factor({numeric[0]}) in Error()")
    return StratifiedFit(fit, BlockTerms(inputs(blocks), blocks.effects))


def _weights(scope: Scope, weights: object) -> Array | None:
    """The weights of all rows, some of which may be missing."""
    if weights is None:
        return None
    found = _beside(scope, weights, "the weights")
    for row in np.flatnonzero((floats(found) < 0) | np.isinf(floats(found)))[:1]:
        raise InvalidData(
            f"the weight of row {some(scope.table.labels[[row]])} is {found[row]}. Weights are "
            "precisions, so they must be finite and not negative."
        )
    return found


def _beside(scope: Scope, values: object, what: str) -> Array:
    """A number for each row: from a column's name, an expression in columns, or as given."""
    if isinstance(values, str):
        is_column = values in scope.table
        found = scope.value(formulas.column(values) if is_column else formulas.expression(values))
    else:
        found = scope.table.beside(values, what).values
    if axes(found) > 1:
        raise InvalidData(f"{what} must be a single column")
    return _numbers(found, what)


def _numbers(value: object, what: str) -> Array:
    try:
        return np.asarray(number(value))
    except InvalidData as error:
        raise InvalidData(f"cannot use {what}: {error}") from None


def _require_rows(table: ModelFrame, kept: Array) -> None:
    if not kept.any():
        counts = {name: int(gaps(column.values).sum()) for name, column in table.used.items()}
        causes = [f" {name!r} is missing in {count}." for name, count in counts.items() if count]
        raise InvalidData(
            f"none of the {len(kept)} rows is complete and has a positive weight, so there is "
            f"nothing to fit.{''.join(causes[:8])}"
        )


def _restricted(values: Values, kept: Array, table: ModelFrame) -> tuple[Values, pandas.Index]:
    """The values in the rows that are kept, where each must be finite, and those rows' labels."""
    chosen = slice(None) if kept.all() else kept
    found, rows = {v: value[chosen] for v, value in values.items()}, table.labels[chosen]
    for variable, value in found.items():
        if isinstance(value, Factor):
            finite = value.codes >= 0
        elif is_float(value):
            finite = np.isfinite(value)
        else:  # Among fractions, a float is an infinity or a NaN.
            finite = np.vectorize(lambda x: not isinstance(x, float), "?")(value)
        if not finite.all():
            wrong = np.flatnonzero(~finite.reshape(len(rows), -1).all(axis=1))
            raise InvalidData(
                f"{variable.name} is infinite or undefined in row {some(rows[wrong], 5)}. "
                "Correct the data, or use a transform that is defined there: to leave out rows "
                "because of their values can bias the fit."
            )
    return found, rows


def _in_one_field(
    values: Values, responses: list[Variable], table: ModelFrame
) -> tuple[Values, bool]:
    """Numbers that are all exact or all floats, and whether the inputs are exact.

    A column of integers that floats cannot hold keeps the inputs exact, if the rest allow it.
    """
    numbers = {v: x for v, x in values.items() if not isinstance(x, Factor)}
    if table.exact or not any(map(is_float, numbers.values())):
        return values | {v: fractions(x) for v, x in numbers.items() if is_float(x)}, True
    large = [v for v, x in numbers.items() if v.name in table and _would_lose_digits(x)]
    if not large:
        return values | {v: floats(x) for v, x in numbers.items()}, False
    rounded = {v: x for v, x in numbers.items() if is_float(x) and v not in responses}
    if any((x != np.round(x)).any() or abs(x).max() > 2**53 for x in rounded.values()):
        name = large[0].name
        raise InvalidData(
            f"column {name!r} has integers above 2⁵³, which would lose digits among floats. Move "
            f"its origin with I({name} - min({name})), or pass exact=True."
        )
    return values | {v: fractions(x) for v, x in rounded.items()}, True


def _would_lose_digits(values: Array) -> bool:
    return not is_float(values) and any(
        x.denominator == 1 and (abs(x) > sys.float_info.max or float(x) != x) for x in values
    )


def _outputs(responses: list[Variable], values: Values) -> tuple[Array, list[str]]:
    blocks = [_numbers(values[v], f"{v.name} as a response") for v in responses]
    if len(blocks) == 1 and blocks[0].ndim == 1:
        return blocks[0], [responses[0].name]
    names = Coding([(v,) for v in responses], dict(zip(responses, blocks, strict=True))).names
    return np.column_stack(unified(*blocks)), names


def _offset(offsets: Iterable[Variable], values: Values, width: tuple[int, ...]) -> Array | None:
    """The sum of the offsets, for each response."""
    parts = unified(*(values[variable] for variable in offsets))
    if not parts:
        return None
    if any(part.ndim > 1 for part in parts):
        raise InvalidData("an offset must be a single column")
    total = reduce(np.add, parts)
    return np.asarray(np.repeat(total[:, None], width[0], axis=1) if width else total)


def _precisions(coding: Coding, table: ModelFrame) -> Array | None:
    """A column of the design is as precise as the shortest floats that it is made of."""
    if if_coarse([table.precision(table.used)]) is None:
        return None
    return if_coarse([table.precision(mentioned(sources)) for sources in coding.sources()])


def _notes(scope: Scope, values: Values, weightless: int) -> tuple[str, ...]:
    unit = "days" if scope.memory.seconds == DAY else "seconds"
    notes = [weightless_note(weightless)] if weightless else []
    for name in scope.memory.kinds:
        if scope.table[name].is_time:
            origin = " since 1970-01-01" * (scope.table[name].values.dtype.kind == "M")
            notes.append(f"{name} is counted in {unit}{origin}.")
    for variable, x in values.items():
        if isinstance(x, Factor) and not x.declared and all(map(NUMERAL.fullmatch, x.levels)):
            notes.append(f"{variable.name} holds numerals as text, and is taken as a factor.")
    return tuple(notes)


@dataclass(frozen=True, kw_only=True)
class FormulaLayout(Layout[Euclidean[Any], E]):
    """The layout of an `lm`, which takes new data through the same formula."""

    coding: Coding
    memory: Memory
    offsets: list[Variable]
    exact: bool

    def new_trials(self, new: Any) -> NewTrials[Euclidean[Any], E]:
        if not (is_table(new) or hasattr(new, "to_frame") or hasattr(new, "collect")):
            return self._from_design(new)
        variables = [*self.coding.variables, *self.offsets]
        if hasattr(new, "to_frame"):  # a series is one column, or else one row
            is_row = hasattr(new, "keys") and spelled(new.name) not in mentioned(variables)
            new = dict(new.items()) if is_row else new.to_frame()
        table = ModelFrame(new, self.exact)
        scope = Scope(table, self.memory, is_new=True)
        values = {v: scope.value(v) for v in variables}
        complete = ~scope.missing(values)
        values, rows = _restricted(values, complete, table)
        for variable, levels in self.coding.levels.items():
            found = values[variable] if len(rows) else Factor.of(np.zeros(0))
            if unseen := sorted(set(found.present()) - set(levels)):
                raise InvalidData(
                    f"{variable.name} has the level {some(unseen)}, which the fit never saw, so "
                    f"nothing is known about it. The fit's levels are {some(levels)}."
                )
            values[variable] = found.with_levels(levels)
        numbers = {v: x for v, x in values.items() if v not in self.coding.levels}
        is_exact = self.exact or not any(map(is_float, numbers.values()))
        values |= {v: (fractions if is_exact else floats)(x) for v, x in numbers.items()}
        X = self.coding.matrix(values, len(rows), is_exact and (self.exact or bool(numbers)))
        offset = _offset(self.offsets, values, () if self.is_single else (self.W.dim,))
        return NewTrials(
            from_entries(self.V ** len(rows), intake.read(X, "the new inputs")),
            None if offset is None else Power(self.W, len(rows)).vector(offset),
            table.labels,
            complete,
            _precisions(self.coding, table),
        )

    def _from_design(self, new: Any) -> NewTrials[Euclidean[Any], E]:
        """Vectors of V, or a matrix of them. A flat list could also be the values of a column."""
        is_listed = isinstance(new, list | tuple | range | np.ndarray) and not intake.is_number(new)
        is_flat = any(map(intake.is_number, new[:1] if is_listed else [new]))
        if self.offsets or is_flat:
            rows = f", or a matrix whose rows hold {some(self.coefficients)}" * (not self.offsets)
            raise InvalidData(f"give the new data as a frame or a dict of columns{rows}")
        return super().new_trials(new)
