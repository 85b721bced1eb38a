"""Whether a SymPy expression is zero, and what sign it has.

Symbols stand for real numbers, within whatever assumptions they carry. SymPy is trusted for
identities and for rules such as x² ≥ 0. It is never asked for the sign of an irrational number:
"not zero" takes a *witness*, a point at which a ball around the value excludes zero.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice, product
from math import nan
from typing import TYPE_CHECKING

from gelfand.errors import Undecided
from gelfand.lazy import Expr, flint, sympy
from gelfand.numerics.protocol import Array, Conditions
from gelfand.numerics.symbols import indexed_roots
from gelfand.numerics.symbols.enclosures import (
    Point,
    enclosure,
    exact_floats,
    excludes_zero,
    is_real,
    narrowing,
)
from gelfand.numerics.symbols.guard import guarded

if TYPE_CHECKING:
    from flint import acb

_MAX_DEGREE = 10**6  # of a polynomial that SymPy may write out, coefficient by coefficient
_SMALL_POINTS = 64  # all of those with three symbols
_REMEMBERED = 1024  # expressions; a search for a counterexample meets the same ones many times


def _matrix_element() -> type:
    kind: type = sympy.matrices.expressions.matexpr.MatrixElement
    return kind


def is_rational_function(expr: Expr) -> bool:
    """Whether it is built from rationals and symbols by the four operations."""
    if expr.is_Pow:
        return bool(expr.exp.is_Integer and is_rational_function(expr.base))
    if expr.is_Add or expr.is_Mul:
        return all(map(is_rational_function, expr.args))
    return bool(expr.is_Rational or expr.is_Symbol or isinstance(expr, _matrix_element()))


def _rewritten(rewrite: Callable[[Expr], Expr], expr: Expr) -> Expr:
    """SymPy takes exp(n + x) for a polynomial of degree n in e, so a huge n is hidden from it."""
    terms = (term for power in expr.atoms(sympy.exp) for term in sympy.Add.make_args(power.exp))
    degrees = {abs(term.as_coeff_Mul(rational=True)[0]) for term in terms}
    hidden = {n: sympy.Dummy(positive=True) for n in sorted(degrees) if n.p > _MAX_DEGREE}
    if not hidden:
        return rewrite(expr)
    masked = expr.xreplace(hidden | {-n: -x for n, x in hidden.items()})
    return rewrite(masked).xreplace({x: n for n, x in hidden.items()})


@lru_cache(maxsize=_REMEMBERED, typed=True)
@guarded
def simplified(expr: Expr) -> Expr:
    """A short form of an entry; for a rational function, the canonical one."""
    if expr.is_Atom:
        return expr
    if is_rational_function(expr):
        numerator, denominator = sympy.fraction(sympy.cancel(expr))
        return numerator / sympy.factor(denominator)
    if expr.has(sympy.Float):
        return sympy.expand(expr)
    if expr.has(sympy.CRootOf):
        return indexed_roots.reduced(expr)
    if expr.is_number and not expr.atoms(sympy.Function):
        return sympy.expand(sympy.radsimp(sympy.expand(expr)))
    with suppress(TypeError):  # SymPy fails to order the cases of some piecewise functions.
        short = _rewritten(sympy.simplify, expr)
        # It guesses signs too: for x = log(√(3 + √8) − √2 + e⁻¹⁰⁰) it takes x − x² to 0.
        if short == expr or not _has_witness([expr], partial(_change, expr, short)):
            return short
    return expr


def _change(before: Expr, after: Expr, point: Point) -> acb:
    return enclosure(after, point) - enclosure(before, point)


def points(symbols: list[Expr], seed: int | str = 0) -> Iterator[dict[Expr, Expr]]:
    """A few repeatable values for the symbols, within their assumptions."""
    draw = random.Random(seed)

    def value(symbol: Expr, scale: int, sign: int) -> Expr:
        whole = sympy.Integer(draw.randint(2, 9 + scale))
        options = [sign * sympy.Rational(draw.randint(11, 97) * scale, 101), sign * whole]
        options += [whole, -whole, whole + 1, -whole - 1, sympy.prime(whole), sympy.S.Zero]
        wanted = symbol.assumptions0.items()
        fits = (x for x in options if all(getattr(x, f"is_{k}") == v for k, v in wanted))
        return next(fits, symbol)

    # Mostly small, where balls stay narrow; a few large, to get past a threshold as in Max(x, 5).
    for scale in (1, 1, 7, 1, 7, 300, 1, 7):
        yield {symbol: value(symbol, scale, draw.choice((1, -1))) for symbol in symbols}


def sample(expr: Expr) -> float:
    """Its value at one point, the same for every expression; or NaN if it has no real one there."""
    exact = exact_floats(expr)
    point = {x: next(points([x], str(x)))[x] for x in exact.free_symbols if x.is_Symbol}
    ball = next(narrowing(partial(enclosure, exact, point), [128]))
    return float(ball.real) * excludes_zero(ball) if is_real(ball) else nan


def _has_witness(exprs: Iterable[Expr], ball_at: Callable[[Point], acb]) -> bool:
    """Whether a ball excludes zero at some admissible values. With symbols, it must be real."""
    exprs = list(exprs)
    entries = {entry for expr in exprs for entry in expr.atoms(_matrix_element())}
    symbols = entries.union(*(expr.free_symbols for expr in exprs))
    stand_ins = {s: sympy.Dummy() if s in entries else s for s in sorted(symbols, key=str)}
    places = [
        {s: point[stand_in] for s, stand_in in stand_ins.items()}
        for point in (points(list(stand_ins.values())) if symbols else [{}])
    ]

    def is_shown() -> bool:
        return any(excludes_zero(z) and (is_real(z) or not symbols) for z in map(ball_at, places))

    return any(narrowing(is_shown))


def is_regular(A: Array) -> bool:
    """Whether some one point shows that a square matrix is invertible."""

    def determinant(point: Point) -> acb:
        return flint.acb_mat(*A.shape, [enclosure(entry, point) for entry in A.flat]).det()

    return _has_witness(A.flat, determinant)


def is_zero(expr: Expr) -> bool:
    """Whether it vanishes for all values of its symbols. `Undecided` if neither can be shown."""
    answer = bool(expr == 0) if expr.is_Rational else _vanishes(expr)
    if answer is None:
        raise Undecided(
            f"cannot show that {expr} is zero, nor that it is not. Simplify the entry, write "
            "floats as fractions, or declare its symbols, as in Symbol('a', positive=True)."
        )
    return answer


@lru_cache(maxsize=_REMEMBERED)
@guarded
def _vanishes(expr: Expr) -> bool | None:
    if is_rational_function(expr):
        return bool(sympy.cancel(expr) == 0)
    if expr.has(sympy.CRootOf) and indexed_roots.reduced(expr.as_numer_denom()[0]) == 0:
        return True
    if _has_witness([expr], partial(enclosure, expr)):
        return False
    # What cancels must do so for whichever numbers the floats stand for.
    sizes = {abs(x): sympy.Dummy(real=True) for x in expr.atoms(sympy.Float)}
    unknowns = {x: int(sympy.sign(x)) * sizes[abs(x)] for x in expr.atoms(sympy.Float)}
    exact = as_real(expr.xreplace(unknowns))
    return simplified(exact) == 0 or _is_algebraic_zero(exact) or None


def _is_algebraic_zero(expr: Expr) -> bool:
    if (
        not expr.is_number
        or expr.atoms(sympy.Function, sympy.NumberSymbol)
        or not expr.is_algebraic
    ):
        return False
    x = sympy.Dummy()
    return bool(sympy.minimal_polynomial(expr, x) == x)


def as_real(expr: Expr) -> Expr:
    """The same expression in symbols that SymPy knows to be real."""
    # The entries of a matrix symbol are as free as symbols are.
    expr = expr.xreplace({entry: sympy.Dummy() for entry in expr.atoms(_matrix_element())})
    unknown = [symbol for symbol in expr.free_symbols if symbol.is_real is None]
    return expr.xreplace({s: sympy.Dummy(real=True, **s.assumptions0) for s in unknown})


def _by_signs(expr: Expr) -> Expr:
    """The expression, with a symbol for each irrational number that has just its proved sign."""
    if expr.is_Rational or expr.is_Symbol:
        return expr
    if expr.is_number:
        for ball in narrowing(partial(enclosure, expr, {})):
            if excludes_zero(ball):
                break
        if not is_real(ball):
            return sympy.Dummy(**({"real": False} if excludes_zero(ball.imag) else {}))
        known = {"positive": ball.real > 0, "negative": ball.real < 0, "real": True}
        if any(known[sign] for sign in ("positive", "negative")) or not expr.args:
            return sympy.Dummy(**{fact: True for fact, holds in known.items() if holds})
    if expr.is_Add and not expr.is_number:
        constant, rest = expr.as_independent(*expr.free_symbols)
        return _by_signs(constant) + sympy.Add(*map(_by_signs, sympy.Add.make_args(rest)))
    if expr.is_Add or expr.is_Mul or expr.is_Pow or _is_plain_function(expr):
        return expr.func(*map(_by_signs, expr.args))
    return sympy.Dummy()


def _is_plain_function(expr: Expr) -> bool:
    """Whether its arguments are all numbers, unlike those of an integral or a case distinction."""
    is_function = expr.is_Function or isinstance(expr, sympy.Max | sympy.Min)
    return is_function and all(isinstance(x, sympy.Expr) for x in expr.args)


@lru_cache(maxsize=_REMEMBERED, typed=True)
@guarded
def holds(expr: Expr, fact: str) -> bool | None:
    """Whether it is "positive", "nonzero", "real" and so on, for all values. None is not known."""
    if expr.is_Number or (expr.is_Symbol and expr.is_real):
        answer: bool | None = getattr(expr, f"is_{fact}")
        return answer
    real = as_real(expr)
    answer = getattr(_by_signs(real), f"is_{fact}")
    if answer is None:
        if real.is_number and _vanishes(real):
            return holds(sympy.S.Zero, fact)
        if not real.has(sympy.Float):
            answer = getattr(_by_signs(_rewritten(sympy.factor, real)), f"is_{fact}")
    return answer


@guarded
def vanishing_factors(expr: Expr) -> Conditions:
    """The irreducible factors of its numerator that could be zero for real values."""
    whole = _rewritten(sympy.factor, sympy.numer(sympy.together(expr)))
    factors = (f.base if f.is_Pow else f for f in sympy.Mul.make_args(whole))
    return frozenset(f for f in factors if f.free_symbols and holds(f, "zero") is not False)


@lru_cache(maxsize=_REMEMBERED, typed=True)
@guarded
def domain_of(expr: Expr) -> Conditions:
    """What must not vanish for it to be finite and real. So x ≥ 0 is 1 + sign(x) ≠ 0."""
    powers, logs = expr.atoms(sympy.Pow), [call.args[0] for call in expr.atoms(sympy.log)]
    below = logs + [power.base for power in powers if power.exp.is_negative]
    bounded = logs + [power.base for power in powers if not power.exp.is_integer]
    bounded += [call.args[0] - 1 for call in expr.atoms(sympy.acosh)]
    bounded += [1 - call.args[0] ** 2 for call in expr.atoms(sympy.asin, sympy.acos, sympy.atanh)]
    signs = {1 + sympy.sign(x) for x in bounded if x.free_symbols and _may_be_negative(x)}
    return Conditions(signs).union(*(vanishing_factors(x) for x in below if x.free_symbols))


def _may_be_negative(expr: Expr) -> bool:
    """A squared length, once multiplied out, no longer shows its sign. So a rational function is
    taken for one unless some value says otherwise."""
    if holds(expr, "nonnegative"):
        return False
    symbols = sorted(expr.free_symbols, key=str)
    if not (is_rational_function(expr) and all(x.is_Symbol for x in symbols)):
        return True
    small = islice(product((0, -1, 1, sympy.S.Half), repeat=len(symbols)), _SMALL_POINTS)
    places = [*points(symbols), *(dict(zip(symbols, values, strict=True)) for values in small)]
    return any(sympy.sympify(expr.xreplace(place)).is_negative for place in places)


def in_words(condition: Expr) -> tuple[Expr, str]:
    """A condition as people say it: an expression, and "nonzero" or "nonnegative"."""
    rest = condition - 1
    return (rest.args[0], "nonnegative") if isinstance(rest, sympy.sign) else (condition, "nonzero")


RELATIONS = {"nonzero": ("≠", r"\neq"), "nonnegative": ("≥", r"\geq")}
"""How each of those compares with 0, in text and in LaTeX."""
