"""What a domain computes, wrapped as `Data`."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from gelfand.numerics.domains import FLOATS, RATIONALS, Domain
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array, Conditions
from gelfand.terms.legs import Legs, shape
from gelfand.terms.nodes import Data, Term, children
from gelfand.walk import postorder

_NONE = Conditions()


def entries_in(domain: Domain, data: Data) -> Array:
    """The entries of `data`, converted to a domain."""
    return data.array if data.domain is domain else domain.convert(data.array)


def computed(array: ArrayLike, legs: Legs, domain: Domain, sources: Sequence[Data] = ()) -> Data:
    """What a domain computed from `sources`, with their conditions and precision."""
    array = np.asarray(array, dtype=domain.dtype)
    if domain is RATIONALS and any(source.domain is FLOATS for source in sources):
        domain, array = FLOATS, FLOATS.convert(array)
    array, domain = domain.stored(array)
    conditions, precision = _NONE, EPSILON
    for source in sources:
        if source.conditions or source.precision > EPSILON:
            conditions, precision = conditions | source.conditions, max(precision, source.precision)
    if symbolic := [source for source in sources if source.domain.has_symbols]:
        # A pole or a root that has cancelled is no longer to be seen in the entries.
        needed = _NONE.union(*(s.domain.defined_provided(s.array) for s in symbolic))
        conditions |= needed and needed - domain.defined_provided(array)
    return Data(array.reshape(shape(legs)), legs, domain, conditions, precision)


def view(data: Data, array: Array, legs: Legs) -> Data:
    """Some of the same entries, arranged otherwise. It shares what was cached about them."""
    result = Data(array, legs, data.domain, data.conditions, data.precision)
    object.__setattr__(result, "cache", data.cache)
    return result


def traits(
    domain: Domain,
    conditions: Conditions = _NONE,
    precision: float = EPSILON,
    error: float | None = None,
) -> Data:
    """Data with no entries, from which results inherit the rest."""
    return Data(np.empty(0), (), domain, conditions, precision, error)


def like(data: Data, array: Array, legs: Legs) -> Data:
    """Entries with the domain, conditions and precision of `data`, and its error if it has one for
    all entries. Twins do not come along; see `rounding.rearranged`."""
    error = None if isinstance(data.error, np.ndarray) and data.error.ndim else data.error
    array = array.reshape(shape(legs))
    return Data(array, legs, data.domain, data.conditions, data.precision, error)


def as_matrix(array: Array, split: int) -> Array:
    """The matrix of a map: one row per output coordinate."""
    return array.reshape(prod(array.shape[:split]), prod(array.shape[split:])).T


def floats_of(data: Data) -> Array:
    """The entries as floats. Expressions are followed at one point, which their symbols decide."""
    return data.domain.approximate(data.array)


def leaves(term: Term) -> list[Data]:
    """The data in a term, each once."""
    return [node for node in postorder(term, children) if isinstance(node, Data)]


def held(term: Term) -> int:
    """How many entries it stores."""
    return sum(data.array.size for data in leaves(term))
