"""A measure of a graph is networkx's, however the graph is given."""

import networkx as nx
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl import analysis

approx = pytest.approx

GRAPH = nx.relabel_nodes(nx.karate_club_graph(), lambda node: f"n{node}")
LINKS = hs.Hypergraph(GRAPH.edges(), [w for *_, w in GRAPH.edges(data="weight")], list(GRAPH))

pytestmark = pytest.mark.parametrize(
    "data",
    [GRAPH, hs.Graph(GRAPH), LINKS.skeleton(2, "sum")],
    ids=["networkx", "explicit", "factored"],
)


def test_scores(data):
    leading = nx.eigenvector_centrality_numpy(GRAPH, weight="weight")
    for found, expected in (
        (analysis.pagerank(data), nx.pagerank(GRAPH, tol=1e-13, max_iter=500)),
        *((analysis.eigenvector_centrality(data, kind=k), leading) for k in ("clique", "H", "Z")),
        (analysis.s_closeness(data), nx.closeness_centrality(GRAPH)),
        (analysis.s_harmonic(data), nx.harmonic_centrality(GRAPH)),
        (analysis.s_betweenness(data), nx.betweenness_centrality(GRAPH)),
        (analysis.s_eccentricity(data), nx.eccentricity(GRAPH)),
        (analysis.s_distances(data, ["n0"])["n0"], nx.shortest_path_length(GRAPH, "n0")),
        (analysis.s_components(data), dict.fromkeys(GRAPH, 0)),
        (analysis.core_numbers(data), nx.core_number(GRAPH)),
        (analysis.clustering_coefficient(data), nx.clustering(GRAPH)),
    ):
        assert found.to_dict() == approx(expected)


def test_numbers(data):
    assert analysis.density(data) == approx(nx.density(GRAPH))
    assert analysis.degree_assortativity(data) == approx(nx.degree_assortativity_coefficient(GRAPH))
    summary = analysis.summary(data)
    assert summary[["hyperedges", "total weight"]].tolist() == [78, GRAPH.size("weight")]


def test_paths_and_cores(data):
    assert analysis.shortest_path(data, "n16", "n25") in nx.all_shortest_paths(GRAPH, "n16", "n25")
    core = analysis.k_core(data, 4)
    expected = nx.k_core(GRAPH, 4)
    assert set(core.nodes) == set(expected)
    assert core.adjacency().toarray() == approx(nx.to_numpy_array(expected, list(core.nodes)))


def test_a_link_is_named_by_its_nodes(data):
    links = sorted(GRAPH.edges, key=lambda link: [int(node[1:]) for node in link])
    lines = analysis.line_graph(data)
    assert lines.nodes.tolist() == links
    assert lines.adjacency().toarray() == approx(nx.to_numpy_array(nx.line_graph(GRAPH), links))
    assert analysis.node_edge_centrality(data)[1].index.tolist() == links
    assert analysis.star_expansion(data).nodes[-1] == ("edge", links[-1])
    assert analysis.shortest_path(data, links[0], links[1], on="edges") == links[:2]
