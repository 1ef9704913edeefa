import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypergraph_ssl as hs
from hypergraph_ssl.io.formats import integers
from tests.helpers import read_edges

NUMBERS = [[1, 2, 30], [4], [2, 4]]
PEOPLE = [["Ann Lee", "Bo Chen", "Cy"], ["Di Ho"], ["Cy", "Di Ho"]]


@pytest.fixture
def read(tmp_path):
    def read(text, name="edges.txt", **options):
        (tmp_path / name).write_bytes(text.encode())
        hypergraph = hs.read(tmp_path / name, **options)
        return [hypergraph.members(edge).tolist() for edge in hypergraph.edges]

    return read


@pytest.mark.parametrize("edges", [NUMBERS, PEOPLE])
@pytest.mark.parametrize("name", ["edges.txt", "edges.csv"])
@pytest.mark.parametrize("separator", [",", ", ", ";", " ; ", "\t", "|"])
def test_files_as_people_save_them(read, edges, name, separator):
    def text(cell=str, end="\n"):
        return "".join(separator.join(map(cell, edge)) + end for edge in edges)

    for saved in [
        text(),
        text().rstrip(),
        "\ufeff" + text(end="\r\n"),
        text(end="\r"),
        text(end=" \n\n"),
        text(end=separator * 2 + "\n") + separator * 2,
        text('"{}"'.format),
        f"sep={separator.strip(' ')}\n" + text(),
        "# made today, by hand; really\n%\n" + text(),
        f"Node 1{separator}Node 2{separator}Node 3\n" + text(),
        "My groups\n\nmembers\n" + text(),
    ]:
        assert read(saved, name) == edges, saved


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("1 2  30\n 4\n2 \t4\n", NUMBERS),
        ("[1, 2, 30]\n[4]\n[2, 4]\n", NUMBERS),
        ("{'a b', 'c'}\n('c',)\n", [["a b", "c"], ["c"]]),
        ('"Ann Lee" bo\nbo cy\n', [["Ann Lee", "bo"], ["bo", "cy"]]),
        (
            "Smith, J.; Lee, K.\nLee, K.; Ho, D.\n",
            [["Smith, J.", "Lee, K."], ["Lee, K.", "Ho, D."]],
        ),
        ('"Smith, J.",bo\nbo,cy\n', [["Smith, J.", "bo"], ["bo", "cy"]]),
        ("007,7\n7,8\n", [["007", "7"], ["7", "8"]]),
        ("NA,null\nnan,NA\n", [["NA", "null"], ["NA", "nan"]]),
        ("-1,2\n", [[-1, 2]]),
        (f"{2**63 - 1},{2**63}\n", [[2**63 - 1, 2**63]]),
        ("2,1,2\n1,2\n", [[1, 2], [1, 2]]),
        ("#ai,#ml\n#ml,#data\n", [["#ai", "#ml"], ["#ml", "#data"]]),
        ("C#,F#\n", [["C#", "F#"]]),
        ("node1,node2\nnode3,node4\n", [["node1", "node2"], ["node3", "node4"]]),
        ("source target\n1 2\n", [[1, 2]]),
        ("a b\nfrom to\nb c\n", [["a", "b"], ["from", "to"], ["b", "c"]]),
        ("Zoë Ho,a\nZoe\u0308\xa0 Ho,b\n", [["Zoë Ho", "a"], ["Zoë Ho", "b"]]),
        ("NA,1\n1,2\n2,3\n", [["NA", "1"], ["1", "2"], ["2", "3"]]),
        ("", []),
        ("\n# nothing\n", []),
    ],
)
def test_what_a_line_means(read, text, edges):
    assert read(text) == edges


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("My groups\n1,2\n2,3\n", "Line 1 .*title"),
        ("My groups\n\na,b\nb,c\n", "Line 1 .*title"),
        ("Table 1\n1 2\n2 3\n", "Line 1 .*title"),
        ("1,2\n2,3\nTotal: 2\n", "Line 3 .*note"),
        ("1E+00,2\n", "a decimal"),
        ("a b\nb c\nc d\nlee,k d\n", "Line 1 .*spaces may divide"),
        ("name,legs\nant,6\nhen,2\n", "Line 1 has 'name'.*column"),
        ("cap,stem,ring\nx,x,y\ny,z,y\n", "Line 1 has 'cap'.*column"),
        ("1 2 0.5\n2 3 4 1.5\n", "Line 1 has '0.5', a decimal"),
        ("1,2\n\n3;4\n", "Line 1 has '1,2', which looks like several"),
        ("1,2\n3 4\n5,x\n", "Line 2 has '3 4'"),
        ("a,b\nb,c\nc;d,e\n", "line 3 has ';'"),
        ('"a,b"\n"b,c"\n', "Line 1 .*several nodes"),
        ("a,b\n#c,d\n", "Line 2 .*comment"),
        ('a,b\nc,"d\ne,f\n', "Line 2 opens a quotation"),
        ('a,b\nc,"d', "Line 2 opens a quotation"),
        ("paper,author\np,ann\n", "header of a table"),
        ("Title,Authors,Year\nOn x,Ann,2020\n", "from_table"),
    ],
)
def test_an_ambiguous_file_is_refused_with_its_line(read, text, message):
    with pytest.raises(ValueError, match=f"edges.txt: .*{message}"):
        read(text)


