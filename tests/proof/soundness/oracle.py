"""The value of a term at an instance, found without gelfand.

A map is its matrix, any other element is a column, and a subspace is a matrix whose columns span
it. Coordinates follow the manual: Wⁿ is laid out entry by entry, and [V, W] column by column.
"""

# ruff: noqa: E701

from math import prod

import numpy as np
from proof.soundness import matrices as mx
from proof.soundness import reals
from proof.soundness.matrices import eye, kron, minus, rank
from proof.soundness.spaces import GRAMS, SIZE_NAMES, SIZES, R


class Instance:
    """Values, by name, for the dimensions and symbols, and a way to read floats."""

    def __init__(self, values, reading):
        self.values, self.reading, self._known = values, reading, {}

    def __str__(self):
        shown = {k: v.tolist() if isinstance(v, np.ndarray) else v for k, v in self.values.items()}
        return f"{shown}, floats {self.reading.__name__}"

    def __call__(self, term):
        """The value of a term, or the truth of a statement. It may raise `Undefined`."""
        if term not in self._known:
            self._known[term] = self._value(term, *map(self, term.args))
        return self._known[term]

    def truth(self, statement):
        """True, False, or None where a term is undefined."""
        try:
            return bool(self(statement))
        except reals.Undefined:
            return None

    def number(self, x):
        return reals.evaluate(x, self.values, self.reading)

    def dim(self, space):
        if not space.parts:
            return SIZES[space] if space in SIZES else self.values[SIZE_NAMES[space]]
        return (sum if space.name == "Sum" else prod)(map(self.dim, space.parts))

    def shape(self, space):
        if space.name == "Hom":
            return self.dim(space.parts[1]), self.dim(space.parts[0])
        return self.dim(space), 1

    def element(self, space, coordinates):
        return coordinates.reshape(self.shape(space), order="F")

    def gram(self, space):
        if not space.parts:
            return np.array(GRAMS[space], object) if space in GRAMS else eye(self.dim(space))
        left, right = map(self.gram, space.parts)
        return {
            "Hom": lambda: kron(mx.inverse(left), right),
            "Tensor": lambda: kron(left, right),
            "Power": lambda: kron(right, left),
            "Sum": lambda: mx.diagonal(left, right),
        }[space.name]()

    def labels(self, space, dual=False):
        """For each coordinate, its factors once the space is multiplied out."""
        if not space.parts:
            return [[] if space == R else [(space.name, dual, i)] for i in range(self.dim(space))]
        A, B = space.parts
        if space.name == "Power":
            return [
                [(B.name, False, i), *a] for i in range(self.dim(B)) for a in self.labels(A, dual)
            ]
        left, right = self.labels(A, dual != (space.name == "Hom")), self.labels(B, dual)
        return left + right if space.name == "Sum" else [a + b for a in left for b in right]

    def isomorphism(self, A, B):
        """It matches coordinates that have the same factors."""
        source, target = ([sorted(label) for label in self.labels(S)] for S in (A, B))
        return eye(len(source))[[source.index(label) for label in target]]

    def _value(self, term, x=None, y=None, z=None):
        A, B, C, N = map((term.spaces or {}).get, "ABCN")
        dim, gram = self.dim, self.gram
        # fmt: off
        match term.op:
            case "symbol": return self.values[term.data]
            case "number": return scalar(self.number(term.data))
            case "matrix": return np.array([[*map(self.number, row)] for row in term.data], object)
            case "zero": return mx.zeros(*self.shape(A))
            case "add": return x + y
            case "subtract": return minus(x, y)
            case "scale": return y * x.item()
            case "divide": return x * reals.reciprocal(y.item())
            case "apply": return self.element(B, x @ column(y))
            case "identity" | "whole": return eye(dim(A))
            case "compose": return x @ y
            case "inverse": return mx.inverse(x)
            case "dual": return x.T
            case "as_map" | "span": return column(x)
            case "trace": return scalar(sum(x.diagonal()))
            case "det": return scalar(mx.det(x))
            case "root": return scalar(reals.root(x.item()))

            case "inner": return column(x).T @ gram(A) @ column(y)
            case "norm": return scalar(reals.root((column(x).T @ gram(A) @ column(x)).item()))
            case "adjoint": return mx.inverse(gram(A)) @ x.T @ gram(B)
            case "pinv": return mx.pinv(x, gram(A), gram(B))
            case "sqrt": return mx.sqrt(x, gram(A))
            case "flat": return gram(A)
            case "perp": return mx.kernel(x.T @ gram(A))
            case "projection": return mx.projection(x, gram(A))
            case "inner_under": return column(x).T @ metric(z) @ column(y)
            case "projection_under": return mx.projection(x, metric(y))

            case "both" | "sequence": return np.vstack([column(x), column(y)])
            case "first": return eye(dim(A) + dim(B))[: dim(A)]
            case "second": return eye(dim(A) + dim(B))[dim(A) :]
            case "into_second": return eye(dim(A) + dim(B))[:, dim(A) :]
            case "pair": return np.vstack([x, y])
            case "copair" | "join": return np.hstack([x, y])
            case "product": return kron(column(x), column(y))
            case "tensor": return kron(x, y)
            case "last": return self.element(A, x[dim(A) :])
            case "entrywise": return kron(eye(dim(N)), x)
            case "design": return kron(x.reshape(dim(N), dim(A)), eye(dim(B)))
            case "precompose": return kron(x.T, eye(dim(C)))
            case "postcompose": return kron(eye(dim(C)), x)
            case "isomorphism": return self.isomorphism(A, B)

            case "image": return x
            case "kernel": return mx.kernel(x)
            case "meet": return x @ mx.kernel(np.hstack([x, y]))[: x.shape[1]]
            case "annihilator": return mx.kernel(x.T)
            case "rank" | "dim": return scalar(rank(x))
            case "size": return scalar(dim(A))

            case "Eq": return mx.is_zero(minus(x, y))
            case "Le": return mx.is_semidefinite(self._form(A, minus(y, x)))
            case "Lt": return mx.is_definite(self._form(A, minus(y, x)))
            case "nonzero": return not mx.is_zero(x)
            case "same": return included(x, y) and included(y, x)
            case "included": return included(x, y)
            case "lies_in": return included(column(x), y)
            case "injective": return rank(x) == dim(A)
            case "surjective": return rank(x) == dim(B)
            case "invertible": return rank(x) == dim(A) == dim(B)
            case "self_adjoint": return mx.is_symmetric(gram(A) @ x)
            case "semidefinite": return mx.is_semidefinite(gram(A) @ x)
            case "definite": return mx.is_definite(gram(A) @ x)
        # fmt: on
        raise NotImplementedError(term.op)

    def _form(self, space, value):
        return value if space == R else self.gram(space.parts[0]) @ value


def scalar(x):
    return mx.array([x], 1, 1)


def column(x):
    return x.reshape(x.size, 1, order="F")


def included(S, T):
    return rank(np.hstack([S, T])) == rank(T)


def metric(form):
    if not mx.is_definite(form):
        raise reals.Undefined("not an inner product")
    return form
