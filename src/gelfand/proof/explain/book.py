"""The laws as the search reads them. Their shape alone says how each can be used."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_
from typing import NamedTuple, Protocol

from gelfand.core import scalars, upward
from gelfand.core.elements import identity
from gelfand.linear import spectral
from gelfand.proof.explain.facts import Fact, Role, is_evident, meaning, readings, together
from gelfand.proof.explain.matching import Binding, variables
from gelfand.proof.explain.reading import Reader
from gelfand.proof.explain.syntax import (
    Formula,
    Head,
    Kind,
    is_symmetric,
    mask,
    parts,
    product,
    replaced,
    split,
    terms,
    total,
    with_argument,
)
from gelfand.proof.statements import relations
from gelfand.proof.statements.relations import Statement
from gelfand.theory import maps, metrics, projections, subspaces, sums

ARITHMETIC = mask(
    Kind.LEAF, Kind.VARIABLE, Kind.SUM, Kind.PRODUCT, maps.compose, maps.apply, identity
)

_SUBSPACES = mask(subspaces.image, subspaces.kernel, subspaces.whole, Kind.BOTTOM, subspaces.dim)
_LATTICE = mask(subspaces.subspace_sum, subspaces.intersection)
_GEOMETRY = mask(metrics.inner, metrics.adjoint, projections.perp)
_ELEMENTS = mask(sums.injection, sums.component, sums.sum_element, maps.tensor_element)

PLAIN = ARITHMETIC | _SUBSPACES | _LATTICE | _GEOMETRY | _ELEMENTS
"""What any proof may speak of, where the spaces have it."""

_INVERSES = (maps.inverse, metrics.pinv, Kind.RECIPROCAL)
_PROJECTIONS = (projections.projection, projections.oblique_projection)
_ROOTS = (spectral.sqrt, spectral.pinv_sqrt, scalars.root)

SPECIAL: tuple[Head, ...] = (*_INVERSES, *_PROJECTIONS, *_ROOTS)
"""The operations that are known by equations about their results, and not by a formula."""

BLOCKS = mask(sums.pair, sums.copair, sums.sum_element)
_COMMON = ARITHMETIC | mask(*SPECIAL, metrics.adjoint, maps.dual_map)


class Stated(Protocol):
    """A law of the catalogue."""

    @property
    def name(self) -> str: ...
    @property
    def statement(self) -> Statement: ...
    @property
    def is_definition(self) -> bool: ...
    @property
    def known_as(self) -> str: ...
    @property
    def via(self) -> tuple[Statement, ...]: ...


@dataclass(frozen=True, eq=False)
class Clause:
    """One claim of a law, under its premises. `place` is where the law stands in the catalogue."""

    law: str
    place: int
    is_definition: bool
    premises: tuple[Formula, ...]
    claim: Formula

    @cached_property
    def variables(self) -> frozenset[Formula]:
        return variables(together(*self.premises, self.claim))

    @cached_property
    def heads(self) -> int:
        """The operations that its claim speaks of."""
        return sum_of_heads(self.claim)

    @cached_property
    def particularity(self) -> int:
        """How many parts of its claim are more than a variable."""
        return sum(f.head is not Kind.VARIABLE for f in parts(self.claim))

    @cached_property
    def triggers(self) -> list[Formula]:
        """What it is about: its outermost subspaces, special maps and their values; and where no
        rule would find them, the maps that it is a law of, such as an inclusion."""
        found = [f for f in _outermost(self.claim) if f.head is not Kind.VARIABLE]
        is_rule = self.claim.head is relations.Eq and not self.claim.args[0].is_subspace
        sides = [side for side in self.claim.args if side.head is Kind.SUM or not is_rule]
        own = [f for f in parts(*sides) if f.is_map and self.variables <= variables(f)]
        return found + [f for f in own if not self.premises and not mask(f.head) & _COMMON]

    @cached_property
    def is_about_dimensions(self) -> bool:
        return bool(self.heads & mask(subspaces.dim)) and not self.heads & mask(maps.trace)

    def at(self, bound: Binding, premises: Iterable[Fact] = ()) -> Fact:
        """Its instance under a binding, from facts that are its premises there."""
        reasons = tuple(premises)
        assert len(reasons) == len(self.premises) and self.variables <= bound.keys()
        role = Role.STEP if reasons else Role.SILENT
        return Fact(replaced(self.claim, bound), role, reasons, self.law, bound=bound)


def sum_of_heads(*formulas: Formula) -> int:
    """The operations in some formulas, or in the parts of some statements."""
    return reduce(or_, (f.heads for f in formulas), 0) & ~mask(*relations.KINDS)


def _outermost(f: Formula) -> Iterator[Formula]:
    if f.is_subspace or f.head in SPECIAL:
        yield f
    elif f.head is not Kind.LEAF:
        if f.head is maps.apply and f.args[0].head in SPECIAL:
            yield f
        for arg in f.args:
            yield from _outermost(arg)


class Rule(NamedTuple):
    """An equation with no premises, read from one side to the other."""

    left: Formula
    right: Formula
    clause: Clause
    needs: int  # the operations that a formula must have to match
    is_forward: bool


def multiplies_blocks(rule: Rule) -> bool:
    """Whether it works out a product, a value, an adjoint or a trace of blocks."""
    is_plain = not rule.right.heads & mask(sums.injection, sums.component)
    is_inside = rule.left.heads & BLOCKS and not mask(rule.left.head) & BLOCKS
    return rule.is_forward and is_plain and bool(is_inside) and not rule.left.is_subspace


class Book:
    """The clauses of all laws, with the rules and the linearities among them."""

    def __init__(self, laws: Iterable[Stated]) -> None:
        self.clauses: list[Clause] = []
        self.places: dict[str, int] = {}
        self.rules: dict[Head, list[Rule]] = defaultdict(list)
        self.definitions = {law.name for law in laws if law.is_definition}
        self.common_names = {law.name: law.known_as for law in laws if law.known_as}
        self.conditional: dict[Head, list[Clause]] = defaultdict(list)
        """The equations that hold for the members of some subspaces."""
        self.outlines: dict[str, list[Formula]] = {}
        self.unfolding: set[str] = set()
        """The definitions that say what an operation is, for all arguments."""
        self.linear: dict[tuple[Head, int], Clause] = {}
        """The law that an operation is linear in an argument."""
        for place, law in enumerate(laws):
            self.places[law.name] = place
            reader = Reader(is_law=True)
            given, claim = reader.statement(law.statement)
            self.outlines[law.name] = list(map(reader, law.via))
            premises = tuple(part for premise in given for part in conjuncts(premise))
            for part in conjuncts(claim):
                self._add(Clause(law.name, place, law.is_definition, premises, part))

    def states(self, fact: Fact) -> bool:
        """Whether a fact is a law with no premises, with values in the place of its variables."""
        clauses = (c for c in self.clauses if c.law == fact.law and not c.premises)
        values = fact.bound or {}
        is_bare = bool(values) and not fact.reasons
        return is_bare and any(fact.claim in readings(replaced(c.claim, values)) for c in clauses)

    def _add(self, clause: Clause) -> None:
        self.clauses.append(clause)
        claim = clause.claim
        if claim.head is relations.self_adjoint:
            claim = (meaning(claim) or [claim])[0]
        if claim.head is not relations.Eq or is_evident(claim):
            return
        if clause.premises:
            is_about_members = all(p.head is relations.lies_in for p in clause.premises)
            if is_about_members and claim.args[0].head in (maps.apply, metrics.inner):
                self.conditional[claim.args[0].head].append(clause)
            return
        k = _linear_argument(*claim.args)
        if k is not None:
            for place in (0, 1) if is_symmetric(claim.args[0].head) else (k,):
                self.linear.setdefault((claim.args[0].head, place), clause)
            return
        left, right = claim.args
        is_general = all(arg.head is Kind.VARIABLE or not arg.type for arg in left.args)
        if clause.is_definition and is_general and not mask(left.head) & (PLAIN | right.heads):
            self.unfolding.add(clause.law)
        for old, new in ((left, right), (right, left)):
            needs = old.heads & ~ARITHMETIC  # A side that is all arithmetic would match everything.
            if needs and old.head is not Kind.SUM and clause.variables <= variables(old):
                self.rules[old.head].append(Rule(old, new, clause, needs, is_forward=old is left))


def conjuncts(claim: Formula) -> list[Formula]:
    """The claims that it joins with "and"."""
    if claim.head is not relations.all_of:
        return [claim]
    return [part for arg in claim.args for part in conjuncts(arg)]


def _linear_argument(left: Formula, right: Formula) -> int | None:
    """k, if it says that F(…, c a + b, …) = c F(…, a, …) + F(…, b, …) at the k-th place."""
    for k, arg in enumerate(left.args):
        others = left.args[:k] + left.args[k + 1 :]
        is_general = all(other.head is Kind.VARIABLE or not other.type for other in others)
        if is_general and arg.head is Kind.SUM and any(t.head is Kind.PRODUCT for t in arg.args):
            pieces = [(split(term), c) for term, c in terms(arg).items()]
            spread = [
                (product([*scalars, with_argument(left, k, v)], left.space), c)
                for (_, scalars, v), c in pieces
                if v and v.head is Kind.VARIABLE
            ]
            if total(spread, left.space) is right:
                return k
    return None


@cache
def the_book() -> Book:
    """That of the catalogue."""
    return Book(upward.laws)
