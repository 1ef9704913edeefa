import csv
import datetime
import os

import pandas as pd
import pytest

from hypergraph_ssl.io.results import check_target, write_table

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1", '=HYPERLINK("a","b")', "-A1"]
PLAIN = ["-5", "+3.5", "-1e-3", "-0,5", "-", "007", "a=b", "a\rb", "a\nb", "#N/A", 'a "b", c']


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.tsv", "\t")])
def test_formulas_are_escaped_and_nothing_else_changes(tmp_path, name, separator):
    write_table(pd.DataFrame({"=head": FORMULAS + PLAIN, "n": -1.5}), tmp_path / name)
    with open(tmp_path / name, newline="", encoding="utf-8") as file:
        head, *rows = csv.reader(file, delimiter=separator)
    assert head == ["'=head", "n"]
    assert rows == [[text, "-1.5"] for text in ["'" + text for text in FORMULAS] + PLAIN]


def test_xlsx_types_text_as_text(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    day = datetime.datetime(2020, 1, 2)
    cells = ["=1+1", "#N/A", "007", -5, 0.25, day, 2**60 + 1, None, "end"]
    write_table(pd.DataFrame({"=head": cells}, dtype=object), tmp_path / "a.xlsx")
    column = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert [cell.value for cell in column] == ["=head", *cells[:6], str(2**60 + 1), None, "end"]
    assert "".join(cell.data_type for cell in column) == "ssssnndsns"


@pytest.mark.parametrize(
    ("cell", "cause"), [("x" * 40_000, "32,767"), ("\x1b", "control")], ids=["long", "control"]
)
def test_what_xlsx_cannot_hold_is_refused_and_the_old_file_stays(tmp_path, cell, cause):
    pytest.importorskip("openpyxl")
    (path := tmp_path / "a.xlsx").write_text("old")
    with pytest.raises(ValueError, match=f"Row 3 .*{cause}.* 'References'"):
        write_table(pd.DataFrame({"References": ["a", cell]}), path)
    assert path.read_text() == "old" and os.listdir(tmp_path) == ["a.xlsx"]


def test_parquet_takes_mixed_and_repeated_columns(tmp_path):
    pytest.importorskip("pyarrow")
    write_table(pd.DataFrame([[1, "=a"], [2, 3]], columns=["a", "a"]), tmp_path / "a.parquet")
    assert pd.read_parquet(tmp_path / "a.parquet").to_dict("list") == {
        "a": [1, 2],
        "a_2": ["=a", "3"],
    }


def test_an_input_is_recognised_under_any_name(tmp_path):
    (source := tmp_path / "x-nverts.txt").write_text("1")
    (tmp_path / "x-simplices.txt").write_text("1")
    os.link(source, tmp_path / "hard.csv")
    (tmp_path / "soft.csv").symlink_to(source)
    for name in "x-nverts.txt", "x-simplices.txt", "hard.csv", "soft.csv":
        for given in source, tmp_path:
            with pytest.raises(ValueError, match="never overwritten"):
                check_target(tmp_path / name, [given])
