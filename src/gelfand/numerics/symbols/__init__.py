"""What can be proved of a SymPy expression: that it is zero, that it is not, and its sign."""
