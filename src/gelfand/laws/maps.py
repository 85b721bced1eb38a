"""Linear maps form a category in which maps can be added."""

from gelfand import Eq, Hom, Space
from gelfand.laws.law import Topic

topic = Topic("Linear maps")

V, W = Space("V"), Space("W")
f = Hom(V, W).symbol("f")

topic.law("id_comp", "The identity changes nothing after a map.", Eq(W.identity() @ f, f))
