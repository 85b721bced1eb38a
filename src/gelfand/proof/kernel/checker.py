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

from gelfand.errors import InvalidData, TooLarge
from gelfand.proof.kernel.calculus import half
from gelfand.proof.kernel.components import Expansion
from gelfand.proof.kernel.products import Morphism, cut
from gelfand.proof.kernel.tensors import MAX_WORK, Polynomial, Rational, combination, number
from gelfand.proof.kernel.theory import Fact, is_number
from gelfand.proof.kernel.translation import Problem
from gelfand.terms.nodes import Labels

# These allow more than the search ever writes, and bound what a stranger's file can cost.
_MAX_CASE_DEPTH = 8
_MAX_LEGS = 200
_MAX_POWER = 64
_MAX_LABEL = 2**31
_COMPUTE_WORK = 600_000  # of one expansion in components
_STEP_WORK = 40  # what even an empty step costs


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise InvalidData(what)


def _list(value: object) -> list[object]:
    if type(value) is not list:
        raise InvalidData("a list is expected")
    return value


def _rows(value: object) -> list[list[object]]:
    return [_list(row) for row in _list(value)]


def _record(value: object) -> dict[str, object]:
    if type(value) is not dict:
        raise InvalidData("an object is expected")
    return value


def _index(value: object, count: int) -> int:
    if type(value) is not int or not 0 <= value < count:
        raise InvalidData("a number is out of range")
    return value


def _indices(values: object, count: int) -> Labels:
    _require(len(_list(values)) <= _MAX_LEGS, "a list of numbers is too long")
    return tuple([_index(value, count) for value in _list(values)])


def _rational(value: object) -> Rational:
    top, bottom = value if type(value) is list else (value, 1)
    if type(top) is not int or type(bottom) is not int or bottom <= 0:
        raise InvalidData("a fraction is expected")
    return top if bottom == 1 else Fraction(top, bottom)


