"""Sums of squares: what is true of real spaces and not of every field.

A square is s q sᵀ, where q is semidefinite, or its trace. A sum of squares is semidefinite, and
where one is zero so is each s q. The maps s come from a pool of short words and of expressions
that the statement has written, taken singly and as small combinations of two or three.

References
    Helton, "Positive" noncommutative polynomials are sums of squares, Annals of Mathematics 156,
        2002: with no hypotheses, a polynomial that is semidefinite in all dimensions is such a sum.
    Ahmadi and Majumdar, DSOS and SDSOS optimization, SIAM Journal on Applied Algebra and Geometry
        3, 2019: fixing the squares in advance leaves a linear problem, not a semidefinite one.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from gelfand.proof.kernel.calculus import half
from gelfand.proof.kernel.tensors import Polynomial, combination
from gelfand.proof.search.alphabet import ONE, UNIT, Monomial, Object, Poly, times, total, word
from gelfand.proof.search.inferences import Inference
from gelfand.proof.search.knowledge import FIRST, Bound, Knowledge, Known, PolyMap, up_to_scale
from gelfand.proof.search.tactics.cone import conic_combination
from gelfand.terms.wiring import span

# Squaring a map squares its number of terms, and n maps make n² pairs and n³ triples.
_MAX_TERMS = 12  # of a written sum. A map of the pool may have twice as many, four times unreduced.
_MAX_PREFIX, _MAX_SUMS, _MAX_IN_TRIPLES = 8, 30, 7
# A scalar bound multiplies the number of squares, so only the first few short ones multiply all.
_MAX_MULTIPLIERS, _MANY_SQUARES = 4, 200


class Pairing(NamedTuple):
    """The bilinear form (u, v) ↦ u q vᵀ. A traced one may have a weight on the other side too."""

    weight: Bound | None
    traced: bool = False
    outer: Bound | None = None


class Squared(NamedTuple):
    """The form at (s, s), times a scalar bound. With `wedge` t, that of s ⊗ t − t ⊗ s instead."""

    value: Poly
    s: PolyMap
    form: Pairing
    scalar: Bound | None = None
    wedge: PolyMap | None = None


def _prefixes(k: Knowledge, f: PolyMap) -> Iterator[PolyMap]:
    """The beginnings of the words of a polynomial, up to their middles, and of their transposes."""
    for _, w, _ in f.poly:
        for v, source in ((w, f.source), (k.alphabet.flip(w), f.target)):
            for n in range(min(len(v), (len(v) + 2) // 2, _MAX_PREFIX), 0, -1):
                yield k.path(v[:n], source)


def _cancelled(k: Knowledge, f: PolyMap) -> Iterator[PolyMap]:
    """A polynomial without the letters that all of its words end in."""
    p = f.poly
    while p and all(m[0] for m in p) and len(ends := {m[1][-1] for m in p}) == 1:
        p = {(n - 1, w[:-1], s): c for (n, w, s), c in p.items()}
        yield PolyMap(p, f.source, k.alphabet.letters[ends.pop()].source)


def _completed_squares(k: Knowledge, f: PolyMap) -> Iterator[PolyMap]:
    """Complete the square: eliminate in the Gram matrix of the words, cut in the middle."""
    gram: dict[str, dict[str, Fraction]] = {}
    for (_, w, s), c in f.poly.items():
        for v in [w] if w else k.alphabet.cycles[s] if len(s) == 1 else ():
            n = len(v) // 2
            left, right = v[:n], k.alphabet.flip(v[len(v) - n :])
            for a, b in ((left, right), (right, left)) if n else ():
                row = gram.setdefault(a, {})
                row[b] = row.get(b, Fraction()) + c
    while pivot := next((a for a, row in gram.items() if row.get(a, 0) > 0), None):
        row, letters = gram.pop(pivot), k.alphabet.letters
        ends = letters[pivot[0]].source, letters[pivot[-1]].target
        same = [b for b in row if row[b] and (letters[b[0]].source, letters[b[-1]].target) == ends]
        yield PolyMap({(len(b), b, ""): row[b] / row[pivot] for b in same}, *ends)
        for a, b in product([a for a in row if a in gram], row):
            gram[a][b] = gram[a].get(b, Fraction()) - row[a] * row[b] / row[pivot]


class Squares:
    """The squares over a pool of a given size, under the rules as they stand."""

    def __init__(self, k: Knowledge, size: int, goals: Sequence[PolyMap]) -> None:
        self.k, self.size, self.goals = k, size, goals
        normal = [m for f in goals for own in f.poly for m in k.system.normal({own: 1}, f.source)]
        self._goal_monomials = set(map(self._without_coefficients, normal))
        self._pool = cache(lambda source: self._distinct(self._candidates(source), source))
        shapes = {  # the oldest of the bounds that are positive multiples of each other
            (up_to_scale(p := k.system.normal(b.poly, b.space)), b.space, sum(p.values()) > 0): b
            for b in reversed(k.bounds)
        }
        self._bounds = [b for (shape, _, _), b in reversed(shapes.items()) if shape]

    def _without_coefficients(self, m: Monomial) -> tuple[str, str]:
        """A monomial without the scalars that are mere coefficients."""
        return m[1], "".join([s for s in m[2] if self.k.alphabet.cycles[s]])

    def _meets_goal(self, p: Poly) -> bool:
        return not self._goal_monomials.isdisjoint(map(self._without_coefficients, p))

    def _written_maps(self) -> list[PolyMap]:
        """The projections 1 − f f⁺ and the sums of the statement, with their transposes."""
        k = self.k
        found = [a.complement(b) for f, g in k.inverses() for a, b in ((f, g), (g, f))]
        sums = list(k.problem.sums)[:_MAX_SUMS]
        found += [k.arrow(t) for t in sums if 1 < len(t.terms) <= _MAX_TERMS]
        return [g for f in found for g in (f, k.transposed(f))]

    def _candidates(self, source: Object) -> Iterator[PolyMap]:
        """Maps worth squaring, the likeliest first. Some start at other objects."""
        k = self.k
        yield PolyMap(ONE, source, source)
        for f in self.goals:
            yield from _completed_squares(k, f)
        prefixes = [g for f in self.goals for g in _prefixes(k, f)]
        yield from prefixes
        if source == UNIT:
            scalars = dict.fromkeys(s for f in self.goals for m in f.poly for s in m[2])
            yield from (PolyMap(word("", s), UNIT, UNIT) for s in scalars)
            cycles = [k.path(w) for s in scalars for w in k.alphabet.cycles[s]]
            prefixes += [g for f in cycles for g in _prefixes(k, f)]
            yield from prefixes
            # A few products such as ⟨u | v⟩ u, which Cauchy–Schwarz needs.
            for s, f in product(list(scalars)[:4], prefixes[:6]):
                yield f._replace(poly=times(word("", s), f.poly))
        yield from (f for f in self.goals if f.source == f.target != UNIT)
        letters, written = k.words(source, self.size, 1), self._written_maps()
        yield from letters
        yield from written
        starts = [f for f in [*prefixes[: self.size], *letters] if f.source == source]
        yield from (f.then(g) for f, g in product(starts, written) if f.target == g.source)
        yield from k.words(source, 2 * self.size, 2)
        for f in (f for f in written if f.source == source):
            yield from (f.then(g) for g in k.words(f.target, self.size, 1))
        yield from k.words(source, 4 * self.size, 4)

    def _likely_zeros(self) -> Iterator[PolyMap]:
        """Maps that may well be zero: the goals, and equations with a factor cancelled."""
        k = self.k
        for f in self.goals:
            yield from (f, k.transposed(f))
        for f, g in k.inverses():
            for a, b in ((f, g), (k.transposed(f), k.transposed(g))):
                rest = a.complement(b)
                yield from (rest.then(p) for p in _prefixes(k, a) if p.source == a.source)
        for rule in [*k.written, *k.system.equations()[: 4 * self.size]]:
            f = PolyMap(rule.poly, rule.source, rule.target)
            yield from _cancelled(k, f)
            yield from _cancelled(k, k.transposed(f))

    def _distinct(self, maps: Iterator[PolyMap], source: Object) -> list[PolyMap]:
        """The first of these maps from an object, reduced, with no two proportional."""
        found: dict[Hashable, PolyMap] = {}
        for f in maps:
            if len(found) == 4 * self.size:
                break
            if f.source == source and len(f.poly) <= 4 * _MAX_TERMS:
                f = self.k.normal(f)
                if 0 < len(f.poly) <= 2 * _MAX_TERMS:
                    found.setdefault((up_to_scale(f.poly), f.target), f)
        return list(found.values())

    def _value(self, form: Pairing, u: PolyMap, v: PolyMap) -> Poly:
        """The form at (u, u), or the sum of its values at (u, v) and (v, u)."""
        k, alphabet = self.k, self.k.alphabet
        weighed = times(u.poly, form.weight.poly) if form.weight else u.poly
        p = times(weighed, alphabet.transpose(v.poly))
        p = times(form.outer.poly, p) if form.outer else p
        k.problem.spend(6 + len(p))
        if u is not v:
            p = total([(1, p), (1, p if form.traced else alphabet.transpose(p))])
        p = k.system.normal(p, u.source)
        return k.system.normal(alphabet.close(p, u.source), UNIT) if form.traced else p

    def _weights(self, space: Object) -> list[Bound | None]:
        return [None, *[b for b in self._bounds if b.space == space and space][: self.size]]

    def _squares(
        self, source: Object, traced: bool, extra: Sequence[PolyMap], wedges: bool
    ) -> Iterator[Squared]:
        """The squares of a pool. Traces and weights multiply their number, so they get half."""
        pool = self._pool(source)[: 2 * self.size if traced else None]
        outers = self._weights(source)[:3] if traced else [None]  # no weight, or the two oldest
        for target in dict.fromkeys(f.target for f in [*pool, *extra]):
            for weight, outer in product(self._weights(target), outers):
                form = Pairing(weight, traced, outer)
                singles, own = (
                    [Squared(self._value(form, f, f), f, form) for f in maps if f.target == target]
                    for maps in (extra, pool)
                )
                yield from (*singles, *own)
                first = own[: self.size // 2 if traced or weight else self.size]
                relevant = [s for s in own if self._meets_goal(s.value)][: 2 + self.size // 2]
                paired = [s for s in own if s in first or s in relevant]
                yield from self._squares_of_sums(paired, relevant, wedges)

    def _squares_of_sums(
        self, own: list[Squared], relevant: list[Squared], wedges: bool
    ) -> Iterator[Squared]:
        """The squares of sums of two, and of three among those that the goals point to."""
        pairs = list(combinations(range(len(own)), 2))
        cross = {(i, j): self._value(own[i].form, own[i].s, own[j].s) for i, j in pairs}
        near = [i for i, square in enumerate(own) if square in relevant or i == 0]
        mixes = [{i: 1, j: c} for i, j in pairs if cross[i, j] for c in (1, -1)]
        for i, j in pairs:
            if cross[i, j] and (own[i] in relevant or own[j] in relevant):
                mixes += [{i: c, j: d} for c, d in ((1, 2), (1, -2), (2, 1), (2, -1))]
            if wedges:  # Lagrange's identity, which proves Cauchy–Schwarz
                a, b, both = own[i], own[j], cross[i, j]
                gap = total([(2, times(a.value, b.value)), (Fraction(-1, 2), times(both, both))])
                yield Squared(gap, a.s, a.form, None, b.s)
        for trio in combinations(near[:_MAX_IN_TRIPLES], 3) if self.size > FIRST.size else ():
            mixes += [dict(zip(trio, (1, *c), strict=True)) for c in product((1, -1), repeat=2)]
        for mix in mixes:
            parts = [(c * c, own[i].value) for i, c in mix.items()]
            value = total(parts + [(mix[i] * mix[j], cross[i, j]) for i, j in combinations(mix, 2)])
            self.k.problem.spend(6 + len(value))
            s = total((c, own[i].s.poly) for i, c in mix.items())
            yield Squared(value, own[0].s._replace(poly=s), own[0].form)

    def _generators(
        self, source: Object, traces: bool, extra: Sequence[PolyMap] = (), wedges: bool = False
    ) -> list[Squared]:
        """The squares from an object to itself. Those from ℝ may include traces."""
        k = self.k
        found = list(self._squares(source, False, extra, wedges))
        if traces and source == UNIT:
            for space in filter(None, k.objects()):
                likely = [f for f in self.goals if f.source == space and f.poly]
                found += self._squares(space, True, likely, wedges)
        few, meets = len(found) < _MANY_SQUARES, self._meets_goal
        chosen = [s for s in found if few or len(s.s.poly) == 1 or s.s in extra or meets(s.value)]
        units = [s for s in found if s.s.poly == ONE and s.form == Pairing(None)]
        return found + [
            s._replace(value=k.system.normal(times(s.value, bound.poly), source), scalar=bound)
            for n, bound in enumerate(b for b in self._bounds if b.space == UNIT)
            for s in (chosen if n < _MAX_MULTIPLIERS and len(bound.poly) <= 2 else units)
        ]

    def _arguments(self, square: Squared) -> tuple[Polynomial, int, list[Bound]]:
        """The map, the number of its free legs and the weights, as the checker takes them."""
        k, form, problem = self.k, square.form, self.k.problem
        s, split = k.tensor(square.s), len(square.s.source)
        count = len(s.legs)
        sides = [(form.outer, span(0, split)), (form.weight, span(split, count - split))]
        if square.wedge:
            t = k.tensor(square.wedge)
            s = problem.then(s, t, 0) - problem.then(t, s, 0)
            sides += [(bound, tuple(count + i for i in legs)) for bound, legs in sides]
        free = () if form.traced else sides.pop(0)[1]
        sides.sort(key=lambda side: side[0] is None)
        s = problem.permute(s, [*free, *(i for _, legs in sides for i in legs)])
        return s, len(free), [b for b in (*(bound for bound, _ in sides), square.scalar) if b]

    def _known(self, square: Squared) -> Known:
        """That a square is semidefinite."""
        s, count, weights = self._arguments(square)
        t = self.k.problem.square(s, count, [b.tensor for b in weights])
        return Known(t, Inference("square", [s, count, [b.step for b in weights]]), True)

    def _sum(self, t: Polynomial, parts: Sequence[tuple[Fraction, Known]]) -> Inference | None:
        """That t ≥ 0, if it is this sum of squares."""
        rest = t - combination([(c, part.tensor) for c, part in parts], t.legs)
        zero = self.k.zero(rest, half(t))
        return zero and Inference("add", [zero, [(c, part.step) for c, part in parts]])

    def semidefinite(self, t: Polynomial, traces: bool) -> Inference | None:
        """A proof that a tensor is a sum of squares."""
        k, system = self.k, self.k.system
        f = k.normal(k.arrow(t, half(t)))
        if not f.poly:
            return self._sum(t, [])
        wedges = not f.source and any(len(m[2]) > 1 for m in f.poly)
        squares = self._generators(f.source, traces, wedges=wedges)
        values = [system.reduce(s.value, f.source) for s in squares]
        found = conic_combination(values, system.reduce(f.poly, f.source), k.problem.spend)
        if not found:
            return None
        return self._sum(t, [(c, self._known(squares[j])) for j, c in found.items()])

    def _conclude(self, square: Squared, others: Sequence[tuple[Fraction, Squared]]) -> None:
        """Learn s q = 0, where the square and the others sum to zero."""
        k, factors = self.k, (square.form.outer, square.s, square.form.weight, square.scalar)
        if not k.system.normal(times(*(f.poly for f in factors if f)), square.s.source):
            return
        s, count, weights = self._arguments(square)
        zero = k.problem.weigh(s, count, [b.tensor for b in weights])
        if not k.zero(zero):
            parts = [(c, self._known(other)) for c, other in others]
            if bound := self._sum(self._known(square).tensor.times(-1), parts):
                k.add_zero(zero, Inference("cancel", [s, count, [b.step for b in weights], bound]))

    def cancel(self, traces: bool) -> None:
        """Learn from the sums of squares that are zero."""
        k, reduce = self.k, self.k.system.reduce
        for source in dict.fromkeys([*k.objects(), *([UNIT] if traces else [])]):
            squares = self._generators(source, traces, self._distinct(self._likely_zeros(), source))
            for square in squares:
                if not square.value:
                    self._conclude(square, [])
            values = [reduce(s.value, source) for s in squares]
            for _ in range(self.size):
                if not (found := conic_combination(values, {}, k.problem.spend)):
                    break
                for j, c in found.items():
                    others = [(e / c, squares[i]) for i, e in found.items() if i != j]
                    self._conclude(squares[j], others)
                values = [{} if j in found else reduce(v, source) for j, v in enumerate(values)]


def cancel_squares(k: Knowledge) -> None:
    """Σ sᵢ qᵢ sᵢᵀ = 0 gives each sᵢ qᵢ = 0. So f fᵀ = 0 gives f = 0."""
    Squares(k, k.round.size, list(k.open.values())).cancel(traces=k.counts_dimensions())
