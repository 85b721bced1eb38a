from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq, fmpq_mat


def rational(A):
    return fmpq_mat(*A.shape, [fmpq(*float(x).as_integer_ratio()) for x in A.ravel()])


def rounded(M):
    entries = [float(Fraction(int(x.p), int(x.q))) for x in M.entries()]
    return np.array(entries).reshape(M.nrows(), M.ncols())


class Oracle:
    """Least squares for independent float columns, in rational arithmetic."""

    def __init__(self, A, B, metric=None, inverted=False):
        self.inverted = inverted
        self.A, self.B, self.metric = rational(A), rational(B), metric
        self.weighed = self.weigh(self.A)
        self.gram = self.weighed.transpose() * self.A
        self.cross = self.weighed.transpose() * self.B
        self.X = self.gram.solve(self.cross)
        self.norms = np.sqrt(rounded(self.gram).diagonal())[:, None]
        self.coefficients = rounded(self.X)

    def weigh(self, Z):
        if self.metric is None:
            return Z
        if self.metric.ndim == 2:
            return rational(self.metric).solve(Z) if self.inverted else rational(self.metric) * Z
        weights = rational(self.metric[:, None]).entries()
        return fmpq_mat([[w * z for z in row] for w, row in zip(weights, Z.tolist(), strict=True)])

    def error(self, X):
        """The worst norm-wise relative error of a column, after column scaling."""
        gaps = np.linalg.norm((X - self.coefficients) * self.norms, axis=0)
        return (gaps / np.linalg.norm(self.coefficients * self.norms, axis=0)).max()

    def projection(self):
        return rounded(self.A * self.X)

    def residual(self):
        return rounded(self.B - self.A * self.X)

    def squares(self):
        return rounded(self.B.transpose() * self.weigh(self.B) - self.cross.transpose() * self.X)

    def gram_inverse(self):
        return rounded(self.gram.inv())

    def solve_transposed(self, C):
        return rounded(self.weighed * self.gram.solve(rational(C)))

    def variances(self, C):
        return rounded(rational(C).transpose() * self.gram.solve(rational(C))).diagonal()

    def sequential_squares(self):
        explained = [fmpq_mat(self.B.ncols(), self.B.ncols())]
        for n in range(1, self.A.ncols() + 1):
            gram = fmpq_mat([row[:n] for row in self.gram.tolist()[:n]])
            cross = fmpq_mat(self.cross.tolist()[:n])
            explained.append(cross.transpose() * gram.solve(cross))
        steps = zip(explained[1:], explained, strict=False)
        return np.array([rounded(after - before).diagonal() for after, before in steps])


@pytest.fixture(scope="session")
def oracle():
    return Oracle


@pytest.fixture(scope="session")
def exact_pivots():
    def pivots(A):
        echelon, rank = rational(A).rref()
        return [next(j for j, x in enumerate(row) if x) for row in echelon.tolist()[:rank]]

    return pivots
