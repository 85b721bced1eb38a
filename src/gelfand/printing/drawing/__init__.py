"""Drawing labelled arrows between labelled nodes. Nothing here knows about linear algebra.

grid      nodes and arrows, and a column and a row for each node
layout    lengths, bends and places for labels, so that nothing overlaps
svg       one layout as SVG
tikz      the same layout as tikz-cd
picture   all of these behind one class
"""
