"""The same space under another metric."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, Self

from gelfand.core.arrows import arrow
from gelfand.core.constructors import A, A_co
from gelfand.core.equality import surely_equal
from gelfand.core.grams import metric_term
from gelfand.core.measured import Metric
from gelfand.core.operations import constructor, operation
from gelfand.core.spaces import Form, VectorSpace, require_space
from gelfand.core.vectors import Map, Vector, element
from gelfand.core.written import Origin
from gelfand.evaluate import inverses
from gelfand.linear.bases import Basis
from gelfand.linear.forms import bilinear_form
from gelfand.printing import notation
from gelfand.printing.notation import Notation, Template
from gelfand.terms.nodes import Term


def metric_on(space: A, definition: object) -> Metric[A]:
    """A checked metric V → V*, from such a map, a Gram matrix or a function of two vectors."""
    metric = bilinear_form(space, definition)
    metric_term(metric, "the inner product")
    return metric


def form_of(metric: Metric[A], kind: Form) -> Term:
    """The term of a metric, or of its inverse."""
    gram = metric_term(metric)
    return gram if kind is Form.GRAM else inverses.pseudo_inverse(gram, len(metric.domain.legs))


def _write(carrier: Notation, g: Notation) -> Notation:
    pair = Template("({all})", r"\left({all}\right)")
    return pair(carrier, notation.name("g") if g.anonymous else g)


@constructor("Metrized", _write)
class Metrized(VectorSpace, Generic[A_co]):
    """(V, g): the vectors of any space V, measured by g. `enter` and `leave` pass between the two.

    g is a map V → V*, its matrix, or a function of two vectors.

    >>> V = gf.Euclidean("V", 2)
    >>> M = gf.Metrized(V, [[9, 0], [0, 16]])
    >>> gf.norm(M.enter(V.vector([1, 1])))
    5
    """

    metric: Vector[Any]

    if TYPE_CHECKING:

        @property
        def carrier(self) -> A_co: ...

    def __init__(self, carrier: A_co, metric: object) -> None:
        require_space(carrier, "what takes a metric")
        g = metric_on(carrier, metric)
        origin = Origin(self._constructor, (carrier, g))
        self._define(carrier.legs, ("Metrized", carrier), origin, carrier)
        self.__dict__.update(carrier=carrier, metric=g, has_inner_product=True)
        self.__dict__.update(labels=carrier.labels, dim=carrier.dim)

    def _matches(self, other: VectorSpace) -> bool:
        if not isinstance(other, Metrized) or self._key != other._key:
            return False
        return surely_equal(self.metric, other.metric)

    def _form(self, kind: Form) -> Term | None:
        is_metric = kind in (Form.GRAM, Form.COGRAM)
        return form_of(self.metric, kind) if is_metric else self.carrier.form(kind)

    @property
    def enter(self: Metrized[A]) -> Map[A, Metrized[A]]:
        """V → (V, g), which takes each vector to itself."""
        return enter_metric(self)

    @property
    def leave(self: Metrized[A]) -> Map[Metrized[A], A]:
        """(V, g) → V, its inverse."""
        return leave_metric(self)

    def vector(self, coordinates: object, basis: Basis[Self] | None = None) -> Vector[Self]:
        """An element from what V takes as one, or from the flat coordinates that it gives."""
        is_flat = getattr(coordinates, "shape", None) in ((self.dim,), (self.dim, 1))
        if basis is not None or is_flat or isinstance(coordinates, Vector):
            return super().vector(coordinates, basis)
        return element(self, self.carrier.vector(coordinates).term)

    @property
    def expression(self) -> Any:
        """How its elements are expressions, if those of V are."""
        carrier: Any = self.carrier
        return carrier.expression


@operation("enter_metric", lambda M: notation.name("enter"))
def enter_metric(space: Metrized[A]) -> Map[A, Metrized[A]]:
    """V → (V, g)."""
    return arrow(space.carrier, space, space.form_or_wires())


@operation("leave_metric", lambda M: notation.name("leave"))
def leave_metric(space: Metrized[A]) -> Map[Metrized[A], A]:
    """(V, g) → V."""
    return arrow(space, space.carrier, space.form_or_wires())
