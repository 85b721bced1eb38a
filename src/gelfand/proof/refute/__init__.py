"""Counterexamples: drawn and screened in floats, and then confirmed exactly."""
