"""What only directed hypergraphs do, against plain dictionaries and xgi."""

import json
import logging
import random
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl.core import internal
from tests.core.model import Model, generate

D = hs.DiHypergraph({"r1": (["a", "b"], ["c"]), "r2": (["c"], ["c", "d"]), "r3": (["d"], ["e"])})


@pytest.fixture(params=range(6))
def model(request):
    return generate(random.Random(request.param), directed=True)


def test_sides_and_degrees(model):
    built = model.build()
    for side, whole, one, degrees in [
        ("tail", built.tails, built.tail, built.out_degrees),
        ("head", built.heads, built.head, built.in_degrees),
    ]:
        members = {key[:2]: value for key, value in model.members.items() if key[2] == side}
        Model(False, model.nodes, model.edges, members).check(whole)
        assert all(set(one(edge)) == model.of(edge, side) for edge in model.edges)
        terms = [
            [model.edges[e][0] * weight for (e, v), (weight, _) in members.items() if v == node]
            for node in model.nodes
        ]
        assert degrees().tolist() == list(map(len, terms))
        assert degrees(weighted=True).tolist() == list(map(sum, terms))


def test_successors_and_predecessors(model):
    built = model.build()
    live = [key for key, value in model.members.items() if value[0] and model.edges[key[0]][0]]
    arcs = {
        (u, v) for e, u, side in live for v in built if side == "tail" and (e, v, "head") in live
    }
    for node in built:
        assert built.successors(node).tolist() == [v for v in built if (node, v) in arcs]
        assert built.predecessors(node).tolist() == [u for u in built if (u, node) in arcs]


def test_reverse(model):
    other = {"tail": "head", "head": "tail"}
    members = {(e, v, other[side]): value for (e, v, side), value in model.members.items()}
    replace(model, members=members).check(model.build().reverse())


def test_to_undirected(model):
    members = {}
    for (edge, node, _), (weight, note) in model.members.items():  # Tails come first.
        earlier_weight, earlier_note = members.get((edge, node), (weight, note))
        members[edge, node] = max(weight, earlier_weight), earlier_note
    Model(False, model.nodes, model.edges, members).check(model.build().to_undirected())


def test_internal_interface(model):
    built = model.build()
    edges, nodes, is_head, weights = internal.stored_incidences(built)
    details = {
        "weights": built.weights,
        "node_weights": built.node_weights,
        "node_attributes": built.node_attributes,
        "edge_attributes": built.edge_attributes,
    }
    columns = built.edges[edges], built.nodes[nodes], is_head, built.nodes, built.edges
    attributes = internal.stored_incidence_attributes(built)
    model.check(
        internal.dihypergraph_from_columns(
            *columns, incidence_weights=weights, incidence_attributes=attributes, **details
        )
    )
    matrices = built.tails.by_edge, built.heads.by_edge
    from_csr = internal.dihypergraph_from_csr(*matrices, built.nodes, built.edges, **details)
    model.check(from_csr.with_attributes(incidences=attributes))


def agree_with_xgi(hyperedges):
    xgi = pytest.importorskip("xgi")
    ours, theirs = hs.DiHypergraph(hyperedges), xgi.DiHypergraph(hyperedges)
    assert (len(ours), set(ours)) == (len(theirs), set(theirs))
    nodes = ours.node_table().assign(degree=ours.degrees())
    for name in "in_degree", "out_degree", "degree":
        assert nodes[name].to_dict() == getattr(theirs.nodes, name).asdict()
    for name in "size", "tail_size", "head_size":
        assert ours.edge_table()[name].to_dict() == getattr(theirs.edges, name).asdict()
    for edge in ours.edges:
        assert (set(ours.tail(edge)), set(ours.head(edge))) == theirs.edges.dimembers(edge)
        assert set(ours.members(edge)) == theirs.edges.members(edge)
    assert all(set(ours.edges_of(node)) == theirs.nodes.memberships(node) for node in ours)
    undirected = {edge: set(members) for edge, members in ours.to_undirected().to_dict().items()}
    assert undirected == xgi.Hypergraph(theirs).edges.members(dtype=dict)


def test_agrees_with_xgi(model):
    agree_with_xgi({edge: model.shape(edge) for edge in model.edges})


def test_agrees_with_xgi_on_a_metabolic_network(shared):
    reactions = {}
    for row in json.loads((shared / "formats/hif/e-coli.json").read_text())["incidences"]:
        reactions.setdefault(row["edge"], ([], []))[row["direction"] == "head"].append(row["node"])
    agree_with_xgi(reactions)


