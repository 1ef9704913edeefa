"""Edits, against the same edits of plain dictionaries."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl.core import redundancy
from tests.helpers import random_edges, random_hypergraph, read_edges

seeds = pytest.mark.parametrize("seed", range(6))


def decorated(edges, nodes):
    """A hypergraph in which every weight and attribute is a function of its holder's id."""
    pairs = [(edge, node) for edge, members in edges.items() for node in members]
    return hs.Hypergraph.from_pairs(
        pairs,
        [1 + len(str(edge)) + int(str(edge)[-1]) for edge in edges],
        nodes,
        list(edges),
        incidence_weights=[2 + int(str(edge)[-1]) + node / 8 for edge, node in pairs],
        node_weights=[node / 2 for node in nodes],
        node_attributes={"key": [2**60 + node for node in nodes]},
        edge_attributes={"title": [f"on {edge}" for edge in edges]},
        incidence_attributes=pd.DataFrame({"role": [str(pair) for pair in pairs]}),
        metadata={"name": "generated"},
    )


def case(seed, prefix="e", first=0):
    rng = np.random.default_rng(seed)
    groups = random_edges(rng, 12, 14, 4)
    edges = {f"{prefix}{i}": [first + node for node in group] for i, group in enumerate(groups)}
    nodes = (first + rng.permutation(12)).tolist()
    return decorated(edges, nodes), edges, nodes


def check(H, edges, nodes):
    assert decorated(edges, nodes) == H
    assert (H.nodes.tolist(), H.edges.tolist()) == (nodes, list(edges))
    assert H.metadata == {"name": "generated"}


def trimmed(edges, nodes):
    return {edge: [node for node in members if node in nodes] for edge, members in edges.items()}


@seeds
def test_restrict_and_remove(seed):
    H, edges, nodes = case(seed)
    kept, gone = nodes[:8], nodes[8:]
    left = trimmed(edges, kept)
    induced = {edge: members for edge, members in edges.items() if members == left[edge]}
    check(H.restrict(kept), induced, kept)
    check(H.remove_nodes(gone, with_edges=True), induced, kept)
    check(H.remove_nodes(gone), left, kept)
    check(H.restrict(kept, trim=True), {e: m for e, m in left.items() if m or not edges[e]}, kept)
    pairs = {edge: members for edge, members in left.items() if len(members) == 2}
    check(H.restrict(kept, size=2, trim=True), pairs, kept)
    large = {edge: members for edge, members in edges.items() if len(members) >= 3}
    check(H.restrict(size=(3, None)), large, nodes)
    check(H.restrict(edges=large), large, nodes)
    check(H.remove_edges(edges.keys() - large.keys()), large, nodes)
    check(H.remove_members((e, n) for e in edges for n in edges[e] if n in gone), left, nodes)
    check(H, edges, nodes)


def test_masks():
    H = hs.Hypergraph([[0, 1], [1, 2]], nodes=[2, 1, 0], node_attributes={"age": [50, 40, 30]})
    old = H.node_table()["age"] > 35
    with_gap = pd.Series([True, True, None], H.nodes, "boolean")
    for mask in old, old.sort_index(), old.to_numpy(), old.tolist(), with_gap:
        assert H.restrict(mask).to_dict() == {1: [2, 1]}
    assert H.restrict([1, 0]).nodes.tolist() == [1, 0]
    assert H.restrict([]).n_nodes == 0


def test_order_is_certain_only_where_the_user_can_know_it():
    H = hs.Hypergraph([["a", "b", "c"]], nodes=["a", "b", "c"])
    assert H.restrict(["a", "c"]).ordered and H.add_nodes(["d", "e"]).ordered
    assert H.add_edges([["c", "a"]]).ordered and H.relabel(str.upper).ordered
    assert not H.restrict(["c", "a"]).ordered
    assert not H.add_edges([["d", "e"]]).ordered and not H.add_nodes({"d", "e"}).ordered
    assert not hs.Hypergraph([["a", "b"]]).remove_nodes(["a"]).ordered


@seeds
def test_union(seed):
    (H, edges, nodes), (other, more, others) = case(seed), case(seed + 50, "f", first=6)
    check(H.union(other), edges | more, list(dict.fromkeys(nodes + others)))
    check(H.union(H), edges, nodes)
    halves = H.restrict(size=(0, 2)), decorated(edges, nodes[::-1]).restrict(size=(2, None))
    assert halves[0].union(halves[1]) == H


