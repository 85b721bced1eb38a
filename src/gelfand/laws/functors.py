"""The functor laws and the naturality squares, as the `Functor` objects themselves state them."""

from sympy import Symbol

from gelfand import Eq, Functor, Hom, NaturalTransformation, Space
from gelfand.laws.law import Topic

topic = Topic("Functors and naturality")
law = topic.law

U, V, W, X = Space("U"), Space("V"), Space("W"), Space("X")
f, g = Hom(U, V).symbol("f"), Hom(V, X).symbol("g")
n = Symbol("n", integer=True, nonnegative=True)

for name, words, F in [
    ("double_dual", "The double dual", Functor.double_dual()),
    ("postcompose", "Hom(W, –)", Functor.hom_from(W)),
    ("precompose", "Hom(–, W)", Functor.hom_to(W)),
    ("tensor_right", "Tensoring with W", Functor.tensor_with(W)),
]:
    verb = "reverses" if F.contravariant else "keeps"
    law(f"{name}_id", f"{words} keeps identities.", F.identity_law(V).statement)
    law(f"{name}_comp", f"{words} {verb} composites.", F.composition_law(f, g).statement)

law(
    "gelfand_naturality",
    "The Gelfand transform is natural in V.",
    NaturalTransformation.gelfand(W).square(f).statement,
)
law(
    "eval_naturality",
    "The isomorphism V ≅ V** is natural.",
    Eq(f >> NaturalTransformation.gelfand()(V), NaturalTransformation.gelfand()(U) >> f.dual.dual),
)
law(
    "design_transform_naturality",
    "The design transform is natural in V.",
    NaturalTransformation.design(W, n).square(f).statement,
)
