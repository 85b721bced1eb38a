"""`python -m gelfand` gives a tour in one screen; `python -m gelfand shell` opens a REPL."""

from __future__ import annotations

import argparse
import code
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Literal

import gelfand as gf
from gelfand.core.spaces import Scalars
from gelfand.printing.tables import padded


def theory() -> Iterator[str]:
    """The design map and its factorization, for all dimensions and any n."""
    V, W, n = gf.Space("V"), gf.Euclidean("W"), gf.dimension("n")
    x = (V**n).symbol("x")
    design, factored = gf.design(x, W), gf.power_functor(V, W, n) >> gf.hat(x, W**n)
    yield "For any spaces V and W, and any inputs x ∈ Vⁿ:"
    yield f"  {gf.gelfand_transform(V, W)}"
    yield f"  {design}"
    yield f"  {design.notation.text} = {factored.notation.text}   is {design == factored}"


def longley(
    number: Callable[[Decimal], Decimal | float],
) -> gf.Fit[gf.Space[Literal["V"]], Scalars]:
    """Employment on six predictors, with each entry made a `number`."""
    table = gf.datasets.longley()
    y = [number(value) for value in table.pop("employed")]
    rows = [[1, *map(number, row)] for row in zip(*table.values(), strict=True)]
    V = gf.Space("V", labels=["intercept", *table])
    return gf.Experiment((V ** len(y)).vector(rows), gf.R).fit(y)


def practice() -> Iterator[str]:
    """The same map on real data, exactly and in floats."""
    exact, floating = longley(Decimal), longley(float)
    yield "Longley's employment data (United States, 1947–1962):"
    yield from (f"  {line}" for line in repr(exact.experiment).splitlines())
    yield ""
    columns = (fit.estimate.to_numpy()[0] for fit in (exact, floating))
    table = [["estimate", "exact backend", "float backend"]]
    for label, *values in zip(exact.experiment.V.labels or (), *columns, strict=True):
        table.append([label, *(f"{value:.15g}" for value in values)])
    yield from ("  " + "   ".join(line) for line in padded(table, left=1))
    yield ""
    parts = (exact.observed, exact.fitted, exact.residual)
    total, fitted, residual = (gf.inner(part, part) for part in parts)
    yield f"  y = fitted + residual, and ⟨fitted | residual⟩ = {gf.inner(*parts[1:])}"
    yield f"  ‖y‖² = ‖fitted‖² + ‖residual‖²   is {total == fitted + residual}:"
    yield f"  {total:.2f} = {fitted:.2f} + {residual:.2f}"


def shell() -> None:
    """A REPL with every public name loaded."""
    names = {"gf": gf, **{name: getattr(gf, name) for name in dir(gf)}}
    with suppress(ImportError):  # Windows has no readline
        import readline
        import rlcompleter

        readline.set_completer(rlcompleter.Completer(names).complete)
        readline.parse_and_bind("tab: complete")
    banner = (
        'gelfand: its names are loaded, also as gf.*. Try V = Space("V"); Hom(V, V).symbol("f")'
    )
    code.interact(banner, local=names, exitmsg="")


def main() -> None:
    """The command line."""
    parser = argparse.ArgumentParser("python -m gelfand", description=__doc__)
    parser.add_argument("job", nargs="?", choices=["tour", "shell"], default="tour")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    if parser.parse_args().job == "shell":
        shell()
    else:
        print(*theory(), "", *practice(), sep="\n")


if __name__ == "__main__":
    main()
