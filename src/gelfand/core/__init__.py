"""The machinery under the mathematics: spaces, vectors and operations as Python objects.

An operation checks the spaces of its arguments, wires their terms together, and is remembered as
the origin of its result. The operations themselves are in `theory` and `linear`.
"""
