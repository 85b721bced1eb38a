"""Terms as tensors, and a statement as a `Problem`: facts to start from and goals to reach.

Networks, sums and blocks are multiplied out. Every other node becomes a box, whose axioms are
stated when it is first met. Equal arguments give the same box, however they were written.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple, assert_never

import numpy as np

from gelfand.errors import InvalidData, TooLarge
from gelfand.evaluate import inverses
from gelfand.evaluate.data import as_matrix
from gelfand.evaluate.primitives import Definite, Inverse, Projector, Root, Solver
from gelfand.evaluate.simplification import realize
from gelfand.numerics.domains import EXPRESSIONS, RATIONALS
from gelfand.proof.kernel.calculus import half
from gelfand.proof.kernel.data import (
    MAX_ROWS,
    evaluated,
    is_approximate,
    is_injective,
    is_semidefinite,
    is_symmetric,
)
from gelfand.proof.kernel.products import Morphism
from gelfand.proof.kernel.tensors import MAX_WORK, Box, Polynomial, combination, number
from gelfand.proof.kernel.theory import Fact, Theory
from gelfand.terms import nodes, wiring
from gelfand.terms.legs import Union, size
from gelfand.terms.nodes import Labels, Term
from gelfand.walk import postorder

_MAX_ENTRIES = 256  # larger data are a box without entries: each entry would be a term
_MAX_EXPANSION = 3000  # beyond this many terms, the sums in a product are named instead


class Condition(NamedTuple):
    """left = right or, with `positive`, left ≥ right as symmetric matrices."""

    positive: bool
    left: Term
    right: Term


class Problem(Theory):
    """Claims to be derived from hypotheses, each of which is some conditions.

    Nothing is known of the `arbitrary` data, whatever their entries say.
    """

    def __init__(
        self,
        claims: Sequence[Condition],
        given: Sequence[Sequence[Condition]] = (),
        hints: Sequence[Term] = (),
        work: int = MAX_WORK,
        arbitrary: Collection[nodes.Data] = (),
    ) -> None:
        super().__init__(work)
        self._arbitrary = set[Term](arbitrary)
        self.values: dict[Term, Polynomial] = {}
        self.sums: dict[Polynomial, int] = {}  # the sums that were written, as hints to the search
        self._flat: dict[Term, nodes.Network] = {}
        for k, conditions in enumerate(given):
            for c in conditions:
                self.state(self._difference(c), "given", k, positive=c.positive)
                if self._evaluated(c) is False:
                    self.state(number(1), "given", k)
        self.goals = [Fact(c.positive, self._difference(c)) for c in claims]
        self.sides = [(self.value(c.left), self.value(c.right)) for c in claims]
        promised = len(self.promises)
        for hint in hints:
            self.value(hint)
        if len(self.promises) > promised:
            raise InvalidData(
                "a hint has an inverse, root, metric or space that the statement does not have, "
                "so it would assume more. Write pinv in the hint, or add to `given`."
            )

    def _difference(self, c: Condition) -> Polynomial:
        """left − right, or zero for a condition on data that is seen to hold."""
        t = self.value(c.left) - self.value(c.right)
        return t.times(0) if t.terms and self._evaluated(c) else t

    def _evaluated(self, c: Condition) -> bool | None:
        return evaluated(*c) if self._arbitrary.isdisjoint((c.left, c.right)) else None

    def value(self, term: Term) -> Polynomial:
        """A term as a tensor."""
        for node in postorder(term, self._children):
            if node not in self.values:
                self.values[node] = self._translate(node)
        return self.values[term]

    def _children(self, term: Term) -> list[Term]:
        if term in self.values or _is_computed(term):
            return []
        if isinstance(term, nodes.Network):
            if term not in self._flat:
                self._flat[term] = wiring.flatten(term)
                self.spend(len(self._flat[term].wires))
            term = self._flat[term]
        return nodes.children(term)

    def _optional(self, term: Term | None) -> Polynomial | None:
        return None if term is None else self.values[term]

    def _translate(self, term: Term) -> Polynomial:
        legs, values = self.leg_numbers(term.legs), self.values
        if _is_computed(term):
            return self._data(realize(term))
        match term:
            case nodes.Symbol():
                inputs = len(getattr(getattr(term.sort, "domain", None), "legs", ()))
                box = Box("symbol", legs, inputs, term)
                return self.box((term.name, legs, term.sort), box)[0]
            case nodes.Data():
                return self._data(term)
            case nodes.Network():
                return self._network(self._flat[term])
            case nodes.Sum():
                self.spend(sum(len(values[t].terms) for _, t in term.terms) // 8)
                total = combination([(c, values[t]) for c, t in term.terms], legs)
                self.sums.setdefault(total, len(self.sums))
                return total
            case nodes.Blocks():
                self.summands(legs[0])
                parts = [(1, self._block(legs[0], k, values[t])) for k, t in term.parts]
                return combination(parts, legs)
            case Inverse():
                return self._inverse(term)
            case Solver():
                return self._solver(term, legs)
            case Projector():
                f = Morphism(values[term.of], term.split, None, self._optional(term.metric))
                onto = self.then(self.pinv(f), f.of, f.split)
                return self.identity(legs[: len(legs) // 2]) - onto if term.complement else onto
            case Root():
                of, metric = values[term.of], self._optional(term.metric)
                return self.state_root(of, metric, self.promise("root", (of, metric), term))
            case Definite():
                return self._definite(term)
            case nodes.Primitive():
                # With no axioms it is still a function of its operands, defined for all of them.
                function: type = type(term)
                operands = tuple(values[operand] for operand in term.operands)
                box = Box("primitive", legs, len(legs) // 2, (term.id, operands))
                return self.box((function, term.options, operands), box)[0]
            case _:
                assert_never(term)

    def _block(self, leg: int, k: int, part: Polynomial) -> Polynomial:
        whole, injection = self.legs[leg], self.injection(leg, k)
        if not isinstance(whole, Union) and type(whole.dim) is not int:
            promise = self.promise("entry", (leg, k), whole.dim - k)
            self.state(self.dims[leg] - number(k + 1), "definition", promise, positive=True)
        count = len(injection.legs) - 1
        return self.then(self.transpose(injection, count), part, count)

    def _network(self, net: nodes.Network) -> Polynomial:
        wires = dict(enumerate(self.leg_numbers(net.wires)))
        factors = [(self.values[t], labels) for t, labels in net.factors]
        try:
            return self.contract(factors, net.output, wires, _MAX_EXPANSION)
        except TooLarge:
            return self.contract([(self._named(t), own) for t, own in factors], net.output, wires)

    def _named(self, t: Polynomial) -> Polynomial:
        if len(t.terms) < 2:
            return t
        name, _ = self.box(t, Box("sum", t.legs, len(t.legs) // 2, t))
        self.state(name - t, "definition")
        return name

    def _inverse(self, term: Inverse) -> Polynomial:
        """A pseudo-inverse, or one promised to invert between the images of two idempotents."""
        f, split = self.values[term.of], term.split
        if term.units is None:
            metrics = map(self._optional, (term.domain_metric, term.codomain_metric))
            return self.pinv(Morphism(f, split, *metrics))
        before, after = (self.values[unit] for unit in term.units)
        count = len(f.legs) - split
        promise = self.promise("invertible", (f, before, after), term)
        if (before, after) == (self.identity(f.legs[:split]), self.identity(f.legs[split:])):
            g = self.pinv(Morphism(f, split))
        else:
            legs = f.legs[split:] + f.legs[:split]
            g, _ = self.box((f, before, after), Box("inverse", legs, count, Morphism(f, split)))
            self.state(self.then(after, g, count) - g, "inverse_comp_self", promise)
            self.state(self.then(g, before, split) - g, "inverse_comp_self", promise)
        self.state(self.then(f, g, count) - before, "inverse_comp_self", promise)
        self.state(self.then(g, f, split) - after, "inverse_comp_self", promise)
        return g

    def _solver(self, term: Solver, legs: Labels) -> Polynomial:
        f = Morphism(self.values[term.of], term.split, None, self._optional(term.metric))
        count = len(legs) - f.split
        g, _ = self.box(f, Box("inverse", legs, count, f))
        onto = self.then(self.pinv(f), f.of, f.split)
        self.state(self.then(g, f.of, f.split) - onto, "least_squares")
        return g

    def _definite(self, term: Definite) -> Polynomial:
        """The form is definite on the image of u, so u ; form ; uᵀ has the same kernel as u."""
        form, unit = self.values[term.of], self.values[term.unit]
        count = half(form)
        promise = self.promise("metric", (form, unit), term)
        inside = self.square(unit, count, [form])
        self.state(inside, "metric_definite", promise, positive=True)
        onto = self.then(inside, self.pinv(Morphism(inside, count)), count)
        self.state(self.then(onto, unit, count) - unit, "metric_definite", promise)
        return form

    def _data(self, data: nodes.Data) -> Polynomial:
        legs, array, count = self.leg_numbers(data.legs), data.array, len(data.legs) // 2
        for condition in sorted(data.conditions, key=str):
            s = self.scalar(condition)
            self._state_nonzero(s, self.promise("nonzero", condition, condition))
        if data in self._arbitrary:
            return self.box(data, Box("data", legs, count, (data, None)))[0]
        if not legs:
            return self.scalar(array.item())
        if array.size > _MAX_ENTRIES:
            content = array.tobytes() if is_approximate(data) else tuple(array.flat)
            t, new = self.box((legs, content), Box("data", legs, count, (data, None)))
            if new:
                self._describe(data, t)
            return t
        # The bounds on each float of a matrix would swamp the search. `_describe` sums them up.
        entry = self.unknown if is_approximate(data) else self.scalar
        entries = np.fromiter(map(entry, array.ravel().tolist()), object).reshape(array.shape)
        if not any(entry.terms for entry in entries.flat):
            return Polynomial(legs, {})
        for leg in legs:
            self.summands(leg)
        if legs[:count] == legs[count:]:  # A multiple of the identity needs no box.
            matrix = entries.reshape(size(data.legs[:count]), -1)
            multiple = matrix[0, 0]
            if all(x == multiple.times(int(i == j)) for (i, j), x in np.ndenumerate(matrix)):
                return self.then(self.scalar(array.flat[0]), self.identity(legs[:count]), 0)
        t, new = self.box((legs, tuple(entries.flat)), Box("data", legs, count, (data, entries)))
        if new and (count or is_approximate(data)):
            self._describe(data, t)
        return t

    def _describe(self, data: nodes.Data, t: Polynomial) -> None:
        """What computing shows of a map: symmetry, sign and inverse."""
        count = len(t.legs) // 2
        if size(data.legs) > MAX_ROWS**2:
            return
        if is_approximate(data):
            self._describe_floats(data, t)
        if t.legs[:count] != t.legs[count:]:
            return
        if is_semidefinite(data):
            self.state(t, "computation", positive=True)
        elif is_symmetric(data):
            self.state(self.asymmetry(t), "computation")
        if data.domain is RATIONALS:
            found = inverses.rank(data, count)
            if found and found[0] == size(data.legs[:count]):
                inverse = self._data(realize(inverses.pseudo_inverse(data, count)))
                for a, b in ((t, inverse), (inverse, t)):
                    gap = self.then(a, b, count) - self.identity(t.legs[:count])
                    self.state(gap, "computation")

    def _describe_floats(self, data: nodes.Data, t: Polynomial) -> None:
        """A map that is injective wherever its entries lie has its pseudo-inverse as a left
        inverse. One whose transpose is has it as a right inverse."""
        for split in range(len(t.legs) + 1) if len(t.legs) == 1 else range(1, len(t.legs)):
            count = len(t.legs) - split
            if is_injective(matrix := as_matrix(data.array, split)):
                there_and_back = self.then(t, self.pinv(Morphism(t, split)), count)
                self.state(there_and_back - self.identity(t.legs[:split]), "computation")
            if is_injective(matrix.T):
                back_and_there = self.then(self.pinv(Morphism(t, split)), t, split)
                self.state(back_and_there - self.identity(t.legs[split:]), "computation")


def _is_computed(term: Term) -> bool:
    """Whether it is a small projection or inverse of exact data, to be replaced by its entries.

    The entries of a projection would hold only for generic values of any symbols in the data.
    """
    if not isinstance(term, Solver | Projector) or not term.facts.concrete:
        return False
    is_generic = isinstance(term, Projector) and term.facts.domain is EXPRESSIONS
    return not is_approximate(term) and not is_generic and size(term.legs) <= _MAX_ENTRIES
