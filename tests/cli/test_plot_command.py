"""The views and styles of the command plot."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from hypergraph_ssl.cli import main
from tests.plot.drawn import color_bars, legend

plt = pytest.importorskip("matplotlib.pyplot")

PAPERS = """Title;Authors;Venue;Score;Pages
A $1$;Ann|Bo;x;1,5;3
B;Bo|Cy;y;;n/a
C;Cy|Ann;x;4,5;7
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("papers.csv").write_text(PAPERS)
    yield
    plt.close("all")


def run(options):
    arguments = ["plot", "papers.csv", "--link", "authors", "-o", "out.svg", *options.split()]
    return CliRunner().invoke(main, arguments)


def drawn(options):
    result = run(options)
    assert result.exit_code == 0, result.output
    assert Path("out.svg").exists()
    return plt.gcf().axes[0]


def test_columns_as_styles():
    ax = drawn("--node-color score --node-size SCORE --names title --edge-color size")
    assert color_bars(ax)["Score"] == (1.5, 4.5)
    areas = ax.collections[-1].get_sizes()
    assert areas[2] == pytest.approx(3 * areas[0])
    assert [text.get_text() for text in ax.texts] == [r"A \$1\$", "B", "C"]


def test_constants_and_lines():
    ax = drawn("--node-color red --node-size 5 --edge-width 2 --pairs-as-lines")
    _, lines, dots = ax.collections
    assert np.array_equal(lines.get_linewidths(), [2, 2, 2])
    assert (dots.get_facecolors() == (1, 0, 0, 1)).all() and set(dots.get_sizes()) == {25}


def test_incidence():
    ax = drawn("--kind incidence --node-color venue --edge-color column")
    assert legend(ax) == ["Venue", "x", "y", "column", "Authors"]
    assert len(ax.collections[-1].get_offsets()) == 6


@pytest.mark.parametrize(
    "options, message",
    [
        ("--kind sizes --edge-names", "--kind sizes has no use for --edge-names"),
        ("--node-color nope", "--node-color='nope' is no colour and no node attribute"),
        ("--node-size venue", "--node-size needs numbers"),
        ("--node-color pages", "row 2 has 'n/a' in the column 'Pages'"),
        ("--edge-palette Set2", "--edge-palette needs values to colour by: give --edge-color"),
    ],
)
def test_errors(options, message):
    result = run(options)
    assert result.exit_code != 0 and message in result.output
    assert not Path("out.svg").exists()
