import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="1. Spaces and sums")

with app.setup(hide_code=True):
    import marimo as mo
    from course import Exercise, show

    import gelfand as gf


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    # 1. Spaces and sums

    A vector is not a list of numbers. It is something that can be added and scaled, and it lies in
    one particular space. A list appears only when someone chooses a basis, and in this course we
    choose one last.

    So a space needs only a name. Its dimension stays a symbol, and whatever we prove holds for all
    of its values.
    """)


@app.cell
def _():
    X, V, W, Y = gf.Space("X"), gf.Space("V"), gf.Space("W"), gf.Space("Y")
    f, g = gf.Hom(X, V).symbol("f"), gf.Hom(X, W).symbol("g")
    h, k = gf.Hom(V, Y).symbol("h"), gf.Hom(W, Y).symbol("k")
    show(f, h @ f, f >> h)
    return V, W, X, Y, f, g, h, k


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    `h @ f` is $h \circ f$, and `f >> h` is the same map read from left to right: $f$, then $h$. Try
    `f @ h` in the cell above, and read the complaint.

    ## The statement

    The **direct sum** $V \oplus W$ holds a vector of $V$ beside a vector of $W$. What matters about
    it is how maps get in and out.

    - A map *into* it is a **pair** $\langle f, g \rangle$, which takes $x$ to $(f x, g x)$.
    - A map *out of* it is a **copair** $[h, k]$, which takes $(v, w)$ to $h v + k w$.
    """)


@app.cell
def _(V, W, f, g, h, k):
    D = gf.DirectSum(V, W)
    into, out_of = gf.pair(f, g), gf.copair(h, k)
    show(into, out_of)
    return D, into, out_of


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The picture

    The projections $\pi$ take a pair apart, and the injections $\iota$ take a copair apart. A
    diagram *commutes* when all paths between two corners give one map. Each picture is the other
    with its arrows turned round.
    """)


@app.cell
def _(f, g, h, k):
    show([gf.diagrams.pair(f, g), gf.diagrams.copair(h, k)])


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The proof

    The dashed arrow is the *only* one that makes its diagram commute. Suppose that $m$ does too.
    """)


@app.cell
def _(D, X, f, g, into):
    m = gf.Hom(X, D).symbol("m")
    commutes = [gf.Eq(D.projection(0) @ m, f), gf.Eq(D.projection(1) @ m, g)]
    show(gf.prove(gf.Eq(m, into), given=commutes))
    return commutes, m


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    Each line of a proof names what it uses: a hypothesis [1], an earlier line (1), or a law. Maps
    side by side are composed. A false claim gets a counterexample instead. Half of the hypotheses
    are not enough:
    """)


@app.cell
def _(commutes, into, m):
    show(gf.prove(gf.Eq(m, into), given=commutes[:1]))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Real data

    A plant oxidizes ammonia, and loses some up the stack. Its state on one day is an air flow
    beside a water temperature. These lie in different spaces, so they cannot be added by mistake. A
    rule that predicts the loss from both is a copair: one effect for each, added up.
    """)


@app.cell
def _():
    plant = gf.datasets.stackloss()
    Air, Water, Loss = gf.Space("Air", 1), gf.Space("Water", 1), gf.Space("Loss", 1)
    air = Air.vector(plant["air_flow"][:1])
    water = Water.vector(plant["water_temperature"][:1])
    day = gf.DirectSum(Air, Water).element(air, water)

    by_air, by_water = gf.linear_map(Air, Loss, [[1]]) / 4, gf.linear_map(Water, Loss, [[1]])
    rule = gf.copair(by_air, by_water)
    show(
        ("The first day", day),
        ("A guess at the rule", rule),
        ("It predicts", rule(day)),
        ("The plant lost", plant["stack_loss"][0]),
    )
    return day, rule


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    Lesson 5 will do better than guess.

    ## The matrix formula

    In coordinates a pair stacks matrices, and a copair sets them side by side. `subs` gives the
    spaces dimensions, and `to_sympy` writes the entries out.
    """)


@app.cell
def _(V, W, X, Y, into, out_of):
    sizes = {X.dim: 2, V.dim: 2, W.dim: 1, Y.dim: 2}
    show(("A pair", into.subs(sizes).to_sympy()), ("A copair", out_of.subs(sizes).to_sympy()))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    So "row times column", the rule for multiplying matrices, is a theorem about direct sums.
    """)


@app.cell
def _(f, g, h, into, k, out_of):
    show(gf.prove(gf.Eq(out_of @ into, h @ f + k @ g)))


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Exercises

    Put your answer in place of `...`, and run the cell.
    """)


@app.cell(hide_code=True)
def _(D, V, W):
    exercise_1 = Exercise(
        r"""
        **1.** Build the map $V \oplus W \to W \oplus V$ that swaps the two parts, from
        `D.projection(0)` and `D.projection(1)`.
        """,
        test=lambda answer: (
            answer(D.element(V.symbol("v"), W.symbol("w")))
            == gf.DirectSum(W, V).element(W.symbol("w"), V.symbol("v"))
        ),
        hint="A map into a direct sum is a pair.",
    )
    show(exercise_1)
    return (exercise_1,)


@app.cell
def _(exercise_1):
    exercise_1.check(...)


@app.cell(hide_code=True)
def _(f, g, into):
    exercise_2 = Exercise(
        r"""
        **2.** Give the map $V \oplus W \to V \oplus W$ that keeps the first part and sets the
        second to zero.
        """,
        test=lambda answer: answer @ into == gf.pair(f, 0 * g),
        hint="Go out by a projection, and come back by `D.injection`.",
    )
    show(exercise_2)
    return (exercise_2,)


@app.cell
def _(exercise_2):
    exercise_2.check(...)


@app.cell(hide_code=True)
def _(day, rule):
    exercise_3 = Exercise(
        r"""
        **3.** Give a state of the plant, not zero, that can be added to `day` without changing what
        `rule` predicts. `day.space.vector([a, b])` makes one.
        """,
        test=lambda answer: answer != 0 and rule(day + answer) == rule(day),
        hint="How much cooler water makes up for four more units of air?",
    )
    show(exercise_3)
    return (exercise_3,)


@app.cell
def _(exercise_3):
    exercise_3.check(...)


if __name__ == "__main__":
    app.run()
