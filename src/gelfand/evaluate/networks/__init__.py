"""Multiplying a term out: `contraction` plans the steps, and `dense` and `operators` take them."""
