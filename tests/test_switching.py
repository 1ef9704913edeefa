"""Every call that the guide to switching recommends can be made."""

import re
from pathlib import Path

import pytest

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
