"""The diagrams of linear algebra itself: products, coproducts, naturality and the design map."""

from __future__ import annotations

from functools import reduce
from operator import and_

from gelfand.category.diagram import Diagram
from gelfand.category.natural import NaturalTransformation
from gelfand.category.pasting import AnyMap
from gelfand.core.checks import hom_of, power_of
from gelfand.core.constructors import A, Power
from gelfand.core.legend import Legend
from gelfand.core.operations import as_written
from gelfand.core.spaces import VectorSpace
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData
from gelfand.printing.drawing.grid import Arrow, Node, Place
from gelfand.printing.drawing.picture import Picture
from gelfand.theory import gelfand, sums


def arrows(*maps: AnyMap) -> Picture:
    """Maps as they are, with no claim. Each space stands once, so a map V → V is a loop.

    >>> V, W = gf.Space("V"), gf.Space("W")
    >>> gf.diagrams.arrows(gf.Hom(V, W).symbol("f"), gf.Hom(W, W).symbol("g"))
    f : V → W
    g : W → W
    """
    if not maps:
        raise InvalidData("there is nothing to draw; give at least one map, as in arrows(f, g)")
    homs = [hom_of(f, "arrows") for f in maps]
    spaces = list(dict.fromkeys(V for hom in homs for V in (hom.domain, hom.codomain)))
    write = Legend(*maps).write
    drawn = [Arrow(spaces.index(f.domain), spaces.index(f.codomain), write(f)) for f in maps]
    return Picture([Node(write(space)) for space in spaces], drawn)


def pair(*maps: AnyMap) -> Diagram:
    """V ⊕ W as a product: ⟨f, g⟩ is the map whose composites with the projections are f and g.

    >>> X, V, W = gf.Space("X"), gf.Space("V"), gf.Space("W")
    >>> gf.diagrams.pair(gf.Hom(X, V).symbol("f"), gf.Hom(X, W).symbol("g"))
    ⟨f, g⟩ ; π₀ = f : X → V
    ⟨f, g⟩ ; π₁ = g : X → W
    """
    both = as_written(sums.pair, *maps)
    leg = both.codomain.projection
    return _cone([Diagram([both, leg(i)], [f], dashed=[both]) for i, f in enumerate(maps)], row=1)


def copair(*maps: AnyMap) -> Diagram:
    """V ⊕ W as a coproduct: [h, k] is the map whose composites with the injections are h and k.

    >>> X, V, W = gf.Space("X"), gf.Space("V"), gf.Space("W")
    >>> gf.diagrams.copair(gf.Hom(V, X).symbol("h"), gf.Hom(W, X).symbol("k"))
    ι₀ ; [h, k] = h : V → X
    ι₁ ; [h, k] = k : W → X
    """
    both = as_written(sums.copair, *maps)
    leg = both.domain.injection
    return _cone([Diagram([leg(i), both], [h], dashed=[both]) for i, h in enumerate(maps)], row=0)


def _cone(triangles: list[Diagram], row: int) -> Diagram:
    """Triangles on both sides of their dashed arrow. Two have their summands in `row`."""
    diagram = reduce(and_, triangles)
    nodes, drawn = diagram.picture.nodes, diagram.picture.arrows
    source, target = next(arrow[:2] for arrow in drawn if arrow.dashed)
    summands = [node for node in range(len(nodes)) if node not in (source, target)]
    places: dict[int, Place]
    if len(summands) == 2:
        places = {source: (1, 0), target: (1, 1), summands[0]: (0, row), summands[1]: (2, row)}
    else:
        gap = len(summands) // 2
        places = {source: (0, gap), target: (3, gap)}
        places |= {node: (1.5, k + (k >= gap)) for k, node in enumerate(summands)}
    return diagram.drawn_as(Picture(nodes, drawn, [places[node] for node in sorted(places)]))


def naturality(transformation: NaturalTransformation, f: AnyMap) -> Diagram:
    """The square F(f) ; η = η ; G(f), for η : F ⇒ G.

    >>> f = gf.Hom(gf.Space("U"), gf.Space("V")).symbol("f")
    >>> gf.diagrams.naturality(gf.NaturalTransformation.gelfand(), f)
    f ; G = G ; [[f, ℝ], ℝ] : U → V**
    """
    if not isinstance(transformation, NaturalTransformation):
        raise InvalidData(
            "naturality needs a NaturalTransformation and a map, "
            "as in naturality(NaturalTransformation.gelfand(W), f)"
        )
    return transformation.square(f)


def design(inputs: Vector[Power[A]], W: VectorSpace) -> Diagram:
    """x^^ = Δⁿ ; x^: to run the experiment on f is to apply f to each entry of x.

    >>> gf.diagrams.design((gf.Space("V") ** 3).symbol("x"), gf.Space("W"))
    Δ³ ; x^ = x^^ : [V, W] → W³
    """
    space = power_of(inputs, "the design diagram")
    each = gelfand.power_functor(space.base, W, space.n)
    return Diagram([each, gelfand.hat(inputs, W**space.n)], [gelfand.design(inputs, W)])
