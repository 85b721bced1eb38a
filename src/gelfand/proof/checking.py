"""`check`: reading a certificate, and verifying it without searching."""

from __future__ import annotations

import json

from gelfand.errors import InvalidData
from gelfand.proof.proving import prove
from gelfand.proof.statements.certificates import FORMAT, MAX_BYTES, VERSION, Hint, task_of
from gelfand.proof.statements.encoding import decode, with_exact_floats
from gelfand.proof.statements.relations import Statement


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


def _proved_again(nodes: object, statement: Statement, hints: tuple[Hint, ...]) -> bool:
    """Version 1 rounded arithmetic on its floats and gave their matrices fewer axioms, so its steps
    may cite other facts than the exact statement has. Only then is a proof looked for afresh."""
    return with_exact_floats(nodes) != nodes and bool(prove(statement, hints=hints))
