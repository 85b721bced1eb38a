"""What `prove` answers: proved, refuted or unknown, each with its evidence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from gelfand.core.display import entries_in_line
from gelfand.core.vectors import Vector
from gelfand.errors import require_made
from gelfand.printing import notation
from gelfand.printing.notation import Notation, Printable
from gelfand.proof.explain.lines import words
from gelfand.proof.explain.narration import Steps
from gelfand.proof.statements.certificates import Certificate
from gelfand.proof.statements.relations import Statement
from gelfand.terms.legs import size


def _joined(*parts: Notation) -> Notation:
    return Notation("".join(p.text for p in parts), "".join(p.latex for p in parts))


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
        return _joined(self.formula, words(f" ({', '.join(marks)})")) if marks else self.formula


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
    steps: Steps
    certificate: Certificate | None = None
    counterexample: dict[Any, Any] | None = None
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        require_made(self.steps, Steps, "prove(claim)")

    @property
    def conditions(self) -> list[Any]:
        """What must not vanish for the generic results in its statement to be right."""
        return self.statement.conditions

    def __bool__(self) -> bool:
        return self.status == "proved"

    def describe(self) -> Notation:
        lines = [_joined(words(f"{self.status}: "), self.statement.claim.notation)]
        numbered = [
            a.describe() if a.implied else _joined(words(f"[{k}] "), a.describe())
            for k, a in enumerate(self.assumptions, 1)
        ]
        lines += _section("assuming", numbered)
        lines += _section("at", [_value(*item) for item in (self.counterexample or {}).items()])
        lines += _section("because", [self.steps.describe()] if self.steps else [])
        lines += map(words, self.notes)
        rows = r" \\ ".join(line.latex for line in lines)
        return Notation(
            "\n".join(line.text for line in lines), rf"\begin{{array}}{{l}} {rows} \end{{array}}"
        )


def _section(title: str, lines: Sequence[Notation]) -> list[Notation]:
    indented = [Notation("  " + n.text.replace("\n", "\n  "), r"\quad " + n.latex) for n in lines]
    return [words(title), *indented] if lines else []


def _value(key: Any, value: Any) -> Notation:
    if isinstance(key, Vector):
        shown = entries_in_line(value) if size(value.space.legs) <= 10_000 else value.notation
        return _joined(key.notation, Notation(" = ", " = "), shown)
    return _joined(notation.number(key), Notation(" = ", " = "), notation.number(value))
