"""An expression as a diagram of DisCoPy: a wire for each space, and a box for each symbol.

    ℝ    no wire          U ⊗ V    U beside V          V*    V's wires, running the other way
    Wⁿ   W beside n       [V, W]   W beside V*

Evaluation, currying, duals, traces and the Gelfand and design transforms then only bend wires.
Whatever is more than wiring, such as a sum or an inverse, is one box with its formula on it.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from discopy.compact import Box, Diagram, Ty

from gelfand.core import arithmetic, elements
from gelfand.core.constructors import A, B, DirectSum, Hom, Power, Tensor
from gelfand.core.legend import Legend
from gelfand.core.spaces import R, Scalars, VectorSpace
from gelfand.core.vectors import Map, Vector
from gelfand.core.written import arguments, made_by
from gelfand.errors import InvalidData, TooLarge
from gelfand.printing import notation
from gelfand.printing.notation import Notation
from gelfand.theory import gelfand, maps, sums

MAX_BOXES = 100  # more would be slow to lay out, and too many to read


class Drawn(NamedTuple):
    """The diagram of a map from its domain to its codomain, or of any vector from no wire."""

    diagram: Diagram
    is_arrow: bool


class Translator:
    """Translates one expression, and keeps its `labels` by their names in DisCoPy."""

    def __init__(self, legend: Legend) -> None:
        self._legend = legend
        self.labels: dict[str, Notation] = {}
        self._steps = 0

    def wires(self, space: VectorSpace) -> Ty:
        """A space, as a type."""
        match space:
            case Scalars():
                return Ty()
            case Tensor():
                return self.wires(space.left) @ self.wires(space.right)
            case Hom():
                return self.wires(space.codomain) @ self.wires(space.domain).r
            case Power():
                return self.wires(space.base) @ self._wire(notation.number(space.n))
            case DirectSum():
                raise InvalidData(
                    f"{space} is a direct sum, and wires side by side mean a tensor product. "
                    "Draw its components one by one, or use a commutative Diagram."
                )
        return self._wire(self._legend.write(space))

    def _wire(self, label: Notation) -> Ty:
        self.labels[label.text] = label
        return Ty(label.text)

    def of(self, v: Vector[Any]) -> Diagram:
        """A map as an arrow, and any other vector as a state."""
        return self.arrow(v) if isinstance(v.space, Hom) else self.state(v)

    def arrow(self, f: Map[A, B]) -> Diagram:
        """V → W, for f ∈ [V, W]."""
        diagram, is_arrow = self._draw(f)
        return diagram if is_arrow else _uncurried(diagram, self.wires(f.domain))

    def state(self, v: Vector[A]) -> Diagram:
        """ℝ → V, for v ∈ V."""
        diagram, is_arrow = self._draw(v)
        return _curried(diagram, diagram.dom) if is_arrow else diagram

    def _draw(self, v: Vector[A]) -> Drawn:
        self._steps += 1
        if self._steps > 2 * MAX_BOXES:  # a binary tree has about as many joins as leaves
            raise TooLarge(
                f"a string diagram holds about {MAX_BOXES} boxes. "
                "Make part of the expression one box, with .named(name)."
            )
        if (arrow := self._wired_map(v)) is not None:
            return Drawn(arrow, True)
        match made_by(v), arguments(v):
            case maps.apply, (f, Vector() as x):
                return Drawn(self.state(x) >> self.arrow(f), False)
            case maps.tensor_element, (_, Vector() as x, Vector() as y):
                return Drawn(self.state(x) @ self.state(y), False)
            case arithmetic.scale, (Vector() as c, x):
                scaled, is_arrow = self._draw(x)
                return Drawn(self.state(c) @ scaled, is_arrow)
            case maps.trace, (f,):
                V = self.wires(f.domain)
                return Drawn(_curried(self.arrow(f), V) >> Diagram.cups(V, V.r), False)
        space = v.space
        ends = (space.domain, space.codomain) if isinstance(space, Hom) else (R, space)
        label = self._legend.write(v)
        self.labels[label.text] = label
        return Drawn(Box(label.text, *map(self.wires, ends), data=v), isinstance(space, Hom))

    def _wired_map(self, v: Vector[A]) -> Diagram | None:
        """The arrow of an operation that only connects its arguments."""
        wires, arrow = self.wires, self.arrow
        match made_by(v), arguments(v):
            case elements.identity, (V,):
                return Diagram.id(wires(V))
            case (maps.then, (f, g)) | (maps.compose, (g, f)):
                return arrow(f) >> arrow(g)
            case maps.tensor, (f, g):
                return arrow(f) @ arrow(g)
            case sums.entrywise, (f, n):
                return arrow(f) @ wires(R**n)
            case maps.as_map, (x,):
                return self.state(x)
            case maps.dual_map, (f,):
                return _transposed(arrow(f))
            case maps.postcompose, (U, f):
                return arrow(f) @ wires(U).r
            case maps.precompose, (f, W):
                return wires(W) @ _transposed(arrow(f))
            case maps.curry, (f,):
                return _curried(arrow(f), wires(f.domain.right))
            case maps.uncurry, (f,):
                return _uncurried(arrow(f), wires(f.codomain.domain))
            case maps.flip, (f,):
                U, V = wires(f.domain), wires(f.codomain.domain)
                return _curried(Diagram.swap(V, U) >> _uncurried(arrow(f), V), U)
            case gelfand.gelfand_transform, (V, W):
                return _bracketed(Diagram.id(wires(V)), wires(W))
            case gelfand.hat, (x, W):
                return wires(W) @ _evaluation(self.state(x), wires(x.space))
            case gelfand.design, (xs, W):
                return wires(W) @ _evaluation(self.state(xs), wires(xs.space.base))
            case gelfand.power_functor, (V, W, n):
                N = wires(R**n)
                return wires(W) @ Diagram.caps(N, N.r) @ wires(V).r
            case gelfand.design_transform, (V, W, n):
                return _bracketed(Diagram.swap(wires(V), wires(R**n)), wires(W))
        return None


def _curried(f: Diagram, V: Ty) -> Diagram:
    """U → W ⊗ V*, from U ⊗ V → W."""
    U = f.dom[: len(f.dom) - len(V)]
    return U @ Diagram.caps(V, V.r) >> f @ V.r


def _uncurried(f: Diagram, V: Ty) -> Diagram:
    """U ⊗ V → W, from U → W ⊗ V*."""
    W = f.cod[: len(f.cod) - len(V)]
    return f @ V >> W @ Diagram.cups(V.r, V)


def _transposed(f: Diagram) -> Diagram:
    """W* → V*, from V → W."""
    return _curried(_evaluation(f, f.cod), f.dom)


def _evaluation(x: Diagram, V: Ty) -> Diagram:
    """V* ⊗ X → N, from X → V ⊗ N."""
    return V.r @ x >> Diagram.cups(V.r, V) @ x.cod[len(V) :]


def _bracketed(f: Diagram, W: Ty) -> Diagram:
    """X → W ⊗ Y ⊗ W*, from X → Y: its output, with a wire W passing round it."""
    return f @ Diagram.caps(W, W.r) >> Diagram.swap(f.cod, W) @ W.r
