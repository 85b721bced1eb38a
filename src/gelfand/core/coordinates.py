"""The border with arrays: coordinates going in, and coming out.

A map is a matrix with one row per coordinate of its codomain, and an element of Wⁿ has one row per
entry. Anything else is flat. Flattening runs through the legs in order, so Wⁿ goes entry by entry
and [V, W] column by column.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from gelfand import evaluate, frames
from gelfand.core import upward
from gelfand.core.checks import as_scalar, require_in
from gelfand.core.constructors import Hom, Power
from gelfand.core.mismatches import typed
from gelfand.core.spaces import Form, R, Scalars, VectorSpace
from gelfand.core.vectors import S, Vector, element
from gelfand.errors import InvalidData, SpaceMismatch
from gelfand.evaluate import intake
from gelfand.evaluate.simplification import as_expressions, as_floats
from gelfand.lazy import Expr, sympy
from gelfand.numerics.protocol import Array
from gelfand.terms import wiring
from gelfand.terms.legs import Dim
from gelfand.terms.nodes import Term

if TYPE_CHECKING:
    from gelfand.linear.bases import Basis

_OPERATORS: dict[np.ufunc, Callable[..., object]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.equal: operator.eq,
    np.not_equal: operator.ne,
}


def layout(space: VectorSpace) -> tuple[Dim, ...]:
    """The shape of an element's coordinates."""
    match space:
        case Scalars():
            return ()
        case Hom():
            return space.codomain.dim, space.domain.dim
        case Power() if not isinstance(space.base, Scalars):
            return space.n, space.base.dim
    return (space.dim,)


def _numeric_layout(space: VectorSpace) -> tuple[int, ...]:
    dims = layout(space)
    if not all(isinstance(dim, int) for dim in dims):
        raise InvalidData(
            f"{space} has dimension {space.dim}, so its elements have no coordinates yet. "
            "Declare the dimension, as in Space('V', 3), or give it a value with subs."
        )
    return tuple(map(int, dims))


def _holds_vectors(values: object) -> bool:
    if not isinstance(values, list | tuple) or not values:
        return False
    return isinstance(values[0], Vector) and not isinstance(values[0].space, Scalars)


def from_coordinates(space: S, values: Any, basis: Basis[S] | None = None) -> Vector[S]:
    """The element of `space` with these coordinates."""
    if basis is not None:
        return upward.in_basis(space, values, basis)
    if _holds_vectors(values):
        values = upward.sequence(values)
    if isinstance(values, Vector) and not (isinstance(values.space, Scalars) and space.dim == 1):
        return require_in(space, values, "take this as coordinates")
    if intake.is_sympy(values) and intake.is_number(values) and hasattr(space, "expression"):
        return upward.element_of(space, values)
    if hasattr(values, "as_explicit") and not isinstance(space.dim, int):
        return upward.symbol_for(space, values)
    if isinstance(space, Power) and hasattr(space.base, "expression"):
        functions: Vector[Any] = upward.sequence_in(space, values)
        return functions
    what = f"the coordinates in {space.notation.text}"
    return from_entries(space, intake.read(_aligned(space, values), what))


def _aligned(space: VectorSpace, values: object) -> object:
    """A series or a frame whose labels are the space's own, put in the space's order."""
    is_frame = hasattr(values, "columns")
    if not (is_frame or frames.is_pandas(values)):
        return values
    if isinstance(space, Power):
        return frames.unshuffled(values, None, space.base.labels)
    down, across = (space.codomain, space.domain) if isinstance(space, Hom) else (space, space)
    down = across if down == R and not is_frame else down  # a series may be a functional
    return frames.unshuffled(values, down.labels, across.labels)


def from_entries(space: S, entries: intake.Entries, what: str = "") -> Vector[S]:
    """The element of `space` with these checked coordinates."""
    array = _fitted(space, entries.array, what)
    entries = entries._replace(array=array.T if isinstance(space, Hom) else array)
    chart = space.form(Form.BASIS)
    if chart is None:
        return element(space, entries.on(space.legs))
    count = len(chart.legs) - len(space.legs)
    return element(space, evaluate.then(entries.on(chart.legs[:count]), chart, count))


