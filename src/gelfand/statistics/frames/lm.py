"""`lm`: a formula and a data frame become an experiment and its outputs."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from gelfand.algebra.coordinates import from_entries
from gelfand.algebra.spaces import Euclidean, R
from gelfand.backends import intake
from gelfand.backends.protocol import Array
from gelfand.errors import InvalidData
from gelfand.statistics import trials
from gelfand.statistics.fit import Fit
from gelfand.statistics.frames import formula as formulas
from gelfand.statistics.frames.coding import Coding
from gelfand.statistics.frames.columns import DAY, Factor, Table, fractions
from gelfand.statistics.frames.doubts import is_numeral
from gelfand.statistics.frames.expressions import Memory, Scope
from gelfand.statistics.frames.formula import Variable, mentioned
from gelfand.statistics.frames.functions import alike, floats, is_float, number
from gelfand.statistics.layout import Layout, NewTrials, extra, some
from gelfand.statistics.strata import Blocks, StratifiedFit
from gelfand.terms.nodes import EPSILON

Values = dict[Variable, Any]


def lm(
    formula: str,
    data: Any,
    weights: Any = None,
    covariance: Any = None,
    exact: bool = False,
    *,
    context: Mapping[str, Any] | None = None,
) -> Fit[Any, Any]:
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
    table = Table(data, exact)
    parts = formulas.parse(formula, table.names)
    scope = Scope(table, Memory(dict(context or {})))
    terms = [*parts.terms, *(parts.strata or [])]
    variables = [
        *parts.responses,
        *dict.fromkeys(v for term in terms for v in term),
        *parts.offsets,
    ]
    scope.choose_unit(variables)
    values = {variable: scope.value(variable) for variable in variables}
    weights, no_weight = _weights(scope, weights)
    if isinstance(covariance, str):
        covariance = _beside(scope, covariance, "the variances")
    missing = _missing(table) | no_weight
    kept = ~missing if weights is None else ~missing & (weights != 0)
    _require_rows(table, kept)
    rows, everything = table.labels[kept] if not kept.all() else table.labels, slice(None)
    values = _restricted(values, everything if kept.all() else kept, rows)
    values = {
        v: x.with_levels(x.present()) if isinstance(x, Factor) else x for v, x in values.items()
    }
    values, is_exact = _in_one_field(values, parts.responses, table)

    coding = Coding(parts.terms, values)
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
        coding=coding,
        offsets=parts.offsets,
        memory=scope.memory,
        exact=exact,
    )
    fit = trials.fit(
        layout,
        _tidied(coding.matrix(values, len(rows), is_exact), coding, table),
        y,
        None if weights is None else weights[kept],
        _covariance(scope, covariance, kept),
        exact,
        _offset(parts.offsets, values, y.shape[1:]),
        private=True,
    )
    if parts.strata is None:
        return fit
    blocks = Coding(parts.strata, values)
    for name in (variable.name for variable in blocks.variables if variable not in blocks.levels):
        raise InvalidData(f"blocks are labels, but {name} is a number; write Error(factor({name}))")
    inputs = intake.read(blocks.matrix(values, len(rows), is_exact), "Error()", exact=exact)
    space = Euclidean("B", labels=blocks.names) ** len(rows)
    return StratifiedFit(fit, Blocks(from_entries(space, inputs), blocks.effects))


def _weights(scope: Scope, weights: Any) -> tuple[Array | None, Any]:
    """The weights of all rows, and the rows that have none."""
    if weights is None:
        return None, False
    found = _beside(scope, weights, "the weights")
    missing = found != found
    wrong = np.flatnonzero(~missing & ~((floats(found) >= 0) & (floats(found) < np.inf)))
    for row in wrong[:1]:
        raise InvalidData(
            f"the weight of row {some(scope.table.labels[[row]])} is {found[row]}. Weights are "
            "precisions, so they must be finite and not negative."
        )
    return found, missing


def _beside(scope: Scope, values: Any, what: str) -> Array:
    """A number for each row: from a column's name, an expression in columns, or as given."""
    if isinstance(values, str):
        is_column = values in scope.table
        found = scope.value(formulas.column(values) if is_column else formulas.expression(values))
    else:
        found = scope.table.beside(values, what).values
    return _numbers(found, what)


def _numbers(value: Any, what: str) -> Array:
    try:
        return np.asarray(number(value))
    except InvalidData as error:
        raise InvalidData(f"cannot use {what}: {error}") from None


def _covariance(scope: Scope, covariance: Any, kept: Array) -> Array | None:
    found = trials.covariance_of(covariance, scope.table.labels, len(kept))
    if found is None or kept.all():
        return found
    return found[np.ix_(*[kept] * found.ndim)]


