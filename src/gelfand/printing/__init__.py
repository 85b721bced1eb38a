"""Text and LaTeX side by side: `notation` for formulas and names, `tables` for entries."""
