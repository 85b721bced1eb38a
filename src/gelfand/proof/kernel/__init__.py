"""The checker, and all that it trusts. Nothing here imports the search.

diagrams     products of boxes, up to the names of their indices
tensors      linear combinations of diagrams, and their contraction
calculus     composite, transpose and trace of tensors
products     a map as a tensor product of smaller ones
theory       the boxes of a statement and the axioms that they satisfy
data         conditions that have entries
translation  terms as tensors
components   equality in coordinates
checker      the rules of inference

Certificates cite boxes and axioms by number, so the order in which they arise must never change.
"""
