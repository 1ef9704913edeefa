import csv

import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from tests.helpers import random_hypergraph
from tests.io.formats.test_formats import rich, through

CLEAN = hs.Hypergraph({"p": ["ann", "007"], "q": ["007"]}, weights=[0.5, 2])


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "table.csv").write_bytes(text.encode())
        return hs.read(tmp_path / "table.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "edge,node,edge_weight\np,ann,0.5\np,007,0.5\nq,007,2\n",
        "\ufeffEdge Weight;Node ID;Hyperedge\r\n0,5;ann;p\r\n;;\r\n2;007;q\r\n;007;p\r\n",
        "Who wrote what\n\n EDGE , Node ,edge_weight\n p , ann , .5\np,007,\nq,007,2e0\n",
        'edge\tnode\tedge_weight\n"p"\tann\t0.5\np\tann\t0.5\np\t007\t0.50\nq\t007\t2.0',
        ",edge,node,edge_weight\n0,p,ann,0.5\n1,p,007,0.5\n2,q,007,2\n",
    ],
)
def test_tables_as_people_save_them(read, text):
    assert read(text) == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("edge,node,edge_weight\np,a,1\np,b,2\n", "hyperedge 'p' both 1.0 and 2.0"),
        ("edge,node,role\np,a,x\np,a,y\n", "node 'a' in hyperedge 'p' both 'x' and 'y'"),
        ("edge,node,weight\np,a,-1\n", "node 'a' in hyperedge 'p' has -1"),
        ("edge;node;weight\np;a;1,234\n", "'1,234'"),
        ("edge,node,weight\np,a,heavy\n", "'heavy'"),
        ("edge,node,edge.x\n,a,1\n", "row without the hyperedge"),
        ("edge,node\n1,2\n1,,3\n", "Line 3"),
        ("edge,node,Node\np,a,b\n", "mean the same"),
    ],
)
def test_a_bad_table_is_refused(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_header_alone_is_an_empty_hypergraph(read):
    assert read("edge,node,role\n") == hs.Hypergraph()


def test_the_written_table_is_plain_and_runs_no_formula(tmp_path):
    hypergraph = hs.Hypergraph({-1: ["=1+1", "'=x"]}, nodes=["=1+1", "'=x", "@ann"])
    assert through(hypergraph, tmp_path / "h.csv") == hypergraph
    rows = list(csv.reader((tmp_path / "h.csv").read_text().splitlines()))
    assert rows == [["edge", "node"], ["-1", "'=1+1"], ["-1", "''=x"], ["", "'@ann"]]


@pytest.mark.parametrize("values", [["1", "2"], [[1], [2]], ["a", 1]])
def test_csv_says_when_a_type_would_change(tmp_path, values):
    with pytest.raises(ValueError, match="types of values in the node attribute 'a'"):
        hs.write(hs.Hypergraph([[0, 1]], node_attributes={"a": values}), tmp_path / "h.csv")


def test_a_workbook_is_read(tmp_path):
    pytest.importorskip("openpyxl")
    hs.to_pandas(CLEAN).to_excel(tmp_path / "h.xlsx")
    assert hs.read(tmp_path / "h.xlsx") == CLEAN


def test_parquet_keeps_types(tmp_path):
    days = pd.to_datetime(["2020-01-01", None]).tolist()
    attributes = {"text": ["1", "2"], "tags": [["a"], []], "day": days}
    hypergraph = hs.Hypergraph([["1", "2"], ["1"]], node_attributes=attributes)
    assert through(hypergraph, tmp_path / "h.parquet") == hypergraph


@pytest.mark.parametrize(
    "hypergraph",
    [
        rich(),
        hs.Hypergraph(),
        hs.Hypergraph([[], [2, "2", (0, 1)]]),
        hs.Hypergraph([[2**62 + 1], []], nodes=[2**62 + 1, 2**62]),
        *(random_hypergraph(seed)[0] for seed in range(3)),
    ],
)
def test_data_frames_hold_everything(hypergraph):
    table = hs.to_pandas(hypergraph)
    assert hs.from_pandas(table) == hypergraph
    assert hs.from_pandas(table.sample(frac=1, random_state=0)) == hypergraph


def test_a_users_own_data_frame():
    table = pd.DataFrame({"Paper": [1, 1, np.nan], "author": ["a", "b", "c"]}, index=[5, 5, 5])
    expected = hs.Hypergraph({1: ["a", "b"]}, nodes=["a", "b", "c"])
    assert hs.from_pandas(table, "paper", "author") == expected
    with pytest.raises(ValueError, match="no column 'edge'"):
        hs.from_pandas(table)
    with pytest.raises(ValueError, match="a column each"):
        hs.from_pandas(table, "author", "author")
