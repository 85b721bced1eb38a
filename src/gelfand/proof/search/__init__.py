"""The search for proofs. It is not trusted: it proposes inferences, and the kernel checks them.

Equations between maps are read as noncommutative polynomials and completed into rewriting rules.
What does not follow from equations alone is left to tactics. Start with `schedule`.

    schedule           the tactics, in order
    strategy           completion and tactics in turn, and the split into cases
    knowledge          the goals of one case, its round, and what has been derived
    rewriting          completion
    alphabet, sweep    diagrams read as words, and words written back as tensors
    inferences         the proof under construction

Limits on how many things are tried are compromises, not theory: each can only lose a proof.
"""
