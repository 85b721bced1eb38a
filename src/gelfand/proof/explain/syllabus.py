"""The laws that one proof may cite, and what they make of a formula."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from itertools import product as choices
from math import prod

from gelfand.proof.explain.book import ARITHMETIC, BLOCKS, PLAIN, Book, Clause, multiplies_blocks
from gelfand.proof.explain.facts import Fact, Link, Role, together
from gelfand.proof.explain.matching import match
from gelfand.proof.explain.syntax import (
    Formula,
    Head,
    Kind,
    formula,
    mask,
    product,
    replaced,
    split,
    terms,
    total,
)
from gelfand.proof.statements import relations
from gelfand.theory import metrics

_MAX_TERMS = 200  # in a product that is multiplied out; no blackboard holds more


class Exhausted(Exception):
    """The search has taken all the steps that it may."""


class Syllabus:
    """The laws that a proof may cite: those before some place, in some vocabulary."""

    def __init__(
        self,
        book: Book,
        before: int,
        vocabulary: int,
        work: float,
        names: set[str],
        may_count: bool,
    ) -> None:
        self.book, self.before, self.work, self.names = book, before, work, names
        self.vocabulary = vocabulary | PLAIN
        for clause in reversed(book.clauses):  # A definition brings its own words, which are older.
            if clause.is_definition and clause.claim.head is relations.Eq and not clause.premises:
                left = clause.claim.args[0]
                if left.heads & ~PLAIN and not left.heads & ~self.vocabulary:
                    self.vocabulary |= clause.heads
        musical = mask(metrics.flat, metrics.sharp)
        if self.vocabulary & musical:
            self.vocabulary |= musical
        self.may_count = may_count
        earlier = [c for c in book.clauses if c.place < before and not c.heads & ~self.vocabulary]
        self.clauses = sorted(earlier, key=lambda clause: clause.particularity, reverse=True)
        """The most particular first."""
        self.forward = [
            c for c in self.clauses if (c.premises or c.triggers) and not c.is_about_dimensions
        ]
        """Those from which something may follow with no goal in mind."""
        self.concluding: dict[Head, list[Clause]] = defaultdict(list)
        """By the relation that they claim."""
        for clause in self.clauses:
            self.concluding[clause.claim.head].append(clause)
        usable = set(self.clauses)
        self._rules = {
            h: [r for r in rules if r.clause in usable] for h, rules in book.rules.items()
        }
        self.conditional = {h: [c for c in cs if c in usable] for h, cs in book.conditional.items()}
        self._linear = {key: c.law for key, c in book.linear.items() if c.place < before}
        self._cited: dict[str, Fact] = {}
        self._expanded: dict[Formula, Link] = {}
        self._at_top: dict[Formula, list[Link]] = {}

    def of_blocks(self) -> Syllabus:
        """The one whose only rules multiply blocks out, the most particular first."""
        narrow = copy(self)
        narrow._rules = {
            head: sorted(filter(multiplies_blocks, rules), key=lambda rule: -rule.left.weight)
            for head, rules in self._rules.items()
        }
        narrow._at_top, narrow.conditional = {}, {}
        return narrow

    def is_about_blocks(self, reason: Fact) -> bool:
        """Whether it is a law that speaks of pairs, copairs or their elements."""
        return any(c.heads & BLOCKS for c in self.clauses if c.law == reason.law)

    def spend(self, steps: float = 1) -> None:
        """Count work, so that what is found does not depend on the machine."""
        self.work -= steps
        if self.work < 0:
            raise Exhausted

    @contextmanager
    def for_a_while(self, steps: float) -> Iterator[None]:
        """Give up what is done inside after so many steps, and go on."""
        spare = max(self.work - steps, 0)
        self.work -= spare
        with suppress(Exhausted):
            yield
        self.work += spare

    def cited(self, law: str) -> Fact:
        """A law as a reason, for a step that is its instance by construction."""
        return self._cited.setdefault(law, Fact(together(), Role.SILENT, law=law))

    def has(self, law: str) -> bool:
        """Whether a law comes early enough."""
        return self.book.places[law] < self.before

    def is_linear(self, f: Formula, k: int) -> bool:
        """Whether a formula is linear in its k-th argument."""
        return bool(mask(f.head) & ARITHMETIC) or (f.head, k) in self._linear

    def expanded(self, f: Formula) -> Link:
        """A formula multiplied out, with the laws by which sums were taken apart."""
        if f not in self._expanded:
            self._expanded[f] = self._expand(f)
        return self._expanded[f]

    def _expand(self, f: Formula) -> Link:
        places = [k for k, arg in enumerate(f.args) if arg.type and self.is_linear(f, k)]
        if not places or f.is_subspace:
            return Link(f, ())
        inside = {k: self.expanded(f.args[k]) for k in places}
        reasons = [reason for link in inside.values() for reason in link.reasons]
        args = [inside[k].result if k in inside else arg for k, arg in enumerate(f.args)]
        if f.head is Kind.SUM:
            return Link(formula(f.head, args, f.type, f.label), tuple(dict.fromkeys(reasons)))
        summands = [terms(args[k]).items() for k in places]
        if prod(map(len, summands)) > _MAX_TERMS:
            return Link(f, ())
        pieces = []
        self.spend(prod(map(len, summands)))
        for choice in choices(*summands):
            scalars: list[Formula] = []
            c = prod([c for _, c in choice])
            for k, (term, _) in zip(places, choice, strict=True):
                _, own, vector = split(term)
                if vector and f.head is not Kind.PRODUCT:
                    scalars += own
                    args[k] = vector
                else:
                    args[k] = term
            pieces.append((product([*scalars, formula(f.head, args, f.type, f.label)], f.space), c))
        result = total(pieces, f.space)
        if result is not f:
            spread = [k for k in places if inside[k].result.head in (Kind.SUM, Kind.PRODUCT)]
            names = [self._linear.get((f.head, k), "linearity") for k in spread]
            reasons += map(self.cited, names)
        return Link(result, tuple(dict.fromkeys(reasons)))

    def at_top(self, f: Formula) -> list[Link]:
        """What the laws make of a formula as a whole."""
        if f not in self._at_top:
            found = []
            for rule in self._rules.get(f.head, ()):
                if not rule.needs & ~f.heads:
                    self.spend(f.weight / 10)
                    for bound in match(rule.left, f, {}):
                        new = replaced(rule.right, bound)
                        if new is not f:
                            instance = replace(self.cited(rule.clause.law), bound=bound)
                            found.append(Link(new, (instance,)))
            self._at_top[f] = found
        return self._at_top[f]
