"""Every law, run by `subs` on random instances of its hypotheses, exactly and in floats.

An instance is drawn in orthonormal coordinates and then rewritten in a random basis of each space.
That keeps the hypotheses true, and gives each Euclidean space a Gram matrix of its own.
"""

import random
from fractions import Fraction
from functools import reduce

import numpy as np
import pytest
import sympy
from scipy.linalg import block_diag

import gelfand as gf
from gelfand.core.coordinates import entries
from gelfand.core.substitution import parts
from gelfand.core.written import arguments
from gelfand.proof.refute.instances import Instances
from gelfand.walk import postorder

# The dimensions to draw from, for each instance in turn.
SIZES = [(0,), (1,), (0, 1, 2), (2, 3), (1, 2, 3)]


def rational(matrix):
    return np.vectorize(Fraction, otypes=[object])(np.asarray(matrix, dtype=object))


def random_basis(dim, rng):
    """An invertible matrix and its inverse."""
    T, inverse = rational(np.eye(dim, dtype=int)), rational(np.eye(dim, dtype=int))
    for i in range(dim):
        T[i], inverse[:, i] = T[i] * (c := rng.choice([-1, 2, 2])), inverse[:, i] / c
        if (j := rng.randrange(dim)) != i:
            T[i], inverse[:, j] = T[i] + T[j], inverse[:, j] - inverse[:, i]
    return T, inverse


def change(space, bases, dual=False):
    """The matrix from old coordinates to new ones, for an element of any space."""
    match space:
        case gf.Space():
            T, inverse = bases[space.name]
            return T.T if dual else inverse
        case gf.Hom():
            factors = change(space.domain, bases, not dual), change(space.codomain, bases, dual)
        case gf.Tensor():
            factors = change(space.left, bases, dual), change(space.right, bases, dual)
        case gf.Power():
            factors = np.eye(space.n, dtype=object), change(space.base, bases, dual)
        case gf.DirectSum():
            return block_diag(*(change(summand, bases, dual) for summand in space.summands))
        case _:
            return np.eye(1, dtype=object)
    return reduce(np.kron, factors)


def rebased(statement, values, rng):
    """The same instance in other bases: exact, and in floats."""
    numbers = {key: value for key, value in values.items() if isinstance(key, sympy.Symbol)}
    named = {node.name: node for node in postorder(statement, parts) if isinstance(node, gf.Space)}
    bases = {name: random_basis(named[name].subs(numbers).dim, rng) for name in sorted(named)}
    exact, floats = dict(numbers), dict(numbers)
    for name, (T, _) in bases.items():
        if isinstance(named[name], gf.Euclidean) and len(T):
            exact[named[name]] = gf.Euclidean(name, len(T), gram=T.T @ T)
            floats[named[name]] = gf.Euclidean(name, len(T), gram=(T.T @ T).astype(float))
    for symbol in gf.symbols(statement):
        space, order = values[symbol].space, "F" if isinstance(symbol, gf.LinearMap) else "C"
        old = np.asarray(entries(values[symbol]))
        flat = [Fraction(int(x.numerator), int(x.denominator)) for x in old.ravel(order)]
        new = rational(change(space, bases) @ rational(flat)).reshape(old.shape, order=order)
        exact[symbol], floats[symbol] = new, new.astype(float)
    return exact, floats


def draws(statement, seed):
    """For each choice of sizes, an instance of the hypotheses at which every term is defined."""
    defined = [c._replace(positive=False, right=c.left) for c in statement.relations]
    defined += [c._replace(positive=False, left=c.right) for c in statement.relations]
    given = [c for hypothesis in statement.given for c in hypothesis.relations]
    stream = Instances((statement,), given + defined, seed=seed)
    for sizes in SIZES:
        if (values := next(stream.draw(3000, sizes), None)) is not None:
            yield values


def sides(claim):
    """The two sides of an equation between vectors, as arrays; of any other claim, nothing."""
    if claim.origin.operation is not gf.Eq or isinstance(arguments(claim)[0], gf.VectorSpace):
        return []
    return [s.to_numpy() if isinstance(s, gf.Vector) else float(s) for s in arguments(claim)]


def failures(statement, instances):
    """The instances at which a statement fails, exactly or in floats."""
    for exact, floats in instances:
        here, rounded = statement.subs(exact), statement.subs(floats)
        assert all(hypothesis.on_data() for hypothesis in here.given)
        agree = all(
            np.allclose(a, b, rtol=1e-8, atol=1e-8)
            for a, b in zip(sides(here.claim), sides(rounded.claim), strict=True)
        )
        # In floats, None says that the sides differ by no more than rounding.
        if here.claim.on_data() is not True or rounded.claim.on_data() is False or not agree:
            yield exact


def instances_of(statement, name):
    rng = random.Random(name)
    return [rebased(statement, values, rng) for values in draws(statement, rng.randrange(10**6))]


@pytest.mark.parametrize("law", gf.laws, ids=lambda law: law.name)
def test_law_holds_on_data(law):
    instances = instances_of(law.statement, law.name)
    assert len(instances) >= 3
    assert list(failures(law.statement, instances)) == []


V, W = gf.Euclidean("V"), gf.Euclidean("W")
X, A = gf.Hom(V, W).symbol("X"), gf.Hom(V, V).symbol("A")


@pytest.mark.parametrize(
    "statement",
    [
        gf.Le(1, gf.trace(V.identity())),  # fails only in dimension 0
        gf.Le(1, (gf.trace(V.identity()) - 1) ** 2),  # only in dimension 1
        gf.Eq(gf.pinv(A) @ A, V.identity()),  # only if the rank is deficient
        gf.Eq(gf.trace(A @ A), gf.trace(A @ gf.adjoint(A))),
    ],
    ids=str,
)
def test_the_instances_expose_false_laws(statement):
    assert any(list(failures(statement, instances_of(statement, str(k)))) for k in range(3))


def test_the_instances_have_gram_matrices():
    statement = gf.Eq(gf.adjoint(X), gf.adjoint(X))
    adjoints = [(gf.adjoint(X).subs(exact), exact[X]) for exact, _ in instances_of(statement, "")]
    assert any(not np.allclose(found.to_numpy(), X.T.astype(float)) for found, X in adjoints)
