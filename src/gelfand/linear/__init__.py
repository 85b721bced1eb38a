"""The rest of a first course: bases, forms, spectra, functions, derivatives, least squares."""
