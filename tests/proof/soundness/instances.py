"""Instances that satisfy a claim's hypotheses: special values are drawn, and then repaired."""

from contextlib import suppress
from fractions import Fraction

import numpy as np
from proof.soundness import matrices as mx
from proof.soundness import reals
from proof.soundness.oracle import Instance, column
from proof.soundness.spaces import SIZE_NAMES, atoms
from proof.soundness.syntax import entries, nodes, parameters

SPECIAL = [0, 0, 0, 1, 1, 1, -1, -1, -1, 2, -2, 3, Fraction(1, 2), Fraction(-1, 3)]
LARGEST = 150  # entries of the largest map at an instance


def readings(claim):
    """The ways in which its floats must be read. The rank rule goes by the decimals."""
    numbers = [x for t in nodes(*claim.statements) for x in entries(t)]
    if not any(isinstance(x, float) for x in numbers):
        return [reals.as_typed]
    ranks = [t for t in nodes(*claim.statements) if t.op == "rank"]
    if not any(all(part.op != "symbol" for part in nodes(t)) for t in ranks):
        return [reals.as_typed, reals.as_stored]
    # To any numerical rank, 1e22 + 1 − 1e22 is zero: no float holds the 1.
    sizes = [abs(x) for t in nodes(*ranks) for x in entries(t) if isinstance(x, int | float) and x]
    return [reals.as_typed] if not sizes or max(sizes) < 1e15 * min(sizes) else []


def allows(parameter, x):
    """Whether a value agrees with what a SymPy symbol was declared to be."""
    sign = reals.sign(x)
    return not (
        (parameter.is_positive and sign <= 0)
        or (parameter.is_nonnegative and sign < 0)
        or (parameter.is_nonzero and sign == 0)
        or (parameter.is_integer and x != int(x))
    )


def sizes(claim):
    """The abstract spaces and exponents in a claim."""
    types = [S for t in nodes(*claim.statements) for S in [t.type, *(t.spaces or {}).values()]]
    return [atom for atom in SIZE_NAMES if any(atom in atoms(S) for S in set(types))]


def unknowns(*terms):
    """The symbols and the SymPy symbols in some terms, by name."""
    symbols = {t.data: t for t in nodes(*terms) if t.op == "symbol"}
    return {**{p.name: p for p in parameters(*terms)}, **symbols}


def special_matrix(rows, columns, pick):
    """Small integers, and often a singular, symmetric, idempotent or nilpotent matrix."""

    def any_matrix(r, c, values=(-2, -1, 0, 0, 1, 1, 2, 3)):
        return mx.array(pick.choices(values, k=r * c), r, c)

    F, inner = any_matrix(rows, columns), pick.randint(1, max(1, rows - 1))
    thin, unit = any_matrix(rows, inner), np.eye(rows, columns, dtype=object)
    kinds = [
        lambda: F,
        lambda: F,
        lambda: unit * pick.choice(SPECIAL),
        lambda: unit * any_matrix(1, columns, (0, 1, 1, -1)),
        lambda: thin @ any_matrix(inner, columns),
    ]
    if rows == columns > 1:
        kinds += [
            lambda: F + F.T,
            lambda: F @ F.T + unit,
            lambda: thin @ thin.T,
            lambda: mx.projection(thin, unit),
            lambda: mx.projection(thin, F @ F.T + unit),
            lambda: F * np.tri(rows, k=-1, dtype=int).astype(object),
            lambda: unit[pick.sample(range(rows), rows)] * any_matrix(1, rows, (1, -1)),
        ]
    return pick.choice(kinds)()


class Sampler:
    """A source of instances of one claim, in which some values may be fixed."""

    def __init__(self, claim, pick, fixed=None):
        self.claim, self.pick, self.fixed = claim, pick, fixed or {}
        self.sizes = [SIZE_NAMES[S] for S in sizes(claim) if SIZE_NAMES[S] not in self.fixed]
        self.free = {k: x for k, x in unknowns(*claim.statements).items() if k not in self.fixed}
        self.within = {s: [k for k in unknowns(s) if k in self.free] for s in claim.statements}
        types = {t.type for t in nodes(*claim.statements)}
        self.maps = [S for S in types if S.name == "Hom"]

    def instances(self, reading, attempts, dimensions=(0, 1, 1, 2, 2, 2, 3)):
        """Instances at which every term is defined and every hypothesis is true."""
        for _ in range(attempts if self.sizes or self.free else 1):
            at = self._drawn(reading, dimensions)
            for _ in range(6):
                broken = next((s for s in self.claim.given if not at.truth(s)), None)
                if not broken and at.truth(self.claim.conclusion) is not None:
                    yield at
                    break
                broken = broken or self.claim.conclusion
                if not self.within[broken]:
                    break
                at = self._repaired(at, broken, self.pick.choice(self.within[broken]))

    def _drawn(self, reading, dimensions):
        at = Instance({k: self.pick.choice(dimensions) for k in self.sizes} | self.fixed, reading)
        for name in self.pick.choices(self.sizes, k=8) if self.sizes else ():
            if any(at.dim(S) > LARGEST for S in self.maps):
                at.values[name] = min(at.values[name], max(1, at.values[name] - 1))
        for name in self.free:
            at.values[name] = self._value(name, at)
        return at

    def _value(self, name, at):
        unknown = self.free[name]
        if not hasattr(unknown, "op"):
            return self.pick.choice([x for x in SPECIAL if allows(unknown, x)])
        return special_matrix(*at.shape(unknown.type), self.pick)

    def _repaired(self, at, statement, name):
        value = None
        if statement.op == "Eq" and self.pick.random() < 0.75:
            with suppress(reals.Undefined):
                value = self._solution(at, statement, name)
        value = self._value(name, at) if value is None else value
        return Instance({**at.values, name: value}, at.reading)

    def _solution(self, at, equation, name):
        """A value for one unknown that solves the equation, if that is affine in it."""
        old = at.values[name]
        is_array = isinstance(old, np.ndarray)
        count = np.size(old)

        def shaped(x):
            return x.reshape(old.shape) if is_array else x.item()

        def gap(x):
            there = Instance({**at.values, name: shaped(x)}, at.reading)
            return column(mx.minus(*map(there, equation.args)))

        constant = gap(mx.zeros(count, 1))
        slopes = [mx.minus(gap(e), constant) for e in mx.eye(count)]
        solutions = mx.kernel(np.hstack([*slopes, constant]))
        weights = self.pick.choices([1, 1, -1, 2, 0], k=solutions.shape[1])
        found = solutions @ mx.array([*weights[1:], 1][: len(weights)], len(weights), 1)
        value = shaped(found[:-1] * reals.reciprocal(found[-1, 0]))
        return value if is_array or allows(self.free[name], value) else None
