"""The guide's rows for HyperNetX give its answers. It needs an environment of its own."""

import pandas as pd
import pytest

import hypergraph_ssl as hs
from tests.switching import comparisons as same
from tests.switching import guide
from tests.switching.guide import Check

CALLS = guide.calls("HyperNetX")
CONNECTED = ("guide", "weighted")  # HyperNetX refuses any other hypergraph.


def hypergraph(theirs, ours, names):
    same.same_members(theirs.incidence_dict, ours.to_dict(), names)
    weights = {edge: theirs.edges[edge].weight for edge in theirs.edges}
    assert ours.edge_table()["weight"].to_dict() == weights


def table(theirs, ours, _):
    assert ours["weight"].to_dict() == theirs["weight"].to_dict()


def incidence_table(theirs, ours, names):
    table(theirs.set_index(["edges", "nodes"]), ours, names)


def collapsed_nodes(theirs, ours, names):
    """Any of the nodes with the same hyperedges may stand for them."""
    edges_of = names["H"].edges_of
    expected = same.without_ids(theirs.nodes.memberships.values())
    assert same.without_ids(map(ours.edges_of, ours)) == expected
    assert same.without_ids(map(edges_of, ours)) == expected


def node_table(theirs, ours, _):
    same.same_ids(theirs.index, ours.index, _)
    if "color" in ours:
        assert ours["color"].dropna().to_dict() == theirs["color"].dropna().to_dict()


def sizes(theirs, ours, names):
    """HyperNetX sorts the ids."""
    assert theirs == pd.Series(ours, names["H"].edges).sort_index().tolist()


def matrix(theirs, ours, names):
    nodes = names["H"].nodes
    theirs, by_row = theirs if isinstance(theirs, tuple) else (theirs, sorted(nodes))
    order = nodes.get_indexer([by_row[row] for row in range(len(nodes))])
    same.same_numbers(theirs, ours[order][:, order], names)


def faces(theirs, ours, _):
    assert same.without_ids(ours.to_dict().values()) == same.without_ids(theirs)


def toplexes(theirs, ours, names):
    """Either of two equal hyperedges may stand for both."""
    members = names["H"].members
    assert same.without_ids(map(members, ours)) == same.without_ids(map(members, theirs))


def bipartite(theirs, ours, names):
    vertices = {node: ("node", node) for node in names["H"].nodes}
    vertices |= {edge: ("edge", edge) for edge in names["H"].edges}
    same.same_bipartite_graph(theirs, ours, vertices)


def as_modular(kind):
    """Both are heuristics, so ours must only score no less."""

    def compare(theirs, ours, names):
        modularity = hs.analysis.modularity
        assert modularity(names["H"], ours, kind) >= modularity(names["H"], theirs, kind) - 1e-9

    return compare


def clusters(theirs, ours, names):
    same.same_groups(theirs.values(), ours, names)


def picture(theirs, ours, names):
    """Both name every node and hyperedge."""
    ids = {*map(str, names["H"].nodes), *map(str, names["H"].edges)}
    assert ids <= same.written(theirs)
    assert ids <= same.written(ours)


HYPERGRAPH, NUMBERS, IDS = Check(hypergraph), Check(same.same_numbers), Check(same.same_ids)
SCORES = Check(same.same_scores)