def _missing(table: Table) -> Array:
    gaps = (column.missing for column in table.used.values())
    return reduce(np.logical_or, gaps, np.zeros(len(table), dtype=bool))


def _require_rows(table: Table, kept: Array) -> None:
    if not kept.any():
        gaps = {name: int(column.missing.sum()) for name, column in table.used.items()}
        causes = [f" {name!r} is missing in {count}." for name, count in gaps.items() if count]
        raise InvalidData(
            f"none of the {len(kept)} rows is complete and has a positive weight, so there is "
            f"nothing to fit.{''.join(causes[:8])}"
        )


def _restricted(values: Values, kept: Any, rows: Any) -> Values:
    """The values in the rows that are kept, where each must be finite."""
    found = {variable: value[kept] for variable, value in values.items()}
    for variable, value in found.items():
        if isinstance(value, Factor):
            finite = value.codes >= 0
        else:
            finite = np.isfinite(value) if is_float(value) else np.vectorize(_is_exact, "?")(value)
        if not finite.all():
            wrong = np.flatnonzero(~finite.reshape(len(rows), -1).all(axis=1))
            raise InvalidData(
                f"{variable.name} is infinite or undefined in row {some(rows[wrong], 5)}. "
                "Drop those rows, or use a transform that is defined there."
            )
    return found


def _is_exact(value: Any) -> bool:
    return not isinstance(value, float)


def _in_one_field(values: Values, responses: list[Variable], table: Table) -> tuple[Values, bool]:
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
            f"its origin with I({name} - min({name})), round it yourself, or pass exact=True."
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
    return np.column_stack(alike(*blocks)), names


def _offset(offsets: Iterable[Variable], values: Values, width: tuple[int, ...]) -> Array | None:
    """The sum of the offsets, for each response."""
    parts = alike(*(values[variable] for variable in offsets))
    if not parts:
        return None
    if any(part.ndim > 1 for part in parts):
        raise InvalidData("an offset must be a single column")
    total = reduce(np.add, parts)
    return np.asarray(np.repeat(total[:, None], width[0], axis=1) if width else total)


def _tidied(X: Array, coding: Coding, table: Table) -> Array:
    """X, in which a column that depends on others as far as float32 can tell does so in float64."""
    if X.dtype == object or table.precision == EPSILON:
        return X
    from gelfand.backends import lstsq

    used = [mentioned(sources) & table.used.keys() for sources in coding.sources()]
    precisions = [max((table[name].precision for name in names), default=EPSILON) for names in used]
    intake.require_finite(X, "the design matrix")
    factors = lstsq.factor(X, None, np.array(precisions))
    free = sorted(set(range(len(used))) - set(factors.pivots))
    X[:, free] = X[:, list(factors.pivots)] @ factors.relations()[:, free]
    return X


def _notes(scope: Scope, values: Values, weightless: int) -> tuple[str, ...]:
    unit = "days" if scope.memory.seconds == DAY else "seconds"
    notes = [trials.weightless_note(weightless)] if weightless else []
    for name, kind in scope.memory.kinds.items():
        if kind == "times":
            origin = " since 1970-01-01" * (scope.table[name].values.dtype.kind == "M")
            notes.append(f"{name} is counted in {unit}{origin}.")
    for variable, value in values.items():
        if isinstance(value, Factor) and not value.declared and is_numeral(value):
            notes.append(f"{variable.name} holds numerals as text, and is taken as a factor.")
    return tuple(notes)


@dataclass(frozen=True, kw_only=True)
class FormulaLayout(Layout):
    """The layout of an `lm`, which takes new data through the same formula."""

    coding: Coding
    memory: Memory
    offsets: list[Variable] = field(default_factory=list)
    exact: bool = False

    def new_trials(self, new: Any) -> NewTrials:
        if not (hasattr(new, "columns") or hasattr(new, "keys")):
            return super().new_trials(new)
        table = Table(new, self.exact)
        scope = Scope(table, self.memory, is_new=True)
        values = {v: scope.value(v) for v in [*self.coding.variables, *self.offsets]}
        complete = ~_missing(table)
        rows = table.labels[complete]
        values = _restricted(values, complete, rows)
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
        inputs = intake.read(X, "the new inputs")
        offset = _offset(self.offsets, values, () if self.is_single else (self.W.dim,))
        return NewTrials(
            from_entries(self.V ** len(rows), inputs._replace(precision=table.precision)),
            None if offset is None else (self.W ** len(rows)).vector(offset),
            table.labels,
            complete,
        )
