"""Claims as typed trees, which mean nothing until `library` or `oracle` reads them."""

from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace

import sympy
from proof.soundness.spaces import (
    STATEMENT,
    TWO,
    Dual,
    Hom,
    Power,
    R,
    Subspace,
    Sum,
    Tensor,
    filled,
    fits,
)

A, B, C, D, N = "ABCDN"

# Each operation, with the types of its arguments and then the type of its result.
SIGNATURES = {
    "zero": [A],
    "add": [A, A, A],
    "subtract": [A, A, A],
    "scale": [R, A, A],
    "divide": [A, R, A],
    "apply": [Hom(A, B), A, B],
    "identity": [Hom(A, A)],
    "compose": [Hom(B, C), Hom(A, B), Hom(A, C)],
    "inverse": [Hom(A, B), Hom(B, A)],
    "dual": [Hom(A, B), Hom(Dual(B), Dual(A))],
    "as_map": [A, Hom(R, A)],
    "trace": [Hom(A, A), R],
    "det": [Hom(A, A), R],
    "root": [R, R],
    # Inner products
    "inner": [A, A, R],
    "norm": [A, R],
    "adjoint": [Hom(A, B), Hom(B, A)],
    "pinv": [Hom(A, B), Hom(B, A)],
    "sqrt": [Hom(A, A), Hom(A, A)],
    "flat": [Hom(A, Dual(A))],
    "perp": [Subspace(A), Subspace(A)],
    "projection": [Subspace(A), Hom(A, A)],
    "inner_under": [A, A, Hom(A, Dual(A)), R],
    "projection_under": [Subspace(A), Hom(A, Dual(A)), Hom(A, A)],
    # Sums, tensors, powers and Homs
    "both": [A, B, Sum(A, B)],
    "first": [Hom(Sum(A, B), A)],
    "second": [Hom(Sum(A, B), B)],
    "into_second": [Hom(B, Sum(A, B))],
    "pair": [Hom(A, B), Hom(A, C), Hom(A, Sum(B, C))],
    "copair": [Hom(A, C), Hom(B, C), Hom(Sum(A, B), C)],
    "product": [A, B, Tensor(A, B)],
    "tensor": [Hom(A, B), Hom(C, D), Hom(Tensor(A, C), Tensor(B, D))],
    "sequence": [A, A, Power(A, TWO)],
    "last": [Power(A, TWO), A],
    "entrywise": [Hom(A, B), Hom(Power(A, N), Power(B, N))],
    "design": [Power(A, N), Hom(Hom(A, B), Power(B, N))],
    "precompose": [Hom(A, B), Hom(Hom(B, C), Hom(A, C))],
    "postcompose": [Hom(A, B), Hom(Hom(C, A), Hom(C, B))],
    "isomorphism": [Hom(A, B)],
    # Subspaces and ranks
    "image": [Hom(A, B), Subspace(B)],
    "kernel": [Hom(A, B), Subspace(A)],
    "span": [A, Subspace(A)],
    "whole": [Subspace(A)],
    "join": [Subspace(A), Subspace(A), Subspace(A)],
    "meet": [Subspace(A), Subspace(A), Subspace(A)],
    "annihilator": [Subspace(A), Subspace(Dual(A))],
    "rank": [Hom(A, B), R],
    "dim": [Subspace(A), R],
    "size": [R],  # the dimension of A
    # Statements
    "Eq": [A, A, STATEMENT],
    "Le": [A, A, STATEMENT],
    "Lt": [A, A, STATEMENT],
    "nonzero": [R, STATEMENT],
    "same": [Subspace(A), Subspace(A), STATEMENT],
    "included": [Subspace(A), Subspace(A), STATEMENT],
    "lies_in": [A, Subspace(A), STATEMENT],
    "injective": [Hom(A, B), STATEMENT],
    "surjective": [Hom(A, B), STATEMENT],
    "invertible": [Hom(A, B), STATEMENT],
    "self_adjoint": [Hom(A, A), STATEMENT],
    "semidefinite": [Hom(A, A), STATEMENT],
    "definite": [Hom(A, A), STATEMENT],
}


class IllTyped(Exception):
    """The arguments do not fit the operation."""


