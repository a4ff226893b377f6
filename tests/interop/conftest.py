import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def tau2():
    """The folder with tau2's retail data, the oracle and the recorded conversations."""
    if not os.environ.get("SIMENV_TAU2"):
        pytest.skip("SIMENV_TAU2 is not set")
    return Path(os.environ["SIMENV_TAU2"])
