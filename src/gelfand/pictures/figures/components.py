"""Principal components: against regression, in whitening, and in a scree plot and a biplot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from gelfand.core.vectors import Map
from gelfand.datasets import macro
from gelfand.errors import InvalidData, SpaceMismatch
from gelfand.linear.callables import linear_map
from gelfand.linear.spectral import sqrt
from gelfand.numerics.protocol import Array
from gelfand.pictures.figures import scatter
from gelfand.pictures.figures.figure import Figure, Frame
from gelfand.pictures.figures.panels import Panel, Trace, around_zero, arrange, unit_circle
from gelfand.pictures.figures.scatter import PLANE, Names, Plane, Scatter, Values
from gelfand.pictures.figures.sliders import Slider, size_slider
from gelfand.pictures.figures.style import BLUE, GREEN, INK, ORANGE, RED, SKY, numeral, tidied, tint
from gelfand.statistics.models.layout import names_of
from gelfand.statistics.multivariate.moments import covariance
from gelfand.statistics.multivariate.principal import PrincipalComponents, pca, whiten
from gelfand.statistics.multivariate.sources import ica
from gelfand.statistics.options import is_many, whole_number
from gelfand.theory.metrics import flat, inner
from gelfand.theory.projections import perp, projection
from gelfand.theory.subspaces import span

_MOST_BARS, _MOST_ARROWS = 40, 15  # more could not be told apart
_STAGES = {
    "raw": "The data, less their mean.",
    "rotated": "On their principal axes, the coordinates are uncorrelated.",
    "whitened": "Each axis is scaled to variance 1. No rotation changes the covariance now.",
    "separated": "ICA takes the rotation that makes the coordinates least Gaussian.",
}


def _rotation(degrees: float) -> Map[Plane, Plane]:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return linear_map(PLANE, PLANE, [[cos, -sin], [sin, cos]])


def _degrees(slope: float) -> float:
    return float(np.degrees(np.arctan(slope)))


def _square(start: Array, end: Array, away_from: Array) -> Array:
    """The square on a segment, on the side that faces away from a point."""
    side = (end - start)[::-1] * (1, -1)
    side = side if side @ (away_from - start) < 0 else -side
    return np.array([start, end, end + side, start + side])


def _total_square(points: Array) -> float:
    sequence = (PLANE ** len(points)).vector(points)
    return float(inner(sequence, sequence))


def pca_against_regression(x: Values = None, y: Values = None, names: Names = None) -> Figure:
    """Regression measures to a trial axis vertically, and PCA at right angles.

    One point's squares are drawn. Both axes have one scale, since PCA depends on units.

    >>> figure = gf.figures.pca_against_regression([-1, 0, 1], [-1, 0, 1])
    >>> round(figure.numbers(angle=45)["squares along"], 9)
    4.0
    """
    sample = scatter.scatter_of(x, y, names, scatter.simulated(100, 0.6), least=3)
    size = size_slider(len(sample), 20 if x is None else None, least=3, stops=7)
    left = sample.centred_panel(size.values, "Regression: vertical residuals", ratio=1)
    right = replace(left, title="PCA: along and across", number=2)
    reach = 2 * left.spans[0]
    # Of the points that are there at every N, the one whose squares best fit the panel.
    radii = np.hypot(*sample.centred.points[: size.values[0]].T)
    chosen = int(np.abs(radii - left.spans[0] / 4).argmin())

    @cache
    def analysed(N: int) -> tuple[Scatter, Array]:
        """The first N points, centred, and their first principal axis."""
        part = sample.first(N).centred
        varies = np.ptp(part.points, axis=0).any()
        return part, pca(part.points).axes.to_numpy()[:, 0] if varies else np.full(2, np.nan)

    def draw(N: int, angle: float) -> Frame:
        part, principal = analysed(N)
        direction = _rotation(angle)(PLANE.vector([1, 0]))
        axis, (run, rise) = span(direction), direction.to_numpy()
        along, across = (scatter.images(projection(S), part.points) for S in (axis, perp(axis)))
        line = part.line(0, rise / run)
        below = scatter.graph(line, part.few[:, 0])
        point, foot, origin = part.points[chosen], along[chosen], np.zeros(2)
        trial = reach * np.array([[-run, -rise], [run, rise]])
        traces: list[Trace] = [
            left.squares(point[None], scatter.graph(line, point[:1]), RED, "vertical square"),
            left.segments(part.few, below, tint(RED, 0.7), width=1),
            left.lines(part.best_line(left.ranges[0]), ORANGE, "best axis", dash="dash"),
            right.patch(_square(origin, foot, point), SKY, "square along", 0.3),
            right.patch(_square(foot, point, origin), GREEN, "square across", 0.3),
            right.segments(part.few, along[scatter.evenly(N)], tint(GREEN, 0.8), width=1),
            right.segments(origin, point, INK, width=1, dash="dot"),
            right.segments(-reach * principal, reach * principal, ORANGE, dash="dash"),
        ]
        for panel in (left, right):
            traces += [
                panel.lines(trial, BLUE, "trial axis" * (panel is left), 2.5),
                panel.points(part.few, size=5),
                panel.points(point, size=13, symbol="circle-open"),
            ]
        numbers = {
            "vertical squares": part.rss(line),
            "regression angle": _degrees(part.slope),
            "squares across": _total_square(across),
            "squares along": _total_square(along),
            "along + across": _total_square(part.points),
            "principal angle": _degrees(principal[1] / principal[0]) if principal[0] else 90.0,
        }
        note = "Along and across add up to the same at every angle, so least across is most along."
        return Frame(traces, numbers, f"{note} {part.note}")

    angles = Slider("angle", "trial axis, in degrees", np.arange(-85.0, 86, 5).tolist(), -20.0)
    layout = arrange([left, right], height=470)
    return Figure("PCA against regression", layout, draw, [size, angles])


def _mixture() -> Scatter:
    sources = np.random.default_rng(1).uniform(-1, 1, (800, 2))
    return Scatter(scatter.images(linear_map(PLANE, PLANE, [[2.6, 0.9], [1.0, 1.6]]), sources))


def whitening_stages(x: Values = None, y: Values = None, names: Names = None) -> Figure:
    """Points from raw to rotated to whitened to separated, with their covariance ellipse.

    The default mixes two uniform sources. Points keep their colours, which follow the first source.

    >>> gf.figures.whitening_stages().numbers(stage="whitened", rotation=30)["covariance"]
    0.0
    """
    sample = scatter.scatter_of(x, y, names, _mixture(), least=4)
    rotated = pca(sample.points)
    if rotated.rank < 2:
        raise InvalidData("the points lie on a line, so there is no second direction to whiten")
    separated = ica(sample.points)
    scores = (rotated.scores, whiten(sample.points, "pca").scores, separated.scores)
    stages = dict(zip(_STAGES, [sample.centred.points, *map(np.asarray, scores)], strict=True))
    spreads = {stage: covariance((PLANE ** len(sample)).vector(c)) for stage, c in stages.items()}
    rows = scatter.thinned(stages["separated"])
    shades = stages["separated"][rows, 0].round(2)

    def shapes(stage: str, rotation: float = 0) -> tuple[Array, Array, Array]:
        """The points, the ellipse and the covariance."""
        turn = _rotation(rotation)
        spread = turn @ spreads[stage] @ turn.dual
        ellipse = scatter.images(sqrt(spread @ flat(PLANE)), 2 * unit_circle())
        return scatter.images(turn, stages[stage][rows]), ellipse, spread.to_numpy()

    def picture(panel: Panel, points: Array, ellipse: Array, name: str = "") -> list[Trace]:
        dots = panel.points(points, shades, colorscale="Viridis", size=4)
        return [dots, panel.lines(ellipse, RED, name, 2.5)]

    raw, white = (np.hypot(*np.vstack(shapes(s)[:2]).T).max() for s in ("raw", "whitened"))
    # Whitened coordinates have no units, so the data's may need another scale beside them.
    unit = 1.0 if 0.5 < raw / white < 2 else float(f"{raw / white:.1g}")
    left = Panel(sample.centred.names, [around_zero(raw, margin=0.03)] * 2, 1, "The data")
    limits = [around_zero(raw / unit, white, margin=0.03)] * 2
    right = Panel(("across", "up"), limits, 1, "At this stage", 2)
    before = picture(left, *shapes("raw")[:2], "covariance ellipse, at 2 standard deviations")

    def draw(stage: str, rotation: float) -> Frame:
        notes = [_STAGES[stage], scatter.left_out(len(rows), len(sample))]
        if stage in ("whitened", "separated"):
            points, ellipse, spread = shapes(stage, rotation)
        else:
            points, ellipse, spread = shapes(stage)
            points, ellipse = points / unit, ellipse / unit
            notes.append("The left-over rotation applies after whitening." * bool(rotation))
            notes.append(f"One unit on the right is {numeral(unit)} on the left." * (unit != 1))
        if stage == "separated" and separated.ambiguous:
            notes.append("These sources are too near Gaussian to be told apart.")
        (across, both), (_, up) = spread.tolist()
        both = tidied(both, np.sqrt(across * up))
        numbers = {"variance across": across, "variance up": up, "covariance": both}
        return Frame(before + picture(right, points, ellipse), numbers, " ".join(notes))

    stage = Slider("stage", "stage", list(_STAGES), "raw")
    turn = Slider("rotation", "left-over rotation, degrees", np.arange(-90.0, 91, 5).tolist(), 0.0)
    return Figure("From raw to separated", arrange([left, right], height=470), draw, [stage, turn])


def _require_pca(found: object) -> PrincipalComponents:
    if found is None:
        data = macro()
        names = ("investment", "cpi", "treasury_rate", "unemployment")
        return pca({name: np.array(data[name], float) for name in names}, scale=True)
    if not isinstance(found, PrincipalComponents):
        raise SpaceMismatch(
            f"this figure draws the result of pca(data), not {type(found).__name__}"
        )
    return found


def _scree(found: PrincipalComponents) -> tuple[Panel, Frame]:
    shares = np.asarray(found.proportions)[:_MOST_BARS]
    places = np.arange(1, len(shares) + 1)
    ranges = [(0.4, len(shares) + 0.6), (0, 1.05)]
    panel = Panel(("component", "share of the variance"), ranges, title="Scree plot", counts=True)
    cumulative = np.column_stack([places, shares.cumsum()])
    traces = [
        panel.trace("share", type="bar", x=places, y=shares, marker={"color": BLUE}, hoverinfo="y"),
        panel.lines(cumulative, INK, "cumulative share") | {"mode": "lines+markers"},
    ]
    variances = np.asarray(found.variances).tolist()
    numbers = {f"variance of PC{k + 1}": variance for k, variance in enumerate(variances[:4])}
    note = f"The first {len(shares)} of {len(variances):,} components are drawn."
    return panel, Frame(traces, numbers, note * (len(shares) < len(variances)))


def _label_places(tips: Array, names: Sequence[str], span: float) -> Array:
    """A place for each name beyond its arrow, moved up or down until it clears the others."""
    line, letter = 0.05 * span, 0.024 * span
    halves = letter / 2 * np.array([len(name) for name in names])
    places = tips.copy()
    places[:, 0] += halves * tips[:, 0] / np.maximum(np.hypot(*tips.T), 1e-9 * span)
    places[:, 0] = np.clip(places[:, 0], halves - span / 2, span / 2 - halves)
    order = np.argsort(np.abs(tips[:, 1]), kind="stable")
    for count, k in enumerate(order):
        others, step = order[:count], np.copysign(line / 2, tips[k, 1])
        beside = others[np.abs(places[others, 0] - places[k, 0]) < halves[others] + halves[k]]
        places[k, 1] += step
        while (np.abs(places[beside, 1] - places[k, 1]) < 0.99 * line).any():
            places[k, 1] += step
    return places


def _biplot(found: PrincipalComponents, pair: Sequence[int], number: int) -> tuple[Panel, Frame]:
    count = found.space.dim
    why = f"A biplot needs two different components, counted from 0; this PCA has {count}."
    listed = pair if is_many(pair) else [pair]
    chosen = [whole_number(k, "a component", 0, count - 1, why) for k in listed]
    if len(chosen) != 2 or chosen[0] == chosen[1]:
        raise InvalidData(f"cannot draw the components {pair!r}. {why}")
    scores, arrows = np.asarray(found.scores)[:, chosen], found.axes.to_numpy()[:, chosen]
    rows, lengths = scatter.thinned(scores), np.hypot(*arrows.T)
    longest = np.argsort(-lengths, kind="stable")[:_MOST_ARROWS]
    stretch = float(f"{0.75 * np.abs(scores[rows]).max() / lengths.max():.1g}")
    shares = np.asarray(found.proportions)
    axes = [f"PC{k + 1} ({shares[k]:.1%})" for k in chosen]
    reach = around_zero(scores[rows], 1.3 * stretch * arrows)
    panel = Panel(axes, [reach, reach], 1, "Biplot", number)
    labels = found.sample.observed.rows
    size = 6 if len(rows) < 500 else 3
    traces = [panel.rows(scores[rows], rows if labels is None else labels[rows], SKY, size)]
    variables = names_of(found.axes.codomain, "x")
    tips, names = stretch * arrows[longest], [variables[k] for k in longest]
    places = _label_places(tips, names, panel.spans[0])
    traces += [mark for tip in tips for mark in panel.arrow((0, 0), tip, RED)]
    traces += [
        panel.segments(tips, places, tint(INK, 0.35), width=1),
        panel.words(places, names, INK, "middle center"),
    ]
    notes = [
        f"Each arrow is a variable's unit vector, projected and stretched by {numeral(stretch)}.",
        f"The {len(longest)} longest of {len(arrows):,} are drawn." * (len(longest) < len(arrows)),
        scatter.left_out(len(rows), len(scores)),
    ]
    numbers = {"share of the variance shown": float(shares[chosen].sum())}
    return panel, Frame(traces, numbers, " ".join(notes))


def _together(*parts: tuple[Panel, Frame]) -> Figure:
    frame = Frame(
        [trace for _, part in parts for trace in part.traces],
        {label: value for _, part in parts for label, value in part.numbers.items()},
        " ".join(part.note for _, part in parts),
    )
    return Figure("Principal components", arrange([panel for panel, _ in parts]), lambda: frame)


def scree(found: PrincipalComponents | None = None) -> Figure:
    """Each principal component's share of the variance, for the result of `pca`.

    >>> found = gf.pca([[0, 0], [2, 0], [0, 1], [2, 1]])
    >>> round(gf.figures.scree(found).numbers()["variance of PC1"], 3)
    1.333
    """
    return _together(_scree(_require_pca(found)))


def biplot(found: PrincipalComponents | None = None, components: Sequence[int] = (0, 1)) -> Figure:
    """The scores on two components, counted from 0, with an arrow for each variable.

    >>> gf.figures.biplot(components=(0, 2))
    Figure('Principal components')
    """
    return _together(_biplot(_require_pca(found), components, 1))


def scree_and_biplot(
    found: PrincipalComponents | None = None, components: Sequence[int] = (0, 1)
) -> Figure:
    """Both, side by side. The default is four standardized series of `datasets.macro`.

    >>> round(gf.figures.scree_and_biplot().numbers()["share of the variance shown"], 1)
    0.8
    """
    found = _require_pca(found)
    return _together(_scree(found), _biplot(found, components, 2))
