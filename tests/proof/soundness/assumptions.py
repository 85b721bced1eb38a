"""What a verdict lists beside its hypotheses, as tests that the oracle can apply.

Only assumptions on SymPy expressions are read. The others, such as "f is invertible", say that a
written term is defined, which the oracle sees for itself.
"""

import re

import sympy
from proof.soundness import reals
from proof.soundness.syntax import parameters

SIGNS = {"not zero": (-1, 1), "not negative": (0, 1), "positive": (1,), "real": (-1, 0, 1)}
SENTENCE = re.compile(rf"([\w ()*/+.,<=>&|-]+) is ({'|'.join(SIGNS)}) \(implied\)", re.ASCII)


def read(claim, conditions, sentences=()):
    """Pairs of an expression and the signs that it may have."""
    known = {p.name: p for p in parameters(*claim.statements)}
    found = [(x, SIGNS["not zero"]) for x in conditions if isinstance(x, sympy.Expr)]
    for match in filter(None, map(SENTENCE.fullmatch, map(str, sentences))):
        if (x := _expression(match[1], known)) is not None:
            found.append((x, SIGNS[match[2]]))
    return [(x, signs) for x, signs in found if {s.name for s in x.free_symbols} <= set(known)]


def _expression(text, known):
    """The expression that SymPy prints so, or None if this is the library's own notation."""
    words = set(re.findall(r"\b[A-Za-z]\w*", text)) - {"pi", "E", "Eq", "Ne", "True", *known}
    if not all(hasattr(sympy.functions, word) for word in words):
        return None
    try:
        # Left to evaluate, SymPy would guess at the sign of a hidden zero.
        return sympy.parse_expr(text, dict(known), evaluate=False)
    except (SyntaxError, TypeError):
        return None


def hold(assumptions, at):
    try:
        return all(reals.sign(at.number(x)) in signs for x, signs in assumptions)
    except reals.Undefined:
        return False
