"""One odd cell never changes how the other cells of a table are read."""

import pandas as pd
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl.io.tables.citations import read_citations
from hypergraph_ssl.io.tables.number_columns import as_numbers
from hypergraph_ssl.io.tables.points import read_point_table

ODD = [
    "Di Oz, Ed Ng;",
    "Di Oz; Ed Ng",
    "Di Oz|Ed Ng",
    "Di Oz\nEd Ng",
    "Di Oz,\r\nEd Ng",
    "Di Oz, Ed Ng, Flo Wu",
    "Di Oz and Ed Ng",
    "Oz, Di; Ng, Ed",
    "Washington, D.C.",
    "France, Paris",
    "John, Smith",
    "NA; Ed Ng",
    ";".join(f"Oz, D{i}" for i in range(500)),
    ["Di Oz", "Ed Ng"],
]
LISTS = [
    ("Authors", ("Ann Ho", "Bo Chen", "Cy Li"), [", ", "; ", "|", "\n", " and ", ",\n"]),
    ("Authors", ("Smith, John", "Lee, Kim", "Wu, Xi"), [", ", "; ", "\n", " and "]),
    ("Authors", ("Smith, J.", "Lee, K.", "Wu, X."), [", ", "; ", "\n", " and\n"]),
    ("Keywords", ("rivers", "salt lakes", "ice"), [", ", "; ", "|", "\n"]),
    ("Genres", ("drama", "crime", "war"), [",", ";"]),
    ("Places", ("Paris, France", "Lyon, France", "Rome, Italy"), ["; ", "|", "\n"]),
]


def values(cells, name):
    """Each row's set of values."""
    H = hs.from_table(pd.DataFrame({name: pd.Series(cells, dtype=object)}), name).dual()
    return [set(H.members(row)) for row in H.edges]


@pytest.mark.parametrize(
    ("name", "items", "between"),
    [(name, items, between) for name, items, separators in LISTS for between in separators],
)
def test_lists_are_split_as_most_cells_show(name, items, between):
    a, b, c = items
    rows = [[a, b], [b, c], [c, a]] * 7 + [[a]] * 40 + [[]] * 40
    for odd in ODD:
        found = values([*map(between.join, rows), odd], name)
        assert found[:-1] == list(map(set, rows)), odd


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Place", ["Paris, France", "Lyon, France"]),
        ("Place", ["Trinidad and Tobago", "Chad"]),
        ("rings", ["one", "none", "?", "NA"]),
        ("Authors", ["Smith, John", "Lee, Kim"]),
    ],
)
def test_single_values_stay_whole(name, cells):
    for odd in ODD:
        assert values([*cells * 15, odd], name)[:-1] == [{cell} for cell in cells * 15], odd


@pytest.mark.parametrize(
    "odd", ["Ann Ho, Di Oz;", "Ann Ho,\nDi Oz", "Ann Ho; Di Oz", "Ann Ho|Di Oz"]
)
def test_the_odd_cell_is_split_too(odd):
    assert values(["Ann Ho, Bo Chen"] * 9 + [odd], "Authors")[-1] == {"Ann Ho", "Di Oz"}


def test_commas_beside_a_stray_mark_are_cut_where_they_part_known_values():
    found = values(["ice, snow"] * 9 + ["ice, hail; Paris, France"], "Keywords")
    assert found[-1] == {"ice", "hail", "Paris, France"}


def test_single_names_do_not_outvote_the_lists_that_show_their_style():
    a, b = "van der Berg, Jan Peter", "García López, José María"
    assert values([a] * 30 + [f"{a}; {b}"] * 10, "Authors") == [{a}] * 30 + [{a, b}] * 10


def test_joined_exports_keep_their_own_separators():
    cells = ["Ann Ho, Bo Chen", "Bo Chen, Ann Ho"] * 6 + ["Li, Cy; Oz, Di"] * 8 + ["Ed Ng|Flo Wu"]
    expected = [{"Ann Ho", "Bo Chen"}] * 12 + [{"Li, Cy", "Oz, Di"}] * 8 + [{"Ed Ng", "Flo Wu"}]
    assert values(cells, "Authors") == expected


def test_one_author_called_na_does_not_link_the_rows_without_authors():
    assert values(["NA"] * 9 + ["NA; bo"], "Authors")[:9] == [set()] * 9


def test_a_split_must_be_text():
    with pytest.raises(TypeError, match="split must be text"):
        hs.from_table(pd.DataFrame({"a": ["x"]}), "a", split=[";", ","])


