"""The catalogue of laws. Each is stated once, for the prover, the tests and the manual.

>>> len(gf.laws) > 100, "pythagoras" in gf.laws
(True, True)
>>> gf.laws["design_eq_power_functor_then_hat"].statement
x^^ = Δⁿ ; x^
"""

import sys
from typing import cast

from gelfand.laws.catalogue import Catalogue

# Importing a package binds its name in its parent, so `gf.laws` has to be the package itself.
sys.modules[__name__].__class__ = Catalogue
laws = cast(Catalogue, sys.modules[__name__])
