"""Text in an edge list that is likelier something else than a node.

Each check looks for one sign, such as a title or a name cut at its comma, and raises an error that
names the first line with it. A mask "of names" has an element for each distinct text in the file.
"""

import re

import numpy as np

from hypergraph_ssl.io.formats.errors import SEPARATOR_ADVICE, TABLE_ADVICE, TableError
from hypergraph_ssl.io.formats.headings import MAX_HEADING_LINES
from hypergraph_ssl.io.formats.lines import Cells
from hypergraph_ssl.io.text import INTEGER

_LIKE_TITLE = "which looks like a title, header or note; if it is one, start the line with '# '"
_LIKE_SEVERAL = "which looks like several nodes"
_LIKE_PIECE = "which seems cut from its name at a comma; quote the names, or divide them by ';'"

_NUMERIC = r"[-+]?[0-9][-+0-9eE.,;|\s]*"  # a number, or several
_SEVERAL_INTEGERS = r"[0-9]+([,;|\s]+[0-9]+)+"
_DECIMAL = r"-?([0-9]*\.[0-9]+([eE][-+]?[0-9]+)?|[0-9][eE][-+][0-9]+)"
_WITH_SEPARATOR = r"[^,;:|\t]*[,;:|\t].*"
_JOINED_WORDS = r"\w+([^\w\s.]+[\w.]+)+"  # as in "ann/bo"
_WITH_SPACE = r"\S+ .*"
_INITIALS_OR_TUPLE_END = r"(?:[^\W\d_]\.[ -]?)+[^\W\d_]?|[^()]*+\)"  # "J.-P." or "1)"
_BARE_INITIALS = r"[A-Z]{1,3}"

_ENOUGH_LINES = 10  # A pattern that holds for fewer lines may well be chance.
_MAX_DISTINCT_SHARE = 0.75  # A table's values recur, so that at most this share is distinct.
_MAX_PIECE_SHARE = 0.1  # Up to this share of cells may look like initials, and yet be nodes.
_UNDIVIDED_PER_DIVIDED = 3  # So many lines without the separator, for each with it, are suspect.
# Empty cells are looked for among so many first lines and characters.
_SAMPLE_LINES = 50
_SAMPLE_CHARACTERS = 100_000


def check_cells(cells: Cells, text: str, separator: str) -> None:
    """Refuse a table, a title, a weight, a comment, or a whole hyperedge in one cell."""
    if len(cells.codes) == 0:
        return
    lines = _Lines(cells)
    _check_numbers(lines)
    _check_words_around_numbers(lines, separator)
    if len(lines.sizes) >= 3 and lines.sizes.max() > 1:  # Otherwise no line can stand out.
        _check_header(lines, _has_empty_cells(text, separator))
        _check_title(lines)
    _check_undivided_lines(lines, separator)
    _check_comments(lines)
    _check_hyperedge_names(lines)
    _check_padding(lines)
    if separator == ",":
        _check_names_cut_at_commas(lines, text)


class _Lines:
    """The lines that have cells, with what several checks need to know of them."""

    def __init__(self, cells: Cells) -> None:
        self.codes = cells.codes
        self.names = cells.names
        self.numbers = np.flatnonzero(cells.sizes) + 1  # as an editor counts the lines
        self.sizes = cells.sizes[cells.sizes > 0]
        self.starts = np.cumsum(self.sizes) - self.sizes  # each line's place in `codes`
        self.first_line, self.later_lines = np.split(self.codes, [self.sizes[0]])
        self.is_numeric = self.matching(_NUMERIC)

    def matching(self, pattern: str | re.Pattern[str]) -> np.ndarray:
        """The mask of the names that match a pattern as a whole."""
        matches = map(re.compile(pattern).fullmatch, self.names)
        return np.fromiter(map(bool, matches), bool, len(self.names))

    def occurring_in(self, codes: np.ndarray) -> np.ndarray:
        """The mask of the names in some cells."""
        occurs = np.zeros(len(self.names), bool)
        occurs[codes] = True
        return occurs

    def first_line_is_unique(self) -> bool:
        """Whether none of its names comes again in a later line."""
        return not self.occurring_in(self.later_lines)[self.first_line].any()

    def refuse(self, is_suspect: np.ndarray, reason: str) -> None:
        """Raise an error about the first name under a mask, if there is any."""
        if not is_suspect.any():
            return
        code = is_suspect.argmax()
        cell = (self.codes == code).argmax()
        number = self.numbers[self.starts.searchsorted(cell, "right") - 1]
        raise ValueError(
            f"Line {number:,} has {self.names[code][:60]!r}, {reason}. {SEPARATOR_ADVICE}"
        )


