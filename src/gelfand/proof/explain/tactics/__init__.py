"""The moves of a proof. `search` tries them in order, and each hands smaller goals back to it."""
