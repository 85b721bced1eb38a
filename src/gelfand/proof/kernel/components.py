"""Equality in components: the identity of a direct sum is Σ ιₖ ιₖᵀ, and data are their entries.

A leg of a known small dimension is a direct sum of copies of ℝ. Once every such wire has been
resolved, equal tensors have equal diagrams.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from copy import copy

import numpy as np

from gelfand.errors import Undecided
from gelfand.lazy import Expr, sympy
from gelfand.numerics.symbols import witness
from gelfand.proof.kernel.diagrams import Diagram, canonical
from gelfand.proof.kernel.tensors import Labelled, Polynomial, Rational, combination
from gelfand.proof.kernel.theory import Theory
from gelfand.terms.legs import Union, shape
from gelfand.terms.nodes import Labels
from gelfand.terms.wiring import span

_MAX_OPERATIONS, _MAX_INTEGER = 60, 12  # SymPy's time is not counted, so it gets small sums only


class Expansion:
    """Expands tensors along the chosen legs. The theory gets no new box or fact."""

    def __init__(self, theory: Theory, legs: Collection[int], work: int) -> None:
        self._theory = own = copy(theory)
        own.boxes, own.numbers = list(own.boxes), dict(own.numbers)
        own.injections, own.work = dict(own.injections), work
        self._legs, self._work = legs, work
        self._resolutions: dict[int, Polynomial] = {}
        self._boxes: dict[int, Polynomial] = {}

    @property
    def spent(self) -> int:
        """The work done so far."""
        return self._work - self._theory.work

    def _resolution(self, leg: int) -> Polynomial:
        """The identity of a leg, as a sum over its summands."""
        theory = self._theory
        if leg not in self._resolutions:
            found = theory.identity((leg,))
            if leg in self._legs and (injections := theory.summands(leg)) is not None:
                parts = [
                    (1, theory.square(theory.transpose(self._resolved(t), len(t.legs) - 1), 1, []))
                    for t in injections
                ]
                found = combination(parts, (leg, leg))
            self._resolutions[leg] = found
        return self._resolutions[leg]

    def _resolved(self, t: Polynomial, count: int | None = None) -> Polynomial:
        """t with a resolution on each of its first `count` legs: by default, all but the last."""
        legs = t.legs[:-1] if count is None else t.legs[:count]
        return self._theory.weigh(t, 0, [self._resolution(leg) for leg in legs])

    def _unit(self, leg: int, i: int) -> Polynomial:
        """Basis vector i of a leg."""
        theory, whole = self._theory, self._theory.legs[leg]
        if not isinstance(whole, Union):
            return theory.injection(leg, i)
        k = max(k for k, start in enumerate(whole.offsets[:-1]) if start <= i)
        injection = theory.injection(leg, k)
        inner = np.unravel_index(i - whole.offsets[k], shape(whole.summands[k]))
        return theory.then(self._point(injection.legs[:-1], inner), injection, len(inner))

    def _point(self, legs: Labels, index: Sequence[int | np.intp]) -> Polynomial:
        units = [(self._unit(leg, int(index[k])), (k,)) for k, leg in enumerate(legs)]
        return self._theory.contract(units, span(0, len(legs)))

    def _box(self, number: int) -> Polynomial:
        theory, box = self._theory, self._theory.boxes[number]
        if number not in self._boxes:
            t = theory.tensor_of(number)
            if box.kind == "data" and box.about[1] is not None:
                entries = [(i, x) for i, x in np.ndenumerate(box.about[1]) if x.terms]
                points = [(1, theory.then(x, self._point(box.legs, i), 0)) for i, x in entries]
                t = combination(points, box.legs)
            elif box.kind != "injection":
                t = self._resolved(t, len(box.legs))
            self._boxes[number] = t
        return self._boxes[number]

    def expand(self, t: Polynomial) -> Polynomial:
        """The same tensor, written in components."""
        parts = []
        for (factors, output), c in t.terms.items():
            expanded: list[Labelled] = [(self._box(box), labels) for box, labels in factors]
            wires = dict(zip(output, t.legs, strict=True))
            parts.append((c, self._theory.contract(expanded, output, wires)))
        return self._resolved(combination(parts, t.legs), len(t.legs))

    def vanishes(self, t: Polynomial) -> bool:
        """Whether every component is zero. SymPy simplifies coefficients such as sin² + cos²."""
        groups: dict[Diagram, list[tuple[Rational, list[Expr]]]] = {}
        for (factors, output), c in self.expand(t).terms.items():
            boxes = self._theory.boxes
            scalars = [boxes[b].about for b, _ in factors if boxes[b].kind == "scalar"]
            rest = [(b, labels) for b, labels in factors if boxes[b].kind != "scalar"]
            groups.setdefault(canonical(rest, output), []).append((c, scalars))
        return all(_cancels(group) for group in groups.values())


def _cancels(terms: list[tuple[Rational, list[Expr]]]) -> bool:
    if len(terms) < 2 or all(x.is_Symbol for _, atoms in terms for x in atoms):
        return False
    total = sympy.Add(*(sympy.Mul(sympy.Rational(c), *atoms) for c, atoms in terms))
    is_small = all(abs(x) <= _MAX_INTEGER for x in total.atoms(sympy.Integer))
    with suppress(Undecided):
        return is_small and sympy.count_ops(total) <= _MAX_OPERATIONS and witness.is_zero(total)
    return False
