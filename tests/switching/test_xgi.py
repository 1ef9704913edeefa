"""The guide's rows for xgi give xgi's answers."""

import json
from collections import Counter
from math import comb
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from tests.switching import comparisons as same
from tests.switching import guide
from tests.switching.guide import Check, Unchecked

CALLS = guide.calls("xgi")
CONNECTED = ("guide", "weighted")  # xgi's answer to any other hypergraph is NaN or an error.
ONCE = ("guide",)


def contents(hypergraph):
    """The nodes, and each hyperedge's members and weight, in either library."""
    if isinstance(hypergraph, hs.Hypergraph | hs.DiHypergraph):
        members, weights = hypergraph.to_dict(), hypergraph.weights
    else:
        edges = hypergraph.edges
        members = getattr(edges, "dimembers", edges.members)(dtype=dict)
        weights = [edges[edge].get("weight", 1) for edge in edges]
    is_directed = type(hypergraph).__name__ == "DiHypergraph"
    sets = [tuple(map(set, item)) if is_directed else set(item) for item in members.values()]
    return set(hypergraph.nodes), dict(zip(members, zip(sets, weights, strict=True), strict=True))


def hypergraph(theirs, ours, _):
    assert contents(ours) == contents(theirs)


def but_for_edge_ids(theirs, ours, _):
    assert set(ours) == set(theirs)
    assert same.without_ids(ours.to_dict().values()) == same.without_ids(theirs.edges.members())


def but_for_empty_edges(theirs, ours, names):
    assert ours.n_edges == names["H"].n_edges
    was_empty = names["H"].sizes() == 0
    hypergraph(theirs, ours.restrict(edges=(ours.sizes() > 0) | was_empty), names)


def cleaned(theirs, ours, names):
    theirs.remove_edges_from(theirs.edges.filterby("size", 0))
    hypergraph(theirs, ours, names)


def closure(theirs, ours, names):
    """xgi also keeps a one-node hyperedge that it is given."""
    faces = theirs.edges.filterby("size", 2, "geq").members()
    assert same.without_ids(ours.to_dict().values()) == same.without_ids(faces)


def components(theirs, ours, names):
    same.same_groups(theirs, pd.Series(ours, names["H"].nodes), names)


def but_for_text_ids(theirs, ours, names):
    hypergraph(theirs, ours.relabel(str, str), names)


def but_for_empty_lines(theirs, ours, names):
    assert ours.incidence().shape == names["H"].incidence().shape
    hypergraph(theirs, ours.restrict(ours.degrees() > 0, size=(1, None)), names)


def written_file(theirs, ours, names):
    from xgi import read_hif

    files = (read_hif(names["folder"] / side / "new.json") for side in ("theirs", "ours"))
    hypergraph(*files, names)


def attributes(theirs, ours, _):
    assert {node: row.dropna().to_dict() for node, row in ours.iterrows()} == theirs


def new_attributes(theirs, ours, names):
    attributes(theirs.nodes.attrs.asdict(), ours.node_attributes, names)


def bipartite(name):
    def compare(theirs, ours, names):
        nodes, edges = names[name].nodes, names[name].edges
        vertices = [("node", node) for node in nodes] + [("edge", edge) for edge in edges]
        same.same_bipartite_graph(theirs, ours, dict(enumerate(vertices)))

    return compare


def proportional(theirs, ours, _):
    assert (ours / ours.sum()).to_dict() == pytest.approx(theirs, abs=1e-4)


def roots(theirs, ours, names):
    for their_scores, our_scores in zip(theirs, ours, strict=True):
        proportional(their_scores, np.sqrt(our_scores), names)


def density(size):
    def compare(theirs, ours, names):
        edges = [frozenset(edge) for edge in names["edges"] if size in (None, len(edge))]
        assert ours == pytest.approx(theirs * len(set(edges) - {frozenset()}) / len(edges))

    return compare


def binomial_counts(theirs, ours, _):
    """Each size's count is within five standard deviations of the same expectation."""
    for sizes in theirs.edges.size.aslist(), ours.sizes():
        expected = {2: 0.1 * comb(50, 2), 3: 0.01 * comb(50, 3)}
        assert Counter(sizes) == pytest.approx(expected, abs=5 * expected[3] ** 0.5)


def expected_memberships(theirs, ours, names):
    total = names["H"].sizes().sum()
    assert (ours.n_nodes, ours.n_edges) == (theirs.num_nodes, names["H"].n_edges)
    totals = [theirs.edges.size.sum(), ours.sizes().sum()]
    assert totals == pytest.approx([total, total], abs=4 * total**0.5)


def regular(theirs, ours, _):
    assert set(ours.sizes()) == set(theirs.edges.size.aslist()) == {3}
    assert set(ours.degrees()) == {theirs.nodes.degree.max()} == {2}


