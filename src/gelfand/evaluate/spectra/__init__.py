"""Spectra of data."""
