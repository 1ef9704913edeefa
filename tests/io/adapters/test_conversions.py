import gc
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from tests.helpers import clique_matrix, random_hypergraph
from tests.io.formats.test_formats import rich

CASES = [
    rich(),
    hs.Hypergraph(),
    hs.Hypergraph([[], [2, "2", ("edge", 0), frozenset([1])]], metadata={"name": "odd"}),
    hs.Hypergraph([[0, 1]], node_attributes={"bipartite": "x", "weight": 1, "weight_": [2, 3]}),
    *(random_hypergraph(seed)[0] for seed in range(3)),
]


def groups(hypergraph):
    return {edge: set(hypergraph.members(edge)) for edge in hypergraph.edges}


@pytest.mark.parametrize("hypergraph", CASES)
def test_the_bipartite_graph_holds_everything(hypergraph):
    graph = hs.to_networkx(hypergraph)
    assert len(graph) == hypergraph.n_nodes + hypergraph.n_edges
    back = hs.from_networkx(graph)
    assert (back, back.metadata) == (hypergraph, hypergraph.metadata)
    assert gc.isenabled()


def test_what_the_bipartite_graph_looks_like():
    graph = hs.to_networkx(rich())
    assert graph.nodes["edge", "q"]["weight"] == 1e-12
    assert graph.nodes["node", "ann"]["age"] == 2**60 + 1
    assert graph.edges[("node", "007"), ("edge", "q")] == {"weight": 4, "role": "z", "node": 4}
    assert set(nx.isolates(graph)) == {("node", "NA"), ("edge", "empty")}


@pytest.mark.parametrize("seed", range(3))
def test_a_graph_keeps_weights_and_isolated_nodes(seed):
    hypergraph, edges = random_hypergraph(seed)
    graph = hs.to_networkx(hypergraph.clique_expansion())
    assert np.allclose(nx.to_numpy_array(graph), clique_matrix(edges, hypergraph.weights, 12))


def test_a_graph_keeps_ids_and_attributes():
    graph = hs.to_networkx(hs.Graph([[0, 2], [2, 0]], [(0, 1), "b"], {"age": [3, 4]}))
    assert dict(graph.nodes(data="age")) == {(0, 1): 3, "b": 4}
    assert list(graph.edges(data="weight")) == [((0, 1), "b", 2)]


def test_other_bipartite_graphs():
    graph = nx.Graph([("p", "a"), ("b", "p"), ("q", "b")])
    assert groups(hs.from_networkx(graph, edges=["p", "q"])) == {"p": {"a", "b"}, "q": {"b"}}
    for edges, message in (None, "bipartite=0 or 1"), (["p"], "one side"), (["z"], "no vertex"):
        with pytest.raises(ValueError, match=message):
            hs.from_networkx(graph, edges)
    with pytest.raises(TypeError, match="parallel links"):
        hs.from_networkx(nx.MultiGraph())


@pytest.mark.parametrize("seed", range(3))
def test_cliques_and_neighborhoods_match_brute_force(seed):
    graph = nx.gnp_random_graph(8, 0.45, seed)
    subsets = [set(nodes) for size in range(2, 9) for nodes in combinations(graph, size)]
    cliques = [s for s in subsets if all(graph.has_edge(*pair) for pair in combinations(s, 2))]
    maximal = sorted(sorted(s) for s in cliques if not any(s < other for other in cliques))
    assert hs.from_cliques(graph) == hs.Hypergraph(maximal, nodes=range(8))
    assert groups(hs.from_neighborhoods(graph)) == {v: {v, *graph[v]} for v in graph}


def test_a_graphs_weights_count_on_request():
    graph = nx.Graph()
    graph.add_weighted_edges_from([(0, 1, 1), (1, 2, 2), (0, 2, 6), (2, 3, 0), (1, 1, 9)])
    graph.nodes[0]["club"] = "a"
    for source in graph, hs.Graph(nx.to_numpy_array(graph), node_attributes={"club": {0: "a"}}):
        cliques = hs.from_cliques(source, weight="weight")
        assert (groups(cliques), cliques.weights.tolist()) == ({0: {0, 1, 2}}, [3])
        assert cliques.node_attributes["club"][0] == "a"
        stars = hs.from_neighborhoods(source, "weight").incidence().toarray()
        assert stars[:, 1].tolist() == [1, 2, 2, 0]
    assert hs.from_cliques(graph).sizes().tolist() == [3, 2]
    assert hs.from_cliques(nx.Graph()) == hs.from_neighborhoods(nx.Graph()) == hs.Hypergraph()
    with pytest.raises(ValueError, match="over 10 maximal cliques"):
        hs.from_cliques(nx.turan_graph(60, 20), limit=10)


