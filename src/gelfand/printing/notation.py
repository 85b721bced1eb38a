"""Formulas as on a blackboard, in plain text and in LaTeX at once.

A `Notation` is a finished formula and a `Template` makes one from others, adding the brackets
that precedence needs. Whatever a user typed enters through `name`, and stays text.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from typing import Any, NamedTuple

_LONGEST = 400  # characters in an operand, beyond which it is written as dots


class Level(IntEnum):
    """How tightly a formula holds together."""

    SUM = 1
    PRODUCT = 2
    COMPOSITE = 3
    APPLICATION = 4
    ATOM = 5


class Notation(NamedTuple):
    """A formula. It is `anonymous` when it stands in for data that have no name."""

    text: str
    latex: str
    level: Level = Level.ATOM
    anonymous: bool = False
    joint: str = ""  # the operator of a composite, since ∘ and ; do not mix without brackets

    def within(self, level: int) -> Notation:
        """This formula as an operand, where nothing looser than `level` may stand bare."""
        if len(self.text) > _LONGEST:
            return Notation("…", r"\cdots", Level.ATOM, self.anonymous)
        if self.level >= level:
            return self
        return Notation(f"({self.text})", rf"\left({self.latex}\right)", Level.ATOM, self.anonymous)


@dataclass(frozen=True)
class Template:
    """Format strings over the operands {0}, {1}, … or over {all} of them, joined by `between`."""

    text: str
    latex: str
    level: Level = Level.ATOM
    operands: tuple[int, ...] = ()  # the level that each must reach; the last one repeats
    between: tuple[str, str] = (", ", ", ")

    def __call__(self, *operands: Notation) -> Notation:
        needs = self.operands or (0,)
        joint = self.between[0] if self.level is Level.COMPOSITE else ""
        parts = [
            part.within(Level.ATOM if joint and part.joint not in ("", joint) else need)
            for k, part in enumerate(operands)
            for need in [needs[min(k, len(needs) - 1)]]
        ]
        listed = parts if len(parts) <= 8 else [*parts[:3], Notation("…", r"\cdots"), parts[-1]]
        text, latex = (
            form.format(*(p[k] for p in parts), all=self.between[k].join(str(p[k]) for p in listed))
            for k, form in enumerate((self.text, self.latex))
        )
        return Notation(text, latex, self.level, any(part.anonymous for part in parts), joint)


ROOT = Template("√{0}", r"\sqrt{{{0}}}", Level.APPLICATION, (Level.ATOM,))


def call(function: str) -> Template:
    """function(a, b, …)."""
    return Template(
        f"{function}({{all}})", rf"\operatorname{{{{{escape(function)}}}}}\left({{all}}\right)"
    )


def infix(text: str, latex: str, level: Level, left: int = 0, right: int = 0) -> Template:
    """a ∘ b ∘ …, whose first and later operands must reach the levels `left` and `right`."""
    needs = (left or level, right or left or level)
    return Template("{all}", "{all}", level, needs, (f" {text} ", f" {latex} "))


def postfix(text: str, latex: str) -> Template:
    """a*, with `latex` as the superscript."""
    script = latex.replace("{", "{{").replace("}", "}}")
    return Template(f"{{0}}{text}", f"{{{{{{0}}}}}}^{{{{{script}}}}}", Level.ATOM, (Level.ATOM,))


_SPECIAL = {
    **{c: "\\" + c for c in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
}


def escape(text: str) -> str:
    """Text that LaTeX will set as it stands, in text mode."""
    return "".join(_SPECIAL.get(c, c if c.isprintable() else " ") for c in text)


def _greek(letter: str) -> str | None:
    words = unicodedata.name(letter, "").replace("LAMDA", "LAMBDA").split()
    if len(words) != 4 or words[0] != "GREEK" or words[3] == "OMICRON":
        return None
    if words[1] == "SMALL" and "α" <= letter <= "ω":
        return "\\" + words[3].lower()
    return "\\" + words[3].capitalize() if letter in "ΓΔΘΛΞΠΣΥΦΨΩ" else None


def name(text: str) -> Notation:
    """A user's name. A letter, with digits after it or not, is set as mathematics."""
    head, digits = text[:1], unicodedata.normalize("NFKC", text[1:])
    letter = head if head.isascii() and head.isalpha() else _greek(head or " ")
    if letter and (not digits or (digits.isascii() and digits.isdigit())):
        script = f"_{{{digits}}}" if digits else ""
        return Notation(text, letter + script if letter == head else f"{{{letter}}}{script}")
    return Notation(text, rf"\text{{{escape(text)}}}")


