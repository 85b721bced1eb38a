"""`derive`: checking someone's own proof, line by line."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from gelfand.errors import InvalidData
from gelfand.proof.explain.knowledge.existence import implied
from gelfand.proof.explain.layout.lines import Line, Lines
from gelfand.proof.explain.reading import Reader
from gelfand.proof.explain.syntax import parts
from gelfand.proof.explain.writing import Writer
from gelfand.proof.proving import prove
from gelfand.proof.statements.relations import Statement, implies, listed, require_statement
from gelfand.proof.verdicts import Assumption, Verdict


def derive(statements: Iterable[Statement], given: Statement | Iterable[Statement] = ()) -> Verdict:
    """Whether each statement follows from what is given and from those before it.

    If one does not, the verdict is about that one, and `failed_at` is its index. A line may write
    an inverse or a root only if that is known to exist, or is in the hypotheses or the last line.

    >>> V = gf.Space("V")
    >>> f, g, h = (gf.Hom(V, V).symbol(name) for name in "fgh")
    >>> lines = [gf.Eq(f @ (g - h), 0), gf.Eq(g - h, 0), gf.Eq(g, h)]
    >>> verdict = gf.derive(lines, given=gf.Eq(f @ g, f @ h))
    >>> verdict.status, verdict.failed_at
    ('refuted', 1)
    """
    hypotheses = [require_statement(s, "a hypothesis") for s in listed(given, "`given`")]
    lines = [
        require_statement(s, "a line of a derivation") for s in listed(statements, "the lines")
    ]
    if not lines:
        raise InvalidData("derive needs at least one statement: the last is what is to be proved")
    granted = _presupposed([*hypotheses, lines[-1]])
    verdicts, justified = [], set(granted)
    for k, line in enumerate(lines):
        known = [*hypotheses, *lines[:k], *granted.values()]
        needed = {text: s for text, s in _presupposed([line]).items() if text not in justified}
        justified |= needed.keys()
        for claim in (*needed.values(), line):
            if not (verdict := prove(claim, known)):
                return replace(verdict, failed_at=k)
        verdicts.append(verdict)
    return _concluded(hypotheses, lines, verdicts, justified - granted.keys())


def _presupposed(statements: Sequence[Statement]) -> dict[str, Statement]:
    """What their inverses, quotients and roots take for granted."""
    reader = Reader()
    reader.declare(tuple(statements))
    facts = list(implied(parts(*map(reader, statements))))
    write = Writer(reader)
    found = [write.statement(fact.claim, write) for fact in facts]
    return {str(statement): statement for statement in found}


def _concluded(
    hypotheses: list[Statement], lines: list[Statement], verdicts: list[Verdict], shown: set[str]
) -> Verdict:
    """The verdict on the last line, with each line as a step and all that any of them assumed."""
    count, steps = len(hypotheses), []
    for k, (line, verdict) in enumerate(zip(lines, verdicts, strict=True)):
        used = [
            i for i, assumption in enumerate(verdict.assumptions[: count + k]) if assumption.needed
        ]
        reasons = tuple(f"[{i + 1}]" if i < count else f"({i - count + 1})" for i in used)
        steps.append(Line(line.notation, line, reasons, f"({k + 1})"))
    stated = [
        Assumption(s.notation, False, any(verdict.assumptions[i].needed for verdict in verdicts))
        for i, s in enumerate(hypotheses)
    ]
    unstated = {
        a.formula.text: replace(a, needed=True)
        for v in verdicts
        for a in v.assumptions
        if a.implied
    }
    assumed = (*stated, *(a for text, a in unstated.items() if text not in shown))
    # Each line has been checked. One certificate for the whole is a bonus, if the search finds it.
    certificate = None
    with suppress(InvalidData):  # a line that writes a new inverse is no hint
        certificate = prove(lines[-1], hypotheses, hints=lines[:-1]).certificate
    statement = implies(hypotheses, lines[-1])
    return Verdict("proved", statement, assumed, Lines(partial(list, steps)), certificate)
