import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="4. The design map")

with app.setup(hide_code=True):
    import marimo as mo
    import sympy
    from course import Exercise, show

    import gelfand as gf


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    # 4. The design map

    One input and its output are a *trial*, and $n$ trials are an *experiment*. The planned inputs
    are a sequence $x = \langle x_0, \dots, x_{n-1} \rangle \in V^n$.

    ## The statement

    Each input asks its question $\widehat{x_i}$ of the unknown $f$. The **design map** asks them
    all:

    $$
    \widehat{\widehat x} : [V, W] \to W^n, \qquad f \mapsto \langle f x_0, \dots, f x_{n-1} \rangle.
    $$

    In plain text it is written `x^^`. It takes each possible truth to what we would then observe,
    if there were no noise. It is known before anything is measured, and regression is the attempt
    to run it backwards.
    """)


@app.cell
def _():
    V, W, n = gf.Space("V"), gf.Space("W"), sympy.Symbol("n")
    xs, f = (V**n).symbol("x"), gf.Hom(V, W).symbol("f")
    design = gf.design(xs, W)
    show(design, gf.hat(xs, W**n))
    return V, W, design, f, xs


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The picture

    The two maps above are easy to confuse, but their types differ. One hat evaluates maps
    $V^n \to W^n$. The *power functor* $\Delta^n$ makes such a map from $f$, by applying it to each
    entry, and so joins the two.
    """)


@app.cell
def _(W, xs):
    factorization = gf.diagrams.design(xs, W)
    show(factorization)
    return (factorization,)


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## The proof

    Written out, both paths are one tensor: the inputs, beside the identity of $W$.
    """)


@app.cell
def _(factorization):
    show(factorization.prove())


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    What can a design find out? If two maps would give the same observations, they agree at every
    vector in the span of the inputs. Elsewhere they need not, and the prover finds an example.
    """)


@app.cell
def _(V, W, design, f):
    g, a = gf.Hom(V, W).symbol("g"), V.symbol("a")
    alike = gf.Eq(design(f), design(g))
    show(
        gf.laws["estimable_of_mem_span"].prove(),
        gf.prove(gf.Eq(f(a), g(a)), given=alike),
    )


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Real data

    A rule for the loss at the ammonia plant needs a constant term. That is no longer linear in the
    state $v$, but it is linear in $(1, v)$, and `with_intercept` puts the 1 there. Here is how many
    dimensions of rules are still invisible after each of the first days.
    """)


@app.cell
def _():
    plant = gf.datasets.stackloss()
    State = gf.Space("State", 2)
    states = list(zip(plant["air_flow"], plant["water_temperature"], strict=True))

    def first(days):
        return gf.design(gf.with_intercept((State**days).vector(states[:days])), gf.R)

    show(*[(f"After day {days}", f"{first(days).kernel.dim} invisible") for days in range(1, 6)])
    return State, first, states


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    The second day taught us nothing new, because it repeated the first. What counts is the span of
    the inputs, and not their number.

    ## The matrix formula

    The matrix of the design map is the **design matrix** $X$, and $\widehat{\widehat x}(f)$ is
    $X \beta$. So $X$ is not a table of data that happens to get multiplied. It is a map, and
    $\beta$ is its argument.
    """)


@app.cell
def _(first):
    show(first(5).to_sympy())


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    With several outputs the matrix is $X \otimes I$. Nothing else changes.
    """)


@app.cell
def _(W, design, states, xs):
    show(design.subs({xs: states[2:5], W.dim: 2}).to_sympy())


@app.cell(hide_code=True)
def _():
    mo.md(r"""
    ## Exercises
    """)


@app.cell(hide_code=True)
def _(first):
    exercise_1 = Exercise(
        r"""
        **1.** Give a rule, not zero, that the first three days cannot tell from the zero rule. It
        lies in `first(3).domain`.
        """,
        test=lambda answer: answer != 0 and first(3)(answer) == 0,
        hint="A map has a `kernel`, and a subspace has a `basis()`.",
    )
    show(exercise_1)
    return (exercise_1,)


@app.cell
def _(exercise_1):
    exercise_1.check(...)


@app.cell(hide_code=True)
def _():
    exercise_2 = Exercise(
        r"""
        **2.** An experiment repeats one input $a \neq 0$ a thousand times, with $\dim V = 3$ and
        $\dim W = 2$. What is the rank of its design map?
        """,
        test=lambda answer: (
            answer
            == gf.design(
                (gf.Space("V", 3) ** 1000).vector([[1, 2, 3]] * 1000), gf.Space("W", 2)
            ).rank
        ),
        hint="It finds out f(a) and nothing else. In which space does f(a) lie?",
    )
    show(exercise_2)
    return (exercise_2,)


@app.cell
def _(exercise_2):
    exercise_2.check(...)


@app.cell(hide_code=True)
def _(State):
    exercise_3 = Exercise(
        r"""
        **3.** Plan three states of the plant, as an element of `State**3`, that determine a rule
        with a constant term.
        """,
        test=lambda answer: (
            answer.space == State**3 and gf.design(gf.with_intercept(answer), gf.R).kernel.dim == 0
        ),
        hint="The three points must not lie on one line.",
    )
    show(exercise_3)
    return (exercise_3,)


@app.cell
def _(exercise_3):
    exercise_3.check(...)


if __name__ == "__main__":
    app.run()
