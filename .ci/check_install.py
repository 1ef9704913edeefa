"""Use an installed hypergraph_ssl as a user would, from a folder outside the checkout.

The install is made read-only and the home does not exist. Since root may write anywhere, each
__pycache__ also becomes a plain file, so that numba has nowhere to cache.
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import hypergraph_ssl

package = Path(hypergraph_ssl.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists()
assert all((package / f"plot/report/assets/page.{kind}").exists() for kind in ("html", "css", "js"))
for folder in [path.parent for path in package.rglob("__init__.py")]:
    shutil.rmtree(folder / "__pycache__", ignore_errors=True)
    (folder / "__pycache__").touch()
    folder.chmod(0o555)

with tempfile.TemporaryDirectory() as folder:

    def command(line):
        program = Path(sys.executable).with_name("hypergraph-ssl")
        environment = {"HOME": os.devnull, "PATH": os.defpath}
        subprocess.run([program, *line.split()], cwd=folder, env=environment, check=True)

    n = 100_000  # enough to need the compiled kernels
    Path(folder, "edges.txt").write_text("".join(f"{'ab'[i % 2]},n{i}\n" for i in range(n)))
    Path(folder, "labels.csv").write_text("node,label\nn0,even\nn1,odd\n")
    command("demo")
    command("label edges.txt --labels labels.csv --output out.csv")
    with Path(folder, "out.csv").open(encoding="utf-8-sig") as file:
        found = {row["node"]: row["label"] for row in csv.DictReader(file)}
    assert [found[f"n{i}"] for i in range(n)] == ["even", "odd"] * (n // 2)
