"""`Operation`: a function of the algebra whose results remember it.

The object is the key to everything that reads an expression. Its id is what certificates store, so
an id is never changed or used twice. Python's name for the function means nothing.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, Self, TypeVar, cast

from gelfand.core.written import RECALLED, Origin, Written, depth
from gelfand.printing import notation
from gelfand.printing.signs import Sign

Function = TypeVar("Function", bound=Callable[..., object])
Remembering = TypeVar("Remembering", bound=Written)
Class = TypeVar("Class", bound=type[Written])

OPERATIONS: dict[str, Operation] = {}
"""The operations of every module that has been imported, by id."""


class Operation:
    """A function, with its id and the sign that writes it from the formulas of its arguments.

    A result that is plain data forgets its origin, so that work does not pile up, unless the
    operation is `lasting`. One that `is_a_name` hides its first argument in formulas. `unless`
    tells the arguments at which the sign would read as something else, and id(a, b, …) is written.
    """

    __qualname__: str

    def __init__(
        self,
        id: str,
        function: Callable[..., Any],
        sign: Sign,
        lasting: bool = False,
        is_a_name: bool = False,
        unless: Callable[..., bool] | None = None,
    ) -> None:
        update_wrapper(self, function, updated=())
        self.id, self.function, self.sign = id, function, sign
        self.lasting, self.is_a_name, self.unless = lasting, is_a_name, unless

    def sign_at(self, args: tuple[object, ...]) -> Sign:
        """How it is written with these arguments."""
        return notation.call(self.id) if self.unless and self.unless(*args) else self.sign

    def __call__(self, /, *args: Any, **options: object) -> Any:
        if options:
            bound = inspect.signature(self.function).bind(*args, **options)
            bound.apply_defaults()
            args = bound.args
        result = self.function(*args)
        if not isinstance(result, Written) or (result._is_plain() and not self.lasting):
            return result
        steps = 1 + depth(args)
        if steps > RECALLED and result._is_constant() and not self.lasting:
            return result._with_origin(None)
        return result._with_origin(Origin(self, args, steps))

    def __get__(self, instance: object, owner: type | None = None) -> Self:
        return self  # With this, `help` and editors take it for the function that it is.

    def __reduce__(self) -> str:
        return self.__qualname__

    def __repr__(self) -> str:
        return f"<operation {self.id}>"


class Constructor(Operation):
    """A class of spaces as an operation. Its instances name it as their origin themselves."""

    def __call__(self, /, *args: Any, **options: object) -> Any:
        return self.function(*args, **options)


def _registered(new: Operation) -> Operation:
    if OPERATIONS.setdefault(new.id, new) is not new:
        raise ValueError(f"the id {new.id!r} is taken, in {OPERATIONS[new.id].__module__}")
    return new


def operation(
    id: str,
    sign: Sign | None = None,
    *,
    lasting: bool = False,
    is_a_name: bool = False,
    unless: Callable[..., bool] | None = None,
) -> Callable[[Function], Function]:
    """Make a function an operation. With no sign it is written id(a, b, …).

    No parameter may be keyword-only. To a type checker the function is as it was.
    """

    def decorate(function: Function) -> Function:
        made = Operation(id, function, sign or notation.call(id), lasting, is_a_name, unless)
        return cast(Function, _registered(made))

    return decorate


def constructor(id: str, sign: Sign) -> Callable[[Class], Class]:
    """Make a class of spaces an operation."""

    def decorate(cls: Class) -> Class:
        made = _registered(Constructor(id, cls, sign))
        type.__setattr__(cls, "_constructor", made)
        return cls

    return decorate


def as_written(function: Callable[..., Remembering], *args: object) -> Remembering:
    """`function(*args)`, with the formula that a result on data would forget."""
    assert isinstance(function, Operation)
    result: Remembering = function(*args)
    return result._with_origin(Origin(function, args)) if isinstance(result, Written) else result
