"""The reference theorems, read as statements. Their syntax is walked and never evaluated."""

import ast
import json
import operator

import gelfand as gf

_OPERATORS = {
    ast.MatMult: operator.matmul,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_FUNCTIONS = {
    "adj": gf.adjoint,
    "pinv": gf.pinv,
    "inv": gf.inverse,
    "sqrt": gf.sqrt,
    "I": lambda space: space.identity(),
    "O": lambda domain, codomain: gf.Hom(domain, codomain).zero(),
    "tr": lambda f: gf.trace(f) * gf.R.identity(),
    "injective": gf.injective,
    "surjective": gf.surjective,
    "invertible": gf.invertible,
    "positive": gf.positive_definite,
    "psd": gf.positive_semidefinite,
}


def load(folder):
    return json.loads((folder / "theorems.json").read_text("utf-8"))


def read(theorem):
    """The claim and the hypotheses."""
    names = {name: gf.Euclidean(name) for name in "UVWZ"} | {"R": gf.R} | _FUNCTIONS
    maps = {n: gf.Hom(names[a], names[b]).symbol(n) for n, (a, b) in theorem["maps"].items()}

    def value(node):
        match node:
            case ast.Name(name):
                return maps[name] if name in maps else names[name]
            case ast.Constant(number):
                return number
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.Call(ast.Name(name), arguments):
                return _FUNCTIONS[name](*map(value, arguments))
            case ast.Compare(left, _, [right]):
                return gf.Eq(value(left), value(right))
        raise ValueError(ast.dump(node))

    claim, *given = (
        value(ast.parse(text, mode="eval").body) for text in [theorem["claim"], *theorem["given"]]
    )
    return claim, given
