from collections import Counter

import networkx as nx
import pytest
from hypothesis import example, given

import hypergraph_ssl as hs
from tests.io.directed import REACTIONS, dihypergraphs, sides


@given(dihypergraphs())
@example(REACTIONS)
def test_pandas_and_networkx_hold_everything(hypergraph):
    assert hs.from_pandas(hs.to_pandas(hypergraph)) == hypergraph
    back = hs.from_networkx(hs.to_networkx(hypergraph))
    assert (back, back.metadata) == (hypergraph, hypergraph.metadata)


@given(dihypergraphs(incidence_weights=False))
def test_xgi_round_trip_and_bipartite_graph(hypergraph):
    xgi = pytest.importorskip("xgi")
    theirs = hs.to_xgi(hypergraph)
    assert theirs.edges.dimembers(dtype=dict) == sides(hypergraph)
    assert theirs.nodes.in_degree.aslist() == hypergraph.in_degrees().tolist()
    assert hs.from_xgi(theirs) == hypergraph
    graph, nodes, edges = xgi.to_bipartite_graph(theirs, index=True)
    tags = {i: ("node", id) for i, id in nodes.items()}
    tags |= {i: ("edge", id) for i, id in edges.items()}
    assert set(hs.to_networkx(hypergraph).edges) == set(nx.relabel_nodes(graph, tags).edges)


@given(dihypergraphs())
def test_the_directed_expansion_pair_by_pair(hypergraph):
    table, expected = hs.to_pandas(hypergraph), Counter()
    for edge, rows in table.dropna(subset="direction").groupby("edge"):
        by_side = {"tail": {}, "head": {}}
        for row in rows.to_dict("records"):
            by_side[row["direction"]][row["node"]] = row.get("weight", 1)
        weight = hypergraph.weights[hypergraph.edges.get_loc(edge)]
        for source, sent in by_side["tail"].items():
            for target, share in by_side["head"].items():
                if weight and sent and share:
                    expected[source, target] += (
                        weight * sent * share / sum(by_side["head"].values())
                    )
    graph = hs.to_networkx(hypergraph, expand=True)
    assert graph.is_directed() and list(graph) == hypergraph.nodes.tolist()
    assert nx.get_edge_attributes(graph, "weight") == pytest.approx(dict(expected))


def test_expanding_is_bounded_and_takes_an_undirected_hypergraph():
    with pytest.raises(ValueError, match="25,000,000 arcs"):
        hs.to_networkx(hs.DiHypergraph([(range(5000), range(5000))]), expand=True)
    graph = hs.to_networkx(hs.Hypergraph([["a", "b"]]), expand=True)
    assert not graph.is_directed() and list(graph.edges(data="weight")) == [("a", "b", 0.5)]


def test_any_bipartite_digraph():
    graph = nx.DiGraph([("a", "r"), ("r", "a"), ("r", "b")])
    assert hs.from_networkx(graph, ["r"]) == hs.DiHypergraph({"r": (["a"], ["a", "b"])})
    for link in ("b", "a"), ("r", "r"):
        with pytest.raises(ValueError, match="not bipartite"):
            hs.from_networkx(nx.DiGraph([*graph.edges, link]), ["r"])


@pytest.mark.parametrize("seed", range(3))
def test_citations_expand_to_their_graph(seed):
    graph = nx.relabel_nodes(nx.gnp_random_graph(12, 0.15, seed, directed=True), str)
    graph.add_edge("0", "0")
    graph.nodes["0"]["year"] = 1999
    expected = {paper: ({paper}, set(cited)) for paper, cited in graph.succ.items() if cited}
    for source in list(graph.edges) * 2, graph:
        hypergraph = hs.from_citations(source, "directed")
        assert sides(hypergraph) == expected
    expansion = hs.to_networkx(hypergraph, expand=True)
    assert (expansion.edges, expansion.nodes["0"]) == (graph.edges, {"year": 1999})
    assert nx.pagerank(expansion) == pytest.approx(nx.pagerank(graph))
    assert hs.from_citations([], "directed") == hs.DiHypergraph()


def test_libraries_without_directions_say_so():
    hypergraph = hs.DiHypergraph([([0], [1])])
    with pytest.raises(TypeError, match="to_undirected"):
        hs.to_hyperedge_index(hypergraph)
    pytest.importorskip("hypernetx")
    with pytest.raises(ValueError, match="hypergraph's directions"):
        hs.to_hypernetx(hypergraph)
    assert hs.from_hypernetx(hs.to_hypernetx(hypergraph, lossy=True)) == hs.Hypergraph([[0, 1]])
