"""The oracle's linear algebra: Gaussian elimination on arrays of the numbers in `reals`."""

from functools import lru_cache

import numpy as np
from proof.soundness.reals import Undefined, mp, reciprocal, root, sign


def array(entries, rows, columns):
    return np.array(entries, dtype=object).reshape(rows, columns)


def zeros(rows, columns):
    return np.zeros((rows, columns), dtype=object)


def eye(size):
    return np.eye(size, dtype=object)


def minus(F, G):
    return F + -G  # a Fraction can be added to an mpmath number, but not subtract one


def kron(F, G):
    (a, b), (c, d) = F.shape, G.shape
    return (F[:, None, :, None] * G[None, :, None, :]).reshape(a * c, b * d)


def diagonal(F, G):
    return np.block([[F, zeros(len(F), G.shape[1])], [zeros(len(G), F.shape[1]), G]])


def is_zero(F):
    return not any(map(sign, F.flat))


def echelon(F):
    """The non-zero rows of the reduced echelon form, and the columns of their pivots."""
    rows, pivots = F.tolist(), []
    for j in range(F.shape[1]):
        top = len(pivots)
        found = next((i for i in range(top, len(rows)) if sign(rows[i][j])), None)
        if found is None:
            continue
        row = rows.pop(found)
        factor = reciprocal(row[j])
        row = [factor * x for x in row]
        rows = [[x + -r[j] * y for x, y in zip(r, row, strict=True)] if r[j] else r for r in rows]
        rows.insert(top, row)
        pivots.append(j)
    return array(rows[: len(pivots)], len(pivots), F.shape[1]), pivots


def rank(F):
    return len(echelon(F)[1])


def kernel(F):
    """A basis of the kernel, as columns."""
    reduced, pivots = echelon(F)
    free = [j for j in range(F.shape[1]) if j not in pivots]
    basis = eye(F.shape[1])[:, free]
    basis[pivots] = -reduced[:, free]
    return basis


def inverse(F):
    size = len(F)
    reduced, pivots = echelon(np.hstack([F, eye(size)]))
    if F.shape != (size, size) or pivots != list(range(size)):
        raise Undefined("no inverse")
    return reduced[:, size:]


def det(F):
    minors = ((-1) ** j * F[0, j] * det(np.delete(F[1:], j, axis=1)) for j in range(len(F)))
    return sum(minors) if len(F) else 1


def left_inverse(basis, gram):
    """The coordinates, in a basis of a subspace, of the orthogonal projection onto it."""
    return inverse(basis.T @ gram @ basis) @ basis.T @ gram


def projection(F, gram):
    basis = F[:, echelon(F)[1]]
    return basis @ left_inverse(basis, gram)


def pinv(F, source_gram, target_gram):
    """From F = (independent columns) (independent rows)."""
    rows, pivots = echelon(F)
    return left_inverse(rows.T, inverse(source_gram)).T @ left_inverse(F[:, pivots], target_gram)


def is_symmetric(F):
    return is_zero(minus(F, F.T))


def is_semidefinite(F):
    """By completing squares."""
    if not is_symmetric(F):
        return False
    while len(F):
        corner = sign(F[0, 0])
        if corner < 0 or (corner == 0 and not is_zero(F[0])):
            return False
        F = minus(F[1:, 1:], F[1:, :1] @ F[:1, 1:] * (reciprocal(F[0, 0]) if corner else 0))
    return True


def is_definite(F):
    return is_semidefinite(F) and rank(F) == len(F)


def sqrt(F, gram):
    """The semidefinite root of a map, under an inner product."""
    if not is_semidefinite(gram @ F):
        raise Undefined("root of a map that is not semidefinite")
    if (gram == eye(len(F))).all():
        return _symmetric_root(*F.flat)
    half = _symmetric_root(*gram.flat)
    return inverse(half) @ _symmetric_root(*(half @ F @ inverse(half)).flat) @ half


@lru_cache(maxsize=2_000, typed=True)
def _symmetric_root(*entries):
    size = int(root(len(entries)))
    F = array(entries, size, size)
    if is_zero(F * (1 - eye(size))):
        return eye(size) * array([root(x) for x in F.diagonal()], 1, size)
    values, vectors = mp.eigsy(mp.matrix([[mp.convert(x) for x in row] for row in F]))
    Q = array(vectors.tolist(), size, size)
    return Q * array([root(x) for x in values], 1, size) @ Q.T