def test_a_named_separator_ends_all_guessing(read):
    assert read("1,0.5\npaper,author\n", separator=",") == [["1", "0.5"], ["paper", "author"]]
    assert read("1 2\t3\n", separator="\t") == [["1 2", "3"]]
    assert read("a:b\n", separator=":") == [["a", "b"]]
    with pytest.raises(ValueError, match="one character"):
        read("a\n", separator="ab")


@given(st.lists(st.lists(st.integers(0, 10**18), min_size=1, max_size=4), max_size=5))
def test_integer_lines_agree_with_python(lines):
    text = "".join(" ".join(map(str, line)) + "\n" for line in lines)
    flat = [number for line in lines for number in line]
    sizes, values = integers.parse_lines(text)
    assert (sizes.tolist(), values.tolist()) == ([*map(len, lines), 0], flat)
    assert integers.format_lines(sizes[:-1], np.array(flat, np.int64), " ") == text.encode()


def test_a_real_file(shared):
    folder = shared / "data" / "dblp-coauthorship"
    assert hs.read(folder / "hyperedges.txt") == hs.Hypergraph(read_edges(folder))


MEMBERSHIPS = "".join(f"person {i // 2},club {i % 3}\n" for i in range(20))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("paper_id,author_name\np1,ann\np2,bo\n", "header of a table"),
        ("source,target,weight\n1,2,5\n2,3,7\n", "header of a table"),
        ("PT\tAU\tBA\tTI\nJ\tLee, K\t\tOn x\nJ\tHo, D\t\tOn y\n", "header of a table"),
        ("who,where\n" + MEMBERSHIPS, "'who'.*column"),
        ("0,1,2\na,b,c\nb,c,\n", "'0'.*column"),
        (",0,1\n0,5,6\n1,6,7\n", "header of a table"),
        ('"","V1","V2"\n"1","a","b"\n"2","b","c"\n', "'V1'.*column"),
        ("who,faculty,club\nann,,chess\nbo,law,chess\ncy,,go\n", "'who'.*column"),
        ('"V1","V2"\n"a","b"\n"b","c"\n', "'V1'.*column"),
        ("a,b,c\nb,NA,NA\nc,a,NA\n", "Line 2 has 'NA'.*pad"),
        ("p1: a, b\np2: b, c\n", "'p1: a'.*hyperedge's name"),
        ("My groups\na,b\nb,c\n", "Line 1 .*title"),
        ("My groups\n\nann bo\nbo cy\n", "Line 1 .*title"),
        ("Groups, 2020\n\nann,bo\nbo,cy\n", "Line 1 .*title"),
    ],
)
def test_tables_and_titles_never_become_nodes(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text, "edges.csv")


@pytest.mark.parametrize(
    "text",
    ["x\na,b\nb,c\n", "a,b\nc,d\nc,e\n", "V1,V2\nV2,V3\nV3,V4\n", "0,1\n1,a\na,b\n", MEMBERSHIPS],
)
def test_hyperedges_that_resemble_them_are_kept(read, text):
    assert [set(edge) for edge in read(text)] == [set(x.split(",")) for x in text.splitlines()]


def test_a_header_is_skipped_beside_names_that_contain_it(read):
    assert read("from,to\ntom,anton\n") == [["tom", "anton"]]
    assert read("source,target\nresources,bo\n") == [["resources", "bo"]]
