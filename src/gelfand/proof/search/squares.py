"""Sums of squares: what is true of real spaces and not of every field.

A square is s q sᵀ, where q is semidefinite, or its trace. A sum of squares is semidefinite, and
where one is zero so is each s q. The maps s come from a pool of short words and of expressions
that the statement has written, taken singly and as sums and differences of two.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple

from gelfand.proof.kernel.calculus import half
from gelfand.proof.kernel.tensors import Tensor, combination
from gelfand.proof.search import cone
from gelfand.proof.search.alphabet import ONE, Monomial, Object, Poly, R, times, total, word
from gelfand.proof.search.knowledge import Arrow, Bound, Knowledge, Known, shape_of
from gelfand.proof.search.steps import Step
from gelfand.terms.wiring import span

_MAX_TERMS = 12  # of a map in the pool


class Form(NamedTuple):
    """The bilinear form (u, v) ↦ u q vᵀ. A traced one may have a weight on the other side too."""

    weight: Bound | None
    traced: bool = False
    outer: Bound | None = None


class Square(NamedTuple):
    """The form at (s, s), times a scalar bound. With `wedge` t, the gap in Cauchy–Schwarz."""

    value: Poly
    s: Arrow
    form: Form
    scalar: Bound | None = None
    wedge: Arrow | None = None


def _pieces(k: Knowledge, f: Arrow) -> Iterator[Arrow]:
    """The beginnings of the words of a polynomial, up to their middles, and of their transposes."""
    for _, w, _ in f.poly:
        for v, source in ((w, f.source), (k.alphabet.flip(w), f.target)):
            for n in range(min(len(v), (len(v) + 2) // 2, 8), 0, -1):
                yield Arrow(word(v[:n]), source, k.alphabet.target(v[:n], source))


def _cancelled(k: Knowledge, f: Arrow) -> Iterator[Arrow]:
    """A polynomial without the letters that all of its words end in."""
    p = f.poly
    while p and all(m[0] for m in p) and len(ends := {m[1][-1] for m in p}) == 1:
        p = {(n - 1, w[:-1], s): c for (n, w, s), c in p.items()}
        yield Arrow(p, f.source, k.alphabet.letters[ends.pop()].source)


def _completed(k: Knowledge, f: Arrow) -> Iterator[Arrow]:
    """The maps that appear on completing the square, where words are cut in the middle."""
    gram: dict[str, dict[str, Fraction]] = {}
    for (n, w, s), c in f.poly.items():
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
        yield Arrow({(len(b), b, ""): row[b] / row[pivot] for b in same}, *ends)
        for a, b in product([a for a in row if a in gram], row):
            gram[a][b] = gram[a].get(b, Fraction()) - row[a] * row[b] / row[pivot]


class Squares:
    """The squares over a pool of a given size, under the rules as they stand."""

    def __init__(self, k: Knowledge, size: int, focus: Sequence[Arrow]) -> None:
        self.k, self.size, self.focus = k, size, focus
        self._aim = {
            self._core(m)
            for f in focus
            for own in f.poly
            for m in k.system.normal({own: 1}, f.source)
        }
        self._pools: dict[Object, list[Arrow]] = {}
        shapes = {
            (shape_of(p := k.system.normal(b.poly, b.space)), b.space, sum(p.values()) > 0): b
            for b in reversed(k.bounds)
        }
        self._bounds = [b for (shape, _, _), b in reversed(shapes.items()) if shape]

    def _core(self, m: Monomial) -> tuple[str, str]:
        """A monomial without the scalars that are mere coefficients."""
        return m[1], "".join([s for s in m[2] if self.k.alphabet.cycles[s]])

    def _is_aimed(self, p: Poly) -> bool:
        return not self._aim.isdisjoint(map(self._core, p))

    def _landmarks(self) -> list[Arrow]:
        k = self.k
        found = [k.complement(a, b) for f, g in k.inverses() for a, b in ((f, g), (g, f))]
        found += [k.arrow(t) for t in list(k.problem.sums)[:30] if 1 < len(t.terms) <= _MAX_TERMS]
        return [g for f in found for g in (f, k.turned(f))]

    def _candidates(self, source: Object) -> Iterator[Arrow]:
        """Maps worth squaring, the likeliest first. Some start at other objects."""
        k = self.k
        yield Arrow(ONE, source, source)
        for f in self.focus:
            yield from _completed(k, f)
        pieces = [g for f in self.focus for g in _pieces(k, f)]
        yield from pieces
        if source == R:
            scalars = dict.fromkeys(s for f in self.focus for m in f.poly for s in m[2])
            yield from (Arrow(word("", s), R, R) for s in scalars)
            for w in [w for s in scalars for w in k.alphabet.cycles[s]]:
                space = k.alphabet.letters[w[0]].source
                pieces += _pieces(k, Arrow(word(w), space, space))
            yield from pieces
            for s, f in product(list(scalars)[:4], pieces[:6]):
                yield f._replace(poly=times(word("", s), f.poly))
        yield from (f for f in self.focus if f.source == f.target != R)
        letters, landmarks = k.words(source, self.size, 1), self._landmarks()
        yield from letters
        yield from landmarks
        starts = [f for f in [*pieces[: self.size], *letters] if f.source == source]
        for f, g in product(starts, landmarks):
            if f.target == g.source:
                yield Arrow(times(f.poly, g.poly), source, g.target)
        yield from k.words(source, 2 * self.size, 2)
        for f in landmarks:
            for g in k.words(f.target, self.size, 1) if f.source == source else ():
                yield Arrow(times(f.poly, g.poly), source, g.target)
        yield from k.words(source, 4 * self.size, 4)

    def _suspects(self) -> Iterator[Arrow]:
        """Maps that may well be zero: the goals, and equations with a factor cancelled."""
        k = self.k
        for f in self.focus:
            yield from (f, k.turned(f))
        for f, g in k.inverses():
            for a, b in ((f, g), (k.turned(f), k.turned(g))):
                rest = k.complement(a, b)
                for piece in _pieces(k, a):
                    if piece.source == a.source:
                        yield Arrow(times(rest.poly, piece.poly), a.source, piece.target)
        for rule in [*k.written, *k.system.equations()[: 4 * self.size]]:
            f = Arrow(rule.poly, rule.source, rule.target)
            yield from _cancelled(k, f)
            yield from _cancelled(k, k.turned(f))

    def _distinct(self, maps: Iterator[Arrow], source: Object, count: int) -> list[Arrow]:
        found: dict[Hashable, Arrow] = {}
        for f in maps:
            if len(found) == count:
                break
            if f.source == source and len(f.poly) <= 4 * _MAX_TERMS:
                f = self.k.normal(f)
                if 0 < len(f.poly) <= 2 * _MAX_TERMS:
                    found.setdefault((shape_of(f.poly), f.target), f)
        return list(found.values())

    def _pool(self, source: Object) -> list[Arrow]:
        if source not in self._pools:
            self._pools[source] = self._distinct(self._candidates(source), source, 4 * self.size)
        return self._pools[source]

    def _value(self, form: Form, u: Arrow, v: Arrow) -> Poly:
        """The form at (u, u), or the sum of its values at (u, v) and (v, u)."""
        k, alphabet = self.k, self.k.alphabet
        weighed = times(u.poly, form.weight.poly) if form.weight else u.poly
        p = times(weighed, alphabet.transpose(v.poly))
        p = times(form.outer.poly, p) if form.outer else p
        k.problem.spend(6 + len(p))
        if u is not v:
            p = total([(1, p), (1, p if form.traced else alphabet.transpose(p))])
        p = k.system.normal(p, u.source)
        return k.system.normal(alphabet.close(p, u.source), R) if form.traced else p

    def _weights(self, space: Object) -> list[Bound | None]:
        return [None, *[b for b in self._bounds if b.space == space and space][: self.size]]

    def _squares(
        self, source: Object, traced: bool, extra: Sequence[Arrow], wedges: bool
    ) -> Iterator[Square]:
        pool = self._pool(source)[: 2 * self.size if traced else None]
        outers = self._weights(source)[:3] if traced else [None]
        for target in dict.fromkeys(f.target for f in [*pool, *extra]):
            for weight, outer in product(self._weights(target), outers):
                form = Form(weight, traced, outer)
                yield from (
                    Square(self._value(form, f, f), f, form) for f in extra if f.target == target
                )
                own = [Square(self._value(form, f, f), f, form) for f in pool if f.target == target]
                yield from own
                first = own[: self.size // 2 if traced or weight else self.size]
                aimed = [s for s in own if self._is_aimed(s.value)][: 2 + self.size // 2]
                paired = [s for s in own if s in first or s in aimed]
                yield from self._mixtures(paired, aimed, wedges)

    def _mixtures(self, own: list[Square], aimed: list[Square], wedges: bool) -> Iterator[Square]:
        """The squares of sums of two, and of three among those that the goals point to."""
        pairs = list(combinations(range(len(own)), 2))
        cross = {(i, j): self._value(own[i].form, own[i].s, own[j].s) for i, j in pairs}
        near = [i for i, square in enumerate(own) if square in aimed or i == 0]
        mixes = [{i: 1, j: c} for i, j in pairs if cross[i, j] for c in (1, -1)]
        for i, j in pairs:
            if cross[i, j] and (own[i] in aimed or own[j] in aimed):
                mixes += [{i: c, j: d} for c, d in ((1, 2), (1, -2), (2, 1), (2, -1))]
            if wedges:
                a, b, both = own[i], own[j], cross[i, j]
                gap = total([(2, times(a.value, b.value)), (Fraction(-1, 2), times(both, both))])
                yield Square(gap, a.s, a.form, None, b.s)
        for trio in combinations(near[:7], 3) if self.size > 4 else ():
            mixes += [dict(zip(trio, (1, *c), strict=True)) for c in product((1, -1), repeat=2)]
        for mix in mixes:
            parts = [(c * c, own[i].value) for i, c in mix.items()]
            value = total(parts + [(mix[i] * mix[j], cross[i, j]) for i, j in combinations(mix, 2)])
            self.k.problem.spend(6 + len(value))
            s = total((c, own[i].s.poly) for i, c in mix.items())
            yield Square(value, own[0].s._replace(poly=s), own[0].form)

    def columns(
        self, source: Object, traces: bool, extra: Sequence[Arrow] = (), wedges: bool = False
    ) -> list[Square]:
        """The squares from an object to itself. Those from ℝ may include traces."""
        k = self.k
        found = list(self._squares(source, False, extra, wedges))
        if traces and source == R:
            for space in filter(None, k.objects()):
                suspects = [f for f in self.focus if f.source == space and f.poly]
                found += self._squares(space, True, suspects, wedges)
        plain = [
            s
            for s in found
            if len(found) < 200 or len(s.s.poly) == 1 or s.s in extra or self._is_aimed(s.value)
        ]
        units = [s for s in found if s.s.poly == ONE and s.form == Form(None)]
        return found + [
            s._replace(value=k.system.normal(times(s.value, bound.poly), source), scalar=bound)
            for n, bound in enumerate(b for b in self._bounds if b.space == R)
            for s in (plain if n < 4 and len(bound.poly) <= 2 else units)
        ]

    def _arguments(self, square: Square) -> tuple[Tensor, int, list[Bound]]:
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

    def known(self, square: Square) -> Known:
        """That a square is semidefinite."""
        s, count, weights = self._arguments(square)
        t = self.k.problem.square(s, count, [b.tensor for b in weights])
        return Known(t, Step("square", [s, count, [b.step for b in weights]]), True)

    def _sum(self, t: Tensor, parts: Sequence[tuple[Fraction, Known]]) -> Step | None:
        """That t ≥ 0, if it is this sum of squares."""
        rest = t - combination([(c, part.tensor) for c, part in parts], t.legs)
        zero = self.k.zero(rest, half(t))
        return zero and Step("add", [zero, [(c, part.step) for c, part in parts]])

    def semidefinite(self, t: Tensor, traces: bool) -> Step | None:
        """A proof that a tensor is a sum of squares."""
        k, system = self.k, self.k.system
        f = k.normal(k.arrow(t, half(t)))
        if not f.poly:
            return self._sum(t, [])
        wedges = not f.source and any(len(m[2]) > 1 for m in f.poly)
        squares = self.columns(f.source, traces, wedges=wedges)
        values = [system.reduce(s.value, f.source) for s in squares]
        found = cone.combination(values, system.reduce(f.poly, f.source), k.problem.spend)
        return (
            self._sum(t, [(c, self.known(squares[j])) for j, c in found.items()]) if found else None
        )

    def _conclude(self, square: Square, others: Sequence[tuple[Fraction, Square]]) -> bool:
        """Learn s q = 0, where the square and the others sum to zero."""
        k, (s, count, weights) = self.k, self._arguments(square)
        zero = k.problem.weigh(s, count, [b.tensor for b in weights])
        if k.zero(zero):
            return False
        parts = [(c, self.known(other)) for c, other in others]
        bound = self._sum(self.known(square).tensor.times(-1), parts)
        if bound:
            k.add(Known(zero, Step("cancel", [s, count, [b.step for b in weights], bound])))
        return bound is not None

    def vanish(self, traces: bool) -> bool:
        """Learn from the sums of squares that are zero. Whether anything was new."""
        k, new = self.k, False
        for source in dict.fromkeys([*k.objects(), *([R] if traces else [])]):
            suspects = self._distinct(self._suspects(), source, 4 * self.size)
            squares = self.columns(source, traces, suspects)
            for square in squares:
                if not square.value and self._may_be_new(square):
                    new |= self._conclude(square, [])
            values = [k.system.reduce(s.value, source) for s in squares]
            for _ in range(self.size):
                found = cone.combination(values, {}, k.problem.spend)
                if not found:
                    break
                for j, c in found.items():
                    others = [(e / c, squares[i]) for i, e in found.items() if i != j]
                    new |= self._may_be_new(squares[j]) and self._conclude(squares[j], others)
                values = [
                    k.system.reduce(v, source) if j not in found else {}
                    for j, v in enumerate(values)
                ]
        return new

    def _may_be_new(self, square: Square) -> bool:
        factors = (square.form.outer, square.s, square.form.weight, square.scalar)
        return bool(self.k.system.normal(times(*(f.poly for f in factors if f)), square.s.source))
