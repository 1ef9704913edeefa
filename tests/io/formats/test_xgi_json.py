import json

import numpy as np
import pytest

import hypergraph_ssl as hs
from tests.helpers import random_edges


def load(folder, data):
    (folder / "h.json").write_text(json.dumps(data))
    return hs.read(folder / "h.json")


@pytest.mark.parametrize("seed", range(5))
def test_we_read_what_xgi_reads(tmp_path, seed):
    xgi = pytest.importorskip("xgi")
    rng = np.random.default_rng(seed)
    theirs = xgi.Hypergraph(dict(enumerate(random_edges(rng))), name="x")
    theirs.add_node("alone", age=np.nan, name="Zoë")
    theirs.set_edge_attributes({edge: {"weight": rng.random()} for edge in theirs.edges})
    data = xgi.to_hypergraph_dict(theirs)
    ours, theirs = load(tmp_path, data), xgi.from_hypergraph_dict(data)
    assert (ours.nodes.tolist(), ours.edges.tolist()) == (list(theirs.nodes), list(theirs.edges))
    assert [set(ours.members(edge)) for edge in ours.edges] == theirs.edges.members()
    assert ours.weights.tolist() == theirs.edges.attrs("weight").aslist()
    assert (ours.node_attributes["name"]["alone"], ours.metadata) == ("Zoë", {"name": "x"})


def test_only_the_members_are_needed_and_ids_are_text(tmp_path, caplog):
    assert load(tmp_path, {"edge-dict": {}}) == hs.Hypergraph()
    assert load(tmp_path, {"edge-dict": {"0": [1, 2]}}) == hs.Hypergraph({"0": ["1", "2"]})
    data = {
        "node-data": {"2": {"name": "bo"}},
        "edge-data": {"e": {"time": "2001"}, "unlisted": {}},
        "edge-dict": {"e": ["1", 2, "2"], "incidences": []},
    }
    assert load(tmp_path, data) == hs.Hypergraph(
        {"e": ["1", "2"], "incidences": []},
        node_attributes={"name": {"2": "bo"}},
        edge_attributes={"time": {"e": "2001"}},
    )
    assert "Skipped 1 records" in caplog.text


def test_other_contents_are_named(tmp_path):
    with pytest.raises(ValueError, match=r"xgi's older JSON.*got `str` - at `\$.edge-dict"):
        load(tmp_path, {"edge-dict": {"0": "1 2"}})
    with pytest.raises(ValueError, match=r"Read one of them: a\.json"):
        load(tmp_path, {"type": "collection", "datasets": {"a": {"relative-path": "a.json"}}})
    hif = {"incidences": [{"edge": "edge-dict", "node": 1}]}
    assert load(tmp_path, hif) == hs.Hypergraph({"edge-dict": [1]})
