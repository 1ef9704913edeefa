"""Tables as other programs write them: joined, with totals, in workbooks and in Parquet."""

import datetime
import json
import zipfile

import pandas as pd
import pytest

import hypergraph_ssl as hs
from tests.cli.test_commands import facts, run

HEADER = '"Authors, all","Title"\n'
ROWS = '"Ito K.","river"\n', '"Wen L.","quark"\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text, **options):
    with open("a.csv", "wb") as file:
        file.write(text.encode())
    return hs.read_table("a.csv", **options)


@pytest.mark.parametrize(
    "parts",
    [
        ("\ufeff" + HEADER + ROWS[0], "\ufeff" + HEADER + ROWS[1]),
        (HEADER + ROWS[0], "\ufeff" + HEADER + ROWS[1]),
        ("\ufeff" + HEADER + ROWS[0][:-1], "\ufeff" + HEADER + ROWS[1]),
        ("\ufeff" + HEADER + ROWS[0], "\ufeff" + ROWS[1]),
        ("\ufeff" + HEADER + ROWS[0], "\ufeff" + HEADER.upper() + ROWS[1]),
        ("\ufeffsep=,\n" + HEADER + ROWS[0], "\ufeffsep=,\n" + HEADER + ROWS[1]),
        ("\ufeffExport\n\n" + HEADER + ROWS[0], "\ufeffExport\n\n" + HEADER + ROWS[1]),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_joined_exports(parts, line_end):
    table = read("".join(parts).replace("\n", line_end))
    assert table.to_dict("list") == {
        "Authors, all": ["Ito K.", "Wen L."],
        "Title": ["river", "quark"],
    }


def test_joined_exports_of_one_column():
    assert read("\ufeffAuthors\nIto\n\ufeffAuthors\nWen\n")["Authors"].tolist() == ["Ito", "Wen"]


@pytest.mark.parametrize("second", ["Title,Authors,Year", "Authors,Year", "Authors,DOI,Title,Year"])
def test_joined_exports_with_other_columns_never_shift(second):
    with pytest.raises(ValueError, match="second header after data row 1"):
        read(f"Authors,Title,Year\nIto,river,2001\n\ufeff{second}\nquark,Wen\n")


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n0,1\n1,1\n0,1\n",
        "A,B\na,b\nc,d\ne,f\n",
        "edge,node\nnode,edge\np,q\nr,s\n",
        "cat,dog\ndog,cat\ncat,hen\nowl,hen\nant,bee\nfox,elk\n",
    ],
)
def test_records_that_look_like_the_header_are_kept(text):
    assert len(read(text)) == text.count("\n") - 1


SALES = "name,kind,price,weight\n" + "".join(f"n{i},k,{i}00,{i}.5\n" for i in range(1, 7))


@pytest.mark.parametrize(
    "totals",
    [
        "Total,,2100,24",
        ",TOTAL:,2100,",
        'Grand total,,"2,100",24.0',
        "Total,6,,",
        "Total,,,",
        "Total,,=SUM(C2:C7),",
        "合計,,2100,24",
        ",,2100,24",
        "Sum,,2100,24\nAverage,,350,4",
    ],
)
def test_totals_are_no_record(totals):
    table = read(f"{SALES}\n{totals}\n")
    assert table["name"].tolist() == [f"n{i}" for i in range(1, 7)]
    assert "Skipped" in table.attrs["notes"][0]


@pytest.mark.parametrize(
    "text",
    [
        SALES + "Total,oil,700,2.5\n",
        SALES + "n7,k,2100,24\n",
        "name,x\na,1\nb,2\nc,3\n",
        "name,x\na,1\nb,2\nTotal,9\n",
        "node,label\n1,a\n2,a\n3,b\n4,b\n5,b\n15,a\n",
        "node,label\n1,a\n2,a\n3,b\n4,b\n5,b\n15,\n",
    ],
)
def test_a_last_record_is_not_taken_for_totals(text):
    assert len(read(text)) == text.count("\n") - 1


@pytest.mark.parametrize("last", [[3], []])
def test_a_hyperedge_called_total_survives(last):
    H = hs.Hypergraph({"a": [0, 1, 2], "Total": last}, [1, 2])
    hs.write(H, "a.csv")
    assert hs.read("a.csv") == H


def test_totals_under_an_incidence_table():
    read("edge,node,weight\np,a,2\nq,a,3\nTotal,,5\n")
    assert hs.read("a.csv").edges.tolist() == ["p", "q"]


def workbook(rows, **formats):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in rows:
        book.active.append(row)
    for cell, number_format in formats.items():
        book.active[cell].number_format = number_format
    book.save("a.xlsx")


def rewrite_workbook(changes, **added):
    """Replace text in the parts of a.xlsx, and add parts under xl/."""
    with zipfile.ZipFile("a.xlsx") as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    with zipfile.ZipFile("a.xlsx", "w") as book:
        for name, text in parts.items():
            for old, new in changes.items():
                text = text.replace(old, new)
            book.writestr(name, text)
        for name, text in added.items():
            book.writestr(f"xl/{name}.xml", text)


ESCAPES = {
    "a_x000D_\nb": "a\r\nb",
    "a_x000b_b": "a\x0bb",
    "First_x005F_x0020_Name": "First_x0020_Name",
    "_xD83D__xDE00_": "\U0001f600",
    "max_x_1": "max_x_1",
}


