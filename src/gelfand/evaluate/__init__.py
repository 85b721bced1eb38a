"""From terms to entries.

data, intake        arrays as terms, and the numbers that users bring
dense, contraction  networks of arrays, multiplied out in a cheap order
operators           inverses and projections, applied through their factors
twins, rounding     what rounding may have done to a float
simplification      the arithmetic that makes a term smaller, done at once
compare, inverses, spans, definite, charts    the questions that the algebra asks
"""

from gelfand.evaluate.simplification import divide as divide
from gelfand.evaluate.simplification import held as held
from gelfand.evaluate.simplification import is_zero as is_zero
from gelfand.evaluate.simplification import realize as realize
from gelfand.evaluate.simplification import reciprocal as reciprocal
from gelfand.evaluate.simplification import simplify as simplify
from gelfand.evaluate.simplification import then as then
from gelfand.evaluate.simplification import transpose as transpose