CHECKS = {
    "hnx.Hypergraph(edges)": HYPERGRAPH,
    "hnx.Hypergraph(H.incidence_dict)": HYPERGRAPH,
    "hnx.Hypergraph(table)": HYPERGRAPH,
    "H.incidence_dict": Check(same.same_members),
    "H.dataframe": Check(incidence_table),
    "H.nodes.dataframe": Check(node_table),
    "H.edges.dataframe": Check(table),
    "H.edges[edge]": IDS,
    "H.nodes[node]": IDS,
    "H.neighbors(node)": IDS,
    "H.degree(node)": NUMBERS,
    "H.edge_size_dist()": Check(sizes),
    "H.restrict_to_nodes(nodes)": HYPERGRAPH,
    "H.restrict_to_edges(ids)": HYPERGRAPH,
    "H.add_incidence(edge, target)": HYPERGRAPH,
    "H.remove_incidences([(edge, node)])": HYPERGRAPH,
    "H.rename(nodes={node: 9})": HYPERGRAPH,
    "H.union(other)": HYPERGRAPH,
    "H.intersection(other)": HYPERGRAPH,
    "H.difference(other)": HYPERGRAPH,
    "H.collapse_edges()": HYPERGRAPH,
    "H.collapse_nodes()": Check(collapsed_nodes),
    "H.toplexes()": Check(toplexes),
    "hnx.kchainbasis(H, 2)": Check(faces),
    # HyperNetX takes a node and a hyperedge with one id, as the guide has them, for one vertex.
    "H.bipartite()": Check(bipartite, ("weighted", "ragged")),
    "H.get_linegraph(s=2)": Check(same.same_links),
    "H.adjacency_matrix(s=2)": Check(matrix),
    "H.s_components(s=2)": Check(same.same_groups),
    "H.distance(node, target)": NUMBERS,
    "H.diameter()": Check(same.same_numbers, CONNECTED),
    "hnx.s_closeness_centrality(H)": SCORES,
    "hnx.s_harmonic_centrality(H)": SCORES,
    "hnx.s_betweenness_centrality(H)": SCORES,
    "hnx.prob_trans(H)": Check(matrix, CONNECTED, ignores_weights=True),
    "hnx.norm_lap(H)": Check(matrix, CONNECTED, ignores_weights=True),
    "hnx.modularity(H, parts)": NUMBERS,
    "hnx.modularity(H, parts, hnx.strict)": NUMBERS,
    "hnx.kumar(H)": Check(as_modular("clique")),
    "hnx.last_step(H, hnx.kumar(H))": Check(as_modular("linear")),
    "hnx.spec_clus(H, 2)": Check(clusters, CONNECTED, ignores_weights=True),
    "hnx.draw(H)": Check(picture),
    "hnx.draw_incidence_upset(H)": Check(picture),
}


def our_names(example):
    """Without the isolated nodes and empty hyperedges that HyperNetX cannot hold."""
    names = guide.our_names(example)
    H = names["H"].restrict(names["H"].degrees() > 0, size=(1, None))
    pairs = [(edge, node) for edge, members in H.to_dict().items() for node in members]
    return names | {
        "H": H,
        "edges": [edge for edge in names["edges"] if edge],
        "parts": [part & set(H) for part in names["parts"]],
        "table": pd.DataFrame(pairs, columns=["edge", "node"]),
    }


def their_names(hnx, names):
    """The same variables, with hypergraphs that HyperNetX builds by itself."""
    converted = {"hnx": hnx, "table": names["table"].copy()}
    for name in "H", "other":
        ours = names[name]
        converted[name] = hnx.Hypergraph(
            ours.to_dict(),
            edge_properties=ours.edge_table()[["weight"]].reset_index(),
            node_properties=ours.node_attributes.assign(weight=1).reset_index(),
        )
    return names | converted


def test_every_row_has_a_check():
    assert CHECKS.keys() == CALLS.keys()


@guide.cases(CHECKS)
@pytest.mark.filterwarnings("ignore:::hypernetx")
def test_a_row_gives_the_answer_of_hypernetx(call, example, tmp_path):
    hnx = pytest.importorskip("hypernetx")
    names = our_names(example)
    theirs = guide.answer(call, their_names(hnx, names), tmp_path)
    if CHECKS[call].compare is picture:  # HyperNetX does not return its axes.
        theirs = pytest.importorskip("matplotlib.pyplot").gca()
    ours = guide.our_answer(CALLS[call], CHECKS[call], names, tmp_path)
    CHECKS[call].compare(theirs, ours, names)
