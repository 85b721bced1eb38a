"""Calculations as they are shown: chains of = and ⊆, with no step too many and none too few."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from gelfand.proof.explain.facts import Fact, Link, Role, equal, readings
from gelfand.proof.explain.layout.naming import Names
from gelfand.proof.explain.syntax import Formula
from gelfand.proof.statements import relations

_LONG = (6, 8)  # steps, beyond which neighbours with one reason, or with two, are made at once


class Step(NamedTuple):
    """From a formula to the next, by some reasons and by the definitions of some names."""

    start: Formula
    reasons: tuple[Fact, ...] = ()
    definitions: Sequence[Formula] = ()
    replaced: Sequence[Formula] = ()  # the candidates for what it replaces
    is_inclusion: bool = False

    def then(self, other: Step) -> Step:
        """Both at once."""
        return self._replace(
            reasons=self.reasons + other.reasons,
            definitions=[*self.definitions, *other.definitions],
            is_inclusion=self.is_inclusion or other.is_inclusion,
        )


def as_calculation(fact: Fact, uses: Counter[Fact]) -> Fact:
    """Two inclusions in a row are a chain. A step that only repeats a fact, which nothing else
    uses, gives way to the steps of that fact."""
    is_chain = fact.claim.head is relations.included and len(fact.reasons) == 2
    is_chain &= not any(reason.closes for reason in fact.reasons)
    if fact.law == "le_trans" and is_chain:
        start, end = fact.claim.args
        first = next(r for r in fact.reasons if start in r.claim.args)
        middle = next(S for S in first.claim.args if S is not start)
        rest = tuple(r for r in fact.reasons if r is not first)
        if middle is not end:
            fact = replace(fact, start=start, chain=(Link(middle, (first,)), Link(end, rest)))
    chain: list[Link] = []
    for pair in zip(fact.formulas, fact.chain, strict=False):
        for link in _spliced(*pair, uses):
            met = [fact.formulas[0], *(earlier.result for earlier in chain)]
            if link.result in met and link.result is not fact.formulas[-1]:
                del chain[met.index(link.result) :]  # It has come back to where it was.
            else:
                chain.append(link)
    return replace(fact, chain=tuple(chain))


def _spliced(before: Formula, link: Link, uses: Counter[Fact]) -> Iterator[Link]:
    only = as_calculation(link.reasons[0], uses)
    is_repeated = only.claim.args in ((before, link.result), (link.result, before))
    is_alone = not link.reasons[1:] and uses[link.reasons[0]] == 1
    if not (is_repeated and is_alone) or only.role is not Role.STEP or only.closes:
        yield link
    elif only.chain:
        formulas, reasons = only.formulas, [own.reasons for own in only.chain]
        if formulas[0] is not before:
            formulas, reasons = formulas[::-1], reasons[::-1]
        yield from map(Link, formulas[1:], reasons)
    else:
        yield Link(link.result, (replace(only, role=Role.SILENT),)) if only.law else link


def steps(fact: Fact, names: Names) -> list[Step]:
    """Those of a chain. A name is spelled out before a step that looks inside it."""
    found: list[Step] = []
    before, is_spelled = fact.formulas[0], False
    is_inclusion = fact.claim.head is relations.included
    links = fact.chain if is_inclusion else _condensed(list(fact.chain))
    for link in links:
        if not is_spelled and _looks_inside(before, link, names):
            is_spelled = True
            if inside := names.within(before):
                found.append(Step(names.folded(before), definitions=inside))
        lost = [named for named in names.within(before) if named not in names.within(link.result)]
        start = before if is_spelled else names.folded(before)
        definitions = lost if link.is_routine and not is_spelled else []
        grows = is_inclusion and any(_is_an_inclusion(why, before, link) for why in link.reasons)
        found.append(Step(start, link.reasons, definitions, link.replaces(before), grows))
        before = link.result
    if is_spelled and names.within(before):
        found.append(Step(before, definitions=names.within(before)))
    return found


def _is_an_inclusion(reason: Fact, before: Formula, link: Link) -> bool:
    is_equation = reason.claim in readings(equal(before, link.result))
    return not is_equation and any(S.is_subspace for S in reason.claim.args)


def _looks_inside(before: Formula, link: Link, names: Names) -> bool:
    old, new = (Counter(names.within(f)) for f in (before, link.result))
    spoken_of = {named for fact in link.reasons for named in names.within(fact.claim)}
    return not link.is_routine and not spoken_of.issuperset((old - new) | (new - old))


def _condensed(links: list[Link]) -> list[Link]:
    """A long calculation without its heaviest rows. A name is replaced everywhere at once."""
    links = [a for a, b in pairwise(links) if a.names != b.names or not _renames(a)] + links[-1:]
    for most, longest in enumerate(_LONG, 1):
        while len(links) > longest:
            joined = [Link(b.result, a.reasons + b.reasons) for a, b in pairwise(links)]
            options = [
                k
                for k, link in enumerate(joined)
                if _count_reasons(link) <= most or links[k].names == links[k + 1].names
            ]
            if not options:
                break
            k = max(options, key=lambda k: links[k].result.weight)
            links[k : k + 2] = [joined[k]]
    return links


def _renames(link: Link) -> bool:
    return all(reason.role is Role.CHOICE and not reason.reasons for reason in link.reasons)


def _count_reasons(link: Link) -> int:
    """Linearity is one reason, in whichever operations."""
    return len({"linear" if isinstance(n, str) and "linear" in n else n for n in link.names})
