"""A user's text in LaTeX: as mathematics if it is a name such as `beta_1`, and else as it stands.

KaTeX, MathJax and pdfLaTeX have few commands in common inside \\text{…}, and pdfLaTeX knows few
characters. So every sign is set in mathematics mode, with what amsmath and amssymb provide.
"""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby


def _commands(table: str) -> dict[str, str]:
    """From "≤le ≥ge", that ≤ is \\le and ≥ is \\ge."""
    return {entry[0]: "\\" + entry[1:] for entry in table.split()}


_GREEK = _commands(
    "αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi "
    "ρrho σsigma τtau υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma "
    "ΥUpsilon ΦPhi ΨPsi ΩOmega ϵvarepsilon ϑvartheta ϕvarphi ϖvarpi ϱvarrho ςvarsigma ℓell"
)
_ACCENTS = _commands(
    "\u0300grave \u0301acute \u0302hat \u0303tilde \u0304bar \u0305bar \u0306breve \u0307dot "
    "\u0308ddot \u030amathring \u030ccheck \u20d7vec"
)
_SIGNS = {
    **_GREEK,
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", (rf"\text{{{c}}}" for c in "ABEZHIKMNOPTXo"), strict=True)),
    **{c: "\\" + c for c in "#$%&_{}"},
    **{c: c for c in "<>|"},
    **_commands(
        "\\backslash ~sim ±pm ∓mp ×times ÷div ·cdot ⋅cdot •bullet ∘circ ∗ast ⊕oplus ⊗otimes ∩cap "
        "∪cup ∧wedge ∨vee ¬neg ≤le ≥ge ≠neq ≈approx ≅cong ≡equiv ∼sim ∝propto ∈in ∉notin ⊂subset "
        "⊆subseteq ⊃supset ⊇supseteq ⊥perp ⊤top ‖Vert →to ←leftarrow ↔leftrightarrow ↦mapsto "
        "⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↑uparrow ↓downarrow ⟨langle ⟩rangle ∀forall "
        "∃exists ∅emptyset ∞infty ∂partial ∇nabla ∑Sigma ∏Pi √surd †dagger ‡ddagger ♭flat ♯sharp "
        "…ldots ⋯cdots □square ∎blacksquare ✓checkmark «ll »gg"
    ),
    "−": "-",
    "§": r"\S",
    "^": r"{}^{\wedge}",
    "°": r"{}^{\circ}",
    "′": r"{}^{\prime}",
}
_PLAIN = "–—‘’“”£ßæœøÆŒØ"  # what all three set as text, beside ASCII and accented Latin-1
_SCRIPTS = {"<sub>": "_", "<super>": "^"}

_LETTER = "|".join([*(command[1:] for command in _GREEK.values()), *_GREEK, "[A-Za-z]"])
_NAME = re.compile(
    rf"(?P<letter>{_LETTER})(?P<accents>[{''.join(_ACCENTS)}]*)(?P<before>['′]*)"
    rf"(?:_?(?P<digits>[0-9]+)|_(?P<index>{_LETTER}|[a-z]{{2}}))?(?P<after>['′]*)"
)
_ACCENT_WITH_SCRIPT = re.compile(
    rf"\{{*(\\widehat|{'|'.join(map(re.escape, _ACCENTS.values()))})\{{.*[_^']"
)
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def name(text: str) -> str:
    """A letter with any accents, subscript and primes is mathematics: beta, ŷ, x_1, f₂, v′."""
    found = _NAME.fullmatch(unicodedata.normalize("NFD", text).translate(_DIGITS))
    if not found:
        return words(text)
    index = found["digits"] or _letter(found["index"] or "")
    primes = "'" * len(found["before"] + found["after"])
    script = f"_{{{index}}}" if index else ""
    return _accented(_letter(found["letter"]), found["accents"]) + script + primes


def _letter(text: str) -> str:
    return "\\" + text if "\\" + text in _GREEK.values() else _GREEK.get(text, text)


def _accented(letter: str, accents: str) -> str:
    for accent in accents:
        letter = f"{_ACCENTS[accent]}{{{letter}}}"
    return letter


def grouped(formula: str) -> str:
    """A formula in braces, ready for a script.

    TeX drops braces around an accented letter, and would then find two scripts on it.
    """
    return "{{}" + formula + "}" if _ACCENT_WITH_SCRIPT.match(formula) else "{" + formula + "}"


def words(text: str) -> str:
    """Text as it stands, for mathematics mode."""
    return rf"\text{{{escape(text)}}}".replace(r"\text{}", "")


def escape(text: str) -> str:
    """The same for the inside of \\text{…}, which it closes around each sign and opens again."""
    pieces = []
    for script, run in groupby(_characters(text), _script):
        if script:
            small = words(unicodedata.normalize("NFKC", "".join(run)))
            pieces.append(_between_texts(f"{{}}{script}{{{small}}}"))
        else:
            pieces += map(_character, run)
    return "".join(pieces)


def _characters(text: str) -> list[str]:
    """Each character together with the accents on it."""
    return re.findall(f"(?s).[{''.join(_ACCENTS)}]*", unicodedata.normalize("NFC", text))


def _script(character: str) -> str:
    return _SCRIPTS.get(unicodedata.decomposition(character[0]).partition(" ")[0], "")


def _between_texts(mathematics: str) -> str:
    return rf"}}{{{mathematics}}}\text{{"


def _character(c: str) -> str:
    if c in _SIGNS:
        return _between_texts(_SIGNS[c])
    if not c.isprintable():
        return " "
    parts = unicodedata.normalize("NFD", c)
    letter, accents = parts[0], parts[1:]
    if c.isascii() or c in _PLAIN or (accents and c <= "ÿ" and len(c) == 1):
        return "''" if c == '"' else c
    if accents and set(accents) <= set(_ACCENTS) and (letter.isascii() or letter in _SIGNS):
        return _between_texts(_accented(words(letter), accents))
    plain = unicodedata.normalize("NFKC", c)
    if "DOUBLE-STRUCK" in unicodedata.name(c[0], "") and re.fullmatch("[A-Z]", plain):
        return _between_texts(rf"\mathbb{{{plain}}}")
    if plain != c:
        return escape(plain)
    if accents and letter in _SIGNS:  # Greek, with marks that mathematics does not have
        return _character(letter)
    # Other scripts stay readable, and need a font that has them. Other signs show their number.
    is_writing = unicodedata.category(c[0])[0] in "LM" and not unicodedata.combining(c[0])
    return c if is_writing else f"[U+{ord(c[0]):04X}]"
