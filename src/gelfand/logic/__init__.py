"""Statements about vectors, maps and subspaces, and their proofs for all dimensions.

statements     Eq, Le, included and the predicates
proving        prove
verdicts       what prove answers
narration      a proof as a chain of equalities, made of `lines` and `formulas`
certificates   a proof as JSON, and check; `encoding` stores the statement
"""