def _check_numbers(lines: _Lines) -> None:
    """Several numbers in one cell, or a weight among integer ids."""
    if not lines.is_numeric.any():
        return
    lines.refuse(lines.matching(_SEVERAL_INTEGERS), f"{_LIKE_SEVERAL} or a decimal")
    if lines.matching(INTEGER).any():
        lines.refuse(lines.matching(_DECIMAL), "a decimal among integer ids")


def _check_words_around_numbers(lines: _Lines, separator: str) -> None:
    """A few lines of words above or below one block of lines of numbers."""
    n_numeric = np.add.reduceat(lines.is_numeric[lines.codes], lines.starts, dtype=np.int64)
    block = np.flatnonzero(n_numeric == lines.sizes)
    is_unbroken = len(block) > 1 and (np.diff(block) == 1).all()
    if not is_unbroken or len(lines.sizes) - len(block) > MAX_HEADING_LINES:
        return
    # Spaces also divide a title such as "Table 1", so there a single word is sign enough.
    is_prose = n_numeric < lines.sizes if separator == " " else n_numeric == 0
    if is_prose.any():
        lines.refuse(~lines.is_numeric, _LIKE_TITLE)


def _check_header(lines: _Lines, has_empty_cells: bool) -> None:
    """A first line that names or numbers the columns of a table."""
    width = lines.sizes[0]
    if width == 1:
        return
    spans_gappy_rows = has_empty_cells and width == lines.sizes.max()
    names_columns = lines.first_line_is_unique() and (spans_gappy_rows or _has_table_rows(lines))
    if names_columns or _numbers_columns(lines):
        raise TableError(
            f"Line {lines.numbers[0]:,} has {lines.names[0][:60]!r}, which looks like a "
            f"column's name. {TABLE_ADVICE}"
        )


def _has_empty_cells(text: str, separator: str) -> bool:
    """Whether several of the first lines have an empty cell between two others."""
    if separator == " ":
        return False
    sample = text[:_SAMPLE_CHARACTERS].split("\n")[:_SAMPLE_LINES]
    return sum(separator * 2 in line.strip(separator) for line in sample) > 1


def _has_table_rows(lines: _Lines) -> bool:
    """Whether the first line is words, above equally long lines that hold values in columns."""
    width = lines.sizes[0]
    if (lines.sizes != width).any() or lines.is_numeric[lines.first_line].any():
        return False
    rows = lines.later_lines.reshape(-1, width)
    has_repeat = (np.diff(np.sort(rows)) == 0).any(axis=1)
    has_number = lines.is_numeric[rows].any(axis=1)
    if (has_repeat | has_number).all():
        return True
    # Otherwise the sign is that names recur, but each always in one column.
    column_of_name = np.zeros(len(lines.names), np.int64)
    column_of_name[rows] = np.arange(width)
    names_keep_to_columns = (column_of_name[rows] == np.arange(width)).all()
    names_recur = len(lines.names) < _MAX_DISTINCT_SHARE * rows.size
    return bool(names_keep_to_columns and names_recur and len(rows) >= _ENOUGH_LINES)


def _numbers_columns(lines: _Lines) -> bool:
    """Whether the first line numbers the columns above other names, as pandas and R do."""
    if not _count_up(lines.names[lines.first_line]):
        return False
    body = lines.later_lines
    width = lines.sizes[1:].max()
    row_starts = lines.starts[1:] - len(lines.first_line)
    if _count_up(lines.names[body[row_starts]]):  # The rows are numbered too.
        body = np.delete(body, row_starts)
        width -= 1
    prefix = lines.names[0].rstrip("01")
    is_like_header = lines.matching(re.escape(prefix) + r"\d+")
    return width == len(lines.first_line) and not is_like_header[body].any()


