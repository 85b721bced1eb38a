"""A checked proof as a few lines that a student can follow, each with the laws behind it.

The lines come from the certificate and not from the search. Its last equation is unfolded into a
chain of equalities. Earlier steps get a line when they are more than rewriting, or when the chain
leans on them and they take several laws to derive.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

from gelfand.core.constructors import Hom
from gelfand.core.spaces import VectorSpace
from gelfand.core.vectors import Vector
from gelfand.core.written import arguments, made_by
from gelfand.printing import notation
from gelfand.printing.notation import Notation, Printable
from gelfand.proof.kernel.checker import RULES, Checker
from gelfand.proof.kernel.products import Morphism
from gelfand.proof.kernel.tensors import MAX_WORK, Rational, Tensor, combination, number
from gelfand.proof.kernel.theory import Fact
from gelfand.proof.outline.formulas import Formulas, product, signed_sum
from gelfand.proof.outline.lines import (
    MEANINGS,
    MILESTONES,
    RULE_LAWS,
    Entry,
    expansions,
    in_order,
    remark,
)
from gelfand.proof.statements import relations
from gelfand.proof.statements.certificates import Certificate, task_of
from gelfand.proof.statements.relations import Statement, parts_of

_MAX_CHAIN = 5
_MAX_LEMMAS = 5
_MAX_MOVES = 8


class Outline(Printable):
    """The main steps of a certificate, or none if there is no certificate. It can be indexed."""

    def __init__(self, certificate: Certificate | None) -> None:
        self._entries = _Narrator(certificate).lines if certificate else []

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, i: int) -> Entry:
        return self._entries[i]

    def describe(self) -> Notation:
        return notation.column([entry.describe() for entry in self._entries])


class _Narrator:
    def __init__(self, certificate: Certificate) -> None:
        self.statement = certificate.statement
        self.problem = problem = task_of(certificate.statement, certificate.hints).problem()
        problem.work = 4 * MAX_WORK
        self.checker = Checker(problem)
        for definition in certificate.proof["definitions"]:
            self.checker.define(*definition)
        self.facts = self.checker.facts = list(problem.facts)
        self.formulas = Formulas(problem, self.statement)
        self.reasons = [
            {f"[{f.source + 1}]" if type(f.source) is int else f.law} for f in self.facts
        ]
        self.mirrors = {k for k, fact in enumerate(self.facts) if fact.law == "pinv_adjoint"}
        for k in self.mirrors:  # Formulas do not show these transposes.
            self.reasons[k] = set()
        self.steps: dict[int, tuple[list[Any], set[int]]] = {}
        self.moves: dict[int, list[tuple[Tensor, int]]] = {}
        self.labels = 0
        self.lines: list[Entry] = []
        self._explain(self.statement.claim)
        self._argument(certificate.proof["argument"])

    def _explain(self, claim: Statement) -> None:
        """Say how a claim that is no equation between vectors comes down to such equations."""
        name, args = made_by(claim), arguments(claim)
        for part in args if name is relations.all_of else ():
            self._explain(part)
        if name in (relations.Eq, relations.Le) and any(isinstance(a, VectorSpace) for a in args):
            name = relations.included
        if name in MEANINGS and all(line.right.text != MEANINGS[name] for line in self.lines):
            self.lines.append(remark(MEANINGS[name]))

    def _argument(self, data: Any) -> None:
        if "cases" in data:
            s = self.checker.tensor(data["cases"][0])
            unit = self.problem.then(s, self.problem.pinv(Morphism(s, 0)), 0) - number(1)
            for t, sign, branch in ((s, ("=", "="), 1), (unit, ("≠", r"\neq"), 2)):
                name, start = self.formulas.tensor(s), len(self.facts)
                case = Notation(
                    f"Case {name.text} {sign[0]} 0:", rf"\text{{Case }} {name.latex} {sign[1]} 0:"
                )
                self.lines.append(Entry(None, "", case))
                self.facts.append(Fact(False, t))
                self.reasons.append({"the case"})
                self._argument(data["cases"][branch])
                del self.facts[start:], self.reasons[start:]
            return
        first, self.steps = len(self.facts), {}
        for step in data["steps"]:
            self.checker.used = set()
            self.facts.append(RULES[step[0]](self.checker, *step[1:]))
            self.steps[len(self.facts) - 1] = (step, self.checker.used)
        last = [self.steps[g][0][1] if self._rule(g) == "add" else g for g in data["goals"]]
        self.moves = {k: self._unfolded(k) for k in last}
        self._lemmas(first, {cited for moves in self.moves.values() for _, cited in moves})
        shown = set()
        for k, (goal, written) in enumerate(zip(data["goals"], self._written_sides(), strict=True)):
            positive, sides = self.problem.goals[k].positive, self.problem.sides[k]
            if (positive, frozenset(sides)) not in shown:
                shown.add((positive, frozenset(sides)))
                self._goal(goal, sides, written, positive)

    def _lemmas(self, first: int, cited: set[int]) -> None:
        """Find the reasons for each step, and give the main ones a line."""
        spare = _MAX_LEMMAS
        for k in range(first, len(self.facts)):
            (rule, *_), premises = self.steps[k]
            reasons = {reason for premise in premises for reason in self.reasons[premise]}
            reasons |= {law for law in (RULE_LAWS.get(rule), MILESTONES.get(rule)) if law}
            is_derived = len(premises - self.mirrors) > 1 or len(reasons) > 1
            is_short = len(self.facts[k].tensor.terms) <= 6
            if rule in MILESTONES or (k in cited and is_derived and spare > 0 and is_short):
                spare -= 1
                self.labels += 1
                self.lines.append(self._lemma(self.facts[k], reasons, f"({self.labels})"))
                reasons = {f"({self.labels})"}
            self.reasons.append(reasons)

    def _lemma(self, fact: Fact, reasons: set[str], label: str) -> Entry:
        t = fact.tensor
        if t.terms and not fact.positive:
            t = t.times(1 / Fraction(t.terms[max(t.terms, key=lambda d: len(d[0]))]))
        left = Tensor(t.legs, {d: c for d, c in t.terms.items() if c > 0})
        split = self.formulas.alphabet.best_split(t)
        a, b = (self.formulas.tensor(side, split) for side in (left, left - t))
        return Entry(a, "≥" if fact.positive else "=", b, in_order(reasons), label)

    def _rule(self, k: int) -> str:
        return str(self.steps[k][0][0]) if k in self.steps else ""

    def _written_sides(self) -> Iterator[tuple[Vector[Any] | None, ...]]:
        """For each goal, the vectors that the user wrote for its two sides."""
        vectors = parts_of(self.statement.claim, Vector)
        by_term = {vector.term: vector for vector in vectors}
        for condition in self.statement.relations:
            yield by_term.get(condition.left), by_term.get(condition.right)

    def _unfolded(self, k: int) -> list[tuple[Tensor, int]]:
        """An equation as a sum of changes, each with the fact that allows it.

        A derived fact is replaced by its own derivation while that keeps the sum short.
        """
        then, legs = self.problem.then, self.facts[k].tensor.legs
        placed = [(k, self.problem.identity(legs))]
        for _ in range(4 * _MAX_MOVES):
            sizes = {
                cited: len(self.steps[cited][0][2])
                for cited, _ in placed
                if self._rule(cited) == "substitute"
            }
            best = min(sizes, key=lambda cited: (sizes[cited], -cited), default=None)
            grown = len(placed) + sum(sizes[cited] - 1 for cited, _ in placed if cited == best)
            if best is None or (grown > max(len(placed), _MAX_MOVES) and len(placed) > 1):
                break
            count = len(self.facts[best].tensor.legs)
            uses = [(cited, self.checker.tensor(inner)) for cited, inner in self.steps[best][0][2]]
            placed = [use for use in placed if use[0] != best] + [
                (cited, then(inner, context, count))
                for own, context in placed
                for cited, inner in (uses if own == best else ())
            ]
        zeros = [(self.facts[cited].tensor, context, cited) for cited, context in placed]
        return [(then(t, context, len(t.legs)), cited) for t, context, cited in zeros]

    def _chain(
        self, left: Tensor, right: Tensor, k: int, sign: int
    ) -> list[tuple[Tensor, set[str]]]:
        """What `left` becomes on its way to `right`, found by simplifying from both ends."""
        moves = [(t.times(sign), self.reasons[cited]) for t, cited in self.moves[k] if t.terms]
        if len(moves) > 10 * _MAX_MOVES:
            return [(right, {reason for _, reasons in moves for reason in reasons})]
        ends, halves = [left, right], ([(left, set[str]())], [(right, set[str]())])
        while moves:
            options = [
                (ends[side] + t.times(2 * side - 1), side, i)
                for i, (t, _) in enumerate(moves)
                for side in (0, 1)
            ]

            def cost(option: tuple[Tensor, int, int]) -> tuple[bool, bool, bool, int]:
                new, side, i = option
                cancels = not ends[side].terms.keys() <= new.terms.keys()
                is_tidying = moves[i][1] <= {"sqrt_comp_sqrt"}
                goes_on = moves[i][1] == halves[side][-1][1]
                return not cancels, not is_tidying, not goes_on, _weight(new) - _weight(ends[side])

            new, side, i = min(options, key=cost)
            ends[side], reasons = new, moves.pop(i)[1]
            if not reasons:
                reasons = halves[side].pop()[1]
            halves[side].append((new, reasons))
        back = [(t, reasons) for (t, _), (_, reasons) in pairwise(halves[1])]
        chain = halves[0][:1]
        for t, reasons in [*halves[0][1:], *reversed(back)]:  # Detours are left out.
            met = [earlier for earlier, _ in chain]
            chain = chain[: met.index(t) + 1] if t in met else [*chain, (t, reasons)]
        del chain[0]
        while (
            len(chain) > _MAX_CHAIN
        ):  # Join two uses of one law, or leave out the longest formula.
            i = max(
                range(len(chain) - 1),
                key=lambda i: (chain[i][1] == chain[i + 1][1], _weight(chain[i][0])),
            )
            chain[i : i + 2] = [(chain[i + 1][0], chain[i][1] | chain[i + 1][1])]
        return chain

    def _goal(
        self, k: int, sides: tuple[Tensor, ...], written: tuple[Any, ...], positive: bool
    ) -> None:
        # An equation is read from its longer side.
        sign = -1 if not positive and _weight(sides[0]) < _weight(sides[1]) else 1
        sides, written = sides[::sign], written[::sign]
        left, right = sides
        split = self._split(left + right.times(2), written, positive)
        a, b = (
            self.formulas.tensor(t, split) if v is None else v.notation
            for t, v in zip(sides, written, strict=True)
        )
        if not self.facts[k].tensor.terms and left != right:
            self.lines.append(Entry(a, "≥" if positive else "=", b, ("computation",)))
            return
        laws = [expansions(v, structural=left == right) for v in written]
        end: list[tuple[str, Notation, set[str]]] = [("=", b, laws[1])]
        if positive and self._rule(k) == "add":
            _, k, summands = self.steps[k][0]
            parts = [(Fraction(*c) if type(c) is list else c, cited) for c, cited in summands]
            shown = [(1, self.formulas.tensor(right, split))] * bool(right.terms)
            total = signed_sum([*shown, *(self._square(c, cited) for c, cited in parts)])
            right += combination([(c, self.facts[cited].tensor) for c, cited in parts], right.legs)
            reasons = {reason for _, cited in parts for reason in self.reasons[cited]}
            end = [("=", total, {"linearity"}), ("≥", b, reasons or {"definition"})]
        elif positive and self.facts[k].positive:
            self.lines.append(Entry(a, "≥", b, in_order(self.reasons[k])))
            return
        if any(cited in self.mirrors for _, cited in self.moves[k]):
            laws[0].add("adjoint_inverse" if self.problem.promises else "pinv_adjoint")
        chain = [(left, laws[0]), *self._chain(left, right, k, sign)]
        rows = [*(("=", self.formulas.tensor(t, split), reasons) for t, reasons in chain), *end]
        if len(chain) == 1 and "↦" in rows[0][1].text:  # Index notation would explain nothing.
            rows[:2] = [("=", rows[1][1], rows[0][2] | rows[1][2])]
        start, previous = len(self.lines), a
        for relation, formula, reasons in rows:
            if _letters(formula) != _letters(previous) or relation != "=":
                first = a if len(self.lines) == start else None
                self.lines.append(
                    Entry(first, relation, formula, in_order(reasons or {"definition"}))
                )
                previous = formula
        if len(self.lines) == start:
            self.lines.append(Entry(a, "=", b, in_order(laws[0] | laws[1] or {"definition"})))

    def _split(self, t: Tensor, written: tuple[Any, ...], positive: bool) -> int:
        """How many legs of a goal are its inputs."""
        if positive:
            return len(t.legs) // 2
        spaces = [v.space for v in written if v is not None and isinstance(v.space, Hom)]
        return len(spaces[0].domain.legs) if spaces else self.formulas.alphabet.best_split(t)

    def _square(self, c: Rational, k: int) -> tuple[Rational, Notation]:
        """A multiple of a square, with any common factor of its terms taken out."""
        if self._rule(k) != "square":
            return c, self.formulas.tensor(self.facts[k].tensor)
        _, data, count, weights = self.steps[k][0]
        s = self.checker.tensor(data)
        unit = min((abs(Fraction(e)) for e in s.terms.values()), default=Fraction(1))
        return c * unit**2, self._product(s.times(1 / unit), count, weights)

    def _product(self, s: Tensor, count: int, weights: list[int]) -> Notation:
        """s† q s, not multiplied out."""
        formulas = self.formulas
        qs = [formulas.tensor(self.facts[cited].tensor) for cited in weights]
        is_trace = not count and len(s.legs) > 1
        if is_trace and (len(s.legs) > 2 or qs):
            norm = notation.Template("‖{0}‖²", r"\left\| {0} \right\|^2")(formulas.tensor(s))
            return notation.lowered(norm, product(qs)) if qs else norm
        if s == self.problem.identity(s.legs[:count]):
            return product(qs)
        first = formulas.tensor(s, count or is_trace)
        inside = product([formulas.transposed(first), *qs, first])
        return notation.call("tr")(inside) if is_trace else inside


def _weight(t: Tensor) -> int:
    return sum(1 + len(factors) for factors, _ in t.terms)


def _letters(formula: Notation) -> str:
    """A formula without the marks that only group and compose."""
    marks = " ∘()" if "+" not in formula.text and "−" not in formula.text else " ∘"
    return "".join(c for c in formula.text if c not in marks)