def _fitted(space: VectorSpace, array: Array, what: str) -> Array:
    """The array in the space's layout. Axes of length 1 may be missing or spare."""
    wanted = _numeric_layout(space)
    if array.shape == wanted:
        return array
    squeezed = [[dim for dim in dims if dim != 1] for dims in (array.shape, wanted)]
    fits = squeezed[0] == squeezed[1] and not array.ndim == len(wanted) == 2
    by_legs = (
        space.is_free
        and not isinstance(space, Hom)
        and array.shape == tuple(leg.dim for leg in space.legs)
    )
    if isinstance(space, Power) and isinstance(space.base, Hom):
        if array.shape == (space.n, *layout(space.base)):
            return array.swapaxes(1, 2).reshape(wanted)
        by_legs = False
    if fits or by_legs or (array.shape == (0,) and prod(wanted) == 0):
        return array.reshape(wanted)
    meaning = {Hom: ", one row per coordinate of the codomain", Power: ", one row per entry"}
    hint = " Transpose it?" if array.shape == wanted[::-1] else ""
    if hasattr(space, "ambient"):
        hint = " They refer to its .basis(), not to that of the ambient space."
    raise InvalidData(
        f"{what or f'coordinates in {space}'} must have shape {wanted}"
        f"{meaning.get(type(space), '')}, not {array.shape}.{hint}"
    )


def _in_coordinates(vector: Vector[S]) -> Term:
    if vector.term.facts.abstract:
        raise InvalidData(
            f"{typed(vector)} is abstract, so it has no coordinates. "
            "Give its symbols data with subs, or use to_sympy()."
        )
    space, term = vector.space, vector.term
    _numeric_layout(space)
    if chart := space.form(Form.COBASIS):
        count = len(space.legs)
        term = wiring.then(term, wiring.transpose(chart, len(chart.legs) - count), count)
    return term


def _laid_out(space: VectorSpace, array: Array) -> Array:
    dims = _numeric_layout(space)
    return array.reshape(dims[::-1]).T if isinstance(space, Hom) else array.reshape(dims)


def entries(vector: Vector[S]) -> Array:
    """The domain's own entries, laid out. They must not be written to."""
    return _laid_out(vector.space, evaluate.realize(_in_coordinates(vector)).array)


def _in_bases(vector: Vector[S], *bases: Basis[Any] | None) -> Vector[Any]:
    plain = all(basis is None for basis in bases)
    return vector if plain else upward.in_bases(vector, *bases)


def to_numpy(vector: Vector[S], *bases: Basis[Any] | None) -> Array:
    """Coordinates in a new array of floats."""
    vector = _in_bases(vector, *bases)
    return _laid_out(vector.space, as_floats(_in_coordinates(vector)))


def ufunc(
    function: np.ufunc, method: str, operands: tuple[object, ...], options: dict[str, object]
) -> object:
    """What NumPy does with a vector: `np.float64(2) * v` is ours, `np.log(scalar)` is NumPy's."""
    first, *rest = operands
    if method == "__call__" and function in _OPERATORS and intake.is_number(first):
        number = first.item() if isinstance(first, np.ndarray | np.generic) else first
        if number and isinstance(first, np.floating):  # a float32 is known to fewer digits
            number = as_scalar(first)
        return _OPERATORS[function](number, *rest)
    # A scalar is a number and a sequence a table. Entries of anything else depend on a basis.
    if any(isinstance(x, Vector) and not isinstance(x.space, Scalars | Power) for x in operands):
        raise SpaceMismatch(
            f"np.{function.__name__} works on arrays. Take coordinates with to_numpy(), "
            "or put the array into a space with V.vector(...)."
        )
    arrays = [np.asarray(x) if isinstance(x, Vector) else x for x in operands]
    return getattr(function, method)(*arrays, **options)


def to_sympy(vector: Vector[S], *bases: Basis[Any] | None) -> Expr:
    """Coordinates in a SymPy matrix, or a scalar's value."""
    vector = _in_bases(vector, *bases)
    if not vector.term.facts.concrete:
        return upward.abstract_to_sympy(vector)
    array = _laid_out(vector.space, as_expressions(_in_coordinates(vector)))
    if array.ndim == 0:
        return array[()]
    rows, columns = (*array.shape, 1)[:2]
    return sympy.Matrix(rows, columns, array.ravel().tolist())