def test_escapes_in_a_workbook_are_read_and_written():
    workbook([["my_x0020_text"], *([text] for text in ESCAPES)])
    table = hs.read_table("a.xlsx")
    assert table["my text"].tolist() == list(ESCAPES.values())
    hs.write_table(table, "b.xlsx")
    assert hs.read_table("b.xlsx").equals(table)


def test_escapes_among_the_shared_strings_that_excel_writes():
    workbook([["text"], *([9000 + i] for i in range(len(ESCAPES)))])
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    changes = {f't="n"><v>{9000 + i}': f't="s"><v>{i}' for i in range(len(ESCAPES))}
    changes["</Types>"] = f'<Override PartName="/xl/strings.xml" ContentType="{kind}"/></Types>'
    items = "".join(f"<si><t>{text}</t></si>" for text in ESCAPES)
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    rewrite_workbook(changes, strings=f'<sst xmlns="{space}">{items}</sst>')
    assert hs.read_table("a.xlsx")["text"].tolist() == list(ESCAPES.values())


def test_joined_exports_that_a_spreadsheet_saved():
    workbook([["Authors", "Title"], ["Ito", "a"], ['\ufeff"Authors"', "Title"], ["Wen", "b"]])
    assert hs.read_table("a.xlsx")["Authors"].tolist() == ["Ito", "Wen"]


def test_a_formula_whose_result_is_empty_is_blank():
    workbook([["id", "Topic"], [1, '=IF(A2=1,"","x")']])
    rewrite_workbook({'<c r="B2">': '<c r="B2" t="str">'})
    assert hs.read_table("a.xlsx")["Topic"].tolist() == [None]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (501, "00000", "00501"),
        (123456, "00000", "123456"),
        (0, "000;@", "000"),
        (5011234, r"00000\-0000", "00501-1234"),
        (1234567, "000-00-0000", "001-23-4567"),
        (7, '"ID-"0000', "ID-0007"),
        (7, "0####", "00007"),
        (7, "##00", "07"),
        (7, "0", 7),
        (7, "#,##0.00", 7),
        (7, "00%", 7),
        (7.5, "000", 7.5),
    ],
)
def test_zero_padded_codes_are_read_as_shown(value, number_format, shown):
    workbook([["code"], [value]], A2=number_format)
    assert hs.read_table("a.xlsx", typed=True)["code"].tolist() == [shown]


@pytest.mark.parametrize("output", ["o.csv", "o.xlsx"])
def test_codes_name_their_rows_and_come_back(output):
    rows = [["id", "Authors", "n"], [501, "a", 2], [502, "a", 3], ["Total", None, "=SUM(C2:C3)"]]
    workbook(rows, A2="00000", A3="00000")
    read("id,label\n00501,x\n")
    run("label", "a.xlsx", "--link", "Authors", "--labels", "a.csv", "-o", output)
    found = hs.read_table(output)[["id", "predicted_label"]]
    assert found.to_numpy().tolist() == [["00501", "x"], ["00502", "x"]]


def test_a_date_before_the_calendar_of_a_workbook_is_text():
    pytest.importorskip("openpyxl")
    hs.write_table(pd.DataFrame({"day": [datetime.date(1859, 11, 24)]}), "a.xlsx")
    assert hs.read_table("a.xlsx", typed=True)["day"].tolist() == ["1859-11-24"]


BIG = 2**60 + 1
LISTS = {
    "Keywords": [["ice; snow", "rain"], ["ice; snow"], ["Paris, France"], [], None],
    "cites": [[BIG, None], [BIG], [BIG + 1], None, []],
    "Topic": ["a", None, "b", None, None],
}
GROUPS = {"ice; snow": [0, 1], "rain": [0], "Paris, France": [2]}


@pytest.fixture
def parquet():
    module = pytest.importorskip("pyarrow.parquet")
    module.write_table(pytest.importorskip("pyarrow").table(LISTS), "a.parquet")
    return module


def test_parquet_lists_are_not_split_again(parquet):
    for table in "a.parquet", hs.read_table("a.parquet"), hs.read_table("a.parquet", typed=True):
        assert hs.from_table(table, "Keywords").to_dict() == GROUPS
        assert hs.from_table(table, "cites").to_dict() == {str(BIG): [0, 1], str(BIG + 1): [2]}
    run("convert", "a.parquet", "a.json", "--link", "Keywords")
    assert hs.read("a.json").to_dict() == GROUPS


def test_parquet_lists_come_back_as_lists(parquet):
    command = "label", "a.parquet", "--link", "Keywords", "--label", "Topic"
    run(*command, "-o", "o.parquet")
    assert parquet.read_table("o.parquet").select(list(LISTS)).to_pydict() == LISTS
    rows = facts(*command)["rows"]
    assert json.dumps({name: [row[name] for row in rows] for name in LISTS}) == json.dumps(LISTS)
    run(*command, "-o", "o.csv")
    assert hs.read_table("o.csv")["cites"][1] == str(BIG)
    hs.write_table(hs.read_table("a.parquet"), "o.parquet")
    assert parquet.read_table("o.parquet")["Keywords"].to_pylist()[:3] == LISTS["Keywords"][:3]


def test_parquet_keeps_ids_that_pandas_stored_as_a_range(parquet):
    pd.DataFrame({"a": ["x", "y"]}, pd.RangeIndex(1, 3, name="id")).to_parquet("a.parquet")
    assert hs.read_table("a.parquet")["id"].tolist() == ["1", "2"]
