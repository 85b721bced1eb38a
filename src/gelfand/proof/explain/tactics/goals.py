"""A goal, and the way in which a tactic asks for smaller ones."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import TypeAlias

from gelfand.proof.explain.facts import Fact, Role, is_evident, readings
from gelfand.proof.explain.knowledge.context import Context
from gelfand.proof.explain.syntax import Formula
from gelfand.proof.explain.tactics.outlines import followed


@dataclass(frozen=True)
class Goal:
    """A claim to prove. `depth` says how often it may still be traded for others by a law, and
    `effort` how long a calculation is looked for."""

    claim: Formula
    context: Context
    depth: int
    effort: int
    search: Callable[[Goal], Fact | None]

    def prove(self, claim: Formula, context: Context | None = None, cost: int = 0) -> Fact | None:
        """A smaller goal, at the cost of some depth. With too little left it must be known."""
        context = context or self.context
        if self.depth < cost:
            return context.recalled(claim)
        return self.search(replace(self, claim=claim, context=context, depth=self.depth - cost))

    def prove_all(
        self, claims: Iterable[Formula], cost: int = 0, *, in_turn: bool = False
    ) -> list[Fact] | None:
        """Several of them, or none. With `in_turn`, each may use those before it."""
        facts: list[Fact] = []
        for claim in claims:
            fact = self.prove(claim, cost=cost)
            if fact is None and in_turn and facts:
                fact = self.prove(claim, reduce(Context.assuming, facts, self.context), cost)
            if fact is None:
                return None
            facts.append(fact)
        return facts

    def so(self, *reasons: Fact, law: str = "", closes: tuple[Fact, ...] = ()) -> Fact:
        """The goal, as the conclusion from these facts."""
        kept = [fact for fact in reasons if fact.law or fact.grounds or not is_evident(fact.claim)]
        return Fact(self.claim, Role.STEP, tuple(dict.fromkeys(kept)), law, closes=closes)

    def for_all(self, let: Fact, claim: Formula) -> Iterator[Fact]:
        """The goal, from a claim about the general element that a LET brings in."""
        context = self.context.assuming(let, claim)
        let = context.newest or let
        thorough = replace(self, depth=max(self.depth, 1), effort=max(self.effort, 2))
        if fact := self.prove(claim, followed(context, thorough.prove, let.new)):
            # The element may turn out to have been of no use.
            direct = [f for f in fact.proof if f.claim in readings(self.claim)]
            yield from (f for f in direct if not any(g.new for g in f.proof))
            if fact.closes and not fact.law:  # One "so" ends several lets.
                yield self.so(*fact.reasons, closes=(let, *fact.closes))
            else:
                yield self.so(fact, closes=(let,))


Tactic: TypeAlias = Callable[[Goal], Iterator[Fact]]
