"""From terms to entries.

primitives         the nodes that are not multilinear: inverses, projections, roots
data               arrays as terms
intake             numbers on their way in
accuracy/          what rounding may have done to a float
networks/          multiplying a term out, in a cheap order
simplification     the arithmetic that makes a term smaller, done at once

The other modules answer the questions that the algebra asks: `compare`, `inverses`, `spans`, …
"""

from gelfand.evaluate.simplification import divide as divide
from gelfand.evaluate.simplification import is_zero as is_zero
from gelfand.evaluate.simplification import realize as realize
from gelfand.evaluate.simplification import simplify as simplify
from gelfand.evaluate.simplification import then as then
from gelfand.evaluate.simplification import through as through
from gelfand.evaluate.simplification import transpose as transpose
from gelfand.numerics.protocol import Conditions as Conditions