def _count_up(names: np.ndarray) -> bool:
    """Whether names count up from 0 or 1, perhaps after a letter: 0, 1, 2 or V1, V2, V3."""
    start = re.fullmatch(r"([VX]?)([01])", names[0])
    if not start:
        return False
    prefix, first = start.groups()
    return all(name == f"{prefix}{number}" for number, name in enumerate(names, int(first)))


def _check_title(lines: _Lines) -> None:
    """A first line of unique names that is set apart, or is the only line of one cell."""
    has_blank_below = np.diff(lines.numbers) > 1
    is_set_apart = has_blank_below[0] and not has_blank_below[1:].any()
    is_only_single = lines.sizes[0] == 1 and lines.sizes[1:].min() > 1
    is_no_chance = len(lines.sizes) >= _ENOUGH_LINES or " " in lines.names[0]
    stands_out = is_set_apart or (is_only_single and is_no_chance)
    if stands_out and lines.first_line_is_unique():
        lines.refuse(lines.occurring_in(lines.first_line), _LIKE_TITLE)


def _check_undivided_lines(lines: _Lines, separator: str) -> None:
    """Lines of one cell in which something else than the separator seems to divide nodes."""
    n_divided = np.count_nonzero(lines.sizes > 1)
    if n_divided == 0:
        lines.refuse(lines.matching(_WITH_SEPARATOR), _LIKE_SEVERAL)
        is_joined = lines.matching(_JOINED_WORDS)
        if is_joined.all():
            lines.refuse(is_joined, _LIKE_SEVERAL)
        return
    single_cells = lines.codes[lines.starts[lines.sizes == 1]]
    too_many = _UNDIVIDED_PER_DIVIDED * n_divided
    if len(single_cells) < too_many:
        return
    is_spaced = lines.matching(_WITH_SPACE) & lines.occurring_in(single_cells)
    if np.count_nonzero(is_spaced[single_cells]) >= too_many:
        lines.refuse(is_spaced, f"and few lines have {separator!r}, so spaces may divide the nodes")


def _check_comments(lines: _Lines) -> None:
    """Names that start with # or %, unless one also stands inside a line, as hashtags do."""
    is_marked = np.array([name[0] in "#%" for name in lines.names])
    if not is_marked[np.delete(lines.codes, lines.starts)].any():
        lines.refuse(is_marked, "which may be a comment; if it is one, put a space after the mark")


def _check_hyperedge_names(lines: _Lines) -> None:
    """A name and a colon before the members of every line, as in "p1: ann, bo"."""
    first_cells = lines.names[lines.codes[lines.starts]]
    if len(first_cells) > 1 and all(": " in name or name.endswith(":") for name in first_cells):
        is_inside_line = lines.occurring_in(np.delete(lines.codes, lines.starts))
        lines.refuse(
            ~is_inside_line, "which seems to start with the hyperedge's name; delete those"
        )


def _check_padding(lines: _Lines) -> None:
    """Lines of one length, some of which end in "NA, NA", as R pads the short ones."""
    width = lines.sizes[0]
    if width <= 2 or (lines.sizes != width).any():
        return
    is_na = lines.names == "NA"
    last_two_cells = lines.codes.reshape(-1, width)[:, -2:]
    if is_na[last_two_cells].all(axis=1).any():
        lines.refuse(is_na, "which seems to pad short lines; leave those cells empty")


def _check_names_cut_at_commas(lines: _Lines, text: str) -> None:
    """The second halves of names such as "Smith, J." and of tuples such as "(0, 1)"."""
    if "." in text or ")" in text:
        is_piece = lines.matching(_INITIALS_OR_TUPLE_END)
        if is_piece[lines.codes].mean() > _MAX_PIECE_SHARE:
            lines.refuse(is_piece, _LIKE_PIECE)
    # Initials without points could be nodes, unless they follow every name and nothing else.
    if lines.sizes.max() > 2 and (lines.sizes % 2 == 0).all():
        is_initials = lines.matching(_BARE_INITIALS)
        surnames, initials = lines.codes.reshape(-1, 2).T
        if is_initials[initials].all() and not is_initials[surnames].any():
            lines.refuse(is_initials, _LIKE_PIECE)
