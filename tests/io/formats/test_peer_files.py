"""Files that networkx, xgi, numpy, pandas and scipy write, made here by those libraries."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

import hypergraph_ssl as hs

NAMES = [[0, 1, 2, 3], ["ann", "bo", "cy", "di"], ["Ho_A.", "Li_B.", "Ng_C.", "Oz_D."]]
MATRIX = np.array([[1, 0, 1], [1, 1, 0], [0, 1, 1], [0, 0, 1], [0, 0, 0]])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.txt"


def weighted_path(names, weights):
    """A path with these weights, for networkx and for us."""
    graph = nx.path_graph(names)
    pairs = list(graph.edges)
    nx.set_edge_attributes(graph, dict(zip(pairs, weights, strict=True)), "weight")
    return graph, hs.Hypergraph(pairs, weights)


@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize("delimiter", [" ", ",", ", ", "\t", ";", "|", ":", "::"])
@pytest.mark.parametrize("weights", [[3, 1, 7], [0.5, 0, 1e-9], np.array([0.5, 1, 2])])
def test_networkx_dicts_give_weights_and_attributes(path, names, delimiter, weights):
    graph, expected = weighted_path(names, weights)
    nx.write_edgelist(nx.path_graph(names), path, delimiter=delimiter)
    assert hs.read(path) == expected.reweight(1)
    notes = ["a, b; {c}", "it's", [1, 2]]
    nx.set_edge_attributes(graph, dict(zip(graph.edges, notes, strict=True)), "note")
    nx.write_edgelist(graph, path, delimiter=delimiter)
    expected = expected.with_attributes(edges={"note": notes})
    assert hs.read(path) == expected == hs.read(path, separator=delimiter[0])
    assert hs.read(path, "weighted_edgelist") == expected


@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize("delimiter", [" ", ",", ", ", "\t", ";", "|"])
def test_networkx_weights_in_a_third_column(path, names, delimiter):
    graph, expected = weighted_path(names, [0.5, 1, 1e-9])
    nx.write_edgelist(graph, path, delimiter=delimiter, data=False)
    assert hs.read(path) == expected.reweight(1)
    nx.write_weighted_edgelist(graph, path, delimiter=delimiter)
    assert hs.read(path) == expected
    del graph.edges[names[1], names[2]]["weight"]
    nx.write_edgelist(graph, path, delimiter=delimiter, data=["weight"])
    assert hs.read(path) == expected


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize("graph", [nx.karate_club_graph(), nx.les_miserables_graph()])
def test_whole_weights_could_be_nodes(path, graph, delimiter):
    nx.write_weighted_edgelist(graph, path, delimiter=delimiter)
    with pytest.raises(ValueError, match="'weighted_edgelist'"):
        hs.read(path)
    weights = [weight for _, _, weight in graph.edges(data="weight")]
    assert hs.read(path, "weighted_edgelist") == hs.Hypergraph(graph.edges, weights)


def test_a_few_small_weights_among_many_nodes(path):
    graph = nx.path_graph(range(100, 200))
    nx.set_edge_attributes(graph, {edge: 1 + edge[0] % 5 for edge in graph.edges}, "weight")
    nx.write_weighted_edgelist(graph, path)
    with pytest.raises(ValueError, match=r"third column.*'weighted_edgelist'"):
        hs.read(path)


@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize("weights", [[3, 1, 7], [0.5, 1.5, 2.5]])
def test_several_attributes_never_become_nodes(path, names, weights):
    graph, _ = weighted_path(names, weights)
    nx.set_edge_attributes(graph, "red", "colour")
    nx.write_edgelist(graph, path, data=["weight", "colour"])
    with pytest.raises(ValueError, match=r"a decimal|only numbers"):
        hs.read(path)


@pytest.mark.parametrize("data", [True, False])
def test_tuples_as_nodes(path, data):
    nx.write_edgelist(nx.grid_2d_graph(2, 2), path, data=data, delimiter="\t")
    assert set(hs.read(path).nodes) == {"(0, 0)", "(0, 1)", "(1, 0)", "(1, 1)"}
    nx.write_edgelist(nx.grid_2d_graph(2, 2), path, data=data)
    with pytest.raises(ValueError, match="Line 1"):
        hs.read(path)


@pytest.mark.parametrize(
    ("text", "format", "message"),
    [
        ("a b {}\nb c {'weight': open('x')}\n", None, "Line 2 .*no dict of plain values"),
        ("a b {}\nb c d {}\n", None, "Line 2 has 3 cells"),
        ("a b {}\n{}\n", None, "Line 2 has 1 cells"),
        ("a b {'weight': -1}\n", None, "not negative"),
        ("a b -0.5\nb c 1.5\n", None, "not negative"),
        ("a-b\nb-c\n", None, "several nodes"),
        ("a b 1\nb c x\n", "weighted_edgelist", "Line 2 has 'x' where a number"),
        ("a b c 1\n", "weighted_edgelist", "Line 1 has 4 cells"),
        ("a 0\nb\n", "bipartite_edgelist", "Line 2 has 1 cells"),
        ("1,0,1\n1,0,1\n1,,0\n", "incidence_matrix", "Line 3 has 2 cells"),
        ("1,0,1\n1,x,1\n", "incidence_matrix", "Line 2 has 'x' where a number"),
    ],
)
def test_faulty_lines_are_named(path, text, format, message):
    path.write_text(text)
    with pytest.raises(ValueError, match=message):
        hs.read(path, format)


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize(
    "edges",
    [
        {0: [0, 1, 2], 1: [2, 3], 2: [3, 4, 0]},
        {0: ["a", "b", "c"], 1: ["c", "d"]},
        {"p": [1, 2, 3], "q": [3, 4]},
        {"p": ["a", "b", "c"], "q": ["c", "d"]},
    ],
)
def test_the_files_of_xgi(path, edges, delimiter):
    xgi = pytest.importorskip("xgi")
    theirs = xgi.Hypergraph(edges)
    xgi.write_edgelist(theirs, path, delimiter=delimiter)
    assert hs.read(path) == hs.Hypergraph(list(edges.values()))

    xgi.write_bipartite_edgelist(theirs, path, delimiter=delimiter)
    with pytest.raises(ValueError, match="'bipartite_edgelist'"):
        hs.read(path)
    assert hs.read(path, "bipartite_edgelist") == hs.Hypergraph(edges)

    xgi.write_incidence_matrix(theirs, path, delimiter=delimiter)
    with pytest.raises(ValueError, match="'incidence_matrix'"):
        hs.read(path)
    found = hs.read(path, "incidence_matrix")
    assert found.relabel(list(theirs.nodes), list(theirs.edges)) == hs.Hypergraph(edges)


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize("fmt", ["%.18e", "%g", "%.1f"])
@pytest.mark.parametrize("matrix", [MATRIX, MATRIX.T, MATRIX[:, :2], MATRIX * [4, 2.5, 3]])
def test_a_matrix_saved_by_numpy(path, matrix, fmt, delimiter):
    np.savetxt(path, matrix, fmt, delimiter, header="nodes by hyperedges")
    with pytest.raises(ValueError, match="'incidence_matrix'"):
        hs.read(path)
    assert np.array_equal(hs.read(path, "incidence_matrix").incidence().toarray(), matrix)


@pytest.mark.parametrize("dtype", [int, float, bool])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("named", [True, False])
def test_a_matrix_saved_by_pandas(tmp_path, dtype, header, index, named):
    nodes, edges = (list("abcde"), list("pqr")) if named else (None, None)
    path = tmp_path / "matrix.csv"
    pd.DataFrame(MATRIX.astype(dtype), nodes, edges).to_csv(path, header=header, index=index)
    with pytest.raises(ValueError, match="'incidence_matrix'"):
        hs.read(path)
    if not named and header != index:
        with pytest.raises(ValueError, match="may be ids or weights"):
            hs.read(path, "incidence_matrix")
        return
    expected = hs.Hypergraph.from_incidence(
        MATRIX, nodes=nodes if index else None, edges=edges if header else None
    )
    assert hs.read(path, "incidence_matrix") == expected


@pytest.mark.parametrize(
    "authors",
    [
        [["Smith, J.", "Lee, K."], ["Lee, K.", "Ho, J."]],
        [["Smith, J. A."], ["Lee, K.-H.", "Smith, J. A."]],
        [["Smith, É.", "Ann Lee", "Bo Chen"], ["Ann Lee", "Ho, D.E."]],
        [["Smith, J", "Lee, KH"], ["Lee, KH"]],
    ],
)
def test_commas_inside_names(path, authors):
    path.write_text("".join(", ".join(line) + "\n" for line in authors), "utf-8")
    with pytest.raises(ValueError, match=r"Line 1 .*cut from its name.*quote"):
        hs.read(path)
    path.write_text("".join('"' + '", "'.join(line) + '"\n' for line in authors), "utf-8")
    assert hs.read(path) == hs.Hypergraph(authors)


@pytest.mark.parametrize(
    "edges",
    [
        [["J. Smith", "K. Lee"], ["Smith J.", "K. Lee"]],
        [["A", "B", "C", "D"], ["B", "C"]],
        [["python", "language", "3.9"], ["ruby", "language"], ["go", "language"]],
        [[2, 1, 2], [3, 4, 5]],
    ],
)
def test_lines_that_only_resemble_these_are_hyperedges(path, edges):
    path.write_text("".join(",".join(map(str, edge)) + "\n" for edge in edges))
    assert hs.read(path) == hs.Hypergraph(edges)


@pytest.mark.parametrize("seed", range(5))
def test_plain_graphs_and_uniform_hypergraphs_raise_no_doubt(path, seed):
    for graph in nx.gnm_random_graph(30, 60, seed), nx.barabasi_albert_graph(30, 2, seed):
        graph.add_edge(0, 0)
        nx.write_edgelist(graph, path, data=False)
        assert hs.read(path) == hs.Hypergraph(graph.edges)
    edges = list(hs.analysis.random_hypergraph(30, 60, 3, seed).to_dict().values())
    np.savetxt(path, edges, "%d")
    assert hs.read(path) == hs.Hypergraph(edges)


@pytest.mark.parametrize("name", ["h.txt", "h.csv", "h.tsv"])
@pytest.mark.parametrize(
    "text",
    [
        "0,1\n0,1\n0,1\n",
        "1,0\n2,0\n3,0\n3,1\n4,1\n",
        "".join(f"{i},{i + 1},99\n" for i in range(20)),
        f"0,{2**70}\n1,{2**70}\n2,{2**71}\n3,{2**71}\n",
    ],
)
def test_our_own_lists_of_integers_open_whatever_they_resemble(tmp_path, name, text):
    (tmp_path / name).write_text(text.replace(",", "\t") if name == "h.tsv" else text)
    edges = [list(map(int, line.split(","))) for line in text.split()]
    assert hs.read(tmp_path / name) == hs.Hypergraph(edges)


@given(st.data(), st.integers(1, 4), st.sampled_from(["h.txt", "h.tsv"]))
def test_uniform_hypergraphs_of_small_integers_come_back(tmp_path_factory, data, size, name):
    edge = st.lists(st.integers(0, 4), min_size=size, max_size=size, unique=True)
    edges = data.draw(st.lists(edge, min_size=1, max_size=8))
    nodes = data.draw(st.permutations(sorted(set().union(*edges))))
    path = tmp_path_factory.mktemp("written") / name
    hs.write(hs.Hypergraph(edges, nodes=nodes), path)
    assert hs.read(path) == hs.Hypergraph(edges)


def test_nodes_that_look_like_dicts_or_weights_come_back(path):
    for edges in [["a", "b", "{}"]], [["a", "b", "0.5"], ["b", "c", "1.5"]]:
        hs.write(hs.Hypergraph(edges), path)
        assert hs.read(path) == hs.Hypergraph(edges)


@pytest.mark.parametrize("layout", [np.array, sp.coo_array])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint32, np.uint64, int, np.float32, complex])
@pytest.mark.parametrize("symmetry", ["general", "symmetric", "hermitian"])
def test_every_matrix_market_field_and_symmetry(tmp_path, layout, dtype, symmetry):
    matrix = MATRIX * 3 if symmetry == "general" else np.array([[1, 2, 0], [2, 0, 4], [0, 4, 5]])
    scipy.io.mmwrite(tmp_path / "m.mtx", layout(matrix.astype(dtype)), symmetry=symmetry)
    assert np.array_equal(hs.read(tmp_path / "m.mtx").incidence().toarray(), matrix)


@pytest.mark.parametrize("layout", [np.array, sp.coo_array])
@pytest.mark.parametrize(
    ("matrix", "message"), [([[0, 1], [-1, 0]], "skew-symmetric"), ([[1, 1j], [-1j, 1]], "complex")]
)
def test_matrix_market_values_that_are_no_weights(tmp_path, layout, matrix, message):
    scipy.io.mmwrite(tmp_path / "m.mtx", layout(np.array(matrix)))
    with pytest.raises(ValueError, match=f"{message}.*absolute values"):
        hs.read(tmp_path / "m.mtx")


def test_a_matrix_market_cell_listed_twice_adds_up(tmp_path):
    scipy.io.mmwrite(tmp_path / "m.mtx", sp.coo_array(([1, 1, 3], ([0, 0, 1], [2, 2, 0]))))
    assert hs.read(tmp_path / "m.mtx").incidence().toarray().tolist() == [[0, 0, 2], [3, 0, 0]]
