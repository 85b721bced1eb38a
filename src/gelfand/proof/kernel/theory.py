"""A theory: the boxes of a statement, and the facts that hold of them.

A `Fact` says that a tensor is zero, or that it is symmetric and positive semidefinite. Each comes
from a hypothesis, from a `Promise` that a written term is defined, or from a definition. Values
are coordinates in reference bases, so "symmetric" and "transpose" need no metric.
"""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from typing import Any, NamedTuple

from gelfand.errors import TooLarge
from gelfand.evaluate.intake import holds
from gelfand.lazy import Expr, sympy
from gelfand.numerics.float64 import nearness
from gelfand.proof.kernel.calculus import Calculus, half
from gelfand.proof.kernel.diagrams import EMPTY
from gelfand.proof.kernel.products import Morphism, monic, tensor_factors
from gelfand.proof.kernel.tensors import MAX_WORK, Box, Polynomial, number
from gelfand.terms.legs import Leg, Legs, Union
from gelfand.terms.nodes import Labels
from gelfand.terms.wiring import span

_MAX_SUMMANDS = 64  # each summand of a leg that is split is a box
_MAX_EXPONENT = 1000  # a power is multiplied out


class Promise(NamedTuple):
    """That a written term is defined. `about` is its node, or a SymPy expression."""

    kind: str
    about: Any


class Fact(NamedTuple):
    """`tensor` is zero or, with `positive`, semidefinite. `source` is a hypothesis or a promise."""

    positive: bool
    tensor: Polynomial
    law: str = ""
    source: int | Promise | None = None


