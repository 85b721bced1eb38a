"""Certificates: a statement with its proof, as JSON that `check` verifies without searching."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData, TooLarge, require_made
from gelfand.proof.statements.encoding import decode, encode, with_exact_floats
from gelfand.proof.statements.relations import Statement, require_statement
from gelfand.proof.tasks import Task

FORMAT, VERSION = "gelfand certificate", 2
MAX_BYTES = 2**24

Hint = Statement | Vector[Any]


def task_of(statement: Statement, hints: tuple[Hint, ...] = ()) -> Task:
    """A statement at the level of terms."""
    terms = []
    for hint in hints:
        if isinstance(hint, Vector):
            terms.append(hint.term)
        else:
            conditions = require_statement(hint, "a hint that is no vector").relations
            terms += [side for c in conditions for side in (c.left, c.right)]
    return Task(statement.relations, [s.relations for s in statement.given], terms)


@dataclass(frozen=True, eq=False, repr=False)
class Certificate:
    """A proof that the checker has accepted.

    >>> x = gf.Space("V").symbol("x")
    >>> gf.prove(gf.Eq(x + x, 2 * x)).certificate
    certificate of: x + x = 2 x
    """

    statement: Statement
    hints: tuple[Hint, ...]
    proof: Any

    def __post_init__(self) -> None:
        require_made(self.statement, Statement, "prove(claim).certificate")

    def to_json(self) -> str:
        """The text that `check` takes."""
        nodes = encode((self.statement, self.hints))
        content = {"format": FORMAT, "version": VERSION, "statement": nodes, "proof": self.proof}
        text = json.dumps(content, separators=(",", ":"))
        if len(text) > MAX_BYTES:
            raise TooLarge(f"this certificate has {len(text):,} bytes; the limit is {MAX_BYTES:,}")
        return text

    def __repr__(self) -> str:
        return f"certificate of: {self.statement}"


def _proved_again(nodes: Any, statement: Statement, hints: tuple[Hint, ...]) -> bool:
    """Version 1 rounded arithmetic on its floats and gave their matrices fewer axioms, so its steps
    may cite other facts than the exact statement has. Only then is a proof looked for afresh."""
    from gelfand.proof.proving import prove

    return with_exact_floats(nodes) != nodes and bool(prove(statement, hints=hints))


def check(json_text: str | bytes) -> Statement:
    """The statement that a certificate proves, hypotheses included; or `InvalidData`.

    >>> V = gf.Space("V")
    >>> f = gf.Hom(V, V).symbol("f")
    >>> gf.check(gf.prove(gf.surjective(f), given=[gf.injective(f)]).certificate.to_json())
    if f is injective, then f is surjective
    """
    if not isinstance(json_text, str | bytes):
        raise InvalidData(
            f"check takes the text of certificate.to_json(), not {type(json_text).__name__}"
        )
    if len(json_text) > MAX_BYTES:
        raise InvalidData(f"a certificate has at most {MAX_BYTES:,} bytes")
    try:
        content = json.loads(json_text)
        version, nodes = content["version"], content["statement"]
        if content["format"] != FORMAT or type(version) is not int or not 1 <= version <= VERSION:
            raise InvalidData(f"only versions 1 to {VERSION} of the format {FORMAT!r} can be read")
        statement, hints = decode(with_exact_floats(nodes) if version == 1 else nodes)
        if not isinstance(statement, Statement):
            raise InvalidData("it states nothing")
        try:
            task_of(statement, hints).check(content["proof"])
        except InvalidData:
            if version > 1 or not _proved_again(nodes, statement, hints):
                raise
    except Exception as damage:  # Operations were called on whatever the file held.
        cause = str(damage)[:300] if isinstance(damage, ValueError) else "it is malformed"
        raise InvalidData(f"this is no valid certificate: {cause}") from None
    return statement
