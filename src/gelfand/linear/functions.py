"""Spaces whose elements are functions, written as SymPy expressions.

Evaluation at a point is linear, so it is an element of the dual space. That is all that
interpolation and polynomial regression need.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, Generic, Literal, Self, TypeAlias, TypeVar, overload

from gelfand.core.checks import require_in
from gelfand.core.constructors import A, Power
from gelfand.core.coordinates import from_coordinates, from_entries
from gelfand.core.equality import surely_equal
from gelfand.core.measured import Metric
from gelfand.core.operations import constructor
from gelfand.core.spaces import Form, R, Scalars, VectorSpace, checked_dimension
from gelfand.core.vectors import Dual, Map, Vector, element
from gelfand.core.written import Origin
from gelfand.errors import InvalidData, TooLarge, Undecided
from gelfand.evaluate import expressions, intake
from gelfand.lazy import Expr, sympy
from gelfand.linear.bases import Basis, in_basis
from gelfand.linear.callables import linear_map
from gelfand.linear.equations import solve
from gelfand.linear.forms import form_of, metric_on
from gelfand.printing import notation
from gelfand.printing.notation import Notation, Template
from gelfand.terms.legs import Atom, Dim
from gelfand.terms.nodes import Term
from gelfand.theory.subspaces import Subspace
from gelfand.theory.sums import sequence

MAX_DEGREE = 10_000  # a map between such spaces has 10⁸ entries
MAX_FUNCTIONS = 64  # their independence takes a determinant of that size, to 240 digits

Measured_co = TypeVar("Measured_co", bound=bool, covariant=True)
Product: TypeAlias = "Callable[[Expr, Expr], object] | Metric[Any]"


class FunctionSpace(VectorSpace, Generic[Measured_co]):
    """What `Polynomials` and `Functions` have in common. The reference basis is `functions`.

    >>> import sympy
    >>> isinstance(gf.Polynomials(sympy.Symbol("t"), 2), gf.FunctionSpace)
    True
    """

    variables: tuple[Expr, ...]
    gram: Metric[Any] | None

    def _declare(self, arguments: tuple[object, ...], dim: Dim, inner: Product | None) -> None:
        gram = None if inner is None else metric_on(type(self)(*arguments), inner)
        key = (self._constructor.id, *arguments)
        origin = Origin(self._constructor, (*arguments, gram))
        self._define((Atom(repr(key), dim),), (*key, gram is None), origin)
        self.__dict__.update(gram=gram, has_inner_product=gram is not None)

    def _matches(self, other: VectorSpace) -> bool:
        if not isinstance(other, FunctionSpace) or self._key != other._key:
            return False
        if self.gram is None or other.gram is None:
            return True
        return surely_equal(self.gram, other.gram)

    def _form(self, kind: Form) -> Term | None:
        return None if self.gram is None else form_of(self.gram, kind)

    @cached_property
    def functions(self) -> tuple[Expr, ...]:
        """The expressions of the reference basis."""
        raise NotImplementedError

    def _coordinates(self, expr: Expr) -> Vector[Power[Scalars]]:
        raise NotImplementedError

    def _values(self, points: intake.Entries) -> intake.Entries:
        raise NotImplementedError

    def _outside(self, expr: Expr) -> InvalidData:
        return InvalidData(f"{expr} does not lie in {self}; choose a larger space")

    def vector(self, coordinates: object, basis: Basis[Self] | None = None) -> Vector[Self]:
        """The element that an expression is, or the one with a list of coordinates."""
        is_scalar = isinstance(coordinates, Vector) and isinstance(coordinates.space, Scalars)
        is_expression = intake.is_number(coordinates) or hasattr(coordinates, "gens") or is_scalar
        if basis is not None or not is_expression:
            return from_coordinates(self, coordinates, basis)
        column = self._coordinates(expressions.expression(coordinates, "a function"))
        return in_basis(self, column, self.basis())

    def expression(self, vector: Vector[A]) -> Expr:
        """An element as a SymPy expression."""
        functions, column = self.functions, element(self, vector.term).to_sympy()
        return sympy.Add(*(c * f for c, f in zip(column, functions, strict=True)))

    def at(self, *point: Expr) -> Vector[Dual[Self]]:
        """Evaluation at a point, as an element of the dual space.

        >>> import sympy
        >>> t = sympy.Symbol("t")
        >>> P = gf.Polynomials(t, 2)
        >>> P.at(3)(P.vector(t**2 + 1))
        10
        """
        return self.at_each([point])[0]

    def at_each(self, points: object) -> Vector[Power[Dual[Self]]]:
        """The sequence of evaluations at these points: the inputs of a regression.

        A float counts as exactly the number that it is, so its powers lose no digit.

        >>> import sympy
        >>> gf.Polynomials(sympy.Symbol("t"), 2).at_each([0, 1, 2])
        ⟨(1, 0, 0), (1, 1, 1), (1, 2, 4)⟩ ∈ P₂(t)*³
        """
        given, width = intake.read(points, "the points"), len(self.variables)
        array = given.array[:, None] if given.array.ndim == 1 == width else given.array
        if array.ndim != 2 or array.shape[1] != width:
            raise InvalidData(
                f"a point of {self} has a value for each of {self.variables}, so n points have "
                f"shape (n, {width}), not {given.array.shape}"
            )
        return from_entries(self.dual ** len(array), self._values(given._replace(array=array)))


def _write_polynomials(t: Notation, degree: Notation, *gram: Notation) -> Notation:
    symbol = notation.lowered(Notation("P", "P"), degree)
    return Template("{0}({1})", r"{0}\left({1}\right)")(symbol, t)


@constructor("Polynomials", _write_polynomials)
class Polynomials(FunctionSpace[Measured_co]):
    """The polynomials in t of at most this degree. `inner` takes two of them to their product.

    >>> import sympy
    >>> t = sympy.Symbol("t")
    >>> P = gf.Polynomials(t, 2, inner=lambda p, q: sympy.integrate(p * q, (t, 0, 1)))
    >>> P.vector((t + 1) ** 2), gf.norm(P.vector(t))
    (t**2 + 2*t + 1 ∈ P₂(t), sqrt(3)/3)
    """

    degree: Dim

    @overload
    def __init__(self: Polynomials[Literal[False]], variable: Expr, degree: Dim) -> None: ...
    @overload
    def __init__(
        self: Polynomials[Literal[True]], variable: Expr, degree: Dim, inner: Product
    ) -> None: ...
    def __init__(self, variable: Expr, degree: Dim, inner: Product | None = None) -> None:
        degree = checked_dimension(degree, "the degree")
        if isinstance(degree, int) and degree > MAX_DEGREE:
            raise TooLarge(f"polynomials go up to degree {MAX_DEGREE:,}")
        self.__dict__.update(variables=expressions.variables_in([variable]), degree=degree)
        self._declare((variable, degree), degree + 1, inner)

    @cached_property
    def functions(self) -> tuple[Expr, ...]:
        if not isinstance(self.degree, int):
            raise InvalidData(f"{self} needs a number as its degree for this; see subs")
        return tuple(self.variables[0] ** k for k in range(self.degree + 1))

    def _coordinates(self, expr: Expr) -> Vector[Power[Scalars]]:
        count, (t,) = len(self.functions), self.variables
        if any(p.exp.is_Integer and p.exp > MAX_DEGREE and p.has(t) for p in expr.atoms(sympy.Pow)):
            raise self._outside(expr)
        polynomial = expr.as_poly(t)
        if polynomial is None:
            polynomial = expr.doit().simplify().as_poly(t)
        if polynomial is None or polynomial.degree() >= count:
            raise self._outside(expr)
        coefficients = polynomial.all_coeffs()[::-1]
        return (R**count).vector(coefficients + [0] * (count - len(coefficients)))

    def _values(self, points: intake.Entries) -> intake.Entries:
        return expressions.powers(points, len(self.functions))


@constructor("Functions", lambda *written: notation.call("span")(*written[:1]))
class Functions(FunctionSpace[Measured_co]):
    """The span of independent expressions in one variable, or in a list of them.

    >>> from sympy import Symbol, cos, pi, sin
    >>> t = Symbol("t")
    >>> gf.Functions([sin(t), cos(t)], t).vector(2 * sin(t + pi / 6))
    sqrt(3)*sin(t) + cos(t) ∈ span(sin(t), cos(t))
    """

    @overload
    def __init__(
        self: Functions[Literal[False]], functions: Iterable[Expr], variable: Expr
    ) -> None: ...
    @overload
    def __init__(
        self: Functions[Literal[True]], functions: Iterable[Expr], variable: Expr, inner: Product
    ) -> None: ...
    def __init__(
        self, functions: Iterable[Expr], variable: Expr, inner: Product | None = None
    ) -> None:
        if not isinstance(functions, Iterable):
            raise InvalidData("Functions takes a list of expressions, such as [sin(t), cos(t)]")
        given = tuple(expressions.expression(f, "a function") for f in functions)
        if len(given) > MAX_FUNCTIONS:
            raise TooLarge(f"a span may have {MAX_FUNCTIONS} functions; see also Polynomials")
        self.__dict__.update(variables=expressions.variables_in(variable), functions=given)
        if inner is None and given and not self._are_independent(given):
            raise InvalidData(f"the functions {list(given)} are dependent; leave one of them out")
        self._declare((given, self.variables), len(given), inner)

    def _table(self, exprs: Sequence[Expr]) -> Map[Power[Scalars], Power[Scalars]]:
        table = expressions.coefficient_table(exprs, self.variables)
        return linear_map(R ** len(exprs), R ** len(table), table)

    def _are_independent(self, exprs: Sequence[Expr]) -> bool:
        if self._table(exprs).rank < len(exprs):
            return False
        if not expressions.are_plainly_independent(exprs, self.variables):
            raise Undecided(
                f"found no linear relation among {list(exprs)}, but no values that rule one out. "
                "Write them in the same terms."
            )
        return True

    def _coordinates(self, expr: Expr) -> Vector[Power[Scalars]]:
        count, exprs = len(self.functions), [*self.functions, expr]
        table = self._table(exprs).to_sympy()
        combination = linear_map(R**count, R**table.rows, table[:, :count])
        if solutions := solve(combination, combination.codomain.vector(table[:, count])):
            return solutions.point
        self._are_independent(exprs)
        raise self._outside(expr)

    def _values(self, points: intake.Entries) -> intake.Entries:
        return expressions.values(self.functions, self.variables, points)


def element_of(space: A, expr: Expr) -> Vector[A]:
    """The element that an expression is, in such a space."""
    if not isinstance(space, Subspace):
        return space.vector(expr)
    return element(space, space.element(element_of(space.ambient, expr)).term)


def sequence_in(space: Power[A], values: object) -> Vector[Power[A]]:
    """The element of Pⁿ from a list of n expressions, or from rows of coordinates."""
    if not isinstance(values, list | tuple) or not values or not intake.is_number(values[0]):
        return from_entries(space, intake.read(values, f"the coordinates in {space}"))
    given = sequence([space.base.vector(value) for value in values])
    return require_in(space, given, "take these functions as a sequence")
