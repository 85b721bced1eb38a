"""A certificate as lines that a reader can follow."""
