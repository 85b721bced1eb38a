"""An expression as a diagram of DisCoPy: a wire for each space, and a box for each symbol.

    ℝ    no wire          U ⊗ V    U beside V          V*    V's wires, running the other way
    Wⁿ   W beside n       [V, W]   W beside V*

Evaluation, currying, duals, traces and the Gelfand and design transforms then only bend wires.
Whatever is more than wiring, such as a sum or an inverse, is one box with its formula on it.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from gelfand.core.constructors import DirectSum, Hom, Power, Tensor
from gelfand.core.spaces import Scalars, VectorSpace
from gelfand.core.vectors import Vector
from gelfand.core.written import arguments
from gelfand.errors import InvalidData, TooLarge
from gelfand.printing import notation
from gelfand.printing.notation import Notation

MAX_BOXES = 100


class Drawn(NamedTuple):
    """The diagram of a map from its domain to its codomain, or of any vector from no wire."""

    diagram: Any
    is_arrow: bool


class Wiring:
    """Translates expressions. `compact` is DisCoPy's module of compact closed categories."""

    def __init__(self, compact: Any) -> None:
        self.compact, self.Diagram = compact, compact.Diagram
        self.labels: dict[str, Notation] = {}  # of wires and boxes, by their names in DisCoPy
        self._steps = 0

    def wires(self, space: VectorSpace) -> Any:
        """A space, as a type."""
        match space:
            case Scalars():
                return self.compact.Ty()
            case Tensor():
                return self.wires(space.left) @ self.wires(space.right)
            case Hom():
                return self.wires(space.codomain) @ self.wires(space.domain).r
            case Power():
                return self.wires(space.base) @ self._index(space.n)
            case DirectSum():
                raise InvalidData(
                    f"{space} is a direct sum, and wires side by side mean a tensor product. "
                    "Draw its components one by one, or use a commutative Diagram."
                )
        return self.compact.Ty(self._name(space.notation))

    def _index(self, n: Any) -> Any:
        return self.compact.Ty(self._name(notation.number(n)))

    def _name(self, label: Notation) -> str:
        self.labels[label.text] = label
        return label.text

    def of(self, v: Vector[Any]) -> Any:
        """A map as an arrow, and any other vector as a state."""
        return self.arrow(v) if isinstance(v.space, Hom) else self.state(v)

    def arrow(self, f: Vector[Any]) -> Any:
        """V → W, for f ∈ [V, W]."""
        diagram, is_arrow = self._draw(f)
        return diagram if is_arrow else self._uncurried(diagram, f.space)

    def state(self, v: Vector[Any]) -> Any:
        """ℝ → V, for v ∈ V."""
        diagram, is_arrow = self._draw(v)
        return self._curried(diagram, diagram.dom) if is_arrow else diagram

    def _curried(self, diagram: Any, V: Any) -> Any:
        """U → W ⊗ V*, from U ⊗ V → W."""
        U = diagram.dom[: len(diagram.dom) - len(V)]
        return U @ self.Diagram.caps(V, V.r) >> diagram @ V.r

    def _uncurried(self, diagram: Any, hom: Hom[Any, Any]) -> Any:
        """U ⊗ V → W, from U → W ⊗ V*."""
        V, W = self.wires(hom.domain), self.wires(hom.codomain)
        return diagram @ V >> W @ self.Diagram.cups(V.r, V)

    def _flipped(self, diagram: Any, hom: Hom[Any, Any]) -> Any:
        """V → [U, W], from U → [V, W]."""
        U, V = diagram.dom, self.wires(hom.domain)
        return self._curried(self.Diagram.swap(V, U) >> self._uncurried(diagram, hom), U)

    def _evaluation(self, x: Any, hom: Hom[Any, Any]) -> Any:
        """[V, W] ⊗ X → W ⊗ N, from x : X → V ⊗ N."""
        V, W = self.wires(hom.domain), self.wires(hom.codomain)
        return W @ V.r @ x >> W @ self.Diagram.cups(V.r, V) @ x.cod[len(V) :]

    def _draw(self, v: Vector[Any]) -> Drawn:
        self._steps += 1
        if self._steps > 2 * MAX_BOXES:
            raise TooLarge(
                f"a string diagram holds about {MAX_BOXES} boxes. "
                "Make part of the expression one box, with .named(name)."
            )
        operation = v.origin.operation.id if v.origin else ""
        if (arrow := self._wired_map(operation, arguments(v))) is not None:
            return Drawn(arrow, True)
        match operation, arguments(v):
            case "apply", (f, Vector() as x):
                return Drawn(self.state(x) >> self.arrow(f), False)
            case "tensor_element", (_, Vector() as x, Vector() as y):
                return Drawn(self.state(x) @ self.state(y), False)
            case "scale", (Vector() as c, x):
                inner, is_arrow = self._draw(x)
                return Drawn(self.state(c) @ inner, is_arrow)
            case "trace", (f,):
                V = self.wires(f.domain)
                return Drawn(self._curried(self.arrow(f), V) >> self.Diagram.cups(V, V.r), False)
        name, space = self._name(v.notation), v.space
        is_map = isinstance(space, Hom)
        ends = (space.domain, space.codomain) if is_map else (Scalars(), space)
        return Drawn(self.compact.Box(name, *map(self.wires, ends), data=v), is_map)

    def _wired_map(self, operation: str, args: tuple[Any, ...]) -> Any:
        """The arrow of an operation that only connects its arguments, or None."""
        wires, arrow, Diagram = self.wires, self.arrow, self.Diagram
        match operation, args:
            case "identity", (V,):
                return Diagram.id(wires(V))
            case ("then", (f, g)) | ("compose", (g, f)):
                return arrow(f) >> arrow(g)
            case "tensor", (f, g):
                return arrow(f) @ arrow(g)
            case "entrywise", (f, n):
                return arrow(f) @ self._index(n)
            case "as_map", (x,):
                return self.state(x)
            case "dual_map", (f,):
                return self._transposed(f)
            case "postcompose", (U, f):
                return arrow(f) @ wires(U).r
            case "precompose", (f, W):
                return wires(W) @ self._transposed(f)
            case "curry", (f,):
                return self._curried(arrow(f), wires(f.domain.right))
            case "uncurry", (f,):
                return self._uncurried(arrow(f), f.codomain)
            case "flip", (f,):
                return self._flipped(arrow(f), f.codomain)
            case "gelfand_transform", (V, W):
                return self._bracketed(Diagram.id(wires(V)), wires(W))
            case "hat", (x, W):
                return self._evaluation(self.state(x), Hom(x.space, W))
            case "design", (xs, W):
                return self._evaluation(self.state(xs), Hom(xs.space.base, W))
            case "power_functor", (V, W, n):
                N = self._index(n)
                return wires(W) @ Diagram.caps(N, N.r) @ wires(V).r
            case "design_transform", (V, W, n):
                return self._bracketed(Diagram.swap(wires(V), self._index(n)), wires(W))
        return None

    def _bracketed(self, diagram: Any, W: Any) -> Any:
        """X → W ⊗ Y ⊗ W*, from X → Y: its output, with a wire W passing round it."""
        return diagram @ self.Diagram.caps(W, W.r) >> self.Diagram.swap(diagram.cod, W) @ W.r

    def _transposed(self, f: Vector[Any]) -> Any:
        """W* → V*, from V → W."""
        V, W = self.wires(f.domain), self.wires(f.codomain)
        return self._curried(W.r @ self.arrow(f) >> self.Diagram.cups(W.r, W), V)
