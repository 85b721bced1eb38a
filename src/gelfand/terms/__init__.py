"""The term language: tensors in abstract index notation, with no arithmetic of their own.

`legs` says what a space lowers to, `nodes` what a vector lowers to, and `wiring` builds the
networks. The evaluator and the prover are interpreters of these terms.
"""