@dataclass(frozen=True, eq=False)
class Term:
    """An operation on terms, or a leaf: a symbol, a number or a matrix."""

    op: str
    type: tuple
    args: tuple = ()
    spaces: dict | None = None  # what the letters of the signature stand for
    data: object = None  # a leaf's name, number or rows

    def __add__(self, other):
        return make("add", self, other)

    def __sub__(self, other):
        return make("subtract", self, other)

    def __mul__(self, other):
        return make("scale", self, other)

    def __rmul__(self, other):
        return make("scale", other, self)

    def __truediv__(self, other):
        return make("divide", self, other)

    def __matmul__(self, other):
        return make("compose", self, other)

    def __call__(self, other):
        return make("apply", self, other)

    def __repr__(self):
        if self.spaces is None:
            is_sum = self.op == "number" and " " in str(self.data)
            return f"({self.data})" if is_sum else str(self.data)
        if sign := _INFIX.get(self.op):
            return f"({self.args[0]} {sign} {self.args[1]})"
        return f"{self.op}({', '.join(map(str, self.args or self.spaces.values()))})"


_INFIX = {"add": "+", "subtract": "-", "scale": "*", "divide": "/", "compose": "@"}


def symbol(name, space):
    return Term("symbol", space, data=name)


def number(value):
    """An int, a float or a SymPy expression, as a scalar."""
    return value if isinstance(value, Term) else Term("number", R, data=value)


def matrix(rows, domain, codomain):
    return Term("matrix", Hom(domain, codomain), data=rows)


def make(name, *args, **spaces):
    """A checked term. Letters that the arguments leave open are given by name: `A=V`."""
    *patterns, result = SIGNATURES[name]
    if name in ("Eq", "Le") and isinstance(args[1], int) and not args[1]:
        args = args[0], make("zero", A=number(args[0]).type)
    args = tuple(map(number, args))
    if not all(fits(p, arg.type, spaces) for p, arg in zip(patterns, args, strict=True)):
        raise IllTyped(name)
    if name in ("Le", "Lt") and not is_ordered(spaces[A]):
        raise IllTyped(name)
    return Term(name, filled(result, spaces), args, spaces)


def is_ordered(space):
    return space == R or (space.name == "Hom" and space.parts[0] == space.parts[1])


op = SimpleNamespace(**{name: partial(make, name) for name in SIGNATURES})


def nodes(*terms):
    """Every subterm once, in a fixed order."""
    return list(dict.fromkeys(node for term in terms for node in [term, *nodes(*term.args)]))


def entries(term):
    """The numbers that a leaf holds."""
    if term.op == "matrix":
        return [entry for row in term.data for entry in row]
    return [term.data] if term.op == "number" else []


def parameters(*terms):
    """The SymPy symbols in some terms, by name."""
    found = [x for node in nodes(*terms) for x in entries(node) if isinstance(x, sympy.Expr)]
    return sorted({s for x in found for s in x.free_symbols}, key=str)


@dataclass(frozen=True)
class Claim:
    """A conclusion and its hypotheses."""

    conclusion: Term
    given: tuple = ()
    euclidean: bool = True  # whether the abstract spaces have an inner product

    @property
    def statements(self):
        return (*self.given, self.conclusion)

    def rewritten(self, terms=None, spaces=None):
        """The claim with some of its subterms, or some of its named spaces, replaced."""
        done, spaces = dict(terms or {}), spaces or {}

        def again(term):
            if term not in done and term.spaces is None:
                done[term] = replace(term, type=filled(term.type, spaces))
            elif term not in done:
                letters = {letter: filled(S, spaces) for letter, S in term.spaces.items()}
                done[term] = make(term.op, *map(again, term.args), **letters)
            return done[term]

        return replace(self, conclusion=again(self.conclusion), given=tuple(map(again, self.given)))

    def __str__(self):
        symbols = {t.data: t.type for t in nodes(*self.statements) if t.op == "symbol"}
        given = f" given {list(self.given)}" if self.given else ""
        return f"{self.conclusion}{given}" + "".join(f", {s} in {S}" for s, S in symbols.items())


def claim(conclusion, *given):
    return Claim(conclusion, given)
