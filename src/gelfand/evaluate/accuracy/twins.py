"""How far rounding may have moved a computed float: by as much as its twins differ from it.

A result alone cannot say whether 10⁻¹⁷ is a small number or what is left of a zero. So each step is
also taken by three *twins*, whose operands are first perturbed in their last places (the CESTAC
method of Vignes and La Porte). Twins follow an error with its sign. They shrink it in an iteration
that converges and keep it through a rotation, where a bound on its size would grow at every step.

A step's twins are computed when someone asks, or when putting that off would keep too much alive.
Their values do not depend on which it is.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from math import prod
from threading import RLock
from typing import NamedTuple, TypeAlias
from weakref import ref
from zlib import crc32

import numpy as np

from gelfand.errors import GelfandError
from gelfand.evaluate.data import floats_of
from gelfand.numerics.float64 import TINY
from gelfand.numerics.protocol import Array
from gelfand.terms.nodes import Data

COUNT = 3
"""One twin lands on a wrong value by chance about once in 100 times, so three do once in 10⁶."""

PERTURBATION = 32
"""Units in the last place. Fewer would leave the twins too few floats to land on."""

_COMMON = 1 / 8  # the share of a perturbation common to all entries, as equal ones round alike
_PERIOD = 20_011  # of the random draws: a prime, so that they repeat in step with no shape
_MAX_STEPS = 64  # that are put off in a row; Python's stack must hold them
_LARGE = 2**12  # entries, up to which the limit on steps is limit enough on memory
_MAX_HELD = 2**24  # entries (128 MB) that steps put off may keep alive, beyond what one needs

Replay: TypeAlias = Callable[..., Array]
"""From a seed and the operands to the twins of the result, stacked along a new first axis."""


class Estimate(NamedTuple):
    """The twins of an array, and two things about its past that they cannot show."""

    twins: Array
    has_small_input: bool
    """Some entry that came from outside is small enough to be rounding itself."""
    has_underflowed: bool = False


class Twins:
    """The `Estimate` of one result, or the step that will give it."""

    __slots__ = ("__weakref__", "_state", "steps")
    steps: int

    def __init__(self, value: Array, step: Replay, operands: Sequence[Data]) -> None:
        self._state: Estimate | tuple[Array, Replay, Sequence[Data]] = (value, step, operands)
        steps, held = 1, 0
        for operand in operands:
            held += operand.array.size
            steps += operand.twins.steps if operand.twins else 0
        self.steps = steps
        if steps > _MAX_STEPS:
            self.estimate()
        elif held > _LARGE and (steps > 1 or held > COUNT * value.size):
            _put_off(self)  # Any other step takes no more room than its twins would.

    def __getstate__(self) -> Estimate:
        return self.estimate()

    def __setstate__(self, state: Estimate) -> None:
        self._state, self.steps = state, 0

    @property
    def operands(self) -> Sequence[Data]:
        """What it keeps alive."""
        state = self._state  # read once, as another thread may take the step
        return () if isinstance(state, Estimate) else state[2]

    def estimate(self) -> Estimate:
        """Take the step, once."""
        state = self._state
        if not isinstance(state, Estimate):
            self._state = state = _taken(*state)
            self.steps = 0
        return state


_waiting: list[ref[Twins]] = []
_queue_lock = RLock()


def _put_off(latest: Twins) -> None:
    """Queue a step with large operands. The oldest are taken until the rest hold little."""
    with _queue_lock:
        steps = [twins for known in _waiting if (twins := known()) and twins.steps] + [latest]
        # Taking a step needs room for the twins of its operands, so waiting may use as much.
        room = _MAX_HELD + COUNT * max(_held([twins]) for twins in steps)
        while len(steps) > _MAX_STEPS or _held(steps) > room:
            steps.pop(0).estimate()
        _waiting[:] = map(ref, steps)


def _held(steps: Sequence[Twins]) -> int:
    arrays = [operand.array for twins in steps for operand in twins.operands]
    return sum({id(a if a.base is None else a.base): a.size for a in arrays}.values())


@np.errstate(all="ignore")
def _taken(value: Array, step: Replay, operands: Sequence[Data]) -> Estimate:
    before = [estimate(operand) for operand in operands]
    try:
        twins = step(_seed(value), *operands).reshape(COUNT, *value.shape)
    except (GelfandError, TypeError):  # A twin overflowed, or met a symbolic metric.
        twins = np.full((COUNT, *value.shape), np.nan)
    underflowed = any(past.has_underflowed for past in before) or (
        abs(value).min(initial=1) < TINY and prod(map(_least, operands)) < TINY
    )
    return Estimate(twins, any(past.has_small_input for past in before), bool(underflowed))


def _least(data: Data) -> float:
    """The smallest size of an entry other than zero, up to 1."""
    sizes = abs(floats_of(data))
    return float(np.min(sizes, where=sizes > 0, initial=1))


def estimate(data: Data) -> Estimate:
    """The twins of any entries. Those that came from outside are their own single twin."""
    if data.twins is not None:
        return data.twins.estimate()
    array = floats_of(data)
    if data.error is not None:
        draws = _uniform(array.shape, _seed(array))
        return Estimate(array + PERTURBATION * data.error * draws, False)
    if data.domain.is_exact or not array.ndim:
        return Estimate(array[None], False)
    if "least" not in data.cache:
        data.cache["least"] = _least(data)
    if data.cache["least"] > 2**16 * data.precision:  # too large to be rounding at size 1
        return Estimate(array[None], False)
    return Estimate(array + _negligible(array) * _uniform(array.shape, _seed(array)), True)


def _negligible(array: Array) -> Array:
    """The entries of a map that are as small in their row and in their column as the sine of π is
    in a half turn. No choice of units explains them, so none of their digits is trusted."""
    if array.ndim != 2:
        return np.zeros(())
    sizes = abs(array)
    scale = np.minimum(sizes.max(axis=0), sizes.max(axis=1, keepdims=True))
    # About 2⁻⁵² of the scale, within what a few steps of arithmetic can add or take away.
    is_rounding = (2.0**-70 * scale < sizes) & (sizes < 2.0**-44 * scale)
    return np.where(is_rounding & (scale > 2.0**-20 * sizes.max()), PERTURBATION * array, 0.0)


def perturbed(data: Data, seed: int, precision: float = 0.0) -> Array:
    """Its twins, each entry moved as using it in a step might move it, and then some."""
    twins = estimate(data).twins
    draws = _uniform(twins.shape[1:], _seed(twins, seed))
    moved: Array = twins + twins * draws * (PERTURBATION * max(precision, data.precision))
    return moved


def _seed(array: Array, start: int = 0) -> int:
    """A seed that the entries decide, so that a result is the same whenever it is computed."""
    sample = array if array.size <= _LARGE else array.flat[:: array.size // _LARGE | 1]
    return crc32(sample.tobytes(), start)


@cache
def _table() -> Array:
    return np.random.default_rng(0).uniform(-1, 1, (COUNT, 2 * _PERIOD))


def _uniform(shape: tuple[int, ...], seed: int) -> Array:
    """For each twin, numbers between about −1 and 1 in this shape."""
    table, size, (common, start) = _table(), prod(shape), divmod(seed, _PERIOD)
    own = table[:, start : start + min(size, _PERIOD)]
    draws = own + _COMMON * table[:, common % _PERIOD, None]
    if size > _PERIOD:
        draws = np.tile(draws, size // _PERIOD + 1)[:, :size]
    return np.reshape(draws, (COUNT, *shape))
