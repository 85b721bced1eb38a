"""The outline of a certificate: its steps, in the terms that the checker works with."""
