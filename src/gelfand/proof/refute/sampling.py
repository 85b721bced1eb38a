"""Small rational points at which some conditions hold.

Symbols get their values one at a time, from families such as projections, isometries, low ranks and
squares. Where no member fits, the conditions that are linear in the symbol are solved for it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from math import prod
from random import Random
from typing import TypeAlias

import numpy as np

from gelfand.numerics.protocol import Array
from gelfand.numerics.rough import TOLERANCE, Undefined
from gelfand.proof.refute.screening import Point, Screen
from gelfand.terms.nodes import Symbol

Arrays: TypeAlias = dict[Hashable, Array]  # by `symbol_key`
Family: TypeAlias = Callable[[int, int], Array]  # a random matrix of this shape

_MAX_UNKNOWNS = 40  # solving for a symbol takes an evaluation for each entry
_TRIES = 8  # for one symbol. After that, the earlier ones are likely to be at fault.


class Families:
    """Random small matrices of various kinds."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.entries: Sequence[int] = (-1, 0, 1, 2)
        self.earlier: list[Array] = []

    def generic(self, m: int, n: int) -> Array:
        return np.array(self.random.choices(self.entries, k=m * n), dtype=float).reshape(m, n)

    def low_rank(self, m: int, n: int) -> Array:
        rank = self.random.randint(0, min(m, n, 4))
        return self.generic(m, rank) @ self.generic(rank, n)

    def diagonal(self, m: int, n: int) -> Array:
        entries = self.random.choice([(0, 1), (0, 1), (1,), (1, 4, 9), (0, 1, 4), (-1, 1)])
        return np.asarray(np.eye(m, n) * self.random.choices(entries, k=n))

    def isometry(self, m: int, n: int) -> Array:
        """Part of a reflection, after a permutation."""
        size = max(m, n)
        if size > _MAX_UNKNOWNS:
            return self.diagonal(m, n)
        v = self.generic(size, 1)
        reflection = np.eye(size) - 2 * v @ v.T / max(1.0, float((v * v).sum()))
        return np.asarray(reflection[self.random.sample(range(size), m), :n])

    def related(self, m: int, n: int) -> Array:
        """An earlier value, its transpose, inverse, square or complement."""
        f = self.random.choice(self.earlier or [np.eye(m, n)])
        options = [f, f.T, np.linalg.pinv(f), f @ f.T, -f, np.eye(*f.shape) - f]
        return self.random.choice([g for g in options if g.shape == (m, n)] or [np.eye(m, n)])

    def symmetric(self, n: int, _: int) -> Array:
        f = self.generic(n, n)
        return np.triu(f) + np.triu(f, 1).T

    def skew(self, n: int, _: int) -> Array:
        f = self.nilpotent(n, n)
        return f - f.T

    def nilpotent(self, n: int, _: int) -> Array:
        return np.triu(self.generic(n, n), 1)

    def gram(self, n: int, _: int) -> Array:
        f = self.random.choice([self.generic, self.low_rank])(n, n)
        return np.asarray(f @ f.T + self.random.randint(0, 1) * np.eye(n))

    def square(self, n: int, _: int) -> Array:
        """A semidefinite matrix whose root is rational."""
        f = self.gram(n, n)
        return np.asarray(f @ f)

    def projection(self, n: int, _: int) -> Array:
        f = self.generic(n, self.random.randint(min(n, 1), min(max(1, n - 1), n, 4)))
        return np.asarray(f @ np.linalg.pinv(f))

    def idempotent(self, n: int, _: int) -> Array:
        shear = np.eye(n) + self.nilpotent(n, n)
        ones = np.diag(self.random.choices((0.0, 1.0), k=n))
        return np.asarray(shear @ ones @ np.linalg.inv(shear))

    def kinds(self, m: int, n: int) -> list[Family]:
        """The families with members of this shape."""
        found: list[Family] = [self.generic, self.low_rank, self.diagonal]
        if m * n <= _MAX_UNKNOWNS**2:
            found += [self.isometry, self.related]
        if 1 < m == n <= _MAX_UNKNOWNS:
            found += [self.symmetric, self.skew, self.nilpotent, self.gram, self.square]
            found += [self.projection, self.idempotent]
        return found


