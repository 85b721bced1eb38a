"""Chains of equalities, found by simplifying the difference of the two sides term by term."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby

from gelfand.proof.explain.calculation.forms import Move, meeting
from gelfand.proof.explain.calculation.simplifying import (
    LONGEST,
    MIRRORS,
    REACHES,
    Simplifier,
    end_of,
)
from gelfand.proof.explain.facts import TIDYING, Fact, Link, equal
from gelfand.proof.explain.syntax import (
    Formula,
    Kind,
    difference,
    mask,
    parts,
    replaced,
    terms,
    total,
)
from gelfand.proof.statements import relations
from gelfand.theory import maps

_WIDE = 120  # the weight of a formula that counts as two lines


class Calculator(Simplifier):
    """What can be calculated from some equations."""

    def chain(self, left: Formula, right: Formula, effort: int) -> Fact | None:
        """left = right, as one calculation."""
        rows = min(filter(None, self._attempts(left, right, effort)), key=_length, default=None)
        if rows is None:
            return None
        return Fact(equal(left, right), start=rows[0].result, chain=tuple(rows[1:]))

    def _attempts(self, left: Formula, right: Formula, effort: int) -> list[list[Link] | None]:
        """The rows of each calculation that is worth trying, or None where it fails."""
        folded = self._folded(left, right)
        if left.is_subspace:
            return [folded or self._met(left, right, effort)]
        if folded and len(folded) <= 2:  # One step cannot be bettered.
            return [folded]
        if blocks := self._after(self.evaluated, left, right, effort):
            return [blocks]
        found = [folded, self._multiplied_out(left, right, effort)]
        found.append(self._after(self._substituted, left, right, effort))
        if _has_brackets(left, right):
            found.append(self._met(left, right, min(effort, 2)))
        return found if any(found) else [self._after(self._unfolded, left, right, effort)]

    def _folded(self, left: Formula, right: Formula) -> list[Link] | None:
        """A calculation in which both sides shrink to one formula."""
        down, up = self.shrunk(left), self.shrunk(right)
        return _joined(left, down, right, up) if end_of(left, down) is end_of(right, up) else None

    def _unfolded(self, f: Formula) -> list[Link]:
        """The definitions in a formula, written out."""
        definitions = self.rewriter.laws.book.unfolding
        chain: list[Link] = []
        while len(chain) < LONGEST:
            longer = [link for link in self.rewriter.moves(f) if link.result.weight > f.weight]
            defining = [link for link in longer if link.reasons[0].law in definitions]
            if not defining:
                break
            chain.append(defining[0])
            f = defining[0].result
        return chain

    def _substituted(self, f: Formula) -> list[Link]:
        """The formula with what a hypothesis says that a symbol is, in the place of that symbol."""
        chain: list[Link] = []
        for symbol, value, fact in self.rewriter.values:
            if symbol in parts(end_of(f, chain)):
                chain.append(Link(replaced(end_of(f, chain), {symbol: value}), (fact,)))
        return chain

    def _after(
        self, prepare: Callable[[Formula], list[Link]], left: Formula, right: Formula, effort: int
    ) -> list[Link] | None:
        """A calculation that starts by preparing both sides."""
        down, up = prepare(left), prepare(right)
        if not down and not up:
            return None
        middle = self._multiplied_out(end_of(left, down), end_of(right, up), effort)
        if not middle:
            return None
        if middle[0].result is not end_of(left, down):
            left, down, right, up = right, up, left, down
        return _joined(left, down + middle[1:], right, up)

    def _met(self, left: Formula, right: Formula, effort: int) -> list[Link] | None:
        """A calculation that multiplies nothing out, looked for from both ends."""
        count = REACHES[effort]
        first, second = (self._reach(side, count, is_folded=True) for side in (left, right))
        form = meeting(first, second)
        if form is None:
            return None
        down, up = ([move.link for move in paths[form]] for paths in (first, second))
        return _joined(left, down, right, up)

    def _opened(self, f: Formula) -> list[Link]:
        """`tidied` in steps: adjoints of sums, of self-adjoint composites, of others; products."""
        chain: list[Link] = []
        mirrors = [g for g in parts(f) if mask(g.head) & MIRRORS]
        spread = {g: self.rewriter.laws.expanded(g) for g in mirrors if g.args[0].head is Kind.SUM}
        if spread:
            reasons = tuple(reason for link in spread.values() for reason in link.reasons)
            chain.append(Link(replaced(f, {g: link.result for g, link in spread.items()}), reasons))
        if mirrors:
            chain += self.shrunk(end_of(f, chain), _is_of_a_composite)
            if links := self.shrunk(end_of(f, chain), lambda reason: reason.law in TIDYING):
                merged = [chain.pop()] if chain and chain[-1].is_routine else []
                reasons = tuple(reason for link in merged + links for reason in link.reasons)
                chain.append(Link(links[-1].result, reasons))
        rest = self.tidied(end_of(f, chain))
        return [*chain, rest] if rest.reasons else chain

    def _multiplied_out(self, left: Formula, right: Formula, effort: int) -> list[Link] | None:
        """A calculation that brings the difference of the sides to zero."""
        halves = [self._opened(left), self._opened(right)]
        sides = [end_of(left, halves[0]), end_of(right, halves[1])]
        rest, moves = self.descent(difference(*sides), effort, to_zero=True)
        if not rest.is_zero:
            return None
        while moves:
            ready = [m for i, m in enumerate(moves) if _is_ready(m, moves[:i], sides)]
            first = max(ready or moves[:1], key=lambda m: _is_symmetry(m.link.reasons))
            others = [move for move in moves if move is not first]
            is_on_the_right = first.term not in terms(sides[0]) and first.term in terms(sides[1])
            k, sign = (1, -1) if is_on_the_right else (0, 1)
            link, moves = _made_together(first, others, sides[k], sign)
            halves[k].append(link)
            sides[k] = link.result
        return _joined(left, halves[0], right, halves[1])


def _made_together(
    first: Move, others: list[Move], side: Formula, sign: int
) -> tuple[Link, list[Move]]:
    """One row for a move and all that have its reason and can be made; and the moves that wait.

    The side has this sign in the difference.
    """
    before = terms(side)
    reasons: list[Fact] = []
    waiting: list[Move] = []
    for move in [first, *others]:
        is_ready = before.get(move.term) == terms(side).get(move.term) == sign * move.c
        is_ready &= all(move.term not in terms(other.link.result) for other in waiting)
        if move is first or (is_ready and move.link.names == first.link.names):
            reasons += move.link.reasons
            change = [(part, sign * c) for part, c in move.change]
            side = total([(side, 1), *change], side.space)
        else:
            waiting.append(move)
    return Link(side, tuple(dict.fromkeys(reasons))), waiting


def _has_brackets(*sides: Formula) -> bool:
    """Whether there is something in them to multiply out."""
    return any(arg.head is Kind.SUM for f in parts(*sides) for arg in f.args)


def _is_ready(move: Move, earlier: list[Move], sides: list[Formula]) -> bool:
    """Whether its term stands on one of the sides as the move expects it."""
    is_there = move.c in (terms(sides[0]).get(move.term), -terms(sides[1]).get(move.term, 0))
    return is_there and all(move.term not in terms(other.link.result) for other in earlier)


def _is_symmetry(reasons: tuple[Fact, ...]) -> bool:
    return reasons[0].claim.head is relations.self_adjoint


def _is_of_a_composite(reason: Fact) -> bool:
    return reason.claim.head is relations.self_adjoint and reason.claim.args[0].head is maps.compose


def _length(rows: list[Link]) -> float:
    """Steps with one reason count for less, and wide formulas for more."""
    reasons = sum(1 for _ in groupby(row.names for row in rows))
    return (reasons + len(rows)) / 2 + sum(row.result.weight for row in rows) / _WIDE


def _joined(left: Formula, down: list[Link], right: Formula, up: list[Link]) -> list[Link]:
    """The rows of a chain whose two ends lead to one formula, with no detour.

    It starts from the heavier end.
    """
    if left.weight < right.weight and len(up) > len(down):
        left, down, right, up = right, up, left, down
    before = [right, *(link.result for link in up)]
    back = [Link(result, link.reasons) for result, link in zip(before, up, strict=False)]
    rows = [Link(left, ())]
    for link in [*down, *reversed(back)]:
        met = [row.result for row in rows]
        if link.result in met:
            del rows[met.index(link.result) + 1 :]
        else:
            rows.append(link)
    return rows
