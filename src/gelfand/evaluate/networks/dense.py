"""Arithmetic on labelled arrays, written once for every domain."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from fractions import Fraction
from math import prod
from typing import TypeAlias

import numpy as np

from gelfand.evaluate.accuracy.rounding import with_twins
from gelfand.evaluate.accuracy.twins import COUNT, Twins, estimate, perturbed
from gelfand.evaluate.data import computed, entries_in, view
from gelfand.numerics.domains import FLOATS, RATIONALS, Domain, join, require_room, zeros
from gelfand.numerics.float64 import in_range
from gelfand.numerics.protocol import Array
from gelfand.terms.legs import Legs, shape
from gelfand.terms.nodes import Data, Labels

Piece: TypeAlias = tuple[Data, Labels]


def _einsum(array: Array, labels: Labels, output: Labels) -> Array:
    if labels == output:
        return array
    small = {label: i for i, label in enumerate(dict.fromkeys(labels))}
    result = np.einsum(array, [small[i] for i in labels], [small[i] for i in output])
    return np.asarray(result, dtype=array.dtype)


def narrow(piece: Piece, keep: Collection[int]) -> Piece:
    """Take the diagonal along a repeated label, and sum along each label that is not kept."""
    return select(piece, tuple(i for i in dict.fromkeys(piece[1]) if i in keep))


def select(piece: Piece, output: Labels) -> Piece:
    """The piece with just these labels, in this order."""
    data, labels = piece
    if labels == output:
        return piece
    array = _einsum(data.array, labels, output)
    legs = tuple([data.legs[labels.index(i)] for i in output])
    if len(output) == len(labels):
        return view(data, array, legs), output
    if not data.array.size:  # NumPy's empty sum is a Python int
        array = zeros(shape(legs), data.domain)
    return computed(array, legs, data.domain, [data]), output


def product(f: Data, g: Data) -> Data:
    """f ; g with its twins, for a scalar f, or for vectors and matrices that meet along one leg."""
    legs = f.legs[:-1] + g.legs[1:] if f.legs else g.legs
    if f.domain is g.domain is FLOATS and not (f.conditions or g.conditions):
        # The same as below, but quicker for 3 × 3 maps, where even a call of `max` shows.
        array = in_range(np.matmul if f.legs else np.multiply, f.array, g.array)
        precision = f.precision if f.precision > g.precision else g.precision
        twins = Twins(array, _twins_of_product, (f, g))
        return Data(array, legs, FLOATS, f.conditions, precision, None, twins)
    domain = join(f.domain, g.domain)
    a, b = entries_in(domain, f), entries_in(domain, g)
    if f.legs:
        array = domain.matmul(np.atleast_2d(a), b if b.ndim == 2 else b[:, None])
    else:
        array = domain.compute(np.multiply, a, b)
    return with_twins(computed(array, legs, domain, (f, g)), _twins_of_product, (f, g))


def _twins_of_product(seed: int, f: Data, g: Data) -> Array:
    if not f.legs:
        return np.asarray(perturbed(f, seed)[:, None] * perturbed(g, seed + 1).reshape(COUNT, -1))
    # Perturbing the smaller factor moves every product of two entries.
    precision = max(f.precision, g.precision)
    if f.array.size <= g.array.size:
        A, B = perturbed(f, seed, precision), estimate(g).twins
    else:
        A, B = estimate(f).twins, perturbed(g, seed, precision)
    return np.asarray((A if A.ndim == 3 else A[:, None]) @ (B if B.ndim == 3 else B[:, :, None]))


def _by_memory(data: Data, labels: Labels) -> Labels:
    """The labels in the order of the array's memory, so that merging axes copies nothing."""
    strides = dict(zip(labels, data.array.strides, strict=True))
    return tuple(sorted(labels, key=lambda i: -abs(strides[i])))


def contract(first: Piece, second: Piece, keep: Collection[int]) -> Piece:
    """The product of two pieces, summed over the labels that are not kept."""
    a, left = narrow(first, {*keep, *second[1]})
    b, right = narrow(second, {*keep, *left})
    domain = join(a.domain, b.domain)
    leg = dict(zip(left + right, a.legs + b.legs, strict=True))
    larger = _by_memory(a, left) if a.array.size >= b.array.size else _by_memory(b, right)
    summed = tuple(i for i in larger if i not in keep)
    batch = tuple(i for i in larger if i in keep and i in left and i in right)
    rows = tuple(i for i in _by_memory(a, left) if i not in right)
    columns = tuple(i for i in _by_memory(b, right) if i not in left)
    labels = batch + rows + columns
    legs = tuple([leg[i] for i in labels])
    require_room(shape(legs), domain, max(a.array.size, b.array.size))

    def grouped(data: Data, own: Labels, *groups: Labels) -> Array:
        array = _einsum(entries_in(domain, data), own, sum(groups, ()))
        return array.reshape([prod([leg[i].dim for i in group]) for group in groups])

    A, B = grouped(a, left, batch, rows, summed), grouped(b, right, batch, summed, columns)
    if not A.shape[2]:
        result = zeros(shape(legs), domain)
    elif not summed:
        result = domain.compute(np.multiply, A, B)
    elif not batch:
        result = domain.matmul(A[0], B[0])
    else:
        result = domain.compute(np.einsum, "bik,bkj->bij", A, B)
    return computed(result, legs, domain, [a, b]), labels


def spread(piece: Piece, output: Labels, wires: Legs) -> Data:
    """The tensor with the legs `output`: diagonal along a label that repeats there, and constant
    along one that the piece lacks."""
    distinct = tuple(dict.fromkeys(output))
    data, labels = select(piece, tuple(i for i in distinct if i in piece[1]))
    if labels == output:
        return data
    legs = tuple([wires[i] for i in output])
    array = zeros(shape(legs), data.domain)
    stretched = data.array.reshape([wires[i].dim if i in labels else 1 for i in distinct])
    _einsum(array, output, distinct)[...] = stretched
    return Data(array, legs, data.domain, data.conditions, data.precision)


def combine(terms: Sequence[tuple[Fraction | int, Data]], legs: Legs) -> Data:
    """Σ cᵢ tᵢ."""
    if not terms:
        return Data(zeros(shape(legs), RATIONALS), legs, RATIONALS)
    domain = join(RATIONALS, *(data.domain for _, data in terms))
    total = domain.compute(_total, terms, domain)
    return computed(total, legs, domain, [data for _, data in terms])


def _total(terms: Sequence[tuple[Fraction | int, Data]], domain: Domain) -> Array | None:
    total: Array | None = None
    for c, data in terms:
        array = entries_in(domain, data)
        if total is not None and c in (1, -1):
            total = total + array if c == 1 else total - array
            continue
        if c != 1:
            array = _scaled(array, Fraction(c), domain)
        total = array if total is None else total + array
    return total


def _scaled(array: Array, c: Fraction, domain: Domain) -> Array:
    # Dividing rounds once, where multiplying by the reciprocal would round twice.
    divides = c.numerator == 1
    number = domain.convert(np.array([c.denominator if divides else c], dtype=object))
    return array / number if divides else array * number


def assembled(blocks: Sequence[tuple[slice, Data]], axis: int, legs: Legs) -> Data:
    """The tensor that holds each block in its slice of one axis, and is zero elsewhere."""
    domain = join(RATIONALS, *(data.domain for _, data in blocks))
    array = zeros(shape(legs), domain)
    for place, data in blocks:
        target = array[(slice(None),) * axis + (place,)]
        target[...] = entries_in(domain, data).reshape(target.shape)
    return computed(array, legs, domain, [data for _, data in blocks])
