"""Chains of equalities, found by simplifying the difference of the two sides term by term."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, groupby
from typing import NamedTuple

from gelfand.proof.explain.book import BLOCKS, PLAIN
from gelfand.proof.explain.facts import TIDYING, Fact, Link, equal
from gelfand.proof.explain.rewriting import Rewriter
from gelfand.proof.explain.syntax import (
    Formula,
    Kind,
    Rational,
    Terms,
    difference,
    mask,
    parts,
    replaced,
    terms,
    total,
)
from gelfand.proof.statements import relations
from gelfand.theory import maps, metrics

MIRRORS = mask(metrics.adjoint, maps.dual_map)

_STEP = 1.5  # what a step costs, where a letter weighs 4
_LONGEST = 40  # replacements in one calculation, before they are grouped into lines
_WIDE = 120  # the weight of a formula that counts as two lines
_REACHES = (1, 10, 40, 150)  # forms of a term that are explored, as the effort grows


class Move(NamedTuple):
    """c times a term, replaced."""

    c: Rational
    term: Formula
    link: Link

    @property
    def change(self) -> list[tuple[Formula, Rational]]:
        return [(self.term, -self.c), (self.link.result, self.c)]

    def applied_to(self, f: Formula) -> Formula:
        """A sum that has the term, afterwards."""
        return self.link.result if f is self.term else total([(f, 1), *self.change], f.space)


class Forms:
    """The forms of a term that have been reached, the lightest explored first. Each is multiplied
    out, unless the term `is_folded`."""

    def __init__(self, term: Formula, rewriter: Rewriter, is_folded: bool) -> None:
        self._rewriter, self._is_folded = rewriter, is_folded
        self.paths: dict[Formula, tuple[Move, ...]] = {term: ()}
        self._waiting: list[tuple[float, Formula]] = [(0, term)]
        self._explored = 0

    def reach(self, count: int) -> dict[Formula, tuple[Move, ...]]:
        """Go on until so many have been explored."""
        while self._waiting and self._explored < count:
            form = heapq.heappop(self._waiting)[1]
            self._explored += 1
            for new, move in self._neighbours(form):
                path = (*self.paths[form], move)
                if new not in self.paths:
                    heapq.heappush(self._waiting, (new.weight + _STEP * len(path), new))
                if new not in self.paths or _trouble(path) < _trouble(self.paths[new]):
                    self.paths[new] = path
        return self.paths

    def _neighbours(self, form: Formula) -> list[tuple[Formula, Move]]:
        if self._is_folded:
            found = [(link.result, Move(1, form, link)) for link in self._rewriter.moves(form)]
        else:
            moves = [Move(c, t, k) for t, c in terms(form).items() for k in self._rewriter.steps(t)]
            found = [(move.applied_to(form), move) for move in moves]
        self._rewriter.laws.spend(len(found))
        return found


def _trouble(moves: Sequence[Move]) -> float:
    """A move that makes a term longer is the harder one to think of."""
    return _STEP * sum(1 + (move.link.result.weight > move.term.weight + 2) for move in moves)


def _leading(f: Formula) -> list[Formula]:
    """Its terms from the heaviest down, by which one sum is simpler than another."""
    return list(reversed(terms(f)))


def _scaled(path: tuple[Move, ...], c: Rational) -> list[Move]:
    return [move._replace(c=c * move.c) for move in path]


class Calculator:
    """What can be calculated from some equations."""

    def __init__(self, rewriter: Rewriter) -> None:
        self.rewriter = rewriter
        self._forms: dict[tuple[Formula, bool], Forms] = {}
        self._normal: dict[Formula, Formula] = {}

    def _reach(
        self, term: Formula, count: int, is_folded: bool = False
    ) -> dict[Formula, tuple[Move, ...]]:
        if (term, is_folded) not in self._forms:
            self._forms[term, is_folded] = Forms(term, self.rewriter, is_folded)
        return self._forms[term, is_folded].reach(count)

    def forms(self, term: Formula) -> list[Formula]:
        """What a term can soon be written as."""
        return list(self._reach(term, _REACHES[1]))

    def along(self, term: Formula, form: Formula) -> Fact:
        """The calculation that led from a term to one of its forms."""
        links, now = [], term
        for move in self._reach(term, 0)[form]:
            now = move.applied_to(now)
            links.append(Link(now, move.link.reasons))
        return Fact(equal(term, form), start=term, chain=tuple(links))

    def normal(self, f: Formula) -> Formula:
        """The simplest form found. It is linear in f, and equal things mostly share it."""
        pieces = terms(self.rewriter.laws.expanded(self.without_blocks(f)).result).items()
        return total([(self._normal_term(term), c) for term, c in pieces], f.space)

    def _normal_term(self, term: Formula) -> Formula:
        if term not in self._normal:
            forms = (min(self._reach(term, count), key=_leading) for count in _REACHES[:2])
            least = next((form for form in forms if form is not term), term)
            self._normal[term] = term  # in case it comes back
            self._normal[term] = term if least is term else self.normal(least)
        return self._normal[term]

    def shrunk(self, f: Formula, allowed: Callable[[Fact], bool] = bool) -> list[Link]:
        """Replacements that each make a formula lighter, with nothing multiplied out."""
        chain: list[Link] = []
        while len(chain) < _LONGEST:
            lighter = [link for link in self.rewriter.moves(f) if link.result.weight < f.weight]
            lighter = [link for link in lighter if all(map(allowed, link.reasons))]
            if not lighter:
                break
            again = [link for link in lighter if chain and link.names == chain[-1].names]
            chain.append(link := min(again or lighter, key=lambda link: link.result))
            f = link.result
        return chain

    def evaluated(self, f: Formula) -> list[Link]:
        """Blocks multiplied out, one product at a time, with the entries simplified after each."""
        chain: list[Link] = []
        laws = self.rewriter.laws
        while _end(f, chain).heads & BLOCKS and len(chain) < _LONGEST:
            products = self._blocks.moves(_end(f, chain))
            if not products:
                break
            chain.append(max(products, key=lambda link: laws.book.places[link.reasons[0].law]))
            chain += self.shrunk(chain[-1].result, lambda why: not laws.is_about_blocks(why))
        return chain

    def without_blocks(self, f: Formula) -> Formula:
        """Where that ends."""
        return _end(f, self.evaluated(f))

    @cached_property
    def _blocks(self) -> Rewriter:
        return Rewriter(self.rewriter.laws.of_blocks(), self.rewriter.knowledge)

    def tidied(self, f: Formula, *, is_unfolded: bool = False, is_mirror: bool = False) -> Link:
        """A formula multiplied out, with each adjoint or dual on a single letter. It may also have
        definitions applied that shorten it, or lose the adjoints of self-adjoint letters."""
        laws = self.rewriter.laws

        def is_tidying(reason: Fact) -> bool:
            if reason.claim.head is relations.self_adjoint:
                return is_mirror and reason.claim.args[0].head is not maps.compose
            is_definition = reason.law in laws.book.definitions and not reason.claim.args
            is_definition &= not laws.is_about_blocks(reason)
            return reason.law in TIDYING or (is_unfolded and is_definition)

        blocks = self.evaluated(f) if is_unfolded else []
        f, linear = laws.expanded(_end(f, blocks))
        links = self.shrunk(f, is_tidying) if f.heads & (MIRRORS | ~PLAIN * is_unfolded) else []
        f, more = laws.expanded(_end(f, links))
        reasons = (
            *(linear + more) * (not is_mirror),
            *(r for k in blocks + links for r in k.reasons),
        )
        return Link(f, tuple(dict.fromkeys(reasons)))

    def _opened(self, f: Formula) -> list[Link]:
        """`tidied` in steps: adjoints of sums, of self-adjoint composites, of others; products."""
        chain: list[Link] = []
        mirrors = [g for g in parts(f) if mask(g.head) & MIRRORS]
        spread = {g: self.rewriter.laws.expanded(g) for g in mirrors if g.args[0].head is Kind.SUM}
        if spread:
            reasons = tuple(reason for link in spread.values() for reason in link.reasons)
            chain.append(Link(replaced(f, {g: link.result for g, link in spread.items()}), reasons))
        if mirrors:
            chain += self.shrunk(_end(f, chain), _is_of_a_composite)
            if links := self.shrunk(_end(f, chain), lambda reason: reason.law in TIDYING):
                merged = [chain.pop()] if chain and chain[-1].is_routine else []
                reasons = tuple(reason for link in merged + links for reason in link.reasons)
                chain.append(Link(links[-1].result, reasons))
        rest = self.tidied(_end(f, chain))
        return chain + [rest] * bool(rest.reasons)

    def descent(self, f: Formula, effort: int, *, to_zero: bool) -> tuple[Formula, list[Move]]:
        """A lighter form of a sum that is multiplied out, and the moves that lead to it."""
        moves: list[Move] = []
        seen = {f}
        while not f.is_zero and len(moves) < _LONGEST:
            options = (self._better(f, count, seen, to_zero) for count in _REACHES[: effort + 1])
            if (found := next(filter(None, options), None)) is None:
                break
            f, moves = found[0], moves + found[1]
            seen.add(f)
        return f, moves

    def _better(
        self, f: Formula, count: int, seen: set[Formula], to_zero: bool
    ) -> tuple[Formula, list[Move]] | None:
        summands = terms(f)
        best: tuple[tuple[float, ...], Formula, list[Move]] | None = None
        for changes in self._changes(summands, count, to_zero):
            pieces = [p for t, form, _ in changes for p in ((t, -summands[t]), (form, summands[t]))]
            new = total([(f, 1), *pieces], f.space)
            self.rewriter.laws.spend(len(summands))
            is_lighter = _size(new) < _size(f)
            # A longer sum of simpler terms is a last resort, and no simplification.
            if new not in seen and (
                is_lighter or (to_zero and count > 1 and _leading(new) < _leading(f))
            ):
                moves = [move for t, _, path in changes for move in _scaled(path, summands[t])]
                cost = (not is_lighter, _size(new) + _trouble(moves))
                best = (cost, new, moves) if best is None or cost < best[0] else best
        return best and best[1:]

    def _changes(
        self, summands: Terms, count: int, to_zero: bool
    ) -> Iterator[list[tuple[Formula, Formula, tuple[Move, ...]]]]:
        """One term in a form that is simpler or that meets another; or two in a common form."""
        reached = {term: self._reach(term, count) for term in summands}
        for term, paths in reached.items():
            for form, path in paths.items():
                own = form.args if form.head is Kind.SUM else (form,)
                if path and (not own or own[-1] < term or any(t in summands for t in own)):
                    yield [(term, form, path)]
        for (a, first), (b, second) in combinations(reached.items(), 2) if to_zero else ():
            common = [form for form in first if form in second]
            if summands[a] == -summands[b] and common:
                form = min(common, key=lambda form: _trouble(first[form] + second[form]))
                yield [(a, form, first[form]), (b, form, second[form])]

    def chain(self, left: Formula, right: Formula, effort: int) -> Fact | None:
        """left = right, as one calculation."""
        found = [self._folded(left, right)]
        if left.is_subspace:
            found.append(found[0] or self._met(left, right, effort))
        elif found[0] is None or len(found[0]) > 2:
            blocks = self._after(self.evaluated, left, right, effort)
            found = [blocks] if blocks else [*found, self._multiplied_out(left, right, effort)]
            found += [] if blocks else [self._after(self._substituted, left, right, effort)]
            if _has_brackets(left, right) and not blocks:
                found.append(self._met(left, right, min(effort, 2)))
            if not any(found):
                found.append(self._after(self._unfolded, left, right, effort))
        rows = min(filter(None, found), key=_length, default=None)
        if rows is None:
            return None
        return Fact(equal(left, right), start=rows[0].result, chain=tuple(rows[1:]))

    def _folded(self, left: Formula, right: Formula) -> list[Link] | None:
        down, up = self.shrunk(left), self.shrunk(right)
        return _joined(left, down, right, up) if _end(left, down) is _end(right, up) else None

    def _unfolded(self, f: Formula) -> list[Link]:
        """The definitions in a formula, written out."""
        chain: list[Link] = []
        while len(chain) < _LONGEST:
            longer = [link for link in self.rewriter.moves(f) if link.result.weight > f.weight]
            defining = [link for link in longer if self.rewriter.laws.unfolds(link.reasons[0])]
            if not defining:
                break
            chain.append(defining[0])
            f = defining[0].result
        return chain

    def _substituted(self, f: Formula) -> list[Link]:
        """The formula with what a hypothesis says that a symbol is, in the place of that symbol."""
        chain: list[Link] = []
        for symbol, value, fact in self.rewriter.values:
            if symbol in parts(_end(f, chain)):
                chain.append(Link(replaced(_end(f, chain), {symbol: value}), (fact,)))
        return chain

    def _after(
        self, prepare: Callable[[Formula], list[Link]], left: Formula, right: Formula, effort: int
    ) -> list[Link] | None:
        """A calculation that starts by preparing both sides."""
        down, up = prepare(left), prepare(right)
        middle = (down or up) and self._multiplied_out(_end(left, down), _end(right, up), effort)
        if not middle:
            return None
        if middle[0].result is not _end(left, down):
            left, down, right, up = right, up, left, down
        return _joined(left, down + middle[1:], right, up)

    def _met(self, left: Formula, right: Formula, effort: int) -> list[Link] | None:
        """A calculation that multiplies nothing out, looked for from both ends."""
        first, second = (self._reach(side, _REACHES[effort], True) for side in (left, right))
        common = [form for form in first if form in second]
        if not common:
            return None
        form = min(common, key=lambda form: _trouble(first[form] + second[form]))
        down, up = ([move.link for move in paths[form]] for paths in (first, second))
        return _joined(left, down, right, up)

    def _multiplied_out(self, left: Formula, right: Formula, effort: int) -> list[Link] | None:
        halves = [self._opened(side) for side in (left, right)]
        sides = list(map(_end, (left, right), halves))
        rest, moves = self.descent(difference(*sides), effort, to_zero=True)
        if not rest.is_zero:
            return None
        while moves:
            # Of the moves that can be made, the first is made with all that have its reason.
            ready = [m for i, m in enumerate(moves) if _is_ready(m, moves[:i], sides)]
            first = max(ready or moves[:1], key=lambda m: _is_symmetry(m.link.reasons))
            moves = [first, *(move for move in moves if move is not first)]
            k = int(moves[0].term not in terms(sides[0]) and moves[0].term in terms(sides[1]))
            reasons, sign = dict.fromkeys(first.link.reasons), 1 - 2 * k
            waiting: list[Move] = []
            before = terms(sides[k])
            for i, move in enumerate(moves):
                is_ready = before.get(move.term) == terms(sides[k]).get(move.term) == sign * move.c
                is_ready &= all(move.term not in terms(other.link.result) for other in waiting)
                if i == 0 or (is_ready and move.link.names == first.link.names):
                    reasons |= dict.fromkeys(move.link.reasons)
                    change = [(part, sign * c) for part, c in move.change]
                    sides[k] = total([(sides[k], 1), *change], left.space)
                else:
                    waiting.append(move)
            halves[k].append(Link(sides[k], tuple(reasons)))
            moves = waiting
        return _joined(left, halves[0], right, halves[1])


def _end(start: Formula, chain: Sequence[Link]) -> Formula:
    return chain[-1].result if chain else start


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


def _size(f: Formula) -> float:
    return sum(term.weight + 1 for term in terms(f))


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
