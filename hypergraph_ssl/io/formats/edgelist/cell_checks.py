"""Text in an edge list that is more likely something else than a node."""

import re

import numpy as np

from hypergraph_ssl.io.text import INTEGER

TOP = 10  # lines among which a title or header is looked for
AS_IT_IS = "To read every line as nodes, name the separator with separator= or --separator."
_TITLE = "which looks like a title, header or note; if it is one, start the line with '# '"
MATRIX_ADVICE = "For a nodes x hyperedges matrix, name the format 'incidence_matrix'."
TABLE_ADVICE = (
    "An incidence table has the columns edge and node; for other tables use from_table or --link. "
    f"{MATRIX_ADVICE} {AS_IT_IS}"
)


class TableError(ValueError):
    """The text is a table with named columns, and no edge list."""


class Cells:
    """An edge list's cells, to be searched for text that is likely no node."""

    def __init__(self, sizes: np.ndarray, codes: np.ndarray, names: np.ndarray) -> None:
        self.lines = np.flatnonzero(sizes)
        self.sizes, self.codes, self.names = sizes[self.lines], codes, names
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.numeric = self._matching(r"[-+]?[0-9][-+0-9eE.,;|\s]*")

    def check(self, text: str, separator: str) -> None:
        """Refuse a table, a title, a weight, a comment, or a whole hyperedge in one cell."""
        if len(self.codes):
            self._check_numbers(separator)
            self._check_first_line(_has_gaps(text, separator))
            self._check_separator(separator)
            self._check_marks()
            if separator == ",":
                self._check_commas_in_names(text)

    def _check_numbers(self, separator: str) -> None:
        if not self.numeric.any():
            return
        several = self._matching(r"[0-9]+([,;|\s]+[0-9]+)+")
        self._refuse(several, "which looks like several nodes or a decimal")
        if self._matching(INTEGER).any():
            decimal = r"-?([0-9]*\.[0-9]+([eE][-+]?[0-9]+)?|[0-9][eE][-+][0-9]+)"
            self._refuse(self._matching(decimal), "a decimal among integer ids")
        numbers = np.add.reduceat(self.numeric[self.codes], self.starts, dtype=np.int64)
        body = np.flatnonzero(numbers == self.sizes)
        if len(body) > 1 and body[-1] - body[0] == len(body) - 1 >= len(self.lines) - 1 - TOP:
            wordy = (numbers < self.sizes) if separator == " " else (numbers == 0)
            self._refuse(~self.numeric & wordy.any(), _TITLE)

    def _check_first_line(self, has_gaps: bool) -> None:
        """A title or header stands out, and its words are no other line's."""
        sizes, width, count = self.sizes, self.sizes[0], len(self.lines)
        head, rest = self.codes[:width], self.codes[width:]
        if count < 3 or sizes.max() == 1:
            return
        own = not np.isin(head, rest).any()
        named = own and ((has_gaps and width == sizes.max()) or self._has_columns(head, rest))
        if width > 1 and (named or self._is_numbered(head, rest)):
            raise TableError(
                f"Line {self.lines[0] + 1:,} has {self.names[0][:60]!r}, which looks like a "
                f"column's name. {TABLE_ADVICE}"
            )
        apart = np.diff(self.lines) > 1
        lone = width == 1 and sizes[1:].min() > 1 and (count >= TOP or " " in self.names[0])
        self._refuse(np.array([own and (lone or (apart[0] and not apart[1:].any()))]), _TITLE)

    def _is_numbered(self, head: np.ndarray, rest: np.ndarray) -> bool:
        """Whether the first line numbers the columns above names, as pandas and R do."""
        if not _is_numbering(self.names[head]):
            return False
        widest = self.sizes[1:].max()
        if _is_numbering(self.names[self.codes[self.starts[1:]]]):  # the rows are numbered too
            rest, widest = np.delete(rest, self.starts[1:] - len(head)), widest - 1
        like_head = self._matching(re.escape(self.names[0].rstrip("01")) + r"\d+")
        return widest == len(head) and not like_head[rest].any()

    def _has_columns(self, head: np.ndarray, rest: np.ndarray) -> bool:
        """Whether full rows each have a number or a repeat, or each name keeps to one column."""
        if (self.sizes != len(head)).any() or self.numeric[head].any():
            return False
        rows = rest.reshape(-1, len(head))
        valued = (np.diff(np.sort(rows)) == 0).any(axis=1) | self.numeric[rows].any(axis=1)
        columns = np.zeros(len(self.names), np.int64)
        columns[rows] = np.arange(rows.shape[1])
        kept = (columns[rows] == np.arange(rows.shape[1])).all()
        return valued.all() or (kept and len(rows) >= TOP and 4 * len(self.names) < 3 * rows.size)

    def _check_separator(self, separator: str) -> None:
        if self.sizes.max() == 1:
            self._refuse(self._matching(r"[^,;:|\t]*[,;:|\t].*"), "which looks like several nodes")
            if (joined := self._matching(r"\w+([^\w\s.]+[\w.]+)+")).all():
                self._refuse(joined, "which looks like several nodes")
        lone, divided = self.codes[self.starts[self.sizes == 1]], np.count_nonzero(self.sizes > 1)
        if 0 < 3 * divided <= len(lone):
            spaced = self._matching(r"\S+ .*") & np.isin(np.arange(len(self.names)), lone)
            if 3 * divided <= spaced[lone].sum():
                self._refuse(
                    spaced, f"and few lines have {separator!r}, so spaces may divide the nodes"
                )

    def _check_marks(self) -> None:
        """Comments, a name and a colon before the members, and R's padding of short lines."""
        names, codes = self.names, self.codes
        inner = np.zeros(len(names), bool)
        inner[np.delete(codes, self.starts)] = True
        marked = np.array([name[0] in "#%" for name in names])
        if not (marked & inner).any():
            self._refuse(marked, "which may be a comment; if it is one, put a space after the mark")
        firsts = names[codes[self.starts]]
        if len(firsts) > 1 and all(": " in f"{name} " for name in firsts):
            self._refuse(~inner, "which seems to start with the hyperedge's name; delete those")
        if (self.sizes == self.sizes[0]).all() and self.sizes[0] > 2:
            padding = (names == "NA")[codes].reshape(-1, self.sizes[0])
            if padding[:, -2:].all(axis=1).any():
                self._refuse(
                    names == "NA", "which seems to pad short lines; leave those cells empty"
                )

    def _check_commas_in_names(self, text: str) -> None:
        """Names such as "Smith, J." and tuples such as "(0, 1)", which the separator has cut."""
        doubt = "which seems cut from its name at a comma; quote the names, or divide them by ';'"
        if "." in text or ")" in text:
            pieces = self._matching(r"(?:[^\W\d_]\.[ -]?)+[^\W\d_]?|[^()]*+\)")
            if 10 * np.count_nonzero(pieces[self.codes]) > len(self.codes):
                self._refuse(pieces, doubt)
        # Initials without points could be nodes, unless they follow every name and nothing else.
        if self.sizes.max() > 2 and not (self.sizes % 2).any():
            capitals = self._matching(r"[A-Z]{1,3}")
            if capitals[self.codes[1::2]].all() and not capitals[self.codes[::2]].any():
                self._refuse(capitals, doubt)

    def _matching(self, pattern: str | re.Pattern[str]) -> np.ndarray:
        matches = map(re.compile(pattern).fullmatch, self.names)
        return np.fromiter(map(bool, matches), bool, len(self.names))

    def _refuse(self, suspects: np.ndarray, doubt: str) -> None:
        if suspects.any():
            first = suspects.argmax()
            row = self.starts.searchsorted((self.codes == first).argmax(), "right") - 1
            name = self.names[first][:60]
            raise ValueError(f"Line {self.lines[row] + 1:,} has {name!r}, {doubt}. {AS_IT_IS}")


def _has_gaps(text: str, separator: str) -> bool:
    """Whether several of the first lines have an empty cell between two others."""
    lines = (line.strip(separator) for line in text[:100_000].split("\n")[: 5 * TOP])
    return separator != " " and sum(2 * separator in line for line in lines) > 1


def _is_numbering(names: np.ndarray) -> bool:
    """Whether names count up from 0 or 1, perhaps after a letter: 0, 1, 2 or V1, V2, V3."""
    if not (start := re.fullmatch(r"([VX]?)([01])", names[0])):
        return False
    return all(name == f"{start[1]}{i}" for i, name in enumerate(names, int(start[2])))
