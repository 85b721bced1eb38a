import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="8. The analysis of variance")

with app.setup(hide_code=True):
    import marimo as mo
    import pandas as pd
    from course import Exercise, show

    import gelfand as gf


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    # 8. The analysis of variance

    A model is a subspace: the observations that it could explain with no noise. A smaller model is
    a subspace of a larger one. The analysis of variance is Pythagoras, applied to such a chain.

    ## The statement

    Let $P$ project onto a model, and $P_0$ onto a smaller one. What the small model misses is what
    the large one gains, and what both miss:

    $$
    y - P_0 y = (P y - P_0 y) + (y - P y).
    $$

    The two parts are orthogonal, so their squared lengths add up. These are the **sums of
    squares**, and the dimensions of the subspaces that they lie in are the **degrees of freedom**.

    ## The proof

    Any smaller model is the image of $X \circ K$ for some $K$. Everything follows from one fact:
    projecting onto the large model first does not change the projection onto the small one.
    """)


@app.cell
def _():
    A, B, Y = gf.Euclidean("A"), gf.Euclidean("B"), gf.Euclidean("Y")
    X, K, y = gf.Hom(B, Y).symbol("X"), gf.Hom(A, B).symbol("K"), Y.symbol("y")
    P, P0 = gf.projection(X.image).named("P"), gf.projection((X @ K).image).named("P₀")
    gained, missed = P(y) - P0(y), y - P(y)

    def squares(v):
        return gf.inner(v, v)

    pythagoras = gf.Eq(squares(y - P0(y)), squares(gained) + squares(missed))
    show(gf.prove(gf.Eq(P0 @ P, P0)), (gf.prove(pythagoras).status, pythagoras))
    return K, P, P0, X, Y, gained, missed, squares, y


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Real data

    Does unemployment in the United States depend on the decade? On the season? A *factor* sorts the
    trials into groups, and its model holds the sequences that are constant on each group.
    """)


@app.cell
def _():
    macro = pd.DataFrame(gf.datasets.macro(), dtype=float).query("1960 <= year < 2000")
    data = macro.assign(
        decade=[f"{year // 10 * 10:.0f}s" for year in macro.year],
        season=[f"Q{quarter:.0f}" for quarter in macro.quarter],
    )
    fit = gf.lm("unemployment ~ decade * season", data)
    show(fit.decomposition())
    return data, fit


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    Noise that is equally large in all directions puts about the same square into each dimension. So
    $F$ compares squares *per dimension*: a term's against the error space's. The decades stand far
    above the noise. The seasons are far below it, because these figures were seasonally adjusted
    before we got them. And one quarter is much like the next, so the noise is not independent, and
    the p-values should not be taken at their word. Lesson 7 had the remedy.

    ## The picture

    The models form a lattice, with each joined to those that contain it. A term's degrees of
    freedom are its dimension, less the degrees of freedom of all that it contains.
    """)


@app.cell
def _(fit):
    show(gf.diagrams.hasse(fit))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    And here is the right triangle of the statement, for the decades against the constants.
    """)


@app.cell
def _(data):
    constant, decades = gf.lm("unemployment ~ 1", data), gf.lm("unemployment ~ decade", data)
    show(gf.figures.fit_geometry(decades, constant))
    return constant, decades


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The matrix formula

    The textbook's statistic is a ratio of two quadratic forms, each over the trace of its matrix:

    $$
    F = \frac{y^\top (P - P_0)\, y \;/\; \operatorname{tr}(P - P_0)}
    {y^\top (I - P)\, y \;/\; \operatorname{tr}(I - P)}.
    $$

    We already have its parts. The constants are the first column of the design, which $K$ picks
    out.
    """)


@app.cell
def _(K, P, P0, X, Y, constant, data, decades, gained, missed, squares, y):
    F = (squares(gained) / gf.trace(P - P0)) / (squares(missed) / gf.trace(Y.identity() - P))
    values = {X: decades.design_matrix, K: [[1], [0], [0], [0]], y: data.unemployment}
    show(("By the formula", F.subs(values)), gf.compare(constant, decades))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Exercises
    """)


@app.cell(hide_code=True)
def _():
    exercise_1 = Exercise(
        r"""
        **1.** Suppose that we had five decades and twelve months. How many degrees of freedom would
        their interaction have?
        """,
        test=lambda answer: (
            answer == gf.Tensor(gf.centring(gf.R, 5).image, gf.centring(gf.R, 12).image).dim
        ),
        hint="There are 60 cells. Take away the mean, the decades and the months.",
    )
    show(exercise_1)
    return (exercise_1,)


@app.cell
def _(exercise_1):
    exercise_1.check(...)


@app.cell(hide_code=True)
def _(data, decades, fit):
    exercise_2 = Exercise(
        r"""
        **2.** Write the formula, as a string, of a model for `unemployment` that lies strictly
        between `decades` and `fit`.
        """,
        test=lambda answer: (
            gf.compare(decades, gf.lm(answer, data)).df * gf.compare(gf.lm(answer, data), fit).df
            > 0
        ),
        hint="Look at the lattice. `a * b` means `a + b + a:b`.",
    )
    show(exercise_2)
    return (exercise_2,)


@app.cell
def _(exercise_2):
    exercise_2.check(...)


@app.cell(hide_code=True)
def _(gained, y):
    exercise_3 = Exercise(
        r"""
        **3.** Write the projection onto the subspace in which `gained` lies, using `P` and `P0`.
        """,
        test=lambda answer: answer(y) == gained,
        hint="Read it off the definition of `gained`.",
    )
    show(exercise_3)
    return (exercise_3,)


@app.cell
def _(exercise_3):
    exercise_3.check(...)


if __name__ == "__main__":
    app.run()
