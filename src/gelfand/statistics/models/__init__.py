"""Linear models, in the order in which to read them.

experiment, weights           the four spaces, which are known before any output
estimation, inference, fit    one `Fit`: its objects, its numbers, and what can be asked next
anova, strata, manova         orthogonal decompositions of the observation space
conditions, hypotheses        linear hypotheses and their tests
arrays, trials, layout        from tables to a fit, and back
"""
