"""Diagrams and figures of live objects."""
