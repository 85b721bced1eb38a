"""Showing, saving, and refusing."""

import json
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy

import gelfand as gf

figures = gf.figures
X, Y = [1, 2, 4, 7, 8, 12], [3, 1, 4, 4, 9, 7]
OF_POINTS = [
    figures.variance_squares,
    figures.covariance_rectangles,
    figures.regression_line,
    figures.residual_squares,
    figures.rss_surface,
    figures.rss_slice,
    figures.pca_against_regression,
    figures.whitening_stages,
]


def ends(figure):
    return [{name: s.values[end] for name, s in figure.sliders.items()} for end in (0, -1)]


@pytest.mark.parametrize("name", figures.GALLERY)
def test_every_default_is_valid_at_both_ends_of_its_sliders(name):
    figure = figures.GALLERY[name]()
    if isinstance(figure, figures.Steps):
        assert figure.to_html().count("<math") == figure._repr_markdown_().count("$$") / 2 > 5
    else:
        assert all(figure.to_plotly(**settings).data for settings in ends(figure))


@pytest.mark.parametrize("draw", OF_POINTS)
@pytest.mark.parametrize(
    ("x", "y"),
    [
        (1.8e9 + np.array(X), 1e-9 * np.array(Y)),
        ([2, 2, 2, 2, 3, 5], [1, 1, 1, 1, 4, 0]),
        ([Decimal(k) / 10 for k in X], pl.Series("y", Y)),
    ],
    ids=["units", "ties", "kinds"],
)
def test_data_as_people_hold_them(draw, x, y):
    figure = draw(x, y)
    assert all(figure.frame_at(**settings).traces for settings in ends(figure))
    if "least sum of squares" in (numbers := figure.numbers()):
        x, y = np.array(x, float), np.array(y, float)
        expected = np.polyfit(x - x[0], y, 1, full=True)[1][0]
        assert numbers["least sum of squares"] == pytest.approx(expected, rel=1e-9, abs=0)


def test_columns_are_paired_by_label_and_name_the_axes():
    frame = pd.DataFrame({"dose": X, "a < b": Y})
    figure = figures.regression_line(frame["dose"], frame["a < b"][::-1])
    assert figure.numbers()["slope"] == pytest.approx(np.polyfit(X, Y, 1)[0])
    assert figure.layout["yaxis"]["title"]["text"] == "a &lt; b"


def test_a_derivation_reads_columns_as_a_figure_does():
    frame = pd.DataFrame({"x": [0.1, 0.2, 0.3], "y": [1, 2, 4]})
    assert figures.one_predictor_steps(frame["x"], frame["y"][::-1])[-1].equation.rhs == 15


def test_the_users_rows_are_all_used_until_the_slider_moves():
    for draw in OF_POINTS:
        assert draw(X * 5, Y * 5).state.get("N", 30) == 30


@pytest.mark.parametrize("y", [[0.0] * 6, [5.0] * 6, 2.0 * np.array(X)])
def test_an_exact_fit_has_a_flat_geometry(y):
    numbers = figures.fit_geometry(gf.lm("y ~ x", {"x": X, "y": y})).numbers()
    assert numbers["‖y − ŷ‖²"] == pytest.approx(0, abs=1e-20)
    assert numbers["‖y‖²"] == pytest.approx(np.dot(y, y))


def test_the_callers_array_is_neither_changed_nor_followed():
    x = np.array(X, float)
    figure = figures.regression_line(x, Y).drag(0, (0, 0))
    assert x[0] == 1
    x[1] = 100
    assert figure.set(point=0.0).frame.handles[1, 0] == 2


REFUSED = {
    "row 1 of y is missing": lambda: figures.regression_line([1, 2], [1, np.nan]),
    "is text": lambda: figures.rss_slice(["a", "b"], [1, 2]),
    "has 3 rows": lambda: figures.rss_slice([1, 2, 3], [1, 2]),
    "both x and y": lambda: figures.variance_squares(X),
    "one column": lambda: figures.variance_squares([[1, 2], [3, 4]], [1, 2]),
    "x is constant": lambda: figures.residual_squares([1, 1], [1, 2]),
    "has symbols": lambda: figures.residual_squares([1, sympy.Symbol("t")], [1, 2]),
    "a pair": lambda: figures.residual_squares(names="xy"),
    "population is constant": lambda: figures.variance_estimates([2, 2]),
    "series is constant": lambda: figures.correlation_distance([2, 2, 2]),
    "on a line": lambda: figures.whitening_stages(X, X),
    "no slider 'n'": lambda: figures.variance_squares().set(n=3),
    "whole number from 2 to 100": lambda: figures.variance_squares().set(N=2.5),
    "one of raw": lambda: figures.whitening_stages(X, Y).set(stage="white"),
    "13 handles": lambda: figures.regression_line().drag(13, (0, 0)),
    "2 numbers": lambda: figures.regression_line().drag(0, (0, np.nan)),
    "saved as HTML": lambda: figures.scree().save("scree.png"),
    "2 or 3 rows": lambda: figures.pseudoinverse(np.eye(4)),
    "one of square": lambda: figures.pseudoinverse("thin"),
    "3 entries": lambda: figures.pseudoinverse("tall", [1, 2]),
    "draws a Fit": lambda: figures.diagnostics(X),
    "different outputs": lambda: figures.fit_geometry(*(gf.least_squares(X, y) for y in (X, Y))),
    "differ in their offsets": lambda: figures.fit_geometry(
        *(gf.lm(f"y ~ {terms}", {"x": X, "y": Y}) for terms in ("x", "offset(x)"))
    ),
    "fit is exact": lambda: figures.diagnostics(gf.least_squares(np.eye(2), [1, 2])),
    "which response": lambda: figures.diagnostics(gf.least_squares(X, np.column_stack([Y, Y]))),
    "result of pca": lambda: figures.scree(np.eye(3)),
    "two different": lambda: figures.biplot(components=(1, 4)),
    "z has 2": lambda: figures.two_predictor_steps(X, [1, 2], Y),
    "up to 12": lambda: figures.one_predictor_steps(range(13), range(13)),
    "dependent": lambda: figures.two_predictor_steps(X, X, Y),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_bad_input_names_its_cause(cause):
    with pytest.raises(gf.GelfandError, match=cause):
        REFUSED[cause]()


def test_the_widget_answers_requests_and_follows_python():
    figure = figures.regression_line(X, Y)
    widget = figure.widget
    widget.request = {"handle": 0, "position": [0, 5]}
    assert json.loads(widget.view)["handles"][0] == [0, 5]
    widget.request = {"slider": "centroid", "place": 0}
    assert figure.state["centroid"] == figure.sliders["centroid"].values[0]
    figure.set(centroid=1.0)
    assert json.loads(widget.view)["handles"][0] == [0, 6]
    widget.request = {"handle": 0, "position": [0, 1, 2]}
    assert "2 numbers" in json.loads(widget.view)["note"]
    assert "application/vnd.jupyter.widget-view+json" in figure._repr_mimebundle_()[0]


def test_without_the_extra_the_error_says_how_to_install_it():
    script = (
        "import sys; sys.modules['plotly'] = sys.modules['anywidget'] = None\n"
        "from gelfand import figures\n"
        "figures.regression_line()"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stderr.strip().endswith("pip install '.[plots]'")
