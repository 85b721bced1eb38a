"""Random claims, the prover's verdicts on them, and an oracle that judges the verdicts.

A claim is a small tree (`syntax`) that is read twice: `library` builds it with gelfand's public
names, and `oracle` evaluates it with arithmetic of its own (`reals`, `matrices`). `families` draws
the claims, `instances` finds values that satisfy their hypotheses, `judge` says what is wrong, and
`batch` counts. Only `library` and `judge` import gelfand.
"""
