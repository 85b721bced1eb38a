"""Simplifying one formula: by shrinking it, by multiplying it out, or term by term."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations

from gelfand.proof.explain.book import BLOCKS, PLAIN
from gelfand.proof.explain.calculation.forms import Forms, Move, Paths, meeting, trouble
from gelfand.proof.explain.calculation.rewriting import Rewriter
from gelfand.proof.explain.facts import TIDYING, Fact, Link, equal
from gelfand.proof.explain.syntax import Formula, Kind, Rational, Terms, mask, terms, total
from gelfand.proof.statements import relations
from gelfand.theory import maps, metrics

MIRRORS = mask(metrics.adjoint, maps.dual_map)

LONGEST = 40  # replacements in one calculation, before they are grouped into lines
REACHES = (1, 10, 40, 150)  # forms of a term that are explored, as the effort grows


class Simplifier:
    """The simpler forms that some equations give to a formula."""

    def __init__(self, rewriter: Rewriter) -> None:
        self.rewriter = rewriter
        self._forms: dict[tuple[Formula, bool], Forms] = {}
        self._normal: dict[Formula, Formula] = {}

    def _reach(self, term: Formula, count: int, is_folded: bool = False) -> Paths:
        if (term, is_folded) not in self._forms:
            self._forms[term, is_folded] = Forms(term, self.rewriter, is_folded)
        return self._forms[term, is_folded].reach(count)

    def forms(self, term: Formula) -> list[Formula]:
        """What a term can soon be written as."""
        return list(self._reach(term, REACHES[1]))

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
            forms = (min(self._reach(term, count), key=_leading) for count in REACHES[:2])
            least = next((form for form in forms if form is not term), term)
            self._normal[term] = term  # in case it comes back
            self._normal[term] = term if least is term else self.normal(least)
        return self._normal[term]

    def shrunk(self, f: Formula, allowed: Callable[[Fact], bool] = bool) -> list[Link]:
        """Replacements that each make a formula lighter, with nothing multiplied out."""
        chain: list[Link] = []
        while len(chain) < LONGEST:
            lighter = [link for link in self.rewriter.moves(f) if link.result.weight < f.weight]
            lighter = [link for link in lighter if all(map(allowed, link.reasons))]
            if not lighter:
                break
            again = [link for link in lighter if chain and link.names == chain[-1].names]
            chain.append(min(again or lighter, key=lambda link: link.result))
            f = chain[-1].result
        return chain

    def evaluated(self, f: Formula) -> list[Link]:
        """Blocks multiplied out, one product at a time, with the entries simplified after each."""
        chain: list[Link] = []
        laws = self.rewriter.laws
        while end_of(f, chain).heads & BLOCKS and len(chain) < LONGEST:
            products = self._blocks.moves(end_of(f, chain))
            if not products:
                break
            chain.append(max(products, key=lambda link: laws.book.places[link.reasons[0].law]))
            chain += self.shrunk(chain[-1].result, lambda why: not laws.is_about_blocks(why))
        return chain

    def without_blocks(self, f: Formula) -> Formula:
        """A formula with its blocks multiplied out."""
        return end_of(f, self.evaluated(f))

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
        f, linear = laws.expanded(end_of(f, blocks))
        untidy = (MIRRORS | ~PLAIN) if is_unfolded else MIRRORS
        links = self.shrunk(f, is_tidying) if f.heads & untidy else []
        f, more = laws.expanded(end_of(f, links))
        reasons = [] if is_mirror else [*linear, *more]
        reasons += [reason for link in blocks + links for reason in link.reasons]
        return Link(f, tuple(dict.fromkeys(reasons)))

    def descent(self, f: Formula, effort: int, *, to_zero: bool) -> tuple[Formula, list[Move]]:
        """A lighter form of a sum that is multiplied out, and the moves that lead to it."""
        moves: list[Move] = []
        seen = {f}
        while not f.is_zero and len(moves) < LONGEST:
            options = (self._better(f, count, seen, to_zero) for count in REACHES[: effort + 1])
            found = next(filter(None, options), None)
            if found is None:
                break
            f, moves = found[0], moves + found[1]
            seen.add(f)
        return f, moves

    def _better(
        self, f: Formula, count: int, seen: set[Formula], to_zero: bool
    ) -> tuple[Formula, list[Move]] | None:
        """The best new form of a sum, by changing one or two of its terms."""
        summands = terms(f)
        options = []
        for changes in self._changes(summands, count, to_zero):
            pieces = [p for t, form, _ in changes for p in ((t, -summands[t]), (form, summands[t]))]
            new = total([(f, 1), *pieces], f.space)
            self.rewriter.laws.spend(len(summands))
            is_lighter = _size(new) < _size(f)
            # A longer sum of simpler terms is a last resort, and no simplification.
            is_last_resort = to_zero and count > 1 and _leading(new) < _leading(f)
            if new not in seen and (is_lighter or is_last_resort):
                moves = [move for t, _, path in changes for move in _scaled(path, summands[t])]
                cost = (not is_lighter, _size(new) + trouble(moves))
                options.append((cost, (new, moves)))
        return min(options, key=lambda option: option[0])[1] if options else None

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
        if to_zero:
            for (a, first), (b, second) in combinations(reached.items(), 2):
                if summands[a] == -summands[b]:
                    common = meeting(first, second)
                    if common:
                        yield [(a, common, first[common]), (b, common, second[common])]


def end_of(start: Formula, chain: Sequence[Link]) -> Formula:
    return chain[-1].result if chain else start


def _leading(f: Formula) -> list[Formula]:
    """Its terms from the heaviest down, by which one sum is simpler than another."""
    return list(reversed(terms(f)))


def _scaled(path: tuple[Move, ...], c: Rational) -> list[Move]:
    return [move._replace(c=c * move.c) for move in path]


def _size(f: Formula) -> float:
    return sum(term.weight + 1 for term in terms(f))
