"""Claims about a scalar or a matrix with awkward entries."""

from dataclasses import replace

from proof.soundness import scalars
from proof.soundness.scalars import decimal
from proof.soundness.spaces import E1, E2, E3, G2, Hom, V
from proof.soundness.syntax import claim, matrix, nodes, number, op, parameters, symbol
from proof.soundness.theorems import THEOREMS, c

Eq, Le, Lt = op.Eq, op.Le, op.Lt
v, f, one = symbol("v", V), symbol("f", Hom(V, V)), op.identity(A=V)
WITH_A_SCALAR = [theorem for theorem in THEOREMS if c in nodes(*theorem.statements)]


def about_a_scalar(x, y, pick):
    """A claim that turns on whether x is zero, on its sign, or on neither."""
    return pick.choice(
        [
            claim(Eq(x, 0)),
            claim(Eq(x, y)),
            *[claim(op.nonzero(x))] * 2,
            claim(pick.choice([Le, Lt])(*pick.sample([x, number(0)], 2))),
            claim(Le(x, y)),
            claim(Le(0, x * x)),
            claim(Eq(op.root(x * x), x)),
            claim(Eq(x * v, 0)),
            *[claim(Eq(v, 0), Eq(x * v, 0))] * 3,
            pick.choice(WITH_A_SCALAR).rewritten({c: x}),
            claim(Eq(x * (v / x), v)),
            claim(Eq(f(x * v), x * f(v))),
            claim(Eq(x * v + y * v, y * v + x * v)),
            claim(Eq(f(f(v)), x * (x * v)), Eq(f(v), x * v)),
            claim(Le(0, x * op.inner(v, v))),
            claim(Eq(op.norm(x * v), x * op.norm(v))),
            about_a_multiple(x * one, pick),
            about_a_multiple(x * one, pick),
            about_a_multiple(x * one, pick),
        ]
    )


def about_a_multiple(g, pick):
    """A claim about a multiple of the identity of an abstract space."""
    return claim(
        pick.choice(
            [
                Eq(g, 0),
                Eq(g @ f, f @ g),
                op.injective(g),
                op.semidefinite(g),
                op.definite(g),
                Eq(op.rank(g), pick.choice([0, op.size(A=V)])),
                Eq(op.pinv(g) @ g, one),
                Eq(g @ op.pinv(g) @ g, g),
            ]
        )
    )


def about_a_matrix(M, pick):
    """A claim that leaves the rank of M to the prover."""
    A, B = M.type.parts
    u, w = symbol("u", A), symbol("w", A)
    claims = [
        claim(Eq(u, 0), Eq(M(u), 0)),
        claim(Eq(M(u), 0)),
        claim(Eq(M, 0)),
        claim(Eq(M(2 * u + w), 2 * M(u) + M(w))),
        claim(Le(0, op.inner(M(u), M(u)))),
        claim(op.injective(M)),
        claim(op.surjective(M)),
    ]
    if A == B:
        claims += [
            claim(Eq(u, 0), Eq(M(u), u)),
            claim(Eq(M(M(u)), u), Eq(M(u), u)),
            claim(op.invertible(M - op.identity(A=A))),
            claim(pick.choice([op.semidefinite, op.definite, op.self_adjoint])(M)),
            claim(Le(0, op.inner(u, M(u)))),
            claim(pick.choice([Eq(op.det(M), 0), op.nonzero(op.det(M))])),
        ]
    return pick.choice(claims)


def about_a_rank(M, pick):
    """A claim about what is computed from M by finding its rank."""
    A, B = M.type.parts
    rank, nullity, k = op.rank(M), op.dim(op.kernel(M)), pick.choice([0, 1, 1, 2, 2, 2, 3])
    count = pick.choice(
        [rank] * 3
        + [nullity, op.dim(op.image(M)), rank - 1, rank + rank, 2 * rank, rank * rank]
        + [op.size(A=B) - rank, rank + nullity, nullity + 1, -1 * rank + 3, rank / 2]
    )
    statements = [
        *[Eq(count, k)] * 4,
        pick.choice([Le, Lt])(*pick.sample([count, number(k)], 2)),
        Eq(count * v, k * v),
        Eq(rank, op.rank(op.adjoint(M))),
        op.same(op.kernel(M), op.span(op.zero(A=A))),
        op.same(op.image(M), op.whole(A=B)),
        op.lies_in(symbol("y", B), op.image(M)),
        Eq(op.pinv(M) @ M, op.identity(A=A)),
        Eq(M @ op.pinv(M) @ M, M),
        Eq(op.trace(op.projection(op.image(M))), k),
        Eq(op.projection(op.kernel(M)), 0),
    ]
    if A == B:
        statements.append(Eq(op.inverse(M) @ M, op.identity(A=A)))
    return claim(pick.choice(statements))


