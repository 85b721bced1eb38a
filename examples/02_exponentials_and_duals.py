import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="2. Exponentials and duals")

with app.setup(hide_code=True):
    import marimo as mo
    from course import Exercise, show

    import gelfand as gf


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    # 2. Exponentials and duals

    Regression looks for an unknown linear map. To look for something we need a place to look in,
    and linear maps have one: they can be added and scaled, so they are vectors themselves.

    ## The statement

    The **exponential** $[V, W]$ is the space of all linear maps $V \to W$, and its dimension is
    $\dim V \cdot \dim W$. The **dual** $V^* = [V, \mathbb R]$ is the space of all linear ways to
    get a number from a vector. In statistics, a vector is an individual, and an element of the dual
    is a *variable*.
    """)


@app.cell
def _():
    U, V, W = gf.Space("U"), gf.Space("V"), gf.Space("W")
    e, f = gf.Hom(U, V).symbol("e"), gf.Hom(V, W).symbol("f")
    psi = W.dual.symbol("ψ")
    show(("f lies in", f.space), ("ψ is a variable on W", psi))
    return V, W, e, f, psi


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    A map $f$ carries individuals forwards, from $V$ to $W$. It carries variables *backwards*: to
    measure $\psi$ on a vector of $V$, first apply $f$. That is the **dual map** $f^*$.
    """)


@app.cell
def _(f, psi):
    show(f.dual, ("It is f, then ψ", f.dual(psi) == f >> psi))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The picture

    Take a diagram that commutes, and dualize all of it. Every arrow turns round, and it still
    commutes. An operation that does this is a *contravariant functor*.
    """)


@app.cell
def _(e, f):
    triangle = gf.Diagram([e, f], [e >> f])
    turned = gf.Functor.dual()(triangle)
    show([triangle, turned])
    return (turned,)


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The proof

    Follow $\psi$ along both paths of the second triangle. Either way it becomes "$e$, then $f$,
    then $\psi$". So the dual of a composite is the composite of the duals, in the other order.
    """)


@app.cell
def _(turned):
    show(turned.prove())


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Real data

    The US economy in one quarter is a vector: output, consumption and investment, in billions of
    dollars. An accountant maps it to the output that was not consumed, beside investment. On those
    accounts, one variable is their difference.
    """)


@app.cell
def _():
    macro = gf.datasets.macro()
    Economy, Accounts = gf.Space("Economy", 3), gf.Space("Accounts", 2)
    names = "gdp", "consumption", "investment"
    quarter = Economy.vector([macro[name][0] for name in names])

    books = gf.linear_map(Economy, Accounts, [[1, -1, 0], [0, 0, 1]])
    gap = Accounts.dual.vector([1, -1])
    show(
        ("The same variable, on the economy", books.dual(gap)),
        ("Carry the quarter forwards", float(gap(books(quarter)))),
        ("Or carry the variable back", float(books.dual(gap)(quarter))),
    )
    return Economy, books


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The matrix formula

    A vector is a column and a variable is a row. The matrix of $f^*$ is the transpose, so the
    turned triangle is the rule $(FE)^\top = E^\top F^\top$.
    """)


@app.cell
def _(V, W, f):
    small = f.subs({V.dim: 3, W.dim: 2})
    show(("f", small.to_sympy()), ("Its dual", small.dual.to_sympy()))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    Matrices tempt us to transpose a column too, and so turn an individual into a variable. But the
    result would change with the units. A map $V \to V^*$ that is symmetric and positive, as this
    one is, is an *inner product*. It is an extra choice, which a `Space` has not made and a
    `Euclidean` space has.
    """)


@app.cell
def _():
    show(gf.flat(gf.Euclidean("E")))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Exercises
    """)


@app.cell(hide_code=True)
def _(books):
    exercise_1 = Exercise(
        r"""
        **1.** What is the dimension of $[\mathrm{Economy}, \mathrm{Accounts}]^*$?
        """,
        test=lambda answer: answer == books.space.dual.dim,
        hint="Count the entries of a matrix. A dual has the dimension of its space.",
    )
    show(exercise_1)
    return (exercise_1,)


@app.cell
def _(exercise_1):
    exercise_1.check(...)


@app.cell(hide_code=True)
def _(e, f, psi):
    exercise_2 = Exercise(
        r"""
        **2.** Using only `e.dual`, `f.dual` and `psi`, write the variable that ψ gives on $U$.
        """,
        test=lambda answer: answer == e >> f >> psi,
        hint="Variables travel backwards, so which map meets ψ first?",
    )
    show(exercise_2)
    return (exercise_2,)


@app.cell
def _(exercise_2):
    exercise_2.check(...)


@app.cell(hide_code=True)
def _(Economy, books):
    exercise_3 = Exercise(
        r"""
        **3.** Give the variable on `Accounts` that `books.dual` carries to "output less
        consumption".
        """,
        test=lambda answer: books.dual(answer) == Economy.dual.vector([1, -1, 0]),
        hint="It is `Accounts.dual.vector([a, b])` for some a and b.",
    )
    show(exercise_3)
    return (exercise_3,)


@app.cell
def _(exercise_3):
    exercise_3.check(...)


if __name__ == "__main__":
    app.run()
