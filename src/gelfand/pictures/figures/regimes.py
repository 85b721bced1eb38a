"""The three regimes of the pseudoinverse: as many trials as parameters, more, and fewer."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gelfand.core.checks import require_in
from gelfand.core.measured import E, F
from gelfand.core.spaces import Euclidean
from gelfand.core.vectors import Map, Vector
from gelfand.errors import InvalidData
from gelfand.evaluate import intake
from gelfand.linear.callables import linear_map
from gelfand.linear.orthogonal import gram_schmidt
from gelfand.numerics.protocol import Array
from gelfand.pictures.figures.figure import Dragging, Figure, Frame, State
from gelfand.pictures.figures.panels import Panel, Trace, arrange, caption, unit_circle
from gelfand.pictures.figures.scatter import Values, column, images
from gelfand.pictures.figures.sliders import Slider, round_stops
from gelfand.pictures.figures.style import BLUE, GREEN, GREY, INK, ORANGE, RED, SKY, numeral, tidied
from gelfand.theory.metrics import flat, norm, pinv
from gelfand.theory.projections import perp
from gelfand.theory.subspaces import Subspace

REGIMES = {
    "square": [[1, 0.3, 0], [0, 1, 0.4], [0.3, 0, 1]],
    "tall": [[1, 0], [0.3, 1], [-0.1, 0.2]],
    "wide": [[1, 0, 0.3], [0.2, 1, 0.4]],
}
# By whether some y is out of reach, and whether some parameters are lost.
_MORALS = {
    (False, False): "X is invertible: every y comes from exactly one ŵ.",
    (True, False): "X and X⁺ go back and forth between ŵ and ŷ, but y − ŷ cannot be recovered.",
    (False, True): "Many parameters give y exactly, and X⁺ picks the shortest.",
    (True, True): "Only ŷ can be reached. Many parameters give it, and X⁺ picks the shortest.",
}
_SUBSCRIPTS = "₁₂₃"


def _design(X: object) -> Map[Euclidean[Any], Euclidean[Any]]:
    """X : parameters → observations, in floats, between spaces that can be drawn."""
    if isinstance(X, str):
        if X not in REGIMES:
            raise InvalidData(f"X must be a matrix, or one of {', '.join(REGIMES)}; not {X!r}")
        X = REGIMES[X]
    if isinstance(X, Vector):
        pinv(X)  # which refuses spaces with no inner product
        if not all(_is_orthonormal(space) for space in (X.domain, X.codomain)):
            raise InvalidData(
                "right angles look right only in orthonormal coordinates; "
                "pass X.to_numpy(domain=..., codomain=...) with bases from gram_schmidt"
            )
        X = X.to_numpy()
    shape = intake.as_array(X, "X").shape
    if len(shape) != 2 or not {*shape} <= {2, 3}:
        raise InvalidData(
            f"X must have 2 or 3 rows and 2 or 3 columns to be drawn, not shape {shape}. "
            "fit_geometry draws a fit of any size."
        )
    return 1.0 * linear_map(Euclidean("parameters", shape[1]), Euclidean("outputs", shape[0]), X)


def _is_orthonormal(space: E) -> bool:
    return np.allclose(flat(space).to_numpy(), np.eye(space.dim))


def _affine(panel: Panel, through: Array, directions: Subspace[E], colour: str, name: str) -> Trace:
    """The line or the plane through a point. Nothing is drawn for a point or the whole space."""
    if directions.dim in (0, len(through)):
        return panel.points([], colour)
    basis = np.array([v.to_numpy() for v in gram_schmidt(directions.basis())])
    arms = 0.49 * panel.spans[0] * basis
    if directions.dim == 1:
        return panel.segments(through - arms[0], through + arms[0], colour, name, dash="dash")
    return panel.patch(through + unit_circle() @ arms, colour, name, 0.25)


def _space(letter: str, reached: Array, title: str, number: int) -> tuple[Panel, list[Trace]]:
    """A panel that holds some points however it is turned. A solid one gets axes through 0."""
    dim, reach = reached.shape[1], 1.05 * float(np.linalg.norm(reached, axis=1).max()) or 1.0
    names = [letter + index for index in _SUBSCRIPTS[:dim]]
    labels = names if dim == 2 else [""] * 3
    panel = Panel(labels, [(-reach, reach)] * dim, 1, title, number, zoom=1.7)
    tips = 0.8 * reach * np.eye(dim)
    axes = [panel.segments(-tips, tips, GREY, width=0.8), panel.words(tips, names, GREY)]
    return panel, axes * panel.is_solid


def _slider(k: int, start: float, reach: float) -> Slider[float]:
    stops = sorted({*round_stops(-reach, reach, 8), start})
    return Slider(f"y{k + 1}", f"y{_SUBSCRIPTS[k]}", stops, start)


def _tuple(vector: Array) -> str:
    return f"({', '.join(numeral(tidied(c, np.abs(vector).max())) for c in vector)})"


def pseudoinverse(X: ArrayLike | Map[E, F] = "tall", y: Values | Vector[F] = None) -> Figure:
    """The parameter space beside the observation space, with X and X⁺ between them. Drag y.

    X is "square" (3 × 3), "tall" (3 × 2), "wide" (2 × 3), or a matrix or a map of those sizes and
    of any rank.

    >>> gf.figures.pseudoinverse([[1, 0], [0, 1], [0, 0]], [1, 2, 3]).numbers()["‖y − ŷ‖"]
    3.0
    """
    design = _design(X)
    back, N, D = pinv(design), design.codomain.dim, design.domain.dim
    if isinstance(y, Vector):
        y = (require_in(X.codomain, y, "draw this as y") if isinstance(X, Vector) else y).to_numpy()
    start = np.array([1.0, 2, 2][:N]) if y is None else column(y, "y").to_numpy()
    if len(start) != N:
        raise InvalidData(f"X has {N} rows, so y must have {N} entries, not {len(start)}")
    reach = 1.5 * float(np.abs(start).max()) or 1.0
    sliders = [_slider(k, value, reach) for k, value in enumerate(start.tolist())]
    names, reach = [slider.name for slider in sliders], sliders[0].values[-1]
    corners = np.array(list(itertools.product((-reach, reach), repeat=N)))
    left, w_axes = _space("w", images(back, corners), "Parameter space", 1)
    right, y_axes = _space("y", corners, "Observation space", 2)
    image, kernel, rank = design.image, design.kernel, design.rank
    fixed = [
        *w_axes,
        *y_axes,
        _affine(right, np.zeros(N), image, SKY, "column space"),
        _affine(left, np.zeros(D), perp(kernel), GREY, "row space"),
    ]

    def draw(**entries: float) -> Frame:
        y = design.codomain.vector([float(entries[name]) for name in names])
        estimate = back(y)
        fitted = design(estimate)
        observed, w, hat = y.to_numpy(), estimate.to_numpy(), fitted.to_numpy()
        traces = [*fixed, *left.arrow(0 * w, w, BLUE), left.words(w, ["ŵ"], BLUE)]
        traces += right.arrow(0 * observed, observed, INK)
        if rank < D:
            along = w + next(iter(kernel.basis())).to_numpy() * left.spans[0]
            traces += [
                _affine(left, w, kernel, GREEN, "all solutions"),
                left.right_angle(w, 0 * w, along),
            ]
        if rank < N:
            traces += [
                *right.arrow(0 * hat, hat, BLUE),
                right.segments(hat, observed, RED, "residual", 2.5),
                right.right_angle(hat, 0 * hat, observed),
                right.words(hat, ["ŷ"], BLUE, "middle right"),
            ]
        traces += [
            right.points(observed, ORANGE, size=7 if N == 3 else 13, opacity=0.8),
            right.words(observed, ["y" if rank < N else "y = ŷ"]),
        ]
        numbers: dict[str, float | str] = {
            "y": _tuple(observed),
            "ŵ": _tuple(w),
            "ŷ": _tuple(hat),
            "‖y − ŷ‖": tidied(float(norm(y - fitted)), reach),
            "rank": rank,
        }
        return Frame(traces, numbers, _MORALS[rank < N, rank < D], observed[None])

    def move(state: State, handle: int, displacement: Array) -> State:
        moved = np.clip([state[name] for name in names] + displacement, -reach, reach)
        return dict(zip(names, moved.tolist(), strict=True))

    layout = arrange([left, right], height=470, gap=0.16)
    inverse = "X⁻¹" if rank == N == D else "X⁺"
    for words, height in (("X", 0.6), ("⟶", 0.54), ("⟵", 0.42), (inverse, 0.35)):
        layout["annotations"].append(caption(words, 0.47, height, font={"size": 22}))
    dragging = Dragging(right, move, "Drag y. Drag elsewhere to turn a three-dimensional space.")
    return Figure(f"There and back, with N = {N} and D = {D}", layout, draw, sliders, dragging)
