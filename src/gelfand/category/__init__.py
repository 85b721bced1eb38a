"""The categorical view, as objects: functors, natural transformations and commutative diagrams."""
