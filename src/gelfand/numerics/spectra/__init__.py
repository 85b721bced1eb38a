"""Eigenvalues and singular values of plain matrices."""
