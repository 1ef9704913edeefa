"""Reading workbooks in Excel's older, binary format."""

from collections.abc import Sequence
from pathlib import Path

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.io.tables.columns import fold
from hypergraph_ssl.io.tables.grid import SAMPLE, Row
from hypergraph_ssl.io.tables.headers import find_named_row

XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"


def is_xls(path: Path) -> bool:
    """Whether a file starts as such a workbook does, whatever its name."""
    with path.open("rb") as file:
        return file.read(len(XLS_SIGNATURE)) == XLS_SIGNATURE


def read_xls_sheet(
    path: Path, expected: Sequence[str], sheet: str | None
) -> tuple[list[Row], list[str]]:
    """Every row of one sheet, and a note of its name if there are others."""
    sheets = _read_sheets(path)
    titles = [title for title in sheets if sheet is None or fold(title) == fold(sheet)]
    if not titles:
        listed = ", ".join(map(repr, sheets))
        raise ValueError(f"There is no sheet {sheet!r}. The sheets are {listed}.")

    def merit(title: str) -> tuple[bool, bool]:
        rows = sheets[title]
        return find_named_row(rows[:SAMPLE], expected) is not None, bool(rows)

    title = max(titles, key=merit)
    rows: list[Row] = [[None if cell == "" else cell for cell in row] for row in sheets[title]]
    return rows, [f"Read the sheet {title!r}."] if len(sheets) > 1 else []


def _read_sheets(path: Path) -> dict[str, list[Row]]:
    calamine = require("python_calamine", "xlsx")
    with path.open("rb") as file:
        try:
            book = calamine.CalamineWorkbook.from_filelike(file)
            return {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
                for name in book.sheet_names
            }
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in the library's Rust code is no Exception
            raise ValueError(
                f"Cannot read {path.name} as an xls workbook: save it as xlsx or CSV. {error}"
            ) from error
