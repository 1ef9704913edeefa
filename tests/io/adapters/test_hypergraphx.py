import pytest
from hypothesis import given

import hypergraph_ssl as hs
from tests.io.directed import REACTIONS, dihypergraphs
from tests.io.formats.test_formats import rich

hgx = pytest.importorskip("hypergraphx")


@pytest.mark.parametrize(
    "hypergraph", [rich(), hs.Hypergraph(), REACTIONS.remove_members([("r", "enzyme", "head")])]
)
def test_everything_comes_back(hypergraph):
    theirs = hs.to_hypergraphx(hypergraph)
    theirs.validate_invariants()
    back = hs.from_hypergraphx(theirs)
    assert (back, back.metadata) == (hypergraph, hypergraph.metadata)


@given(dihypergraphs(incidence_weights=False))
def test_hypergraphx_sees_the_same_degrees_and_weights(hypergraph):
    directed = hypergraph.merge_duplicates()
    theirs = hs.to_hypergraphx(directed)
    assert list(theirs.in_degree_sequence().values()) == directed.in_degrees().tolist()
    assert list(theirs.out_degree_sequence().values()) == directed.out_degrees().tolist()
    assert hs.from_hypergraphx(theirs) == directed
    merged = hypergraph.to_undirected().merge_duplicates()
    theirs = hs.to_hypergraphx(hypergraph.to_undirected(), lossy=True)
    assert list(theirs.degree_sequence().values()) == merged.degrees().tolist()
    assert theirs.get_weights() == merged.weights.tolist()
    assert hs.from_hypergraphx(theirs) == merged


def test_their_own_hypergraphs():
    theirs = hgx.Hypergraph([(2, 1), (2, 3)], weights=[4, 1], node_metadata={9: {"age": 7}})
    theirs.set_edge_metadata((1, 2), {"edge": "not on all"})
    assert hs.from_hypergraphx(theirs) == hs.Hypergraph(
        [[1, 2], [2, 3]],
        [4, 1],
        [1, 2, 3, 9],
        node_attributes={"age": {9: 7}},
        edge_attributes={"edge": {0: "not on all"}},
    )
    theirs = hgx.DirectedHypergraph([((1, 2), (2, 3))])
    assert hs.from_hypergraphx(theirs) == hs.DiHypergraph([([1, 2], [2, 3])])
    assert hs.from_hypergraphx(theirs).metadata == {}


@pytest.mark.parametrize(("kind", "name"), [("Temporal", "time"), ("Multiplex", "layer")])
def test_times_and_layers_become_attributes(kind, name):
    theirs = getattr(hgx, f"{kind}Hypergraph")()
    values = [5, 6] if name == "time" else ["a", "b"]
    for value in values:
        theirs.add_edge((1, 2), value, weight=3)
    expected = hs.Hypergraph([[1, 2], [1, 2]], 3, edge_attributes={name: values})
    assert hs.from_hypergraphx(theirs) == expected


def test_their_hif_reader_keeps_our_hyperedge_ids(tmp_path):
    hs.write(hs.Hypergraph({"p": [0, 1], "empty": []}), tmp_path / "h.json")
    theirs = pytest.importorskip("hypergraphx.readwrite").read_hif(tmp_path / "h.json")
    assert hs.from_hypergraphx(theirs).to_dict() == {"p": [0, 1], "empty": []}


@pytest.mark.parametrize(
    ("hypergraph", "message"),
    [
        (hs.Hypergraph([[0, 1], [1, 0]]), "repeated hyperedges"),
        (REACTIONS, "node on both sides"),
        (hs.DiHypergraph([([1, "a"], [2])]), "ids that it can sort"),
    ],
)
def test_what_it_cannot_hold_is_named(hypergraph, message):
    with pytest.raises(ValueError, match=message):
        hs.to_hypergraphx(hypergraph)


def test_other_objects_are_a_type_error():
    for convert in hs.to_hypergraphx, hs.from_hypergraphx:
        with pytest.raises(TypeError, match="not a list"):
            convert([[0, 1]])
