"""Names in a proof: the user's own, and letters for long maps that keep coming back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from gelfand.core import elements
from gelfand.core.operations import Operation, as_written
from gelfand.core.written import Written
from gelfand.printing import notation
from gelfand.proof.explain.facts import is_statement
from gelfand.proof.explain.reading import Given, Reader
from gelfand.proof.explain.syntax import (
    Formula,
    Head,
    Kind,
    applied,
    composite,
    formula,
    letters,
    made,
    parts,
)
from gelfand.proof.explain.writing import ARITHMETIC, Writer
from gelfand.theory import maps, metrics, projections

_WORTH_A_NAME = 30  # characters that a name must save
_SHORT = 7  # characters of a map that is as quickly read as its name
_SHORT_WORD, _LONG_WORD = 3, 9  # letters that are read at a glance, and that can still be followed
_LETTERS: dict[Head, str] = {
    projections.projection: "PQR",
    projections.oblique_projection: "PQR",
    maps.inverse: "GHK",
    metrics.pinv: "GHK",
}
_BRACKETED = Operation("bracketed", lambda f: f, notation.bracketed)


class Names:
    """The names that some formulas need, each after those that it is defined from."""

    def __init__(self, reader: Reader, shown: Sequence[Formula], taken: set[str]) -> None:
        self.writer = Writer(reader)
        self.defined: dict[Formula, Written] = {}
        self._letters: dict[Formula, Formula] = {}
        """A letter for each named sum, composite or value. To the search these are no letters."""
        uses = Counter(part for f in shown for part in _occurrences(f))
        taken = taken | {self.writer(f).notation.text for f in uses if f.is_map and f.weight <= 4}
        for f in parts(*shown, *reader.names):
            if f in reader.names and (f in uses or any(_holds(g, f) for g in uses)):
                self._define(f, reader.names[f])
            elif f.head in _LETTERS:
                free = [c for c in _LETTERS[f.head] if c not in taken]
                size = len(self.writer(f).notation.text)
                if free and size > _SHORT and (size - 1) * (uses[f] - 1) > _WORTH_A_NAME:
                    self._define(f, elements.named(self.writer(f), free[0]))
                    taken.add(free[0])
        if any(len(letters(f)) > _LONG_WORD for f in uses if f.is_map):
            self._name_words(reader, uses, [c for c in "PQRS" if c not in taken])

    def _name_words(self, reader: Reader, shown: Iterable[Formula], free: list[str]) -> None:
        """Long composites are read in the pieces that the user made them of."""
        pieces = [f for f in reader.repeated() if f.head is maps.compose and f not in self.defined]
        for piece in dict.fromkeys(pieces):
            is_used = any(_holds(self.folded(f), piece) for f in shown)
            if free and len(piece.args) > _SHORT_WORD and is_used:
                self._define(piece, elements.named(self.writer(piece), free.pop(0)))

    def _define(self, f: Formula, named: Written) -> None:
        self.defined[f] = self.writer.names[f] = named
        if f.head in ARITHMETIC:
            self._letters[f] = self._letter(named, f)

    def _letter(self, value: object, like: Formula) -> Formula:
        return made(Kind.LEAF, type=like.type, label=Given(value, like.order))

    def folded(self, f: Formula) -> Formula:
        """The formula with a name in the place of each named sum, composite or value."""
        for named in sorted(self._letters, reverse=True):
            f = _substituted(f, named, self._letters[named])
        return f

    def within(self, f: Formula) -> list[Formula]:
        """The named sums, composites and values in a formula, as often as they occur."""
        found = list(_occurrences(self.folded(f)))
        return [named for named, letter in self._letters.items() for g in found if g is letter]

    def bracketed(self, f: Formula, words: Iterable[Formula]) -> Formula:
        """The formula with brackets round the first of some words that is part of a longer one."""
        for word in words:
            longer = [g for g in parts(f) if g.head is maps.compose and g is not word]
            is_power = self.writer.has_powers and len(set(word.args)) == 1
            if word.head is maps.compose and word not in self._letters and not is_power:
                letter = self._letter(as_written(_BRACKETED, self.writer(word)), word)
                if any(_holds(g, word) for g in longer):
                    return _substituted(f, word, letter)
        return f


def _occurrences(f: Formula) -> Iterator[Formula]:
    yield f
    for arg in f.args:
        if arg.type or is_statement(arg):
            yield from _occurrences(arg)


def _holds(f: Formula, part: Formula) -> bool:
    """Whether a sum, a composite or a value occurs in a formula, perhaps inside a longer one."""
    letter = made(Kind.LEAF, type=part.type)
    return part.head in ARITHMETIC and _substituted(f, part, letter) is not f


def _substituted(f: Formula, old: Formula, new: Formula) -> Formula:
    """A formula with one part replaced, which may be some letters of a composite."""
    if f is old:
        return new
    if f.head is Kind.LEAF or not f.args:
        return f
    args = [_substituted(arg, old, new) if arg.type or is_statement(arg) else arg for arg in f.args]
    if f.head is old.head is maps.compose:
        k, count = 0, len(old.args)
        while k < len(args):
            if tuple(args[k : k + count]) == old.args:
                args[k : k + count] = [new]
            k += 1
    elif f.head is old.head is maps.apply and f.args[1] is old.args[1]:
        word, end = letters(f.args[0]), letters(old.args[0])
        if word[-len(end) :] == end:
            return applied(composite(*word[: -len(end)]), new)
    return formula(f.head, args, f.type, f.label)