@pytest.mark.parametrize("closed", [False, True])
def test_citations_match_networkx(closed):
    graph = nx.relabel_nodes(nx.gnp_random_graph(9, 0.2, 1, directed=True), str)
    pairs, expected = list(graph.edges), []
    for kind, links in ("cocitation", graph.succ), ("coupling", graph.pred):
        wanted = {v: {*links[v], *[v] * closed} for v in graph if links[v]}
        expected += wanted.values()
        for source in graph, pairs, pairs * 2, pd.DataFrame(pairs), np.array(pairs):
            assert groups(hs.from_citations(source, kind, closed=closed)) == wanted
    both = hs.from_citations(graph, "both", closed=closed)
    assert list(groups(both).values()) == expected
    assert set(both.edge_attributes["kind"]) == {"cocitation", "coupling"}
    assert hs.from_citations([]) == hs.Hypergraph()
    with pytest.raises(TypeError, match="DiGraph"):
        hs.from_citations(nx.Graph())


@pytest.mark.parametrize("hypergraph", CASES[1:])
def test_xgi_round_trip(hypergraph):
    pytest.importorskip("xgi")
    theirs = hs.to_xgi(hypergraph)
    assert theirs.edges.members(dtype=dict) == groups(hypergraph)
    assert theirs.edges.attrs("weight", missing=1).aslist() == hypergraph.weights.tolist()
    back = hs.from_xgi(theirs)
    assert (back, back.metadata) == (hypergraph, hypergraph.metadata)
    theirs.add_edge([0, 1])  # under a fresh id
    assert theirs.num_edges == hypergraph.n_edges + 1


def test_what_xgi_lacks_and_what_it_adds(tmp_path):
    xgi = pytest.importorskip("xgi")
    with pytest.raises(ValueError, match="incidence weights, incidence attributes"):
        hs.to_xgi(rich())
    directed = xgi.DiHypergraph([([1, 2], [2, 3])])
    hs.write(hs.from_xgi(directed), tmp_path / "h.json")
    assert xgi.read_hif(tmp_path / "h.json").edges.dimembers() == [({1, 2}, {2, 3})]


def test_the_hyperedge_index():
    hypergraph = hs.Hypergraph(
        [[0, 1], [1], []], [2, 3, 4], range(3), incidence_weights=[[1, 5], [6], []]
    )
    arrays = hs.to_hyperedge_index(hypergraph)
    assert arrays["hyperedge_index"].tolist() == [[0, 1, 1], [0, 0, 1]]
    assert arrays["hyperedge_index"].dtype == np.int64
    assert hs.from_hyperedge_index(**arrays) == hypergraph
    assert hs.from_hyperedge_index([[], []]) == hs.Hypergraph()
    for index, message in ([[0, 1]], "two rows"), ([[-1], [0]], "-1"), ([[0], [10**12]], "from_p"):
        with pytest.raises(ValueError, match=message):
            hs.from_hyperedge_index(index)


def test_weights_for_pytorch_are_single_precision_unless_asked():
    hypergraph = hs.Hypergraph([[0, 1]], 0.1, incidence_weights=[[0.3, 1]])
    arrays = hs.to_hyperedge_index(hypergraph)
    assert arrays["hyperedge_weight"].dtype == arrays["incidence_weight"].dtype == np.float32
    assert hs.from_hyperedge_index(**hs.to_hyperedge_index(hypergraph, dtype=float)) == hypergraph
    for weight in 1e-60, 1e60:
        with pytest.raises(ValueError, match="out of the range of float32"):
            hs.to_hyperedge_index(hypergraph.reweight(weight))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_hyperedge_index_feeds_two_layers_of_pytorch_geometric():
    layers, torch = pytest.importorskip("torch_geometric.nn"), pytest.importorskip("torch")
    hypergraph = hs.Hypergraph([[0, 1, 2], [2, 3], []], [2, 0.5, 1], range(5))
    tensors = {k: torch.as_tensor(v) for k, v in hs.to_hyperedge_index(hypergraph).items()}
    assert hs.from_hyperedge_index(**tensors) == hypergraph
    x = torch.eye(5)
    for _ in range(2):
        layer = layers.HypergraphConv(5, 5, bias=False)
        torch.nn.init.eye_(layer.lin.weight)
        x = layer(x, tensors["hyperedge_index"], tensors["hyperedge_weight"])
    # A layer averages each hyperedge, sums those at each node, and divides by the weighted degree.
    members = np.array([[1, 1, 1, 0, 0], [0, 0, 1, 1, 0]])
    step = np.diag([1 / 2, 1 / 2, 1 / 2.5, 2, 0]) @ members.T @ np.diag([1 / 3, 1 / 2]) @ members
    assert np.allclose(x.detach(), step @ step)


@pytest.mark.parametrize("name", ["to_networkx", "to_pandas", "to_hyperedge_index"])
def test_other_objects_are_a_type_error(name):
    with pytest.raises(TypeError, match="not a list"):
        getattr(hs, name)([[0, 1]])


def test_citations_keep_their_direction():
    table = pd.DataFrame({"Cited": ["x", "y"], "Citing": ["a", "a"]})
    assert hs.from_citations(table).to_dict() == {"a": ["x", "y"]}
    with pytest.raises(TypeError, match="Citation 0 is a set"):
        hs.from_citations([{"a", "x"}])
