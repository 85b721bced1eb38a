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
from typing import Any

import numpy as np

from gelfand import evaluate
from gelfand.core.constructors import Hom
from gelfand.core.generic import GenericInt
from gelfand.core.spaces import Form, Space, same
from gelfand.core.substitution import parts, symbols
from gelfand.core.vectors import Vector, element
from gelfand.errors import GelfandError
from gelfand.evaluate import intake
from gelfand.evaluate.primitives import Definite, Root
from gelfand.numerics.domains import EXPRESSIONS
from gelfand.numerics.protocol import Array
from gelfand.numerics.rough import Undefined
from gelfand.proof.kernel.translation import Condition
from gelfand.proof.refute.sampling import Sampler
from gelfand.proof.refute.screening import MAX_ENTRIES, Point, Test, symbol_key
from gelfand.terms import nodes
from gelfand.walk import postorder

_MARGIN = 1e-6  # how clearly a claim must fail in floats
_SIZES = (*[(1, 2), (2,), (1, 2)] * 2, (1, 2, 3), (2, 3), (3,), (0, 1, 2), (1,), (3,), (2, 3, 4))
_MAX_PROMISES = 20
_NUMBERS = (2, -1, 3, 1, 0, -2)


@lru_cache(1024)
def admits(symbol: Any, value: int) -> bool:
    """Whether a SymPy symbol's assumptions allow this value."""
    import sympy

    number = sympy.Integer(value)
    return all(getattr(number, f"is_{a}") == holds for a, holds in symbol.assumptions0.items())


def _fraction(x: float) -> Fraction | None:
    near = Fraction(x).limit_denominator(5000)
    return near if abs(near - x) < 1e-10 * max(1.0, abs(x)) else None


def _is_rational(array: Array) -> bool:
    return all(_fraction(x) is not None for x in np.unique(array).tolist())


def _is_partial(term: nodes.Term) -> bool:
    is_root = isinstance(term, Root) and bool(term.legs)
    return is_root or isinstance(term, Definite)


class Instances:
    """A stream of instances for some expressions, within a budget of evaluations."""

    def __init__(
        self,
        expressions: tuple[Any, ...],
        given: Sequence[Condition] = (),
        claims: Sequence[Condition] = (),
        seed: int = 0,
    ) -> None:
        self.tried = 0  # instances that met the hypotheses
        self._random = Random(seed)
        self._symbols = symbols(expressions)
        self._given, self._claims = [Test(c) for c in given], [Test(c) for c in claims]
        terms = [t for s in self._symbols for t in postorder(s.term, nodes.children)]
        own = {symbol_key(t): t for t in terms if isinstance(t, nodes.Symbol)}
        # That a written term is defined is a hypothesis like the others.
        written = dict.fromkeys(t for test in self._claims for t in test.order if _is_partial(t))
        defined = [Test(Condition(False, t, t)) for t in list(written)[:_MAX_PROMISES]]
        self._sampler = Sampler(own, [*self._given, *defined], self._random)
        self._is_constrained = bool(given or defined)
        self._draws = 0
        self._points: dict[Hashable, Point] = {}
        self._dims, self._scalars = _sympy_symbols(expressions)

    def _numbers(self, sizes: Sequence[int]) -> dict[Any, int]:
        numbers = {}
        for symbol in (*self._dims, *self._scalars):
            usual = sizes if symbol in self._dims else _NUMBERS
            allowed = [v for v in usual if admits(symbol, v)]
            allowed = allowed or [v for v in range(-4, 8) if admits(symbol, v)]
            if not allowed:
                raise Undefined
            numbers[symbol] = self._random.choice(allowed)
        return numbers

    def draw(self, work: int, sizes: Sequence[int] | None = None) -> Iterator[dict[Any, Any]]:
        """Instances at which, in floats, the hypotheses hold and some claim, if any, fails."""
        if self._is_huge():
            yield from self._plain() if not self._draws else ()
            self._draws += 1
            return
        while work > 0:
            self._draws += 1
            round_ = (self._draws - 1) // 3
            own = sizes or (_SIZES[round_ % len(_SIZES)] if round_ % 50 < 49 else (4, 5, 6))
            work -= 10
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
                if max(errors, default=1) > _MARGIN and self._is_tame(point):
                    work -= 200
                    yield self._exact(point, arrays)
            except (Undefined, GelfandError):
                pass
            work -= point.work

    def _is_huge(self) -> bool:
        dims = [[leg.dim for leg in symbol.space.legs] for symbol in self._symbols]
        return any(prod(dim for dim in own if type(dim) is int) > MAX_ENTRIES for own in dims)

    def _plain(self) -> Iterator[dict[Any, Any]]:
        """Multiples of identities, and zeros: all that can be written down at any size."""
        for c in (0, 1, 2):
            with suppress(Undefined, GelfandError):
                values: dict[Any, Any] = self._numbers((2,))
                for k, symbol in enumerate(self._symbols):
                    space = symbol.space.subs(values)
                    is_square = isinstance(space, Hom) and same(space.domain, space.codomain)
                    values[symbol] = (
                        c ** (k + 1) * space.domain.identity() if is_square else space.zero()
                    )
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
            if (work := work - 10) < 0:
                break
        return False

    def _is_tame(self, point: Point) -> bool:
        """Whether exact roots will be quick: rational ones, or in time those of order 2."""
        largest = 2 if self._draws > 60 else 1
        return all(len(root) <= largest or _is_rational(root) for root in point.roots[-8:])

    def _exact(self, point: Point, arrays: dict[Hashable, Array]) -> dict[Any, Any]:
        values: dict[Any, Any] = dict(point.numbers)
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


def _sympy_symbols(expressions: tuple[Any, ...]) -> tuple[list[Any], list[Any]]:
    """The SymPy symbols in dimensions, and the others."""
    dims, everything = set[Any](), set[Any]()
    for node in postorder(expressions, parts):
        found: list[Any] = [node]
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
