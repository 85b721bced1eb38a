import marimo

__generated_with = "0.26.1"
app = marimo.App(
    width="medium",
    app_title="6. The three regimes of the pseudoinverse",
)

with app.setup(hide_code=True):
    import marimo as mo
    from course import Exercise, show

    import gelfand as gf


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    # 6. The three regimes of the pseudoinverse

    We want to run a design map $X : B \to Y$ backwards, from $N$ observations to $D$ parameters.
    Two things can go wrong. Some $y$ may come from no parameter, and some may come from many.

    ## The statement

    The **pseudoinverse** $X^+$ settles both. Of the parameters that come *closest* to $y$, it picks
    the *shortest*. "Closest" needs an inner product on $Y$, and "shortest" needs one on $B$. There
    and back, either way, is an orthogonal projection.
    """)


@app.cell
def _():
    B, Y = gf.Euclidean("B"), gf.Euclidean("Y")
    X, b, y = gf.Hom(B, Y).symbol("X"), B.symbol("b"), Y.symbol("y")
    back = gf.pinv(X)
    onto_image = gf.Eq(X @ back, gf.projection(X.image))
    off_kernel = gf.Eq(back @ X, gf.projection(gf.perp(X.kernel)))
    show(*[(gf.prove(claim).status, claim) for claim in (onto_image, off_kernel)])
    return B, X, Y, b, back, y


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The proof

    "Closest" was lesson 5. For "shortest", take any exact solution $b$, and complete the square. To
    read a law that a step names, look it up in `gf.laws`.
    """)


@app.cell
def _(X, b, back, y):
    show(gf.prove(gf.Le(gf.inner(back(y), back(y)), gf.inner(b, b)), given=gf.Eq(X(b), y)))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The picture

    At full rank there are three regimes. Drag $y$ in each.

    **Square, $N = D$.** Nothing is lost either way, and $X^+$ is the inverse.
    """)


@app.cell
def _():
    show(gf.figures.pseudoinverse("square"))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    **Tall, $N > D$.** $X$ and $X^+$ go back and forth between the estimate and $\hat y$. The
    residual is lost, so $y$ itself cannot be recovered.
    """)


@app.cell
def _():
    show(gf.figures.pseudoinverse("tall"))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    **Wide, $N < D$.** Every $y$ is fitted exactly, by an affine space of dimension $D - N$. $X^+$
    picks its point nearest to zero.
    """)


@app.cell
def _():
    show(gf.figures.pseudoinverse("wide"))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Real data

    Longley explained employment in the United States by a constant and six predictors, so $D = 7$.
    As the years come in, the one problem passes through all three regimes.
    """)


@app.cell
def _(X, back, y):
    longley = gf.datasets.longley()
    employed = longley.pop("employed")
    rows = [[1, *year] for year in zip(*longley.values(), strict=True)]

    def after(years):
        return {X: rows[:years], y: employed[:years]}

    def regime(years):
        free = X.subs(after(years)).kernel
        missed = gf.norm(y - X(back(y))).subs(after(years))
        return f"{free.dim} free dimensions, and a residual of length {float(missed):.1f}"

    show(*[(f"{years} years", regime(years)) for years in (4, 7, 16)])
    return (after,)


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    A residual of zero is no triumph: with seven years, *any* observations would have had one. And
    in the wide regime, "shortest" adds the square of an effect per dollar to that of an effect per
    person, so the answer depends on the units. That is why a `Fit` refuses to name one estimate
    there.

    ## The matrix formula

    Each regime has its own formula, and all three are $X^+$.
    """)


@app.cell
def _(X, back):
    adjoint = gf.adjoint(X)
    square = gf.inverse(X)
    tall = gf.inverse(adjoint @ X) @ adjoint
    wide = adjoint @ gf.inverse(X @ adjoint)
    show(*[gf.prove(gf.Eq(back, formula)) for formula in (square, tall, wide)])


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    Each proof assumes that its inverse exists. Full rank never follows from the shape, and without
    it only $X^+$ is left.

    ## Exercises
    """)


@app.cell(hide_code=True)
def _(X, after, back, y):
    exercise_1 = Exercise(
        r"""
        **1.** Give a parameter that fits the first four years exactly, and is not the shortest.
        `back(y).subs(after(4))` is the shortest.
        """,
        test=lambda answer: (
            X.subs(after(4))(answer) == y.subs(after(4)) and answer != back(y).subs(after(4))
        ),
        hint="Add something that `X.subs(after(4))` takes to zero.",
    )
    show(exercise_1)
    return (exercise_1,)


@app.cell
def _(exercise_1):
    exercise_1.check(...)


@app.cell(hide_code=True)
def _(X):
    exercise_2 = Exercise(
        r"""
        **2.** Write the map $Y \to Y$ that takes $y$ to its residual, using `X`, `back` and
        `Y.identity()`.
        """,
        test=lambda answer: answer == gf.projection(gf.perp(X.image)),
        hint="Take the fitted values away from y.",
    )
    show(exercise_2)
    return (exercise_2,)


@app.cell
def _(exercise_2):
    exercise_2.check(...)


@app.cell(hide_code=True)
def _(B, X, Y):
    exercise_3 = Exercise(
        r"""
        **3.** Give a matrix with three rows and two columns, as a list of rows, for which the tall
        formula fails.
        """,
        test=lambda answer: X.subs({X: answer, B.dim: 2, Y.dim: 3}).rank < 2,
        hint="Make the columns dependent.",
    )
    show(exercise_3)
    return (exercise_3,)


@app.cell
def _(exercise_3):
    exercise_3.check(...)


if __name__ == "__main__":
    app.run()
