"""Tactics that compute in components: along direct sums, data and small dimensions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction

from gelfand.errors import TooLarge
from gelfand.proof.kernel.components import Expansion
from gelfand.proof.kernel.tensors import Polynomial, combination
from gelfand.proof.search.alphabet import ONE, Letter, times, total, word
from gelfand.proof.search.inferences import Inference, substitute
from gelfand.proof.search.knowledge import Knowledge
from gelfand.terms.legs import Union
from gelfand.terms.nodes import Labels

_WORK = 150_000  # on one expansion: well within what the checker allows it
_SMALL = 6  # the largest dimension to expand: a word of k maps has dimᵏ⁺¹ terms
_MAX_SUMMANDS = 16  # n injections bring n² relations
_MAX_DATA = 12  # and n letters of data n² words
_MAX_CAYLEY_HAMILTON = 3  # the dimension up to which the polynomial is quick to expand


@contextmanager
def _expansion(k: Knowledge, legs: Sequence[int]) -> Iterator[Expansion]:
    """An expansion that may run out of work. Half is charged, to leave some for rewriting."""
    expansion = Expansion(k.problem, legs, min(_WORK, k.problem.work))
    with suppress(TooLarge):
        yield expansion
    k.problem.spend(expansion.spent // 2)


def _direct_sums(k: Knowledge) -> list[int]:
    return [i for i, leg in enumerate(k.problem.legs) if isinstance(leg, Union)]


def _by_components(k: Knowledge, t: Polynomial) -> Inference | None:
    """A proof that t = 0: along the legs whose summands it mentions, then along all small ones."""
    problem, boxes = k.problem, [k.problem.boxes[box] for box in t.boxes()]
    mentioned = {leg for box in boxes if box.kind == "data" for leg in box.legs}
    mentioned |= {box.legs[-1] for box in boxes if box.kind == "injection"}
    small = [i for i, leg in enumerate(problem.legs) if type(leg.dim) is int and leg.dim <= _SMALL]
    split = {*mentioned, *_direct_sums(k)}
    has_functions = any(b.kind == "scalar" and not b.about.is_Symbol for b in problem.boxes)
    for choice in (split if mentioned else set(), split.union(small)):
        legs = tuple(sorted(choice))
        if (legs or has_functions) and k.is_new("components", t, legs):
            with _expansion(k, legs) as expansion:
                if expansion.vanishes(t):
                    return Inference("compute", [t, legs])
    return None


def by_rules_and_components(k: Knowledge, t: Polynomial) -> Inference | None:
    """A proof that a tensor, or what the rules leave of it, is zero entry by entry."""
    rest, step = k.rewrite(t)
    options = [(t, substitute(t.legs, [])), (k.tensor(rest), step)]
    if len(t.legs) > 2:
        options.append(k.rewrite_connected(t))
    for left, first in options:
        if last := _by_components(k, left):
            if left is t:
                return last
            return substitute(t.legs, [(s, k.problem.identity(t.legs)) for s in (first, last)])
    return None


def resolve_direct_sums(k: Knowledge) -> None:
    """Σ ιₖ ιₖᵀ = 1, for each direct sum whose summands are mentioned."""
    problem = k.problem
    boxes = {box for fact in (*problem.facts, *problem.goals) for box in fact.tensor.boxes()}
    mentioned = sorted(boxes & problem.injections.keys())
    for leg in dict.fromkeys(problem.boxes[box].legs[-1] for box in mentioned):
        injections = problem.summands(leg)
        if injections and len(injections) <= _MAX_SUMMANDS:
            projections = [problem.transpose(t, len(t.legs) - 1) for t in injections]
            whole = combination([(1, problem.square(t, 1, [])) for t in projections], (leg, leg))
            t = whole - problem.identity((leg,))
            k.add_zero(t, Inference("compute", [t, [leg]]), 1)


def cayley_hamilton(k: Knowledge) -> None:
    """Each short word on a space of small dimension satisfies its characteristic polynomial."""
    for space in k.objects():
        dim = k.problem.legs[space[0]].dim if len(space) == 1 else None
        if type(dim) is not int or dim > _MAX_CAYLEY_HAMILTON:
            continue
        for f in (f for f in k.words(space, k.round.size, 2)[1:] if f.target == space):
            p = ONE  # by the recurrence of Faddeev and LeVerrier
            for n in range(1, dim + 1):
                p = times(f.poly, p)
                p = total([(1, p), (Fraction(-1, n), k.alphabet.close(p, space))])
            t = k.tensor(f._replace(poly=p))
            if not k.zero(t, 1) and (step := _by_components(k, t)):
                k.add_zero(t, step, 1)


def relate_data(k: Knowledge) -> None:
    """Find the linear relations among the words of up to two letters of small data."""
    letters = k.alphabet.letters

    def is_data(letter: Letter) -> bool:
        boxes = [k.problem.boxes[box] for box in letter.tensor.boxes()]
        return bool(boxes) and all(b.kind == "data" and b.about[1] is not None for b in boxes)

    names = [name for name, letter in letters.items() if is_data(letter)][:_MAX_DATA]
    words = [("", space) for space in dict.fromkeys(letters[a].source for a in names)]
    words += [(w, letters[w[0]].source) for w in (*names, *k.alphabet.composites(names))]
    legs = sorted({leg for a in names for leg in letters[a].tensor.legs}) + _direct_sums(k)
    bases: dict[tuple[Labels, int], list[tuple[Polynomial, Polynomial]]] = {}
    with _expansion(k, legs) as expansion:
        for w, source in words:
            if k.system.reduce(word(w), source) == word(w):
                t = k.tensor(k.path(w, source))
                basis = bases.setdefault((t.legs, len(source)), [])
                if relation := _dependence(t, expansion.expand(t), basis):
                    k.add_zero(relation, Inference("compute", [relation, legs]), len(source))


def _dependence(
    t: Polynomial, entries: Polynomial, basis: list[tuple[Polynomial, Polynomial]]
) -> Polynomial | None:
    """One step of elimination: a combination with no entries, or None and a longer basis."""
    for earlier, theirs in basis:
        pivot = max(theirs.terms)
        c = Fraction(entries.terms.get(pivot, 0)) / theirs.terms[pivot]
        t, entries = t - earlier.times(c), entries - theirs.times(c)
    if not entries.terms:
        return t
    basis.append((t, entries))
    return None
