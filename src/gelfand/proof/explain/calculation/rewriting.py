"""One step of a calculation: replacing a part by what it equals."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Protocol

from gelfand.core.elements import identity
from gelfand.proof.explain.facts import Fact, Link, Role
from gelfand.proof.explain.matching import Binding, match
from gelfand.proof.explain.syllabus import Syllabus
from gelfand.proof.explain.syntax import (
    ONE,
    Formula,
    Kind,
    applied,
    composite,
    difference,
    letters,
    mask,
    parts,
    product,
    split,
    terms,
    total,
    with_argument,
)
from gelfand.theory import maps, metrics, sums

_GROWTH = 40  # the weight that one step may add: ten letters


class Premises(Protocol):
    """What a step may ask of its context."""

    def existence(self, f: Formula) -> list[Fact] | None: ...
    def satisfied(
        self, premises: Sequence[Formula], bound: Binding
    ) -> Iterator[tuple[Binding, list[Fact]]]: ...


class Rewriter:
    """The laws together with the equations that are known, which have no variables."""

    def __init__(self, laws: Syllabus, knowledge: Premises) -> None:
        self.laws, self.knowledge = laws, knowledge
        self._equals: dict[Formula, list[Link]] = defaultdict(list)
        self._scaled: list[tuple[list[Formula], Formula | None, Link]] = []
        self.values: list[tuple[Formula, Formula, Fact]] = []
        """The equations that give a symbol in terms of others."""
        self._moves: dict[Formula, list[Link]] = {}
        self._steps: dict[Formula, list[Link]] = {}

    def learn(self, left: Formula, right: Formula, fact: Fact) -> None:
        """Take in an equation, solved for each of its terms."""
        if left.head is Kind.LEAF and right.args and fact.is_stated and left not in parts(right):
            self.values.append((left, right, fact))
        if left.is_subspace:
            solved = [(left, right), (right, left)]
        else:
            gap = terms(difference(left, right))
            solved = [(a, b) for a, b in ((left, right), (right, left)) if len(terms(a)) > 1]
            for term, c in gap.items():
                rest = [(other, Fraction(-d) / c) for other, d in gap.items() if other is not term]
                solved.append((term, total(rest, left.space)))
        for old, new in solved:
            is_whim = _is_one(old) and not fact.is_stated and not new.heads & mask(sums.injection)
            if is_whim:  # such as f⁻¹ ∘ f in the place of 1
                continue
            if old.head is Kind.PRODUCT and old is not ONE:
                _, scalars, vector = split(old)
                self._scaled.append((scalars, vector, Link(new, (fact,))))
            elif all(link.result is not new for link in self._equals[old]):
                self._equals[old].append(Link(new, (fact,)))
        self._moves.clear()
        self._steps.clear()

    def copy(self, knowledge: Premises) -> Rewriter:
        """One that can learn more."""
        twin = Rewriter(self.laws, knowledge)
        twin._equals.update({old: list(links) for old, links in self._equals.items()})
        twin._scaled += self._scaled
        twin.values += self.values
        return twin

    def steps(self, f: Formula) -> list[Link]:
        """All that one replacement makes of a term, multiplied out again."""
        if f not in self._steps:
            found: dict[Formula, Link] = {}
            for new, reasons in [*self.moves(f), *self._with_scalars(f)]:
                if new.weight > f.weight + _GROWTH:
                    continue
                result, linear = self.laws.expanded(new)
                if len(terms(result)) > len(terms(new)):  # Only then is linearity worth citing.
                    reasons += linear
                found.setdefault(result, Link(result, reasons))
            found.pop(f, None)
            self.laws.spend(len(found))
            self._steps[f] = list(found.values())
        return self._steps[f]

    def moves(self, f: Formula) -> list[Link]:
        """All that one replacement makes of a formula."""
        if f not in self._moves:
            self._moves[f] = [*self._whole(f), *self._in_parts(f)]
            # A composite of n letters has about n² parts to look at.
            self.laws.spend(len(self._moves[f]) + f.weight**2 / 100)
        return self._moves[f]

    def _whole(self, f: Formula) -> Iterator[Link]:
        if not _is_one(f):
            yield from self._equals.get(f, ())
        for link in self.laws.at_top(f):
            why = self.knowledge.existence(link.result)
            if why is not None:
                yield Link(link.result, (*link.reasons, *why))
        for clause in self.laws.conditional.get(f.head, ()):
            self.laws.spend(f.weight / 50)
            for start in match(clause.claim.args[0], f, {}):
                for bound, facts in self.knowledge.satisfied(clause.premises, start):
                    instance = replace(clause.at(bound, facts), role=Role.SILENT)
                    yield Link(instance.claim.args[1], (instance,))

    def _in_parts(self, f: Formula) -> Iterator[Link]:
        if f.head is maps.compose or f.head is maps.apply:
            yield from self._in_word(f)
        elif f.head is not Kind.LEAF:
            for k, arg in enumerate(f.args):
                if arg.type:
                    for new, reasons in self._of_argument(arg, self.laws.is_linear(f, k)):
                        yield Link(with_argument(f, k, new), reasons)

    def _of_argument(self, arg: Formula, is_linear: bool) -> Iterator[Link]:
        yield from self.moves(arg)
        if not is_linear:
            link = self.laws.expanded(arg)
            if link.result is not arg:
                yield link

    def _in_word(self, f: Formula) -> Iterator[Link]:
        """Replacements of some letters of g ∘ h ∘ …, or of the end of (g ∘ h ∘ …)(v)."""
        word, point = _word_and_point(f)
        for i in range(len(word)):
            for new, why in self.moves(word[i]):
                yield Link(_spliced(word[:i], new, word[i + 1 :], point), why)
            last = len(word) if point or i > 0 else len(word) - 1  # All of f is no part of it.
            for j in range(i + 2, last + 1):
                for new, why in self._whole(composite(*word[i:j])):
                    yield Link(_spliced(word[:i], new, word[j:], point), why)
        if point:
            for i in range(1, len(word) + 1):
                links = self._whole(_value(word[i:], point)) if word[i:] else self.moves(point)
                yield from (Link(_value(word[:i], new), why) for new, why in links)

    def _with_scalars(self, f: Formula) -> Iterator[Link]:
        """Replacements that use up scalars of a term, or that put in what equals an identity."""
        _, scalars, vector = split(f)
        for needed, old, (new, reasons) in self._scaled:
            if all(needed.count(c) <= scalars.count(c) for c in needed):
                rest = list((Counter(scalars) - Counter(needed)).elements())
                bare = product([*rest, vector] if vector else rest, f.space)
                results = self._placed(bare, old, new) if old else [product([new, bare], f.space)]
                yield from (Link(result, reasons) for result in results)
        for old, links in self._equals.items():
            if _is_one(old):
                for new, reasons in links:
                    if old is ONE:
                        yield Link(product([new, f], f.space), reasons)
                    else:
                        yield from (Link(result, reasons) for result in self._placed(f, old, new))

    def _placed(self, f: Formula, old: Formula, new: Formula) -> Iterator[Formula]:
        """A formula with `new` at each place of `old` in which it is linear."""
        if f is old:
            yield new
        if f.is_map or f.head is maps.apply:
            yield from _placed_in_word(f, old, new)
        elif f.head is Kind.LEAF and old.head is identity and f.type is old.domain:
            yield applied(new, f)
        if f.head not in (maps.compose, maps.apply, Kind.LEAF, metrics.adjoint, maps.dual_map):
            for k, arg in enumerate(f.args):
                if arg.type and self.laws.is_linear(f, k):
                    yield from (with_argument(f, k, each) for each in self._placed(arg, old, new))


def _placed_in_word(f: Formula, old: Formula, new: Formula) -> Iterator[Formula]:
    word, point = _word_and_point(f)
    if not word or f.head is Kind.PRODUCT:
        return
    spaces = [word[0].codomain, *(letter.domain for letter in word)]
    for i, space in enumerate(spaces):
        j = i + len(letters(old))
        if old.is_map and word[i:j] == letters(old) and space is old.codomain:
            yield _spliced(word[:i], new, word[j:], point)
        elif point and i > 0 and old is _value(word[i:], point):
            yield _value(word[:i], new)


def _word_and_point(f: Formula) -> tuple[tuple[Formula, ...], Formula | None]:
    """The letters of a map, or those of a value and the vector that they act on."""
    return (letters(f.args[0]), f.args[1]) if f.head is maps.apply else (letters(f), None)


def _value(word: Sequence[Formula], point: Formula) -> Formula:
    return applied(composite(*word), point) if word else point


def _spliced(
    left: Sequence[Formula], new: Formula, right: Sequence[Formula], point: Formula | None
) -> Formula:
    word = [*left, new, *right]
    return _value(word, point) if point else composite(*word)


def _is_one(f: Formula) -> bool:
    return f.head is identity or f is ONE
