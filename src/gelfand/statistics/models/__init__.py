"""Experiments, their fits, and the tests of a linear model."""
