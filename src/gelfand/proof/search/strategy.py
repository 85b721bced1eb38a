"""The order in which proofs are looked for, within a budget of work that ignores the clock.

Each round completes the rules a little further, and then tries the tactics on a larger pool.
Where a dimension or a scalar may be zero, the two cases are searched in turn.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from gelfand.errors import TooLarge
from gelfand.proof.kernel.calculus import half
from gelfand.proof.kernel.diagrams import pieces
from gelfand.proof.kernel.products import Morphism
from gelfand.proof.kernel.tensors import MAX_WORK, Tensor, number
from gelfand.proof.kernel.theory import Fact, is_number
from gelfand.proof.kernel.translation import Condition, Problem
from gelfand.proof.search import order, ranks, structure
from gelfand.proof.search.alphabet import ONE, R, word
from gelfand.proof.search.knowledge import Arrow, Knowledge, Known
from gelfand.proof.search.squares import Squares
from gelfand.proof.search.steps import Step, argument, plain, substitute
from gelfand.terms.legs import Leg

MAX_CASES = 3
_SURVEY = 100_000  # work on the search for a contradiction


class Round(NamedTuple):
    """How many rules to add, up to which degree, and how large a pool the tactics get."""

    rules: int
    degree: int
    size: int
    auxiliary: bool = False


_FIRST = Round(20, 6, 0)
ROUNDS = (Round(50, 10, 4), Round(120, 14, 8), Round(200, 18, 14), Round(300, 24, 20, True))


class Findings(NamedTuple):
    """What a search has seen on its way."""

    contradictory: bool
    vanishing: tuple[Leg, ...]  # the legs that the hypotheses force to be zero
    rules: int
    exhausted: bool


class Branch:
    """The search under the hypotheses and some cases."""

    def __init__(self, k: Knowledge, cases: Sequence[Tensor], effort: int = 1) -> None:
        self.k, self._effort = k, effort
        self.steps: dict[int, Step] = {}
        self._goals = [k.arrow(g.tensor, half(g.tensor) if g.positive else None) for g in k.goals]
        self._rests = dict(enumerate(self._goals))
        for depth, t in enumerate(cases):
            k.add(Known(t, Step("case", [depth])))
        k.load()
        self._stated = [f.poly for f in self._goals] + [e.poly for e in k.written]
        self._stated += [b.poly for b in k.bounds]

    def _done(self, thorough: bool = False) -> bool:
        k = self.k
        for i, rest in list(self._rests.items()):
            self._rests[i] = rest = k.normal(rest)
            goal = k.goals[i]
            likely = thorough or not rest.poly or goal.tensor in k.zeros
            if likely and (step := self._zero(goal, thorough)):
                self._reach(i, Known(goal.tensor, step))
        return all(i in self.steps for i in range(len(k.problem.goals)))

    def _reach(self, i: int, known: Known) -> None:
        self.steps[i] = known.step
        del self._rests[i]
        if self._rests:
            self.k.add(known)

    def _zero(self, goal: Fact, thorough: bool) -> Step | None:
        k, t = self.k, goal.tensor
        step = k.zero(t, half(t) if goal.positive else None) or structure.on_no_wire(k, t)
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
        def advance() -> None:
            for _ in range(plan.rules * self._effort):
                if self._done() or not self.k.system.advance(plan.degree):
                    break

        self._within(400 * plan.rules, advance)
        return self._done(thorough=True)

    def _tactics(self, plan: Round) -> Iterator[Callable[[], object]]:
        k, size = self.k, plan.size
        counting = size > 8 or structure.has_traces(k, self._stated)
        for known in k.dimensions if counting else ():
            k.add(known)
        numbers = [f.poly for f in self._rests.values() if not f.source and not f.target]
        yield lambda: k.system.settle([s for p in self._stated for m in p for s in m[2]])
        yield lambda: structure.dimensions(k)
        yield lambda: structure.wiring(k)
        if counting:
            yield lambda: structure.traces(k, *((3, 6 * size) if size > 4 else (1, 12)))
            yield lambda: structure.nilpotents(k, size)
        yield lambda: order.products(k)
        yield lambda: self._bounds(size)
        if size > 4 and any(k.goals[i].positive for i in self._rests):
            yield lambda: order.inverted(k, 4)
            yield lambda: self._bounds(size)
        yield lambda: order.roots(k, size)
        wide = size if size > (4 if structure.has_traces(k, self._stated) else 14) else 0
        yield lambda: ranks.ranks(k, wide, numbers if counting else None)
        yield lambda: self._bounds(size)
        yield lambda: Squares(k, size, list(self._rests.values())).vanish(counting)
        if size > 8 and any(
            k.goals[i].positive and any(m[2] for m in f.poly) for i, f in self._rests.items()
        ):
            yield lambda: order.below_traces(k)
            yield lambda: self._bounds(size)
        if size > 4:
            yield lambda: structure.cayley_hamilton(k, size)
        if plan.auxiliary:
            yield self._name_inverses

    def _within(self, work: int, job: Callable[[], object]) -> None:
        """Run a job on a share of the budget, so that it cannot starve the others."""
        problem = self.k.problem
        reserve = max(0, problem.work - work * self._effort)
        problem.work -= reserve
        try:
            job()
        except TooLarge:
            if not reserve:
                raise
        finally:
            problem.work += reserve

    def _bounds(self, size: int) -> None:
        k = self.k
        for i in list(self._rests):
            goal = k.goals[i]
            fresh = k.is_new("bound", i, size, k.system.version, len(k.bounds))
            if goal.positive and fresh and (step := order.semidefinite(k, goal.tensor, size)):
                self._reach(i, Known(goal.tensor, step, True))

    def _name_inverses(self) -> None:
        """Bring in the pseudo-inverses of the factors of what is inverted or under a root."""
        k = self.k
        rooted = [
            k.arrow(b.about[0], b.split) for b in k.problem.boxes if b.kind == "root" and b.legs
        ]
        for f in [*(f for f, _ in k.inverses()), *rooted][:3]:
            for _, w, _ in list(f.poly)[:2]:
                for v in dict.fromkeys([w[:1], w[-1:], w[:-1], w[1:]]) if len(w) > 1 else ():
                    source = k.alphabet.letters[v[0]].source
                    if len(k.definitions) < 6:
                        part = Arrow(word(v), source, k.alphabet.target(v, source))
                        k.define(k.tensor(part), len(source))

    def start(self) -> bool:
        """Whether the goals follow from the facts as they are written."""
        if self._done():
            return True
        structure.dimensions(self.k)
        structure.direct_sums(self.k)
        structure.wiring(self.k)
        if self._done(thorough=True):
            return True
        structure.data_relations(self.k)
        return self._complete(_FIRST)

    def run(self, plan: Round) -> bool:
        """One round. Its tactics are tried again for as long as they find something."""
        k = self.k
        if self._complete(plan):
            return True
        for _ in range(3):
            found = False
            for tactic in self._tactics(plan):
                before = len(k.known)
                self._within(8000 * plan.size, tactic)
                found |= len(k.known) > before
                if self._complete(plan) if len(k.known) > before else self._done():
                    return True
            if not found:
                break
        return self._done(thorough=True)

    def undecided_scalars(self, *, only_dimensions: bool) -> Iterator[Tensor]:
        """Dimensions and inverted scalars that stand in the way, and may or may not be zero."""
        k, problem = self.k, self.k.problem
        wires = [
            f.tensor.legs[ends[0]]
            for f in k.known
            if len(f.tensor.legs) > 2
            for ends, _ in k.bare_wires(f)
        ]
        found = [problem.dims[leg] for leg in wires]
        for known in k.known:
            common = set.intersection(*(set(pieces(*d)[1]) for d in known.tensor.terms))
            factors = [Tensor((), {d: 1}) for d in sorted(common) if not known.positive]
            found += [s for s in factors if s in problem.dims or not only_dimensions]
        if not only_dimensions:
            found += [
                problem.dims[f.tensor.legs[ends[0]]] for f in k.known for ends, _ in k.bare_wires(f)
            ]
            found += [b.about.of for b in problem.boxes if b.kind == "pinv" and not b.legs]
            for f, _ in k.inverses():
                if bool(f.source) != bool(f.target):
                    found.append(k.problem.square(k.tensor(f), 0, []))
        found = [
            s
            for s in found
            if not any(
                problem.boxes[b].kind == "pinv" and not own for d in s.terms for b, own in d[0]
            )
        ]
        return (s for s in dict.fromkeys(found) if not (is_number(s) or k.unit(s) or k.zero(s)))

    def survey(self) -> None:
        """Look further for a contradiction, or a space that has to be zero."""
        k = self.k
        for known in k.dimensions:
            k.add(known)
        for plan in ROUNDS[:2]:
            for _ in range(plan.rules):
                k.system.advance(plan.degree)
            structure.traces(k, 1, plan.size)
            structure.nilpotents(k, plan.size)
            ranks.ranks(k, 0, [])
            Squares(k, plan.size // 2, []).vanish(True)
            structure.dimensions(k)


class Search:
    """The search for one problem. `attempt` goes on from where the last call stopped."""

    def __init__(
        self, problem: Problem, work: int, lemmas: Sequence[Condition] = (), effort: int = 1
    ) -> None:
        self._work, self._effort = work * effort, effort
        self.problem = problem
        self._lemmas = lemmas
        self._definitions: list[Any] = []
        self._branches: dict[tuple[Tensor, ...], Branch] = {}
        self._rounds: dict[tuple[Tensor, ...], int] = {}
        self._splits: dict[tuple[Tensor, ...], Tensor] = {}
        self._solved: set[tuple[Tensor, ...]] = set()

    def _split(self, cases: tuple[Tensor, ...], *, only_dimensions: bool) -> None:
        branch = self._branches[cases]
        scalars = branch.undecided_scalars(only_dimensions=only_dimensions)
        if len(cases) < MAX_CASES and (s := next(scalars, None)):
            branch.k.define(s)
            self._splits[cases] = s

    def _solve(self, cases: tuple[Tensor, ...], rounds: int) -> bool:
        if cases not in self._branches:
            k = Knowledge(self.problem, self._definitions, self._lemmas)
            self._branches[cases] = Branch(k, cases, self._effort)
            if self._branches[cases].start():
                self._solved.add(cases)
            else:
                self._split(cases, only_dimensions=True)
        while cases not in self._solved and cases not in self._splits:
            done = self._rounds.get(cases, 0)
            if done >= rounds:
                return False
            self._rounds[cases] = done + 1
            if self._branches[cases].run(ROUNDS[done]):
                self._solved.add(cases)
            elif done == 1:
                self._split(cases, only_dimensions=False)
        return cases in self._solved or all(self._solve(c, rounds) for c in self._cases(cases))

    def _cases(self, cases: tuple[Tensor, ...]) -> list[tuple[Tensor, ...]]:
        s, problem = self._splits[cases], self.problem
        return [(*cases, s), (*cases, problem.then(s, problem.pinv(Morphism(s, 0)), 0) - number(1))]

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

    def attempt(self, rounds: int) -> Any:
        """A proof for the checker, if one is found within this many rounds."""
        stated = {fact[:2]: k for k, fact in enumerate(self.problem.facts)}
        if not self._branches and all(goal[:2] in stated for goal in self.problem.goals):
            goals = [stated[goal[:2]] for goal in self.problem.goals]
            return {"argument": {"steps": [], "goals": goals}, "definitions": []}
        self.problem.work = self._work
        try:
            if self._work > 0 and self._solve((), rounds):
                self.problem.work = MAX_WORK
                return {"argument": self._argument(()), "definitions": plain(self._definitions)}
        except TooLarge:
            self.problem.work = 0
        self._work = self.problem.work
        return None

    def findings(self, *, doubtful: bool = False) -> Findings:
        """What has been seen of the hypotheses. `doubtful` ones get some further work first."""
        root, problem = self._branches.get(()), self.problem
        problem.work = _SURVEY if doubtful else MAX_WORK // 100
        with suppress(TooLarge):
            root = root or Branch(Knowledge(problem, [], ()), ())
            if doubtful:
                root.survey()
        if root is None:
            return Findings(False, (), 0, self._work <= 0)
        problem.work = MAX_WORK
        reduce = root.k.system.reduce
        legs = [(i, leg) for i, leg in enumerate(problem.legs) if leg.dim != 0]
        empty = tuple(leg for i, leg in legs if not reduce(ONE, (i,)))
        impossible = any(type(leg.dim) is int or leg.dim.is_positive for leg in empty)
        rules = sum(branch.k.system.version for branch in self._branches.values())
        return Findings(impossible or not reduce(ONE, R), empty, rules, self._work <= 0)
