"""Proofs about terms, for all dimensions.

`kernel` is all that a proof has to trust: it reads a statement as tensor polynomials, derives its
axioms and checks a proof step by step. `search` looks for such proofs and is not trusted.
`numeric` evaluates terms in floats, to screen candidates for a counterexample.
"""
