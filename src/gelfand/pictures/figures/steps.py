"""The algebra of least squares, step by step in SymPy, for one predictor and for two."""

from __future__ import annotations

import html
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gelfand.core.constructors import Power
from gelfand.core.spaces import Euclidean, R, Scalars
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData, NotEstimable, TooLarge
from gelfand.lazy import Expr, sympy
from gelfand.linear.gradients import gradient
from gelfand.pictures.figures.page import Page
from gelfand.pictures.figures.scatter import Values, column, paired
from gelfand.statistics.models.experiment import Experiment
from gelfand.statistics.multivariate.moments import centre
from gelfand.theory.metrics import inner

MOST_POINTS = 12  # each is a line of the residuals, which should fit on a screen
_CENTRE = "Measure the points from their means."
_PROJECTING = "Projecting y onto the estimation space"


class Deduction(NamedTuple):
    """Some words, and the SymPy equation that they lead to."""

    words: str
    equation: Expr


class Steps(Page):
    """A derivation: a sequence of (words, equation). It shows itself and saves like a figure.

    >>> gf.figures.one_predictor_steps([1, 2, 3], [1, 2, 4])[-1].equation
    Eq(a, 3/2)
    """

    def __init__(self, title: str, steps: Sequence[tuple[str, Expr, Expr]]) -> None:
        self.title = title
        self.steps = [
            Deduction(words, sympy.Eq(left, right, evaluate=False)) for words, left, right in steps
        ]

    def __getitem__(self, k: int) -> Deduction:
        return self.steps[k]

    def __iter__(self) -> Iterator[Deduction]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        lines = (f"{words}\n    {eq.lhs} = {eq.rhs}" for words, eq in self)
        return "\n".join([self.title, *lines])

    def _repr_markdown_(self) -> str:
        parts = (f"{words}\n\n$${sympy.latex(equation)}$$" for words, equation in self)
        return "\n\n".join([f"**{self.title}**", *parts])

    def _body(self) -> str:
        items = "".join(
            f'<li>{html.escape(words)}<div class="equation"><math displaystyle="true">'
            f"{sympy.mathml(equation, printer='presentation')}</math></div></li>"
            for words, equation in self
        ).replace("<mo>-</mo>", "<mo>−</mo>")
        return f'<div class="gelfand-figure"><h3>{self.title}</h3><ol>{items}</ol></div>'


def _variables(**given: Values) -> list[Vector[Power[Scalars]]]:
    """Each variable in ℝⁿ, centred: the user's numbers exactly, or three symbols."""
    if all(values is None for values in given.values()):
        return [(R**3).vector(sympy.symbols(f"{name}1:4")) for name in given]
    if any(values is None for values in given.values()):
        raise InvalidData(f"give all of {', '.join(given)}, or none of them for symbols")
    if (n := column(given["x"], "x").space.n) > MOST_POINTS:
        raise TooLarge(f"the steps write out every point, up to {MOST_POINTS}; use lm for {n:,}")
    return [centre(v) for v in paired(list(given.values()), list(given), exact=True)]


def _solved(
    predictors: list[Vector[Power[Scalars]]], y: Vector[Power[Scalars]], unknowns: list[Expr]
) -> tuple[Expr, Expr, list[Expr], Expr]:
    """The residuals, their sum of squares and its derivatives, written out; and the estimate."""
    inputs = [[x[i] for x in predictors] for i in range(y.space.n)]
    experiment = Experiment((Euclidean("V", len(predictors)) ** y.space.n).vector(inputs), R)
    if experiment.rank < len(predictors):
        raise NotEstimable("once centred, the predictors are dependent or zero; give other points")
    f = experiment.parameter_space.symbol("f")
    residual = y - experiment.design(f)
    rss = inner(residual, residual)
    residuals, total, slopes = (
        part.subs({f: [unknowns]}).to_sympy() for part in (residual, rss, gradient(rss, f))
    )
    total, *slopes = (part.expand().collect(unknowns) for part in (total, *slopes))
    return residuals, total, slopes, experiment.fit(y).estimate.to_sympy()


def one_predictor_steps(x: Values = None, y: Values = None) -> Steps:
    """From the residuals of y = a x to a = Sxy / Sxx, for three centred points or the user's.

    >>> gf.figures.one_predictor_steps()[-1].equation
    Eq(a, (x1*y1 + x2*y2 + x3*y3)/(x1**2 + x2**2 + x3**2))
    """
    a, r, RSS, Sxx, Sxy = sympy.symbols("a r RSS S_xx S_xy")
    xs, ys = _variables(x=x, y=y)
    residuals, rss, (slope,), estimate = _solved([xs], ys, [a])
    squares, products = inner(xs, xs).to_sympy(), inner(xs, ys).to_sympy()
    steps = [
        (f"{_CENTRE} The line y = a x leaves residuals.", r, residuals),
        ("Square them, add up, and collect the powers of a.", RSS, rss),
        ("The least sum is where the derivative is zero.", slope, 0),
        ("Its coefficient of a is twice the sum of squares of x.", Sxx, squares),
        ("Its constant is minus twice the sum of products.", Sxy, products),
        ("So the slope is their ratio.", a, Sxy / Sxx),
        (f"{_PROJECTING} gives just that, with no calculus.", a, estimate[0]),
    ]
    return Steps("The slope of a line, step by step", steps)


def two_predictor_steps(x: Values = None, z: Values = None, y: Values = None) -> Steps:
    """From the residuals of y = a x + b z to the 2 × 2 system in the covariances.

    >>> gf.figures.two_predictor_steps([1, 2, 3], [0, 2, 1], [1, 2, 4])[-1].equation.rhs.T
    Matrix([[5/3, -1/3]])
    """
    a, b, r, RSS = sympy.symbols("a b r RSS")
    xs, zs, ys = _variables(x=x, z=z, y=y)
    residuals, _, derivatives, estimate = _solved([xs, zs], ys, [a, b])
    Matrix, divisor = sympy.ImmutableMatrix, 2 * (ys.space.n - 1)
    system, target = sympy.linear_eq_to_matrix([d / divisor for d in derivatives], [a, b])
    unknowns, values = Matrix([a, b]), Matrix(system.row_join(target)).applyfunc(sympy.together)
    s = Matrix(2, 3, sympy.symbols("s_xx s_xz s_xy s_xz s_zz s_zy"))
    steps = [
        (f"{_CENTRE} The plane y = a x + b z leaves residuals.", r, residuals),
        ("Square them and add up.", RSS, residuals.dot(residuals)),
        ("At the least sum, the derivative with respect to a is zero.", derivatives[0], 0),
        ("So is the derivative with respect to b.", derivatives[1], 0),
        (f"Divide both by 2(N − 1) = {divisor}. The coefficients are then covariances.", s, values),
        ("These are the normal equations.", sympy.MatMul(s[:, :2], unknowns), s[:, 2]),
    ]
    if not ys.to_sympy().free_symbols:
        steps.append((f"{_PROJECTING} solves them.", unknowns, Matrix(estimate.T)))
    return Steps("Two slopes, step by step", steps)
