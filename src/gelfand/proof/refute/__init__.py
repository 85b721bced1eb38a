"""Counterexamples: drawn and screened in floats, and then confirmed exactly.

instances   the stream of exact instances
sampling    the matrices that are drawn
screening   terms evaluated in floats
floats      statements that have floats in them
"""
