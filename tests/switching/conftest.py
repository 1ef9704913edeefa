import random
import sys

import numpy as np
import pytest

pytest.register_assert_rewrite("tests.switching.comparisons")


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """The guide's calls name no seeds, so every source of randomness gets one."""
    random.seed(0)
    np.random.seed(0)
    default_rng = np.random.default_rng
    monkeypatch.setattr(
        np.random, "default_rng", lambda seed=None: default_rng(0 if seed is None else seed)
    )


@pytest.fixture(autouse=True)
def close_pictures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
