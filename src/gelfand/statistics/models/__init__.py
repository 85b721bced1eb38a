"""Linear models, in the order in which to read them.

experiment, weights           the four spaces, which are known before any output
estimation, inference, fit    one `Fit`: its objects, its numbers, and what can be asked next
anova, strata, hypotheses     orthogonal decompositions of the observation space, and their tests
regularized, summary          ridge and the truncated SVD; what a fit says of itself
arrays, layout                from tables to a fit, and back
"""
