"""The outline of a certificate: its main steps, in the terms that the checker works with."""
