"""Covariance geometry: one chain of typed maps, from the mean to the separation of sources.

`tables`, `observations` and `options` check what comes in, and `sample` gives the covariance and
its root. On these stand `moments`, `principal`, `canonical` and `sources`, which share `axes` and
`components`. `series` and `autoregression` set a series against its past. `random` has the
abstract version.
"""
