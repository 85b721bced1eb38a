"""The border with other libraries: tables in, and SymPy's and SciPy's objects in and out."""
