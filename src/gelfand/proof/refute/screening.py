"""Terms evaluated in floats at small dimensions, to screen candidates for a counterexample.

Nothing is concluded here: a candidate that passes is then evaluated exactly.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from math import prod
from typing import assert_never

import numpy as np

from gelfand.evaluate.primitives import Root
from gelfand.lazy import Expr
from gelfand.numerics.protocol import Array
from gelfand.numerics.rough import Undefined, as_square, largest
from gelfand.proof.kernel.data import is_approximate
from gelfand.proof.kernel.translation import Condition
from gelfand.terms import nodes
from gelfand.terms.legs import Leg, Legs, Union, summand
from gelfand.terms.nodes import Term, children
from gelfand.walk import postorder

MAX_SAMPLED = 2**18  # entries of one array: thousands of them are evaluated
_MAX_AXES, _MAX_LABELS, _MAX_OPERANDS = 24, 50, 60  # within what `einsum` accepts


def symbol_key(symbol: nodes.Symbol) -> Hashable:
    """What makes two symbols the same one."""
    return symbol.name, symbol.sort


def _at(expression: Expr, numbers: Mapping[Expr, int]) -> float:
    """A number or a SymPy expression, at values for its symbols."""
    try:
        known = expression in numbers or not hasattr(expression, "xreplace")
        return float(numbers.get(expression, expression) if known else expression.subs(numbers))
    except (TypeError, OverflowError):
        raise Undefined from None


class Point:
    """Values for the SymPy symbols, dimensions among them, and arrays for the other symbols."""

    def __init__(self, numbers: Mapping[Expr, int]) -> None:
        self.numbers = numbers
        self.work = 0  # nodes evaluated
        self.roots: list[Array] = []  # the roots of maps that the last evaluation took
        self._dims: dict[Leg, int] = {}
        self._fixed: dict[Term, Array] = {}
        self._shapes: dict[Term, tuple[int, ...]] = {}

    def dim(self, leg: Leg) -> int:
        if leg not in self._dims:
            value = _at(leg.dim, self.numbers)
            if not 0 <= value == int(value):
                raise Undefined
            self._dims[leg] = int(value)
        return self._dims[leg]

    def shape(self, legs: Legs) -> tuple[int, ...]:
        """The dimensions of some legs, if an array of that shape is small enough."""
        dims = tuple([self.dim(leg) for leg in legs])
        if prod(dims) > MAX_SAMPLED or len(dims) > _MAX_AXES:
            raise Undefined
        return dims

    def values(self, order: list[Term], symbols: Mapping[Term, Array]) -> dict[Term, Array]:
        """The value of each node, where each comes after its children."""
        found = dict(symbols)
        self.work += len(order)
        for term in order:
            if term in self._fixed:
                found[term] = self._fixed[term]
            elif term not in found:
                if term not in self._shapes:
                    self._shapes[term] = self.shape(term.legs)
                found[term] = value = self._value(term, found).reshape(self._shapes[term])
                self.work += value.size // 200
                if not term.facts.abstract:
                    self._fixed[term] = value
        return found

    def _value(self, term: Term, found: Mapping[Term, Array]) -> Array:
        match term:
            case nodes.Symbol():
                raise Undefined
            case nodes.Data():
                if is_approximate(term):
                    return np.asarray(term.array)
                if not all(_at(condition, self.numbers) for condition in term.conditions):
                    raise Undefined
                return np.array([_at(x, self.numbers) for x in term.array.flat], dtype=float)
            case nodes.Network():
                return self._network(term, found)
            case nodes.Sum():
                zero = np.zeros(self._shapes[term])
                return sum((float(c) * found[t] for c, t in term.terms), zero)
            case nodes.Blocks():
                return self._blocks(term, found)
            case nodes.Primitive():
                value = term.sample(found)
                if isinstance(term, Root):
                    self.roots.append(value)
                return value
            case _:
                assert_never(term)

    def _network(self, net: nodes.Network, found: Mapping[Term, Array]) -> Array:
        operands: list[Array | list[int]] = [
            x for t, labels in net.factors for x in (found[t], list(labels))
        ]
        used = {i for _, labels in net.factors for i in labels}
        output: list[int] = []
        for k, i in enumerate(net.output):
            if i in output:
                operands += [np.eye(self.dim(net.wires[i])), [i, len(net.wires) + k]]
                used.add(i)
            output.append(len(net.wires) + k if i in output else i)
        for i in set(range(len(net.wires))) - used:
            operands += [np.ones(self.shape(net.wires[i : i + 1])), [i]]
        if len(net.wires) + len(output) > _MAX_LABELS or len(operands) > _MAX_OPERANDS:
            raise Undefined
        # For three small arrays, planning the order takes longer than the product.
        large = len(operands) > 6 or sum(map(np.size, operands[::2])) > 2000
        return np.asarray(np.einsum(*operands, output, optimize=large) if operands else 1.0)

    def _blocks(self, term: nodes.Blocks, found: Mapping[Term, Array]) -> Array:
        leg, rest = term.leg, self.shape(term.rest)
        result = np.zeros((self.dim(leg), *rest))
        for i, part in term.parts:
            before = leg.summands[:i] if isinstance(leg, Union) else None
            start = i if before is None else sum(prod(self.shape(legs)) for legs in before)
            count = prod(self.shape(summand(leg, i)))
            if start + count > len(result):
                raise Undefined
            result[start : start + count] = found[part].reshape(count, *rest)
        return result


class Screen:
    """A condition, ready to be evaluated at many points."""

    def __init__(self, condition: Condition) -> None:
        self.condition = condition
        whole: Term = nodes.Sum(((1, condition.left), (1, condition.right)), condition.left.legs)
        self.order = list(postorder(whole, children))[:-1]
        self.symbols = [(t, symbol_key(t)) for t in self.order if isinstance(t, nodes.Symbol)]

    def sides(self, point: Point, arrays: Mapping[Hashable, Array]) -> tuple[Array, Array]:
        """The values of its two sides."""
        try:
            with np.errstate(all="ignore"):
                found = point.values(self.order, {t: arrays[key] for t, key in self.symbols})
        except (np.linalg.LinAlgError, OverflowError):
            raise Undefined from None
        left, right = found[self.condition.left], found[self.condition.right]
        if not np.isfinite(left).all() or not np.isfinite(right).all():
            raise Undefined
        return left, right

    def error(self, point: Point, arrays: Mapping[Hashable, Array]) -> float:
        """How far it is from holding, relative to the size of its sides."""
        left, right = self.sides(point, arrays)
        gap = left - right
        if self.condition.positive:
            gap = as_square(gap)
            gap = np.append(gap - gap.T, np.minimum(np.linalg.eigvalsh(gap), 0))
        return largest(gap) / max(1.0, largest(left), largest(right))
