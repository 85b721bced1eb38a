import marimo

app = marimo.App()


@app.cell
def _():
    import gelfand as gf

    return (gf,)


@app.cell
def _(gf):
    gf.figures.regression_line()


@app.cell
def _(gf):
    gf.figures.pseudoinverse("tall")


if __name__ == "__main__":
    app.run()
