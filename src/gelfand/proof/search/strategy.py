"""The order in which proofs are looked for, within a budget of work that ignores the clock.

Each round completes the rules a little further, and then tries the tactics on a larger pool.
Where a dimension or a scalar may be zero, the two cases are searched in turn.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from gelfand.errors import TooLarge
from gelfand.proof.kernel.calculus import half
from gelfand.proof.kernel.diagrams import pieces
from gelfand.proof.kernel.factors import Map
from gelfand.proof.kernel.tensors import Tensor, number
from gelfand.proof.kernel.theory import Fact, is_number
from gelfand.proof.kernel.translation import Condition, Problem
from gelfand.proof.search import order, ranks, structure
from gelfand.proof.search.alphabet import ONE, R, word
from gelfand.proof.search.knowledge import Arrow, Knowledge, Known
from gelfand.proof.search.squares import Squares
from gelfand.proof.search.steps import Step, argument, plain, substitute
from gelfand.terms.legs import Leg

MAX_CASES = 3


class Round(NamedTuple):
    """How many rules to add, up to which degree, and how large a pool the tactics get."""

    rules: int
    degree: int
    size: int
    auxiliary: bool = False


ROUNDS = (Round(30, 8, 4), Round(60, 12, 8), Round(120, 16, 14), Round(200, 24, 20, True))


class Outcome(NamedTuple):
    """A proof for the checker or None, and what was seen on the way."""

    proof: Any
    contradictory: bool = False
    vanishing: tuple[Leg, ...] = ()  # the legs that the hypotheses force to be zero
    rules: int = 0
    exhausted: bool = False


class Branch:
    """The search under the hypotheses and some cases."""

    def __init__(self, k: Knowledge, cases: Sequence[Tensor]) -> None:
        self.k = k
        self.steps: dict[int, Step] = {}
        self._goals = [k.arrow(g.tensor, half(g.tensor) if g.positive else None) for g in k.goals]
        self._rests = dict(enumerate(self._goals))
        for depth, t in enumerate(cases):
            k.add(Known(t, Step("case", [depth])))
        k.load()

    @property
    def contradictory(self) -> bool:
        """Whether 1 = 0 has been derived."""
        return not self.k.system.reduce(ONE, R)

    def _done(self, thorough: bool = False) -> bool:
        k = self.k
        for i, rest in list(self._rests.items()):
            self._rests[i] = rest = k.normal(rest)
            goal = k.goals[i]
            if (thorough or not rest.poly) and (step := self._zero(goal, thorough)):
                self._reach(i, Known(goal.tensor, step))
        return all(i in self.steps for i in range(len(k.problem.goals)))

    def _reach(self, i: int, known: Known) -> None:
        self.steps[i] = known.step
        del self._rests[i]
        if self._rests:
            self.k.add(known)

    def _zero(self, goal: Fact, thorough: bool) -> Step | None:
        k, t = self.k, goal.tensor
        step = k.zero(t, half(t) if goal.positive else None)
        if step or not thorough:
            return step
        rest, step = k.rewrite(t)
        options = [(t, substitute(t.legs, [])), (k.tensor(rest), step)]
        if len(t.legs) > 2:
            options.append(k.rewrite_strands(t))
        for left, first in options:
            if last := structure.by_components(k, left):
                return last if left is t else k.sum_of(t.legs, first, last)
        return None

    def _complete(self, plan: Round) -> bool:
        system = self.k.system
        for _ in range(plan.rules):
            if self._done():
                return True
            if not system.advance(plan.degree):
                break
        return self._done(thorough=True)

    def _tactics(self, plan: Round) -> Iterator[Callable[[], object]]:
        k, size = self.k, plan.size
        yield lambda: structure.peel(k)
        yield lambda: structure.wiring(k)
        stated = [f.poly for f in [*self._goals, *k.written, *k.bounds]]
        traces = structure.has_traces(k, stated) or any(not g.tensor.legs for g in k.goals)
        counting = structure.has_traces(k, stated)
        if counting:
            yield lambda: structure.traces(k, 1 + (size > 4) + (size > 14), 3 * size)
        if k.bounds:
            yield lambda: order.products(k)
            yield lambda: self._bounds(size)
            yield lambda: order.roots(k, size)
        yield lambda: ranks.ranks(k, size if size > 4 and (counting or size > 8) else 0, counting)
        yield lambda: self._bounds(size)
        yield lambda: Squares(k, size, list(self._rests.values())).vanish(traces and counting)
        if plan.auxiliary:
            yield lambda: order.name_roots(k)
            yield self._name_inverses

    def _bounds(self, size: int) -> None:
        k = self.k
        for i in list(self._rests):
            goal = k.goals[i]
            fresh = k.is_new("bound", i, size, k.system.version, len(k.bounds))
            if goal.positive and fresh and (step := order.semidefinite(k, goal.tensor, size)):
                self._reach(i, Known(goal.tensor, step, True))

    def _name_inverses(self) -> None:
        """Bring in the pseudo-inverses of the factors of what is inverted."""
        k = self.k
        for f, _ in list(k.inverses())[:3]:
            for _, w, _ in list(f.poly)[:2]:
                for v in dict.fromkeys([w[:1], w[-1:], w[:-1], w[1:]]) if len(w) > 1 else ():
                    source = k.alphabet.letters[v[0]].source
                    if len(k.definitions) < 6:
                        part = Arrow(word(v), source, k.alphabet.target(v, source))
                        k.define("pinv", k.tensor(part), len(source))

    def start(self) -> bool:
        """Whether the goals follow from the facts as they are written."""
        if self._done():
            return True
        structure.direct_sums(self.k)
        structure.wiring(self.k)
        if self._done(thorough=True):
            return True
        structure.data_relations(self.k)
        return False

    def run(self, plan: Round) -> bool:
        """One round. Its tactics are tried again for as long as they find something."""
        k = self.k
        if self._complete(plan):
            return True
        for _ in range(3):
            found = False
            for tactic in self._tactics(plan):
                before = len(k.known)
                tactic()
                found |= len(k.known) > before
                if self._complete(plan) if len(k.known) > before else self._done():
                    return True
            if not found:
                break
        return self._done(thorough=True)

    def undecided_scalars(self) -> Iterator[Tensor]:
        """Dimensions and inverted scalars that stand in the way, and may or may not be zero."""
        k, problem = self.k, self.k.problem
        dims = [
            problem.dims[known.tensor.legs[ends[0]]]
            for known in k.known
            for ends, _ in structure.bare_wires(k, known)
        ]
        for known in k.known:
            common = set.intersection(*(set(pieces(*d)[1]) for d in known.tensor.terms))
            dims += [Tensor((), {d: 1}) for d in sorted(common) if not known.positive]
        inverted = [b.about.of for b in problem.boxes if b.kind == "pinv" and not b.legs]
        for s in dict.fromkeys([*dims, *inverted]):
            inverse = problem.inverses.get(Map(s, 0))
            unit = inverse and k.zero(problem.then(s, inverse, 0) - number(1))
            if not is_number(s) and not unit and not k.zero(s):
                yield s

    def survey(self) -> None:
        """Look a little further for a contradiction, or a space that has to be zero."""
        k = self.k
        for _ in range(ROUNDS[0].rules // 2):
            k.system.advance(6)
        structure.traces(k, 0, 12)
        if not self.contradictory:
            Squares(k, 2, []).vanish(True)


class Search:
    """The search for one problem. `attempt` goes on from where the last call stopped."""

    def __init__(self, problem: Problem, lemmas: Sequence[Condition] = ()) -> None:
        self.problem = problem
        self._lemmas = lemmas
        self._definitions: list[Any] = []
        self._branches: dict[tuple[Tensor, ...], Branch] = {}
        self._rounds: dict[tuple[Tensor, ...], int] = {}
        self._splits: dict[tuple[Tensor, ...], Tensor] = {}
        self._solved: set[tuple[Tensor, ...]] = set()

    def _solve(self, cases: tuple[Tensor, ...], rounds: int) -> bool:
        if cases not in self._branches:
            self._branches[cases] = Branch(
                Knowledge(self.problem, self._definitions, self._lemmas), cases
            )
            if self._branches[cases].start():
                self._solved.add(cases)
        branch = self._branches[cases]
        while cases not in self._solved and cases not in self._splits:
            done = self._rounds.get(cases, 0)
            if done >= rounds:
                return False
            self._rounds[cases] = done + 1
            if branch.run(ROUNDS[done]):
                self._solved.add(cases)
            elif len(cases) < MAX_CASES and (s := next(branch.undecided_scalars(), None)):
                branch.k.define("pinv", s)
                self._splits[cases] = s
        return cases in self._solved or all(self._solve(c, rounds) for c in self._cases(cases))

    def _cases(self, cases: tuple[Tensor, ...]) -> list[tuple[Tensor, ...]]:
        s, problem = self._splits[cases], self.problem
        return [(*cases, s), (*cases, problem.then(s, problem.pinv(Map(s, 0)), 0) - number(1))]

    def _argument(self, cases: tuple[Tensor, ...]) -> Any:
        if cases in self._solved:
            steps = self._branches[cases].steps
            return argument(
                [steps[i] for i in range(len(self.problem.goals))],
                len(self.problem.facts),
                len(cases),
            )
        branches = map(self._argument, self._cases(cases))
        return {"steps": [], "cases": [plain(self._splits[cases]), *branches]}

    def attempt(self, rounds: int, work: int, *, survey: bool = False) -> Outcome:
        """Search through this many rounds, spending at most `work`."""
        problem, proof, exhausted = self.problem, None, False
        problem.work = work
        try:
            if self._solve((), rounds):
                problem.work = 4 * work
                proof = {"argument": self._argument(()), "definitions": plain(self._definitions)}
        except TooLarge:
            exhausted = True
        root = self._branches.get(())
        if root is None:
            return Outcome(None, exhausted=True)
        problem.work = 20_000
        try:
            if proof and survey:
                root.survey()
        except TooLarge:
            pass
        problem.work = work
        empty = [leg for i, leg in enumerate(problem.legs) if not root.k.system.reduce(ONE, (i,))]
        rules = sum(branch.k.system.version for branch in self._branches.values())
        return Outcome(proof, root.contradictory, tuple(empty), rules, exhausted)
