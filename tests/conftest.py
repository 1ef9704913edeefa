import os
from pathlib import Path

import pytest
from hypothesis import settings

from hypergraph_ssl.solvers import blocks

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
os.environ.setdefault("MPLBACKEND", "Agg")
blocks.COMPILE_FROM = 0  # otherwise the tests that ran before decide which code a test runs


@pytest.fixture(scope="session")
def shared():
    """The folder of public data: data sets under data/, sample files under formats/."""
    folder = os.environ.get("HYPERGRAPH_SSL_DATA")
    if not folder:
        pytest.skip("set HYPERGRAPH_SSL_DATA to the folder of public data")
    return Path(folder).resolve()
