"""The types of the claims' language: spaces, subspaces and statements."""

from typing import NamedTuple


class Type(NamedTuple):
    """A name, with the types that it is made of. In a signature, a bare letter is a variable."""

    name: str
    parts: tuple = ()

    def __repr__(self):
        return f"{self.name}({', '.join(map(str, self.parts))})" if self.parts else self.name


def _constructor(name):
    return lambda *parts: Type(name, parts)


Hom, Tensor, Sum, Power, Subspace = map(_constructor, ["Hom", "Tensor", "Sum", "Power", "Subspace"])
R, STATEMENT = Type("R"), Type("Statement")

# Abstract spaces, exponents, and spaces of a fixed dimension.
U, V, W, n, m, TWO, E1, E2, E3, G2 = map(
    Type, ["U", "V", "W", "n", "m", "2", "E1", "E2", "E3", "G2"]
)
SIZES = {R: 1, TWO: 2, E1: 1, E2: 2, E3: 3, G2: 2}
GRAMS = {G2: [[2, 1], [1, 3]]}
SIZE_NAMES = {U: "dim_U", V: "dim_V", W: "dim_W", n: "n", m: "m"}


def Dual(space):
    return Hom(space, R)


def atoms(space):
    """The named spaces and exponents in a type."""
    return {atom for part in space.parts for atom in atoms(part)} if space.parts else {space}


def filled(pattern, values):
    """A type with values for some of its variables or named spaces."""
    if pattern in values or isinstance(pattern, str):
        return values[pattern]
    return Type(pattern.name, tuple(filled(part, values) for part in pattern.parts))


def fits(pattern, actual, values):
    """Whether a type fits a pattern. What that takes of the variables is added to `values`."""
    if isinstance(pattern, str):
        is_space = actual.name not in ("Subspace", "Statement")
        return is_space and values.setdefault(pattern, actual) == actual
    return pattern.name == actual.name and all(
        fits(*pair, values) for pair in zip(pattern.parts, actual.parts, strict=True)
    )
