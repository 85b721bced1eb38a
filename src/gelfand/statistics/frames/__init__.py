"""From a formula and a data frame to an experiment. This needs the `frames` extra.

`formula` parses, `columns` reads the frame and `doubts` checks its text, `expressions` and
`functions` evaluate the variables, `coding` turns them into inputs, and `lm` fits.
"""
