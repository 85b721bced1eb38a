"""A normal form for expressions in SymPy's indexed roots of polynomials.

A root of p satisfies p. A second root also satisfies the divided difference of p between the two,
and so on. Reducing by those shows at once that, say, the projections of a spectrum add up to 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import TYPE_CHECKING

from gelfand.lazy import Expr, flint, sympy
from gelfand.walk import fold, postorder

if TYPE_CHECKING:
    from flint import fmpq_mpoly


@lru_cache(maxsize=4096)
def _square_root(base: Expr) -> Expr:
    """Always the same object, since a walk knows nodes by identity."""
    return sympy.sqrt(base)


def _operands(node: Expr) -> Sequence[Expr]:
    """What a polynomial is made of. Anything else is one of its variables."""
    if node.is_Pow and node.exp.is_Rational and node.exp >= 1 and node.exp.q <= 2:
        return node.args[:1] if node.exp.is_Integer else (_square_root(node.base),)
    return node.args if node.is_Add or node.is_Mul else ()


def _variables(expr: Expr) -> set[Expr]:
    return {n for n in postorder(expr, _operands) if not _operands(n) and not n.is_Rational}


def _is_square_root(node: Expr) -> bool:
    return bool(node.is_Pow and node.exp == sympy.S.Half)


@lru_cache(maxsize=4096)
def _plain(node: Expr) -> Expr:
    """A power with its base reduced, and with no root in a denominator if that can be helped."""
    if not (node.is_Pow and node.exp.is_Rational):
        return node
    base, whole = reduced(node.base), sympy.floor(node.exp)
    rest, inside = base ** (node.exp - whole), _variables(base)
    if whole < 0 and [type(v) for v in inside] == [sympy.CRootOf]:
        (root,), x = inside, sympy.Dummy()
        inverse = sympy.invert(base.xreplace({root: x}), root.poly.as_expr(x), x)
        return inverse.xreplace({x: root}) ** -whole * rest
    return base**whole * rest


def reduced(expr: Expr) -> Expr:
    """The same number, of lower degree in each root than that root's relation."""
    changes = {v: _plain(v) for v in _variables(expr)}
    expr = expr.xreplace({old: new for old, new in changes.items() if old != new})
    found = _variables(expr)
    radicals = sorted(filter(_is_square_root, found), key=sympy.count_ops, reverse=True)
    found = found.union(*(_variables(radical.base) for radical in radicals))
    roots = [v for v in found if isinstance(v, sympy.CRootOf)]
    roots.sort(key=lambda root: (root.poly.all_coeffs(), root.index))
    # In this order the first variable of each relation is the one whose degree it bounds.
    order = [*radicals, *roots[::-1], *found.difference(radicals, roots)]
    ring = flint.fmpq_mpoly_ctx.get(("x", len(order) + 1), "lex")
    *gens, x = ring.gens()
    name = dict(zip(order, gens, strict=True))

    def combine(node: Expr, parts: list[fmpq_mpoly]) -> fmpq_mpoly:
        if not parts:
            return ring.constant(flint.fmpq(node.p, node.q)) if node.is_Rational else name[node]
        return sum(parts) if node.is_Add else prod(parts) if node.is_Mul else parts[0] ** node.exp.p

    relations = []
    remaining: dict[Expr, fmpq_mpoly] = {}
    for root in roots:
        coefficients = enumerate(root.poly.all_coeffs()[::-1])
        p: fmpq_mpoly = remaining.get(root.poly) or sum(int(c) * x**k for k, c in coefficients)
        relations.append(p.compose(*gens, name[root]))
        remaining[root.poly] = (p - relations[-1]) / (x - name[root])
    squares = [name[r] ** 2 - fold(r.base, _operands, combine) for r in radicals]
    polynomial = fold(expr, _operands, combine)
    for relation in (*squares, *relations[::-1]):
        polynomial %= relation
    return sympy.Add(
        *(
            sympy.Mul(sympy.Rational(int(c.p), int(c.q)), *map(pow, order, map(int, powers)))
            for powers, c in polynomial.terms()
        )
    )
