"""HyperNetX needs an older pandas, so these run in an environment of its own."""

import json
from types import SimpleNamespace

import pytest

import hypergraph_ssl as hs

hnx = pytest.importorskip("hypernetx")

OURS = hs.Hypergraph(
    {"p": ["ann", "bo"], "q": ["bo", "cy"]},
    [0.5, 3],
    incidence_weights=[[1, 2], [3, 4]],
    node_weights=[1, 5, 1],
    node_attributes={"age": {"ann": 30}},
    edge_attributes={"tags": [["a"], ["b", "c"]]},
)


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """HyperNetX downloads the schema for each HIF file; give it one that allows anything."""
    monkeypatch.setattr("requests.get", lambda *_, **__: SimpleNamespace(text="{}"))


def check(theirs):
    assert {edge: set(theirs.edges[edge]) for edge in theirs.edges} == {
        "p": {"ann", "bo"},
        "q": {"bo", "cy"},
    }
    assert [theirs.edges[edge].weight for edge in "pq"] == [0.5, 3]
    assert (theirs.nodes["bo"].weight, theirs.nodes["ann"].age) == (5, 30)
    assert theirs.incidences["q", "cy"].weight == 4


def test_conversion_keeps_weights_and_attributes():
    check(hs.to_hypernetx(OURS))


@pytest.mark.parametrize(
    "ours", [OURS, hs.Hypergraph(), hs.Hypergraph([[2, "2"], [2]]), hs.Hypergraph([[(0, 1)]])]
)
def test_round_trip(ours):
    assert hs.from_hypernetx(hs.to_hypernetx(ours)) == ours


def test_its_own_hypergraph_with_named_properties_and_defaults():
    theirs = hnx.Hypergraph({"p": [1, 2], "q": [2]}, default_edge_weight=2)
    theirs.nodes[1].color = "red"
    expected = hs.Hypergraph({"p": [1, 2], "q": [2]}, 2, node_attributes={"color": {1: "red"}})
    assert hs.from_hypernetx(theirs) == expected


def test_isolated_nodes_are_not_dropped_silently():
    ours = hs.Hypergraph([[0, 1], []], nodes=range(3))
    with pytest.raises(ValueError, match="isolated nodes, empty hyperedges"):
        hs.to_hypernetx(ours)
    assert hs.to_hypernetx(ours, lossy=True).shape == (2, 1)
    with pytest.raises(ValueError, match="ids that it can sort"):
        hs.to_hypernetx(hs.Hypergraph([[2, (0, 1)]]))


def test_it_recovers_weights_from_our_hif_and_we_from_its(tmp_path):
    hs.write(OURS, tmp_path / "ours.json")
    check(hnx.from_hif(filename=tmp_path / "ours.json"))
    (tmp_path / "theirs.json").write_text(json.dumps(hnx.to_hif(hs.to_hypernetx(OURS))))
    assert hs.read(tmp_path / "theirs.json") == OURS
