"""Directed and foreign graphs, passed to readers and liftings that have no use for directions."""

import networkx as nx
import pytest

import hypergraph_ssl as hs


@pytest.fixture
def labels(tmp_path):
    (path := tmp_path / "known.csv").write_text("node,label\n1,x\n3,y\n")
    return path


@pytest.mark.parametrize("data", [hs.DiHypergraph([([1], [2, 3])]), nx.DiGraph([(1, 2), (1, 3)])])
def test_labels_are_read_by_the_ids_of_directed_data(labels, data):
    assert hs.read_labels(labels, data).to_dict() == {1: "x", 3: "y"}


def test_labels_without_ids_follow_the_order_of_the_nodes(tmp_path):
    (path := tmp_path / "known.csv").write_text("label\nx\ny\n")
    data = hs.DiHypergraph([(["a"], ["b"])], nodes=["b", "a"])
    assert hs.read_labels(path, data).to_dict() == {"b": "x", "a": "y"}


def test_the_nodes_of_another_librarys_hypergraph_are_not_taken_for_row_numbers(labels):
    xgi = pytest.importorskip("xgi")
    with pytest.raises(TypeError, match="from_xgi"):
        hs.read_labels(labels, xgi.Hypergraph([[1, 3], [5, 7]]))


@pytest.mark.parametrize("lifting", [hs.from_cliques, hs.from_neighborhoods])
def test_a_lifting_tells_that_it_ignores_directions(lifting, caplog):
    caplog.set_level("INFO")
    expected = lifting(nx.path_graph(3))
    assert caplog.text == ""
    assert lifting(nx.path_graph(3, nx.DiGraph)) == expected
    assert "Ignoring the directions" in caplog.text
