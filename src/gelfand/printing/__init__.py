"""Text and LaTeX side by side: `notation` for formulas, `signs` for the operations, `tables` for
entries. `drawing` lays out diagrams."""
