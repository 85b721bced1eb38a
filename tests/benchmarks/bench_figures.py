"""A drag at 200 points, and the plots of a million-row fit."""

import numpy as np
import plotly.graph_objects as go
import statsmodels.api as sm
from harness import Row, race, seconds

import gelfand as gf


def _drag(task, figure, positions):
    """From the browser's request to the JSON of the answer."""
    widget, turn = figure.widget, iter(range(10**9))

    def job():
        widget.request = {"handle": 0, "position": positions[next(turn) % 2]}

    return Row(task, "a budget of 50 ms", seconds(job), 0.05, 1)


def rows():
    random = np.random.default_rng(0)
    x, noise = random.standard_normal((2, 200))
    yield _drag("drag a point of 200", gf.figures.regression_line(x, x + noise), [[0, 1], [1, 0]])
    yield _drag("drag y", gf.figures.pseudoinverse(), [[0, 1, 2], [1, 0, 2]])

    X = np.column_stack([np.ones(10**6), random.standard_normal((10**6, 4))])
    y = X.sum(axis=1) + random.standard_normal(10**6)

    def ours():
        return gf.figures.diagnostics(gf.least_squares(X, y)).to_html()

    def theirs():
        fit = sm.OLS(y, X).fit()
        influence = fit.get_influence()
        r = influence.resid_studentized_internal
        quantiles = sm.ProbPlot(r)
        plots = [
            (fit.fittedvalues, fit.resid),
            (quantiles.theoretical_quantiles, quantiles.sample_quantiles),
            (fit.fittedvalues, np.sqrt(np.abs(r))),
            (influence.hat_matrix_diag, r),
        ]
        return go.Figure([go.Scattergl(x=a, y=b, mode="markers") for a, b in plots]).to_html()

    task, peer = "fit 1,000,000 × 5, and its diagnostics as HTML", "statsmodels and Plotly"
    yield race(task, ours, {peer: theirs}, 0.5)
    yield Row("the size of that file", peer, len(ours()) / 1e6, len(theirs()) / 1e6, 0.1, "MB")
    yield race(
        "fit 1,000,000 × 5, and its geometry as HTML",
        lambda: gf.figures.fit_geometry(gf.least_squares(X, y)).to_html(),
        {"statsmodels, the fit alone": lambda: sm.OLS(y, X).fit().rsquared},
    )
