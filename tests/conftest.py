import os
from pathlib import Path

import pytest
from hypothesis import settings

from hypergraph_ssl._sparse import compilation

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
os.environ.setdefault("MPLBACKEND", "Agg")
compilation.set_policy("eager")  # otherwise the tests that ran before decide which code one runs


@pytest.fixture(params=["never", "eager"], ids=["uncompiled", "compiled"])
def both_forms(request):
    """Runs a test without the kernels, and with them."""
    earlier = compilation.set_policy(request.param)
    yield
    compilation.set_policy(earlier)


@pytest.fixture(scope="session")
def shared():
    """The folder of public data: data sets under data/, sample files under formats/."""
    folder = os.environ.get("HYPERGRAPH_SSL_DATA")
    if not folder:
        pytest.skip("set HYPERGRAPH_SSL_DATA to the folder of public data")
    return Path(folder).resolve()