def number(value: Any) -> Notation:
    """An int, a fraction, a float or a SymPy expression."""
    if hasattr(value, "free_symbols") and not value.is_Rational:
        return _expression(value)
    if isinstance(value, float):
        text = f"{value + 0.0:.6g}"
        mantissa, _, exponent = text.partition("e")
        text += "" if exponent or "." in text else ".0"
        latex = rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else text
        return Notation(text, latex, Level.SUM if value < 0 else Level.ATOM)
    ratio = Fraction(int(value.p), int(value.q)) if hasattr(value, "q") else Fraction(value)
    top, bottom = (_digits(abs(ratio.numerator)), _digits(ratio.denominator))
    sign = "-" * (ratio < 0)
    level = Level.SUM if sign else Level.ATOM if bottom == "1" else Level.PRODUCT
    if bottom == "1":
        return Notation(sign + top, sign + top.replace("…", r"\ldots "), level)
    latex = rf"{sign}\frac{{{top}}}{{{bottom}}}".replace("…", r"\ldots ")
    return Notation(f"{sign}{top}/{bottom}", latex, level)


def _digits(n: int) -> str:
    if n < 10**40:
        return str(n)
    cut = int(n.bit_length() * 0.30103) - 8
    head = str(n // 10**cut)
    return f"{head[:6]}…({cut + len(head)} digits)"


def _expression(expr: Any) -> Notation:
    import sympy

    names = {s: _symbol(s.name) for s in expr.free_symbols if s.is_Symbol}
    level = Level.SUM if expr.is_Add or expr.could_extract_minus_sign() else Level.PRODUCT
    latex = sympy.latex(expr, symbol_names=names)
    text = str(expr)
    if any(symbol.name.startswith("dim_") for symbol in names):  # where * would read as a dual
        text = text.replace("**", "^").replace("*", " · ")
    return Notation(text, latex, Level.ATOM if expr.is_Atom or expr.is_Function else level)


def _symbol(text: str) -> str:
    import sympy

    if text.startswith("dim_"):
        return rf"\dim {name(text[4:]).latex}"
    plain = text.isascii() and text.replace("_", "").isalnum()
    return str(sympy.latex(sympy.Symbol(text))) if plain else name(text).latex


_RAISED = str.maketrans(
    "0123456789+-abcdefghijklmnoprstuvwxyzN", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴺ"
)
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def raised(base: Notation, exponent: Notation) -> Notation:
    """baseⁿ."""
    base, tight = base.within(Level.ATOM), exponent.text.replace(" ", "")
    fits = all(ord(c) in _RAISED for c in tight)
    if ord(base.text[-1]) in _RAISED.values():
        base = base._replace(level=Level.SUM).within(Level.ATOM)
    text = tight.translate(_RAISED) if fits else "^" + exponent.within(Level.ATOM).text
    return Notation(
        base.text + text, f"{{{base.latex}}}^{{{exponent.latex}}}", anonymous=base.anonymous
    )


def lowered(base: Notation, index: Notation) -> Notation:
    """baseᵢ, or base_V, which takes brackets before a superscript: (1_V)* is not 1_(V*)."""
    base = base.within(Level.ATOM)
    latex = f"{{{base.latex}}}_{{{index.latex}}}"
    if index.text.isascii() and index.text.isdigit():
        return Notation(base.text + index.text.translate(_LOWERED), latex, anonymous=base.anonymous)
    is_word = index.text.isalnum() and not any(ord(c) in _RAISED.values() for c in index.text)
    script = index.text if is_word else f"({index.within(0).text})"
    return Notation(f"{base.text}_{script}", latex, Level.APPLICATION, base.anonymous)


def provided(formula: Notation, conditions: Sequence[Any]) -> Notation:
    """The formula, with the expressions that must not vanish."""
    if not conditions:
        return formula
    clauses = [number(condition) for condition in conditions]
    text = ", ".join(f"{clause.text} ≠ 0" for clause in clauses)
    latex = r",\ ".join(rf"{clause.latex} \neq 0" for clause in clauses)
    return Notation(
        f"{formula.text}, provided {text}", rf"{formula.latex}, \quad \text{{provided }} {latex}"
    )


class Printable:
    """Whatever can describe itself prints that way, at the REPL and in a notebook."""

    __slots__ = ()

    def describe(self) -> Notation:
        """Itself, with its type, in text and LaTeX."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.describe().text

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.describe().latex}$"
