"""What `prove` answers: proved, refuted or unknown, each with its evidence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from gelfand.core import elements
from gelfand.core.constructors import Hom
from gelfand.core.coordinates import entries
from gelfand.core.display import entries_in_line, where
from gelfand.core.legend import Legend
from gelfand.core.spaces import Assignment
from gelfand.core.vectors import Vector
from gelfand.core.written import Written, arguments, made_by
from gelfand.errors import require_made
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Printable, joined_up, words
from gelfand.proof.explain.layout.lines import Lines
from gelfand.proof.outline.narration import Outline
from gelfand.proof.statements import relations
from gelfand.proof.statements.certificates import Certificate
from gelfand.proof.statements.relations import Statement
from gelfand.terms.legs import size
from gelfand.theory.subspaces import Subspace

_MOST_SHOWN = 10_000  # entries of a map that are worth forming for the few that are printed


@dataclass(frozen=True, eq=False, repr=False)
class Assumption(Printable):
    """A hypothesis, or one that is `implied` by writing an inverse, a root or a metric.

    `needed` says whether the proof uses it, and is None where there is no proof.
    """

    formula: Notation
    implied: bool
    needed: bool | None = None

    def describe(self) -> Notation:
        unused = "not needed beyond writing the term" if self.implied else "not needed"
        marks = ["implied"] * self.implied + [unused] * (self.needed is False)
        return joined_up(self.formula, words(f" ({', '.join(marks)})")) if marks else self.formula


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Printable):
    """The answer of `prove`. It is truthy only when the status is "proved".

    `counterexample` is what `subs` takes. `notes` say what was tried, and report hypotheses that
    contradict each other or force a space to be zero.

    >>> V = gf.Space("V")
    >>> f, g = (gf.Hom(V, V).symbol(name) for name in "fg")
    >>> verdict = gf.prove(gf.Eq(f @ g, g @ f))
    >>> verdict.status, (f @ g - g @ f).subs(verdict.counterexample) == 0
    ('refuted', False)
    """

    status: Literal["proved", "refuted", "unknown"]
    statement: Statement
    assumptions: tuple[Assumption, ...]
    steps: Lines
    certificate: Certificate | None = None
    counterexample: dict[Any, object] | None = None
    notes: tuple[str, ...] = ()
    failed_at: int | None = None
    """From `derive`, the index of the first statement that does not follow."""

    def __post_init__(self) -> None:
        require_made(self.steps, Lines, "prove(claim)")

    @property
    def conditions(self) -> list[Any]:
        """What must not vanish for the generic results in its statement to be right."""
        return self.statement.conditions

    @property
    def explained(self) -> bool:
        """Whether `steps` is a proof in the words of the statement."""
        return len(self.steps) > 0

    @property
    def outline(self) -> Outline:
        """The steps of the certificate, in the terms that the checker works with."""
        return Outline(self.certificate)

    def __bool__(self) -> bool:
        return self.status == "proved"

    def _assumed(self) -> Iterator[Notation]:
        """Each assumption once. No hypothesis is called needless if the steps cite it, or if it
        may be why a term is defined, as the injectivity of X is for (X† X)⁻¹. Steps use what is
        implied without citing it."""
        cited = {reason for line in self.steps for reason in line.reasons}
        implied = {a.formula.text for a in self.assumptions if a.implied}
        stated = {a.formula.text for a in self.assumptions if not a.implied}
        for k, a in enumerate(self.assumptions, 1):
            if not a.implied:
                is_used = f"[{k}]" in cited or a.formula.text in implied or implied - stated
                yield joined_up(words(f"[{k}] "), a.formula if is_used else a.describe())
            elif a.formula.text not in stated:
                yield (replace(a, needed=None) if self.explained else a).describe()

    def describe(self) -> Notation:
        opening = "proved; certificate checked" if self and not self.explained else self.status
        legend = Legend(self.statement)
        lines = [
            joined_up(words(f"{opening}: "), where(legend.write(self.statement.claim), legend))
        ]
        if self.failed_at is not None:
            doubt = "does not follow" if self.status == "refuted" else "could not be confirmed"
            lines.insert(0, words(f"Statement {self.failed_at + 1} {doubt}."))
        lines += _section("assuming", list(self._assumed()))
        values = self.counterexample or {}
        lines += _section("at", [_equation(key, value) for key, value in values.items()])
        lines += _section("where", list(_sides(self.statement.claim, values)) if values else [])
        lines += _section("because", [self.steps.describe()] if self.explained else [])
        lines += map(words, self.notes)
        return notation.column(lines)


def _section(title: str, lines: Sequence[Notation]) -> list[Notation]:
    indented = [Notation("  " + n.text.replace("\n", "\n  "), r"\quad " + n.latex) for n in lines]
    return [words(title), *indented] if lines else []


def _sides(claim: Statement, values: Assignment) -> Iterator[Notation]:
    """The values of what the first false part of a claim speaks of."""
    if made_by(claim) is relations.all_of:
        false = (part for part in arguments(claim) if part.subs(values).on_data() is False)
        yield from _sides(next(false, arguments(claim)[0]), values)
        return
    for side in arguments(claim):
        if isinstance(side, Vector | Subspace) and made_by(side) not in (
            elements.symbol,
            elements.zero,
        ):
            yield _equation(side, side.subs(values))


def _equation(key: object, value: object) -> Notation:
    """key = value, with a map as a matrix."""
    name = key.notation if isinstance(key, Written) else notation.number(key)
    if isinstance(value, Subspace):
        shown = value._with_origin(None).describe()
    elif not isinstance(value, Vector):
        shown = notation.number(value)
    elif size(value.space.legs) > _MOST_SHOWN:
        shown = value.notation
    else:
        shown = (
            tables.matrix(entries(value))
            if isinstance(value.space, Hom)
            else entries_in_line(value)
        )
    below = "\n" + " " * (len(name.text) + 3)
    return joined_up(name, " = ", shown._replace(text=shown.text.replace("\n", below)))
