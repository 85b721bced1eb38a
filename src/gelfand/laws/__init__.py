"""The catalogue of laws. Each is stated once, for the prover, the tests and the manual.

>>> len(gf.laws) > 0
True
"""

import sys

from gelfand.laws.catalogue import Catalogue

# Importing a package binds its name in its parent, so `gf.laws` has to be the package itself.
laws = sys.modules[__name__]
laws.__class__ = Catalogue
