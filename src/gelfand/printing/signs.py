"""How the operations are written: each sign makes a formula from those of the arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from gelfand.printing.notation import (
    Level,
    Notation,
    Template,
    call,
    infix,
    lowered,
    name,
    postfix,
    raised,
)

Sign: TypeAlias = Callable[..., Notation]


def argument(k: int) -> Sign:
    """The operation goes without saying, and its k-th argument stands for the result."""
    return lambda *operands: operands[k]


def constant(text: str, latex: str | None = None) -> Sign:
    """A symbol that shows no argument."""
    return lambda *operands: name(text) if latex is None else Notation(text, latex)


def indexed(letter: str) -> Sign:
    """A letter with the last argument as its subscript."""
    return lambda *operands: lowered(name(letter), operands[-1])


def _in_a_space(sign: Sign) -> Sign:
    return lambda space, *operands: sign(*operands)


def _under_a_metric(sign: Sign, count: int) -> Sign:
    def write(*operands: Notation) -> Notation:
        formula = sign(*operands[:count])
        return lowered(formula, operands[count]) if operands[count:] else formula

    return write


# Spaces

BRACKETS = Template("[{0}, {1}]", r"\left[{0}, {1}\right]")
REALS = constant("ℝ", r"\mathbb{R}")
POWER = raised


def exponential(domain: Notation, codomain: Notation) -> Notation:
    """[V, W], or V* for [V, ℝ]."""
    return DUAL(domain) if codomain.latex == REALS().latex else BRACKETS(domain, codomain)


def _joined(text: str, latex: str, level: Level) -> Sign:
    # U ⊕ (V ⊕ W) is not (U ⊕ V) ⊕ W, so brackets stay on both sides.
    chain = infix(text, latex, level, level + 1)
    lone = Template(f"{text}({{all}})", rf"{latex}\left({{all}}\right)")
    return lambda *parts: chain(*parts) if len(parts) > 1 else lone(*parts)


TENSOR_PRODUCT = _joined("⊗", r"\otimes", Level.PRODUCT)
DIRECT_SUM = _joined("⊕", r"\oplus", Level.SUM)

# Arithmetic

PLUS = infix("+", "+", Level.SUM)
MINUS = infix("−", "-", Level.SUM, right=Level.PRODUCT)
NEGATIVE = Template("−{0}", "-{0}", Level.SUM, (Level.PRODUCT,))
MULTIPLE = Template("{0} {1}", r"{0}\,{1}", Level.PRODUCT, (Level.COMPOSITE,))
OVER = infix("/", "/", Level.PRODUCT, right=Level.APPLICATION)
ABSOLUTE = Template("|{0}|", r"\left|{0}\right|")


def identity(space: Notation) -> Notation:
    """1_V."""
    return lowered(Notation("1", "1"), space)


# Maps

APPLIED = Template("{0}({1})", r"{0}\left({1}\right)", Level.APPLICATION, (Level.APPLICATION, 0))
AFTER = infix("∘", r"\circ", Level.COMPOSITE)
THEN = infix(";", r"\mathbin{;}", Level.COMPOSITE)
DUAL = postfix("*", "*")
TENSOR = infix("⊗", r"\otimes", Level.PRODUCT, Level.APPLICATION)
TENSOR_ELEMENT = _in_a_space(TENSOR)
TRACE = call("tr")
INVERSE = postfix("⁻¹", "-1")

# Sums

ANGLES = Template("⟨{all}⟩", r"\left\langle {all} \right\rangle")
SQUARES = Template("[{all}]", r"\left[{all}\right]")
TUPLE = _in_a_space(Template("({all})", r"\left({all}\right)"))
ENTRY = lowered
DIAGONAL = call("diag")


def tupled(maps: Notation) -> Notation:
    """⟨f, g⟩, with no second pair of brackets."""
    return maps if maps.text.startswith("⟨") else ANGLES(maps)


def across(f: Notation, space: Notation) -> Notation:
    """f ⊗ 1."""
    return Template("{0} ⊗ 1", r"{0} \otimes 1", Level.PRODUCT, (Level.APPLICATION,))(f)


# Evaluation

_HAT = Template("{0}^", r"\widehat{{{0}}}", operands=(Level.ATOM,))
DESIGN_TRANSFORM = constant(*_HAT(_HAT(Notation("(–)", "(-)")))[:2])
LIFT = Template("(1, {0})", r"\left(1, {0}\right)")
LIFTS = Template("⟨(1, {0})⟩", r"\left\langle\left(1, {0}\right)\right\rangle")


def hat(x: Notation, codomain: Notation) -> Notation:
    """x^, where data with no name are called x."""
    return _HAT(name("x") if x.anonymous else x)


def double_hat(xs: Notation, codomain: Notation) -> Notation:
    """x^^."""
    return _HAT(hat(xs, codomain))


def power_functor(domain: Notation, codomain: Notation, n: Notation) -> Notation:
    """Δⁿ."""
    return raised(name("Δ"), n)


# Metrics and projections

FLAT = constant("♭", r"\flat")
SHARP = constant("♯", r"\sharp")
INNER = _under_a_metric(Template("⟨{0} | {1}⟩", r"\left\langle {0} \mid {1} \right\rangle"), 2)
NORM = _under_a_metric(Template("‖{0}‖", r"\left\| {0} \right\|"), 1)
ADJOINT = postfix("†", r"\dagger")
PSEUDO_INVERSE = postfix("⁺", "+")
METRIC_ACROSS = Template("{0} ⊗ ♭", r"{0} \otimes \flat", Level.PRODUCT, (Level.APPLICATION,))


def perp(subspace: Notation, *metric: Notation) -> Notation:
    """S^⊥."""
    return postfix("^⊥", r"\perp")(subspace)


def projection(subspace: Notation, *metric: Notation) -> Notation:
    """P_S, or P_(S, g)."""
    index = Template("{all}", "{all}")(subspace, *metric) if metric else subspace
    return lowered(Notation("P", "P", anonymous=index.anonymous), index)


# Subspaces and quotients

_IMAGE = Template("Im {0}", r"\operatorname{{Im}} {0}", Level.APPLICATION, (Level.APPLICATION,))
SPAN = Template("span {0}", r"\operatorname{{span}} {0}", Level.APPLICATION, (Level.ATOM,))
KERNEL = Template("ker {0}", r"\ker {0}", Level.APPLICATION, (Level.APPLICATION,))
PREIMAGE = Template("{0}⁻¹({1})", r"{0}^{{-1}}\left({1}\right)", Level.APPLICATION, (Level.ATOM, 0))
MEET = infix("∩", r"\cap", Level.PRODUCT)
ANNIHILATOR = postfix("°", r"\circ")
VANISHING = Template("{0}° ⊗ {1}", r"{{{0}}}^\circ \otimes {1}", Level.PRODUCT, (Level.ATOM,))
SOLUTION = Template("{0}⁻({1})", r"{0}^{{-}}\left({1}\right)", operands=(Level.ATOM, 0))
ISOMORPHISM = constant("≅", r"{\cong}")


def image(f: Notation, *subspace: Notation) -> Notation:
    """Im f, or f(S)."""
    return APPLIED(f, *subspace) if subspace else _IMAGE(f)


def restriction(f: Notation, subspace: Notation, *target: Notation) -> Notation:
    """f|_S."""
    return lowered(Template("{0}|", "{0}|", operands=(Level.ATOM,))(f), subspace)
