"""`python -m gelfand` gives a tour in one screen; `python -m gelfand shell` opens a REPL."""

from __future__ import annotations

import argparse
import code
import io
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from itertools import takewhile
from pathlib import Path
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


class Console(code.InteractiveConsole):
    """A REPL that shows the library's errors without the library's frames."""

    def showtraceback(self) -> None:
        error = sys.exception()
        if not isinstance(error, gf.GelfandError) or error.__traceback__ is None:
            return super().showtraceback()
        sys.last_value, sys.last_traceback = error, error.__traceback__  # for pdb.pm()
        typed_line, *called = traceback.extract_tb(error.__traceback__.tb_next)
        library = Path(gf.__file__).parent
        own = list(takewhile(lambda frame: library not in Path(frame.filename).parents, called))
        if own:  # The error arose in a function of the user's.
            frames = traceback.format_list([typed_line, *own])
            self.write("".join(["Traceback (most recent call last):\n", *frames]))
        return self.write(f"{type(error).__name__}: {error}\n")


def shell() -> None:
    """A REPL with SymPy's public names loaded, and ours over them."""
    sympy = import_module("sympy")  # The tour does without it.
    names = {name: getattr(sympy, name) for name in sympy.__all__}
    names |= {name: getattr(gf, name) for name in dir(gf)}
    names |= {"gf": gf, "sympy": sympy, "Fraction": Fraction}
    with suppress(ImportError):  # Windows has no readline
        import readline
        import rlcompleter

        readline.set_completer(rlcompleter.Completer(names).complete)
        readline.parse_and_bind("tab: complete")
    banner = (
        "gelfand and SymPy: their names are loaded, also as gf.* and sympy.*.\n"
        'Try V = Space("V"); Hom(V, V).symbol("f")'
    )
    Console(names).interact(banner, exitmsg="")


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
