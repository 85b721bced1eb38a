"""Proofs about terms, for all dimensions.

`kernel` is all that a proof has to trust: it reads a statement as tensor polynomials, derives its
axioms and checks a proof step by step. `search` looks for such proofs and is not trusted.
`refute` looks for counterexamples. `proving` has the two take turns on one of the `statements`,
`explain` puts a proof into words, and `checking` verifies a stored one.
"""
