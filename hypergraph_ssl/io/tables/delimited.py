"""CSV and TSV files, parsed so that no row is lost and no column shifts."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from hypergraph_ssl.io.tables.columns import fold
from hypergraph_ssl.io.tables.grid import SAMPLE, as_grid, check_size, header_row, named_row
from hypergraph_ssl.io.tables.joined import repeated_headers
from hypergraph_ssl.io.text import read_text

SEPARATORS = ",\t;|"
MAX_FIELD = 50_000_000  # characters; a review's references pass the csv module's own limit


def read_delimited(
    path: Path, columns: Sequence[str], header: bool, separator: str | None, encoding: str
) -> tuple[np.ndarray, list[str], str]:
    """The cells from the header down, notes on what was skipped or mended, and the separator."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FIELD))
    text = read_text(path, encoding)
    if text.startswith("```") and text.rstrip().endswith("\n```"):  # copied from Markdown
        text = text[text.find("\n") : text.rfind("```")]
    if is_joined := "\ufeff" in text:
        text = _without_marks(text)
    first = list(islice(_lines(text), 4 * SAMPLE))
    above, dialect, notes = _layout(first, columns, header, separator)
    if 0 < above < len(first):  # each of several joined exports may have the same title
        opening, names = "".join(first[:above]), first[above]
        text = text.replace(f"\n{opening}{names}", "\n" * (1 + above) + names)

    def parse(**options: Any) -> tuple[np.ndarray, np.ndarray]:
        return _flatten(csv.reader(islice(_lines(text), above, None), **dialect, **options))

    def place(row: int | None) -> str:
        """Where a row starts; None stands for the row that cannot be parsed."""
        reader, done = csv.reader(islice(_lines(text), above, None), strict=True, **dialect), 0
        with suppress(csv.Error):
            for _ in islice(reader, row):
                done = reader.line_num
        return f"Line {above + done + 1} of {path.name}"

    try:
        cells, lengths = parse(strict=True)
    except csv.Error as error:
        if "field limit" in str(error):
            raise ValueError(
                f"{place(None)} has a cell of over {MAX_FIELD:,} characters, the limit, "
                "or a quotation mark that is not closed."
            ) from None
        # Tab-separated exports, such as Web of Science's, give quotation marks no meaning.
        plain = dialect["delimiter"] == "\t"
        if plain:
            cells, lengths = parse(quoting=csv.QUOTE_NONE)
            plain = _are_whole_rows(cells, lengths)
            cells = np.fromiter(map(_unquoted, cells), object, len(cells))
        if not plain:
            raise ValueError(
                f"{place(None)} starts a row with a quotation mark that is not closed or not "
                f"doubled ({error}). Mend it, or save the file again from a spreadsheet."
            ) from None
    grid, filled = as_grid(cells, lengths)
    if not filled.any():
        return grid[:0], notes, dialect["delimiter"]
    rows, lengths = np.flatnonzero(filled), lengths[filled]
    grid, width = grid if filled.all() else grid[filled], lengths[0]
    if header and (repeats := repeated_headers(grid, path.name, is_joined)):
        grid, rows, lengths = (np.delete(part, repeats, axis=0) for part in (grid, rows, lengths))
        notes.append(f"Repeats of the header skipped: {len(repeats):,}.")
    if header and (short := int((lengths < width).sum())) and grid[0, width - 1].strip():
        notes.append(f"Rows that end before the last column were filled with blanks: {short:,}.")
    if (longer := lengths > width).any():
        if _is_scopus(grid, lengths):
            notes.append("Added the 'Funding Text' columns that this Scopus header leaves out.")
            return _widen_scopus(grid, lengths), notes, dialect["delimiter"]
        # A separator at the end of every row is harmless. On some rows, it may hide a shift.
        if len(set(lengths[1:].tolist())) > 1 or "".join(grid[:, width:].ravel()).strip():
            bad = int(longer.argmax())
            raise ValueError(
                f"{place(int(rows[bad]))} has {lengths[bad]} fields, but line {above + 1} has "
                f"{width}, so its columns would shift. Put quotation marks around a cell that "
                f"holds {dialect['delimiter']!r}, name the extra column, or delete any title."
            )
    return grid, notes, dialect["delimiter"]


def _without_marks(text: str) -> str:
    """The text without the byte-order mark that each of several joined files starts with."""
    text = re.sub("(?:^|(?<=[\r\n]))\ufeff+", "", text)
    # A file that ends without a line end runs straight into the next one's first line.
    opening = next(_lines(text), "").rstrip("\r\n")
    return text.replace(f"\ufeff{opening}", f"\n{opening}") if opening else text


def _are_whole_rows(cells: np.ndarray, lengths: np.ndarray) -> bool:
    """Whether lines read without quoting are rows, and not pieces of a quoted cell."""
    alone = cells[(np.cumsum(lengths) - 1)[lengths == 1]]
    widths = set(lengths[lengths > 1].tolist())
    return len(widths) <= 1 and not (widths and any(cell.endswith('"') for cell in alone))


