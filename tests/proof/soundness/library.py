"""A term as gelfand's own object, built with public names only."""

# ruff: noqa: E701

import sympy
from proof.soundness.spaces import GRAMS, SIZES, TWO, R, m, n

import gelfand as gf

EXPONENTS = {TWO: 2} | {k: sympy.Symbol(k.name, integer=True, nonnegative=True) for k in (n, m)}
CONSTRUCTORS = {"Hom": gf.Hom, "Tensor": gf.Tensor, "Sum": gf.DirectSum, "Power": pow}

# Operations that may be handed a plain number, such as a rank, where a scalar is due.
TAKE_NUMBERS = {"add", "subtract", "scale", "divide", "Eq", "Le", "Lt", "nonzero"}


def vector(x):
    return x if isinstance(x, gf.Vector) else gf.R.vector(x)


def operands(x, y):
    """Two operands whose arithmetic is the library's, and not that of Python's floats or SymPy."""
    whole = isinstance(x, int) and isinstance(y, int)
    return (x, y) if whole or isinstance(y, gf.Vector) else (vector(x), y)


class Builder:
    """The spaces, terms and statement of one claim."""

    def __init__(self, claim):
        self.claim, self._known = claim, {}

    def statement(self):
        given, conclusion = list(map(self, self.claim.given)), self(self.claim.conclusion)
        return gf.implies(given, conclusion) if given else conclusion

    def equality(self):
        """The answer of `==` on the two sides of the conclusion."""
        x, y = map(self, self.claim.conclusion.args)
        return (x if isinstance(x, int | gf.Subspace) else vector(x)) == (
            vector(y) if isinstance(y, sympy.Expr | float) else y
        )

    def space(self, space):
        if space.parts:
            return CONSTRUCTORS[space.name](*map(self.space, space.parts))
        if space == R or space in EXPONENTS:
            return EXPONENTS.get(space, gf.R)
        if space in SIZES:
            return gf.Euclidean(space.name, SIZES[space], gram=GRAMS.get(space))
        return (gf.Euclidean if self.claim.euclidean else gf.Space)(space.name)

    def __call__(self, term):
        if term not in self._known:
            args = [
                vector(self(arg)) if arg.type == R and term.op not in TAKE_NUMBERS else self(arg)
                for arg in term.args
            ]
            self._known[term] = self._built(term, *args)
        return self._known[term]

    def _built(self, term, x=None, y=None, z=None):
        spaces = {letter: self.space(S) for letter, S in (term.spaces or {}).items()}
        A, B, C, N = map(spaces.get, "ABCN")
        if term.op in ("add", "subtract", "scale"):
            x, y = operands(x, y)
        # fmt: off
        match term.op:
            case "symbol": return self.space(term.type).symbol(term.data)
            case "number": return term.data
            case "matrix": return gf.linear_map(*map(self.space, term.type.parts), term.data)
            case "zero": return 0 if term.type == R else A.zero()
            case "add": return x + y
            case "subtract": return x - y
            case "scale": return x * y
            case "divide": return vector(x) / y
            case "apply": return x(y)
            case "identity": return A.identity()
            case "compose": return x @ y
            case "dual" | "image" | "kernel" | "annihilator" | "rank" | "dim":
                return getattr(x, term.op)
            case "root": return gf.sqrt(x)

            case "flat": return gf.flat(A)
            case "inner_under": return gf.inner(x, y, metric=z)
            case "projection_under": return gf.projection(x, metric=y)

            case "both": return gf.DirectSum(A, B).element(x, y)
            case "first": return gf.DirectSum(A, B).projection(0)
            case "second": return gf.DirectSum(A, B).projection(1)
            case "into_second": return gf.DirectSum(A, B).injection(1)
            case "product": return gf.Tensor(A, B).element(x, y)
            case "sequence": return gf.sequence([x, y])
            case "last": return x[1]
            case "entrywise": return gf.entrywise(x, N)
            case "design": return gf.design(x, B)
            case "precompose": return gf.precompose(x, C)
            case "postcompose": return gf.postcompose(C, x)
            case "isomorphism": return gf.isomorphism(A, B)

            case "whole": return gf.whole(A)
            case "join": return x + y
            case "meet": return x & y
            case "size": return A if term.spaces["A"] in EXPONENTS else A.dim

            case "nonzero": return gf.invertible(x)
            case "same": return gf.Eq(x, y)
            case "semidefinite": return gf.positive_semidefinite(x)
            case "definite": return gf.positive_definite(x)
        # fmt: on
        return getattr(gf, term.op)(*(x, y)[: len(term.args)])  # the rest go by gelfand's names
