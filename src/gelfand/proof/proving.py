"""`prove`: the search for a proof takes turns with the search for a counterexample."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from gelfand.core.scalars import absolute
from gelfand.core.vectors import Vector
from gelfand.core.written import made_by
from gelfand.errors import GelfandError, InvalidData, TooLarge
from gelfand.evaluate.intake import holds
from gelfand.lazy import Expr
from gelfand.numerics.symbols.witness import in_words
from gelfand.printing import notation
from gelfand.printing.notation import Notation, Template
from gelfand.proof.explain.explanation import explain
from gelfand.proof.explain.layout.lines import Lines
from gelfand.proof.kernel.theory import Fact, Promise
from gelfand.proof.kernel.translation import Problem
from gelfand.proof.outline.formulas import Formulas
from gelfand.proof.refute import floats
from gelfand.proof.refute.instances import Instances
from gelfand.proof.search.strategy import Search
from gelfand.proof.statements import encoding
from gelfand.proof.statements.certificates import Certificate, Hint, task_of
from gelfand.proof.statements.relations import Statement, implies, listed, parts_of
from gelfand.proof.verdicts import Assumption, Verdict
from gelfand.terms.legs import Atom, Index
from gelfand.theory.metrics import norm

_WORK = 900_000  # of the search for a proof
_TURNS = ((0, 600), (1, 4000), (2, 12_000), (4, 30_000))  # its rounds, and evaluations of instances

_PROMISES = {
    "invertible": "is invertible",
    "nonzero": "is not zero",
    "root": "is positive semidefinite",
    "nonnegative": "is not negative",
    "metric": "is positive definite",
    "entry": "is positive",
    "dimension": "is not negative",
    "real": "is real",
}
# The promises about SymPy expressions. These are used without being cited: SymPy cancels by itself,
# and data with symbolic entries were computed under their conditions.
_EVIDENT = {
    "nonzero": "nonzero",
    "nonnegative": "nonnegative",
    "entry": "positive",
    "dimension": "nonnegative",
    "real": "real",
}


def prove(
    claim: Statement,
    given: Statement | Iterable[Statement] = (),
    hints: Hint | Iterable[Hint] = (),
    *,
    effort: int = 1,
) -> Verdict:
    """Whether a claim follows from what is given, in all dimensions.

    A hint is a statement to prove first and then use, or an auxiliary term such as `pinv(f)`.
    The budget counts steps and not seconds, so answers can be reproduced; `effort` multiplies it.

    >>> X = gf.Hom(gf.Euclidean("V"), gf.Euclidean("W")).symbol("X")
    >>> P = X @ gf.inverse(gf.adjoint(X) @ X) @ gf.adjoint(X)
    >>> gf.prove(gf.Eq(P @ P, P)).status
    'proved'
    """
    if type(effort) is not int or not 1 <= effort <= 100:
        raise InvalidData(f"the effort is a whole number from 1 to 100, not {effort!r}")
    return _Attempt(implies(given, claim), listed(hints, "`hints`")).run(effort)


class _Attempt:
    def __init__(self, statement: Statement, hints: tuple[Hint, ...]) -> None:
        self.written = statement
        self.lemmas = [hint for hint in hints if isinstance(hint, Statement)]
        self.has_floats = floats.has_floats(task_of(statement, hints).terms())
        self.statement, self.hints = _as_stored(statement, hints)
        self.task = task_of(self.statement, self.hints)
        given = [c for s in statement.given for c in s.relations]
        self.instances = Instances((statement,), given, statement.relations)
        self.problem: Problem | None = None
        self.notes: list[str] = []

    def run(self, effort: int) -> Verdict:
        if self.written.on_data() is False:
            return self._verdict("refuted", counterexample={})
        search = None
        try:
            self.problem = self.task.problem()
            lemmas = [c for h in self.hints if isinstance(h, Statement) for c in h.relations]
            search = Search(self.problem, _WORK, lemmas, effort)
        except TooLarge as limit:
            self.notes.append(f"No proof was looked for: {limit}.")
        for rounds, samples in _TURNS:
            if search and (proof := search.attempt(rounds)):
                return (
                    self._checked(proof)
                    if self._is_consistent(search)
                    else self._verdict("unknown")
                )
            for values in self.instances.draw(samples * effort):
                if self._is_counterexample(values):
                    return self._verdict("refuted", counterexample=values)
        if search and self._is_consistent(search):
            found = search.findings()
            end = "until its budget ran out" if found.exhausted else "and tried all of its tactics"
            self.notes += [
                f"No proof: the search derived {found.rules:,} equations {end}.",
                f"No counterexample among {self.instances.tried:,} small instances.",
                "Try a lemma or an auxiliary term in `hints`, or a larger `effort`.",
            ]
        return self._verdict("unknown")

    def _is_counterexample(self, values: dict[Any, Any]) -> bool:
        """Whether the claim fails there, and all that is listed as assumed holds."""
        promises = self.problem.promises.values() if self.problem else ()
        assumed = [(p.about, _EVIDENT[p.kind]) for p in promises if p.kind in _EVIDENT]
        assumed += [(condition, "nonzero") for condition in self.written.conditions]
        numbers = {key: value for key, value in values.items() if not isinstance(key, Vector)}
        if not all(holds(expr.subs(numbers), fact) for expr, fact in assumed):
            return False
        try:
            return self.written.subs(values).on_data() is False
        except GelfandError:
            return False

    def _is_consistent(self, search: Search) -> bool:
        """Whether no contradiction shows. One is noted, and so is a space that has to be zero."""
        found = search.findings(doubtful=not self.instances.is_plausible())
        if found.contradictory:
            self.notes.append("The assumptions are contradictory: nothing satisfies them all.")
            return False
        for leg in found.vanishing:
            if isinstance(leg, Atom | Index):
                what = (
                    f"{leg.name} to be the zero space"
                    if isinstance(leg, Atom)
                    else f"{leg.dim} = 0"
                )
                self.notes.append(f"The assumptions force {what}.")
        return True

    def _checked(self, proof: Any) -> Verdict:
        try:
            self.problem, cited = self.task.check(proof)
        except InvalidData as flaw:
            self.notes.append(f"A proof was found, but {flaw}.")
            return self._verdict("unknown")
        certificate = Certificate(self.statement, self.hints, proof)
        verdict = self._verdict("proved", cited)
        steps = Lines(partial(explain, self.written, lemmas=self.lemmas))
        return replace(verdict, steps=steps, certificate=certificate)

    def _verdict(
        self, status: Any, cited: list[Fact] | None = None, counterexample: Any = None
    ) -> Verdict:
        used = None if cited is None else [fact.source for fact in cited]
        assumptions = [
            Assumption(s.notation, False, None if used is None else k in used)
            for k, s in enumerate(self.written.given)
        ]
        if self.problem and self.problem.promises:
            assumptions += self._implied(self.problem, used)
        # A condition is listed even where the term that had it has cancelled.
        generic = set(self.written.conditions)
        generic -= {p.about for p in self.problem.promises.values()} if self.problem else set()
        for condition in sorted(generic, key=str):
            assumptions.append(
                Assumption(_condition(condition), True, None if used is None else True)
            )
        if status == "unknown" and self.has_floats:
            self.notes.append(floats.NOTE)
        notes = tuple(self.notes) if status != "refuted" else ()
        return Verdict(
            status, self.written, tuple(assumptions), Lines(), None, counterexample, notes
        )

    def _implied(self, problem: Problem, used: list[Any] | None) -> Iterable[Assumption]:
        vectors = parts_of(self.statement, Vector)
        written = {vector.term: vector for vector in reversed(vectors)}
        # A length is the root of what is never negative.
        lengths = {v.term for v in vectors if made_by(v) in (norm, absolute)}
        # Projections and pseudo-inverses under a metric exist because it is definite.
        weighted = any(
            b.kind == "pinv" and (b.about.before or b.about.after) for b in problem.boxes
        )
        for promise in problem.promises.values():
            sure = promise.kind in _EVIDENT and holds(promise.about, _EVIDENT[promise.kind])
            if sure or (promise.kind == "root" and promise.about in lengths):
                continue
            cited = any(source is promise for source in used or ())
            needed = (
                None
                if used is None
                else cited or promise.kind in _EVIDENT or (weighted and promise.kind == "metric")
            )
            if promise.kind == "nonzero":
                yield Assumption(_condition(promise.about), True, needed)
                continue
            words = _PROMISES[promise.kind]
            if promise.kind in ("invertible", "root") and not promise.about.legs:
                words = _PROMISES["nonzero" if promise.kind == "invertible" else "nonnegative"]
            if promise.kind == "invertible" and promise.about.of not in written:
                units = [problem.value(unit) for unit in promise.about.units]
                if any(u != problem.identity(u.legs[: len(u.legs) // 2]) for u in units):
                    words += " between its subspaces"
            yield Assumption(_said(self._subject(problem, promise, written), words), True, needed)

    def _subject(self, problem: Problem, promise: Promise, written: dict[Any, Any]) -> Any:
        if promise.kind in _EVIDENT:
            return notation.number(promise.about)
        if (vector := written.get(promise.about.of)) is not None:
            return vector.notation
        return Formulas(problem, self.statement).tensor(problem.value(promise.about.of))


def _condition(condition: Expr) -> Notation:
    subject, fact = in_words(condition)
    return _said(notation.number(subject), _PROMISES[fact])


def _said(subject: Notation, words: str) -> Notation:
    return Template(f"{{0}} {words}", rf"{{0}} \text{{{{ {words}}}}}")(subject)


def _as_stored(statement: Statement, hints: tuple[Hint, ...]) -> tuple[Statement, tuple[Hint, ...]]:
    """The statement as `check` will rebuild it, so that its certificate fits."""
    if encoding.has_data((statement, hints)):
        with suppress(
            GelfandError
        ):  # It can still be proved, and `to_json` will say why not stored.
            statement, hints = encoding.decode(encoding.encode((statement, hints)))
    return statement, hints
