"""Every call that the guide to switching recommends can be made."""

import re
from pathlib import Path

import numpy as np
import pytest

import hypergraph_ssl as hs

PAGE = Path(__file__).parents[1] / "docs" / "switching.md"


def test_our_column_runs(tmp_path, monkeypatch):
    plt = pytest.importorskip("matplotlib.pyplot")
    monkeypatch.chdir(tmp_path)
    text, names = PAGE.read_text(encoding="utf-8"), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
    cells = [line.split(" | ")[1] for line in text.splitlines() if line.startswith("| `")]
    calls = [call for cell in cells for call in re.findall(r"`(.*?)`", cell)]
    assert len(calls) >= len(cells) > 0
    for call in calls:
        eval(compile(call, call, "eval"), names)
    plt.close("all")


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("weighted", [False, True])
def test_the_replacement_for_cleanup_agrees_with_xgi(seed, weighted):
    pytest.importorskip("xgi")
    rng = np.random.default_rng(seed)
    edges = [rng.choice(8, rng.integers(1, 4), replace=False) for _ in range(40)] + [[8, 9]]
    H = hs.Hypergraph(edges, rng.uniform(1, 2, 41) if weighted else None, range(11))
    row = next(line for line in PAGE.read_text("utf-8").splitlines() if "`H.cleanup(" in line)
    theirs, ours = re.findall(r"`(.*?)`", row)[:2]
    assert eval(ours, {"H": H}) == hs.from_xgi(eval(theirs, {"H": hs.to_xgi(H)}))
