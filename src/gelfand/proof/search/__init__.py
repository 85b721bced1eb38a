"""The search for proofs. It is not trusted: it proposes steps, and the kernel checks them.

sweep, alphabet   diagrams read as words, and words written back as tensors
steps             the proof under construction
rewriting         Buchberger's completion on typed words
knowledge         what has been derived so far
structure         facts about wires, direct sums, data and traces
squares, cone     sums of squares, and the linear program that finds them
roots, ranks      the uniqueness of roots; counting dimensions
strategy          the order in which all this is tried
"""
