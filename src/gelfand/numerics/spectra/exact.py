"""Characteristic polynomials, eigenvalues and eigenvectors without rounding.

The eigenvalues of a rational matrix are rationals, square roots, or SymPy's indexed roots of an
irreducible polynomial p. Eigenvectors are found once for all the roots of p, in the field ℚ[x]/p.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cmp_to_key
from operator import not_
from typing import NamedTuple

import numpy as np

from gelfand.errors import TooLarge, Undecided
from gelfand.lazy import Expr, sympy
from gelfand.numerics.domains import EXPRESSIONS, RATIONALS, Domain
from gelfand.numerics.domains.expressions import each
from gelfand.numerics.domains.rationals import to_flint
from gelfand.numerics.protocol import Array, Conditions
from gelfand.numerics.symbols import witness
from gelfand.numerics.symbols.guard import guarded

MAX_DEGREE = 12  # arithmetic on indexed roots slows steeply with their degree
MAX_DIMENSION = 500  # the work grows about as its fourth power


class Eigenvalue(NamedTuple):
    """A root of the characteristic polynomial, and for a rational matrix its minimal polynomial."""

    value: Expr
    multiplicity: int
    polynomial: Expr = None


def _domain_matrix(A: Array) -> Expr:
    entries = EXPRESSIONS.convert(A).tolist()
    return sympy.polys.matrices.DomainMatrix.from_list_sympy(*A.shape, entries)


def determinant(A: Array, domain: Domain) -> Expr:
    if domain is RATIONALS:
        return to_flint(A).det()
    return (-1) ** len(A) * characteristic(A, domain)[-1]


@guarded
def characteristic(A: Array, domain: Domain) -> list[Expr]:
    """The coefficients of det(x − A), from the highest power down."""
    if len(A) > MAX_DIMENSION:
        raise TooLarge(f"characteristic polynomials go up to dimension {MAX_DIMENSION}")
    if domain is RATIONALS:
        return [sympy.Rational(int(c.p), int(c.q)) for c in to_flint(A).charpoly().coeffs()[::-1]]
    M = _domain_matrix(A)
    return [witness.simplified(M.domain.to_sympy(c)) for c in M.charpoly()]


@guarded
def eigenvalues(A: Array, domain: Domain) -> list[Eigenvalue]:
    """The distinct roots of the characteristic polynomial, falling if they can be ordered."""
    coefficients = characteristic(A, domain)
    if domain is RATIONALS:
        factors = sympy.Poly(coefficients, sympy.Symbol("x"), domain=sympy.QQ).factor_list()[1]
        found = [Eigenvalue(root, count, p) for p, count in factors for root in _roots(p)]
    else:
        found = _solved(coefficients)
    if any(root.value.free_symbols for root in found):
        return sorted(found, key=lambda root: _at_a_point(root.value), reverse=True)
    return sorted(found, key=cmp_to_key(_order), reverse=True)


def _order(one: Eigenvalue, other: Eigenvalue) -> int:
    """Real numbers by their proved order; others by real and then imaginary part, to 60 digits."""
    a, b = one.value, other.value
    if witness.holds(a, "real") and witness.holds(b, "real"):
        return sign(a - b)
    first, second = (_approximate(z).as_real_imag() for z in (a, b))
    return 1 if first > second else -1


def _approximate(value: Expr) -> Expr:
    return value.eval_approx(60) if isinstance(value, sympy.CRootOf) else value.evalf(60)


def _at_a_point(value: Expr) -> tuple[float, str]:
    """A repeatable order for expressions, which is the true one if there is a true one."""
    point = next(witness.points(sorted(value.free_symbols, key=str)))
    number = sympy.re(value.subs(point).evalf(30))
    return float(number) if number.is_Float else 0.0, str(value)


def _roots(p: Expr) -> list[Expr]:
    if p.degree() > MAX_DEGREE:
        raise TooLarge(
            f"these eigenvalues are roots of an irreducible polynomial of degree {p.degree()}, and "
            f"exact ones go up to degree {MAX_DEGREE}. For floats, pass 1.0 * f."
        )
    return list(p.all_roots(radicals=p.degree() <= 2))


def _solved(coefficients: list[Expr]) -> list[Eigenvalue]:
    x = sympy.Dummy()
    p = sum(c * x**k for k, c in enumerate(coefficients[::-1]))
    roots = sympy.roots(sympy.Poly(p, x), cubics=False, quartics=False)
    if sum(roots.values()) < len(coefficients) - 1:
        raise Undecided(
            "the characteristic polynomial does not split into factors that square roots solve. "
            "Give its symbols values with subs, or pass 1.0 * f for floats."
        )
    counts: dict[Expr, int] = {}
    for root, count in roots.items():
        same = next((known for known in counts if _are_equal(known, root)), root)
        counts[same] = counts.get(same, 0) + count
    return [Eigenvalue(witness.simplified(root), count) for root, count in counts.items()]


def _are_equal(a: Expr, b: Expr) -> bool:
    return witness.is_zero(a - b if (a - b).is_number else abs(a - b) ** 2)


def is_real(root: Eigenvalue) -> bool:
    """Whether an eigenvalue is real, for all values of its symbols."""
    answer = root.value.is_real if root.polynomial else witness.holds(root.value, "real")
    if answer is None:
        # The roots of a quadratic are real when what stands under the root sign is not negative.
        under = [node.base for node in root.value.atoms(sympy.Pow) if not node.exp.is_Integer]
        return not root.value.has(sympy.I) and all(sign(base) >= 0 for base in under)
    return bool(answer)


@guarded
def distinctness(roots: list[Eigenvalue]) -> Conditions:
    """What must not vanish for symbolic eigenvalues to stay apart."""
    gaps = (a.value - b.value for k, a in enumerate(roots) for b in roots[:k])
    squares = (witness.simplified(gap**2) for gap in gaps if gap.free_symbols)
    return frozenset[Expr]().union(*map(witness.vanishing_factors, squares))


@guarded
def orthogonalized(
    rows: Array, lowered: Array, tidy: Callable[[Array], Array] = lambda array: array
) -> tuple[Array, Array]:
    """Gram–Schmidt on independent rows, given also their images under the metric.

    Returns the orthogonal rows and their squared lengths.
    """
    rows, lowered, squares = rows.copy(), lowered.copy(), np.empty(len(rows), dtype=object)
    for k in range(len(rows)):
        products = tidy(rows[k:] @ lowered[k])
        squares[k] = products[0]
        shares = tidy(products[1:] / products[:1])[:, None]
        for table in (rows, lowered):
            table[k + 1 :] = tidy(table[k + 1 :] - shares * table[k])
    return rows, squares


class Eigenvectors(NamedTuple):
    """Orthogonal eigenvectors as rows, and 1 over the squared length of each."""

    rows: Array
    weights: Array
    conditions: Conditions = frozenset()


@guarded
def eigenvectors(A: Array, root: Eigenvalue, gram: Array | None) -> Eigenvectors:
    """ker(A − λ), with a basis that is orthogonal under a Gram matrix."""
    metrics = [] if gram is None else [EXPRESSIONS.convert(gram)]
    if root.polynomial is None or not all(c.is_Rational for G in metrics for c in G.flat):
        return _general_eigenvectors(EXPRESSIONS.convert(A), root.value, *metrics)
    domain = sympy.QQ
    if root.polynomial.degree() > 1:
        domain = sympy.QQ.algebraic_field((root.polynomial.monic(), root.value))
    generator = domain.convert(root.value) if domain is sympy.QQ else domain([1, 0])

    def expression(entry: Expr) -> Expr:
        digits = [entry] if domain is sympy.QQ else entry.to_list()[::-1]
        return sympy.expand(sum(sympy.QQ.to_sympy(c) * root.value**k for k, c in enumerate(digits)))

    matrix = _domain_matrix(A).convert_to(domain)
    shifted = matrix - matrix.eye(len(A), domain) * generator
    basis = shifted.to_dense().nullspace(divide_last=True)
    lowered = basis if gram is None else basis * _domain_matrix(gram).convert_to(domain).to_dense()
    rows, images = (np.array(M.to_list(), dtype=object) for M in (basis, lowered))
    rows, squares = orthogonalized(rows, images)
    return Eigenvectors(each(expression, rows), each(lambda c: expression(domain.one / c), squares))


def _general_eigenvectors(A: Array, value: Expr, gram: Array | None = None) -> Eigenvectors:
    unit = EXPRESSIONS.identity(len(A))
    pivots, relations, conditions = EXPRESSIONS.echelon(A - unit * value)
    free = [j for j in range(len(A)) if j not in pivots]
    basis = unit[free]
    basis[:, pivots] = -relations[:, free].T
    lowered = basis if gram is None else EXPRESSIONS.matmul(basis, gram)
    rows, squares = orthogonalized(basis, lowered, EXPRESSIONS.tidy)
    return Eigenvectors(rows, EXPRESSIONS.tidy(1 / squares), conditions)


@guarded
def square_root(value: Expr) -> Expr:
    """The square root of what is not negative, with no root inside a root if that can be helped."""
    if value.free_symbols:
        return sympy.sqrt(sympy.factor(value))
    return sympy.sqrt(value) if value.has(sympy.CRootOf) else sympy.sqrtdenest(sympy.sqrt(value))


def sign(value: Expr) -> int:
    """−1, 0 or 1, for all values of its symbols."""
    value = sympy.sympify(value, strict=True)
    if witness.is_zero(value):
        return 0
    for fact, found in (("nonnegative", 1), ("nonpositive", -1)):
        if witness.holds(value, fact):
            return found
    if value.free_symbols and (square := _sign_of_quadratic(witness.as_real(value))) is not None:
        return square
    raise Undecided(
        f"the sign of {value} depends on its symbols. Give them values with subs, or declare what "
        "they are, as in Symbol('a', positive=True)."
    )


def _sign_of_quadratic(value: Expr) -> int | None:
    """The sign of a polynomial of degree 2 that is a sum of squares, or minus one."""
    symbols = sorted(value.free_symbols, key=str)
    p = value.as_poly(*symbols)
    if p is None or p.total_degree() != 2 or not all(c.is_Rational for c in p.coeffs()):
        return None
    form = p.homogenize(sympy.Dummy())
    matrix = np.array(sympy.hessian(form.as_expr(), form.gens).tolist(), dtype=object)
    squares, _ = congruence(RATIONALS.convert(matrix), RATIONALS)
    return 1 if min(squares) >= 0 else -1 if max(squares) <= 0 else None


@guarded
def congruence(A: Array, domain: Domain) -> tuple[Array, Array]:
    """d and P with Pᵀ A P = diag(d), for a symmetric A: Lagrange's completion of squares."""
    unit = domain.identity(len(A))
    is_zero: Callable[[Expr], bool] = not_ if domain is RATIONALS else witness.is_zero
    A, P = A.copy(), unit.copy()

    def add(multiples: Array, source: int) -> None:
        """Add multiples of one basis vector to the others."""
        P[:] = domain.tidy(P + np.outer(P[:, source], multiples))
        A[:] = A + np.outer(A[:, source], multiples)
        A[:] = domain.tidy(A + np.outer(multiples, A[source]))

    remaining = list(range(len(A)))
    while remaining:
        pivots = [k for k in remaining if not is_zero(A[k, k])]
        if not pivots:
            pairs = ((i, j) for i in remaining for j in remaining if not is_zero(A[i, j]))
            if (pair := next(pairs, None)) is None:
                break
            add(unit[pair[0]], pair[1])
            continue
        k = min(pivots, key=lambda k: bool(getattr(A[k, k], "free_symbols", ())))
        remaining.remove(k)
        multiples = -A[k] / A[k, k]
        multiples[k] *= 0
        add(multiples, k)
    return np.diagonal(A).copy(), P