class Sampler:
    """Draws arrays for symbols so that the hypotheses hold, and learns which families do."""

    def __init__(
        self, symbols: dict[Hashable, Symbol], given: Sequence[Screen], random: Random
    ) -> None:
        self.symbols, self.given, self.random = symbols, given, random
        self._families = Families(random)
        self._successes: Counter[tuple[Hashable, Family]] = Counter()

    def draw(self, point: Point, *, generic: bool = False) -> Arrays:
        """One array per symbol. `Undefined` if this try came to nothing."""
        random, families = self.random, self._families
        families.entries = random.choice([(-1, 0, 1, 2), (0, 1), (-1, 0, 0, 1), (-2, -1, 1, 2, 3)])
        families.earlier = []
        arrays: Arrays = {}
        waiting = list(self.given)
        for key in random.sample(list(self.symbols), len(self.symbols)):
            due = [t for t in waiting if all(k == key or k in arrays for _, k in t.symbols)]
            waiting = [t for t in waiting if t not in due]
            self._assign(key, point, arrays, due, generic)
        if not _hold(waiting, point, arrays):
            raise Undefined
        return arrays

    def _assign(
        self, key: Hashable, point: Point, arrays: Arrays, due: list[Screen], generic: bool
    ) -> None:
        symbol, families = self.symbols[key], self._families
        shape = point.shape(symbol.legs)
        split = len(getattr(getattr(symbol.sort, "domain", None), "legs", shape[:1]))
        m, n = prod(shape[:split]), prod(shape[split:])
        kinds = families.kinds(m, n)
        # A family that has fitted before is favoured, but not so as to shut out the others.
        weights = [1 + min(4, self._successes[key, kind]) for kind in kinds]
        if not due:  # A free symbol is generic half of the time, or on request nearly always.
            weights[0] += 1000 if generic else len(kinds)
        point.work += 3 + m * n // 50
        equations = [t for t in due if not t.condition.positive]
        can_solve = bool(equations) and m * n <= _MAX_UNKNOWNS
        for attempt, kind in enumerate(self.random.choices(kinds, weights, k=_TRIES)):
            arrays[key] = kind(m, n).reshape(shape)
            fits = _hold(due, point, arrays)
            if fits and due and arrays[key].any():
                self._successes[key, kind] += 1
            if not fits and can_solve and attempt in (1, _TRIES - 1):
                fits = _solve(key, point, arrays, equations) and _hold(due, point, arrays)
            if fits:
                families.earlier = [*families.earlier[-3:], arrays[key].reshape(m, n)]
                return
        raise Undefined


def _hold(tests: Sequence[Screen], point: Point, arrays: Arrays) -> bool:
    try:
        return all(test.error(point, arrays) < TOLERANCE for test in tests)
    except Undefined:
        return False


def _solve(key: Hashable, point: Point, arrays: Arrays, tests: list[Screen]) -> bool:
    """Change as few entries of one array as the equations that are linear in it require."""
    start = arrays[key]
    rows = []
    for test in tests:

        def residual(step: Array, test: Screen = test) -> Array:
            return np.ravel(np.subtract(*test.sides(point, {**arrays, key: start + step})))

        try:
            probe = np.sin(1.0 + np.arange(start.size)).reshape(start.shape)
            here = residual(0 * probe)
            if np.allclose(residual(probe) + residual(-2 * probe) / 2, 1.5 * here):  # affine
                units = np.eye(start.size).reshape(start.size, *start.shape)
                rows.append(np.column_stack([*(residual(e) - here for e in units), -here]))
        except Undefined:
            continue
    if not rows:
        return False
    system, pivots = np.vstack(rows), list[int]()
    for j in range(start.size):
        if np.linalg.matrix_rank(system[:, [*pivots, j]], 1e-8) > len(pivots):
            pivots.append(j)
    change = np.zeros(start.size)
    change[pivots] = np.linalg.lstsq(system[:, pivots], system[:, -1])[0]
    arrays[key] = start + change.reshape(start.shape)
    point.work += 5 * start.size
    return True
