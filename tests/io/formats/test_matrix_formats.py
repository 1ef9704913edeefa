"""hMETIS, Matrix Market and Benson's layouts: the formats that number their nodes."""

import gzip

import numpy as np
import pytest
import scipy.io

import hypergraph_ssl as hs
from tests.io.formats.test_formats import through

MEMBERS = [[1, 2], [1, 5, 6, 7], [4, 5, 6], [2, 3, 4]]
BANNER = "%%MatrixMarket matrix "


def save(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize(
    ("name", "weights", "node_weights"),
    [
        ("unweighted", None, None),
        ("weighted_hyperedges", [2, 3, 8, 7], None),
        ("weighted_hypernodes", None, [5, 1, 8, 7, 3, 9, 3]),
        ("weighted_hyperedges_and_hypernodes", [2, 3, 8, 7], [5, 1, 8, 7, 3, 9, 3]),
    ],
)
def test_hmetis_weight_codes(shared, tmp_path, name, weights, node_weights):
    path = shared / "formats" / "hmetis" / f"{name}_hypergraph.hgr"
    expected = hs.Hypergraph(MEMBERS, weights, node_weights=node_weights)
    assert hs.read(path) == expected == through(expected, tmp_path / "h.hgr")
    assert (tmp_path / "h.hgr").read_text().split("\n")[0] == path.read_text().split("\n")[1]


def test_a_real_circuit(shared):
    path = shared / "formats" / "hmetis" / "ISPD98_ibm01.hgr"
    lines = [list(map(int, line.split())) for line in path.read_text().splitlines()]
    assert hs.read(path) == hs.Hypergraph(lines[1:], nodes=range(1, lines[0][1] + 1))


def test_hmetis_is_written_plainly(tmp_path):
    hypergraph = hs.Hypergraph([[0, 1], [1]], [3, 0], nodes=[2, 0, 1], node_weights=[7, 8, 9])
    assert through(hypergraph, tmp_path / "h.hgr") == hypergraph
    lines = (tmp_path / "h.hgr").read_text().splitlines()
    assert [line for line in lines if line[0] != "%"] == ["2 3 11", "3 1 2", "0 2", "8", "9", "7"]


def test_scipy_reads_our_matrix_and_we_read_its(tmp_path):
    matrix = np.array([[0.1 + 0.2, 1, 0], [1, 0, 0], [0, 0, 0]])  # square and symmetric
    hypergraph = hs.Hypergraph.from_incidence(matrix)
    hs.write(hypergraph, tmp_path / "ours.mtx")
    assert np.array_equal(scipy.io.mmread(tmp_path / "ours.mtx").toarray(), matrix)
    for stored in matrix, hypergraph.incidence():
        scipy.io.mmwrite(tmp_path / "theirs.mtx", stored)
        assert hs.read(tmp_path / "theirs.mtx") == hypergraph


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("h.hgr", "", "first line"),
        ("h.hgr", "1 999999999999\n1\n", "999,999,999,999 nodes"),
        ("h.hgr", "999999999999 2\n1\n", "promises 999,999,999,999 hyperedges"),
        ("h.hgr", "1 2 7\n1\n", "weight code 7"),
        ("h.hgr", "% note\n2 2\n1\n\n1 3\n", "Line 5 has the node 3"),
        ("h.hgr", "1 2\n0 1\n", "Line 2 has the node 0"),
        ("h.hgr", "1 2 1\n0.5 1\n", "Line 2 has '0.5'"),
        ("h.hgr", "1 2 10\n1\n1\n1 2\n", "Line 4 should hold one"),
        ("h.mtx", "1 1 1\n", "Matrix Market"),
        (
            "h.mtx",
            BANNER + "coordinate pattern general\n9999999999 1 1\n1 1\n",
            "9,999,999,999 rows",
        ),
        ("h.mtx", BANNER + "coordinate real general\n1 1 9999999999\n", "9,999,999,999 entries"),
        ("h.mtx", BANNER + "array real general\n99999 99999\n1\n", "entries"),
        ("h.mtx", BANNER + "coordinate pattern general\n2 2 1\n3 1\n", "Line 3"),
        ("h.mtx", BANNER + "coordinate real general\n1 1 1\n1 1 -2\n", "not negative"),
        ("h.mtx", BANNER + "coordinate real general\n1 1 1\n1 1 2,5\n", "Line 3"),
        ("h.mtx", BANNER + "coordinate complex general\n1 1 1\n1 1 1 1\n", "complex"),
    ],
)
def test_malformed_files_and_absurd_headers(tmp_path, name, text, message):
    with pytest.raises(ValueError, match=message):
        hs.read(save(tmp_path, {name: text}) / name)


