"""Proofs for the blackboard: a second search, over what the user wrote.

It runs only when steps are wanted, and nothing trusts it. Its steps are instances of the laws of
the catalogue, and the checker confirms each line before it is shown.

    syntax, matching             formulas and patterns
    reading, writing             the way from the user's objects, and back
    facts, book, context         what is known: hypotheses, the laws, and what follows at once
    rewriting, chains            one equation from another
    tactics                      the moves that a person would try, in a person's order
    lines, layout                the proof as it is printed
"""
