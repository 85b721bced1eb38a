"""Coordinates at which a function is compared with a table of its values, in some domain."""

from __future__ import annotations

import random
from fractions import Fraction

from gelfand.lazy import Expr, sympy
from gelfand.numerics.domains import CONSTANTS, EXPRESSIONS, RATIONALS, Domain

_MOST_SYMBOLS = 16  # beyond which SymPy is slow to multiply out a function of them


def numbers(count: int, domain: Domain = RATIONALS, seed: int = 0) -> list[list[Fraction]]:
    """Numbers of both signs and of very different sizes, which show what is not linear."""
    draw, columns = random.Random(seed), []
    for scale in (1, Fraction(1, 10**9 + 7), 10**9 + 7):
        sizes = [scale * Fraction(draw.randint(2, 999), 37) for _ in range(count)]
        mixed = [size * draw.choice((1, -1)) for size in sizes]
        columns += [mixed, [-c for c in mixed]]
    columns += [[Fraction(-1)] * count, [Fraction(0)] * count]
    # Entries that SymPy must simplify are slow to compare, and symbols say more than numbers do.
    return columns[:2] if domain in (CONSTANTS, EXPRESSIONS) else columns


def symbols(count: int, domain: Domain) -> list[list[Expr]]:
    """Symbols, which prove an identity. Rounded values cannot be expected to keep one."""
    if count > _MOST_SYMBOLS or not domain.is_exact:
        return []
    return [[sympy.Dummy(f"c{k}", real=True) for k in range(count)]]
