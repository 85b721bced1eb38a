"""Symbolic entries at values of their symbols."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from gelfand.errors import InvalidData, NotInvertible
from gelfand.evaluate import compare, intake
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.data import entries_in
from gelfand.lazy import Expr
from gelfand.numerics.domains import FLOATS
from gelfand.numerics.domains.expressions import each
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array, Conditions
from gelfand.numerics.symbols import witness
from gelfand.terms.legs import Legs
from gelfand.terms.nodes import Data
from gelfand.walk import postorder

_DIFFERENCE = 2.0**-40  # a relative step: far above rounding, yet small enough to be linear

Numbers: TypeAlias = dict[Expr, Expr]
"""Values for SymPy symbols."""


def conditions_at(needed: Iterable[Expr], numbers: Numbers) -> Conditions:
    """What is left of the conditions of a generic result, if none of them fails."""
    left = Conditions()
    for condition in needed:
        value = _evaluated(np.array(condition, object), (), numbers)
        if compare.vanishes(value):
            subject, fact = witness.in_words(condition)
            raise NotInvertible(
                f"this result holds only where {subject} {witness.RELATIONS[fact][0]} 0. "
                "Substitute into the original map, and compute it again."
            )
        left |= value.domain.nonzero_provided(value.array)
    return left


def data_at(data: Data, numbers: Numbers) -> Data:
    """Entries and their conditions, with these numbers in them."""
    if not numbers or not (data.domain.has_symbols or data.conditions):
        return data
    left = conditions_at(data.conditions, numbers)
    if data.domain.has_symbols:
        rounding.require_no_residue(data)
        data = _evaluated(data.array, data.legs, numbers)
    return replace(data, conditions=left)


def require_real_operands(data: Data, numbers: Numbers) -> None:
    """Each operand of the entries' arithmetic is real at these numbers. That the result is real
    is not enough: log(−1)² is, but a square of real numbers is not negative."""
    for entry in data.array.flat if data.domain.has_symbols else ():
        for part in postorder(entry, _operands):
            is_suspect = not (part.is_Add or part.is_Mul or part.is_Atom)
            if is_suspect and witness.holds(part.subs(numbers, simultaneous=True), "real") is False:
                raise InvalidData(f"{part} is not a real number at these values. Choose others.")


def _operands(expr: Expr) -> tuple[Expr, ...]:
    return tuple(expr.args) if expr.is_Add or expr.is_Mul or expr.is_Pow else ()


def _evaluated(exprs: Array, legs: Legs, numbers: Numbers) -> Data:
    """Floats among the numbers are moved a little too, to see what cancelled."""

    def at(point: Numbers) -> Data:
        values = each(lambda expr: witness.simplified(expr.subs(point, simultaneous=True)), exprs)
        return intake.read(values, "the result at these values").on(legs)

    data = at(numbers)
    floats = [key for key, number in numbers.items() if number.is_Float]
    if floats and data.domain is FLOATS:
        steps = np.random.default_rng(0).permutation(np.linspace(1, 2, len(floats)))
        moved = {k: numbers[k] * (1 + _DIFFERENCE * s) for k, s in zip(floats, steps, strict=True)}
        with suppress(InvalidData):  # at the edge of an expression's domain
            change = np.abs(entries_in(FLOATS, at(numbers | moved)) - data.array)
            return replace(data, error=np.asarray(change * (EPSILON / _DIFFERENCE)))
    return data