def test_union_of_clashing_ids():
    H = hs.Hypergraph([[0, 1], [1, 2]], node_attributes={"age": {0: 1}})
    for other in hs.Hypergraph([[0, 1], [2, 3]]), H.reweight({1: 2}), H.remove_members([(1, 2)]):
        with pytest.raises(ValueError, match=r"Hyperedge 1 .*renumber=True"):
            H.union(other)
        assert H.union(other, renumber=True).edges.tolist() == [0, 1, 2, 3]
    both = H.union(H.with_attributes(nodes={"age": [7, 8, 9]}))
    assert both.node_attributes["age"].tolist() == [1, 8, 9]


@seeds
@pytest.mark.parametrize("name", [int, str])
def test_adding_equals_building(seed, name):
    groups = random_edges(np.random.default_rng(seed), 30)
    edges, weights = [[name(node) for node in group] for group in groups], np.arange(9.0)
    H = hs.Hypergraph(edges[:4], weights[:4]).add_edges(edges[4:], weights[4:])
    whole = hs.Hypergraph(edges, weights)
    assert whole == H and H.nodes.tolist() == whole.nodes.tolist()
    pairs = [(i, node) for i, edge in enumerate(edges) for node in edge]
    assert hs.Hypergraph([edge[:1] for edge in edges], weights).add_members(pairs) == whole


@seeds
def test_adding_keeps_what_was_there(seed):
    H, edges, nodes = case(seed)
    more = H.add_edges([[99, 3]], 4, {"year": [2**60 + 1]}, incidence_weights=[[5, 6]])
    assert more.edge_table().loc[0, ["size", "weight", "year"]].tolist() == [2, 4, 2**60 + 1]
    assert more.incidence()[[12, nodes.index(3)], [14, 14]].tolist() == [5, 6]
    assert more.remove_nodes([99], with_edges=True).edge_attributes["year"].isna().all()
    check(H.add_edges([[99, 3]]).remove_nodes([99], with_edges=True), edges, nodes)
    check(H.add_nodes([-1], attributes={"key": [0.5]}).remove_nodes([-1]), edges, nodes)
    new = [(e, n) for e, n in product(["e0", "e5"], nodes) if n not in edges[e]]
    check(H.add_members(new).remove_members(new), edges, nodes)


@pytest.mark.parametrize(
    "taken, fresh",
    [([5, 2], 6), (["a"], 0), (["a", 0, 1.0], 2), ([-7], 0), ([2**63 - 1], 2**63), ([], 0)],
)
def test_fresh_ids(taken, fresh):
    H = hs.Hypergraph({id: ["x"] for id in taken}).add_edges([["y"]])
    assert H.to_dict() == {id: ["x"] for id in taken} | {fresh: ["y"]}


@seeds
def test_relabel(seed):
    H, edges, nodes = case(seed)
    renamed = H.relabel(lambda node: (node, "x"), range(14))
    assert renamed.node_attributes["key"].to_dict() == {(n, "x"): 2**60 + n for n in nodes}
    check(renamed.relabel(nodes, dict(enumerate(edges))), edges, nodes)
    assert H.relabel({nodes[0]: "first"}).nodes.tolist() == ["first", *nodes[1:]]


def test_reweight_and_attributes():
    H = hs.Hypergraph({"p": [0, 1], "q": [1]}, [2, 3], edge_attributes={"size": ["S", "L"]})
    assert H.reweight({"q": 0.5}).weights.tolist() == [2, 0.5]
    assert H.reweight(incidence_weights=[4, 5, 6]).degrees(weighted=True).tolist() == [8, 28]
    changed = H.with_attributes(edges={"size": {"q": None}, "year": 2000}, metadata={"name": "x"})
    assert changed.edge_table().loc["p"].to_dict() == {
        "size": 2,
        "weight": 2,
        "size_attribute": "S",
        "year": 2000,
    }
    assert pd.isna(changed.edge_attributes["size"]["q"]) and changed.metadata == {"name": "x"}
    assert H.weights.tolist() == [2, 3] and H.edge_attributes["size"].tolist() == ["S", "L"]


@seeds
def test_largest_component(seed):
    H, _ = random_hypergraph(seed, n=20, largest=3)
    labels = hs.connected_components(H)
    largest = H.largest_component()
    assert largest.n_nodes == np.bincount(labels).max()
    assert not hs.connected_components(largest).any()
    assert (largest.degrees() == H.degrees()[largest.nodes]).all()


@seeds
def test_duplicates_and_maximal_hyperedges(seed):
    H, edges = random_hypergraph(seed, n=8, m=40, largest=4)
    sets = list(map(frozenset, edges))
    totals = {}
    for members, weight in zip(sets, H.weights, strict=True):
        totals[sets.index(members)] = totals.get(sets.index(members), 0) + weight
    assert H.merge_duplicates().edge_table()["weight"].to_dict() == pytest.approx(totals)
    expected = [i for i, members in enumerate(sets) if not any(members < other for other in sets)]
    assert H.maximal() == H.restrict(edges=expected)


