"""Arithmetic on arrays. Nothing here knows of terms or spaces.

domains/    what entries can be: rationals, floats, expressions
lstsq/      ranks and least squares in floats
spectra/    eigenvalues and singular values
signals/    moments, lags and rotations of tables
symbols/    what can be proved of one SymPy expression
"""
