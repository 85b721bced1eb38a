"""Proofs for the blackboard: a second search, over what the user wrote.

It runs only when steps are wanted, and nothing trusts it. Its steps are instances of the laws of
the catalogue, and the checker confirms each line before it is shown. Start at `explanation`.

    syntax, matching         formulas and patterns
    reading, writing         the way from the user's objects, and back
    facts                    claims, each with what it rests on
    book, syllabus           all the laws, and those that one proof may cite
    calculation/             one equation from others
    knowledge/               the hypotheses, and what follows from them at once
    tactics/                 the moves that a person would try, in a person's order
    layout/                  the proof as it is printed
    quoting, explanation     which of the proofs is shown
"""
