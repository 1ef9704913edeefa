"""The cache of compiled kernels, on a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import hypergraph_ssl as hs

SCRIPT = """
import numpy as np
from hypergraph_ssl._sparse import kernels
block = np.full((1, 1), 3.0)
kernels.scale_groups(block, np.full((1, 1), 2.0), np.zeros(1, np.int32), (0,))
print(block.item(), sum(kernels.scale_groups.stats.cache_hits.values()))
"""


def test_a_change_in_another_file_renews_the_cache(tmp_path):
    package = tmp_path / "hypergraph_ssl"
    shutil.copytree(Path(hs.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path)}

    def value_and_hits():
        command = [sys.executable, "-B", "-c", SCRIPT]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert value_and_hits() == ["6.0", "0"]
    assert value_and_hits() == ["6.0", "1"]
    vectors = package / "_sparse" / "simd.py"
    vectors.write_text(vectors.read_text("utf-8").replace(".fmul(", ".fdiv("), "utf-8")
    assert value_and_hits() == [str(2 / 3), "0"]
