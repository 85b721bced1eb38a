"""From a formula and a data frame to an experiment. This needs the `frames` extra.

`formula` parses. `columns` and `times` read the frame, and `doubts` checks its text. `expressions`
evaluates each variable to one of `values`, with `foreign` functions or its own `functions`, among
which are those of `rounding`, `levels` and `bases`. `coding` makes the inputs, and `lm` fits.
"""
