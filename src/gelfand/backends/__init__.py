"""Where coordinates live: the interpreters that give a term its entries.

`protocol` says what a backend does, and `floating`, `rational` and `symbolic` do it. Everything
else is written once for all of them: `intake` lets numbers in, `evaluate` contracts networks,
`inverses` takes ranks, projections and inverses, and `rounding` tells a float from its noise.
"""
