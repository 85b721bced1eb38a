"""Covariance geometry: one chain of typed maps, from the mean to the separation of sources.

`observations` and `options` check what comes in, and `sample` gives the covariance and its root. On
these stand `moments`, `principal`, `canonical` and `sources`, which share `axes` and `components`.
`series` and `autoregression` set a series against its past, once `clock` has checked its times.
`random` has the abstract version.
"""
