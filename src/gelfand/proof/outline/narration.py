"""A certificate written out: one line for each step, with its rule and the facts that it cites."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

from gelfand.printing import notation
from gelfand.printing.notation import Notation, Printable, joined_up, words
from gelfand.proof.kernel.checker import RULES, Checker
from gelfand.proof.kernel.products import Morphism
from gelfand.proof.kernel.tensors import MAX_WORK, Polynomial, number
from gelfand.proof.kernel.theory import Fact
from gelfand.proof.outline.formulas import Formulas
from gelfand.proof.statements.certificates import Certificate, task_of

_RELATIONS = {"=": "=", "≥": r"\ge", "≠": r"\neq"}
_ZERO = notation.number(0)


@dataclass(frozen=True, eq=False, repr=False)
class Entry(Printable):
    """`left relation right`. Its `reasons` are the checker's rule, and then what that cites:
    an axiom by its name, "[k]" for a hypothesis, or the `label` of an earlier line."""

    label: str
    left: Notation
    relation: str
    right: Notation
    reasons: tuple[str, ...] = ()

    def describe(self) -> Notation:
        sign = Notation(f" {self.relation} ", f" {_RELATIONS[self.relation]} ")
        line = joined_up(words(f"{self.label} "), self.left, sign, self.right)
        if not self.reasons:
            return line
        return joined_up(line, Notation("    ", r"\qquad "), words(f"by {', '.join(self.reasons)}"))


class Outline(Printable):
    """The steps of a certificate, or none if there is no certificate. It can be indexed."""

    def __init__(self, certificate: Certificate | None) -> None:
        self._entries = _Narrator(certificate).entries if certificate else []

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, i: int) -> Entry:
        return self._entries[i]

    def describe(self) -> Notation:
        return notation.column([entry.describe() for entry in self._entries])


class _Narrator:
    """Runs the checker's rules again, and writes down each conclusion."""

    def __init__(self, certificate: Certificate) -> None:
        self.problem = problem = task_of(certificate.statement, certificate.hints).problem()
        problem.work = 4 * MAX_WORK  # Writing the formulas costs work too.
        self.checker = Checker(problem)
        for definition in certificate.proof["definitions"]:
            self.checker.define(*definition)
        self.facts = self.checker.facts = list(problem.facts)
        self.formulas = Formulas(problem, certificate.statement)
        self.names = [f"[{f.source + 1}]" if type(f.source) is int else f.law for f in self.facts]
        self.labels = (f"({k})" for k in count(1))
        self.entries = list(self._argument(certificate.proof["argument"]))

    def _argument(self, argument: Any) -> Iterator[Entry]:
        for rule, *arguments in argument["steps"]:
            self.checker.used = set()
            fact = RULES[rule](self.checker, *arguments)
            cited = {_content(self.facts[k]): self.names[k] for k in sorted(self.checker.used)}
            if not fact.tensor.terms or _content(fact) in cited:  # It says nothing new.
                name = cited.get(_content(fact), "computation")
            else:
                name = next(self.labels)
                claim = self._square(*arguments) if rule == "square" else self._rearranged(fact)
                yield Entry(name, *claim, (rule, *dict.fromkeys(cited.values())))
            self.facts.append(fact)
            self.names.append(name)
        if "cases" in argument:
            yield from self._cases(*argument["cases"])
            return
        goals = zip(self.problem.goals, self.problem.sides, argument["goals"], strict=True)
        for goal, sides, k in goals:
            yield Entry("so", *self._claim(*sides, goal.positive), (self.names[k],))

    def _cases(self, scalar: object, zero: object, nonzero: object) -> Iterator[Entry]:
        s, start = self.checker.tensor(scalar), len(self.facts)
        unit = self.problem.then(s, self.problem.pinv(Morphism(s, 0)), 0) - number(1)
        for t, relation, branch in ((s, "=", zero), (unit, "≠", nonzero)):
            self.facts.append(Fact(False, t))
            self.names.append(next(self.labels))
            yield Entry(f"{self.names[-1]} Suppose", self.formulas.tensor(s), relation, _ZERO)
            yield from self._argument(branch)
            del self.facts[start:], self.names[start:]

    def _claim(
        self, left: Polynomial, right: Polynomial, positive: bool
    ) -> tuple[Notation, str, Notation]:
        """Two sides, read as maps between the same spaces."""
        both, write = Polynomial(left.legs, {**left.terms, **right.terms}), self.formulas.tensor
        split = len(both.legs) // 2 if positive else self.formulas.alphabet.best_split(both)
        return write(left, split), "≥" if positive else "=", write(right, split)

    def _rearranged(self, fact: Fact) -> tuple[Notation, str, Notation]:
        """t = 0 or t ≥ 0, with the negative terms taken to the right."""
        t = fact.tensor
        left = Polynomial(t.legs, {diagram: c for diagram, c in t.terms.items() if c > 0})
        return self._claim(left, left - t, fact.positive)

    def _square(self, s: object, inputs: int, weights: list[int]) -> tuple[Notation, str, Notation]:
        """s† q s ≥ 0, not multiplied out."""
        qs = [self.facts[k].tensor for k in weights]
        return self.formulas.square(self.checker.tensor(s), inputs, qs), "≥", _ZERO


def _content(fact: Fact) -> tuple[bool, Polynomial]:
    return fact.positive, fact.tensor
