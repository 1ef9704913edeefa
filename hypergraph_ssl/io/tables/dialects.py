"""How a delimited file is laid out, judged from its first lines."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from hypergraph_ssl.io.tables.cells import is_filled
from hypergraph_ssl.io.tables.grid import SAMPLE
from hypergraph_ssl.io.tables.headers import find_header, find_named_row
from hypergraph_ssl.io.tables.votes import is_majority

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = ",\t;|"
_RARE_IN_TEXT = "\t;"  # these win a tie, as a comma or a bar may well stand inside a cell
_MAX_POINTS_PER_ROW = 2  # see `_merit`

_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?\s*', re.IGNORECASE)  # as Excel reads it
_QUOTED_AFTER_SPACES = re.compile(r'^ +"(.*)"$')


@dataclass(frozen=True)
class Dialect:
    """Where a delimited file's table starts, and how its fields are written."""

    separator: str
    skips_spaces: bool  # whether spaces after a separator belong to no cell
    n_lines_above: int  # the lines above the header, of any kind
    n_titles: int  # the rows among those that hold something

    def rows(self, lines: Iterable[str], quoted: bool = True) -> Reader:
        """The rows in some lines. If they are ``quoted``, wrong quoting raises ``csv.Error``."""
        return csv.reader(
            lines,
            delimiter=self.separator,
            skipinitialspace=self.skips_spaces,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            strict=quoted,
        )


def find_dialect(
    lines: list[str], expected: Sequence[str], has_header: bool, separator: str | None
) -> Dialect:
    """The dialect that a file's first lines show. ``expected`` are names in its header."""
    separator_line = _SEPARATOR_LINE.fullmatch(lines[0]) if lines else None
    n_lines_above = 0
    if separator_line:
        separator = separator or separator_line[1]
        lines = lines[1:]
        n_lines_above = 1
    separator = separator or _find_separator(lines, expected)

    rows, first_lines = _sample_rows(lines, separator)
    header = find_header(rows, expected) if has_header else 0
    later_names = rows[header][1:] if rows else []
    is_padded = bool(later_names) and all(name.startswith(" ") for name in later_names)
    return Dialect(
        separator=separator,
        skips_spaces=separator == " " or is_padded,
        n_lines_above=n_lines_above + first_lines[header],
        n_titles=sum(any(map(is_filled, row)) for row in rows[:header]),
    )


def _sample_rows(lines: list[str], separator: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the line on which each starts, counted from 0."""
    reader = csv.reader(lines, delimiter=separator)
    rows = []
    first_lines = [0]
    with suppress(csv.Error):  # the rows so far are sample enough
        for row in islice(reader, SAMPLE):
            # The spaces after a separator hide a cell's quotes from the reader.
            rows.append([_QUOTED_AFTER_SPACES.sub(r" \1", cell) for cell in row])
            first_lines.append(reader.line_num)
    if separator == "\t" and reader.line_num > len(rows) and _all_have_the_first_s_tabs(lines):
        # A quotation mark that is only text has joined rows.
        rows = [[cell.strip('"\r\n') for cell in line.split("\t")] for line in lines[:SAMPLE]]
        return rows, list(range(len(rows) + 1))
    return rows, first_lines


def _all_have_the_first_s_tabs(lines: list[str]) -> bool:
    n_tabs = lines[0].count("\t")
    return n_tabs > 0 and all(line.count("\t") >= n_tabs for line in lines if line.strip())


def _find_separator(lines: list[str], expected: Sequence[str]) -> str:
    """The separator that shows the expected names, or else splits the most rows most evenly."""
    header_widths = {}
    row_widths = {}
    for separator in _SEPARATORS:
        rows, _ = _sample_rows(lines, separator)
        row_widths[separator] = [len(row) for row in rows if row]
        header = find_named_row(rows, expected)
        if header is not None:
            header_widths[separator] = len(rows[header])
    if header_widths:
        return max(header_widths, key=lambda separator: header_widths[separator])

    merits = {separator: _merit(separator, widths) for separator, widths in row_widths.items()}
    ranked = sorted(_SEPARATORS, key=lambda separator: merits[separator], reverse=True)
    # Every row may hold a second mark in a cell, and then one title or footnote could tip the
    # count. So within one row's points of the best, the mark that also splits the header wins.
    min_points = merits[ranked[0]].points - _MAX_POINTS_PER_ROW
    contenders = [separator for separator in ranked if merits[separator].points >= min_points]
    return min(contenders, key=lambda separator: _first_split_row(row_widths[separator]))


@dataclass(frozen=True, order=True)
class _Merit:
    """How well a separator suits some rows. Later fields break ties."""

    points: int
    is_rare_in_text: bool
    usual_width: int


def _merit(separator: str, widths: list[int]) -> _Merit:
    """A row earns a point if it is split at all, and another if it has the usual width."""
    counts = Counter(width for width in widths if width > 1)
    usual_width = max(counts, key=lambda width: (counts[width], width), default=0)
    return _Merit(counts.total() + counts[usual_width], separator in _RARE_IN_TEXT, usual_width)


def _first_split_row(widths: list[int]) -> int:
    """The first of two successive rows that are split, if most are; otherwise past the sample."""
    is_split = [width > 1 for width in widths]
    if not is_majority(sum(is_split), len(is_split)):
        return SAMPLE
    return next((row for row, pair in enumerate(pairwise(is_split)) if all(pair)), SAMPLE)
