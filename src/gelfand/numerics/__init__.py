"""Arithmetic on arrays. Nothing here knows of terms or spaces.

protocol    arrays, and what a factorization can be asked
float64     the precision and range of floats
rough       quick linear algebra, for screening counterexamples only
domains/    what entries can be: rationals, floats, expressions
lstsq/      ranks and least squares in floats
spectra/    eigenvalues and singular values
signals/    moments, lags and rotations of tables
symbols/    what can be proved of one SymPy expression
"""
