"""Exact instances: values for every symbol and dimension, under which the hypotheses hold.

Candidates are drawn and screened in floats, smallest first and always in the same order. What is
returned is exact, and has the form that `subs` takes.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import cycle
from math import prod
from random import Random
from typing import TypeAlias

import numpy as np

from gelfand import evaluate
from gelfand.core.constructors import Hom
from gelfand.core.generic import GenericInt
from gelfand.core.spaces import Form, Space, VectorSpace, same
from gelfand.core.substitution import parts, symbols
from gelfand.core.vectors import Vector, element
from gelfand.errors import GelfandError
from gelfand.evaluate import intake
from gelfand.evaluate.primitives import Definite, Root
from gelfand.lazy import Expr, sympy
from gelfand.numerics.domains import EXPRESSIONS
from gelfand.numerics.protocol import Array
from gelfand.numerics.rough import Undefined
from gelfand.proof.kernel.translation import Condition
from gelfand.proof.refute.sampling import Arrays, Sampler
from gelfand.proof.refute.screening import MAX_SAMPLED, Point, Screen, symbol_key
from gelfand.terms import nodes
from gelfand.walk import postorder

Instance: TypeAlias = dict[Vector[VectorSpace] | Expr, Vector[VectorSpace] | int]

_MARGIN = 1e-6  # how clearly a claim must fail in floats: far above their rounding
# The dimensions to draw from, three draws each. Small counterexamples read best, and are quick.
_SIZES = (*[(1, 2), (2,), (1, 2)] * 2, (1, 2, 3), (2, 3), (3,), (0, 1, 2), (1,), (3,), (2, 3, 4))
_LARGE, _LARGE_EVERY = (4, 5, 6), 50  # seldom, as they are slow and few claims need them
_MAX_PROMISES = 20  # each is screened at every draw, and the exact check sees to the rest
_NUMBERS = (2, -1, 3, 1, 0, -2)  # for the SymPy symbols that are no dimensions
_DRAW_WORK, _EXACT_WORK = 10, 200  # what a draw and an exact check cost, in nodes evaluated


@lru_cache(1024)
def admits(symbol: Expr, value: int) -> bool:
    """Whether a SymPy symbol's assumptions allow this value."""
    number = sympy.Integer(value)
    return all(getattr(number, f"is_{a}") == holds for a, holds in symbol.assumptions0.items())


def _fraction(x: float) -> Fraction | None:
    """The simple fraction that a float is. Such fractions lie over 10⁻⁸ apart."""
    near = Fraction(x).limit_denominator(5000)
    return near if abs(near - x) < 1e-10 * max(1.0, abs(x)) else None


def _is_rational(array: Array) -> bool:
    return all(_fraction(x) is not None for x in np.unique(array).tolist())


def _is_partial(term: nodes.Term) -> bool:
    return isinstance(term, Definite) or (isinstance(term, Root) and bool(term.legs))