class Checker:
    """The facts so far. Each method in `RULES` gives a fact that follows from them."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.facts: list[Fact] = []
        self.used: set[int] = set()

    def tensor(self, data: object) -> Polynomial:
        """Read a tensor, checking its types."""
        p, (written, terms) = self.problem, _list(data)
        legs, parts = _indices(written, len(p.legs)), []
        for c, factors, output in _rows(terms):
            boxes = [
                (_index(b, len(p.boxes)), _indices(own, _MAX_LABEL)) for b, own in _rows(factors)
            ]
            diagram = (tuple(boxes), _indices(output, _MAX_LABEL))
            parts.append((_rational(c), p.single(diagram, legs)))
        return combination(parts, legs)

    def _fact(self, cited: object) -> Fact:
        self.used.add(k := _index(cited, len(self.facts)))
        fact = self.facts[k]
        self.problem.spend(1 + len(fact.tensor.terms))
        return fact

    def _zero(self, cited: object) -> Polynomial:
        fact = self._fact(cited)
        _require(not fact.positive, "an inequality is cited as an equation")
        return fact.tensor

    def _positive(self, cited: object) -> Polynomial:
        """A semidefinite tensor. One that is zero will do."""
        t = self._fact(cited).tensor
        half(t)
        return t

    def _equation(self, cited: object, expected: Polynomial) -> None:
        _require(self._zero(cited) == expected, "a premise is not the equation that is needed")

    def _bound(self, cited: object, expected: Polynomial) -> None:
        _require(self._positive(cited) == expected, "a premise is not the bound that is needed")

    def substitute(self, legs: object, uses: object) -> Fact:
        """A sum of zeros, each contracted with any tensor, is zero."""
        parts = []
        for cited, context in _rows(uses):
            zero = self._zero(cited)
            parts.append((1, self.problem.then(zero, self.tensor(context), len(zero.legs))))
        return Fact(False, combination(parts, _indices(legs, len(self.problem.legs))))

    def compute(self, data: object, legs: object) -> Fact:
        """A tensor whose components vanish is zero."""
        p, t = self.problem, self.tensor(data)
        components = Expansion(p, _indices(legs, len(p.legs)), min(p.work, _COMPUTE_WORK))
        _require(components.vanishes(t), "a component is not zero")
        p.spend(components.spent)
        return Fact(False, t)

    def symmetric(self, cited: object) -> Fact:
        """p ≥ 0 gives p = pᵀ."""
        return Fact(False, self.problem.asymmetry(self._positive(cited)))

    def square(self, data: object, count: object, weights: object) -> Fact:
        """s q sᵀ ≥ 0, where q is a tensor product of semidefinite maps."""
        qs = [self._positive(cited) for cited in _list(weights)]
        return Fact(True, self.problem.square(self.tensor(data), _index(count, _MAX_LEGS), qs))

    def add(self, zero: object, summands: object) -> Fact:
        """z + Σ cᵢ pᵢ ≥ 0 when z = 0, cᵢ ≥ 0 and pᵢ ≥ 0."""
        z = self._zero(zero)
        half(z)
        parts = [(_rational(c), self._positive(cited)) for c, cited in _rows(summands)]
        _require(all(c >= 0 for c, _ in parts), "a coefficient is negative")
        return Fact(True, z + combination(parts, z.legs))

    def cancel(self, data: object, count: object, weights: object, bound: object) -> Fact:
        """s q sᵀ ≤ 0 gives s q = 0."""
        self._bound(bound, self.square(data, count, weights).tensor.times(-1))
        qs = [self._positive(cited) for cited in _list(weights)]
        return Fact(False, self.problem.weigh(self.tensor(data), _index(count, _MAX_LEGS), qs))

    def commuting(self, first: object, second: object, zero: object) -> Fact:
        """The product of commuting semidefinite maps is semidefinite."""
        p, a, b = self.problem, self._positive(first), self._positive(second)
        _require(a.legs == b.legs, "the maps act on different spaces")
        self._equation(zero, p.then(a, b, half(a)) - p.then(b, a, half(a)))
        return Fact(True, p.then(a, b, half(a)))

    def _operator(self, evidence: object) -> Polynomial:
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

    def roots(self, first: object, second: object, data: object, zero: object) -> Fact:
        """For semidefinite p and q, p p b = b q q gives p b = b q."""
        then, b = self.problem.then, self.tensor(data)
        p, q = self._operator(first), self._operator(second)
        _require(len(b.legs) == half(p) + half(q), "the map does not join the two spaces")
        pb, bq = then(p, b, half(p)), then(b, q, half(q))
        self._equation(zero, then(p, pb, half(p)) - then(bq, q, half(q)))
        return Fact(False, pb - bq)

    def monotone(self, cited: object, data: object, symmetric: object, bound: object) -> Fact:
        """For p ≥ 0 and a symmetric q, p p ≥ q q gives p ≥ q."""
        then, p, q = self.problem.then, self._positive(cited), self.tensor(data)
        self._equation(symmetric, self.problem.asymmetry(q))
        self._bound(bound, then(p, p, half(p)) - then(q, q, half(q)))
        return Fact(True, p - q)

    def _idempotent(self, data: object, cited: object) -> Polynomial:
        e = self.tensor(data)
        self._equation(cited, self.problem.then(e, e, half(e)) - e)
        return e

    def rank(self, whole: object, parts: object, zero: object, tight: object) -> Fact:
        """For idempotents with e = Σ xᵢ fᵢ yᵢ, tr e ≤ Σ tr fᵢ.

        With `tight` = [i, j, the reverse bound], fᵢ yᵢ e xⱼ fⱼ = δᵢⱼ fᵢ. The matrix of the
        differences is an idempotent whose trace is the slack.
        """
        p, e = self.problem, self._idempotent(*_list(whole))
        count, total, slack = half(e), e, p.trace(e).times(-1)
        into, out_of, units = [], [], []
        for x, idempotent, y in _rows(parts):
            f = self._idempotent(*_list(idempotent))
            into.append(p.then(self.tensor(x), f, half(f)))
            out_of.append(p.then(f, self.tensor(y), half(f)))
            _require(len(into[-1].legs) == count + half(f), "a factor starts at another space")
            total -= p.then(into[-1], self.tensor(y), half(f))
            slack += p.trace(f)
            units.append(f)
        self._equation(zero, total)
        if tight is None:
            return Fact(True, slack)
        *pair, reverse = _list(tight)
        i, j = _indices(pair, len(units))
        self._bound(reverse, slack.times(-1))
        entry = p.then(p.then(out_of[i], e, count), into[j], count)
        return Fact(False, entry - units[i] if i == j else entry)

    def nilpotent(self, data: object, exponent: object, zero: object) -> Fact:
        """tᵏ = 0 gives tr t = 0."""
        p = self.problem
        power = t = self.tensor(data)
        for _ in range(1, _index(exponent, _MAX_POWER)):
            power = p.then(power, t, half(t))
        self._equation(zero, power)
        return Fact(False, p.trace(t))

    def peel(self, cited: object, ends: object, nonzero: object) -> Fact:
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
            x, unit = _list(nonzero)
            self._equation(unit, p.then(p.dims[leg], self.tensor(x), 0) - number(1))
        return Fact(fact.positive, halves[1])

    def define(self, data: object, split: object) -> None:
        """Bring in the pseudo-inverse of a map, which always exists, with its four equations."""
        t = self.tensor(data)
        self.problem.pinv(Morphism(t, _index(split, len(t.legs) + 1)))

    def argument(self, written: object, depth: int = 0) -> None:
        """Check that an argument reaches the goals."""
        p, start, data = self.problem, len(self.facts), _record(written)
        for rule, *arguments in _rows(data["steps"]):
            if type(rule) is not str or rule not in RULES:
                raise InvalidData("an unknown rule")
            p.spend(_STEP_WORK)
            self.facts.append(RULES[rule](self, *arguments)._replace(law=rule))
        if "cases" in data:
            _require(depth < _MAX_CASE_DEPTH, "the cases are nested too deeply")
            scalar, zero, nonzero = _list(data["cases"])
            s = self.tensor(scalar)
            _require(not s.legs, "cases are on a scalar")
            inverse = p.inverses[Morphism(s, 0)]
            for t, branch in ((s, zero), (p.then(s, inverse, 0) - number(1), nonzero)):
                self.facts.append(Fact(False, t, "case"))
                self.argument(branch, depth + 1)
                self.facts.pop()
        else:
            for goal, cited in zip(p.goals, _list(data["goals"]), strict=True):
                (self._bound if goal.positive else self._equation)(cited, goal.tensor)
        del self.facts[start:]


# Certificates store these names.
RULES: dict[str, Callable[..., Fact]] = {
    "substitute": Checker.substitute,
    "compute": Checker.compute,
    "symmetric": Checker.symmetric,
    "square": Checker.square,
    "add": Checker.add,
    "cancel": Checker.cancel,
    "commuting": Checker.commuting,
    "roots": Checker.roots,
    "monotone": Checker.monotone,
    "rank": Checker.rank,
    "nilpotent": Checker.nilpotent,
    "peel": Checker.peel,
}


def verify(problem: Problem, proof: object) -> list[Fact]:
    """The hypotheses and axioms that a proof cites. A proof with a flaw is `InvalidData`."""
    checker, problem.work = Checker(problem), MAX_WORK
    try:
        for definition in _rows(_record(proof)["definitions"]):
            checker.define(*definition)
        checker.facts = list(problem.facts)
        checker.argument(_record(proof)["argument"])
    except (TypeError, ValueError, LookupError, TooLarge) as flaw:
        raise InvalidData(f"the proof does not check: {flaw}") from None
    return [fact for k, fact in enumerate(checker.facts) if k in checker.used]
