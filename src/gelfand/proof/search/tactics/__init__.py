"""A tactic takes the `Knowledge` of a case, and adds facts to it, each with its proof."""
