"""How the operations are written: each sign makes a formula from those of the arguments."""

from __future__ import annotations

from collections.abc import Callable
from string import digits
from typing import TypeAlias

from gelfand.printing.latex import grouped
from gelfand.printing.notation import (
    Level,
    Notation,
    Template,
    bracketed,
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


def under_a_metric(sign: Sign, count: int = 1) -> Sign:
    """A sign of `count` operands, with the metric as its subscript if one was given."""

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

PLUS = infix("+", "+", Level.SUM, right=Level.PRODUCT)
MINUS = infix("−", "-", Level.SUM, right=Level.PRODUCT)
NEGATIVE = Template("−{0}", "-{0}", Level.SUM, (Level.PRODUCT,))
_MULTIPLE = Template("{0} {1}", r"{0}\,{1}", Level.PRODUCT, (Level.COMPOSITE,))
_TIMES = Template("{0}·{1}", r"{0} \cdot {1}", Level.PRODUCT, (Level.COMPOSITE,))
OVER = infix("/", "/", Level.PRODUCT, right=Level.APPLICATION)
ABSOLUTE = Template("|{0}|", r"\left|{0}\right|")


def multiple(c: Notation, v: Notation) -> Notation:
    """c v, with a dot where two numerals would run together, as in 2·1_V."""
    are_numerals = c.text[-1] in digits and v.within(Level.COMPOSITE).text[0] in digits
    return (_TIMES if are_numerals else _MULTIPLE)(c, v)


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


def entrywise(f: Notation, n: Notation) -> Notation:
    """f^⊕ⁿ, which is f ⊕ … ⊕ f. Without the ⊕ it would be a power of f."""
    f, n = f.within(Level.ATOM), n.within(Level.ATOM)
    text, latex = raised(Notation("⊕", ""), n).text, rf"{grouped(f.latex)}^{{\oplus {n.latex}}}"
    return Notation(f"{f.text}^{text}", latex, Level.APPLICATION, f.anonymous)


def across(f: Notation, space: Notation) -> Notation:
    """f ⊗ 1."""
    return Template("{0} ⊗ 1", r"{0} \otimes 1", Level.PRODUCT, (Level.APPLICATION,))(f)


# Evaluation

_HAT = Template("{0}^", r"\widehat{{{0}}}", operands=(Level.ATOM,))
DESIGN_TRANSFORM = constant(*_HAT(_HAT(Notation("(–)", "(-)")))[:2])
LIFT = Template("(1, {0})", r"\left(1, {0}\right)")
LIFTS = Template("⟨(1, {0})⟩", r"\left\langle\left(1, {0}\right)\right\rangle")


def hat(x: Notation, codomain: Notation) -> Notation:
    """x^, which stands as a formula for data too. (x^)^ is not the design map x^^."""
    return _HAT(bracketed(x) if x.text.endswith("^") else x)._replace(anonymous=False)


def double_hat(xs: Notation, codomain: Notation) -> Notation:
    """x^^, where inputs with no name are called x."""
    return _HAT(hat(name("x") if xs.anonymous else xs, codomain))


def power_functor(domain: Notation, codomain: Notation, n: Notation) -> Notation:
    """Δⁿ."""
    return raised(name("Δ"), n)


# Metrics and projections

FLAT = constant("♭", r"\flat")
SHARP = constant("♯", r"\sharp")
INNER = under_a_metric(Template("⟨{0} | {1}⟩", r"\left\langle {0} \mid {1} \right\rangle"), 2)
NORM = under_a_metric(Template("‖{0}‖", r"\left\| {0} \right\|"), 1)
ADJOINT = postfix("†", r"\dagger")
GENERALIZED_INVERSE = postfix("⁻", "-")
PSEUDO_INVERSE = postfix("⁺", "+")
METRIC_ACROSS = Template("{0} ⊗ ♭", r"{0} \otimes \flat", Level.PRODUCT, (Level.APPLICATION,))
PERP = under_a_metric(postfix("^⊥", r"\perp"))


def projection(subspace: Notation, *metric: Notation) -> Notation:
    """P_S, or P_(S, g)."""
    index = Template("{all}", "{all}")(subspace, *metric) if metric else subspace
    return lowered(Notation("P", "P", anonymous=index.anonymous), index)


# Subspaces and quotients


def _of_a_map(text: str, latex: str) -> Sign:
    # Im f(x) would read as Im f, applied to x.
    sign = Template(f"{text} {{0}}", f"{latex} {{0}}", Level.APPLICATION, (Level.APPLICATION,))
    return lambda f: sign(f.within(Level.ATOM) if f.latex.endswith(r"\right)") else f)


_IMAGE = _of_a_map("Im", r"\operatorname{{Im}}")
SPAN = Template("span {0}", r"\operatorname{{span}} {0}", Level.APPLICATION, (Level.ATOM,))
KERNEL = _of_a_map("ker", r"\ker")
MEET = infix("∩", r"\cap", Level.PRODUCT)
ANNIHILATOR = postfix("°", r"\circ")
ISOMORPHISM = constant("≅", r"{\cong}")


def image(f: Notation, *subspace: Notation) -> Notation:
    """Im f, or f(S)."""
    return APPLIED(f, *subspace) if subspace else _IMAGE(f)


def preimage(f: Notation, subspace: Notation) -> Notation:
    """f⁻¹(T)."""
    return APPLIED(INVERSE(f), subspace)


def solution(f: Notation, y: Notation) -> Notation:
    """f⁻(y), some x with f(x) = y."""
    return APPLIED(GENERALIZED_INVERSE(f), y)


def vanishing(subspace: Notation, target: Notation) -> Notation:
    """S° ⊗ W."""
    return TENSOR(ANNIHILATOR(subspace), target)


def restriction(f: Notation, subspace: Notation, *target: Notation) -> Notation:
    """f|_S."""
    return lowered(Template("{0}|", "{0}|", operands=(Level.ATOM,))(f), subspace)
