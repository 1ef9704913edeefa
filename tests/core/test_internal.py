"""The interface that the library's other packages use."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl.core import internal


def test_builders_agree_with_the_public_constructor():
    expected = hs.Hypergraph([["b", "a"], ["c"]], [2, 3], ["a", "b", "c"])
    nodes = pd.Index(["a", "b", "c"], dtype=object)
    for built in (
        internal.hypergraph_from_csr(expected.by_edge, nodes, expected.edges, weights=[2, 3]),
        internal.hypergraph_from_members(
            np.array([3, 1]), np.array([1, 0, 1, 2]), nodes, weights=[2, 3]
        ),
        internal.hypergraph_from_columns([1, 0, 0], ["c", "b", "a"], weights=[2, 3]),
    ):
        assert built == expected and not built.ordered
    assert internal.hypergraph_from_columns([0], ["a"], nodes).ordered
    assert not internal.hypergraph_from_columns([0], ["a"], nodes, ordered=False).ordered


def test_weight_zero_connects_nothing():
    H = hs.Hypergraph(
        [[0, 1], [1, 2], [0, 2]], [1, 0, 1], incidence_weights=[[1, 0], [1, 1], [2, 3]]
    )
    expected = [[1, 0, 0], [0, 0, 0], [2, 0, 3]]
    for matrix in internal.connecting_by_edge(H), internal.connecting_by_node(H).transposed():
        assert matrix.nnz == 3 and matrix.to_scipy().toarray().tolist() == expected


def test_stored_attributes_are_none_without_columns():
    H = hs.Hypergraph([[0, 1]], node_attributes={"age": [30, 40]}, edge_attributes={})
    for data in H, H.clique_expansion():
        assert internal.stored_node_attributes(data)["age"].tolist() == [30, 40]
    assert internal.stored_edge_attributes(H) is internal.stored_incidence_attributes(H) is None


def test_copies_leave_cached_values_behind():
    H = hs.Hypergraph([[0, 1], [1, 2]])
    before = len(pickle.dumps(H))
    by_node = H.by_node
    H.clique_expansion()
    assert len(pickle.dumps(H)) == before and copy.copy(H).by_node is not by_node


@pytest.mark.parametrize("method", ["__init__", "add_edges", "restrict", "relabel", "degrees"])
def test_a_wrong_call_names_the_class_that_the_user_knows(method):
    with pytest.raises(TypeError, match=rf"^Hypergraph\.{method}\(\)"):
        getattr(hs.Hypergraph(), method)(no_such_argument=1)
