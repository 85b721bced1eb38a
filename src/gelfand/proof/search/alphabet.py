"""Tensors as polynomials in words, and back.

An object is a tuple of legs, and ℝ, the unit, is the empty one. A letter is a slice of a diagram, a
word is a string of letters read from left to right, and each closed diagram is a commuting scalar
letter. A monomial is (length, word, scalars), so tuples compare in degree-lexicographic order.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from gelfand.errors import TooLarge
from gelfand.proof.kernel.diagrams import Diagram, Factor, canonical, pieces
from gelfand.proof.kernel.tensors import Labelled, Polynomial, Rational, combination
from gelfand.proof.kernel.theory import Theory
from gelfand.proof.search import sweep
from gelfand.terms.nodes import Labels
from gelfand.terms.wiring import span

Object: TypeAlias = Labels
Monomial: TypeAlias = tuple[int, str, str]
Poly: TypeAlias = dict[Monomial, Rational]

UNIT: Object = ()
ONE: Poly = {(0, "", ""): 1}

# Letters that leave ℝ and letters that enter it have their own ranges of code points, so that a
# regular expression finds the subwords from ℝ to ℝ, and the places where a word passes through ℝ.
_PLAIN, _LEAVING, _ENTERING = 0x100, 0xC0000, 0xE0000
CLOSED = re.compile("[\U000c0000-\U000dffff][^\U000c0000-\U000fffff]*[\U000e0000-\U000fffff]")
THROUGH_UNIT = re.compile("[\U000e0000-\U000fffff][\U000c0000-\U000dffff]")
# A scalar's code point rises with its weight, so heavy ones are rewritten first. These fit Unicode.
_PER_WEIGHT, _MAX_WEIGHT = 2**14, 60


class Letter(NamedTuple):
    """A map from the object `source` to the object `target`."""

    tensor: Polynomial
    source: Object
    target: Object
    plain: bool  # one box that is no injection, with nothing beside it


def word(w: str, scalars: str = "") -> Poly:
    """A monomial as a polynomial."""
    return {(len(w), w, scalars): 1}


def commuted(scalars: Iterable[str]) -> str:
    """A product of scalars, the greatest first."""
    return "".join(sorted(scalars, reverse=True))


def merge(a: str, b: str) -> str:
    """The product of two strings of scalars."""
    return commuted(a + b) if a and b else a or b


def total(summands: Iterable[tuple[Rational, Poly]]) -> Poly:
    """Σ cᵢ pᵢ."""
    found: Poly = {}
    for c, p in summands:
        for m, e in p.items():
            found[m] = found.get(m, 0) + c * e
    return {m: c for m, c in found.items() if c}


def scaled(c: Rational, p: Poly) -> Poly:
    """c p."""
    return total([(c, p)])


def minus(p: Poly, q: Poly) -> Poly:
    """p − q."""
    return total([(1, p), (-1, q)])


def times(p: Poly, *others: Poly) -> Poly:
    """The composite, from left to right."""
    for q in others:
        found: Poly = {}
        for (k, v, s), c in p.items():
            for (n, w, t), e in q.items():
                m = (k + n, v + w, merge(s, t))
                found[m] = found.get(m, 0) + c * e
        p = {m: c for m, c in found.items() if c}
    return p


class Alphabet:
    """The letters met so far."""

    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.letters: dict[str, Letter] = {}
        self._scalars: dict[str, Polynomial] = {}
        self.cycles: dict[str, list[str]] = {}  # the words of which a scalar is the trace
        self._flip: dict[int, str] = {}
        self._slices: dict[tuple[Diagram, Labels, int], str] = {}
        self._closed: dict[Diagram | str, str] = {}
        self._narrow: set[str] = set()  # the letters that are one box with at most two legs
        self._spellings: dict[tuple[object, ...], str] = {}
        self._traces: dict[tuple[str, Object], Poly] = {}
        self._counts: Counter[int] = Counter()

    def flip(self, w: str) -> str:
        """The transpose of a word."""
        return w[::-1].translate(self._flip)

    def transpose(self, p: Poly) -> Poly:
        """The transpose of a polynomial."""
        return {(n, self.flip(w), s): c for (n, w, s), c in p.items()}

    def target(self, w: str, source: Object) -> Object:
        """Where a word ends."""
        return self.letters[w[-1]].target if w else source

    def composites(self, names: Sequence[str]) -> list[str]:
        """The words of two of these letters."""
        letters = self.letters
        return [a + b for a in names for b in names if letters[a].target == letters[b].source]

    def _new(self, diagram: Diagram, legs: Labels, split: int, plain: bool) -> str:
        key = (diagram, legs, split)
        if key not in self._slices:
            start = _LEAVING if split == 0 else _ENTERING if split == len(legs) else _PLAIN
            self._slices[key] = name = chr(start + len(self.letters))
            t = Polynomial(legs, {diagram: 1})
            self.letters[name] = Letter(t, legs[:split], legs[split:], plain)
        return self._slices[key]

    def _letter(self, piece: sweep.Slice, wires: dict[int, int]) -> str:
        """The letter of a slice. Its transpose gets one at the same time."""

        def key(s: sweep.Slice) -> tuple[Diagram, Labels, int]:
            ends = s.inputs + s.outputs
            return canonical(s.factors, ends), tuple([wires[k] for k in ends]), len(s.inputs)

        own = key(piece)
        if own not in self._slices:
            if len(self.letters) >= _ENTERING - _LEAVING - 2:
                raise TooLarge("too many different maps")
            plain = not piece.complexity and piece.factors[0][0] not in self.theory.injections
            plain = plain and not set(piece.inputs) & set(piece.outputs)
            a, b = (self._new(*k, plain) for k in sorted([own, key(piece.transposed())]))
            self._flip.update({ord(a): b, ord(b): a})
            if plain and len(piece.inputs) <= 1 and len(piece.outputs) <= 1:
                self._narrow.update((a, b))
        return self._slices[own]

    def _spell(self, cut: Sequence[sweep.Slice], wires: dict[int, int]) -> str:
        boxes, letters = self.theory.boxes, []
        self.theory.spend(5 * len(cut))
        for box, labels in (factor for piece in cut for factor in piece.factors):
            wires.update(zip(labels, boxes[box].legs, strict=True))
        for piece in cut:
            ends = piece.inputs + piece.outputs
            if len(piece.factors) == 1 and sorted(ends) == sorted(piece.factors[0][1]):
                box, labels = piece.factors[0]
                key = (box, len(piece.inputs), *map(labels.index, ends))
                if key not in self._spellings:
                    self._spellings[key] = self._letter(piece, wires)
                letters.append(self._spellings[key])
            else:
                letters.append(self._letter(piece, wires))
        return "".join(letters)

    def _name(self, key: Diagram | str, weight: int) -> str:
        weight = min(weight, _MAX_WEIGHT)
        self._counts[weight] += 1
        if self._counts[weight] >= _PER_WEIGHT:
            raise TooLarge("too many different scalars")
        self._closed[key] = name = chr(weight * _PER_WEIGHT + self._counts[weight])
        self.cycles[name] = []
        return name

    def _cyclic_word(self, w: str) -> str:
        """The trace of a word of narrow letters, named by its least rotation or transpose."""
        turns = range(len(w) if self.letters[w[0]].source and len(w) <= _MAX_WEIGHT else 1)
        least = min(v[k:] + v[:k] for v in (w, self.flip(w)) for k in turns)
        if least not in self._closed:
            self.cycles[self._name(least, len(w) + 1)].append(least)
        return self._closed[least]

    def _scalar(self, diagram: Diagram, spelling: str = "") -> str:
        """The letter of a closed diagram. `spelling` is one more word whose trace it is."""
        if diagram not in self._closed:
            factors, boxes = diagram[0], self.theory.boxes
            box, labels = factors[0]
            w = self._spell(sweep.cycle(boxes, factors), {}) if labels else ""
            if w and self._narrow.issuperset(w):
                self._closed[diagram] = self._cyclic_word(w)
            else:
                # A root is heavy, so that its square is rewritten.
                weight = _MAX_WEIGHT if boxes[box].kind == "root" and not labels else len(factors)
                self.cycles[self._name(diagram, weight + bool(labels))].extend([w] * bool(w))
            self._scalars[self._closed[diagram]] = Polynomial((), {diagram: 1})
        name = self._closed[diagram]
        known = self.cycles[name]
        if spelling and not any(spelling in 2 * w or self.flip(spelling) in 2 * w for w in known):
            known.append(spelling)
        return name

    def scalar(self, name: str) -> Polynomial:
        """A scalar letter as a tensor."""
        if name not in self._scalars:
            w = self.cycles[name][0]
            self._scalars[name] = self._loop(w, self.letters[w[0]].source)
        return self._scalars[name]

    def _cut(self, factors: Sequence[Factor], output: Labels, split: int) -> list[sweep.Slice]:
        return sweep.slices(self.theory.boxes, factors, output[:split], output[split:])

    def read(self, t: Polynomial, split: int) -> Poly:
        """A tensor as a polynomial from its first `split` legs to the others."""
        parts = []
        for diagram, c in t.terms.items():
            (factors, output), closed = pieces(*diagram)
            wires = dict(zip(output, t.legs, strict=True))
            w = self._spell(self._cut(factors, output, split), wires)
            parts.append((c, word(w, commuted(map(self._scalar, closed)))))
        return total(parts)

    def best_split(self, t: Polynomial) -> int:
        """The number of inputs under which a tensor reads most simply."""
        count, boxes = len(t.legs), self.theory.boxes
        if count <= 2 and all(len(boxes[b].legs) <= 2 for d in t.terms for b, _ in d[0]):
            return count // 2
        parts = [pieces(*diagram)[0] for diagram in list(t.terms)[:20]]  # a sample will do

        def cost(split: int) -> tuple[int, int]:
            slices = [s for part in parts for s in self._cut(*part, split)]
            return sum(s.complexity for s in slices), abs(2 * split - count)

        return min(range(count), key=cost, default=0)

    def _loop(self, w: str, source: Object) -> Polynomial:
        ends = span(0, len(source))
        factors, last = self._chain(w, ends, len(ends))
        rename = dict(zip(last, ends, strict=True))
        factors = [(t, tuple([rename.get(k, k) for k in own])) for t, own in factors]
        return self.theory.contract(factors, (), dict(enumerate(source)))

    def trace(self, w: str, source: Object) -> Poly:
        """The trace of a word from an object to itself."""
        if (w, source) not in self._traces:
            self._traces[w, source] = self._trace(w, source)
        return self._traces[w, source]

    def _trace(self, w: str, source: Object) -> Poly:
        if w and self._narrow.issuperset(w):
            self.theory.spend(3 + len(w) // 2)
            start = THROUGH_UNIT.search(w) if source else None
            parts = CLOSED.findall(w[start.start() + 1 :] + w[: start.start() + 1] if start else w)
            return word("", commuted(map(self._cyclic_word, parts or [w])))
        self.theory.spend(30 + 3 * len(w) ** 2)
        t = self._loop(w, source)
        if w and list(t.terms.values()) == [1]:
            closed = pieces(*next(iter(t.terms)))[1]
            if len(closed) == 1 and len(closed[0][0]) >= len(w):
                self._scalar(closed[0], w)
        return self.read(t, 0)

    def close(self, p: Poly, source: Object) -> Poly:
        """The trace of a polynomial from an object to itself."""
        return total((c, times(word("", s), self.trace(w, source))) for (_, w, s), c in p.items())

    def _chain(self, w: str, start: Labels, fresh: int) -> tuple[list[Labelled], Labels]:
        """The factors of a word that starts at these labels, and the labels at which it ends."""
        factors = []
        for name in w:
            letter = self.letters[name]
            end = span(fresh, len(letter.target))
            factors.append((letter.tensor, start + end))
            start, fresh = end, fresh + len(end)
        return factors, start

    def paths(self, scalars: str, *words: tuple[str, Object]) -> tuple[Polynomial, list[Labels]]:
        """Words side by side, each from its source, and the positions of each one's two ends."""
        factors: list[Labelled] = [(self.scalar(s), ()) for s in scalars]
        output: list[int] = []
        wires: dict[int, int] = {}
        positions, fresh = [], 0
        for w, source in words:
            start = span(fresh, len(source))
            wires.update(zip(start, source, strict=True))
            own, end = self._chain(w, start, fresh + len(source))
            fresh += len(source) + sum(len(labels) for _, labels in own)
            factors += own
            for labels in (start, end):
                positions.append(span(len(output), len(labels)))
                output += labels
        return self.theory.contract(factors, tuple(output), wires), positions

    def write(self, p: Poly, source: Object, target: Object) -> Polynomial:
        """A polynomial as a tensor."""
        parts = [(c, self.paths(s, (w, source))[0]) for (_, w, s), c in p.items()]
        return combination(parts, source + target)
