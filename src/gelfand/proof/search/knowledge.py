"""One case of a search: its goals, its equations as rewriting rules, and its `Bound`s.

`zero` is how every tactic asks whether a tensor is known to vanish, and gets the proof.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from gelfand.proof.kernel.calculus import half
from gelfand.proof.kernel.diagrams import Diagram
from gelfand.proof.kernel.products import Morphism, cut
from gelfand.proof.kernel.tensors import Polynomial, number
from gelfand.proof.kernel.theory import Fact, is_number
from gelfand.proof.kernel.translation import Condition, Problem
from gelfand.proof.search.alphabet import ONE, Alphabet, Object, Poly, minus, times, word
from gelfand.proof.search.inferences import Inference, substitute
from gelfand.proof.search.rewriting import Equation, RuleUse, System, ratio
from gelfand.terms.nodes import Labels
from gelfand.terms.wiring import Partition, span


class Round(NamedTuple):
    """How hard the search tries. Most proofs are short, so it starts small and widens by rounds.

    A later round is greater in every part, so rounds compare by their order.
    """

    rules: int  # how many one completion may add: it need not end by itself
    degree: int  # of the critical pairs that it examines
    size: int  # scales how many maps a tactic tries, which costs about the square of it


OPENING = Round(rules=20, degree=6, size=0)
FIRST = Round(rules=50, degree=10, size=4)
SECOND = Round(rules=120, degree=14, size=8)
THIRD = Round(rules=200, degree=18, size=14)
LAST = Round(rules=300, degree=24, size=20)
ROUNDS = (FIRST, SECOND, THIRD, LAST)


class PolyMap(NamedTuple):
    """A polynomial with its type."""

    poly: Poly
    source: Object
    target: Object

    def then(self, g: PolyMap) -> PolyMap:
        """f ; g, as it stands."""
        return PolyMap(times(self.poly, g.poly), self.source, g.target)

    def complement(self, g: PolyMap) -> PolyMap:
        """1 − f ; g."""
        return PolyMap(minus(ONE, self.then(g).poly), self.source, self.source)


class Bound(NamedTuple):
    """A semidefinite map from `space` to itself."""

    tensor: Polynomial
    poly: Poly
    space: Object
    step: Inference


class Known(NamedTuple):
    """A tensor that is zero or semidefinite, as `step` shows."""

    tensor: Polynomial
    step: Inference
    positive: bool = False
    whiskered: bool = False  # its bare wires were put there by the search


def up_to_scale(p: Poly) -> Hashable:
    """The same for all non-zero rational multiples of a polynomial."""
    c = p[max(p)] if p else 1
    return frozenset((m, ratio(e, c)) for m, e in p.items())


class Knowledge:
    """The state of one branch of a search."""

    def __init__(
        self,
        problem: Problem,
        definitions: list[tuple[Polynomial, int]],
        lemmas: Sequence[Condition],
        cases: Sequence[Polynomial],
    ) -> None:
        self.problem, self.definitions, self.round = problem, definitions, OPENING
        # The problem's goals come first. The lemmas after them are tried too, and used if proved.
        self.sides, self.goals = list(problem.sides), list(problem.goals)
        for positive, left, right in lemmas:
            a, b = problem.value(left), problem.value(right)
            self.sides.append((a, b))
            self.goals.append(Fact(positive, a - b))
        self.alphabet = Alphabet(problem)
        self.system = System(self.alphabet)
        self.known: list[Known] = []
        self.written: list[Equation] = []  # the equations as they came, before any rewriting
        self.bounds: list[Bound] = []
        self.zeros: dict[Polynomial, Inference] = {}
        self._loaded = 0
        self._seen: set[Hashable] = set()
        self._dimensions: list[Known] = []  # that they are not negative: kept until it may matter
        goals = [self.arrow(g.tensor, half(g.tensor) if g.positive else None) for g in self.goals]
        self.open = dict(enumerate(goals))  # what the rules leave of each goal without a proof
        self.proofs: dict[int, Inference] = {}
        for depth, t in enumerate(cases):
            self.add_zero(t, Inference("case", [depth]))
        self._load()
        self.stated = [f.poly for group in (goals, self.written, self.bounds) for f in group]

    def close(self, i: int, step: Inference, *, positive: bool) -> None:
        """Record the proof of a goal. The others may use it."""
        self.proofs[i] = step
        del self.open[i]
        if self.open:
            self.add(Known(self.goals[i].tensor, step, positive))

    def has_traces(self, polys: Sequence[Poly]) -> bool:
        """Whether a trace or a dimension occurs in these polynomials."""
        letters, cycles = self.alphabet.letters, self.alphabet.cycles
        dims = {box for dim in self.problem.dims for box in dim.boxes()}
        return any(
            any(letters[w[0]].source for w in cycles[s])
            or (not cycles[s] and dims & self.alphabet.scalar(s).boxes())
            for s in (s for p in polys for *_, scalars in p for s in scalars)
        )

    def counts_dimensions(self) -> bool:
        """Traces bring in many scalars, so they are put off unless the statement has some."""
        return self.round >= THIRD or self.has_traces(self.stated)

    def use_dimensions(self) -> None:
        """Take in that no dimension is negative."""
        for known in self._dimensions:
            self.add(known)

    def is_new(self, *key: Hashable) -> bool:
        """Whether this is the first time that the key is shown."""
        new = key not in self._seen
        self._seen.add(key)
        return new

    def _load(self) -> None:
        """Take in the problem's unread facts, those of pseudo-inverses last."""
        facts = list(enumerate(self.problem.facts))[self._loaded :]
        self._loaded = len(self.problem.facts)
        facts.sort(key=lambda item: "pinv" in item[1].law)
        for k, fact in facts:
            known = Known(fact.tensor, Inference("fact", [k]), fact.positive)
            if fact.law == "sign" and fact.tensor in self.problem.dims:
                self._dimensions.append(known)
            else:
                self.add(known)

    def define(self, t: Polynomial, split: int = 0) -> None:
        """Bring in the pseudo-inverse of a map."""
        if (t, split) not in self.definitions:
            self.definitions.append((t, split))
        self.problem.pinv(Morphism(t, split))
        self._load()

    def add(self, known: Known, split: int | None = None) -> None:
        """Take in a fact."""
        t, step = known.tensor, known.step
        if not t.terms or not self.is_new("fact", t, known.positive, split):
            return
        self.known.append(known)
        if not known.positive:
            self.zeros.setdefault(t, step)
        if peeled := self.peeled(known):
            self.add(peeled)
        elif known.positive:
            self.bounds.append(Bound(t, self.alphabet.read(t, half(t)), t.legs[: half(t)], step))
            symmetric = Inference("symmetric", [step])
            self.add(Known(self.problem.asymmetry(t), symmetric, False, known.whiskered))
        else:
            equation = Equation(*self.arrow(t, split), step)
            self.written.append(equation)
            self.system.learn(equation)

    def add_zero(self, t: Polynomial, step: Inference, split: int | None = None) -> None:
        """Take in t = 0, as a map from its first `split` legs."""
        self.add(Known(t, step), split)

    def add_bound(self, t: Polynomial, step: Inference) -> None:
        """Take in t ≥ 0."""
        self.add(Known(t, step, positive=True))

    def bare_wires(self, known: Known) -> Iterator[tuple[Labels, Polynomial]]:
        """The ends of each wire that runs beside the rest of a fact, and that rest."""
        t, count = known.tensor, len(known.tensor.legs)
        _, output = next(iter(t.terms))
        for i, j in combinations(range(count), 2) if not known.whiskered else ():
            if output[i] == output[j] and (not known.positive or 2 * (j - i) == count):
                halves = cut(t, (i, j))
                if halves and halves[0] == self.problem.identity(t.legs[i : i + 1]):
                    yield (i, j), halves[1]

    def reciprocal(self, s: Polynomial) -> tuple[Polynomial, Inference] | None:
        """The inverse of a scalar that is known not to be zero, and the proof of that."""
        inverse = self.problem.inverses.get(Morphism(s, 0))
        step = inverse and self.zero(self.problem.then(s, inverse, 0) - number(1))
        return (inverse, step) if inverse and step else None

    def peeled(self, known: Known) -> Known | None:
        """t = 0 from t ⊗ 1 = 0, and likewise for ≥, where the wire's space is not zero."""
        for ends, rest in self.bare_wires(known):
            dim = self.problem.dims[known.tensor.legs[ends[0]]]
            nonzero = None if is_number(dim) else self.reciprocal(dim)
            if nonzero or is_number(dim):
                return Known(rest, Inference("peel", [known.step, ends, nonzero]), known.positive)
        return None

    def arrow(self, t: Polynomial, split: int | None = None) -> PolyMap:
        """A tensor as a typed polynomial."""
        split = self.alphabet.best_split(t) if split is None else split
        return PolyMap(self.alphabet.read(t, split), t.legs[:split], t.legs[split:])

    def path(self, w: str, source: Object | None = None) -> PolyMap:
        """A word as a typed polynomial. An empty one needs its source."""
        source = self.alphabet.letters[w[0]].source if source is None else source
        return PolyMap(word(w), source, self.alphabet.target(w, source))

    def tensor(self, f: PolyMap) -> Polynomial:
        """A typed polynomial as a tensor."""
        return self.alphabet.write(*f)

    def normal(self, f: PolyMap) -> PolyMap:
        """The same map, rewritten as far as it goes."""
        return f._replace(poly=self.system.normal(f.poly, f.source))

    def transposed(self, f: PolyMap) -> PolyMap:
        return PolyMap(self.alphabet.transpose(f.poly), f.target, f.source)

    def then(self, f: PolyMap, *others: PolyMap) -> PolyMap:
        """The composite, rewritten."""
        for g in others:
            self.problem.spend(len(f.poly) * len(g.poly) // 2)
            f = self.normal(f.then(g))
        return f

    def objects(self) -> list[Object]:
        """The objects that letters join, and those of the goals."""
        ends = [letter.source for letter in self.alphabet.letters.values()]
        for goal in self.goals:
            ends.append(goal.tensor.legs[: self.alphabet.best_split(goal.tensor)])
        return list(dict.fromkeys([*ends, *(bound.space for bound in self.bounds)]))

    def words(self, source: Object, count: int, length: int) -> list[PolyMap]:
        """The shortest words from an object that no rule rewrites."""
        found, letters = [""], list(self.alphabet.letters.items())
        for w in found:
            if len(found) >= count or len(w) >= length:
                break
            end = self.alphabet.target(w, source)
            for name, letter in letters:
                if letter.source == end and self.system.reduce(p := word(w + name), source) == p:
                    found.append(w + name)
        return [self.path(w, source) for w in found[:count]]

    def inverses(self) -> Iterator[tuple[PolyMap, PolyMap]]:
        """Each map that has a box for its inverse, with that inverse."""
        for k, box in enumerate(self.problem.boxes):
            if box.kind in ("pinv", "inverse"):
                f, g = box.about, self.problem.tensor_of(k)
                yield self.arrow(f.of, f.split), self.arrow(g, box.split)

    def rewrite(self, t: Polynomial, split: int | None = None) -> tuple[PolyMap, Inference]:
        """The normal form of a tensor, and the proof that the difference is zero."""
        f, uses = self.arrow(t, split), list[RuleUse]()
        rest = self.system.normal(f.poly, f.source, uses)
        step = self.system.derived({}, f.source, f.target, uses).step
        assert step is not None
        return f._replace(poly=rest), step

    def zero(self, t: Polynomial, split: int | None = None) -> Inference | None:
        """A proof that a tensor is zero by the rules so far."""
        rest, step = self.rewrite(t, split)
        if not rest.poly or t in self.zeros:
            return self.zeros[t] if rest.poly else step
        if len(t.legs) < 2 or all(letter.plain for letter in self.alphabet.letters.values()):
            return None
        left, step = self.rewrite_connected(t)
        return None if left.terms else step

    def rewrite_connected(self, t: Polynomial) -> tuple[Polynomial, Inference]:
        """Like `rewrite`, but on each connected part of each diagram by itself."""
        problem, uses = self.problem, list[tuple[Inference | None, Polynomial]]()
        pending, seen = list(t.terms), set[Diagram]()
        while pending:
            diagram = pending.pop()
            if diagram in seen or diagram not in t.terms:
                continue
            seen.add(diagram)
            for part, context in self._connected_parts(diagram, t.legs):
                rest, step = self.rewrite(part)
                change = part - self.tensor(rest)
                if change.terms:
                    context = context.times(t.terms[diagram])
                    uses.append((step, context))
                    change = problem.then(change, context, len(part.legs))
                    t -= change
                    pending += change.terms
                    break
        return t, substitute(t.legs, uses)

    def _connected_parts(
        self, diagram: Diagram, legs: Labels
    ) -> Iterator[tuple[Polynomial, Polynomial]]:
        """Each connected part with the scalars, and the context that makes it the diagram."""
        (factors, output), joined = diagram, Partition()
        for _, labels in factors:
            joined.join(*labels)
        roots = [joined.find(k) for k in output]
        fresh = 1 + max([*output, *(k for _, labels in factors for k in labels)])
        for root in dict.fromkeys(roots):
            own = [k for k, r in enumerate(roots) if r == root]
            others = {r for r in roots if r != root}
            far = tuple(f for f in factors if f[1] and joined.find(f[1][0]) in others)
            near = tuple(f for f in factors if f not in far)
            own_legs, holes = tuple(legs[k] for k in own), span(fresh, len(own))
            ends = tuple(holes[own.index(k)] if k in own else i for k, i in enumerate(output))
            yield (
                self.problem.single((near, tuple(output[k] for k in own)), own_legs),
                self.problem.single((far, holes + ends), own_legs + legs),
            )
