import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="5. The four spaces")

with app.setup(hide_code=True):
    import marimo as mo
    import sympy
    from course import Exercise, show

    import gelfand as gf


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    # 5. The four spaces

    Drag a point, and the line follows. Drag the centroid, and the line goes with it. This lesson
    explains what the line is doing: it is casting a shadow at right angles, in a space with one
    dimension for each point.
    """)


@app.cell
def _():
    show(gf.figures.regression_line())


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The statement

    The design map $\widehat{\widehat x} : [V, W] \to W^n$ of lesson 4 brings four spaces with it.

    | Space | Is | Holds |
    |:--|:--|:--|
    | parameter space | its domain $[V, W]$ | every map that might be the true one |
    | observation space | its codomain $W^n$ | everything that might be observed |
    | estimation space | its image | what could be observed if there were no noise |
    | error space | the image's orthogonal complement | what only noise can produce |

    "Orthogonal" is the first word of this course that needs an inner product, and only $W$ needs
    one. To **fit** is to split the observations along the last two spaces: $y = \hat y + e$.
    """)


@app.cell
def _():
    V, W, n = gf.Space("V"), gf.Euclidean("W"), sympy.Symbol("n")
    show(gf.diagrams.four_spaces(gf.Experiment((V**n).symbol("x"), W)))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The proof

    The argument works for any linear map between Euclidean spaces, so write $X : B \to Y$ for the
    design map and $b$ for a parameter. The residual $e$ is orthogonal to whatever any $b$ would
    have produced. In the proof, $X^\dagger$ is the adjoint, and the projection is spelt $X X^+$, as
    lesson 6 will explain.
    """)


@app.cell
def _():
    B, Y = gf.Euclidean("B"), gf.Euclidean("Y")
    X, b, y = gf.Hom(B, Y).symbol("X"), B.symbol("b"), Y.symbol("y")

    P = gf.projection(X.image)
    e = (y - P(y)).named("e")
    show(gf.prove(gf.Eq(gf.inner(X(b), e), 0)))
    return P, X, b, e, y


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    By Pythagoras, then, no $b$ misses $y$ by less than $e$ does. That is the method of least
    squares, and it took no calculus.
    """)


@app.cell
def _(X, b, e, y):
    miss = y - X(b)
    closest = gf.Le(gf.inner(e, e), gf.inner(miss, miss))
    show((gf.prove(closest).status, closest))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Real data

    The ammonia plant's air flow and loss were recorded on 21 days. The inputs alone fix the four
    spaces, before any loss is measured.
    """)


@app.cell
def _():
    plant = gf.datasets.stackloss()
    days = gf.R**21
    air, loss = days.vector(plant["air_flow"]), days.vector(plant["stack_loss"])

    trials = gf.Experiment(gf.with_intercept(air), gf.R)
    fit = trials.fit(loss)
    show(
        trials,
        ("The estimate", fit.estimate),
        ("Its intercept and slope, rounded", "{:.2f} and {:.2f}".format(*fit.params)),
        ("The inner product of ŷ and e", gf.inner(fit.fitted, fit.residual)),
    )
    return fit, loss, plant, trials


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    The data are exact decimals, so that zero is exactly zero.

    ## The picture

    Nobody can draw $\mathbb R^{21}$. But $y$, its projection $\hat y$ and its mean $\bar y$ span
    only three dimensions of it, so this is the fit itself and not a sketch. Turn it until you see
    the right angle. The familiar $R^2$ is the squared cosine of the angle $\theta$.
    """)


@app.cell
def _(fit):
    show(gf.figures.fit_geometry(fit))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The matrix formula

    In orthonormal coordinates the adjoint is the transpose, and orthogonality reads $X^\top e = 0$:
    the *normal equations*. If they have just one solution, it is
    $\hat\beta = (X^\top X)^{-1} X^\top y$. We write that once, prove that it gives the projection,
    and run it on the plant's data.
    """)


@app.cell
def _(P, X, plant, trials, y):
    beta = (gf.inverse(gf.adjoint(X) @ X) @ gf.adjoint(X))(y).named("β")
    show(
        gf.prove(gf.Eq(X(beta), P(y))),
        ("For the plant", beta.subs({X: trials.design.to_sympy(), y: plant["stack_loss"]})),
    )


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    For comparison, here is the road through calculus, for three points.
    """)


@app.cell
def _():
    show(gf.figures.one_predictor_steps())


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Exercises
    """)


@app.cell(hide_code=True)
def _(plant):
    exercise_1 = Exercise(
        r"""
        **1.** A quadratic in the air flow is fitted to the 21 days. What is the dimension of its
        error space?
        """,
        test=lambda answer: (
            answer == gf.lm("stack_loss ~ air_flow + I(air_flow^2)", plant).df_resid
        ),
        hint="The estimation and error spaces add up to the observation space.",
    )
    show(exercise_1)
    return (exercise_1,)


@app.cell
def _(exercise_1):
    exercise_1.check(...)


@app.cell(hide_code=True)
def _(fit, loss, trials):
    exercise_2 = Exercise(
        r"""
        **2.** Give a sequence in `days`, not zero, that can be added to `loss` without changing the
        estimate.
        """,
        test=lambda answer: answer != 0 and trials.fit(loss + answer).estimate == fit.estimate,
        hint="In which of the four spaces must it lie? `fit` has such a vector.",
    )
    show(exercise_2)
    return (exercise_2,)


@app.cell
def _(exercise_2):
    exercise_2.check(...)


@app.cell(hide_code=True)
def _(trials):
    exercise_3 = Exercise(
        r"""
        **3.** The line always passes through the centroid, because the residuals add up to zero.
        Which sequence in `days` is the residual orthogonal to, to say just that?
        """,
        test=lambda answer: gf.span(answer) == trials.constants.image,
        hint="Write a sum as an inner product. `days.vector` takes a list of 21 numbers.",
    )
    show(exercise_3)
    return (exercise_3,)


@app.cell
def _(exercise_3):
    exercise_3.check(...)


if __name__ == "__main__":
    app.run()
