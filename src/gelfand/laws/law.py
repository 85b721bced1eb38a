"""A `Law` is a named statement. A `Topic` is one file's worth of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from gelfand.printing import notation
from gelfand.printing.notation import Notation, Printable, Template
from gelfand.proof.explain.explanation import explain
from gelfand.proof.explain.layout.lines import Lines
from gelfand.proof.proving import prove
from gelfand.proof.statements.relations import Statement, implies
from gelfand.proof.verdicts import Verdict


@dataclass(frozen=True, eq=False, repr=False)
class Law(Printable):
    """`statement`, hypotheses included, holds in all dimensions. `summary` says it in words.

    A definition says what an operation means; any other law is explained from those before it. It
    may be `known_as` something, such as "rank–nullity". Where its proof takes an idea, it goes
    `via` some lemmas, each of which is explained in turn.

    >>> law = gf.laws["adjoint_comp"]
    >>> law
    adjoint_comp: (f ∘ e)† = e† ∘ f†
    >>> law.prove().status
    'proved'
    """

    name: str
    summary: str
    statement: Statement
    is_definition: bool = False
    known_as: str = ""
    via: tuple[Statement, ...] = ()

    def prove(self) -> Verdict:
        """A fresh proof, with its steps and its certificate."""
        verdict = prove(self.statement)
        return replace(verdict, steps=Lines(partial(explain, self.statement, self.name)))

    def describe(self) -> Notation:
        titled = Template("{0}: {1}", r"{0} \colon \quad {1}")
        title = f"{self.name} ({self.known_as})" if self.known_as else self.name
        return titled(notation.words(title), self.statement.notation)


@dataclass
class Topic:
    """The laws of one module, which calls it `topic` and is listed in `catalogue.TOPICS`."""

    title: str
    laws: list[Law] = field(default_factory=list)

    def law(
        self,
        name: str,
        summary: str,
        claim: Statement,
        given: Iterable[Statement] = (),
        known_as: str = "",
        via: Iterable[Statement] = (),
    ) -> None:
        """State a law. It will be explained from those before it.

        In a lemma, a new symbol is named by an equation that has it on the left. Any other new
        symbol is the general element of its space, once the proof has said "let".
        """
        self.laws.append(Law(name, summary, implies(given, claim), False, known_as, tuple(via)))

    def define(
        self, name: str, summary: str, claim: Statement, given: Iterable[Statement] = ()
    ) -> None:
        """State what an operation means."""
        self.laws.append(Law(name, summary, implies(given, claim), is_definition=True))
