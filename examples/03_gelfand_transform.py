import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="3. The Gelfand transform")

with app.setup(hide_code=True):
    import marimo as mo
    from course import Exercise, show

    import gelfand as gf


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    # 3. The Gelfand transform

    In $f(x)$ we usually think of $f$ as fixed and $x$ as varying. An experimenter is in the
    opposite position. The input $x$ was chosen, and is known. It is $f$ that might be anything.

    ## The statement

    Hold $x$ fixed and let $f$ vary. That is a linear map, **evaluation** at $x$:

    $$
    \widehat x : [V, W] \to W, \qquad \widehat x(f) = f(x).
    $$

    In plain text it is written `x^`. It also depends linearly on $x$. The map
    $G : x \mapsto \widehat x$ is the **Gelfand transform**. It turns an input into a question that
    can be put to any $f$.
    """)


@app.cell
def _():
    V, W = gf.Space("V"), gf.Space("W")
    f, x, z, c = gf.Hom(V, W).symbol("f"), V.symbol("x"), V.symbol("z"), gf.R.symbol("c")
    G = gf.gelfand_transform(V, W)
    show(G, gf.hat(x, W))
    return G, V, W, c, f, x, z


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The proof

    It does what we said, and it is linear.
    """)


@app.cell
def _(G, W, c, f, x, z):
    show(
        gf.prove(gf.Eq(G(x)(f), f(x))),
        gf.prove(gf.Eq(gf.hat(c * x + z, W), c * gf.hat(x, W) + gf.hat(z, W))),
    )


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The picture

    $G$ was defined without any choice, and there is a way to say that exactly: it is **natural**.
    Change the inputs by any map $e$, before or after $G$, and the result is the same.
    """)


@app.cell
def _(V, W):
    e = gf.Hom(gf.Space("U"), V).symbol("e")
    square = gf.diagrams.naturality(gf.NaturalTransformation.gelfand(W), e)
    show(square, square.prove())


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    A string diagram shows why so little needed proving. Boxes are maps and wires are spaces, read
    from the top down. Evaluation only bends wires, and when they are pulled straight, $f(x)$ is
    left.
    """)


@app.cell
def _(W, f, x):
    bent = gf.diagrams.strings(gf.hat(x, W)(f))
    show([bent, bent.straightened()])


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    For $W = \mathbb R$, $G$ is the isomorphism of $V$ with its double dual. The two spaces are
    isomorphic, but they are not equal.
    """)


@app.cell
def _(V):
    canonical = gf.isomorphism(V, V.dual.dual)
    show(
        ("G is that isomorphism", gf.gelfand_transform(V, gf.R) == canonical),
        ("The spaces are equal", V.dual.dual == V),
    )


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Real data

    The first day at the ammonia plant had an air flow and a water temperature. Its transform asks
    of each rule for the loss, "what do you predict for that day?"
    """)


@app.cell
def _():
    plant = gf.datasets.stackloss()
    State = gf.Space("State", 2)
    day = State.vector([plant["air_flow"][0], plant["water_temperature"][0]])

    ask = gf.hat(day, gf.R)
    by_air, by_water = State.dual.vector([1, 0]) / 2, State.dual.vector([0, 2])
    loss = plant["stack_loss"][0]
    show(
        ("The question", ask),
        ("Half the air flow", ask(by_air)),
        ("Twice the temperature", ask(by_water)),
        ("The plant lost", loss),
    )
    return ask, loss


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    Neither rule is right. The rules that are right about that day form a whole line, so one trial
    is not enough. The next lesson asks many questions at once.
    """)


@app.cell
def _(ask, loss):
    show(gf.solve(ask, loss))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The matrix formula

    With one output, the matrix of $\widehat x$ is the row $x^\top$, and $\widehat x(f) = f(x)$ is
    the familiar $x^\top \beta = \beta^\top x$. With several it is $x^\top \otimes I$, and the same
    equation is $(x^\top \otimes I) \operatorname{vec} F = F x$.
    """)


@app.cell
def _(V, W, x):
    show(
        ("One output", gf.hat(x, W).subs({V.dim: 3, W.dim: 1}).to_sympy()),
        ("Two outputs", gf.hat(x, W).subs({V.dim: 3, W.dim: 2}).to_sympy()),
    )


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Exercises
    """)


@app.cell(hide_code=True)
def _(f, x, z):
    exercise_1 = Exercise(
        r"""
        **1.** Give the one map $[V, W] \to W$ that takes each $f$ to $f(x) - f(z)$.
        """,
        test=lambda answer: answer(f) == f(x) - f(z),
        hint="It is evaluation at some vector.",
    )
    show(exercise_1)
    return (exercise_1,)


@app.cell
def _(exercise_1):
    exercise_1.check(...)


@app.cell(hide_code=True)
def _(ask):
    exercise_2 = Exercise(
        r"""
        **2.** Give a rule in `State.dual`, not zero, about which the first day can tell us nothing.
        """,
        test=lambda answer: answer != 0 and answer in ask.kernel,
        hint="Its prediction for that day is 0, and so is that of each of its multiples.",
    )
    show(exercise_2)
    return (exercise_2,)


@app.cell
def _(exercise_2):
    exercise_2.check(...)


@app.cell(hide_code=True)
def _(G, V, W):
    exercise_3 = Exercise(
        r"""
        **3.** For $\dim V = 3$ and $\dim W = 2$, $G$ is not onto. How many dimensions of
        $[[V, W], W]$ does it miss?
        """,
        test=lambda answer: answer == G.subs({V.dim: 3, W.dim: 2}).dual.kernel.dim,
        hint="G is injective. Count the dimensions of its domain and of its codomain.",
    )
    show(exercise_3)
    return (exercise_3,)


@app.cell
def _(exercise_3):
    exercise_3.check(...)


if __name__ == "__main__":
    app.run()
