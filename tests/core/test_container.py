"""Graphs and hypergraphs as containers of their nodes, and lookups of one id."""

import random

import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs

H = hs.Hypergraph([[1, 2], [2, 3]])
CONTAINERS = [H, H.clique_expansion(), hs.DiHypergraph([([1], [2, 3])])]
containers = pytest.mark.parametrize("data", CONTAINERS, ids=lambda data: type(data).__name__)


@containers
def test_len_in_and_iteration(data):
    assert len(data) == 3 and list(data) == [1, 2, 3]
    assert 2 in data and np.int32(2) in data
    assert not any(value in data for value in (0, "2", None, np.nan, [2], (1, 2), {}, 2**70))


@pytest.mark.parametrize("nodes", [[0, 1], ["a", "b"], [("a", 1), 2]])
def test_in_with_any_kind_of_id(nodes):
    data = hs.Hypergraph([nodes])
    assert all(node in data for node in nodes)
    assert not any(value in data for value in (-1, 0.5, "0", ("a",), [0], slice(1), 2**70))
    for unknown in -1, "0", ("a",), None, 2**70:
        with pytest.raises(KeyError, match="Unknown node"):
            data.degree(unknown)
    with pytest.raises(TypeError, match="unhashable"):
        data.edges_of([0])


def test_only_one_without_nodes_is_false():
    assert hs.Hypergraph(nodes=["a"]) and not hs.Hypergraph([[]])


@containers
def test_numpy_and_pandas_hold_it_whole(data):
    assert np.asarray(data).shape == () and np.array([data, data]).shape == (2,)
    assert pd.Series([data, data]).iloc[1] is data


@containers
@pytest.mark.parametrize(
    "call",
    [
        hs.Hypergraph,
        hs.DiHypergraph,
        hs.Hypergraph.from_pairs,
        hs.Graph,
        hs.knn_graph,
        H.restrict,
        H.remove_nodes,
        H.remove_edges,
        H.add_nodes,
        H.add_edges,
        H.relabel,
        H.find_edges,
        hs.HypergraphBuilder().add_edge,
        lambda data: hs.Hypergraph([data]),
        lambda data: hs.DiHypergraph([([1], data)]),
        lambda data: hs.Hypergraph([[1]], nodes=data),
        lambda data: hs.Hypergraph([[1, 2, 3]], incidence_weights=[data]),
        lambda data: H.reweight(node_weights=data),
        lambda data: H.with_attributes(nodes={"x": data}),
        lambda data: hs.knn_graphs(np.eye(5), data),
        lambda data: hs.HOHLEnergy(H, data),
        lambda data: hs.HOHLEnergy(H, levels=data),
        lambda data: hs.CliqueEnergy(H)(data),
        lambda data: hs.label(H, {1: "a", 3: "b"}, data),
        lambda data: hs.evaluate(H, {1: "a", 2: "a", 3: "b"}, rates=data),
        lambda data: hs.evaluate(H, {1: "a", 2: "a", 3: "b"}, splits=[data]),
        lambda data: hs.multilabel(H, {1: data}),
        lambda data: hs.analysis.modularity(H, data),
        lambda data: hs.from_table(pd.DataFrame(np.eye(4, dtype=int)), data),
        lambda data: hs.read_table("table.csv", expect=data),
        lambda data: hs.write_table(data, "table.csv"),
    ],
)
def test_it_is_never_taken_for_a_list(call, data):
    with pytest.raises((TypeError, ValueError), match=r"[Gg]raph|needs a list"):
        call(data)


@pytest.mark.parametrize("name", [int, lambda i: 3 * i - 5, "n{}".format, lambda i: ("n", i)])
def test_lookups_agree_with_xgi(name):
    xgi = pytest.importorskip("xgi")
    rng = random.Random(0)
    # The low nodes are in many hyperedges, and the high ones in one or a few.
    groups = [rng.sample(range(rng.choice([4, 90])), rng.randint(1, 3)) for _ in range(120)]
    edges = {edge: list(map(name, group)) for edge, group in enumerate(groups)}
    ours, theirs = hs.Hypergraph(edges), xgi.Hypergraph(edges)

    def check(found, expected, all_ids):
        in_order = all_ids[[id in expected for id in all_ids]]
        pd.testing.assert_index_equal(found, in_order, exact=False)
        assert found.dtype == all_ids.dtype
        assert [found.get_loc(id) for id in in_order] == list(range(len(expected)))

    for node in ours:
        assert ours.degree(node) == theirs.degree(node)
        check(ours.edges_of(node), theirs.nodes.memberships(node), ours.edges)
        check(ours.neighbors(node), theirs.nodes.neighbors(node), ours.nodes)
    for edge, members in edges.items():
        check(ours.members(edge), theirs.edges.members(edge), ours.nodes)
        check(ours.find_edges(members * 2), set(theirs.edges.lookup(members)), ours.edges)
    assert set(ours.duplicates()) == set(theirs.edges.duplicates())


def test_removing_the_duplicates_keeps_the_first_of_each():
    repeated = hs.Hypergraph({"p": [1, 2], "q": [2, 3], "r": [2, 1], "s": [1, 2]})
    assert repeated.remove_edges(repeated.duplicates()).to_dict() == {"p": [1, 2], "q": [2, 3]}


@pytest.mark.parametrize("data", [H, hs.DiHypergraph([([1], [2]), ([2], [3])])])
@pytest.mark.parametrize("truth", [bool, np.bool_])
def test_a_dict_of_booleans_selects_the_ids_that_are_true(data, truth):
    flags = {3: truth(False), 1: truth(True), 2: truth(True)}
    assert list(data.restrict(flags)) == [1, 2]
    assert list(data.remove_nodes(flags)) == [3]
    assert data.remove_edges({0: truth(False)}) == data
    assert list(data.restrict({3: 0, 1: 5})) == [1, 3]  # Any other dict stands for its keys.
    with pytest.raises(ValueError, match="Unknown node 9"):
        data.restrict({9: truth(False)})
