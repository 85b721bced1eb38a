"""A point of a proof: what is known there, and the points that one more assumption leads to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from copy import copy

from gelfand.core.written import arguments
from gelfand.proof.explain.book import sum_of_heads, the_book
from gelfand.proof.explain.calculation.chains import Calculator
from gelfand.proof.explain.facts import Fact, Role, together
from gelfand.proof.explain.knowledge.existence import declared, implied
from gelfand.proof.explain.knowledge.forward import Reasoner
from gelfand.proof.explain.reading import Name, Reader
from gelfand.proof.explain.syllabus import Syllabus
from gelfand.proof.explain.syntax import Formula, Kind, mask
from gelfand.proof.statements import relations
from gelfand.theory import maps, metrics, subspaces

WORK = 220_000  # matches and replacements, which take two or three seconds


class Context(Reasoner):
    """What follows at once from some hypotheses, with the goals that have been tried from them."""

    def __init__(
        self, laws: Syllabus, hypotheses: Sequence[Fact], subjects: Sequence[Formula]
    ) -> None:
        super().__init__(laws, [*subjects, *(fact.claim for fact in hypotheses)])
        self.proved: dict[Formula, tuple[int, int, Fact | None]] = {}
        """The depth and the effort with which each goal was tried here, and its shortest proof."""
        self._inner: dict[object, Context] = {}
        self.newest: Fact | None = None
        self.last_lemma: Fact | None = None
        self.outline: list[Formula] = []
        """Lemmas that are still to be proved. Their variables wait for general elements."""
        # What follows from the hypotheses is better not assumed, so they go first.
        for facts in (hypotheses, [*implied(self.written), *declared(self.written)]):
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
        key = (tuple(outline), subjects)
        if key not in self._inner:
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


def context_of(
    reader: Reader,
    hypotheses: Sequence[Fact],
    subjects: Sequence[Formula],
    before: int,
    outline: Sequence[Formula] = (),
    may_count: bool = True,
) -> Context:
    """What is known at the start, from the laws before some place."""
    vocabulary = sum_of_heads(*subjects, *outline, *(fact.claim for fact in hypotheses))
    if any(fact.claim.head is relations.invertible for fact in hypotheses):
        vocabulary |= mask(maps.inverse, Kind.RECIPROCAL)
    if vocabulary & mask(maps.dual_map):
        vocabulary |= mask(subspaces.annihilator)
    if any(f.head is metrics.inner and f.args[0].is_map for f in reader.written):
        vocabulary |= mask(maps.trace)
    names = {f.label.text for f in reader.written if isinstance(f.label, Name)}
    names |= {arguments(named)[1] for named in reader.names.values()}
    work = WORK if may_count else WORK / 2  # Without counting, it is a second attempt.
    laws = Syllabus(the_book(), before, vocabulary, work, names, may_count)
    context = Context(laws, hypotheses, subjects)
    context.outline = list(outline)
    return context
