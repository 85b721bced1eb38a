"""One thread at a time computes with expressions.

SymPy and FLINT each keep their working precision in a global, which they raise and then put back.
Two threads that do so at once leave it changed, for each other and for the user.
"""

from __future__ import annotations

from contextlib import ContextDecorator
from threading import RLock


class _Turn(ContextDecorator):
    def __init__(self) -> None:
        self._lock = RLock()

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *details: object) -> None:
        self._lock.release()


exclusively = _Turn()
"""Holds the turn, in a `with` statement or around a function."""
