"""From the values of variables to inputs: the columns that span each term.

The functions on the levels of a factor are the constants ⊕ its contrasts. So the functions on the
cells of a:b are 1 ⊕ a ⊕ b ⊕ (a ⊗ b), with one summand for each subset of the factors. A term gets
the summands that no earlier term has. Where every margin is in the model, this is R's coding.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from gelfand.errors import InvalidData, TooLarge, some
from gelfand.formulas.columns import Factor, fractions
from gelfand.formulas.formula import MAX_COLUMNS, ModelTerm, Variable, name_of
from gelfand.numerics.domains import FLOATS, RATIONALS, require_room
from gelfand.numerics.protocol import Array
from gelfand.statistics.models.layout import Effect, distinct

MAX_FACTORS = 12
"""In one interaction, which has a summand for each subset of them."""

Values = Mapping[Variable, Array | Factor]
Product = dict[Variable, bool]
"""Some factors, each of them whole or else by its contrasts."""


class Block(NamedTuple):
    """The columns of one variable. A factor has a level for each, or a matrix of contrasts."""

    variable: Variable
    names: list[str]
    levels: range | None = None
    contrasts: Array | None = None

    def columns(self, value: Any, exact: bool) -> Iterator[Array]:
        if self.levels is not None:
            return (value.codes == level for level in self.levels)
        if self.contrasts is not None:
            contrasts = fractions(self.contrasts) if exact else self.contrasts
            return (contrast[value.codes] for contrast in contrasts.T)
        return iter(value.T if value.ndim == 2 else [value])


def _coded(variable: Variable, value: Array | Factor, whole: bool) -> Block:
    """A number or a block as it is. A factor `whole`, or by its contrasts."""
    name = variable.name
    if not isinstance(value, Factor):
        width = value.shape[1] if value.ndim == 2 else 0
        return Block(variable, [f"{name}[{k + 1}]" for k in range(width)] or [name])
    levels = value.levels
    if whole:
        return Block(variable, [f"{name}[{level}]" for level in levels], range(len(levels)))
    if len(levels) < 2:
        raise InvalidData(
            f"{name} has only the level {some(levels)} in the rows that are used, so there is "
            "nothing to compare. If you expected more, check the spelling in a condition, and "
            "which rows have missing values. Otherwise leave it out of the formula."
        )
    if value.coding is None:
        names = [name] if value.is_logical else [f"{name}[T.{level}]" for level in levels[1:]]
        return Block(variable, names, range(1, len(levels)))
    matrix, pattern = value.coding.get_coding_matrix(levels), value.coding.get_factor_format(levels)
    names = [pattern.format(name=name, field=field) for field in matrix.columns]
    return Block(variable, names, contrasts=np.asarray(matrix, dtype=float))


def _summands(term: ModelTerm, factors: ModelTerm) -> list[ModelTerm]:
    """The term's numbers, with each subset of its factors."""
    if len(factors) > MAX_FACTORS:
        raise TooLarge(f"an interaction may have {MAX_FACTORS} factors")
    subsets = (s for size in range(len(factors) + 1) for s in combinations(factors, size))
    return [tuple(v for v in term if v in subset or v not in factors) for subset in subsets]


def _merged(summands: list[ModelTerm], factors: ModelTerm) -> list[Product]:
    """As few products as span these summands."""
    found: list[Product] = []
    for summand in summands:
        found.append(_absorbing({v: False for v in summand if v in factors}, found))
    return found


def _absorbing(summand: Product, found: list[Product]) -> Product:
    """S ⊕ (S ⊗ contrasts of a) is S ⊗ (all of a). What is absorbed is removed from `found`."""
    for factor in [factor for factor, whole in summand.items() if not whole][::-1]:
        rest = {other: whole for other, whole in summand.items() if other != factor}
        if rest in found:
            found.remove(rest)
            return _absorbing({**summand, factor: True}, found)
    return summand


class Coding:
    """The columns for some terms, fixed by the values that their variables take in a fit.

    `borrowed` has, for each term, its summands that went to a term which is not part of it: in
    0 + a + b the constants go to a, though b spans them too.
    """

    def __init__(self, terms: Sequence[ModelTerm], values: Values) -> None:
        self.variables = list(dict.fromkeys(variable for term in terms for variable in term))
        self.levels = {v: x.levels for v in self.variables if isinstance(x := values[v], Factor)}
        self._products: list[list[Block]] = []
        self.names: list[str] = []
        self.borrowed: list[list[ModelTerm]] = []
        effects, owners = [], dict[frozenset[Variable], frozenset[Variable]]()
        for term in terms:
            start, factors = len(self.names), tuple(v for v in term if v in self.levels)
            summands, own = _summands(term, factors), frozenset(term)
            owned = {s: owners.setdefault(frozenset(s), own) for s in summands}
            self.borrowed.append([s for s in summands if not owned[s] <= own])
            for whole in _merged([s for s in summands if owned[s] == own], factors):
                kept = [v for v in term if v in whole or v not in factors]
                self._add([_coded(v, values[v], whole.get(v, True)) for v in kept], term)
            effects.append(Effect(name_of(term), own, range(start, len(self.names))))
        self.effects, self.names = tuple(effects), distinct(self.names)

    def _add(self, parts: list[Block], term: ModelTerm) -> None:
        if len(self.names) + prod(len(part.names) for part in parts) > MAX_COLUMNS:
            raise TooLarge(
                f"with {name_of(term)} the model has more than {MAX_COLUMNS:,} columns. Is one of "
                "its variables an identifier, or a number that should not be a factor?"
            )
        self._products.append(parts)
        # The first variable runs fastest, as in R.
        cells = product(*(part.names for part in reversed(parts)))
        self.names += [":".join(reversed(cell)) or "Intercept" for cell in cells]

    def sources(self) -> list[list[Variable]]:
        """For each column, the numeric variables that it is made of."""
        return [
            [part.variable for part in parts if part.variable not in self.levels]
            for parts in self._products
            for _ in range(prod(len(part.names) for part in parts))
        ]

    def matrix(self, values: Values, count: int, exact: bool) -> Array:
        """The design matrix for `count` rows."""
        shape = (count, len(self.names))
        require_room(shape, RATIONALS if exact else FLOATS)
        X = np.empty(shape, dtype=object if exact else np.float64, order="F")
        columns = (column for parts in self._products for column in _columns(parts, values, exact))
        with np.errstate(over="ignore", invalid="ignore"):
            for target, column in zip(X.T, columns, strict=True):
                target[...] = column * 1 if exact else column
        return X


def _columns(parts: list[Block], values: Values, exact: bool) -> Iterator[Array | int]:
    if not parts:
        yield 1
        return
    *first, last = parts
    for outer in last.columns(values[last.variable], exact):
        yield from (outer * inner for inner in _columns(first, values, exact)) if first else [outer]
