"""A long batch of random claims: `python tests/proof/run_soundness.py FIRST COUNT`.

It prints each wrong verdict with its seed, and then the totals. A seed alone fixes its claim.
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from proof.soundness.batch import main

    sys.exit(main())
