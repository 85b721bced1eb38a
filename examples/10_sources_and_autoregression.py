import marimo

__generated_with = "0.26.1"
app = marimo.App(
    width="medium",
    app_title="10. Source separation and autoregression",
)

with app.setup(hide_code=True):
    import marimo as mo
    import numpy as np
    from course import Exercise, show

    import gelfand as gf


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    # 10. Source separation and autoregression

    Two people talk at once, and two microphones each hear a mixture. We know neither the mixing map
    $A$ nor the voices. Can we get the voices back?

    ## The statement

    Let the sources be uncorrelated, with variance 1. What we hear then has covariance
    $\Sigma = A A^\dagger$. Whiten it by any $Z$. What remains between us and the sources,
    $Q = Z A$, is an **orthogonal** map. Covariance takes us that far and no further, since every
    rotation of white data is white.

    ## The proof

    Say what it means to whiten, and put in $\Sigma$.
    """)


@app.cell
def _():
    V = gf.Euclidean("V")
    A, Z, Sigma = (gf.Hom(V, V).symbol(name) for name in "AZΣ")
    Q = (Z @ A).named("Q")
    whitened = [
        gf.Eq(Sigma, A @ gf.adjoint(A)),
        gf.Eq(Z @ Sigma @ gf.adjoint(Z), V.identity()),
    ]
    show(gf.prove(gf.Eq(Q @ gf.adjoint(Q), V.identity()), given=whitened))
    return A, Q, V, Z, whitened


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The picture

    Step through the stages. At "whitened", turn the cloud: its ellipse stays a circle, but its
    corners move. **Independent component analysis** looks for the corners. It picks the rotation
    that makes the sources least Gaussian.
    """)


@app.cell
def _():
    show(gf.figures.whitening_stages())


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    Time offers another way. The covariance $D$ of the sources with their own past is diagonal. That
    of the whitened data is $L = Z A D A^\dagger Z^\dagger$, and the square below says that the
    columns of $Q$ are its eigenvectors. **SOBI** finds them for several lags at once.
    """)


@app.cell
def _(A, Q, V, Z, whitened):
    D = gf.Hom(V, V).symbol("D")
    L = (Z @ (A @ D @ gf.adjoint(A)) @ gf.adjoint(Z)).named("L")
    eigenvectors = gf.Diagram([Q, L], [D, Q])
    orthogonal = [gf.Eq(M, V.identity()) for M in (Q @ gf.adjoint(Q), gf.adjoint(Q) @ Q)]
    show(eigenvectors, eigenvectors.prove(given=whitened, hints=orthogonal))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Real data

    We mix two real series that have nothing to do with each other: 203 years of sunspots, and 203
    quarters of US unemployment. SOBI sees only the mixtures. The tables are correlations with the
    true sources, one column for each.
    """)


@app.cell
def _():
    sunspots = np.array(gf.datasets.sunspots()["activity"], dtype=float)
    unemployment = np.array(gf.datasets.macro()["unemployment"], dtype=float)
    sources = gf.standardize(np.column_stack([sunspots[:203], unemployment])).to_numpy()
    heard = sources @ [[1, 2], [1, -1]]

    show(
        ("What we hear", gf.correlation(heard, sources)),
        ("After SOBI", gf.correlation(gf.sobi(heard).scores, sources)),
    )
    return (sunspots,)


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    Each source is back, up to its order and its sign, which nothing could tell us.

    ## Autoregression

    SOBI worked because each series remembers its past. To model that memory, regress the series on
    itself. The input of trial $t$ is $(1, x_{t-1}, x_{t-2})$ and its output is $x_t$, so this is an
    experiment like any other, with its four spaces.
    """)


@app.cell
def _(sunspots):
    model = gf.autoregression(sunspots, 2)
    show(model, model.fit.experiment)
    return (model,)


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    One step in time is a linear map on the last two values, the *companion map*. Its eigenvalues
    are complex, so it turns as it shrinks, and the angle gives the length of the solar cycle.
    """)


@app.cell
def _(model):
    turn = np.angle(np.linalg.eigvals(model.companion.to_numpy())).max()
    show(
        model.companion,
        ("Years in a cycle", round(2 * np.pi / turn, 1)),
        ("The forecast from 2009", model.forecast(5)),
    )


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The matrix formula

    For a long series, the normal equations become those of Yule and Walker, in the
    autocorrelations:

    $$
    \begin{pmatrix} 1 & r_1 \\ r_1 & 1 \end{pmatrix} \begin{pmatrix} a_1 \\ a_2 \end{pmatrix} =
     \begin{pmatrix} r_1 \\ r_2 \end{pmatrix}.
    $$

    They differ from least squares only in how they treat the ends of the series.
    """)


@app.cell
def _(model, sunspots):
    r = gf.autocorrelation(sunspots, 2)
    toeplitz = gf.linear_map(r.space, r.space, [[1, r[0]], [r[0], 1]])
    show(
        ("Yule and Walker", gf.inverse(toeplitz)(r)),
        ("Least squares", r.space.vector(model.coefficients)),
    )


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Exercises
    """)


@app.cell(hide_code=True)
def _(A, V):
    exercise_1 = Exercise(
        r"""
        **1.** Give an orthogonal $2 \times 2$ matrix, as a list of rows, that mixes two sources:
        none of its entries may be zero.
        """,
        test=lambda answer: (
            np.all(answer)
            and gf.isclose(
                (A @ gf.adjoint(A)).subs({A: answer, V.dim: 2}), V.identity().subs({V.dim: 2}), 1e-3
            )
        ),
        hint="Try a rotation. There is a right triangle with sides 3, 4 and 5.",
    )
    show(exercise_1)
    return (exercise_1,)


@app.cell
def _(exercise_1):
    exercise_1.check(...)


@app.cell(hide_code=True)
def _(sunspots):
    exercise_2 = Exercise(
        r"""
        **2.** An autoregression of order 9 with a constant is fitted to the 309 years of sunspots.
        What is the dimension of its error space?
        """,
        test=lambda answer: answer == gf.autoregression(sunspots, 9).fit.df_resid,
        hint="The first nine years have no complete past, so they are not trials.",
    )
    show(exercise_2)
    return (exercise_2,)


@app.cell
def _(exercise_2):
    exercise_2.check(...)


@app.cell(hide_code=True)
def _(model):
    exercise_3 = Exercise(
        r"""
        **3.** Far ahead, the forecast of `model` settles at one value. Compute it from
        `model.intercept` and `model.coefficients`.
        """,
        test=lambda answer: gf.isclose(model.forecast(200)[199], answer, 1e-3),
        hint="It is the fixed point m = c + a₁ m + a₂ m.",
    )
    show(exercise_3)
    return (exercise_3,)


@app.cell
def _(exercise_3):
    exercise_3.check(...)


if __name__ == "__main__":
    app.run()
