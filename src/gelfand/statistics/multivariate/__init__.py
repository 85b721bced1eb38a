"""Covariance geometry: one chain of typed maps, from the mean to the separation of sources.

`observations` checks what comes in, and `sample` gives the covariance and its root. On these stand
`moments`, `principal`, `canonical` and `sources`, which share `axes` and `components`. `random` has
the abstract version.
"""
