"""What SymPy has no public name for. All of it is here, and a test pins each.

Two facts are read from the arguments with which `pickle` would make an object again.
"""

from __future__ import annotations

from gelfand.lazy import Expr


def declared_assumptions(symbol: Expr) -> dict[str, bool]:
    """The assumptions that a symbol was made with, without those that follow from them."""
    return dict(symbol.__getnewargs_ex__()[1])


def bits_of(number: Expr) -> int:
    """The precision of a SymPy float."""
    return int(number.__getnewargs_ex__()[1]["precision"])
