"""The operations of a compact closed category on tensors. Maps read from left to right."""

from __future__ import annotations

from collections.abc import Sequence

from gelfand.proof.kernel.diagrams import Diagram
from gelfand.proof.kernel.tensors import Generators, Polynomial
from gelfand.terms.nodes import Labels
from gelfand.terms.wiring import span


def half(t: Polynomial) -> int:
    """The number of inputs of a map from some legs to the same legs."""
    count = len(t.legs) // 2
    if t.legs[:count] != t.legs[count:]:
        raise TypeError("a map from a space to itself is needed")
    return count


class Calculus(Generators):
    """A signature, with names for the usual contractions."""

    def identity(self, legs: Labels) -> Polynomial:
        """Bare wires."""
        return self.contract([], 2 * span(0, len(legs)), dict(enumerate(legs)))

    def size(self, legs: Labels) -> Polynomial:
        """The product of the dimensions."""
        return self.contract([], (), dict(enumerate(legs)))

    def single(self, diagram: Diagram, legs: Labels) -> Polynomial:
        """One diagram, whose labels may have any names."""
        factors = [(self.tensor_of(box), labels) for box, labels in diagram[0]]
        wires = dict(zip(diagram[1], legs, strict=False))
        if tuple(map(wires.get, diagram[1])) != legs:
            raise TypeError("a diagram does not have the stated legs")
        return self.contract(factors, diagram[1], wires)

    def permute(self, t: Polynomial, order: Sequence[int]) -> Polynomial:
        """The same tensor, whose leg k is the old leg `order[k]`."""
        labels = span(0, len(t.legs))
        return t if tuple(order) == labels else self.contract([(t, labels)], tuple(order))

    def transpose(self, t: Polynomial, split: int) -> Polynomial:
        """Inputs and outputs change places."""
        return self.permute(t, [*range(split, len(t.legs)), *range(split)])

    def then(self, f: Polynomial, g: Polynomial, count: int) -> Polynomial:
        """f ; g: the last `count` legs of f are joined to the first `count` of g."""
        left, right = len(f.legs), len(g.legs)
        if not 0 <= count <= min(left, right):
            raise TypeError("these maps do not compose")
        factors = [(f, span(0, left)), (g, span(left - count, right))]
        return self.contract(factors, span(0, left - count) + span(left, right - count))

    def trace(self, t: Polynomial) -> Polynomial:
        """The outputs are fed back to the inputs."""
        return self.contract([(t, 2 * span(0, half(t)))], ())

    def asymmetry(self, t: Polynomial) -> Polynomial:
        """t − tᵀ."""
        return t - self.transpose(t, half(t))

    def weigh(self, s: Polynomial, count: int, weights: Sequence[Polynomial]) -> Polynomial:
        """s, with each weight in turn applied to its next legs after the first `count`."""
        total = len(s.legs)
        factors, output = [(s, span(0, total))], list(range(total))
        for weight in weights:
            own = span(count, half(weight))
            if count + len(own) > total:
                raise TypeError("a weight has more legs than the map")
            output[count : count + len(own)] = span(total + count, len(own))
            factors.append((weight, own + span(total + count, len(own))))
            count += len(own)
        return self.contract(factors, tuple(output))

    def square(self, s: Polynomial, count: int, weights: Sequence[Polynomial]) -> Polynomial:
        """s ; (⊗ weights) ; sᵀ, a map from the first `count` legs of s to themselves."""
        if not 0 <= count <= len(s.legs):
            raise TypeError("a map has fewer legs than inputs")
        weighed = self.weigh(s, count, weights)
        return self.then(weighed, self.transpose(s, count), len(s.legs) - count)
