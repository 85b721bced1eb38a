"""What can be proved of a SymPy expression: that it is zero, that it is not, and its sign.

`witness` answers, from the balls of `enclosures` and the normal form of `indexed_roots`. `guard`
and `internals` hold what it takes to use SymPy safely.
"""
