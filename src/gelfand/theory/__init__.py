"""The mathematics, and nothing else. Read it in this order:

    maps          composites, duals, tensors, currying, traces and inverses
    sums          direct sums and powers as products and coproducts
    gelfand       evaluation as a map: the Gelfand transform and the design map
    metrics       inner products, adjoints and the pseudo-inverse
    projections   orthogonal complements and projections

`subspaces`, `quotients` and `isomorphisms` can be read at any point after the first two.
"""
