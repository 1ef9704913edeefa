from unittest import mock

import pytest

import hypergraph_ssl as hs
from tests.cli.test_commands import facts, run

SIDES = [([1], [2, 3]), ([2, 3], [3, 4]), ([4], [5]), ([5, 6], [7]), ([7], [6, 8])]
DIRECTED = hs.DiHypergraph(
    SIDES, node_attributes={"kind": dict(zip(range(1, 9), "aa ab bb", strict=True))}
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hs.write(DIRECTED, "d.json")
    hs.write(DIRECTED.to_undirected(), "u.json")


def test_info_says_that_it_is_directed():
    assert "8 nodes, 5 directed hyperedges" in run("info", "d.json").stdout
    told = facts("info", "d.json")
    assert told["directed"] and "directions_ignored" not in told
    assert (told["summary"]["mean tail size"], told["summary"]["mean head size"]) == (1.4, 1.6)
    assert (told["summary"]["largest in-degree"], told["summary"]["largest out-degree"]) == (2, 1)
    assert "directed" not in run("info", "u.json").stdout


def test_info_counts_both_sides_of_a_node_and_no_reverse_as_a_repeat():
    hs.write(hs.DiHypergraph([([1], [1, 2]), ([1, 2], [1])]), "d.json")
    summary = facts("info", "d.json")["summary"]
    assert (summary["incidences"], summary["repeated hyperedges"]) == (6, 0)


def test_convert_keeps_directions_or_asks():
    assert "directed hyperedges" in run("convert", "d.json", "d.hif").stdout
    assert hs.read("d.hif") == DIRECTED
    refusal = run("convert", "d.json", "d.txt", code=1).stderr
    assert "directions" in refusal and "--lossy" in refusal


def test_convert_names_the_option_for_each_files_format(tmp_path):
    assert "format with --to," in run("convert", "d.json", "d.xyz", code=1).stderr
    (tmp_path / "d.json").rename("d.xyz")
    assert "format with --format," in run("convert", "d.xyz", "d.json", code=1).stderr


@pytest.mark.parametrize("command", ["label", "suggest", "evaluate", "cluster"])
def test_learning_uses_the_undirected_hypergraph_and_says_so(command):
    options = [] if command == "cluster" else ["--label", "kind"]
    told, expected = facts(command, "d.json", *options), facts(command, "u.json", *options)
    assert told.pop("directed") and told.pop("directions_ignored")
    assert told.keys() == expected.keys()
    if command != "evaluate":  # Its rows hold times.
        assert told["rows"] == expected["rows"]


def test_the_summary_has_a_line_on_directions():
    assert "Directions are ignored" in run("cluster", "d.json", "-o", "out.csv").stdout


def test_plot_gets_the_directed_hypergraph():
    axes = pytest.importorskip("matplotlib.figure").Figure().subplots()
    with mock.patch.object(hs.plot, "hypergraph", return_value=axes) as draw:
        assert "ignored" not in run("plot", "d.json", "-o", "d.png").stdout
    assert draw.call_args.args[0] == DIRECTED
    run("plot", "d.json", "-o", "d.png", "--kind", "sizes")
