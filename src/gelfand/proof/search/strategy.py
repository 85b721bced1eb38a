"""Completion and tactics take turns, on a budget that counts work and never reads the clock.

Where a dimension or a scalar may be zero, the two cases are searched in turn.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeAlias

from gelfand.errors import TooLarge
from gelfand.proof.kernel.calculus import half
from gelfand.proof.kernel.products import Morphism
from gelfand.proof.kernel.tensors import MAX_WORK, Polynomial, number
from gelfand.proof.kernel.theory import Fact
from gelfand.proof.kernel.translation import Condition, Problem
from gelfand.proof.search import schedule
from gelfand.proof.search.alphabet import ONE, UNIT
from gelfand.proof.search.inferences import Inference, argument, serialized
from gelfand.proof.search.knowledge import ROUNDS, SECOND, Knowledge
from gelfand.proof.search.tactics import coordinates, inverses, wires
from gelfand.terms.legs import Leg

Cases: TypeAlias = tuple[Polynomial, ...]  # the scalars that a branch takes to be zero

_MAX_CASES = 3  # nested, and each doubles the search
_PASSES = 3  # through the tactics in one round, since a late one may help an early one
# The shares of the budget, which keep one job from starving the others.
_WORK_PER_RULE, _WORK_PER_SIZE = 400, 8000
_WORK_ON_CONTRADICTION = 100_000  # a small part of a search, because it follows a success


class Findings(NamedTuple):
    """What a search has seen on its way."""

    contradictory: bool
    vanishing: tuple[Leg, ...]  # the legs that the hypotheses force to be zero
    rules: int
    exhausted: bool


def _vanishes(k: Knowledge, goal: Fact, thorough: bool) -> Inference | None:
    """A proof by the rules, by a leg that is zero or, if thorough, in coordinates."""
    t = goal.tensor
    step = k.zero(t, half(t) if goal.positive else None) or wires.by_zero_leg(k, t)
    return step or (coordinates.by_rules_and_components(k, t) if thorough else None)


class Branch:
    """The search under the hypotheses and some cases. Each method says if the goals are proved."""

    def __init__(self, k: Knowledge, effort: int) -> None:
        self.k, self._effort = k, effort
        self.rounds = list(ROUNDS)  # those still to be played
        self.is_solved = False
        self.split: Polynomial | None = None  # the scalar on which it has been split

    @contextmanager
    def _share(self, work: int) -> Iterator[None]:
        """Run a job until it has done this much work."""
        problem = self.k.problem
        reserve = max(0, problem.work - work * self._effort)
        problem.work -= reserve
        try:
            yield
        except TooLarge:
            if not reserve:
                raise
        finally:
            problem.work += reserve

    def _close_goals(self, thorough: bool = False) -> bool:
        k = self.k
        for i, rest in list(k.open.items()):
            k.open[i] = rest = k.normal(rest)
            is_likely = thorough or not rest.poly or k.goals[i].tensor in k.zeros
            if is_likely and (step := _vanishes(k, k.goals[i], thorough)):
                k.close(i, step, positive=False)
        return all(i in k.proofs for i in range(len(k.problem.goals)))

    def _complete(self) -> bool:
        rules, degree, _ = self.k.round
        with self._share(_WORK_PER_RULE * rules):
            for _ in range(rules * self._effort):
                if self._close_goals() or not self.k.system.advance(degree):
                    break
        return self._close_goals(thorough=True)

    def opening(self) -> bool:
        """Try the facts as they are written, the opening tactics and a short completion."""
        for n, stage in enumerate(schedule.OPENING_STAGES):
            if self._close_goals(thorough=n > 0):
                return True
            for move in stage:
                move(self.k)
        return self._complete()

    def next_round(self) -> bool:
        """Complete further, and go through the tactics for as long as they find something."""
        k = self.k
        k.round = self.rounds.pop(0)
        if self._complete():
            return True
        for _ in range(_PASSES):
            if k.counts_dimensions():
                k.use_dimensions()
            found = False
            for move, since, when in schedule.TACTICS:
                if k.round >= since and when(k):
                    before = len(k.known)
                    with self._share(_WORK_PER_SIZE * k.round.size):
                        move(k)
                    found |= len(k.known) > before
                    if self._complete() if len(k.known) > before else self._close_goals():
                        return True
            if not found:
                break
        return self._close_goals(thorough=True)


class Search:
    """The search for one problem. `attempt` goes on from where the last call stopped."""

    def __init__(
        self, problem: Problem, work: int, lemmas: Sequence[Condition] = (), effort: int = 1
    ) -> None:
        self.problem, self._lemmas = problem, lemmas
        self._work, self._effort = work * effort, effort
        self._definitions: list[tuple[Polynomial, int]] = []
        self._branches: dict[Cases, Branch] = {}

    def _solve(self, cases: Cases, rounds: int) -> bool:
        """A branch is split on a dimension at once, and on any scalar after the second round."""
        if cases not in self._branches:
            k = Knowledge(self.problem, self._definitions, self._lemmas, cases)
            self._branches[cases] = branch = Branch(k, self._effort)
            branch.is_solved = branch.opening()
            if not branch.is_solved and len(cases) < _MAX_CASES:
                branch.split = inverses.split_on_scalar(k, only_dimensions=True)
        branch = self._branches[cases]
        while not branch.is_solved and not branch.split:
            if len(ROUNDS) - len(branch.rounds) >= rounds:
                return False
            branch.is_solved = branch.next_round()
            if not branch.is_solved and branch.k.round == SECOND and len(cases) < _MAX_CASES:
                branch.split = inverses.split_on_scalar(branch.k, only_dimensions=False)
        return all(self._solve(own, rounds) for own in self._subcases(cases))

    def _subcases(self, cases: Cases) -> list[Cases]:
        """s = 0 and s s⁺ = 1, if the branch was split on s."""
        if (s := self._branches[cases].split) is None:
            return []
        product = self.problem.then(s, self.problem.pinv(Morphism(s, 0)), 0)
        return [(*cases, s), (*cases, product - number(1))]

    def _argument(self, cases: Cases) -> dict[str, object]:
        branch, problem = self._branches[cases], self.problem
        if branch.split:
            both = map(self._argument, self._subcases(cases))
            return {"steps": [], "cases": [serialized(branch.split), *both]}
        proofs = [branch.k.proofs[i] for i in range(len(problem.goals))]
        return argument(proofs, len(problem.facts), len(cases))

    def attempt(self, rounds: int) -> dict[str, object] | None:
        """A proof for the checker, if one is found within this many rounds."""
        problem = self.problem
        stated = {(fact.positive, fact.tensor): n for n, fact in enumerate(problem.facts)}
        cited = [stated.get((goal.positive, goal.tensor)) for goal in problem.goals]
        if not self._branches and None not in cited:
            return {"argument": {"steps": [], "goals": cited}, "definitions": []}
        problem.work = self._work
        try:
            if self._work > 0 and self._solve((), rounds):
                problem.work = MAX_WORK
                whole = self._argument(())
                return {"argument": whole, "definitions": serialized(self._definitions)}
        except TooLarge:
            problem.work = 0
        self._work = problem.work
        return None

    def findings(self, *, doubtful: bool = False) -> Findings:
        """What has been seen of the hypotheses. `doubtful` ones get some further work first."""
        problem, exhausted = self.problem, self._work <= 0
        k = self._branches[()].k if self._branches else None
        problem.work = _WORK_ON_CONTRADICTION if doubtful else MAX_WORK // 100  # to read them
        with suppress(TooLarge):
            k = k or Knowledge(problem, [], (), ())
            if doubtful:
                schedule.look_for_contradiction(k)
        if k is None:
            return Findings(False, (), 0, exhausted)
        problem.work = MAX_WORK
        legs = [(i, leg) for i, leg in enumerate(problem.legs) if leg.dim != 0]
        empty = tuple(leg for i, leg in legs if not k.system.reduce(ONE, (i,)))
        impossible = any(type(leg.dim) is int or leg.dim.is_positive for leg in empty)
        rules = sum(branch.k.system.version for branch in self._branches.values())
        return Findings(impossible or not k.system.reduce(ONE, UNIT), empty, rules, exhausted)