def degrees_and_sizes(theirs, ours, _):
    assert ours.node_table()["degree"].to_dict() == theirs.degree()
    assert ours.edge_table()["size"].to_dict() == theirs.size()


def planted(theirs, ours, _):
    """Both have uneven degrees, and about the same share of pairs within a class."""
    ours, classes = ours
    theirs = hs.from_xgi(theirs)
    homophily = hs.analysis.homophily(theirs, {node: node // 50 for node in theirs})
    assert hs.analysis.homophily(ours, classes) == pytest.approx(homophily, abs=0.12)
    for model in theirs, ours:
        is_odd = model.nodes % 2 == 1
        assert model.degrees()[is_odd].mean() > 5 * model.degrees()[~is_odd].mean()


def picture(name, *, has_edge_names=False):
    """Both have a dot for each node and, if they are asked to, each hyperedge's name."""

    def compare(theirs, ours, names):
        for ax in theirs[0], ours:
            assert len(names[name]) in [len(marks.get_offsets()) for marks in ax.collections]
            if has_edge_names:
                assert set(map(str, names[name].edges)) <= same.written(ax)

    return compare


HYPERGRAPH, NUMBERS, IDS = Check(hypergraph), Check(same.same_numbers), Check(same.same_ids)
MATRIX = Check(same.same_numbers, ignores_weights=True)
CENTRALITY = Check(proportional, CONNECTED, ignores_weights=True)
DOWNLOAD = Unchecked("It needs the network. tests/datasets loads such files from a local server.")

CHECKS = {
    "xgi.Hypergraph(edges)": HYPERGRAPH,
    "xgi.DiHypergraph(reactions)": HYPERGRAPH,
    "xgi.from_incidence_matrix(xgi.incidence_matrix(H))": Check(but_for_empty_lines),
    'xgi.read_hif("hif.json")': HYPERGRAPH,
    'xgi.write_hif(H, "new.json")': Check(written_file),
    'xgi.from_hypergraph_dict(json.loads(Path("older.json").read_text()))': HYPERGRAPH,
    'xgi.read_bipartite_edgelist("pairs.txt")': Check(but_for_text_ids),
    'xgi.read_incidence_matrix("matrix.txt")': Check(but_for_empty_lines),
    'xgi.load_xgi_data("email-enron")': DOWNLOAD,
    "xgi.load_xgi_data()": DOWNLOAD,
    'H.set_node_attributes({node: "bo"}, "name")': Check(new_attributes),
    "H.add_nodes_from([7, 8])": HYPERGRAPH,
    "H.add_edges_from(edges)": HYPERGRAPH,
    "H.add_node_to_edge(edge, target)": HYPERGRAPH,
    "H.remove_nodes_from(nodes)": Check(but_for_empty_edges),
    "H.remove_edges_from(ids)": HYPERGRAPH,
    "H.remove_node(node, strong=True)": HYPERGRAPH,
    "xgi.subhypergraph(H, nodes)": HYPERGRAPH,
    "xgi.cut_to_order(H, 1)": HYPERGRAPH,
    "H.merge_duplicate_edges()": HYPERGRAPH,
    "H.cleanup(relabel=False)": Check(cleaned),
    "xgi.convert_labels_to_integers(H)": HYPERGRAPH,
    "H << other": Check(but_for_edge_ids),
    "H.dual()": HYPERGRAPH,
    "xgi.Hypergraph(D)": HYPERGRAPH,
    "xgi.SimplicialComplex(edges)": Check(closure),
    "xgi.flag_complex(xgi.to_graph(H), max_order=2)": Check(but_for_edge_ids),
    "H.num_nodes": NUMBERS,
    "H.num_edges": NUMBERS,
    "H.edges.members(edge)": IDS,
    "H.edges.members(dtype=dict)": Check(same.same_members),
    "H.nodes.memberships(node)": IDS,
    "H.nodes.neighbors(node)": IDS,
    "H.degree(node)": NUMBERS,
    "H.nodes.degree.asnumpy()": NUMBERS,
    "H.edges.size.asnumpy()": NUMBERS,
    'H.nodes.filterby("degree", 2, "geq")': IDS,
    "H.nodes.attrs.asdict()": Check(attributes),
    "H.edges.lookup(nodes)": IDS,
    "H.edges.duplicates()": IDS,
    "H.edges.maximal()": Check(same.same_ids, CONNECTED),  # An empty hyperedge breaks xgi's.
    "D.edges.tail(edge)": IDS,
    "D.edges.head(edge)": IDS,
    "D.nodes.in_degree.asnumpy()": NUMBERS,
    "D.nodes.out_degree.asnumpy()": NUMBERS,
    "xgi.incidence_matrix(H)": NUMBERS,
    "xgi.adjacency_matrix(H, weighted=True)": MATRIX,
    "xgi.laplacian(H, order=2)": MATRIX,
    "xgi.normalized_hypergraph_laplacian(H)": MATRIX._replace(examples=CONNECTED),
    "xgi.multiorder_laplacian(H, [1, 2], [1, 0.5])": MATRIX,
    "xgi.to_graph(H)": Check(same.same_links),
    "xgi.to_line_graph(H, s=2)": Check(same.same_links),
    "xgi.to_bipartite_graph(H)": Check(bipartite("H")),
    "xgi.to_bipartite_graph(D)": Check(bipartite("D")),
    "xgi.connected_components(H)": Check(components),
    "xgi.single_source_shortest_path_length(H, node)": Check(same.same_scores),
    "xgi.clique_eigenvector_centrality(H)": CENTRALITY,
    "xgi.h_eigenvector_centrality(H)": CENTRALITY,
    "xgi.z_eigenvector_centrality(H)": Check(proportional, ("uniform",)),
    "xgi.katz_centrality(H)": Check(proportional, ignores_weights=True),
    "xgi.node_edge_centrality(H, max_iter=10_000)": Check(roots, CONNECTED, ignores_weights=True),
    "xgi.density(H)": Check(density(None)),
    "xgi.density(H, order=2)": Check(density(3)),
    "xgi.incidence_density(H)": NUMBERS,
    "xgi.clustering_coefficient(H)": Check(same.same_scores),
    "xgi.degree_assortativity(H, exact=True)": NUMBERS,
    "xgi.spectral_clustering(H, 2)": Check(same.same_numbering, CONNECTED, ignores_weights=True),
    "xgi.fast_random_hypergraph(50, [0.1, 0.01])": Check(binomial_counts, ONCE),
    "xgi.chung_lu_hypergraph(H.degree(), H.size())": Check(expected_memberships, CONNECTED),
    "xgi.uniform_hypergraph_configuration_model(dict.fromkeys(range(90), 2), 3)": Check(
        regular, ONCE
    ),
    "H.random_edge_shuffle()": Check(degrees_and_sizes),
    "xgi.dcsbm_hypergraph(k1, k2, g1, g2, omega)": Check(planted, ONCE),
    "xgi.draw(H)": Check(picture("H"), CONNECTED),
    "xgi.draw_bipartite(D)": Check(picture("D"), CONNECTED),
    "xgi.draw(H, node_size=H.nodes.degree, edge_fc=H.edges.size, hyperedge_labels=True)": Check(
        picture("H", has_edge_names=True), CONNECTED
    ),
}

# The block model that the guide's planted partition stands for.
BLOCK_MODEL = {
    "k1": dict(enumerate([2, 22] * 50)),
    "k2": dict.fromkeys(range(400), 3),
    "g1": {node: node // 50 for node in range(100)},
    "g2": {edge: edge // 200 for edge in range(400)},
    "omega": np.array([[540, 60], [60, 540]]),
}


def their_names(xgi, names):
    """The same variables, with hypergraphs that xgi builds by itself."""
    converted = {"xgi": xgi, "json": json, "Path": Path}
    for name in "H", "D", "other":
        ours = names[name]
        theirs = converted[name] = getattr(xgi, type(ours).__name__)()
        for node, row in ours.node_attributes.iterrows():
            theirs.add_node(node, **row.dropna())
        for (edge, members), weight in zip(ours.to_dict().items(), ours.weights, strict=True):
            theirs.add_edge(members, edge, **({} if weight == 1 else {"weight": float(weight)}))
    return names | converted | BLOCK_MODEL


def test_every_row_has_a_check():
    assert CHECKS.keys() == CALLS.keys()


@guide.cases(CHECKS)
@pytest.mark.filterwarnings("ignore:::xgi")
def test_a_row_gives_the_answer_of_xgi(call, example, tmp_path):
    xgi = pytest.importorskip("xgi")
    names = guide.our_names(example) | {"folder": tmp_path}
    peer = their_names(xgi, names)
    for side in "theirs", "ours":
        (tmp_path / side).mkdir()
        xgi.write_hif(peer["H"], tmp_path / side / "hif.json")
        (tmp_path / side / "older.json").write_text(json.dumps(xgi.to_hypergraph_dict(peer["H"])))
        xgi.write_bipartite_edgelist(peer["H"], tmp_path / side / "pairs.txt")
        xgi.write_incidence_matrix(peer["H"], tmp_path / side / "matrix.txt")

    theirs = guide.answer(call, peer, tmp_path / "theirs")
    ours = guide.our_answer(CALLS[call], CHECKS[call], names, tmp_path / "ours")
    # An edit in xgi returns nothing, and changes H.
    CHECKS[call].compare(peer["H"] if theirs is None else theirs, ours, names)