def test_forms_of_input():
    expected = {0: ([0, 1], [1, 2]), 1: ([2, 3], [0, 4])}
    lists = [([1, 0, 1], (2, 1)), [{3, 2}, iter([4, 0])]]
    for given in lists, np.array(list(expected.values())), pd.Series(expected), expected.values():
        assert hs.DiHypergraph(given).to_dict() == expected
    assert hs.DiHypergraph().to_dict() == {} and hs.DiHypergraph().reverse() == hs.DiHypergraph()
    assert hs.DiHypergraph([([], [])]).to_undirected() == hs.Hypergraph([[]])
    assert hs.DiHypergraph() != hs.Hypergraph() and D.reverse() != D


def test_from_the_edges_of_networkx():
    graph = nx.DiGraph([((0, 0), (0, 1))])  # These ids could pass for collections.
    assert hs.DiHypergraph(graph.edges).to_dict() == {0: ([(0, 0)], [(0, 1)])}
    with pytest.raises(TypeError, match="have no directions"):
        hs.DiHypergraph(graph.to_undirected().edges)


@pytest.mark.parametrize(
    ("hyperedges", "options", "message"),
    [
        ({"r": ["a", "b", "c"]}, {}, r"Hyperedge 'r' needs \(tail, head\)"),
        ({"r": {("a",), ("b",)}}, {}, r"Hyperedge 'r' needs \(tail, head\)"),
        ({"r": {"tail": [1], "head": [2]}}, {}, r"Hyperedge 'r' needs \(tail, head\)"),
        ({"r": (["a"], "b")}, {}, r"Hyperedge 'r' \(head\) is the str 'b'"),
        (np.array([[1, 2]]), {}, r"Hyperedge 0 \(tail\) is the int"),
        ([([1], [2]), ([None], [2])], {}, r"Hyperedge 1 \(tail\) has None"),
        ([([1], [2])], {"nodes": [1]}, r"Hyperedge 0 \(head\) has the node 2"),
        ([([1], [2])], {"incidence_weights": [[1, 1]]}, r"\(tail\) needs a list of 1"),
        ([([1], [2])], {"incidence_weights": [([1], [-1])]}, r"2 in hyperedge 0 \(head\) has -1"),
    ],
)
def test_bad_input(hyperedges, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        hs.DiHypergraph(hyperedges, **options)


def test_bad_memberships():
    with pytest.raises(ValueError, match=r"not \(hyperedge, node, side\)"):
        D.add_members([("r1", "z")])
    with pytest.raises(ValueError, match="has the side 'in', not 'tail' or 'head'"):
        D.add_members([("r1", "z", "in")])
    with pytest.raises(ValueError, match=r"Node 'a' is not in hyperedge 'r1' \(head\)"):
        D.remove_members([("r1", "a", "head")])


def test_largest_component_is_weakly_connected():
    apart = D.add_edges([(["x"], ["y"]), (["y"], ["x"])])
    assert apart.largest_component() == D


def test_display():
    assert repr(D) == "<DiHypergraph: 5 nodes, 3 hyperedges of 2 to 3 nodes>"
    page = hs.DiHypergraph([([1, 2], ["<b>"])])._repr_html_()
    assert "<th>tail</th><th>head</th>" in page and "<td>1, 2</td><td>&#x27;&lt;b&gt;" in page


def test_learning_uses_the_undirected_hypergraph_and_says_so(caplog):
    known = {"a": "x", "e": "y"}
    with caplog.at_level(logging.INFO, "hypergraph_ssl"):
        result = hs.label(D, known)
    assert "Ignoring the directions" in caplog.text
    H = hs.Hypergraph({"r1": ["a", "b", "c"], "r2": ["c", "d"], "r3": ["d", "e"]})
    pd.testing.assert_frame_equal(result.to_frame(), hs.label(H, known).to_frame())
    pd.testing.assert_series_equal(hs.cluster(D, 2), hs.cluster(H, 2))


@pytest.mark.parametrize(
    "call",
    [
        hs.Hypergraph,
        hs.Hypergraph.from_incidence,
        hs.Hypergraph().union,
        hs.Hypergraph().intersection,
        hs.Hypergraph().add_edges,
        hs.Graph,
        hs.connected_components,
        hs.CliqueEnergy,
        hs.GraphEnergy,
        hs.HOHLEnergy,
        hs.knn_graph,
        lambda data: hs.PEnergy(data, 3),
        lambda data: hs.MultiscaleEnergy(data, k=[2]),
        lambda data: hs.SobolevEnergy(data, 1),
        lambda data: hs.geometric_hypergraph(data, 1),
        lambda data: hs.HypergraphBuilder(data, directed=False),
    ],
)
def test_nothing_else_ignores_the_directions(call):
    with pytest.raises(TypeError, match=r"to_undirected\(\)"):
        call(D)
