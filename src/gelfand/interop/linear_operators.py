"""Maps for SciPy's iterative solvers."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.sparse.linalg import LinearOperator

from gelfand import evaluate
from gelfand.core.checks import hom_of
from gelfand.core.constructors import A, B
from gelfand.core.vectors import Map
from gelfand.errors import InvalidData
from gelfand.evaluate import charts, intake
from gelfand.evaluate.data import as_matrix, entries_in
from gelfand.linear.bases import chart_of, domain_of
from gelfand.numerics.domains import FLOATS, RATIONALS
from gelfand.numerics.protocol import Array
from gelfand.terms import wiring
from gelfand.terms.legs import Index, size
from gelfand.terms.nodes import Term


def linear_operator(f: Map[A, B]) -> LinearOperator[np.float64]:
    """f as a SciPy `LinearOperator` on flat coordinates. Its matrix is never formed.

    >>> n = 10**6
    >>> centre = gf.projection(gf.perp(gf.span((gf.R**n).vector(np.ones(n)))))
    >>> (gf.linear_operator(centre) @ np.arange(n))[:2]
    array([-499999.5, -499998.5])
    """
    hom = hom_of(f, "linear_operator")
    if domain_of("linear_operator", f).has_symbols:
        raise InvalidData("these entries have symbols in them; give them values with subs")
    source, target = (chart_of(end, RATIONALS) for end in (hom.domain, hom.codomain))
    forward = charts.between(source, f.term, target)

    def action(term: Term, chart: charts.Chart) -> Callable[[Array], Array]:
        def apply(x: Array) -> Array:
            if np.iscomplexobj(x):
                return np.asarray(apply(x.real) + 1j * apply(x.imag))
            columns = np.asarray(x, dtype=float).reshape(len(x), -1)
            given = intake.read(columns.T, "the argument").on((Index(columns.shape[1]), *chart.own))
            images = evaluate.realize(wiring.then(given, term, len(chart.own)))
            return np.array(as_matrix(entries_in(FLOATS, images), 1))

        return apply

    there = action(forward, source)
    back = action(evaluate.transpose(forward, len(source.own)), target)
    shape = (int(size(target.own)), int(size(source.own)))
    return LinearOperator(shape, there, rmatvec=back, matmat=there, dtype=np.float64, rmatmat=back)
