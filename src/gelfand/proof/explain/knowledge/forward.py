"""Reasoning forwards: what the laws make of the known facts at once, with no goal in mind."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeAlias

from gelfand.proof.explain.book import SPECIAL, Clause
from gelfand.proof.explain.calculation.chains import Calculator
from gelfand.proof.explain.calculation.simplifying import MIRRORS
from gelfand.proof.explain.facts import TIDYING, Fact, Link, Role, equal, together
from gelfand.proof.explain.knowledge.existence import PROLIFIC
from gelfand.proof.explain.knowledge.known import KnownFacts
from gelfand.proof.explain.matching import Binding, match, variables
from gelfand.proof.explain.reading import is_euclidean
from gelfand.proof.explain.syllabus import Syllabus
from gelfand.proof.explain.syntax import (
    REALS,
    Formula,
    Kind,
    adjoint,
    dual,
    mask,
    parts,
    terms,
    total,
)
from gelfand.proof.statements import relations
from gelfand.theory import maps, metrics

_SHORT = 22  # the weight of five letters: a side that short is always worth knowing
_ROUNDS = 3  # of drawing conclusions; each may mention new things, so they need not end
_FORESIGHT = 2  # laws in a row; a person sees no further without a goal in mind

_Occasion: TypeAlias = tuple[Binding, list[Fact], float]
"""Values for a law's variables, its premises there, and the weight of what brought it to mind."""


