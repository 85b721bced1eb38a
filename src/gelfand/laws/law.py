"""A `Law` is a named statement with its hypotheses. A `Topic` is one file's worth of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from gelfand import logic
from gelfand.printing.notation import Notation, Printable


@dataclass(frozen=True, eq=False, repr=False)
class Law(Printable):
    """`statement` holds in all dimensions, `given` the hypotheses. `summary` says it in words."""

    name: str
    summary: str
    statement: logic.Statement
    given: tuple[logic.Statement, ...] = ()

    def prove(self) -> logic.Verdict:
        """A fresh proof, with its steps and its certificate."""
        return logic.prove(self.statement, given=self.given)

    def describe(self) -> Notation:
        return self.statement.describe()


@dataclass
class Topic:
    """The laws of one module, which calls it `topic` and is listed in `catalogue.TOPICS`."""

    title: str
    laws: list[Law] = field(default_factory=list)

    def law(
        self,
        name: str,
        summary: str,
        statement: logic.Statement,
        given: Iterable[logic.Statement] = (),
    ) -> None:
        """State a law."""
        self.laws.append(Law(name, summary, statement, tuple(given)))