def as_map(rows, pick):
    spaces = {1: E1, 2: pick.choice([E2, E2, E2, G2]), 3: E3}
    return matrix(rows, spaces[len(rows[0])], spaces[len(rows)])


def exact_matrix(x, y, pick):
    return as_map(
        pick.choice(
            [
                [[x]],
                [[x, y]],
                [[x, 0], [0, 1]],
                [[x, 0], [0, y]],
                [[x, 1], [1, x]],
                [[1, 1], [1, 1 + x]],
                [[0, -x], [x, 0]],
                [[1, x], [y, x * y]],
                [[x, 1], [0, y], [x, 1]],
                [[1, 0, x], [0, x, 0], [1, 0, 1]],
            ]
        ),
        pick,
    )


def about_a_markov_matrix(pick):
    """Its columns add up to 1 in decimals, and seldom in binary."""
    space, size = pick.choice([(E2, 2), (E2, 2), (E3, 3)])
    cuts = [[0, *sorted(pick.sample(range(1, 10), size - 1)), 10] for _ in range(size)]
    P = matrix([[decimal(cut[i + 1] - cut[i]) for cut in cuts] for i in range(size)], space, space)
    u = symbol("u", space)
    return pick.choice(
        [
            claim(Eq(u, 0), Eq(P(u), u)),
            about_a_matrix(P, pick),
            about_a_matrix(P - op.identity(A=space), pick),
        ]
    )


def decimal_matrix(pick):
    """A matrix that is singular in decimals, or a plain one."""
    i, j, k, l = (pick.randint(1, 9) for _ in range(4))
    scale = pick.choice([-1, -1, -2, -7, 20])
    digits = pick.choice(
        [
            [[i, j], [k * i, k * j]],
            [[i * i, i * j], [i * j, j * j]],
            [[i, j, i + j], [k, l, k + l], [j, k, j + k]],
            [[i, j], [k, -l]],
            [[i, 0], [0, j], [k, 0]],
        ]
    )
    return as_map([[decimal(x, scale) for x in row] for row in digits], pick)


def floats(pick):
    kind = pick.random()
    if kind < 0.4:
        return about_a_scalar(scalars.float_scalar(pick), number(decimal(pick.randrange(4))), pick)
    if kind < 0.5:
        x, y, z = scalars.float_terms(pick)
        return about_a_multiple(x * one + y * one - z * one, pick)
    if kind < 0.6:
        X, Y, Z = (matrix([[x, 0], [0, x]], E2, E2) for x in scalars.float_terms(pick))
        return about_a_matrix(X + Y - Z, pick)
    if kind < 0.73:
        return about_a_markov_matrix(pick)
    if kind < 0.93:
        return about_a_matrix(decimal_matrix(pick), pick)
    M = decimal_matrix(pick)
    M = pick.choice([M, M, number(scalars.a) * M])
    return claim(Eq(op.rank(M), pick.choice([1, 2])))


def constants(pick):
    x, y = scalars.constant(pick), pick.choice([0, 1, scalars.constant(pick)])
    if pick.random() < 0.65:
        return about_a_scalar(number(x), number(y), pick)
    return pick.choice([about_a_matrix, about_a_rank])(exact_matrix(x, y, pick), pick)


def symbols(pick):
    s = scalars.parameter(pick)
    x, y = scalars.symbolic(s, pick), scalars.polynomial(s, pick)
    return _with_a_hypothesis(about_a_scalar(number(x), number(y), pick), pick)


def ranks(pick):
    s = scalars.parameter(pick)
    entry = scalars.polynomial if pick.random() < 0.7 else scalars.function
    M = exact_matrix(entry(s, pick), entry(s, pick), pick)
    about = about_a_rank if pick.random() < 0.75 else about_a_matrix
    return _with_a_hypothesis(about(M, pick), pick)


def _with_a_hypothesis(drawn, pick):
    """Often the claim at a special value of a symbol, or on one side of it."""
    found = parameters(*drawn.statements)
    if not found or pick.random() < 0.65:
        return drawn
    s, k = number(pick.choice(found)), pick.choice([0, 1, 1, -1])
    hypothesis = pick.choice([Eq(s, k), Eq(s, k), Lt(k, s), Le(s, k), op.nonzero(s - k)])
    return replace(drawn, given=(*drawn.given, hypothesis))
