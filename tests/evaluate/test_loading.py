"""A first vector of floats loads only what it needs."""

import subprocess
import sys

UNUSED = ("witness", "enclosures", "indexed_roots", "inverses", "compare", "contraction", "lstsq")


def test_a_float_vector_loads_no_solver_and_nothing_symbolic():
    code = "import gelfand as gf, sys; gf.Space('V', 2).vector([1.0, 2.0]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "gelfand.evaluate.intake" in loaded
    assert not [name for name in loaded if name.startswith("gelfand") and name.endswith(UNUSED)]
