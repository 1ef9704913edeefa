import json

import pandas as pd
import pytest
from hypothesis import given

import hypergraph_ssl as hs
from tests.io.directed import REACTIONS, dihypergraphs, sides
from tests.io.formats.test_formats import TABLES, through

PAIR = hs.DiHypergraph({"r": (["a"], ["b"])})


def load(path, text):
    path.write_text(text)
    return hs.read(path)


@pytest.mark.parametrize("name", TABLES)
def test_everything_comes_back(tmp_path, name):
    for hypergraph in REACTIONS, hs.DiHypergraph(), hs.DiHypergraph([([0, 1], [1])]):
        assert through(hypergraph, tmp_path / name) == hypergraph


@pytest.mark.parametrize("name", ["h.json", "h.csv", "h.parquet"])
@given(dihypergraphs())
def test_random_ones_come_back(tmp_path_factory, name, hypergraph):
    assert through(hypergraph, tmp_path_factory.getbasetemp() / name) == hypergraph


@pytest.mark.parametrize("name", ["h.txt", "h.hgr", "h.mtx"])
def test_directions_are_not_dropped_without_consent(tmp_path, name):
    hypergraph = hs.DiHypergraph([([0, 1], [1, 2]), ([2], [0])])
    with pytest.raises(ValueError, match=r"hypergraph's directions\. .*lossy=True"):
        hs.write(hypergraph, tmp_path / name)
    assert through(hypergraph, tmp_path / name, lossy=True) == hs.Hypergraph([[0, 1, 2], [0, 2]])


@pytest.mark.parametrize("name", TABLES)
def test_an_attribute_called_direction_makes_nothing_directed(tmp_path, name):
    pairs = [("r", "a"), ("r", "b")]
    plain = hs.Hypergraph.from_pairs(pairs, incidence_attributes={"direction": ["tail", "head"]})
    assert through(plain, tmp_path / name) == plain


def test_e_coli_is_read_as_xgi_reads_it(shared):
    path = shared / "formats/hif/e-coli.json"
    ours, theirs = hs.read(path), pytest.importorskip("xgi").read_hif(path)
    assert sides(ours) == theirs.edges.dimembers(dtype=dict)
    assert ours.node_attributes["name"].to_dict() == theirs.nodes.attrs("name").asdict()
    assert (ours, ours.metadata) == (hs.from_xgi(theirs), hs.from_xgi(theirs).metadata)


@given(dihypergraphs(incidence_weights=False))
def test_xgi_reads_what_we_write_and_we_what_it_writes(tmp_path_factory, hypergraph):
    xgi, path = pytest.importorskip("xgi"), tmp_path_factory.getbasetemp() / "xgi.json"
    hs.write(hypergraph, path)
    theirs = xgi.read_hif(path)
    assert theirs.edges.dimembers(dtype=dict) == sides(hypergraph)
    xgi.write_hif(theirs, path)
    assert hs.read(path) == hypergraph


def test_what_makes_a_hif_file_directed(tmp_path, caplog):
    tail, head = {"edge": "r", "node": "a"}, {"edge": "r", "node": "b", "direction": "head"}

    def read(*incidences, **fields):
        return load(tmp_path / "h.json", json.dumps({"incidences": incidences} | fields))

    assert read(tail | {"direction": "tail"}, head, head) == PAIR
    assert isinstance(read(head, **{"network-type": "undirected"}), hs.Hypergraph)
    assert not caplog.text
    partly = read(head, tail, **{"network-type": "directed"})
    assert partly.incidence_attributes["direction"].fillna("").tolist() == ["head", ""]
    assert "incidences[1] has no direction" in caplog.text


def test_what_makes_a_table_directed(tmp_path, caplog):
    path = tmp_path / "h.csv"
    assert load(path, "Edge;Node;Direction\nr;a;TAIL\n\nr;b; Head\n") == PAIR
    winds = load(path, "edge,node,direction\nr,a,north\n")
    assert hs.to_pandas(winds)["direction"].tolist() == ["north"]
    assert not caplog.text
    partly = load(path, "edge,node,direction\nr,a,tail\nr,b,haed\n")
    assert partly.incidence_attributes["direction"].tolist() == ["tail", "haed"]
    assert "Row 1 has 'haed'" in caplog.text


def test_from_pandas_takes_any_column_of_sides():
    table = pd.DataFrame({"edge": "r", "node": ["a", "b"], "side": ["tail", "head"]})
    assert hs.to_pandas(PAIR).values.tolist() == table.values.tolist()
    assert hs.from_pandas(table, direction="side") == PAIR
    with pytest.raises(ValueError, match="Row 0 has 'out' in 'side', not 'tail' or 'head'"):
        hs.from_pandas(table.replace("tail", "out"), direction="side")


# Release 0.1.0 wrote these of one directed hypergraph.
OLD_HIF = """{"network-type":"directed","metadata":{},"nodes":[{"node":"a"},{"node":"b"}],
"edges":[{"edge":"r"}],"incidences":[
{"edge":"r","node":"a","weight":2.0,"attrs":{"weight":2.0,"role":"x"},"direction":"tail"},
{"edge":"r","node":"b","weight":1.0,"attrs":{"weight":1.0},"direction":"head"},
{"edge":"r","node":"a","weight":5.0,"attrs":{"role":"y"},"direction":"head"}]}"""
OLD_CSV = """edge,node,weight,role,hif_repeats,direction
r,a,2.0,x,"{'weight': 5.0, 'attrs': {'role': 'y'}, 'direction': 'head'}",tail
r,b,1.0,,,head
"""


def test_the_first_releases_files_open_whole(tmp_path):
    expected = hs.DiHypergraph.from_triples(
        [("r", "a", "tail"), ("r", "a", "head"), ("r", "b", "head")],
        incidence_weights=[2, 5, 1],
        incidence_attributes={"role": ["x", "y", None]},
    )
    assert load(tmp_path / "h.json", OLD_HIF) == load(tmp_path / "h.csv", OLD_CSV) == expected
    pytest.importorskip("pyarrow")
    repeats = [[{"weight": 5.0, "attrs": {"role": "y"}, "direction": "head"}], None]
    pd.read_csv(tmp_path / "h.csv").assign(hif_repeats=repeats).to_parquet(tmp_path / "h.parquet")
    assert hs.read(tmp_path / "h.parquet") == expected