@pytest.fixture
def save(tmp_path):
    def save(text, name="a.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


def numbers(cells, separator="\t", decimal=None, **others):
    table = pd.DataFrame({"x": cells, **others}, dtype=object)
    table.attrs["separator"] = separator
    return as_numbers(table, list(table), decimal)[:, 0].tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.200", "1.234,5", "50"], [1200, 1234.5, 50]),
        (["1,200", "1,234.5", "50"], [1200, 1234.5, 50]),
        (["1.200", "2.000.000"], [1200, 2e6]),
        (["1,200", "0,125"], [1.2, 0.125]),
        (["1.200", "3.125"], [1.2, 3.125]),
        (["1.125", "2", "3"], [1.125, 2, 3]),
        (["1,5"] * 9 + ["1,125", "2.5"], [1.5] * 9 + [1.125, 2.5]),
        (["1.5"] * 9 + ["1.125", "2,5"], [1.5] * 9 + [1.125, 2.5]),
        (["1 200", "1'200.5", "−3", " 4 ", "1e3"], [1200, 1200.5, -3, 4, 1000]),
        ([1.125, "2,5", "3,5", 4], [1.125, 2.5, 3.5, 4]),
    ],
)
def test_numbers_are_read_as_most_cells_show(cells, expected):
    assert numbers(cells) == expected


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["1,200", "50"], ","),
        (["1,200"] * 5 + ["1,5"], ","),
        (["1.200"] * 5 + ["1,5"], ","),
        (["1.234"] * 5 + ["1.5"], ";"),
        (["1.200", "50", "990"], "\t"),
        (["1.234", "1.5", "2.5", "1,5", "2,5"], "\t"),
    ],
)
def test_a_mark_that_nothing_settles_is_an_error(cells, separator):
    with pytest.raises(ValueError, match=f"'{cells[0]}'.*decimal=','"):
        numbers(cells, separator)
    as_decimals = float(cells[0].replace(",", "."))
    assert numbers(cells, separator, cells[0][1])[0] == as_decimals
    other = "," if cells[0][1] == "." else "."
    assert numbers(cells, separator, other)[0] == round(1000 * as_decimals)


def test_other_columns_settle_a_mark():
    assert numbers(["1.200", "50"], ";", y=["1,5", "2"]) == [1200, 50]
    assert numbers(["1.200", "50"], ";", y=["1.5", "2"]) == [1.2, 50]
    with pytest.raises(ValueError, match="decimal="):
        numbers(["1.125"] * 9, ",", y=["1,5", *"12345678"])


def test_a_cell_that_is_no_number_is_the_one_named():
    with pytest.raises(ValueError, match=r"row 3 has '1\.2\.3'"):
        numbers(["1,5", "2,5", "1.2.3"])


def test_weights_with_marks_between_thousands(save):
    header = "edge;node;edge weight\n"
    assert hs.read(save(f"{header}p;a;1.200\nq;a;2,5\n")).weights.tolist() == [1200, 2.5]
    with pytest.raises(ValueError, match=r"'1\.200' may stand"):
        hs.read(save(f"{header}p;a;1.200\nq;a;50\n"))


@pytest.mark.parametrize(
    ("first", "is_point"),
    [
        ("0,5;1,5;2", True),
        ("NA;1;2", True),
        ("0.5x;1.5;2.5", True),
        ("x;y;z", False),
        ("id;2019;2020", False),
        (";0;1", False),
    ],
)
def test_the_first_point_is_not_lost_as_a_header(save, first, is_point):
    assert len(read_point_table(save(f"{first}\n1;2;3\n4;5;6\n"), [])) == 2 + is_point


def test_numbered_columns_are_not_taken_for_a_point(save):
    with pytest.raises(ValueError, match="may be a header or a point"):
        read_point_table(save("0,1\n0.5,1.5\n2.5,3.5\n"), [])


def test_one_odd_id_does_not_make_a_header_a_citation(save):
    pairs = "".join(f"{i},{i + 1}\n" for i in range(9))
    with pytest.raises(ValueError, match="seems to have a header"):
        read_citations(save(f"paper,reference\n{pairs}9,x7\n"))


def test_a_comma_in_a_comment_is_no_separator(save):
    pairs = "".join(f"{i} {i + 1}\n" for i in range(9))
    assert read_citations(save(f"# pairs, by year\n{pairs}")).shape == (9, 2)


def test_one_wide_row_is_no_header(save):
    with pytest.raises(ValueError, match=r"Line 4 .* has 2 fields"):
        hs.read_table(save("Topic\nart\nmaps\nart, fine\n" + "art\n" * 9))


@pytest.mark.parametrize("form", ["{table}Source: a; b\n", "Mine; new\n{table}"])
def test_one_line_does_not_change_the_separator(save, form):
    table = hs.read_table(save(form.format(table="id,Authors,a,b\n" + "1,ann;bo,2,3\n" * 9)))
    assert table["Authors"].tolist()[:9] == ["ann;bo"] * 9


def test_a_title_that_is_a_column_s_name(save):
    table = hs.read_table(save("Authors,\nAuthors,Title\nann,x\n"), expect="Authors")
    assert table.to_dict("list") == {"Authors": ["ann"], "Title": ["x"]}


def test_one_stray_quotation_mark_leaves_the_others_their_meaning(save):
    table = hs.read_table(save('AU\tTI\n"ann; bo"\t"a ""b"""\nbo\t"Big" data\n'))
    assert table.to_numpy().tolist() == [["ann; bo", 'a "b"'], ["bo", '"Big" data']]
    with pytest.raises(ValueError, match="quotation mark"):
        hs.read_table(save('AU\tTI\nann\t"two\nlines"\nbo\t"Big" data\n'))
