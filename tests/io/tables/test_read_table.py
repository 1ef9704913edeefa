import csv
import datetime
import gzip
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypergraph_ssl as hs
from hypergraph_ssl.io.tables import grid, xlsx
from hypergraph_ssl.io.tables.columns import find_column

ROWS = [
    ["id", "Authors", "Title", "Topic"],
    ["007", "Smith, J.; Lee, K.", 'The "first", really', "art"],
    ["NA", "Lee, K.", "Two\nlines", ""],
    ["null", "Müller, Ö.; 王", "1.50", "math"],
]


def written(rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def cells(table):
    return [list(table.columns), *table.fillna("").to_numpy().tolist()]


@pytest.fixture
def read(tmp_path):
    def read(text, name="papers.csv", **options):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return hs.read_table(tmp_path / name, **options)

    return read


SAVED = {
    "plain": written(),
    "semicolons": written(delimiter=";"),
    "tabs": written(delimiter="\t"),
    "bars": written(delimiter="|"),
    "quoted": written(quoting=csv.QUOTE_ALL),
    "byte-order mark": "\ufeff" + written(quoting=csv.QUOTE_ALL),
    "crlf": written(lineterminator="\r\n"),
    "no last line end": written()[:-1],
    "blank rows": "\n" + written([ROWS[0], [], ROWS[1], ["  "], ROWS[2], [""] * 4, ROWS[3], []]),
    "code fence": f"```csv\n{written()}```\n",
    "title": "My papers\n" + written(),
    "title with a comma": "Exported May 1, 2020\n\n" + written(delimiter=";"),
    "padded title": "My papers,,,\n,,,\n" + written(),
    "details": "Query,graphs\nDate,2020-01-01\n" + written(),
    "sep line": "sep=;\n" + written(delimiter=";"),
    "spaces in names": written([[f"{name} " for name in ROWS[0]], *ROWS[1:]]),
    "empty last column": written([[*row, ""] for row in ROWS]),
    "separator after each row": written([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "empty first column": written([["", *row] for row in ROWS]),
    "short row": written([*ROWS[:2], ROWS[2][:3], ROWS[3]]),
    "two exports joined": written([*ROWS[:2], ROWS[0], *ROWS[2:]]),
}


@pytest.mark.parametrize("expect", [(), ("authors", "TOPIC")])
@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_table(read, form, expect):
    assert cells(read(SAVED[form], expect=expect)) == ROWS


def test_an_empty_cell_is_missing(read):
    assert read(written())["Topic"].isna().tolist() == [False, True, False]


def test_spaces_after_separators(read):
    assert cells(read('id, Authors\n1, "Lee, K."\n')) == [["id", "Authors"], ["1", "Lee, K."]]


def test_gzip(read):
    assert cells(read(gzip.compress(written().encode()), "papers.CSV.gz")) == ROWS


def test_expected_names_settle_a_header_that_layout_cannot(read):
    table = read("Made by,Excel\nnode,label\n1,a\n", expect=["node", "label"])
    assert cells(table) == [["node", "label"], ["1", "a"]]
    assert table.attrs["notes"] == ["Lines skipped above the header: 1."]


@pytest.mark.parametrize("row", ["2,Hello, world,x", "2,Hello, world,"])
def test_a_long_row_names_its_line(read, row):
    with pytest.raises(ValueError, match=r"Line 6 of papers\.csv has 4 fields, but line 3 has 3"):
        read(f'Papers\n\nid,Title,Topic\n1,"A\nB",x\n{row}\n3,C,\n')


def test_rows_all_longer_than_the_header_never_become_an_index(read):
    with pytest.raises(ValueError, match=r"Line 2 .* would shift"):
        read("a,b\n1,2,3\n4,5,6\n")


def test_an_open_quote_swallows_no_rows(read):
    with pytest.raises(ValueError, match=r"Line 3 .* quotation mark"):
        read('id,Title\n1,A\n2,"B\n3,C\n4,"D"\n')


def test_tab_separated_exports_need_no_quoting(read):
    table = read('AU\tTI\nLee, K\t"Big" data\nWu, X\t5" disks\n', "savedrecs.txt")
    assert table["TI"].tolist() == ['"Big" data', '5" disks']


def test_scopus_rows_with_unnamed_funding_columns(read):
    text = "Title,Funding Text 1,References,EID\nA,f,r,2-s2.0-1\nB,f,g,s,2-s2.0-2\n"
    assert cells(read(text)) == [
        ["Title", "Funding Text 1", "Funding Text 2", "References", "EID"],
        ["A", "f", "", "r", "2-s2.0-1"],
        ["B", "f", "g", "s", "2-s2.0-2"],
    ]


def test_the_real_scopus_export_does_not_shift(shared):
    table = hs.read_table(shared / "formats/bibliographic/scopus.csv")
    assert len(table) == 58
    assert table["EID"].str.startswith("2-s2.0-").all() and (table["Source"] == "Scopus").all()
    assert table["Language of Original Document"].eq("English").all()


def test_a_very_long_cell(read):
    assert len(read("id,References\n1," + "x" * 200_000)["References"][0]) == 200_000


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_wrong_encoding_names_the_argument(read, encoding):
    data = "id,Authors\n1,Müller\n".encode(encoding)
    with pytest.raises(ValueError, match="encoding="):
        read(data)
    assert read(data, encoding=encoding)["Authors"][0] == "Müller"


@pytest.mark.parametrize("text", ["", "\n\n", ",,\n,,\n", "sep=;\n"])
def test_an_empty_file(read, text):
    with pytest.raises(ValueError, match="is empty"):
        read(text)


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
def test_a_file_of_another_kind(read, name):
    pytest.importorskip("openpyxl"), pytest.importorskip("pyarrow")
    with pytest.raises(ValueError, match=f"Cannot read {name}"):
        read(written(), name)


def test_one_wide_row_cannot_multiply_the_memory(read, monkeypatch):
    monkeypatch.setattr(grid, "MAX_CELLS", 1_000)
    with pytest.raises(ValueError, match="more than 1,000 cells"):
        read("a,b\n" * 100 + "," * 100)


def test_workbooks(tmp_path, monkeypatch):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Papers")
    day = datetime.datetime(2020, 1, 2)
    for row in ["My papers"], [], ["id", "Year", "Day"], ["007", 2020, day], [], ["=A1", 1.5]:
        sheet.append(row)
    book.save(path := tmp_path / "papers.xlsx")
    expected = [["id", "Year", "Day"], ["007", "2020", "2020-01-02"], ["=A1", "1.5", ""]]
    assert cells(hs.read_table(path, sheet="papers")) == expected
    assert cells(hs.read_table(path, expect=["year"], typed=True))[1] == ["007", 2020, day]
    with pytest.raises(ValueError, match="'Sheet', 'Papers'"):
        hs.read_table(path, sheet="Other")
    monkeypatch.setattr(xlsx, "MAX_UNPACKED", 100)
    with pytest.raises(ValueError, match="unpacks to more"):
        hs.read_table(path)


def test_parquet_keeps_large_integers_beside_missing_values(tmp_path):
    pytest.importorskip("pyarrow")
    columns = {"id": pd.array([2**60 + 1, None]), "Authors": [["a", "b"], []]}
    pd.DataFrame(columns).to_parquet(tmp_path / "a.parquet")
    expected = [["id", "Authors"], [str(2**60 + 1), "a; b"], ["", ""]]
    assert cells(hs.read_table(tmp_path / "a.parquet")) == expected


def test_finding_a_column():
    table = pd.DataFrame(columns=["Authors", "Source  Title", "Year", "YEAR"])
    assert [find_column(table, name) for name in (" authors", "source title", "YEAR")] == [0, 1, 3]
    with pytest.raises(ValueError, match="Did you mean 'Authors'"):
        find_column(table, "Autors")
    with pytest.raises(ValueError, match="Columns 3 and 4"):
        find_column(table, "year")


CELLS = st.text(' ,;|\t"\n\r=ab7', max_size=6)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=6), st.sampled_from(",;\t"))
def test_whatever_the_csv_module_writes_is_read_back(tmp_path_factory, pairs, separator):
    rows = [["id", "a", "b"], *([str(i), *pair] for i, pair in enumerate(pairs))]
    path = tmp_path_factory.mktemp("table") / "a.csv"
    path.write_bytes(written(rows, delimiter=separator, lineterminator="\r\n").encode())
    assert cells(hs.read_table(path, expect=["id"])) == rows
