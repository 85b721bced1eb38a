"""The facts at hand: how one is taken in, and how it is found again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from gelfand.proof.explain.book import ARITHMETIC, sum_of_heads
from gelfand.proof.explain.calculation.chains import Calculator
from gelfand.proof.explain.calculation.rewriting import Rewriter
from gelfand.proof.explain.facts import (
    Fact,
    Role,
    at_most,
    equal,
    is_evident,
    meaning,
    member,
    readings,
    together,
)
from gelfand.proof.explain.knowledge.existence import why_defined
from gelfand.proof.explain.knowledge.subjects import Subjects
from gelfand.proof.explain.matching import Binding, applications, match, variables
from gelfand.proof.explain.syllabus import Syllabus
from gelfand.proof.explain.syntax import REALS, Formula, Head, adjoint, letters, made, replaced
from gelfand.proof.statements import relations
from gelfand.theory import maps, subspaces


class KnownFacts(Subjects):
    """Facts by their claims, and a calculator for the equations among them."""

    def __init__(self, laws: Syllabus, formulas: Iterable[Formula]) -> None:
        super().__init__(laws, formulas)
        self.known: dict[Formula, Fact] = {}
        self.calculator = Calculator(Rewriter(laws, self))
        self._by_relation: dict[Head, list[Formula]] = defaultdict(list)
        self._stated: dict[Head, list[Formula]] = defaultdict(list)  # the same, if not silent
        self._unread: list[tuple[Formula, Fact]] = []  # equations that are still to be tidied

    def learn(self, fact: Fact, claim: Formula | None = None) -> None:
        """Take in a fact, or one of the claims that it is short for."""
        claim = claim or fact.claim
        if fact.is_suggested:  # A lemma is cited in preference to any other reason.
            self.known.pop(claim, None)
        if claim in self.known or is_evident(claim):
            return
        for reading in readings(claim):
            if self.known.setdefault(reading, fact) is fact:
                self._by_relation[reading.head].append(reading)
                if fact.role is not Role.SILENT:
                    self._stated[reading.head].append(reading)
        for part in meaning(claim) or ():
            self.learn(fact, part)
        if claim.head is relations.positive_semidefinite and claim.args[0].is_map:
            self.learn(Fact(made(relations.self_adjoint, claim.args), Role.SILENT, (fact,)))
        if claim.head is relations.Eq and (claim.args[0].is_subspace or not meaning(claim)):
            a, b = claim.args
            self.calculator.rewriter.learn(a, b, fact)
            self._unread.append((claim, fact))
            if a.type is REALS and fact.role is not Role.SILENT:
                self.learn(fact, at_most(a, b))
                self.learn(fact, at_most(b, a))
        elif claim.head is relations.lies_in:
            self._choose(fact, *claim.args)

    def _choose(self, fact: Fact, v: Formula, S: Formula) -> None:
        """Name what makes v a member of an image or a sum, unless it was written that way."""
        is_hidden = S.head is subspaces.image and (S.args[1:] or not _is_value_of(v, S.args[0]))
        is_new = fact.is_stated and fact.start is not member(v, S) and not fact.pieces
        is_split = fact.law == "mem_sup" or any(member(v, T) in self.known for T in S.args)
        if is_new and (is_hidden or (S.head is subspaces.subspace_sum and not is_split)):
            element, claims, new = self.general(S, v)
            self._mention(*new)
            self.learn(Fact(together(equal(v, element), *claims), Role.CHOICE, (fact,), new=new))

    def recalled(self, claim: Formula) -> Fact | None:
        """The fact, if it is known or is seen at a glance."""
        if is_evident(claim):
            return Fact(claim, Role.SILENT)
        if claim.head is relations.lies_in and claim.args[1].head is subspaces.image:
            return self._as_a_value(*claim.args) or self.known.get(claim)
        return self.known.get(claim)

    def _as_a_value(self, v: Formula, S: Formula) -> Fact | None:
        """f(u) ∈ Im f, or f(u) ∈ f(T) for some u ∈ T."""
        f, *source = S.args
        law = "apply_mem_image" if source else "mem_image"
        if v.head is maps.apply and self.laws.has(law):
            for u in [u for g, u in applications(v) if g is f]:
                if not source:
                    return Fact(member(v, S), Role.SILENT, law=law)
                if inside := self.recalled(member(u, source[0])):
                    return Fact(member(v, S), reasons=(inside,), law=law)
        return None

    def matches(self, pattern: Formula, bound: Binding) -> Iterator[tuple[Binding, Fact]]:
        """The known facts that are instances of a premise. With nothing to go by, it must be one
        that was stated, and not a mere instance of a law."""
        needed = sum_of_heads(pattern) & ~ARITHMETIC
        is_anchored = not variables(pattern).isdisjoint(f for f in bound if f.type)
        any_will_do = is_anchored or pattern.head is relations.included
        claims = self._by_relation if any_will_do else self._stated
        for claim in list(claims[pattern.head]):
            if not needed & ~claim.heads:
                self.laws.spend()
                yield from ((found, self.known[claim]) for found in match(pattern, claim, bound))

    def satisfied(
        self, premises: Sequence[Formula], bound: Binding, may_calculate: bool = False
    ) -> Iterator[tuple[Binding, list[Fact]]]:
        """The ways in which what is known satisfies some premises."""
        if not premises:
            yield bound, []
            return
        first: Iterable[tuple[Binding, Fact]]
        if variables(premises[0]) <= bound.keys():
            claim = replaced(premises[0], bound)
            is_membership = claim.head is relations.lies_in
            fact = self.recalled(claim) if is_membership else self.known.get(claim)
            if fact is None and may_calculate and claim.head is relations.self_adjoint:
                fact = self.calculator.chain(adjoint(claim.args[0]), claim.args[0], 0)
            first = [(bound, fact)] if fact else []
        else:
            first = self.matches(premises[0], bound)
        for found, fact in first:
            for whole, facts in self.satisfied(premises[1:], found, may_calculate):
                yield whole, [fact, *facts]

    def existence(self, f: Formula) -> list[Fact] | None:
        """Why a formula is defined, if that is known. What the statement writes needs no reason."""
        return why_defined(f, self.known, self.written)

    def justified(self, fact: Fact, *unseen: Formula) -> Iterator[Fact]:
        """A step, citing also why what it writes exists; or nothing, if that is not known."""
        reasons = self.existence(together(fact.claim, *unseen))
        if reasons is not None:
            more = [r for r in dict.fromkeys(reasons) if r not in fact.reasons]
            yield replace(fact, reasons=(*fact.reasons, *more)) if more else fact


def _is_value_of(v: Formula, f: Formula) -> bool:
    """Whether v is written as a value of f."""
    return v.head is maps.apply and letters(v.args[0])[: len(letters(f))] == letters(f)
