"""Typed, basis-free linear algebra.

Spaces, direct sums, exponentials, duals and linear maps are objects. Write an expression once,
then type-check it, prove it for all dimensions, draw it, and run it on data.

>>> V, W = gf.Space("V"), gf.Euclidean("W")
>>> f, x = gf.Hom(V, W).symbol("f"), V.symbol("x")
>>> gf.gelfand_transform(V, W)(x)(f) == f(x)
True
"""

# The public names are listed once, in __init__.pyi, where type checkers read them. Each module
# loads when one of its names is first used, which keeps `import gelfand` quick.
import ast as _ast
import importlib as _importlib
from pathlib import Path as _Path
from typing import Any as _Any

_HOMES = {
    alias.name: statement.module
    for statement in _ast.parse(_Path(__file__).with_suffix(".pyi").read_text("utf-8")).body
    if isinstance(statement, _ast.ImportFrom) and statement.module
    for alias in statement.names
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> _Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gelfand' has no attribute {name!r}")
    home = _HOMES[name]
    if home == __name__:
        return _importlib.import_module(f"{home}.{name}")
    value = globals()[name] = getattr(_importlib.import_module(home), name)
    return value


def __dir__() -> list[str]:
    return __all__
