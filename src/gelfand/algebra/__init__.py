"""The typed surface: spaces, their elements, and the operations of linear algebra.

Each operation checks the spaces of its arguments, wires their terms together, and remembers how
it was called (`origin`). Spaces and vectors offer many operations as methods. They reach those as
`algebra.module.function`, which loads the module on first use.
"""

import importlib.util
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gelfand.algebra import (  # noqa: F401
        arithmetic,
        bases,
        callables,
        constructors,
        coordinates,
        decide,
        display,
        elements,
        equality,
        export,
        forms,
        functions,
        generic,
        isomorphisms,
        labels,
        maps,
        metrics,
        quotients,
        remetrized,
        scalars,
        spaces,
        subspaces,
        substitution,
        sums,
        vectors,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        if importlib.util.find_spec(f"{__name__}.{name}") is None:
            raise AttributeError(name)
        return importlib.import_module(f"{__name__}.{name}")
