"""Expressions, with linear algebra over their field.

Rational functions and algebraic numbers compute in a `DomainMatrix`, where zero is recognised
exactly. Anything else is reduced entry by entry, and a pivot needs a witness.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from gelfand.errors import Undecided
from gelfand.lazy import Expr, sympy
from gelfand.numerics.domains.base import Domain
from gelfand.numerics.domains.exact import Echelon, ExactDomain
from gelfand.numerics.domains.floats import FLOATS
from gelfand.numerics.domains.rationals import RATIONALS
from gelfand.numerics.protocol import Array, Conditions
from gelfand.numerics.symbols import witness
from gelfand.numerics.symbols.guard import guarded

if TYPE_CHECKING:
    from sympy.polys.matrices import DomainMatrix


def each(function: Callable[[Expr], Expr], array: Array) -> Array:
    """A function of each entry."""
    entries = map(function, array.ravel().tolist())
    return np.fromiter(entries, object, array.size).reshape(array.shape)


def _expression(entry: Expr) -> Expr:
    return sympy.S.Zero if type(entry) is float and not entry else sympy.sympify(entry, strict=True)


def _over_field(*matrices: Array) -> list[DomainMatrix] | None:
    """The matrices over one field of rational functions, if their entries lie in one."""
    if not all(A.size and all(map(witness.is_rational_function, A.flat)) for A in matrices):
        return None
    read = sympy.polys.matrices.DomainMatrix.from_list_sympy
    first, *rest = (read(*A.shape, A.tolist()) for A in matrices)
    return [M.to_field() for M in first.unify(*rest)] if rest else [first.to_field()]


def _from_domain(M: DomainMatrix) -> Array:
    return np.array(M.to_Matrix().tolist(), dtype=object)


class Expressions(ExactDomain):
    """SymPy's expressions, with or without symbols."""

    def __init__(self, name: str, breadth: int, has_symbols: bool) -> None:
        super().__init__(name, breadth)
        self.has_symbols = has_symbols

    def nonzero_provided(self, array: Array) -> Conditions:
        return self._gathered(witness.vanishing_factors, array)

    def defined_provided(self, array: Array) -> Conditions:
        return self._gathered(witness.domain_of, array)

    def _gathered(self, conditions_of: Callable[[Expr], Conditions], array: Array) -> Conditions:
        return Conditions().union(*map(conditions_of, array.flat if self.has_symbols else ()))

    def convert(self, array: Array) -> Array:
        return each(_expression, array)

    @guarded
    def matmul(self, A: Array, B: Array) -> Array:
        if matrices := _over_field(A, B):
            return _from_domain(matrices[0] * matrices[1])
        return self.tidy(A @ B)

    def tidy(self, array: Array) -> Array:
        return each(lambda entry: witness.simplified(_expression(entry)), array)

    def stored(self, array: Array) -> tuple[Array, Domain]:
        array = self.tidy(array)
        domain = narrowest(array)
        return domain.convert(array), domain

    @guarded
    def compute(self, function: Callable[..., object], *operands: object) -> Array:
        return super().compute(function, *operands)

    def approximate(self, array: Array) -> Array:
        if not self.has_symbols:
            return FLOATS.convert(array)
        return each(witness.sample, array).astype(float)

    def has_floats(self, array: Array) -> bool:
        return self.has_symbols and any(entry.has(sympy.Float) for entry in array.flat)

    @guarded
    def is_definite(self, A: Array) -> bool:
        minors = A if A.ndim == 1 else [sympy.Matrix(A[:k, :k]).det() for k in range(1, len(A) + 1)]
        for minor in minors:
            positive = witness.holds(minor, "positive")
            positive = positive or witness.holds(witness.simplified(minor), "positive")
            if positive is None:
                raise Undecided(
                    f"cannot show that {minor} is positive, as a metric needs. "
                    "Declare what its symbols are, as in Symbol('w', positive=True)."
                )
            if not positive:
                return False
        return True

    def is_zero(self, array: Array) -> bool:
        return all(witness.is_zero(_expression(entry)) for entry in array.flat)

    def solve(self, A: Array, B: Array) -> Array:
        if matrices := _over_field(A, B):
            reduced, _ = matrices[0].hstack(matrices[1]).rref()
            return _from_domain(reduced[:, len(A) :])
        return self._reduce(np.hstack([A, B]), len(A))[1][:, len(A) :]

    def echelon(self, A: Array) -> Echelon:
        pivots, relations, minor = self._reduce(A, A.shape[1])
        conditions = witness.vanishing_factors(minor)
        if conditions and len(pivots) == A.shape[1] < len(A):
            # Any minor would do, but the Gram determinant vanishes only where the rank drops.
            gram = self.matmul(A.T, A)
            conditions = witness.vanishing_factors(self._reduce(gram, len(gram))[2])
        return Echelon(pivots, relations, conditions | self.defined_provided(A))

    @guarded
    def _reduce(self, A: Array, width: int) -> tuple[list[int], Array, Expr]:
        """Gauss–Jordan on the first `width` columns: pivots, reduced rows, the pivots' minor."""
        table, minor = self.tidy(A), sympy.S.One
        found: dict[int, int] = {}
        while place := _pivot(table, found, width):
            j, i = place
            minor = witness.simplified(minor * table[i, j])
            row = self.tidy(table[i] / table[i, j])
            table = self.tidy(table - np.outer(table[:, j], row))
            table[i], found[j] = row, i
        pivots = sorted(found)
        # Each pivot has a witness, but |a| − a and |a| + a have none in common. And what is left of
        # a float may be its rounding. So the entries as they were given must confirm the minor.
        block = self.convert(A[np.ix_([found[j] for j in pivots], pivots)])
        if not all(map(witness.is_rational_function, block.flat)) and not witness.is_regular(block):
            raise Undecided(
                "no values of the symbols show that these pivots are all other than zero at once. "
                "Write floats as fractions, or declare what the symbols are, as in "
                "Symbol('a', positive=True)."
            )
        return pivots, table[[found[j] for j in pivots]], minor


CONSTANTS: Domain = Expressions("CONSTANTS", 1, has_symbols=False)
"""Exact, but not rational: √2, π."""
EXPRESSIONS = Expressions("EXPRESSIONS", 3, has_symbols=True)


def narrowest(array: Array) -> Domain:
    """The narrowest domain that holds these expressions."""
    entries = [entry for entry in array.flat if not entry.is_Rational]
    if any(entry.free_symbols or not entry.is_number for entry in entries):
        return EXPRESSIONS
    if any(entry.has(sympy.Float) for entry in entries):
        return FLOATS
    return CONSTANTS if entries else RATIONALS


def _pivot(table: Array, found: dict[int, int], width: int) -> tuple[int, int] | None:
    """A non-zero entry outside the rows and columns used. A number goes first: it costs no
    condition."""
    rows = [i for i in range(len(table)) if i not in found.values()]
    places = [(j, i) for j in range(width) if j not in found for i in rows]
    undecided: Undecided | None = None
    for j, i in sorted(places, key=lambda place: bool(table[place[::-1]].free_symbols)):
        try:
            if not witness.is_zero(table[i, j]):
                return j, i
            table[i, j] = sympy.S.Zero
        except Undecided as error:
            undecided = error
    if undecided:
        raise undecided
    return None
