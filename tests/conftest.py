import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=25,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reference():
    """The folder of NIST's and R's reference results."""
    folder = os.environ.get("GELFAND_REFERENCE_DATA")
    if not folder:
        pytest.skip("GELFAND_REFERENCE_DATA does not name the folder of reference data")
    return Path(folder)
