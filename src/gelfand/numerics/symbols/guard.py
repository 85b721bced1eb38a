"""Calling SymPy and FLINT safely: one thread at a time, and with their failures as `Undecided`.

Each keeps its working precision in a global, which it raises and then puts back. Two threads that
do so at once leave it changed, for each other and for the user.

SymPy evaluates constants in floats to learn their signs. One that cancels, such as
log(1 + log 6 − log 2 − log 3 − 10⁻⁴⁰), can make it divide by zero or contradict itself.
"""

from __future__ import annotations

from contextlib import ContextDecorator
from threading import RLock
from traceback import walk_tb
from types import TracebackType

from gelfand.errors import GelfandError, Undecided


class _Guard(ContextDecorator):
    _lock = RLock()

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._lock.release()
        if not isinstance(error, Exception) or isinstance(error, GelfandError):
            return
        *_, (frame, _) = walk_tb(trace)
        is_theirs = frame.f_globals.get("__name__", "").startswith(("sympy.", "mpmath."))
        if is_theirs or isinstance(error, ArithmeticError | MemoryError):
            raise Undecided(
                f"SymPy failed on these entries ({type(error).__name__}), as it can on a constant "
                "whose terms nearly cancel. Simplify that constant, or put a symbol in its place."
            ) from error


guarded = _Guard()
"""In a `with` statement, or around a function."""
