import marimo

__generated_with = "0.26.1"
app = marimo.App(
    width="medium",
    app_title="9. Covariance, principal components and whitening",
)

with app.setup(hide_code=True):
    import marimo as mo
    import numpy as np
    import pandas as pd
    import sympy
    from course import Exercise, show

    import gelfand as gf


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    # 9. Covariance, principal components and whitening

    Measure two variables from their means, and multiply. Each individual gives a rectangle,
    positive or negative, and the covariance is their total area over $n - 1$. Move the correlation,
    and then the sample size.
    """)


@app.cell
def _():
    show(gf.figures.covariance_rectangles())


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The statement

    So the covariance takes two *variables* to a number. Variables lie in $V^*$, which makes it a
    map $\Sigma : V^* \to V$. It needs no inner product. Its divisor $n - 1$ is a dimension: that of
    the sequences whose mean is zero.

    Because of its type, there is only one way for it to follow the data along a map $f$. Carry a
    variable back, apply $\Sigma$, and carry the result forwards.
    """)


@app.cell
def _():
    V, W, n = gf.Space("V"), gf.Space("W"), sympy.Symbol("n")
    xs, f = (V**n).symbol("x"), gf.Hom(V, W).symbol("f")
    mapped = gf.entrywise(f, n)(xs)
    follows = gf.Diagram([f.dual, gf.covariance(xs), f], [gf.covariance(mapped)])
    show(follows)
    return (follows,)


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The proof

    A linear map takes the mean to the mean, and so deviations to deviations. The prover confirms
    the square for every $n$.
    """)


@app.cell
def _(follows):
    show((follows.prove().status, follows.statement))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    An eigenvector needs a map from a space to *itself*, and $\Sigma$ is not one. So **principal
    components** need an inner product, to identify $V$ with $V^*$. Then $\Sigma$ is self-adjoint,
    and axes of different variances are orthogonal. **Whitening** divides each axis by its standard
    deviation, which leaves the identity as the covariance.
    """)


@app.cell
def _():
    E = gf.Euclidean("E")
    Sigma = gf.Hom(E, E).symbol("Σ")
    Z = gf.inverse(gf.sqrt(Sigma)).named("Z")
    undone = gf.Eq(Z @ Sigma, gf.sqrt(Sigma))
    show(
        gf.laws["eigenvectors_orthogonal"].prove(),
        gf.prove(gf.Eq(Z @ Sigma @ gf.adjoint(Z), E.identity()), hints=undone),
    )
    return Sigma, Z


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The picture

    Regression measures the distance to a line vertically. The first principal axis measures it at
    right angles, so the two lines differ. Turn the trial axis to find each.
    """)


@app.cell
def _():
    show(gf.figures.pca_against_regression())


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Real data

    Here is the quarterly growth of US output, consumption, investment and prices, in percent.
    Investment swings most by far, so the first axis is little more than investment. Measure each
    variable in its own standard deviations, which is another inner product, and the axes change.
    """)


@app.cell
def _():
    macro = pd.DataFrame(gf.datasets.macro(), dtype=float)
    growth = 100 * np.log(macro[["gdp", "consumption", "investment", "cpi"]]).diff().dropna()
    raw, scaled = gf.pca(growth), gf.pca(growth, scale=True)
    show(("In percent", raw), ("In standard deviations", scaled))
    return growth, raw, scaled


@app.cell
def _(scaled):
    show(gf.figures.scree_and_biplot(scaled))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    The whole analysis fits in one diagram. The centred data $X$ stand between an inner product $Q$
    on individuals and the weights $D$ of the trials, and going round gives $\Sigma$.
    """)


@app.cell
def _(scaled):
    show(gf.diagrams.duality(scaled))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The matrix formula

    With the centred data as the rows of $X$, the covariance is $X^\top X / (n - 1)$. Its
    eigenvalues are the variances of the components, and $\Sigma^{-1/2}$ is the map that `whiten`
    finds.
    """)


@app.cell
def _(Sigma, Z, growth, raw):
    X = gf.columns(gf.centre(growth))
    S = gf.adjoint(X) @ X / (len(growth) - 1)
    root = Z.subs({Sigma: S.to_numpy()})
    show(
        S,
        ("Its eigenvalues", gf.eigh(S).values),
        ("The variances", raw.variances),
        ("The whitenings agree", np.allclose(root.to_numpy(), gf.whiten(growth).map.to_numpy())),
    )


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Exercises

    `C` is the covariance of the four growth rates, and `variables` is its domain $V^*$.
    """)


@app.cell
def _(growth):
    C = gf.covariance(growth)
    variables = C.domain
    return C, variables


@app.cell(hide_code=True)
def _(growth):
    exercise_1 = Exercise(
        r"""
        **1.** What is the variance of the growth of output less that of consumption? Compute it
        from `C` and an element of `variables`.
        """,
        test=lambda answer: gf.isclose(
            gf.R.vector((growth.gdp - growth.consumption).var()), answer, 1e-3
        ),
        hint="For φ = `variables.vector([1, -1, 0, 0])` it is φ(C(φ)).",
    )
    show(exercise_1)
    return (exercise_1,)


@app.cell
def _(exercise_1):
    exercise_1.check(...)


@app.cell(hide_code=True)
def _(C, variables):
    exercise_2 = Exercise(
        r"""
        **2.** Give an element of `variables`, not zero, that is uncorrelated with the growth of
        output.
        """,
        test=lambda answer: (
            answer != 0 and gf.isclose(answer(C(variables.vector([1, 0, 0, 0]))), 0)
        ),
        hint="It annihilates the vector that C makes of output. A span has an `annihilator`.",
    )
    show(exercise_2)
    return (exercise_2,)


@app.cell
def _(exercise_2):
    exercise_2.check(...)


@app.cell(hide_code=True)
def _(scaled):
    exercise_3 = Exercise(
        r"""
        **3.** What do the variances of the four standardized components add up to?
        """,
        test=lambda answer: gf.isclose(gf.R.vector(scaled.variances.to_numpy().sum()), answer),
        hint="The sum of the eigenvalues is the trace.",
    )
    show(exercise_3)
    return (exercise_3,)


@app.cell
def _(exercise_3):
    exercise_3.check(...)


if __name__ == "__main__":
    app.run()
