"""The algebra of least squares, step by step in SymPy, for one predictor and for two."""

from __future__ import annotations

import html
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gelfand.core.spaces import Euclidean, R
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData, NotEstimable, TooLarge
from gelfand.evaluate import intake
from gelfand.frames import aligned, index_of
from gelfand.linear.gradients import gradient
from gelfand.pictures.figures.figure import Page
from gelfand.pictures.figures.samples import column
from gelfand.statistics.models.experiment import Experiment
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.multivariate.moments import centre
from gelfand.theory.metrics import inner

MOST_POINTS = 12


class Step(NamedTuple):
    """Some words, and the SymPy equation that they lead to."""

    words: str
    equation: Any


class Steps(Page):
    """A derivation: a sequence of (words, equation). It shows itself and saves like a figure.

    >>> gf.figures.one_predictor_steps([1, 2, 3], [1, 2, 4])[-1].equation
    Eq(a, 3/2)
    """

    def __init__(self, title: str, steps: Sequence[tuple[str, Any, Any]]) -> None:
        from sympy import Eq

        self.title = title
        self.steps = [Step(words, Eq(left, right, evaluate=False)) for words, left, right in steps]

    def __getitem__(self, k: int) -> Step:
        return self.steps[k]

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        lines = (f"{words}\n    {eq.lhs} = {eq.rhs}" for words, eq in self)
        return "\n".join([self.title, *lines])

    def _repr_markdown_(self) -> str:
        from sympy import latex

        parts = (f"{words}\n\n$${latex(equation)}$$" for words, equation in self)
        return "\n\n".join([f"**{self.title}**", *parts])

    def body(self) -> str:
        from sympy import mathml

        items = "".join(
            f'<li>{html.escape(words)}<div class="equation"><math displaystyle="true">'
            f"{mathml(equation, printer='presentation')}</math></div></li>"
            for words, equation in self
        ).replace("<mo>-</mo>", "<mo>−</mo>")
        return f'<div class="gelfand-figure"><h3>{self.title}</h3><ol>{items}</ol></div>'


def _variables(**given: Any) -> list[Vector[Any]]:
    """Each variable in ℝⁿ, centred: the user's numbers exactly, or three symbols."""
    from sympy import symbols

    if all(values is None for values in given.values()):
        return [(R**3).vector(symbols(f"{name}1:4")) for name in given]
    if any(values is None for values in given.values()):
        raise InvalidData(f"give all of {', '.join(given)}, or none of them for symbols")
    lengths = {len(column(values, name)) for name, values in given.items()}
    if len(lengths) > 1:
        raise InvalidData(f"{', '.join(given)} must be equally long")
    if (n := lengths.pop()) > MOST_POINTS:
        raise TooLarge(f"the steps write out every point, up to {MOST_POINTS}; use lm for {n:,}")
    rows = index_of(given["x"])
    read = (intake.read(aligned(v, rows, name), name, exact=True) for name, v in given.items())
    return [centre((R**n).vector(entries.array)) for entries in read]


class _Problem(NamedTuple):
    residuals: Any
    rss: Any
    derivatives: list[Any]
    fit: Fit[Any, Any]


def _problem(predictors: list[Vector[Any]], y: Vector[Any], unknowns: list[Any]) -> _Problem:
    """What the library makes of an abstract f, written out for these unknown coefficients."""
    inputs = [[x[i] for x in predictors] for i in range(y.space.n)]
    V: Any = Euclidean("V", len(predictors))
    experiment = Experiment((V**y.space.n).vector(inputs), R)
    if experiment.rank < len(predictors):
        raise NotEstimable("once centred, the predictors are dependent or zero; give other points")
    f = experiment.parameter_space.symbol("f")
    residual = y - experiment.design(f)
    rss = inner(residual, residual)
    residuals, total, slopes = (
        part.subs({f: [unknowns]}).to_sympy() for part in (residual, rss, gradient(rss, f))
    )
    return _Problem(
        residuals,
        total.expand().collect(unknowns),
        [slope.expand().collect(unknowns) for slope in slopes],
        experiment.fit(y),
    )


def one_predictor_steps(x: Any = None, y: Any = None) -> Steps:
    """From the residuals of y = a x to a = Sxy / Sxx, for three centred points or the user's.

    >>> gf.figures.one_predictor_steps()[-1].equation
    Eq(a, (x1*y1 + x2*y2 + x3*y3)/(x1**2 + x2**2 + x3**2))
    """
    import sympy

    a, r, RSS, Sxx, Sxy = sympy.symbols("a r RSS S_xx S_xy")
    x, y = _variables(x=x, y=y)
    residuals, rss, (slope,), fit = _problem([x], y, [a])
    sums = {Sxx: inner(x, x).to_sympy(), Sxy: inner(x, y).to_sympy()}
    return Steps(
        "The slope of a line, step by step",
        [
            (
                "Measure the points from their means. The line y = a x leaves residuals.",
                r,
                residuals,
            ),
            ("Square them, add up, and collect the powers of a.", RSS, rss),
            ("The least sum is where the derivative is zero.", slope, 0),
            ("Its coefficient of a is twice the sum of squares of x.", Sxx, sums[Sxx]),
            ("Its constant is minus twice the sum of products.", Sxy, sums[Sxy]),
            ("So the slope is their ratio.", a, Sxy / Sxx),
            (
                "Projecting y onto the estimation space gives just that, with no calculus.",
                a,
                fit.estimate.to_sympy()[0],
            ),
        ],
    )


def two_predictor_steps(x: Any = None, z: Any = None, y: Any = None) -> Steps:
    """From the residuals of y = a x + b z to the 2 × 2 system in the covariances.

    >>> gf.figures.two_predictor_steps([1, 2, 3], [0, 2, 1], [1, 2, 4])[-1].equation.rhs.T
    Matrix([[5/3, -1/3]])
    """
    import sympy
    from sympy import ImmutableMatrix as Matrix

    a, b, r, RSS = sympy.symbols("a b r RSS")
    x, z, y = _variables(x=x, z=z, y=y)
    residuals, _, derivatives, fit = _problem([x, z], y, [a, b])
    unknowns, divisor = Matrix([a, b]), len(y) - 1
    system, target = sympy.linear_eq_to_matrix([d / (2 * divisor) for d in derivatives], [a, b])
    covariances = Matrix(2, 3, sympy.symbols("s_xx s_xz s_xy s_xz s_zz s_zy"))
    steps = [
        (
            "Measure the points from their means. The plane y = a x + b z leaves residuals.",
            r,
            residuals,
        ),
        (
            "Square them and add up.",
            RSS,
            residuals.dot(residuals),
        ),
        ("At the least sum, the derivative with respect to a is zero.", derivatives[0], 0),
        ("So is the derivative with respect to b.", derivatives[1], 0),
        (
            f"Divide both by 2(N − 1) = {2 * divisor}. The coefficients are then covariances.",
            covariances,
            Matrix(system.row_join(target)).applyfunc(sympy.together),
        ),
        (
            "These are the normal equations.",
            sympy.MatMul(covariances[:, :2], unknowns),
            covariances[:, 2],
        ),
    ]
    if not y.to_sympy().free_symbols:
        estimate = Matrix(fit.estimate.to_sympy().T)
        steps.append(("Projecting y onto the estimation space solves them.", unknowns, estimate))
    return Steps("Two slopes, step by step", steps)
