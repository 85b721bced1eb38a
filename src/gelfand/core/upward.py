"""The one way up: what the operators and methods of spaces, vectors and statements call.

`g @ f` is a method of `Vector`, and composition is defined on vectors, so somewhere an import must
point upwards. It does so here alone. The stub lists the names, and each is loaded on first use.
"""

from gelfand.lazy import listed_in_stub

__all__, __getattr__ = listed_in_stub(globals())
