"""Interactive figures, computed from the library's own objects. They need the `plots` extra.

Each function draws default data when it is given none. A figure shows itself in Jupyter and in
marimo, and `save` writes an HTML file that needs neither Python nor a network.

`GALLERY` maps a name to a function of no arguments, for each default figure.

>>> gf.figures.GALLERY["variance_squares"]()
Figure('Variance as squares', N=8)
"""

from collections.abc import Callable, Mapping
from functools import partial

from gelfand.pictures.figures.components import (
    biplot,
    pca_against_regression,
    scree,
    scree_and_biplot,
    whitening_stages,
)
from gelfand.pictures.figures.figure import Figure
from gelfand.pictures.figures.fits import diagnostics, fit_geometry
from gelfand.pictures.figures.lines import regression_line, residual_squares, rss_slice, rss_surface
from gelfand.pictures.figures.page import Page
from gelfand.pictures.figures.regimes import REGIMES, pseudoinverse
from gelfand.pictures.figures.spread import (
    correlation_distance,
    covariance_rectangles,
    variance_estimates,
    variance_squares,
)
from gelfand.pictures.figures.steps import Steps, one_predictor_steps, two_predictor_steps

GALLERY: Mapping[str, Callable[[], Page]] = {
    "variance_estimates": variance_estimates,
    "variance_squares": variance_squares,
    "covariance_rectangles": covariance_rectangles,
    "regression_line": regression_line,
    "residual_squares": residual_squares,
    "rss_surface": rss_surface,
    "rss_slice": rss_slice,
    "one_predictor_steps": one_predictor_steps,
    "two_predictor_steps": two_predictor_steps,
    "correlation_distance": correlation_distance,
    "pca_against_regression": pca_against_regression,
    **{f"pseudoinverse_{regime}": partial(pseudoinverse, regime) for regime in REGIMES},
    "fit_geometry": fit_geometry,
    "whitening_stages": whitening_stages,
    "diagnostics": diagnostics,
    "scree_and_biplot": scree_and_biplot,
}

__all__ = [
    "GALLERY",
    "REGIMES",
    "Figure",
    "Page",
    "Steps",
    "biplot",
    "correlation_distance",
    "covariance_rectangles",
    "diagnostics",
    "fit_geometry",
    "one_predictor_steps",
    "pca_against_regression",
    "pseudoinverse",
    "regression_line",
    "residual_squares",
    "rss_slice",
    "rss_surface",
    "scree",
    "scree_and_biplot",
    "two_predictor_steps",
    "variance_estimates",
    "variance_squares",
    "whitening_stages",
]
