"""Linear maps from Python functions, checked for linearity and for landing in the codomain.

A function is tabulated on a basis, and the table is then compared with the function itself: at
symbolic coordinates if it accepts them, and at numbers of both signs and of very different sizes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from gelfand import evaluate
from gelfand.core.checks import require_in
from gelfand.core.constructors import A, B, Hom
from gelfand.core.coordinates import from_coordinates
from gelfand.core.equality import isclose
from gelfand.core.spaces import R, VectorSpace, same
from gelfand.core.vectors import Map, Vector
from gelfand.errors import InvalidData, NotInvertible, TooLarge, Undecided
from gelfand.evaluate import expressions, intake, probes
from gelfand.linear.bases import reference_basis, tabulated
from gelfand.linear.gradients import derivative, occurs
from gelfand.linear.holes import hole_in
from gelfand.theory.subspaces import Subspace

MAX_CALLS = 10_000  # of a function in Python, one for each vector or pair of a basis


def called(function: Callable[..., object], codomain: B, *vectors: Vector[A]) -> Vector[B]:
    """Its value in the codomain. Elements of function spaces go in and out as expressions."""
    arguments = [v.to_expr() if hasattr(v.space, "expression") else v for v in vectors]
    try:
        value = function(*arguments)
    except (NotInvertible, ZeroDivisionError) as error:
        raise InvalidData(
            f"the function divides by zero at {arguments}, so it is not linear"
        ) from error
    if value is None:
        raise InvalidData("the function returned None; is a return statement missing?")
    is_scalar = same(value.space, R) if isinstance(value, Vector) else intake.is_number(value)
    if is_scalar and hasattr(codomain, "expression"):
        value = codomain.vector(expressions.expression(value, "a function"))
    elif not isinstance(value, Vector):
        value = codomain.vector(value)
    for v in vectors:
        if hasattr(v.space, "expression"):
            _require_bound(value, v.space)
    if isinstance(codomain, Subspace) and same(value.space, codomain.ambient):
        value = codomain.element(value)
    return require_in(codomain, value, "take this as the function's value")


def _require_bound(value: Vector[B], source: VectorSpace) -> None:
    """The variable of a function is no scalar, so it cannot be among a value's coordinates."""
    while not hasattr(source, "variables"):  # a subspace of functions, or another metric on them
        source = source.ambient if isinstance(source, Subspace) else vars(source)["carrier"]
    if value.term.facts.concrete and value.term.facts.domain.has_symbols:
        entries = evaluate.realize(value.term).array.flat
        if any(entry.has_free(*source.variables) for entry in entries):
            raise InvalidData(
                f"the function gives {value}, which still has the variable of {source} in it, "
                f"so it does not lie in {value.space}"
            )


def vectors_at(space: A, columns: Iterable[object]) -> list[Vector[A]]:
    """The vectors with these coordinates in the reference basis."""
    return [from_coordinates(space, column, reference_basis(space)) for column in columns]


def reference_vectors(space: A, arity: int = 1) -> list[Vector[A]]:
    """The basis on which a function of this many arguments is tabulated."""
    basis = reference_basis(space)
    if len(basis) ** arity > MAX_CALLS:
        raise TooLarge(
            f"a function on {space} would be called {len(basis) ** arity:,} times, and the limit "
            f"is {MAX_CALLS:,}. Give its matrix instead."
        )
    return list(basis)


def require_agreement(found: Vector[A], wanted: Vector[A], kind: str, *at: object) -> None:
    """Refuse a function whose value is not the one that its table gives."""
    if not isclose(found, wanted):
        raise InvalidData(
            f"the function is not {kind}: at {' and '.join(map(repr, at))} it gives {found}, but "
            f"its values on a basis add up to {wanted}"
        )


def from_function(space: Hom[A, B], function: Callable[..., object]) -> Map[A, B]:
    """The linear map that a Python function computes."""
    V, W = space.domain, space.codomain
    if not isinstance(V.dim, int):
        return _abstracted(space, function)
    images = []
    for v in reference_vectors(V):
        images.append(called(function, W, v))
        if not images[-1].term.facts.concrete:
            return _abstracted(space, function)
    f = tabulated(space, images)
    for v in vectors_at(V, probes.numbers(V.dim, f.term.facts.domain)):
        require_agreement(called(function, W, v), f(v), "linear", v)
    for v in vectors_at(V, probes.symbols(V.dim, f.term.facts.domain)):
        try:
            value = called(function, W, v)
            value == f(v)  # noqa: B015
        except Exception:  # A function may well take numbers only.
            continue
        require_agreement(value, f(v), "linear", v)
    return f


def _abstracted(space: Hom[A, B], function: Callable[..., object]) -> Map[A, B]:
    """A linear function is its own derivative."""
    V = space.domain
    if hasattr(V, "expression"):
        raise InvalidData(f"a function on {V} needs a concrete degree, and must return data")
    x = hole_in(space.domain)
    y = called(function, space.codomain, x)
    if y.subs({x: -2 * x}) != -2 * y:
        raise InvalidData("the function is not linear: f(−2 x) is not −2 f(x)")
    f = derivative(y, x)
    if occurs(x, f):
        raise Undecided("cannot show that the function is linear; write the map as a composite")
    return f


def linear_map(domain: A, codomain: B, definition: object) -> Map[A, B]:
    """The map V → W with this matrix (one row per coordinate of W), or that this function computes.

    >>> V, W = gf.Space("V", 2), gf.Space("W", 1)
    >>> gf.linear_map(V, W, [[1, 2]])
    [1  2] : V → W
    """
    space = Hom(domain, codomain)
    if callable(definition) and not isinstance(definition, Vector):
        return from_function(space, definition)
    return space.vector(definition)
