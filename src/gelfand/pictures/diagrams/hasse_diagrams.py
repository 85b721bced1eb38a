"""The Hasse diagram of a design: its factors as subspaces of ℝⁿ, ordered by inclusion.

A factor is the space of functions that are constant on its levels. Its degrees of freedom are the
dimensions that it has beyond all of the factors inside it. Where two factors share more than those
show, as a block does with a confounded interaction, their intersection is a factor too.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations
from operator import add
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

from gelfand.core.constructors import A, Power
from gelfand.core.measured import E
from gelfand.core.spaces import R, VectorSpace
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData, TooLarge
from gelfand.linear.least_squares import some_columns
from gelfand.printing import notation
from gelfand.printing.drawing.grid import Arrow, Node, Place
from gelfand.printing.drawing.picture import Picture
from gelfand.printing.notation import Notation
from gelfand.statistics.models.anova import effects_of
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.models.layout import Effect
from gelfand.statistics.models.strata import StratifiedFit
from gelfand.theory.subspaces import Subspace, require_subspace, whole
from gelfand.theory.sums import columns, repeat

Named: TypeAlias = tuple[Notation, Subspace[Any]]

MAX_FACTORS = 40  # every pair of them is intersected

_MEET = notation.infix("∩", r"\cap", notation.Level.PRODUCT)
_ALIAS = notation.infix("=", "=", notation.Level.SUM)


class DesignFactor(NamedTuple):
    """A subspace, its dimension and its degrees of freedom."""

    space: Subspace[Any]
    dim: int
    df: int


class Hasse(Picture):
    """Subspaces, the smallest on top, with a line for each inclusion that has none in between.

    `factors` has the `space`, `dim` and `df` of each, by name.
    """

    def __init__(self, named: Sequence[Named]) -> None:
        names, spaces = zip(*_closed(named), strict=True)
        inside = [
            {k for k, small in enumerate(spaces) if small.dim < large.dim and small <= large}
            for large in spaces
        ]
        covered = [below - {k for j in below for k in inside[j]} for below in inside]
        self.factors: dict[str, DesignFactor] = {}
        nodes = []
        for name, space, below in zip(names, spaces, covered, strict=True):
            known = reduce(add, (spaces[k] for k in below)).dim if below else 0
            factor = self.factors[name.text] = DesignFactor(space, space.dim, space.dim - known)
            nodes.append(Node(name, (notation.name(f"dim {factor.dim}, df {factor.df}"),)))
        lines = [Arrow(k, j) for j, below in enumerate(covered) for k in sorted(below)]
        super().__init__(nodes, lines, _layers(covered))


def hasse(design: Fit[A, E] | Mapping[str, Subspace[A]]) -> Hasse:
    """The Hasse diagram of a fit's terms, or of any subspaces by name. Dimensions are per response.

    >>> data = {"a": list("ppppqqqq"), "b": list("rrssttuu"), "y": [1, 2, 4, 6, 3, 5, 9, 8]}
    >>> gf.diagrams.hasse(gf.lm("y ~ a + b", data))
    mean: dim 1, df 1
    a: dim 2, df 1
    b: dim 4, df 2
    ℝ⁸: dim 8, df 4
    mean — a
    a — b
    b — ℝ⁸
    """
    if isinstance(design, Fit):
        named = list(_terms(design))
        ambient: VectorSpace = R**design.nobs
    else:
        named = list(_given(design))
        ambient = named[0][1].ambient
    return Hasse([*named, (ambient.notation, whole(ambient))])


def _given(subspaces: object) -> Iterator[Named]:
    if not (isinstance(subspaces, Mapping) and subspaces):
        raise InvalidData("hasse needs a fit, such as lm('y ~ a * b', data), or subspaces by name")
    for name, subspace in subspaces.items():
        require_subspace(subspace, "hasse")
        if not isinstance(subspace.dim, int):
            raise InvalidData(f"{name} needs data to have a place in a Hasse diagram; see subs")
        yield notation.name(str(name)), subspace


def _terms(fit: Fit[A, E]) -> Iterator[Named]:
    if not fit.experiment.has_data:
        raise InvalidData("a Hasse diagram needs the inputs as data; see subs")
    if isinstance(fit, StratifiedFit):
        yield from _spans(*fit.blocks)
    yield from _spans(fit.experiment.inputs, effects_of(fit))


def _spans(inputs: Vector[Power[A]], effects: Sequence[Effect]) -> Iterator[Named]:
    """Each term with its margins, which is the same subspace under every coding."""
    _require_few(len(effects))
    terms = {frozenset(), *(effect.variables for effect in effects)}
    for a, b in combinations(effects, 2):
        if a.variables & b.variables not in terms:
            raise InvalidData(
                f"{a.name} and {b.name} share a margin that is not a term, so their columns do not "
                "tell them apart. Add that margin to the formula, and check that the rank stays "
                "the same. If it grows, the model is another one: give hasse the subspaces by name."
            )
    X, constants = columns(inputs), repeat(R, inputs.space.n).image
    has_mean = constants <= X.image
    if has_mean:
        yield notation.name("mean"), constants
    for name, variables, _ in effects:
        if variables:
            owned = [k for e in effects if e.variables <= variables for k in e.coordinates]
            span = some_columns(X, owned).image
            yield notation.name(name), span + constants if has_mean else span


def _require_few(count: int) -> None:
    if count > MAX_FACTORS:
        raise TooLarge(f"a Hasse diagram holds {MAX_FACTORS} subspaces; draw a smaller model")


def _closed(named: Sequence[Named]) -> list[Named]:
    """The distinct subspaces and their intersections, by dimension."""
    found: list[Named] = []

    def place(S: Subspace[A]) -> int | None:
        return next((k for k, (_, T) in enumerate(found) if S.dim == T.dim and S <= T), None)

    for name, space in named:
        if (k := place(space)) is None:
            found.append((name, space))
            _require_few(len(found))
        elif found[k][0] != name:
            found[k] = _ALIAS(found[k][0], name), found[k][1]
    for j, (b, T) in enumerate(found):  # which grows meanwhile
        for a, S in found[:j]:
            both = S & T
            if 0 < both.dim < min(S.dim, T.dim) and place(both) is None:
                found.append((_MEET(a, b), both))
                _require_few(len(found))
    return sorted(found, key=lambda factor: factor[1].dim)


def _layers(covered: Sequence[set[int]]) -> list[Place]:
    """Each subspace one row under those that it covers, and as nearly beneath them as can be."""
    rows: list[int] = []
    for below in covered:
        rows.append(max((rows[k] + 1 for k in below), default=0))
    column: dict[int, float] = {}
    for row in range(max(rows) + 1):
        layer = [k for k in range(len(rows)) if rows[k] == row]
        layer.sort(key=lambda j: fmean([column[k] for k in covered[j]] or [0]))
        column |= {k: place - (len(layer) - 1) / 2 for place, k in enumerate(layer)}
    return [(column[k], row) for k, row in enumerate(rows)]
