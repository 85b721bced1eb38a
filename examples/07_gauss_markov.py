import marimo

__generated_with = "0.26.1"
app = marimo.App(
    width="medium",
    app_title="7. Gauss–Markov and generalized least squares",
)

with app.setup(hide_code=True):
    import marimo as mo
    import numpy as np
    from course import Exercise, show

    import gelfand as gf


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    # 7. Gauss–Markov and generalized least squares

    Least squares is natural geometry. Is it good statistics? Suppose that $y = X b + \varepsilon$,
    where the noise has mean zero and is equally large in all directions: its covariance is the
    identity.

    ## The statement

    A linear estimator is a map $L : Y \to B$. It is **unbiased** if it is right whenever there is
    no noise, which is to say that this diagram commutes.
    """)


@app.cell
def _():
    B, Y = gf.Euclidean("B"), gf.Euclidean("Y")
    X, L = gf.Hom(B, Y).symbol("X"), gf.Hom(Y, B).symbol("L")
    unbiased = gf.Diagram([X, L], [B.identity()])
    show(unbiased)
    return L, X, Y, unbiased


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    Its error is then $L \varepsilon$, whose covariance is $L L^\dagger$. The **theorem of Gauss and
    Markov** says that no unbiased $L$ has a smaller covariance than least squares has, which is
    $(X^\dagger X)^{-1}$. For maps, $A \le C$ means that $C - A$ is positive semidefinite: no
    variable is estimated better.

    ## The proof

    The difference is a square.
    """)


@app.cell
def _(L, X, unbiased):
    least = gf.inverse(gf.adjoint(X) @ X)
    show(gf.prove(gf.Le(least, L @ gf.adjoint(L)), given=unbiased.statement))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Other noise, other angles

    If the noise has covariance $\Sigma$, measure lengths in units of the noise: use the inner
    product $\Sigma^{-1}$. In it the noise is equally large in all directions again, and the theorem
    applies. Ordinary, weighted and **generalized** least squares are one projection under three
    inner products.
    """)


@app.cell
def _(X, Y):
    Sigma = gf.Hom(Y, Y).symbol("Σ")
    metric = gf.flat(Y) @ gf.inverse(Sigma)
    P = gf.projection(X.image, metric=metric)
    return P, Sigma


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Real data

    Longley's years are not independent trials: a good year tends to follow a good year. Let the
    noise of years $i$ and $j$ have correlation $\rho^{|i - j|}$, and move $\rho$. At 0 this is
    ordinary least squares.
    """)


@app.cell
def _():
    rho = mo.ui.slider(0, 0.9, step=0.1, value=0.4, label="ρ", show_value=True)
    rho
    return (rho,)


@app.cell
def _(rho):
    longley = gf.datasets.longley()
    years = np.arange(16)
    noise = rho.value ** abs(years[:, None] - years)

    fit = gf.lm("employed ~ gnp + population", longley, covariance=noise)
    show(fit.summary())
    return fit, longley, noise


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The picture

    The picture is drawn in the inner product $\Sigma^{-1}$, and there the right angle survives
    every $\rho$. In the ordinary inner product it is there only at $\rho = 0$.
    """)


@app.cell
def _(fit):
    show(gf.figures.fit_geometry(fit))


@app.cell
def _(fit):
    def degrees(metric):
        return round(np.degrees(float(gf.angle(fit.fitted, fit.residual, metric=metric))), 4)

    show(
        ("Degrees between ŷ and e, under Σ⁻¹", degrees(fit.experiment.metric)),
        ("In the ordinary inner product", degrees(None)),
    )


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The matrix formula

    Written out, the estimator is $(X^\top \Sigma^{-1} X)^{-1} X^\top \Sigma^{-1}$. It gives the
    projection, and on Longley's data it gives the table's estimates.
    """)


@app.cell
def _(P, Sigma, X, Y, fit, longley, noise):
    weighed = gf.adjoint(X) @ gf.inverse(Sigma)
    G = (gf.inverse(weighed @ X) @ weighed).named("G")
    y = Y.symbol("y")
    show(
        gf.prove(gf.Eq(X @ G, P), given=gf.positive_definite(Sigma)),
        ("For Longley", G(y).subs({X: fit.design_matrix, Sigma: noise, y: longley["employed"]})),
    )
    return (weighed,)


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Exercises

    Three trials measure one number, so the design map is `thrice`, from $\mathbb R$ to
    $\mathbb R^3$. An estimator is a variable on $\mathbb R^3$: `estimators.vector([a, b, c])`.
    """)


@app.cell
def _():
    thrice = gf.repeat(gf.R, 3)
    estimators = thrice.codomain.dual
    show(("For example, the first trial alone", estimators.vector([1, 0, 0])))
    return (thrice,)


@app.cell(hide_code=True)
def _(thrice):
    exercise_1 = Exercise(
        r"""
        **1.** Give an unbiased estimator that uses all three trials, and is not the mean.
        """,
        test=lambda answer: (
            gf.isclose(answer(thrice(1)), 1)
            and answer.to_numpy().all()
            and not gf.isclose(answer, gf.pinv(thrice))
        ),
        hint="Its three weights must add up to 1, and differ.",
    )
    show(exercise_1)
    return (exercise_1,)


@app.cell
def _(exercise_1):
    exercise_1.check(...)


@app.cell(hide_code=True)
def _(thrice):
    exercise_2 = Exercise(
        r"""
        **2.** The trials are uncorrelated, with variances 1, 2 and 2. Give the best unbiased
        estimator.
        """,
        test=lambda answer: gf.isclose(
            thrice @ answer, gf.projection(thrice.image, gf.weighting((gf.R**3).vector([2, 1, 1])))
        ),
        hint="Weigh each trial by the inverse of its variance.",
    )
    show(exercise_2)
    return (exercise_2,)


@app.cell
def _(exercise_2):
    exercise_2.check(...)


@app.cell(hide_code=True)
def _(X, weighed):
    exercise_3 = Exercise(
        r"""
        **3.** Generalized least squares is ordinary least squares on whitened data. Give a map
        $Z : Y \to Y$, written in `Sigma`, for which
        $(Z X)^\dagger (Z X) = X^\dagger \Sigma^{-1} X$.
        """,
        test=lambda answer: gf.adjoint(answer @ X) @ answer @ X == weighed @ X,
        hint="You need `gf.sqrt` and `gf.inverse`.",
    )
    show(exercise_3)
    return (exercise_3,)


@app.cell
def _(exercise_3):
    exercise_3.check(...)


if __name__ == "__main__":
    app.run()
