"""Loading on first use, which keeps `import gelfand` quick: SymPy alone takes half a second."""

from __future__ import annotations

import ast
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias


class _Library:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> object:
        value = self.__dict__[name] = getattr(import_module(self._name), name)
        return value


Expr: TypeAlias = Any
"""A SymPy expression. SymPy ships no types."""

sympy: Any = _Library("sympy")
flint: Any = _Library("flint")
if TYPE_CHECKING:
    import pandas as pandas
else:
    pandas = _Library("pandas")


def listed_in_stub(namespace: dict[str, Any]) -> tuple[list[str], Callable[[str], object]]:
    """The names that a module's stub imports, and a `__getattr__` that loads each when it is used.

    So they are listed once, where type checkers read them.
    """
    stub = ast.parse(Path(namespace["__file__"]).with_suffix(".pyi").read_text("utf-8"))
    homes = {
        alias.name: statement.module
        for statement in stub.body
        if isinstance(statement, ast.ImportFrom) and statement.module
        for alias in statement.names
    }

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        known = vars(import_module(homes[name]))
        namespace[name] = known[name] if name in known else import_module(f"{homes[name]}.{name}")
        return namespace[name]

    return sorted(homes), load
