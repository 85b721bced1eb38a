"""The usual plots of a PCA: the scree plot and the biplot."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gelfand.datasets import macro
from gelfand.errors import InvalidData, SpaceMismatch
from gelfand.numerics.protocol import Array
from gelfand.pictures.figures.figure import Figure, Frame
from gelfand.pictures.figures.panels import Panel, around_zero, arrange
from gelfand.pictures.figures.style import BLUE, INK, RED, SKY, numeral, tint
from gelfand.pictures.figures.thinning import left_out, thinned
from gelfand.statistics.models.layout import names_of
from gelfand.statistics.multivariate.principal import PrincipalComponents, pca
from gelfand.statistics.options import is_many, whole_number

_MOST_BARS, _MOST_ARROWS = 40, 15  # more could not be told apart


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
    rows, lengths = thinned(scores), np.hypot(*arrows.T)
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
        left_out(len(rows), len(scores)),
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
