import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl.io.tables.labels import read_labels, tidy_labels

H = hs.Hypergraph([["007", "7", "NA"], ["NA", "Ann Lee", "@bo"]])
EXPECTED = {"007": "art", "NA": "NA", "7": "art"}


@pytest.fixture
def read(tmp_path):
    def read(text, data=H, **options):
        (tmp_path / "known.csv").write_bytes(text.encode())
        return read_labels(tmp_path / "known.csv", data, **options).to_dict()

    return read


@pytest.mark.parametrize(
    "text",
    [
        "node,label\n007,art\nNA,NA\n7,art\n",
        "\ufeffNode ; LABEL\r\n007 ; art\r\n\r\nNA;NA\r\n7; Art \r\n",
        "label\tnotes\tnode\nart\t\t007\nNA\tx\tNA\nart\t\t7\n\t\tAnn Lee\n",
        "Known labels\nMade,today\n\nnode,label\n007,art\nNA,NA\n7,art\n007,ART\n",
        "node,label\n007,art\nNA,NA\n７,ａｒｔ.\n",
        "id,class\n007,art\nNA,NA\n7,art\n",
        ",label\n007,art\nNA,NA\n7,art\n",
        "007,art\nNA,NA\n7,art\n",
        "Ann Lee,\n007,art\nNA,NA\n7,art\n",
        "007 art\nNA NA\n7 art\n",
        "node label\n007 art\nNA NA\n7 art\n",
    ],
)
def test_label_files_as_people_save_them(read, text):
    assert read(text) == EXPECTED


def test_ids_match_by_their_text(read):
    assert read("node,label\n7,-1\n9.0,0\n", hs.Hypergraph([[7, 8, 9]])) == {7: "-1", 9: "0"}
    assert read("node,label\nann  lee,a\n'@bo,b\n") == {"Ann Lee": "a", "@bo": "b"}
    with pytest.raises(ValueError, match="unknown node '007'"):
        read("node,label\n007,a\n", hs.Hypergraph([[7, 8]]))
    with pytest.raises(ValueError, match="unknown node 'Ab'"):
        read("node,label\nAb,a\n", hs.Hypergraph([["ab", "AB"]]))


def test_one_label_a_line_needs_a_certain_order(read):
    assert read("a\nb\na\n", np.zeros((3, 2))) == {0: "a", 1: "b", 2: "a"}
    for data in H, np.zeros((4, 2)):
        with pytest.raises(ValueError, match="one column"):
            read("a\nb\na\nb\na\n", data)


def test_two_labels_for_one_node(read):
    with pytest.raises(ValueError, match="node '7' two labels, 'a' and 'b'"):
        read("node,label\n7,a\nNA,a\n7,b\n")


def test_a_missing_column_lists_the_nearest(read):
    with pytest.raises(ValueError, match="Did you mean 'lable'"):
        read("node,lable,year\n7,a,2020\n")


def test_classes_are_merged_only_as_asked():
    column = pd.Series(["a", "A", "A ", "?", None, 1.0, "1"])
    assert tidy_labels(column).tolist() == ["A", "A", "A", "?", "1", "1"]
    assert tidy_labels(column, missing=["?"], keep_case=True).tolist() == ["a", "A", "A", "1", "1"]


class ForeignArray:
    """Like a tensor, it offers nothing but numpy's array protocol."""

    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return np.array(self.values, dtype)


@pytest.mark.parametrize("form", [list, tuple, np.array, pd.Index, pd.Categorical, ForeignArray])
def test_labels_in_a_list_or_an_array_belong_to_their_positions(form):
    assert tidy_labels(form(["art", "", "Law", "art."])).to_dict() == {0: "art", 2: "Law", 3: "art"}
    assert tidy_labels(form([2, np.nan, -1]), missing="-1").to_dict() == {0: "2"}


def test_labels_in_a_mapping_keep_their_ids():
    labels = {"ann": "art", "bo": None, ("c", 1): " art", 7: ForeignArray(3)}
    assert tidy_labels(labels).to_dict() == {"ann": "art", ("c", 1): "art", 7: "3"}


@pytest.mark.parametrize(
    "labels", ["Topic", None, {"a", "b"}, np.zeros((3, 2)), pd.DataFrame({"Topic": ["a"]})]
)
def test_labels_that_are_not_one_column(labels):
    with pytest.raises(TypeError, match="must be one column"):
        tidy_labels(labels)


def test_a_first_row_about_a_node_is_no_header(read):
    assert read("7,class\nNA,other\n") == {"7": "class", "NA": "other"}


@pytest.mark.parametrize("header", ["", "label\n"])
def test_one_label_a_line_may_have_gaps_and_spaces(read, header):
    points = np.zeros((4, 2))
    assert read(header + "a\n\nb\n\n", points) == {0: "a", 2: "b"}
    found = read(header + "fine art\nfine art\nmap making\nmap making\n", points)
    assert found == {0: "fine art", 1: "fine art", 2: "map making", 3: "map making"}
    with pytest.raises(ValueError, match="could shift"):
        read("kind\na\n\nb\nb\n", points)


def test_a_node_without_a_label_does_not_join_the_columns_of_a_spaced_file(read):
    points = np.zeros((4, 2))
    assert read("0 a\n1\n2 fine art\n3 b\n", points) == {0: "a", 2: "fine art", 3: "b"}
    assert read("0\n1 a\n2\n3\n", points) == {1: "a"}
    assert read("1\n1\n0\n1 or 0\n", points) == {0: "1", 1: "1", 2: "0", 3: "1 or 0"}


def test_blank_rows_of_a_workbook_keep_their_places(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in ["label"], ["a"], [], ["b"], ["b"]:
        book.active.append(row)
    book.save(path := tmp_path / "known.xlsx")
    assert read_labels(path, np.zeros((4, 2))).to_dict() == {0: "a", 2: "b", 3: "b"}
    book.active["A1"] = "kind"
    book.save(path)
    with pytest.raises(ValueError, match="could shift"):
        read_labels(path, np.zeros((4, 2)))
