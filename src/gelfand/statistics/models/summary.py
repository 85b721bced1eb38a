"""What a fit says of itself: the summary, and the way back to the matrices of a textbook."""

from __future__ import annotations

from typing import Generic

import numpy as np

from gelfand.core.constructors import A
from gelfand.core.measured import E
from gelfand.printing import tables
from gelfand.printing.notation import Notation, Printable, Template
from gelfand.statistics.models.inference import FitNumbers
from gelfand.statistics.models.layout import rows_of, table
from gelfand.statistics.report import Grid, Report, cell
from gelfand.theory.subspaces import span_of

_ROUNDING = 2.0**-50  # a residual below this share of y is within y's last few places


def heading(fit: FitNumbers[A, E]) -> list[str | Grid]:
    """The formula, the design map and the four spaces."""
    experiment, formula = fit.experiment, [fit.layout.formula] if fit.layout.formula else []
    design = f"x^^ : {experiment.parameter_space} → {experiment.observation_space}"
    spaces = experiment._spaces().items()
    rows = [((name, space.notation.text, f"dimension {space.dim}"), ()) for name, space in spaces]
    return [*formula, design, Grid((), rows)]


def summary(fit: FitNumbers[A, E]) -> Report:
    """The four spaces above the table of coefficients, in text and in HTML."""
    layout, blocks = fit.layout, heading(fit)
    found, q = fit._estimates, len(layout.responses)
    numbers = np.stack([found.values, found.errors, found.t, found.p], axis=-1)
    determined = fit.experiment._problem.determined
    for j, response in enumerate(layout.responses):
        rows = [
            ((name,), list(row) if known else ["not estimable", "", "", ""])
            for name, row, known in zip(layout.coefficients, numbers[:, j], determined, strict=True)
        ]
        blocks += ["", f"Response {response}"] if q > 1 else [""]
        blocks += [Grid(("estimate", "se", "t", "p"), rows), "", *_overall(fit, j)]
    return Report([*blocks, *layout.remarks, *_cautions(fit)])


def _overall(fit: FitNumbers[A, E], response: int) -> list[str]:
    """s, R² and F, as far as they exist."""
    numbers = (fit.sigma, fit.rsquared, fit.rsquared_adj, fit.fvalue, fit.f_pvalue)
    s, r2, adjusted, F, p = (cell(float(np.ravel(x)[response])) for x in numbers)
    centring = " (not centred)" if fit.df_model == fit.rank else ""
    parts = [
        s and f"s = {s} on {fit.df_resid} df",
        r2 and f"R² = {r2}{centring}",
        adjusted and f"adjusted R² = {adjusted}",
    ]
    line = ", ".join(filter(None, parts))
    return [line, f"F = {F} on {fit.df_model} and {fit.df_resid} df, p = {p}"] if F else [line]


def _cautions(fit: FitNumbers[A, E]) -> list[str]:
    experiment, notes = fit.experiment, []
    if experiment._known is not None:
        fixed = span_of(experiment._known).dim
        notes.append(f"Constraints fix f on a subspace of dimension {fixed}.")
    if experiment.dependency:
        notes.append(f"Some coefficients are not estimable. {experiment.dependency}")
    if fit.df_resid == 0:
        notes.append("The error space has dimension 0, so the noise cannot be estimated.")
    elif (abs(table(fit.residual)).max(0) <= _ROUNDING * abs(table(fit.observed)).max(0)).any():
        notes.append("The residual is 0 or mere rounding, so the tests mean nothing.")
    return notes


class Textbook(Printable, Generic[A, E]):
    """A fit in matrices: X, y, and the formulas for the estimate and the projection.

    >>> gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4]).textbook()
    X, the matrix of x^^:
    [1  0]
    [1  1]
    [1  2]
    estimate    β̂ = (XᵀX)⁻¹Xᵀy
    projection  P = X(XᵀX)⁻¹Xᵀ
    fitted      ŷ = Py
    residual    e = (I − P)y
    covariance  cov(β̂) = s²(XᵀX)⁻¹
    """

    def __init__(self, fit: FitNumbers[A, E]) -> None:
        self._fit = fit

    def _formulas(self) -> dict[str, str]:
        fit, experiment = self._fit, self._fit.experiment
        weighting = experiment._weighting
        M = "" if weighting.metric is None else "W" if weighting.is_diagonal else "Σ⁻¹"
        inverse = "⁻¹" if experiment._problem.determined.all() else "⁻"
        known = " + ".join(["o"] * (fit.offset is not None) + ["Xβ₀"] * (fit._anchor is not None))
        y = f"(y − {known.replace('+', '−')})" if known else "y"
        G = f"(Xᵀ{M}X){inverse}"
        if experiment._known is not None:
            G = f"N(NᵀXᵀ{M}XN){inverse}Nᵀ"
        formulas = {
            "estimate": f"β̂ = {'β₀ + ' * (fit._anchor is not None)}{G}Xᵀ{M}{y}",
            "projection": f"P = X{G}Xᵀ{M}",
            "fitted": f"ŷ = {known + ' + ' if known else ''}P{y}",
            "residual": f"e = (I − P){y}",
            "covariance": f"cov(β̂) = s²{G}" if experiment.W.dim == 1 else f"cov(β̂) = {G} ⊗ S",
        }
        if experiment._known is not None:
            formulas["constraints"] = "Cβ₀ = d, Im N = ker C"
        return formulas

    def describe(self) -> Notation:
        experiment = self._fit.experiment
        X = rows_of(experiment.inputs)
        which = Notation("X", "X") if experiment.W.dim == 1 else Notation("X ⊗ I", r"X \otimes I")
        title = Template(
            "{0}, the matrix of x^^:\n",
            r"{0} \text{{ is the matrix of the design map, with }} X = ",
        )(which)
        matrix = tables.matrix(X, None, experiment.V.labels)
        rows = [
            (Notation(name, rf"\text{{{name}}}"), Notation(text, _latex(text)))
            for name, text in self._formulas().items()
        ]
        return tables.stacked(Notation(title.text + matrix.text, title.latex + matrix.latex), rows)


_LATEX = {
    "β̂": r"\hat\beta ",
    "ŷ": r"\hat y",
    "β": r"\beta ",
    "Σ": r"\Sigma ",
    "⊗": r"\otimes ",
    "⁻¹": "^{-1}",
    "⁻": "^{-}",
    "ᵀ": r"^{\top}",
    "²": "^2",
    "₀": "_0",
    "−": "-",
    **{word: rf"\operatorname{{{word}}}" for word in ("cov", "Im", "ker")},
}


def _latex(text: str) -> str:
    for symbol, command in _LATEX.items():
        text = text.replace(symbol, command)
    return text