class Theory(Calculus):
    """Boxes and their axioms."""

    def __init__(self, work: int = MAX_WORK) -> None:
        super().__init__(work)
        self.facts: list[Fact] = []
        self.promises: dict[Hashable, Promise] = {}
        self.inverses: dict[Morphism, Polynomial] = {}
        self._known: set[Hashable] = set()
        self._legs: dict[Leg, int] = {}

    def state(
        self,
        t: Polynomial,
        law: str,
        source: int | Promise | None = None,
        *,
        positive: bool = False,
    ) -> None:
        """Add a fact, unless it is there."""
        if t.terms and (positive, t) not in self._known:
            self._known.add((positive, t))
            self.facts.append(Fact(positive, t, law, source))

    def promise(self, kind: str, key: Hashable, about: object) -> Promise:
        """Note that a term is taken to be defined."""
        return self.promises.setdefault((kind, key), Promise(kind, about))

    def leg_numbers(self, legs: Legs) -> Labels:
        """The number of each leg."""
        for leg in legs:
            if leg not in self._legs:
                for summand in leg.summands if isinstance(leg, Union) else ():
                    self.leg_numbers(summand)
                dim = self.scalar(leg.dim)
                if any(labels for d in dim.terms for _, labels in d[0]):
                    raise TypeError("a dimension is a number or a SymPy expression")
                if not isinstance(leg, Union) and not holds(leg.dim, "nonnegative"):
                    self.promise("dimension", leg.dim, leg.dim)
                self._legs[leg] = len(self.legs)
                self.legs.append(leg)
                self.dims.append(dim)
                if isinstance(leg, Union):
                    self.summands(self._legs[leg])
        return tuple([self._legs[leg] for leg in legs])

    def injection(self, leg: int, k: int) -> Polynomial:
        """The map from summand k into a leg. A leg that is no `Union` is a sum of copies of ℝ."""
        whole = self.legs[leg]
        inputs = self.leg_numbers(whole.summands[k]) if isinstance(whole, Union) else ()
        t, _ = self.box((leg, k), Box("injection", (*inputs, leg), len(inputs), k))
        self.injections[self.numbers["injection", (leg, k)]] = k
        return t

    def summands(self, leg: int) -> list[Polynomial] | None:
        """All the injections into a leg, unless there are too many."""
        whole = self.legs[leg]
        count = len(whole.summands) if isinstance(whole, Union) else whole.dim
        if type(count) is not int or count > _MAX_SUMMANDS:
            return None
        return [self.injection(leg, k) for k in range(count)]

    def pinv(self, f: Morphism) -> Polynomial:
        """The Moore–Penrose inverse: the tensor product of those of the factors of f."""
        if f not in self.inverses:
            legs, count = f.of.legs, len(f.of.legs)
            pieces = [
                (self._pinv(part, tuple(legs[k] for k in range(count) if k not in own)), own)
                for part, own in (tensor_factors(self, f) if f.of.terms else [])
            ]
            factors = [(g, _turned(own, f.split)) for g, own in pieces] or [(number(0), ())]
            output = _turned(span(0, count), f.split)
            self.inverses[f] = self.contract(factors, output, dict(enumerate(legs)))
        return self.inverses[f]

    def _pinv(self, f: Morphism, others: Labels) -> Polynomial:
        """That of one factor, with Penrose's four equations. `others` are the remaining legs."""
        c, a = monic(f.of)
        inputs, outputs = a.legs[: f.split], a.legs[f.split :]
        if a == self.identity(inputs):
            return a.times(1 / Fraction(c))
        f = f._replace(of=a)
        mirror = Morphism(self.transpose(a, f.split), len(outputs))
        has_no_metric = f.before is None and f.after is None
        is_known = ("pinv", mirror._replace(of=monic(mirror.of)[1])) in self.numbers
        if has_no_metric and f != mirror and is_known:  # (fᵀ)⁺ = (f⁺)ᵀ
            return self.transpose(self._pinv(mirror, ()), f.split).times(1 / Fraction(c))
        if bool(inputs) != bool(outputs) and has_no_metric:  # u⁺ = uᵀ ⟨u | u⟩⁺
            g = self.then(self.pinv(Morphism(self.square(a, 0, []), 0)), a, 0)
        else:
            g, _ = self.box(f, Box("pinv", outputs + inputs, len(outputs), f))
        ag, ga = self.then(a, g, len(outputs)), self.then(g, a, len(inputs))
        laws = {
            "comp_pinv_comp": self.then(ag, a, len(inputs)) - a,
            "pinv_comp_pinv": self.then(ga, g, len(outputs)) - g,
            "comp_pinv_eq_projection": self.asymmetry(self._lowered(ga, f.after)),
            "pinv_comp_eq_projection": self.asymmetry(self._lowered(ag, f.before)),
        }
        # A factor of a metric need be definite only when the other factors are not empty.
        guard = self.size(() if has_no_metric else others)
        for law, t in laws.items():
            self.state(self.then(guard, t, 0), law)
        if f == mirror:
            self.state(self.asymmetry(g), "pinv_adjoint")
        return g.times(1 / Fraction(c))

    def _lowered(self, t: Polynomial, metric: Polynomial | None) -> Polynomial:
        """The bilinear form of a map. It is symmetric when the map is self-adjoint."""
        return self.then(t, metric, half(t)) if metric else t

    def state_root(self, of: Polynomial, metric: Polynomial | None, promise: Promise) -> Polynomial:
        """The positive root of a map that is promised to be semidefinite."""
        count = half(of)
        r, _ = self.box((of, metric), Box("root", of.legs, count, (of, metric)))
        self.state(self.then(r, r, count) - of, "sqrt_comp_sqrt", promise)
        for t, law in ((r, "sqrt_semidefinite"), (of, "semidefinite")):
            self.state(self._lowered(t, metric), law, promise, positive=True)
        return r

    def _state_nonzero(self, s: Polynomial, source: Promise | None) -> Polynomial:
        inverse = self.pinv(Morphism(s, 0))
        self.state(self.then(s, inverse, 0) - number(1), "inverse_comp_self", source)
        return inverse

    def unknown(self, x: float) -> Polynomial:
        """The number that a float stands for. Floats of one size stand for one."""
        if not x:
            return number(0)
        return self.box(abs(x), Box("float", (), 0, abs(x)))[0].times(1 if x > 0 else -1)

    def _near(self, x: float) -> Polynomial:
        """The same, with the facts that it is near x."""
        size, centre, radius = self.unknown(abs(x)), Fraction(abs(x)), Fraction(nearness(x))
        self.state(number(centre + radius) - size, "near", positive=True)
        self.state(size - number(centre - radius), "near", positive=True)
        if centre > radius:
            self.state(size, "near", positive=True)
            self._state_nonzero(size, None)
        return self.unknown(x)

    def scalar(self, x: float | Fraction | Expr) -> Polynomial:
        """A real number or SymPy expression, as a polynomial in its irreducible parts."""
        if isinstance(x, float):
            return self._near(x)
        if isinstance(x, int | Fraction):
            return number(Fraction(x)) + number(0)
        if not isinstance(x, sympy.Basic):
            return self.scalar(Fraction(int(x.numerator), int(x.denominator)))
        if x.is_Rational or x.is_Float:
            return self.scalar(Fraction(x.p, x.q) if x.is_Rational else float(x))
        if x.is_Add:
            return sum(map(self.scalar, x.args), number(0))
        if x.is_Mul:
            return self.contract([(self.scalar(factor), ()) for factor in x.args], ())
        if x.is_Pow and x.exp.is_Rational and x.exp.q <= 2:
            if abs(x.exp.p) > _MAX_EXPONENT:
                raise TooLarge(f"exponents are limited to {_MAX_EXPONENT:,}")
            base = self.scalar(x.base)
            if x.exp.q == 2:
                base = self.state_root(base, None, self.promise("nonnegative", base, x.base))
            if x.exp.p < 0:
                base = self._state_nonzero(base, self.promise("nonzero", x.base, x.base))
            return self.contract([(base, ())] * abs(x.exp.p), ())
        atom, new = self.box(x, Box("scalar", (), 0, x))
        if new:
            self._describe_scalar(x, atom)
        return atom

    def _describe_scalar(self, x: Expr, atom: Polynomial) -> None:
        """What holds of an expression for all values. log(t) is not even real for all."""
        if not holds(x, "real"):
            self.promise("real", x, x)

        def is_(fact: str) -> bool:
            # SymPy's opinion proves nothing, but stored certificates number just these facts.
            return bool(getattr(x, f"is_{fact}") and holds(x, fact))

        if is_("nonnegative") or is_("nonpositive"):
            self.state(atom.times(1 if is_("nonnegative") else -1), "sign", positive=True)
        if is_("nonzero"):
            self._state_nonzero(atom, None)
        if is_("positive") and is_("integer"):
            self.state(atom - number(1), "sign", positive=True)


def _turned(positions: Labels, split: int) -> Labels:
    """The outputs among the positions, then the inputs."""
    return (*(k for k in positions if k >= split), *(k for k in positions if k < split))


def is_number(t: Polynomial) -> bool:
    """Whether a scalar is a rational number."""
    return all(diagram == EMPTY for diagram in t.terms)
