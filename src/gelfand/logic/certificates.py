"""Certificates: a statement with its proof, as JSON that `check` verifies without searching."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from gelfand.algebra.vectors import Vector
from gelfand.errors import InvalidData, TooLarge
from gelfand.logic.encoding import decode, encode
from gelfand.logic.statements import Statement, require_statement
from gelfand.proof.prover import Task

FORMAT, VERSION = "gelfand certificate", 1
MAX_BYTES = 2**24

Hint = Statement | Vector[Any]


def task_of(statement: Statement, hints: tuple[Hint, ...] = ()) -> Task:
    """A statement at the level of terms."""
    terms = []
    for hint in hints:
        if isinstance(hint, Vector):
            terms.append(hint.term)
        else:
            conditions = require_statement(hint, "a hint that is no vector").conditions
            terms += [side for c in conditions for side in (c.left, c.right)]
    return Task(statement.conditions, [s.conditions for s in statement.given], terms)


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
        if content["format"] != FORMAT or content["version"] != VERSION:
            raise InvalidData(f"only version {VERSION} of the format {FORMAT!r} can be read")
        statement, hints = decode(content["statement"])
        if not isinstance(statement, Statement):
            raise InvalidData("it states nothing")
        task_of(statement, hints).check(content["proof"])
    except Exception as damage:  # Operations were called on whatever the file held.
        cause = str(damage)[:300] if isinstance(damage, ValueError) else "it is malformed"
        raise InvalidData(f"this is no valid certificate: {cause}") from None
    return statement
