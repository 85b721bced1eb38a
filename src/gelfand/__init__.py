"""Typed, basis-free linear algebra.

Spaces, direct sums, exponentials, duals and linear maps are objects. Write an expression once,
then type-check it, prove it for all dimensions, draw it, and run it on data.

>>> V, W = gf.Space("V"), gf.Euclidean("W")
>>> f, x = gf.Hom(V, W).symbol("f"), V.symbol("x")
>>> gf.gelfand_transform(V, W)(x)(f) == f(x)
True
"""

from gelfand.lazy import listed_in_stub as _listed_in_stub

__all__, __getattr__ = _listed_in_stub(globals())


def __dir__() -> list[str]:
    return __all__
