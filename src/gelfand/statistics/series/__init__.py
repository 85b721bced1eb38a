"""A series against its own past."""