class Instances:
    """A stream of instances for some expressions, within a budget of evaluations."""

    def __init__(
        self,
        expressions: tuple[object, ...],
        given: Sequence[Condition] = (),
        claims: Sequence[Condition] = (),
        seed: int = 0,
    ) -> None:
        self.tried = 0  # instances that met the hypotheses
        self._random = Random(seed)
        self._symbols = symbols(expressions)
        self._given, self._claims = [Screen(c) for c in given], [Screen(c) for c in claims]
        terms = [t for s in self._symbols for t in postorder(s.term, nodes.children)]
        own = {symbol_key(t): t for t in terms if isinstance(t, nodes.Symbol)}
        # That a written term is defined is a hypothesis like the others.
        written = dict.fromkeys(t for test in self._claims for t in test.order if _is_partial(t))
        defined = [Screen(Condition(False, t, t)) for t in list(written)[:_MAX_PROMISES]]
        self._sampler = Sampler(own, [*self._given, *defined], self._random)
        self._is_constrained = bool(given or defined)
        self._draws = 0
        self._points: dict[Hashable, Point] = {}
        self._dims, self._scalars = _sympy_symbols(expressions)

    def _numbers(self, sizes: Sequence[int]) -> dict[Expr, int]:
        numbers = {}
        for symbol in (*self._dims, *self._scalars):
            usual = sizes if symbol in self._dims else _NUMBERS
            allowed = [v for v in usual if admits(symbol, v)]
            allowed = allowed or [v for v in range(-4, 8) if admits(symbol, v)]
            if not allowed:
                raise Undefined
            numbers[symbol] = self._random.choice(allowed)
        return numbers

    def draw(self, work: int, sizes: Sequence[int] | None = None) -> Iterator[Instance]:
        """Instances at which, in floats, the hypotheses hold and some claim, if any, fails."""
        if self._is_huge():
            yield from self._multiples_of_identities() if not self._draws else ()
            self._draws += 1
            return
        while work > 0:
            self._draws += 1
            turn = (self._draws - 1) // 3
            own = sizes or (_SIZES[turn % len(_SIZES)] if (turn + 1) % _LARGE_EVERY else _LARGE)
            work -= _DRAW_WORK
            try:
                numbers = self._numbers(own)
            except Undefined:
                return
            point = self._points.setdefault(tuple(numbers.values()), Point(numbers))
            point.work, point.roots = 0, []
            try:
                arrays = self._sampler.draw(point, generic=self._draws % 2 == 1)
                errors = [test.error(point, arrays) for test in self._claims]
                self.tried += 1
                if max(errors, default=1) > _MARGIN and self._has_simple_roots(point):
                    work -= _EXACT_WORK
                    yield self._exact(point, arrays)
            except (Undefined, GelfandError):
                pass
            work -= point.work

    def _is_huge(self) -> bool:
        dims = [[leg.dim for leg in symbol.space.legs] for symbol in self._symbols]
        return any(prod(dim for dim in own if type(dim) is int) > MAX_SAMPLED for own in dims)

    def _multiples_of_identities(self) -> Iterator[Instance]:
        """These and zeros are all that can be written down at any size."""
        for c in (0, 1, 2):
            with suppress(Undefined, GelfandError):
                values: Instance = {**self._numbers((2,))}
                for k, symbol in enumerate(self._symbols):
                    space = symbol.space.subs(values)
                    is_square = isinstance(space, Hom) and same(space.domain, space.codomain)
                    scale = c ** (k + 1)
                    values[symbol] = scale * space.domain.identity() if is_square else space.zero()
                yield values

    def is_plausible(self, work: int = 1000) -> bool:
        """Whether, in floats, the hypotheses are seen to hold where no space is zero."""
        if not self._is_constrained:
            return True
        for sizes in cycle(((1,), (2,), (1, 2, 3))):
            with suppress(Undefined):
                point = Point(self._numbers(sizes))
                try:
                    self._sampler.draw(point)
                finally:
                    work -= point.work
                return True
            if (work := work - _DRAW_WORK) < 0:
                break
        return False

    def _has_simple_roots(self, point: Point) -> bool:
        """Whether exact roots will be quick: rational ones, or in time those of order 2."""
        rows = 2 if self._draws > 60 else 1  # by then, every entry of `_SIZES` has had its turn
        return all(len(root) <= rows or _is_rational(root) for root in point.roots[-8:])

    def _exact(self, point: Point, arrays: Arrays) -> Instance:
        values: Instance = {**point.numbers}
        for symbol in self._symbols:
            assert symbol.origin
            array = arrays[symbol.origin.args[1], symbol.space]
            fractions = {x: _fraction(x) for x in np.unique(array).tolist()}
            if None in fractions.values():
                raise Undefined
            entries = np.array([fractions[x] for x in array.ravel().tolist()], dtype=object)
            # Only a subspace or a Gram matrix can make a space depend on other symbols.
            known = values if symbols(symbol.space) else point.numbers
            space = symbol.space.subs(known) if known else symbol.space
            term: nodes.Term = intake.read(entries, "an instance").on(space.legs)
            if unit := space.form(Form.UNIT):
                term = evaluate.then(term, unit, len(space.legs))
            values[symbol] = element(space, term)
        return values


def _sympy_symbols(expressions: tuple[object, ...]) -> tuple[list[Expr], list[Expr]]:
    """The SymPy symbols in dimensions, and the others."""
    dims, everything = set[Expr](), set[Expr]()
    for node in postorder(expressions, parts):
        found: list[Expr] = [node]
        if isinstance(node, GenericInt):
            found = list(node.conditions)
        elif isinstance(node, Vector) and isinstance(node.term, nodes.Data):
            symbolic = node.term.domain is EXPRESSIONS
            found = [*node.term.conditions, *(node.term.array.flat if symbolic else ())]
        everything.update(s for x in found if intake.is_sympy(x) for s in x.free_symbols)
        space = node.space if isinstance(node, Vector) else node
        for leg in space.legs if isinstance(space, Space) or isinstance(node, Vector) else ():
            dims.update(getattr(leg.dim, "free_symbols", ()))
    return sorted(dims, key=str), sorted(everything - dims, key=str)
