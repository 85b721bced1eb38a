"""A `Law` is a named statement. A `Topic` is one file's worth of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from gelfand.printing import notation
from gelfand.printing.notation import Notation, Printable, Template
from gelfand.proof.proving import prove
from gelfand.proof.statements.relations import Statement, implies
from gelfand.proof.verdicts import Verdict


@dataclass(frozen=True, eq=False, repr=False)
class Law(Printable):
    """`statement`, hypotheses included, holds in all dimensions. `summary` says it in words.

    >>> law = gf.laws["adjoint_comp"]
    >>> law
    adjoint_comp: (f ∘ e)† = e† ∘ f†
    >>> law.prove().status
    'proved'
    """

    name: str
    summary: str
    statement: Statement

    def prove(self) -> Verdict:
        """A fresh proof, with its steps and its certificate."""
        return prove(self.statement)

    def describe(self) -> Notation:
        titled = Template("{0}: {1}", r"{0} \colon \quad {1}")
        return titled(notation.name(self.name), self.statement.notation)


@dataclass
class Topic:
    """The laws of one module, which calls it `topic` and is listed in `catalogue.TOPICS`."""

    title: str
    laws: list[Law] = field(default_factory=list)

    def law(
        self, name: str, summary: str, claim: Statement, given: Iterable[Statement] = ()
    ) -> None:
        """State a law."""
        self.laws.append(Law(name, summary, implies(given, claim)))
