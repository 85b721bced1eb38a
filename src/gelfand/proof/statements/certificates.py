"""Certificates: a statement with its proof, as JSON that `proof.checking` verifies."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from gelfand.core.vectors import Vector
from gelfand.errors import TooLarge, require_made
from gelfand.proof.statements.encoding import encode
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