class Reasoner(KnownFacts):
    """Known facts that draw their own conclusions."""

    def __init__(self, laws: Syllabus, formulas: Iterable[Formula]) -> None:
        super().__init__(laws, formulas)
        self._met: set[Formula] = set()  # the subjects that the laws have been asked about
        self._tried: dict[Clause, tuple[int, ...]] = {}  # how much was known at the last try
        self._distances: dict[Fact, int] = {}  # how many laws lead to a conclusion

    def _saturate(self) -> None:
        """Draw conclusions until nothing is new, or for a few rounds."""
        equations: list[tuple[Formula, Fact]] = []
        for _ in range(_ROUNDS):
            before = len(self.known), len(self.subjects)
            equations += self._read_equations()
            unmet = [f for f in self.subjects if f not in self._met]
            self._met.update(unmet)
            for clause in self.laws.forward:
                self._conclude(clause, self.subjects if clause.premises else unmet)
            if (len(self.known), len(self.subjects)) == before:
                break
        # By now it is known which maps are self-adjoint.
        for claim, fact in equations + self._read_equations():
            self._mirror(claim, fact)
        self._unread.clear()
        self.calculator = Calculator(self.calculator.rewriter.copy(self))

    def _conclude(self, clause: Clause, subjects: Iterable[Formula]) -> None:
        """Learn what a law says, if there is anything new for it to use."""
        usable = [len(self._by_relation[premise.head]) for premise in clause.premises]
        state = (*usable, len(self.subjects))
        if self._tried.get(clause) != state:
            self._tried[clause] = state
            for fact in list(self.instances(clause, subjects)):
                distance = 1 + max((self._distances.get(r, 0) for r in fact.reasons), default=-1)
                if distance <= _FORESIGHT:
                    self._distances[fact] = distance
                    self.learn(fact)
                    self._mention(*(f for f in parts(fact.claim) if _is_notable(f)))

    def instances(
        self, clause: Clause, subjects: Iterable[Formula], growth: float = 0
    ) -> Iterator[Fact]:
        """What a law says about these things, with no subspace or map heavier than it met."""
        occasions = chain(self._by_premises(clause), self._by_triggers(clause, subjects))
        for bound, premises, met in occasions:
            if not clause.variables <= bound.keys():
                continue
            self.laws.spend(2)
            fact = clause.at(bound, premises)
            new = [f for f in parts(fact.claim) if f not in self.subjects and _is_notable(f)]
            is_near = clause.is_about_dimensions or _speaks_of(fact.claim, self.subjects, met)
            is_near &= bool(growth) or not any(f.heads & PROLIFIC for f in new)
            if is_near and all(f.weight <= met + growth for f in new):
                yield from self.justified(fact)

    def _by_premises(self, clause: Clause) -> Iterator[_Occasion]:
        """Where its premises are known. One vector that they leave open is each symbol in turn."""
        free = [v for v in clause.variables - variables(together(*clause.premises)) if v.type]
        are_vectors = not any(v.is_map or v.is_subspace or v.type is REALS for v in free)
        if not clause.premises or len(free) > 1 or not are_vectors:
            return
        for bound, facts in self.satisfied(clause.premises, {}):
            if any(fact.role is not Role.SILENT for fact in facts):
                symbols = [f for f in self.subjects if f.head is Kind.LEAF]
                wholes = [b for f in symbols for b in match(free[0], f, bound)] if free else [bound]
                yield from ((whole, facts, 0) for whole in wholes)

    def _by_triggers(self, clause: Clause, subjects: Iterable[Formula]) -> Iterator[_Occasion]:
        """Where one of the subjects is what the law is about."""
        for trigger in clause.triggers:
            may_calculate = trigger.head in SPECIAL
            for f in [f for f in subjects if f.head is trigger.head]:
                self.laws.spend()
                for start in match(trigger, f, {}):
                    for bound, facts in self.satisfied(clause.premises, start, may_calculate):
                        # What a let assumes suggests no new subspace.
                        is_local = any(g.role is Role.LET for fact in facts for g in fact.proof)
                        yield bound, facts, 0 if is_local and f.is_subspace else f.weight

    def _read_equations(self) -> list[tuple[Formula, Fact]]:
        """The new equations between vectors, each of which also counts multiplied out."""
        new = [(claim, fact) for claim, fact in self._unread if not claim.args[0].is_subspace]
        for claim, fact in new:
            self._learn_tidied(fact, claim.args, is_mirror=False)
        self._unread = []
        return new

    def _mirror(self, equation: Formula, fact: Fact) -> None:
        """From a stated f = g, learn f† = g†, or else f* = g*."""
        f, g = equation.args
        is_symmetry = f.head is metrics.adjoint and f.args[0] is g
        if fact.is_stated and f.is_map and f.codomain is not REALS and not is_symmetry:
            if is_euclidean(f.space):
                self._learn_tidied(fact, [adjoint(f), adjoint(g)], is_mirror=True)
            elif self.laws.vocabulary & mask(maps.dual_map):
                self._learn_tidied(fact, [dual(f), dual(g)], is_mirror=True)

    def _learn_tidied(self, fact: Fact, sides: Sequence[Formula], is_mirror: bool) -> None:
        """Learn an equation with its sides tidied, as a chain if the order of maps changes."""
        is_unfolded = fact.is_stated and not is_mirror
        left, right = (
            self.calculator.tidied(f, is_unfolded=is_unfolded, is_mirror=is_mirror) for f in sides
        )
        a, b = left.result, right.result
        reasons = tuple(dict.fromkeys([fact, *left.reasons, *right.reasons]))
        if is_mirror or any(reason.law in ("adjoint_comp", "dual_comp") for reason in reasons):
            links = [Link(sides[0], left.reasons), Link(sides[1], (fact,)), right]
            tidy = Fact(equal(a, b), start=a, chain=tuple(k for k in links if k.reasons))
        elif reasons[1:]:
            is_shown = fact.role is not Role.SILENT or any(r.law in TIDYING for r in reasons)
            role = Role.STEP if is_shown else Role.SILENT
            tidy = Fact(_balanced(a, b), role, reasons)
        else:
            return
        self._distances[tidy] = self._distances.get(fact, 0)
        self.learn(tidy)


def _balanced(a: Formula, b: Formula) -> Formula:
    """a = b, but u = v for u − v = 0."""
    negative = [(term, -c) for term, c in terms(a).items() if c < 0]
    if b.is_zero and len(negative) == 1 and len(terms(a)) == 2:
        return equal(total([(a, 1), *negative], a.space), total(negative, a.space))
    return equal(a, b)


def _is_notable(f: Formula) -> bool:
    return f.is_subspace or f.head in SPECIAL


def _speaks_of(claim: Formula, subjects: dict[Formula, None], met: float) -> bool:
    """Whether a claim is about things that the problem has, or not much more than it met.

    An equation, a membership or a symmetry may repeat that a few times, as f f⁺ f = f does.
    """
    if claim.head is relations.Eq:
        return all(f in subjects or f.weight <= max(4 * met, _SHORT) for f in claim.args)
    bare = [f.args[0] if mask(f.head) & MIRRORS and not f.args[0].args else f for f in claim.args]
    slack = 3 * met if claim.head in (relations.self_adjoint, relations.lies_in) else met
    return all(f in subjects or f.weight <= slack or f.is_zero or f.is_subspace for f in bare)