def test_bensons_labelled_layout(tmp_path):
    files = {"hyperedges-x.txt": "1,2\n2,3\n", "node-labels-x.txt": "2\n1\n1\n2\n"}
    save(tmp_path, files | {"label-names-x.txt": "red\nblue\n"})
    labels = {"label": ["blue", "red", "red", "blue"]}
    expected = hs.Hypergraph([[1, 2], [2, 3]], nodes=[1, 2, 3, 4], node_attributes=labels)
    assert hs.read(tmp_path) == expected == hs.read(tmp_path / "hyperedges-x.txt", "benson")
    save(tmp_path, {"node-labels-x.txt": "2,1\n1\n1\n"})
    assert hs.read(tmp_path).node_attributes["label"][1] == ["blue", "red"]
    with pytest.raises(ValueError, match="Hyperedge 1 has the node 3"):
        hs.read(save(tmp_path, {"node-labels-x.txt": "1\n1\n"}))


def test_bensons_layout_with_labelled_hyperedges(tmp_path):
    save(tmp_path, {"hyperedges.txt": "1\t2\n2\t3\n3\n", "hyperedge-labels.txt": "2\n1\n2\n"})
    expected = hs.Hypergraph([[1, 2], [2, 3], [3]], edge_attributes={"label": [2, 1, 2]})
    assert hs.read(tmp_path) == expected == hs.read(tmp_path / "hyperedges.txt", "benson")

    def labels(files):
        return hs.read(save(tmp_path, files)).edge_attributes["label"].tolist()

    assert labels({"hyperedge-label-identities.txt": "greek\r\nthai\r\n"})[:2] == ["thai", "greek"]
    assert labels({"hyperedge-labels.txt": "1\n67279\n2\n"}) == ["greek", "67279", "thai"]
    assert labels({"hyperedges.txt": "1 2\n\n3\n"}) == ["greek", "thai"]
    assert labels({"hyperedge-labels.txt": "2\n1\n"}) == ["thai", "greek"]
    with pytest.raises(ValueError, match="no line for the label 0"):
        labels({"hyperedge-labels.txt": "0\n1\n"})
    with pytest.raises(ValueError, match="has 4 lines for 2 hyperedges"):
        labels({"hyperedge-labels.txt": "1\n1\n1\n1\n"})


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("7 Up\nsalt\n2 eggs\n", {1: "7 Up", 2: "salt", 3: "2 eggs"}),
        ("901\n77\n5\n", {1: "901", 2: "77", 3: "5"}),
        ("3 folic acid\n1 zinc\n9 iron\n", {3: "folic acid", 1: "zinc", 9: "iron"}),
        ("node_id\tname\n1\tzinc\n3\tiron\n", {1: "zinc", 3: "iron"}),
    ],
)
def test_node_labels_beside_labelled_hyperedges_are_names(tmp_path, text, names):
    save(tmp_path, {"hyperedges.txt": "1 3\n", "node-labels.txt": text})
    assert hs.read(tmp_path).node_attributes["name"].to_dict() == names


def test_nodes_and_hyperedges_may_both_have_labels(tmp_path):
    save(tmp_path, {"hyperedges-x.txt": "1,2\n", "node-labels-x.txt": "4\n5\n"})
    save(tmp_path, {"hyperedge-labels-x.txt": "2\n", "hyperedge-label-names-x.txt": "a\nb\n"})
    labels = {"node_attributes": {"label": [4, 5]}, "edge_attributes": {"label": ["b"]}}
    assert hs.read(tmp_path) == hs.Hypergraph([[1, 2]], nodes=[1, 2], **labels)


def test_bensons_temporal_layout(tmp_path):
    save(tmp_path, {"x-nverts.txt": "2\n1\n", "x-times.txt": "10\n15\n"})
    with pytest.raises(ValueError, match=r"x-simplices\.txt is missing"):
        hs.read(tmp_path)
    (tmp_path / "x-simplices.txt.gz").write_bytes(gzip.compress(b"1\n5\n5\n"))
    expected = hs.Hypergraph([[1, 5], [5]], edge_attributes={"time": [10, 15]})
    assert hs.read(tmp_path) == expected == hs.read(tmp_path / "x-nverts.txt")
    save(tmp_path, {"x-node-labels.txt": "1 Ann Lee\n2 Bo\n5 Cy\n"})
    assert hs.read(tmp_path).node_attributes["name"].to_dict() == {1: "Ann Lee", 2: "Bo", 5: "Cy"}
    with pytest.raises(ValueError, match="add up to 999,999,999,999"):
        hs.read(save(tmp_path, {"x-nverts.txt": "999999999999\n"}))


def test_bensons_published_folders(shared):
    folder = shared / "formats" / "benson"
    senate = hs.read(folder / "senate-committees")
    assert senate.members(0).tolist() == list(range(1, 19))
    assert senate.node_attributes.loc[1].to_dict() == {"label": "Democrat", "name": "Patrick Leahy"}
    assert hs.read(folder / "contact-high-school-classes").n_nodes == 327
    enron = hs.read(folder / "email-Enron-full")
    sizes = np.loadtxt(folder / "email-Enron-full" / "email-Enron-full-nverts.txt")
    assert np.array_equal(enron.sizes(), sizes)
    assert enron.members(0).tolist() == [1, 4]
    assert enron.edge_attributes["time"][0] == 63083183340000