def test_maximal_hyperedges_in_both_forms(both_forms):
    edges = random_edges(np.random.default_rng(0), n=100, m=1_000, largest=6)
    sets = list(map(set, edges))
    expected = [i for i, members in enumerate(sets) if not any(members < other for other in sets)]
    assert hs.Hypergraph(edges).maximal().edges.tolist() == expected


def test_duplicates_need_equal_incidence_weights():
    H = hs.Hypergraph([[0, 1], [1, 0], [1, 0]], incidence_weights=[[1, 2], [1, 2], [2, 1]])
    assert H.merge_duplicates().weights.tolist() == [2, 1]


def test_a_hash_collision_merges_nothing():
    def colliding_at_first(matrix, seed):
        return redundancy.row_hashes(matrix, seed) * (seed > 0)

    by_edge = hs.Hypergraph([[0, 1], [1, 2], [1, 0]]).by_edge
    assert redundancy.first_equal(by_edge, colliding_at_first).tolist() == [0, 1, 0]


@pytest.mark.parametrize("edges, nodes", [([], []), ([[]], []), ([], [0]), ([[], [0], []], [0])])
def test_empty(edges, nodes):
    H = hs.Hypergraph(edges, nodes=nodes)
    for same in (
        *(H.restrict(nodes, H.edges), H.remove_nodes([]), H.remove_edges([]), H.union(H)),
        *(H.add_nodes([]), H.add_edges([]), H.add_members([]), H.remove_members([])),
        *(H.relabel({}, {}), H.reweight({}), H.with_attributes({})),
    ):
        assert same == H
    assert H.merge_duplicates().n_edges == len(set(map(tuple, edges)))
    assert H.maximal().n_edges == min(len(edges), 1)
    assert H.largest_component().n_nodes == len(H.node_table()) == len(nodes)


@pytest.mark.parametrize(
    "edit, error, message",
    [
        (lambda H: H.restrict(["z"]), ValueError, "Unknown node 'z'"),
        (lambda H: H.restrict([True]), ValueError, "1 values for 2 nodes"),
        (lambda H: H.restrict(size=(3, 2)), ValueError, "size must be"),
        (lambda H: H.remove_nodes("a"), TypeError, "string"),
        (lambda H: H.remove_edges(0), TypeError, "collection of hyperedge ids"),
        (lambda H: H.remove_members([(1, "a")]), ValueError, "'a' is not in hyperedge 1"),
        (lambda H: H.add_members([(2, "a")]), ValueError, "Unknown hyperedge 2"),
        (lambda H: H.add_nodes(["a"]), ValueError, "already a node 'a'"),
        (lambda H: H.add_edges({1: ["a"]}), ValueError, "already a hyperedge 1"),
        (lambda H: H.add_edges(["a", "b"]), TypeError, "is the str 'a'"),
        (lambda H: H.relabel({"a": "b"}), ValueError, "'b' is listed twice"),
        (lambda H: H.relabel(["x"]), ValueError, "1 new ids for 2 nodes"),
        (lambda H: H.reweight({1: -1}), ValueError, "hyperedge 1 has -1"),
        (lambda H: H.union([["a"]]), TypeError, "add_edges"),
    ],
)
def test_errors(edit, error, message):
    with pytest.raises(error, match=message):
        edit(hs.Hypergraph([["a", "b"], ["b"]]))


def test_real_edits_equal_xgi(shared):
    xgi = pytest.importorskip("xgi")
    edges = read_edges(shared / "data" / "dblp-coauthorship")[:8_000]
    H, theirs = hs.Hypergraph(edges), xgi.Hypergraph(edges)

    def members(hypergraph):
        return {edge: set(nodes) for edge, nodes in hypergraph.to_dict().items()}

    assert set(H.maximal().edges) == set(theirs.edges.maximal())
    half = H.nodes[::2].tolist()
    for ours, peer in (
        (H.restrict(half), xgi.subhypergraph(theirs, half)),
        (H.largest_component(), xgi.largest_connected_hypergraph(theirs)),
        (H.dual(), theirs.dual()),
    ):
        assert members(ours) == peer.edges.members(dtype=dict)
    theirs.merge_duplicate_edges()
    assert members(H.merge_duplicates()) == theirs.edges.members(dtype=dict)


def test_union_names_the_hyperedge_that_differs_only_in_a_member_of_weight_zero():
    first, second = (
        hs.Hypergraph([[0, 1], [0, last]], nodes=range(4), incidence_weights=[[1, 1], [1, 0]])
        for last in (2, 3)
    )
    with pytest.raises(ValueError, match="Hyperedge 1 "):
        first.union(second)