def _unquoted(cell: str) -> str:
    """A cell that is quoted rightly, as it would be read if no other were quoted wrongly."""
    inner = cell[1:-1]
    if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', ""):
        return inner.replace('""', '"')
    return cell


def _lines(text: str) -> Iterator[str]:
    """The lines with their ends, a block at a time: a StringIO takes four bytes a character."""

    def blocks() -> Iterator[io.StringIO]:
        start = 0
        while start < len(text):
            end = text.find("\n", start + 2**18) + 1 or len(text)
            yield io.StringIO(text[start:end], newline="")
            start = end

    return chain.from_iterable(blocks())


def _layout(
    lines: list[str], columns: Sequence[str], header: bool, separator: str | None
) -> tuple[int, dict[str, Any], list[str]]:
    """How many lines stand above the header, and how the fields are written."""
    stated = re.fullmatch(r'"?sep=([^\r\n"])"?\s*', lines[0], re.I) if lines else None
    lines = lines[1:] if stated else lines
    separator = separator or (stated[1] if stated else _separator(lines, columns))
    rows, ends = _sample(lines, separator)
    start = header_row(rows, columns) if header else 0
    later = rows[start][1:] if rows else []
    spaced = separator == " " or (bool(later) and all(cell.startswith(" ") for cell in later))
    titles = sum(any(map(str.strip, row)) for row in rows[:start])
    notes = [f"Lines skipped above the header: {titles}."] if titles else []
    return bool(stated) + ends[start], {"delimiter": separator, "skipinitialspace": spaced}, notes


def _sample(lines: list[str], separator: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the number of lines above each."""
    reader = csv.reader(lines, delimiter=separator)
    rows, ends = [], [0]
    with suppress(csv.Error):
        for row in islice(reader, SAMPLE):
            rows.append([re.sub(r'^ +"(.*)"$', r" \1", cell) for cell in row])
            ends.append(reader.line_num)
    return rows, ends


def _separator(lines: list[str], columns: Sequence[str]) -> str:
    """The separator that shows the expected names, or else splits the most rows most evenly."""
    samples = {separator: _sample(lines, separator)[0] for separator in SEPARATORS}
    named = {
        separator: len(rows[place])
        for separator, rows in samples.items()
        if (place := named_row(rows, columns)) is not None
    }
    if named:
        return max(named, key=named.__getitem__)
    widths = {separator: [len(row) for row in rows if row] for separator, rows in samples.items()}

    def merit(separator: str) -> tuple[int, bool, int]:
        counts = Counter(width for width in widths[separator] if width > 1)
        width, count = max(counts.items(), key=lambda item: item[::-1], default=(0, 0))
        return counts.total() + count, separator in "\t;", width

    def start(separator: str) -> int:
        """The first of two rows in succession that it splits, if it splits most rows."""
        split = [width > 1 for width in widths[separator]]
        starts = (i for i, pair in enumerate(pairwise(split)) if all(pair))
        return next(starts, SAMPLE) if 2 * sum(split) > len(split) else SAMPLE

    # Every row may hold a second mark in a cell, and then one title or footnote could tip the
    # count. Within a row's worth of the best, the mark that also splits the header wins.
    ranked = sorted(SEPARATORS, key=merit, reverse=True)
    close = [separator for separator in ranked if merit(separator)[0] >= merit(ranked[0])[0] - 2]
    return min(close, key=start)


def _flatten(reader: Iterator[list[str]]) -> tuple[np.ndarray, np.ndarray]:
    cells: list[str] = []
    lengths: list[int] = []
    while rows := list(islice(reader, 256)):  # so few lists never wake the garbage collector
        cells.extend(chain.from_iterable(rows))
        lengths.extend(map(len, rows))
        check_size(len(cells))
    return np.fromiter(cells, object, len(cells)), np.array(lengths, np.int64)


def _funding_columns(grid: np.ndarray) -> list[int]:
    return [i for i, name in enumerate(grid[0]) if re.fullmatch(r"funding text \d+", fold(name))]


def _is_scopus(grid: np.ndarray, lengths: np.ndarray) -> bool:
    """Whether the extra fields are funding texts: each row's EID has moved by just their number.

    Scopus writes as many funding columns as a batch needs, so joined batches differ in width.
    """
    names, funding = [fold(name) for name in grid[0]], _funding_columns(grid)
    if not funding or "eid" not in names[funding[-1] :]:
        return False
    longer = np.flatnonzero(lengths > lengths[0])
    eids = grid[longer, names.index("eid") + lengths[longer] - lengths[0]]
    return all(eid.strip().startswith("2-s2.0-") for eid in eids)


def _widen_scopus(grid: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    funding, width, widest = _funding_columns(grid), lengths[0], lengths.max()
    gap = funding[-1] + 1
    result = np.full((len(grid), widest), "", object)
    for length in np.unique(lengths):
        rows, cut = lengths == length, gap + max(length - width, 0)
        result[rows, :cut] = grid[rows, :cut]
        result[rows, gap + widest - width :] = grid[rows, cut : cut + width - gap]
    for extra in range(widest - width):
        result[0, gap + extra] = f"Funding Text {len(funding) + extra + 1}"
    return result
