"""From a formula and a data frame to an experiment. This needs the `frames` extra.

`formula` parses, with the algebra of `terms`. `columns` reads the frame, and `doubts` checks its
text. `expressions` evaluates each variable to one of `values`, with `foreign` functions or its own
`functions`, among which are those of `rounding`, `levels` and `bases`. `coding` turns the values
into inputs, and `lm` fits.
"""
