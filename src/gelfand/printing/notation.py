"""Formulas as on a blackboard, in plain text and in LaTeX at once.

A `Notation` is a finished formula and a `Template` makes one from others, adding the brackets
that precedence needs. Whatever a user typed enters through `name`, and stays text.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from typing import Any, NamedTuple

from gelfand.lazy import Expr, sympy
from gelfand.numerics.symbols import witness
from gelfand.printing.latex import escape as escape
from gelfand.printing.latex import grouped
from gelfand.printing.latex import name as latex_name

_LONGEST = 400  # characters in an operand, beyond which it is written as dots
_MARKS = ("⁻¹", "⁺", "†", "*")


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
    word = function.replace("_", r"\_")
    return Template(f"{function}({{all}})", rf"\operatorname{{{{{word}}}}}\left({{all}}\right)")


def infix(text: str, latex: str, level: Level, left: int = 0, right: int = 0) -> Template:
    """a ∘ b ∘ …, whose first and later operands must reach the levels `left` and `right`."""
    needs = (left or level, right or left or level)
    return Template("{all}", "{all}", level, needs, (f" {text} ", f" {latex} "))


def postfix(text: str, latex: str) -> Callable[[Notation], Notation]:
    """a*, with `latex` as the superscript."""

    def write(base: Notation) -> Notation:
        if _is_raised(text[0]) and _is_raised(base.text[-1]) and base.text[-1].isalnum():
            base = bracketed(base)  # (fⁿ)⁻¹ is not fⁿ⁻¹
        elif base.level is Level.ATOM and base.text.endswith(_MARKS) and text[-1] != base.text[-1]:
            base = bracketed(base)  # f⁻¹* hides which comes first
        base = base.within(Level.ATOM)
        return Notation(
            base.text + text, f"{grouped(base.latex)}^{{{latex}}}", anonymous=base.anonymous
        )

    return write


def bracketed(formula: Notation) -> Notation:
    """The formula in brackets, though precedence does not ask for them."""
    return formula._replace(level=Level.SUM).within(Level.ATOM)


def name(text: str) -> Notation:
    """A user's name: mathematics if it is like `beta`, `x_1` or `v'`, and text otherwise."""
    return Notation(text, latex_name(text))


def words(text: str) -> Notation:
    """Plain words."""
    return Notation(text, rf"\text{{{escape(text)}}}")


def joined_up(*parts: Notation | str) -> Notation:
    """Formulas one after another. A string is a sign that LaTeX writes the same way."""
    both = [Notation(part, part) if isinstance(part, str) else part for part in parts]
    return Notation("".join(part.text for part in both), "".join(part.latex for part in both))


def column(lines: Sequence[Notation]) -> Notation:
    """Formulas one under another."""
    rows = r" \\ ".join(line.latex for line in lines)
    return Notation(
        "\n".join(line.text for line in lines), rf"\begin{{array}}{{l}} {rows} \end{{array}}"
    )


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


def _expression(expr: Expr) -> Notation:
    level = Level.SUM if expr.is_Add or expr.could_extract_minus_sign() else Level.PRODUCT
    text = str(expr)
    if any(str(symbol).startswith("dim_") for symbol in expr.free_symbols):
        ordered = sorted(expr.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())
        text = " + ".join(map(str, ordered)).replace("+ -", "− ")
        text = text.replace("**", "^").replace("*", " · ")  # where * would read as a dual
    return Notation(text, _typeset(expr), Level.ATOM if expr.is_Atom or expr.is_Function else level)


def _typeset(expr: Expr) -> str:
    """SymPy's LaTeX, with our names for symbols and functions: it would take theirs as markup."""
    bases = {power.base for power in expr.atoms(sympy.Pow)}
    names = {s: _symbol(s.name, s in bases) for s in expr.atoms(sympy.Symbol, sympy.MatrixSymbol)}
    # It has no option for the names of functions, so commands stand in for them.
    functions = sorted({f.func for f in expr.atoms(sympy.core.function.AppliedUndef)}, key=str)
    for k, function in enumerate(functions):
        expr = expr.replace(function, sympy.Function(rf"\function{{{k}}}"))
    typeset: str = sympy.latex(expr, symbol_names=names)
    for k, function in enumerate(functions):
        typeset = typeset.replace(rf"\function{{{k}}}", latex_name(function.name))
    return typeset


def _symbol(text: str, is_raised: bool) -> str:
    if not text.startswith("dim_"):
        return latex_name(text)
    space = latex_name(text.removeprefix("dim_"))
    return rf"\dim({space})" if is_raised else rf"\dim {space}"


_RAISED = str.maketrans(
    "0123456789+-abcdefghijklmnoprstuvwxyzN", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴺ"
)
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _is_raised(character: str) -> bool:
    return ord(character) in _RAISED.values()


def raised(base: Notation, exponent: Notation) -> Notation:
    """baseⁿ."""
    base, tight = base.within(Level.ATOM), exponent.text.replace(" ", "")
    fits = all(ord(c) in _RAISED for c in tight)
    if _is_raised(base.text[-1]):
        base = bracketed(base)
    text = tight.translate(_RAISED) if fits else "^" + exponent.within(Level.ATOM).text
    return Notation(
        base.text + text, f"{grouped(base.latex)}^{{{exponent.latex}}}", anonymous=base.anonymous
    )


def lowered(base: Notation, index: Notation) -> Notation:
    """baseᵢ, or base_V, which takes brackets before a superscript: (1_V)* is not 1_(V*)."""
    is_indexed = ord(base.text[-1]) in _LOWERED.values()  # (x₁)₂ is not x₁₂
    base = bracketed(base) if is_indexed else base.within(Level.ATOM)
    latex = f"{grouped(base.latex)}_{{{index.latex}}}"
    if index.text.isascii() and index.text.isdigit():
        return Notation(base.text + index.text.translate(_LOWERED), latex, anonymous=base.anonymous)
    is_word = index.text.isalnum() and not any(map(_is_raised, index.text))
    script = index.text if is_word else f"({index.within(0).text})"
    return Notation(f"{base.text}_{script}", latex, Level.APPLICATION, base.anonymous)


def provided(formula: Notation, conditions: Sequence[Any]) -> Notation:
    """The formula, with the expressions that must not vanish."""
    if not conditions:
        return formula
    said = map(witness.in_words, conditions)
    clauses = [(number(subject), *witness.RELATIONS[fact]) for subject, fact in said]
    text = ", ".join(f"{subject.text} {sign} 0" for subject, sign, _ in clauses)
    latex = r",\ ".join(f"{subject.latex} {sign} 0" for subject, _, sign in clauses)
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

    def to_latex(self) -> str:
        r"""LaTeX for mathematics mode, which needs only amsmath and amssymb.

        >>> print(gf.Space("V").symbol("beta_1").to_latex())
        \beta_{1} \in V
        """
        return self.describe().latex

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.to_latex()}$"

    def _latex(self, printer: object) -> str:
        return self.to_latex()  # what `sympy.latex` asks for

    def __dir__(self) -> list[str]:
        hidden = {"describe", *self._not_offered()}
        return [member for member in super().__dir__() if member not in hidden]

    def _not_offered(self) -> Collection[str]:
        """The members that completion leaves out, since they would not work on this object."""
        return ()
