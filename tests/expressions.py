"""Random well-typed expressions, each with its value by a dense oracle.

The oracle knows only matrices, Kronecker products and the stated coordinate conventions. A value is
a flat vector; that of a map is its matrix, column by column.
"""

import random

import numpy as np
import sympy
from scipy.linalg import block_diag

import gelfand as gf

R = gf.R


def vec(matrix):
    return matrix.T.ravel()


def pinv(matrix):
    return np.linalg.pinv(np.where(abs(matrix) < 1e-9, 0, matrix), rcond=1e-9)


def flat(vector):
    """The library's coordinates, as the oracle lays them out."""
    array = vector.to_numpy()
    return vec(array) if isinstance(vector.space, gf.Hom) else array.ravel()


class World:
    """Named spaces, and the symbols drawn so far with their integer values."""

    def __init__(self, seed, symbolic=False, grams=True, reuse=False):
        self.random = random.Random(seed)
        self.drawn = {} if reuse else None  # one symbol a space, so that expressions often agree
        self.values, self.dims, self.grams, self.spaces = {}, {}, {}, []
        for name in "UVW":
            dim = self.random.choice([0, 1, 1, 2, 2, 2, 2, 3, 3])
            root = self.integers(dim, dim)
            gram = root @ root.T + np.eye(dim, dtype=int)
            if symbolic or not grams or not dim or self.random.random() < 0.5:
                space, gram = gf.Euclidean(name, None if symbolic else dim), np.eye(dim)
            else:
                space = gf.Euclidean(name, dim, gram=gram.tolist())
            self.spaces.append(space)
            self.grams[space] = gram
            if symbolic:
                self.dims[space.dim] = dim
        self.n = self.random.choice([0, 1, 2, 2, 3])
        if symbolic:
            n = sympy.Symbol("n", integer=True, nonnegative=True)
            self.dims[n], self.n = self.n, n

    def integers(self, *shape):
        entries = [self.random.randint(-2, 2) for _ in range(int(np.prod(shape)))]
        return np.array(entries, dtype=int).reshape(shape)

    def count(self, dim):
        return dim if isinstance(dim, int) else int(dim.subs(self.dims))

    def dim(self, space):
        return self.count(space.dim)

    def gram(self, space):
        if isinstance(space, gf.Hom):
            return np.kron(np.linalg.inv(self.gram(space.domain)), self.gram(space.codomain))
        if isinstance(space, gf.Tensor):
            return np.kron(self.gram(space.left), self.gram(space.right))
        if isinstance(space, gf.Power):
            return np.kron(np.eye(self.count(space.n)), self.gram(space.base))
        if isinstance(space, gf.DirectSum):
            return block_diag(*map(self.gram, space.summands))
        return np.eye(1) if space == R else self.grams[space]

    def space(self, depth=1):
        if depth == 0 or self.random.random() < 0.55:
            return self.random.choice([*self.spaces, *self.spaces, R])
        a, b = self.space(depth - 1), self.space(depth - 1)
        return self.random.choice(
            [gf.Hom(a, b), gf.Tensor(a, b), gf.DirectSum(a, b), a**self.n, a**2, a.dual]
        )

    def symbol(self, space):
        if self.drawn and space in self.drawn:
            return self.drawn[space]
        symbol = space.symbol(f"s{len(self.values)}")
        if isinstance(space, gf.Hom):
            rows, columns = self.dim(space.codomain), self.dim(space.domain)
            inner = self.random.choice([1, 4, 4])  # often of low rank
            array = self.integers(rows, inner) @ self.integers(inner, columns)
            value = vec(array)
        else:
            value = array = self.integers(self.dim(space))
            if isinstance(space, gf.Power) and space.base != R:
                array = array.reshape(self.count(space.n), self.dim(space.base))
        self.values[symbol] = array
        if self.drawn is not None:
            self.drawn[space] = symbol, value.astype(float)
        return symbol, value.astype(float)

    def exact(self):
        return {**self.dims, **{s: a.astype(object) for s, a in self.values.items()}}

    def floats(self):
        return {**self.dims, **{s: a.astype(float) for s, a in self.values.items()}}

    def map(self, A, B, depth):
        """A map A → B and its matrix."""
        f, value = self.vector(gf.Hom(A, B), depth)
        return f, value.reshape(self.dim(A), self.dim(B)).T

    def vector(self, space, depth):
        """An element and its flat coordinates."""
        if depth <= 0 or self.dim(space) > 100:
            return self.symbol(space)
        rules = list(self._general(space, depth - 1))
        special = list(self._special(space, depth - 1))
        return self.random.choice(rules + 2 * special)()

    def _general(self, space, depth):
        def combination():
            (u, a), (v, b) = self.vector(space, depth), self.vector(space, depth)
            return self.random.choice([(u + v, a + b), (u - v / 2, a - b / 2), (-u + 0 * v, -a)])

        def scaled():
            (c, k), (v, a) = self.vector(R, depth), self.vector(space, depth)
            return c * v, k * a

        def applied():
            source = self.space()
            (f, F), (v, a) = self.map(source, space, depth), self.vector(source, depth)
            return f(v), F @ a

        def entry():
            xs, a = self.vector(space**2, depth)
            return xs[1], a[self.dim(space) :]

        return combination, scaled, applied, entry

    def _special(self, space, depth):
        X, Y = self.space(), self.space(0)
        if space == R:
            yield lambda: (lambda f, F: (gf.trace(f), np.array([np.trace(F)])))(
                *self.map(X, X, depth)
            )
            yield lambda: self._inner(X, depth)
        if isinstance(space, gf.DirectSum):
            yield lambda: self._joined(space.element, np.concatenate, space.summands, depth)
        if isinstance(space, gf.Tensor):
            parts = (space.left, space.right)
            yield lambda: self._joined(space.element, lambda ab: np.kron(*ab), parts, depth)
        if isinstance(space, gf.Power) and space.n == 2:
            parts = (space.base,) * 2
            yield lambda: self._joined(lambda *v: gf.sequence(v), np.concatenate, parts, depth)
        if isinstance(space, gf.Hom):
            for rule in self._maps(space.domain, space.codomain, X, Y, depth):
                yield lambda rule=rule: (lambda f, F: (f, vec(F)))(*rule())

    def _inner(self, X, depth):
        (u, a), (v, b) = self.vector(X, depth), self.vector(X, depth)
        return gf.inner(u, v), np.array([a @ self.gram(X) @ b])

    def _joined(self, build, join, spaces, depth):
        vectors, values = zip(*(self.vector(space, depth) for space in spaces), strict=True)
        return build(*vectors), join(values)

    def pinv(self, A, B, F):
        left, right = (np.linalg.cholesky(self.gram(S)).T for S in (B, A))
        return np.linalg.inv(right) @ pinv(left @ F @ np.linalg.inv(right)) @ left

    def _maps(self, A, B, X, Y, depth):
        def one(source, target, build, oracle):
            return lambda: (lambda f, F: (build(f), oracle(F)))(*self.map(source, target, depth))

        def two(first, second, build, oracle):
            def rule():
                (f, F), (g, G) = self.map(*first, depth), self.map(*second, depth)
                return build(f, g), oracle(F, G)

            return rule

        gram, eye = self.gram, lambda space: np.eye(self.dim(space))
        yield two((X, B), (A, X), lambda g, f: g @ f, np.matmul)
        yield one(B, A, gf.adjoint, lambda F: np.linalg.inv(gram(B)) @ F.T @ gram(A))
        yield one(B, A, gf.pinv, lambda F: self.pinv(B, A, F))
        if A == B:
            yield lambda: (A.identity(), eye(A))
            yield one(X, A, lambda f: gf.projection(f.image), lambda F: F @ self.pinv(X, A, F))
            yield one(
                A,
                X,
                lambda f: gf.projection(f.kernel),
                lambda F: eye(A) - self.pinv(A, X, F) @ F,
            )
            yield one(
                A,
                X,
                lambda f: gf.inverse(A.identity() + gf.adjoint(f) @ f),
                lambda F: np.linalg.inv(eye(A) + np.linalg.inv(gram(A)) @ F.T @ gram(X) @ F),
            )
        if isinstance(B, gf.DirectSum):
            yield two(*((A, S) for S in B.summands), gf.pair, lambda F, G: np.vstack([F, G]))
            into = np.eye(self.dim(B))[:, self.dim(B.summands[0]) :]
            yield one(A, B.summands[1], lambda f: B.injection(1) @ f, lambda F: into @ F)
        if isinstance(A, gf.DirectSum):
            yield two(*((S, B) for S in A.summands), gf.copair, lambda F, G: np.hstack([F, G]))
            onto = np.eye(self.dim(A))[: self.dim(A.summands[0])]
            yield one(A.summands[0], B, lambda f: A.projection(0) >> f, lambda F: F @ onto)
        if isinstance(A, gf.Tensor) and isinstance(B, gf.Tensor):
            yield two((A.left, B.left), (A.right, B.right), gf.tensor, np.kron)
        if isinstance(A, gf.Power) and isinstance(B, gf.Power) and A.n == B.n:
            functor = gf.power_functor(A.base, B.base, A.n)
            yield one(A.base, B.base, functor, lambda F: np.kron(np.eye(self.count(A.n)), F))
        if isinstance(A, gf.Hom) and isinstance(B, gf.Hom) and A.codomain == B.codomain == R:
            yield one(B.domain, A.domain, lambda f: f.dual, np.transpose)
        # Any map can be routed through the design map, so that it is met often.
        yield lambda: self._through_design(A, B, Y, depth)

    def _through_design(self, A, B, Y, depth):
        W = self.space(0)
        xs, rows = self.vector(Y**self.n, depth)
        matrix = np.kron(rows.reshape(self.count(self.n), self.dim(Y)), np.eye(self.dim(W)))
        design = gf.design(xs, W)
        (f, F), (g, G) = self.map(A, design.domain, 0), self.map(design.codomain, B, 0)
        if self.random.random() < 0.5:
            return g @ design @ f, G @ matrix @ F
        again = matrix @ self.pinv(design.domain, design.codomain, matrix) @ matrix
        return g @ (design @ gf.pinv(design)) @ design @ f, G @ again @ F
