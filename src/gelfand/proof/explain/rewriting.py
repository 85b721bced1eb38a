"""One step of a calculation: replacing a part by what it equals."""

from __future__ import annotations

from collections import defaultdict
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
            if old.head is Kind.PRODUCT and old is not ONE:
                self._scaled.append((*split(old)[1:], Link(new, (fact,))))
            elif (old.head is identity or old is ONE) and not (
                fact.is_stated or new.heads & mask(sums.injection)
            ):
                continue  # f⁻¹ ∘ f is not put in on a whim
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
                is_seen = len(terms(result)) > len(terms(new))
                found.setdefault(result, Link(result, reasons + linear * is_seen))
            found.pop(f, None)
            self.laws.spend(len(found))
            self._steps[f] = list(found.values())
        return self._steps[f]

    def moves(self, f: Formula) -> list[Link]:
        """All that one replacement makes of a formula."""
        if f not in self._moves:
            self._moves[f] = [*self._whole(f), *self._in_parts(f)]
            self.laws.spend(len(self._moves[f]) + f.weight**2 / 100)
        return self._moves[f]

    def _whole(self, f: Formula) -> Iterator[Link]:
        if f.head is not identity and f is not ONE:
            yield from self._equals.get(f, ())
        for link in self.laws.at_top(f):
            if (why := self.knowledge.existence(link.result)) is not None:
                yield Link(link.result, (*link.reasons, *why))
        for clause in self.laws.conditional.get(f.head, ()):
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
        if not is_linear and (link := self.laws.expanded(arg)).result is not arg:
            yield link

    def _in_word(self, f: Formula) -> Iterator[Link]:
        word, point = (f.args, None) if f.head is maps.compose else (letters(f.args[0]), f.args[1])

        def with_(i: int, j: int, new: Formula) -> Formula:
            whole = composite(*word[:i], new, *word[j:])
            return applied(whole, point) if point else whole

        for i in range(len(word)):
            yield from (Link(with_(i, i + 1, new), why) for new, why in self.moves(word[i]))
            for j in range(i + 2, len(word) + (point is not None or i > 0)):
                yield from (
                    Link(with_(i, j, new), why) for new, why in self._whole(composite(*word[i:j]))
                )
        for i in range(1, len(word) + 1) if point else ():
            assert point
            rest = (
                self._whole(applied(composite(*word[i:]), point)) if word[i:] else self.moves(point)
            )
            yield from (Link(applied(composite(*word[:i]), new), why) for new, why in rest)

    def _with_scalars(self, f: Formula) -> Iterator[Link]:
        """Replacements that use up scalars of a term, or that put in what equals an identity."""
        _, scalars, vector = split(f)
        for needed, old, (new, reasons) in self._scaled:
            rest = list(scalars)
            if all(s in rest and not rest.remove(s) for s in needed):  # type: ignore[func-returns-value]
                bare = product([*rest, *filter(None, [vector])], f.space)
                results = self._placed(bare, old, new) if old else [product([new, bare], f.space)]
                yield from (Link(result, reasons) for result in results)
        for old, links in self._equals.items():
            if old.head is identity or old is ONE:
                for new, reasons in links:
                    results = (
                        [product([new, f], f.space)] if old is ONE else self._placed(f, old, new)
                    )
                    yield from (Link(result, reasons) for result in results)

    def _placed(self, f: Formula, old: Formula, new: Formula) -> Iterator[Formula]:
        """A formula with `new` at each place of `old` in which it is linear."""
        if f is old:
            yield new
        if f.is_map or f.head is maps.apply:
            point = f.args[1] if f.head is maps.apply else None
            word = letters(f.args[0] if point else f)
            spaces = [word[0].codomain, *(letter.domain for letter in word)] if word else []
            for i, space in enumerate(spaces) if f.head is not Kind.PRODUCT else ():
                j = i + len(letters(old))
                if old.is_map and word[i:j] == letters(old) and space is old.codomain:
                    whole = composite(*word[:i], new, *word[j:])
                    yield applied(whole, point) if point else whole
                elif (
                    point
                    and i
                    and old is (applied(composite(*word[i:]), point) if word[i:] else point)
                ):
                    yield applied(composite(*word[:i]), new)
        elif f.head is Kind.LEAF and old.head is identity and f.type is old.domain:
            yield applied(new, f)
        for k, arg in (
            enumerate(f.args) if f.head not in (maps.compose, maps.apply, Kind.LEAF) else ()
        ):
            if (
                arg.type
                and self.laws.is_linear(f, k)
                and f.head not in (metrics.adjoint, maps.dual_map)
            ):
                yield from (with_argument(f, k, each) for each in self._placed(arg, old, new))
