"""Moments, lags and rotations of plain tables of floats."""
