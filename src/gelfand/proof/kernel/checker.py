"""The rules of inference, and `verify`, which replays a proof that is given as plain data.

    proof    {"definitions": [[tensor, split], …], "argument": argument}
    argument {"steps": [step, …], "goals": [fact, …]}, or with "cases": [scalar, zero, nonzero]
    step     [rule, arguments…]; each adds one fact, and a fact is cited by its number
    tensor   [legs, [[coefficient, [[box, labels], …], output], …]]

Every conclusion is computed here, from premises whose types are checked.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from gelfand.errors import InvalidData, TooLarge
from gelfand.proof.kernel.calculus import half
from gelfand.proof.kernel.components import Expansion
from gelfand.proof.kernel.diagrams import Labels
from gelfand.proof.kernel.products import Morphism, cut
from gelfand.proof.kernel.tensors import MAX_WORK, Rational, Tensor, combination, number
from gelfand.proof.kernel.theory import Fact, is_number
from gelfand.proof.kernel.translation import Problem

MAX_CASE_DEPTH = 8
MAX_LEGS = 200
COMPUTE_WORK = 600_000
STEP_WORK = 40  # what even an empty step costs


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise InvalidData(what)


def _index(value: Any, count: int) -> int:
    _require(type(value) is int and 0 <= value < count, "a number is out of range")
    return int(value)


def _indices(values: Any, count: int) -> Labels:
    _require(type(values) is list and len(values) <= MAX_LEGS, "a list of numbers is expected")
    return tuple([_index(value, count) for value in values])


def _rational(value: Any) -> Rational:
    top, bottom = value if type(value) is list else (value, 1)
    _require(type(top) is type(bottom) is int and bottom > 0, "a fraction is expected")
    return int(top) if bottom == 1 else Fraction(top, bottom)


class Checker:
    """The facts so far. Each method in `RULES` gives a fact that follows from them."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.facts: list[Fact] = []
        self.used: set[int] = set()

    def tensor(self, data: Any) -> Tensor:
        """Read a tensor, checking its types."""
        p, (legs, terms) = self.problem, data
        legs = _indices(legs, len(p.legs))
        parts = []
        for c, factors, output in terms:
            boxes = [(_index(box, len(p.boxes)), _indices(own, 2**31)) for box, own in factors]
            parts.append((_rational(c), p.single((tuple(boxes), _indices(output, 2**31)), legs)))
        return combination(parts, legs)

    def _fact(self, cited: Any) -> Fact:
        self.used.add(_index(cited, len(self.facts)))
        fact = self.facts[int(cited)]
        self.problem.spend(1 + len(fact.tensor.terms))
        return fact

    def _zero(self, cited: Any) -> Tensor:
        fact = self._fact(cited)
        _require(not fact.positive, "an inequality is cited as an equation")
        return fact.tensor

    def _positive(self, cited: Any) -> Tensor:
        """A semidefinite tensor. One that is zero will do."""
        t = self._fact(cited).tensor
        half(t)
        return t

    def _equation(self, cited: Any, expected: Tensor) -> None:
        _require(self._zero(cited) == expected, "a premise is not the equation that is needed")

    def _bound(self, cited: Any, expected: Tensor) -> None:
        _require(self._positive(cited) == expected, "a premise is not the bound that is needed")

    def substitute(self, legs: Any, uses: Any) -> Fact:
        """A sum of zeros, each contracted with any tensor, is zero."""
        parts = []
        for cited, context in uses:
            zero = self._zero(cited)
            parts.append((1, self.problem.then(zero, self.tensor(context), len(zero.legs))))
        return Fact(False, combination(parts, _indices(legs, len(self.problem.legs))))

    def compute(self, data: Any, legs: Any) -> Fact:
        """A tensor whose components vanish is zero."""
        p, t = self.problem, self.tensor(data)
        components = Expansion(p, _indices(legs, len(p.legs)), min(p.work, COMPUTE_WORK))
        _require(components.vanishes(t), "a component is not zero")
        p.spend(components.spent)
        return Fact(False, t)

    def symmetric(self, cited: Any) -> Fact:
        """p ≥ 0 gives p = pᵀ."""
        return Fact(False, self.problem.asymmetry(self._positive(cited)))

    def square(self, data: Any, count: Any, weights: Any) -> Fact:
        """s q sᵀ ≥ 0, where q is a tensor product of semidefinite maps."""
        qs = [self._positive(cited) for cited in weights]
        return Fact(True, self.problem.square(self.tensor(data), _index(count, MAX_LEGS), qs))

    def add(self, zero: Any, summands: Any) -> Fact:
        """z + Σ cᵢ pᵢ ≥ 0 when z = 0, cᵢ ≥ 0 and pᵢ ≥ 0."""
        z = self._zero(zero)
        half(z)
        parts = [(_rational(c), self._positive(cited)) for c, cited in summands]
        _require(all(c >= 0 for c, _ in parts), "a coefficient is negative")
        return Fact(True, z + combination(parts, z.legs))

    def cancel(self, data: Any, count: Any, weights: Any, bound: Any) -> Fact:
        """s q sᵀ ≤ 0 gives s q = 0."""
        self._bound(bound, self.square(data, count, weights).tensor.times(-1))
        qs = [self._positive(cited) for cited in weights]
        return Fact(False, self.problem.weigh(self.tensor(data), count, qs))

    def commuting(self, first: Any, second: Any, zero: Any) -> Fact:
        """The product of commuting semidefinite maps is semidefinite."""
        p, a, b = self.problem, self._positive(first), self._positive(second)
        _require(a.legs == b.legs, "the maps act on different spaces")
        self._equation(zero, p.then(a, b, half(a)) - p.then(b, a, half(a)))
        return Fact(True, p.then(a, b, half(a)))

    def _operator(self, evidence: Any) -> Tensor:
        """A map that is diagonalizable with no negative eigenvalue.

        The evidence is that it is semidefinite, or [r, r m ≥ 0, m ≥ 0, n, m n = 1] for a metric m.
        """
        if type(evidence) is not list:
            return self._positive(evidence)
        data, form, metric, inverse, zero = evidence
        p, r, m = self.problem, self.tensor(data), self._positive(metric)
        count = half(m)
        _require(r.legs == m.legs, "the metric is on another space")
        self._equation(zero, p.then(m, self.tensor(inverse), count) - p.identity(m.legs[:count]))
        self._bound(form, p.then(r, m, count))
        return r

    def roots(self, first: Any, second: Any, data: Any, zero: Any) -> Fact:
        """For semidefinite p and q, p p b = b q q gives p b = b q."""
        then, b = self.problem.then, self.tensor(data)
        p, q = self._operator(first), self._operator(second)
        _require(len(b.legs) == half(p) + half(q), "the map does not join the two spaces")
        pb, bq = then(p, b, half(p)), then(b, q, half(q))
        self._equation(zero, then(p, pb, half(p)) - then(bq, q, half(q)))
        return Fact(False, pb - bq)

    def monotone(self, cited: Any, data: Any, symmetric: Any, bound: Any) -> Fact:
        """For p ≥ 0 and a symmetric q, p p ≥ q q gives p ≥ q."""
        then, p, q = self.problem.then, self._positive(cited), self.tensor(data)
        self._equation(symmetric, self.problem.asymmetry(q))
        self._bound(bound, then(p, p, half(p)) - then(q, q, half(q)))
        return Fact(True, p - q)

    def _idempotent(self, data: Any, cited: Any) -> Tensor:
        e = self.tensor(data)
        self._equation(cited, self.problem.then(e, e, half(e)) - e)
        return e

    def rank(self, whole: Any, parts: Any, zero: Any, tight: Any) -> Fact:
        """For idempotents with e = Σ xᵢ fᵢ yᵢ, tr e ≤ Σ tr fᵢ.

        With `tight` = [i, j, the reverse bound], fᵢ yᵢ e xⱼ fⱼ = δᵢⱼ fᵢ. The matrix of the
        differences is an idempotent whose trace is the slack.
        """
        p, e = self.problem, self._idempotent(*whole)
        count, total, slack = half(e), e, p.trace(e).times(-1)
        into, out_of, units = [], [], []
        for x, (data, cited), y in parts:
            f = self._idempotent(data, cited)
            into.append(p.then(self.tensor(x), f, half(f)))
            out_of.append(p.then(f, self.tensor(y), half(f)))
            _require(len(into[-1].legs) == count + half(f), "a factor starts at another space")
            total -= p.then(into[-1], self.tensor(y), half(f))
            slack += p.trace(f)
            units.append(f)
        self._equation(zero, total)
        if tight is None:
            return Fact(True, slack)
        i, j = (_index(k, len(units)) for k in tight[:2])
        self._bound(tight[2], slack.times(-1))
        entry = p.then(p.then(out_of[i], e, count), into[j], count)
        return Fact(False, entry - units[i] if i == j else entry)

    def nilpotent(self, data: Any, exponent: Any, zero: Any) -> Fact:
        """tᵏ = 0 gives tr t = 0."""
        p = self.problem
        power = t = self.tensor(data)
        for _ in range(1, _index(exponent, 64)):
            power = p.then(power, t, half(t))
        self._equation(zero, power)
        return Fact(False, p.trace(t))

    def peel(self, cited: Any, ends: Any, nonzero: Any) -> Fact:
        """t ⊗ 1 = 0 gives t = 0, and likewise for ≥, when the wire's dimension is not zero.

        `nonzero` is [x, the fact x·dim = 1], or None for a dimension that is a number.
        """
        p, fact = self.problem, self._fact(cited)
        i, j = _indices(ends, len(fact.tensor.legs))
        _require(j - i == half(fact.tensor) if fact.positive else i < j, "no wire has these ends")
        leg, halves = fact.tensor.legs[i], cut(fact.tensor, (i, j))
        if halves is None or halves[0] != p.identity((leg,)):
            raise InvalidData("the fact has no such bare wire")
        if nonzero is None:
            _require(is_number(p.dims[leg]), "the dimension may be zero")
        else:
            self._equation(nonzero[1], p.then(p.dims[leg], self.tensor(nonzero[0]), 0) - number(1))
        return Fact(fact.positive, halves[1])

    def define(self, data: Any, split: Any) -> None:
        """Bring in the pseudo-inverse of a map, which always exists, with its four equations."""
        t = self.tensor(data)
        self.problem.pinv(Morphism(t, _index(split, len(t.legs) + 1)))

    def argument(self, data: Any, depth: int = 0) -> None:
        """Check that an argument reaches the goals."""
        p, start = self.problem, len(self.facts)
        for rule, *arguments in data["steps"]:
            _require(rule in RULES, "an unknown rule")
            p.spend(STEP_WORK)
            self.facts.append(RULES[rule](self, *arguments)._replace(law=rule))
        if "cases" in data:
            _require(depth < MAX_CASE_DEPTH, "the cases are nested too deeply")
            scalar, zero, nonzero = data["cases"]
            s = self.tensor(scalar)
            _require(not s.legs, "cases are on a scalar")
            inverse = p.inverses[Morphism(s, 0)]
            for t, branch in ((s, zero), (p.then(s, inverse, 0) - number(1), nonzero)):
                self.facts.append(Fact(False, t, "case"))
                self.argument(branch, depth + 1)
                self.facts.pop()
        else:
            for goal, cited in zip(p.goals, data["goals"], strict=True):
                (self._bound if goal.positive else self._equation)(cited, goal.tensor)
        del self.facts[start:]


RULES: dict[str, Callable[..., Fact]] = {
    rule.__name__: rule
    for rule in (
        *(Checker.substitute, Checker.compute, Checker.symmetric, Checker.square, Checker.add),
        *(Checker.cancel, Checker.commuting, Checker.roots, Checker.monotone),
        *(Checker.rank, Checker.nilpotent, Checker.peel),
    )
}


def verify(problem: Problem, proof: Any) -> list[Fact]:
    """The hypotheses and axioms that a proof cites. A proof with a flaw is `InvalidData`."""
    checker, problem.work = Checker(problem), MAX_WORK
    try:
        for definition in proof["definitions"]:
            checker.define(*definition)
        checker.facts = list(problem.facts)
        checker.argument(proof["argument"])
    except (TypeError, ValueError, LookupError, TooLarge) as flaw:
        raise InvalidData(f"the proof does not check: {flaw}") from None
    return [fact for k, fact in enumerate(checker.facts) if k in checker.used]
