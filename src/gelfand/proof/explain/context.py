"""What is known at some point of a proof, with all that the laws make of it at once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import count, takewhile

from gelfand.core import scalars
from gelfand.core.constructors import DirectSum, Hom
from gelfand.core.elements import identity
from gelfand.linear import spectral
from gelfand.proof.explain.book import ARITHMETIC, BLOCKS, SPECIAL, Clause, sum_of_heads
from gelfand.proof.explain.chains import MIRRORS, Calculator
from gelfand.proof.explain.facts import (
    TIDYING,
    Fact,
    Link,
    Role,
    at_most,
    equal,
    is_evident,
    meaning,
    member,
    readings,
    together,
)
from gelfand.proof.explain.matching import Binding, applications, match, variables
from gelfand.proof.explain.reading import Name, is_euclidean
from gelfand.proof.explain.rewriting import Rewriter
from gelfand.proof.explain.syllabus import Syllabus
from gelfand.proof.explain.syntax import (
    REALS,
    Formula,
    Head,
    Kind,
    adjoint,
    applied,
    composite,
    dual,
    element,
    letters,
    made,
    mask,
    parts,
    replaced,
    terms,
    top,
    total,
    zero,
)
from gelfand.proof.statements import relations
from gelfand.theory import maps, metrics, projections, subspaces

_BELOW = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SHORT = 22  # the weight of five letters
_ROUNDS = 3  # of drawing conclusions
_FORESIGHT = 2  # laws in a row; a person sees no further without a goal in mind


class Context:
    """Facts by their claims, the things that the problem speaks of, and a calculator for them."""

    def __init__(
        self, laws: Syllabus, hypotheses: Sequence[Fact], subjects: Sequence[Formula]
    ) -> None:
        self.laws = laws
        self.known: dict[Formula, Fact] = {}
        self.subjects: dict[Formula, None] = {}
        self.calculator = Calculator(Rewriter(laws, self))
        self.proved: dict[Formula, tuple[int, int, Fact | None]] = {}
        """How hard each goal was tried here, and its shortest proof."""
        self._by_relation: dict[Head, list[Formula]] = defaultdict(list)
        self._stated: dict[Head, list[Formula]] = defaultdict(list)
        self._met: set[Formula] = set()  # the subjects that the laws have been asked about
        self._unread: list[tuple[Formula, Fact]] = []
        self._tried: dict[Clause, tuple[int, ...]] = {}
        self._distances: dict[Fact, int] = {}  # how many laws lead to a conclusion
        self._inner: dict[object, Context] = {}
        self.newest: Fact | None = None
        self.last_lemma: Fact | None = None
        self.outline: list[Formula] = []
        """Lemmas that are still to be proved. Their variables wait for general elements."""
        self._mention(*subjects, *(fact.claim for fact in hypotheses))
        self.written = dict(self.subjects)
        # What follows from the hypotheses is better not assumed, so they go first.
        for facts in (hypotheses, [*implied(self.written), *_declared(self.written)]):
            for fact in facts:
                self.learn(fact)
            if facts or not self._met:
                self._saturate()

    def assuming(self, fact: Fact, *subjects: Formula) -> Context:
        """A context with one more assumption, its `newest`. Each is made only once."""
        key = (fact.claim, fact.new, fact.role, subjects)
        if key not in self._inner:
            self._inner[key] = self._extended(fact, subjects)
        return self._inner[key]

    def following(self, outline: Sequence[Formula], *subjects: Formula) -> Context:
        """The same context with another outline, and more things to speak of."""
        if (key := (tuple(outline), subjects)) not in self._inner:
            self._inner[key] = self._extended(Fact(together(), Role.SILENT), subjects)
            self._inner[key].outline = list(outline)
        return self._inner[key]

    def _extended(self, fact: Fact, subjects: Sequence[Formula]) -> Context:
        inner = copy(self)
        inner._inner, inner.newest = {}, fact
        inner.last_lemma = fact if fact.is_suggested else self.last_lemma
        inner.known, inner.subjects, inner.proved = dict(self.known), dict(self.subjects), {}
        inner._by_relation = defaultdict(list, {h: list(c) for h, c in self._by_relation.items()})
        inner._stated = defaultdict(list, {h: list(c) for h, c in self._stated.items()})
        inner._met, inner._unread, inner._tried = set(self._met), [], dict(self._tried)
        inner.calculator = Calculator(self.calculator.rewriter.copy(inner))
        inner._mention(fact.claim, *fact.new, *subjects)
        inner.learn(fact)
        inner._saturate()
        return inner

    def recalled(self, claim: Formula) -> Fact | None:
        """The fact, if it is known or is seen at a glance."""
        if is_evident(claim):
            return Fact(claim, Role.SILENT)
        is_value = claim.head is relations.lies_in and claim.args[1].head is subspaces.image
        return (self._as_a_value(*claim.args) if is_value else None) or self.known.get(claim)

    def _as_a_value(self, v: Formula, S: Formula) -> Fact | None:
        """f(u) ∈ Im f, or f(u) ∈ f(T) for some u ∈ T."""
        law = "apply_mem_image" if S.args[1:] else "mem_image"
        for f, u in applications(v) if v.head is maps.apply and self.laws.has(law) else ():
            if f is S.args[0] and not S.args[1:]:
                return Fact(member(v, S), Role.SILENT, law=law)
            if f is S.args[0] and (inside := self.recalled(member(u, S.args[1]))):
                return Fact(member(v, S), reasons=(inside,), law=law)
        return None

    def _mention(self, *formulas: Formula) -> None:
        for f in parts(*formulas):
            values = [x for _, x in applications(f)] if f.head is maps.apply else []
            self.subjects.update(dict.fromkeys([*values, f]))

    def fresh(self, space: Formula, taken: Iterable[Formula] = ()) -> Formula:
        """A new symbol, with a letter that suits its space."""
        used = {f.label.text for f in parts(*self.subjects, *taken) if isinstance(f.label, Name)}
        used |= self.laws.names
        is_map = space.head is Hom
        letters = "φψχ" if is_map and space.args[1] is REALS else "hklm" if is_map else "vuwzst"
        names = (letter + str(k or "").translate(_BELOW) for k in count() for letter in letters)
        return made(Kind.LEAF, type=space, label=Name(next(n for n in names if n not in used)))

    def existence(self, f: Formula) -> list[Fact] | None:
        """Why the inverses and roots in a formula exist, or None if one is not known to. What the
        statement writes needs no reason."""
        reasons: list[Fact] = []
        for part in parts(f) if f.heads & _ASSUMING else ():
            if mask(part.head) & _ASSUMING and part not in self.written:
                if part.head in (maps.inverse, Kind.RECIPROCAL):
                    found = self._invertibility(part.args[0])
                else:
                    sign = self.known.get(at_most(zero(part.args[0].space), part.args[0]))
                    found = [sign] if sign else None
                if found is None:
                    return None
                reasons += [fact for fact in found if fact.role is not Role.IMPLIED]
        return reasons

    def _invertibility(self, f: Formula) -> list[Fact] | None:
        """The facts that make a map invertible: its own, or those of its factors."""
        if fact := self.known.get(made(relations.invertible, (f,))):
            return [fact]
        if f.head in (identity, maps.inverse):
            return []
        ways = [f.args] * (f.head in (metrics.adjoint, maps.dual_map, Kind.PRODUCT))
        if f.head is maps.compose:
            ways = [(composite(*f.args[:k]), composite(*f.args[k:])) for k in range(1, len(f.args))]
        for factors in ways:
            found = list(takewhile(lambda x: x is not None, map(self._invertibility, factors)))
            if len(found) == len(factors):
                return [fact for facts in found for fact in facts or ()]
        return None

    def learn(self, fact: Fact, claim: Formula | None = None) -> None:
        """Take in a fact, or one of the claims that it is short for."""
        claim = claim or fact.claim
        if fact.is_suggested:
            self.known.pop(claim, None)
        if claim in self.known or is_evident(claim):
            return
        for reading in readings(claim):
            if self.known.setdefault(reading, fact) is fact:
                self._by_relation[reading.head].append(reading)
                self._stated[reading.head] += [reading] * (fact.role is not Role.SILENT)
        for part in meaning(claim) or ():
            self.learn(fact, part)
        if claim.head is relations.positive_semidefinite and claim.args[0].is_map:
            self.learn(Fact(made(relations.self_adjoint, claim.args), Role.SILENT, (fact,)))
        if claim.head is relations.Eq and (claim.args[0].is_subspace or not meaning(claim)):
            self.calculator.rewriter.learn(claim.args[0], claim.args[1], fact)
            self._unread.append((claim, fact))
            for ordered in (
                (claim.args, claim.args[::-1])
                if claim.args[0].type is REALS and fact.role is not Role.SILENT
                else ()
            ):
                self.learn(fact, at_most(*ordered))
        elif claim.head is relations.lies_in:
            self._choose(fact, *claim.args)

    def _choose(self, fact: Fact, v: Formula, S: Formula) -> None:
        """Name what makes v a member of an image or a sum, unless it was written that way."""
        is_hidden = S.head is subspaces.image and (S.args[1:] or not is_value_of(v, S.args[0]))
        is_new = fact.is_stated and fact.start is not member(v, S) and not fact.pieces
        is_split = fact.law == "mem_sup" or any(member(v, T) in self.known for T in S.args)
        if is_new and (is_hidden or (S.head is subspaces.subspace_sum and not is_split)):
            element, claims, new = self.general(S, v)
            self._mention(*new)
            self.learn(Fact(together(equal(v, element), *claims), Role.CHOICE, (fact,), new=new))

    def general(
        self, S: Formula, *taken: Formula
    ) -> tuple[Formula, list[Formula], tuple[Formula, ...]]:
        """A general element of a subspace, what is assumed of its parts, and its new symbols."""
        match S.head, S.args:
            case subspaces.image, (f, *source):
                v, claims, new = self.general(source[0] if source else top(f.domain), *taken)
                return applied(f, v), claims, new
            case subspaces.subspace_sum, (first, second):
                u, of_u, new = self.general(first, *taken)
                v, of_v, more = self.general(second, *taken, *new)
                return total([(u, 1), (v, 1)], S.space), of_u + of_v, new + more
            case subspaces.intersection, both if images := [
                T for T in both if T.head is subspaces.image
            ]:
                v, claims, new = self.general(images[0], *taken)
                return v, claims + [member(v, T) for T in both if T is not images[0]], new
        is_split = S.space.head is DirectSum and sum_of_heads(*self.written) & BLOCKS
        v, new = self.symbols(S.space, taken, is_split=bool(is_split))
        return v, [member(v, S)] * (S.head is not subspaces.whole), new

    def symbols(
        self, space: Formula, taken: Iterable[Formula] = (), *, is_split: bool
    ) -> tuple[Formula, tuple[Formula, ...]]:
        """A new symbol, or one for each part of a sum or a product; and the element they make."""
        new: list[Formula] = []
        for part in space.args if is_split else [space]:
            new.append(self.fresh(part, [*taken, *new]))
        return element(space, *new) if is_split else new[0], tuple(new)

    def matches(self, pattern: Formula, bound: Binding) -> Iterator[tuple[Binding, Fact]]:
        """The known facts that are instances of a premise. With nothing to go by, it must be one
        that was stated, and not a mere instance of a law."""
        needed = sum_of_heads(pattern) & ~ARITHMETIC
        is_anchored = not variables(pattern).isdisjoint(f for f in bound if f.type)
        for claim in list(
            (
                self._by_relation
                if is_anchored or pattern.head is relations.included
                else self._stated
            )[pattern.head]
        ):
            if not needed & ~claim.heads:
                self.laws.spend()
                yield from ((found, self.known[claim]) for found in match(pattern, claim, bound))

    def _saturate(self) -> None:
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
            if (
                fact.is_stated
                and claim.args[0].is_map
                and claim.args[0].codomain is not REALS
                and not _is_symmetry(claim)
            ):
                if is_euclidean(claim.args[0].space):
                    self._learn_tidied(fact, list(map(adjoint, claim.args)), is_mirror=True)
                elif self.laws.vocabulary & mask(maps.dual_map):
                    self._learn_tidied(fact, list(map(dual, claim.args)), is_mirror=True)
        self._unread.clear()
        self.calculator = Calculator(self.calculator.rewriter.copy(self))

    def _conclude(self, clause: Clause, subjects: Iterable[Formula]) -> None:
        """Learn what a law says, if there is anything new for it to use."""
        usable = [len(self._by_relation[premise.head]) for premise in clause.premises]
        if self._tried.get(clause) != (state := (*usable, len(self.subjects))):
            self._tried[clause] = state
            for fact in list(self.instances(clause, subjects)):
                distance = 1 + max((self._distances.get(r, 0) for r in fact.reasons), default=-1)
                if distance <= _FORESIGHT:
                    self._distances[fact] = distance
                    self.learn(fact)
                    self._mention(*(f for f in parts(fact.claim) if _is_notable(f)))

    def _read_equations(self) -> list[tuple[Formula, Fact]]:
        """The new equations between vectors, each of which also counts multiplied out."""
        new = [(claim, fact) for claim, fact in self._unread if not claim.args[0].is_subspace]
        for claim, fact in new:
            self._learn_tidied(fact, claim.args, is_mirror=False)
        self._unread = []
        return new

    def _learn_tidied(self, fact: Fact, sides: Sequence[Formula], is_mirror: bool) -> None:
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

    def instances(
        self, clause: Clause, subjects: Iterable[Formula], growth: float = 0
    ) -> Iterator[Fact]:
        """What a law says about these things, with no subspace or map heavier than it met."""
        for bound, premises, met in self._bindings(clause, subjects):
            self.laws.spend(2)
            fact = clause.at(bound, premises)
            new = [f for f in parts(fact.claim) if f not in self.subjects and _is_notable(f)]
            is_near = clause.is_about_dimensions or _speaks_of(fact.claim, self.subjects, met)
            is_near &= bool(growth) or not any(f.heads & _PROLIFIC for f in new)
            if is_near and all(f.weight <= met + growth for f in new):
                yield from self.justified(fact)

    def justified(self, fact: Fact, *unseen: Formula) -> Iterator[Fact]:
        """A step, citing also why what it writes exists; or nothing, if that is not known."""
        if (reasons := self.existence(together(fact.claim, *unseen))) is not None:
            more = [r for r in dict.fromkeys(reasons) if r not in fact.reasons]
            yield replace(fact, reasons=(*fact.reasons, *more)) if more else fact

    def _bindings(
        self, clause: Clause, subjects: Iterable[Formula]
    ) -> Iterator[tuple[Binding, list[Fact], float]]:
        free = clause.variables - variables(together(*clause.premises))
        vectors = [v for v in free if v.type]
        if (
            clause.premises
            and len(vectors) < 2
            and not any(v.is_map or v.is_subspace or v.type is REALS for v in vectors)
        ):
            for bound, facts in self.satisfied(clause.premises, {}):
                if any(fact.role is not Role.SILENT for fact in facts):
                    # A vector that no premise mentions is each symbol in turn.
                    symbols = [f for f in self.subjects if f.head is Kind.LEAF]
                    wholes = [b for v in vectors for f in symbols for b in match(v, f, bound)]
                    yield from (
                        (b, facts, 0)
                        for b in (wholes if vectors else [bound])
                        if clause.variables <= b.keys()
                    )
        for trigger in clause.triggers:
            for f in [f for f in subjects if f.head is trigger.head]:
                self.laws.spend()
                for start in match(trigger, f, {}):
                    for bound, facts in self.satisfied(
                        clause.premises, start, trigger.head in SPECIAL
                    ):
                        # What a let assumes suggests no new subspace.
                        is_local = any(g.role is Role.LET for fact in facts for g in fact.proof)
                        if clause.variables <= bound.keys():
                            yield bound, facts, 0 if is_local and f.is_subspace else f.weight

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
            fact = (
                self.recalled(claim) if claim.head is relations.lies_in else self.known.get(claim)
            )
            if fact is None and may_calculate and claim.head is relations.self_adjoint:
                fact = self.calculator.chain(adjoint(claim.args[0]), claim.args[0], 0)
            first = [(bound, fact)] if fact else []
        else:
            first = self.matches(premises[0], bound)
        for found, fact in first:
            for whole, facts in self.satisfied(premises[1:], found, may_calculate):
                yield whole, [fact, *facts]


_PROLIFIC = mask(metrics.pinv, projections.projection)  # Each new one sets off their laws again.
_ASSUMING = mask(*SPECIAL) & ~_PROLIFIC


def _balanced(a: Formula, b: Formula) -> Formula:
    """a = b, but u = v for u − v = 0."""
    negative = [(term, -c) for term, c in terms(a).items() if c < 0]
    if b.is_zero and len(negative) == 1 and len(terms(a)) == 2:
        return equal(total([(a, 1), *negative], a.space), total(negative, a.space))
    return equal(a, b)


def _is_notable(f: Formula) -> bool:
    return f.is_subspace or f.head in SPECIAL


def _speaks_of(claim: Formula, subjects: dict[Formula, None], met: float) -> bool:
    """Whether a claim is about things that the problem has, or not much more than it met."""
    if claim.head is relations.Eq:
        return all(f in subjects or f.weight <= max(4 * met, _SHORT) for f in claim.args)
    bare = [f.args[0] if mask(f.head) & MIRRORS and not f.args[0].args else f for f in claim.args]
    slack = 3 * met if claim.head in (relations.self_adjoint, relations.lies_in) else met
    return all(f in subjects or f.weight <= slack or f.is_zero or f.is_subspace for f in bare)


def _is_symmetry(claim: Formula) -> bool:
    return claim.args[0].head is metrics.adjoint and claim.args[0].args[0] is claim.args[1]


def is_value_of(v: Formula, f: Formula) -> bool:
    """Whether v is written as a value of f."""
    return v.head is maps.apply and letters(v.args[0])[: len(letters(f))] == letters(f)


def implied(subjects: Iterable[Formula]) -> Iterator[Fact]:
    """What writing an inverse or a root assumes."""
    for f in subjects:
        if f.head in (maps.inverse, Kind.RECIPROCAL):
            yield Fact(made(relations.invertible, f.args), Role.IMPLIED)
        elif f.head in (spectral.sqrt, spectral.pinv_sqrt, scalars.root) and len(f.args) == 1:
            yield Fact(made(relations.positive_semidefinite, f.args), Role.IMPLIED)


def _declared(subjects: Iterable[Formula]) -> Iterator[Fact]:
    """The signs of SymPy's symbols."""
    for f in subjects:
        if getattr(f.label, "is_Symbol", False) and getattr(f.label, "is_positive", False):
            yield Fact(made(relations.Lt, (zero(REALS), f)), Role.IMPLIED)
