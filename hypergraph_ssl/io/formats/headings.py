"""The header of an edge list, such as ``source,target``, and any title above it."""

import re

from hypergraph_ssl.io.formats.errors import TABLE_ADVICE, TableError
from hypergraph_ssl.io.formats.lines import SEPARATORS, strip_empty_cells

MAX_HEADING_LINES = 10  # A title or header is looked for only among so many first lines.

_MAX_HEADER_CELLS = 100  # A line is split no further, since it may be a huge hyperedge.
_SAMPLE_CHARACTERS = 1_000  # So much of the text below a header shows what its lines are like.

_SEPARATOR = re.compile(f"[{SEPARATORS}]")
# The name of a column of members.
_MEMBER_COLUMN = re.compile(
    r"source|target|from|to|(node|vertex|member|author|column)s?([ _]?(id)?[ _]?\d*)|(hyper)?edges",
    re.IGNORECASE,
)
# The name of a column in a table of records.
_TABLE_COLUMN = re.compile(
    r"((hyper)?edge|node|paper|author|title|year|doi|abstract|weight|label|source|target|user"
    r"|group|member|topic)s?([ _]?(id|name|weight))?|id",
    re.IGNORECASE,
)
# What pandas writes for numbered columns after a nameless index: ",0,1,2".
_PANDAS_HEADER = re.compile(r"([,;\t])0\1[1](\1[0-9]+)*")
_WEB_OF_SCIENCE_COLUMNS = {"PT", "AU", "TI"}


def without_heading(text: str) -> str:
    """The text with the lines down to a header of members emptied. A table's header is an error."""
    top = text.split("\n", MAX_HEADING_LINES)  # The last piece is all the rest.
    for number, line in enumerate(top[:MAX_HEADING_LINES], 1):
        cells = _header_cells(line)
        if _names_member_columns(cells):
            body = "\n".join(top[number:])
            if not body.strip() or any(_has_namesake(body, cell) for cell in cells):
                return text  # The line is a hyperedge after all.
            if _are_titles(top[: number - 1], body):
                return "\n" * number + body
        if _names_table_columns(cells) or (number == 1 and _PANDAS_HEADER.fullmatch(line)):
            raise TableError(
                f"Line {number}, {line[:60]!r}, looks like the header of a table. {TABLE_ADVICE}"
            )
    return text


def _header_cells(line: str) -> list[str]:
    """A line's cells by any separator, or else by spaces, unless it is one name like "node 1"."""
    stripped = (cell.strip('"# ') for cell in _SEPARATOR.split(line, _MAX_HEADER_CELLS))
    cells = [cell for cell in stripped if cell]
    if len(cells) == 1 and not _MEMBER_COLUMN.fullmatch(cells[0]):
        return cells[0].split()
    return cells


def _names_member_columns(cells: list[str]) -> bool:
    """Whether these are several such names, or one in the plural, like "members"."""
    is_plural = len(cells) == 1 and cells[0].lower().endswith("s")
    return (len(cells) > 1 or is_plural) and all(map(_MEMBER_COLUMN.fullmatch, cells))


def _names_table_columns(cells: list[str]) -> bool:
    known_names = {cell.lower() for cell in cells if _TABLE_COLUMN.fullmatch(cell)}
    return len(known_names) > 1 or _WEB_OF_SCIENCE_COLUMNS.issubset(cells)


def _has_namesake(text: str, name: str) -> bool:
    """Whether some node is called like this, as node3 is like node1, but tom is not like to."""
    stem = re.escape(name.rstrip("0123456789"))
    # The stem comes before the look-behind, since a search for a literal start is far quicker.
    return bool(re.search(rf"{stem}(?<!\w{stem})\d*\b", text))


def _are_titles(above: list[str], body: str) -> bool:
    """Whether the lines above a header are blank, or else unlike the hyperedges below it."""
    titles = [line for line in above if strip_empty_cells(line)]
    if not titles:
        return True
    sample = body[:_SAMPLE_CHARACTERS]
    has_only_numbers = not re.search(r"[^\d\s]", sample)
    body_is_unlike_prose = _has_separator(sample) or has_only_numbers
    return body_is_unlike_prose and not any(map(_has_separator, titles))


def _has_separator(line: str) -> bool:
    return bool(_SEPARATOR.search(strip_empty_cells(line)))
