"""What an edge list leaves unsaid: its separator, and which text is not a node."""

import re

import numpy as np

from hypergraph_ssl.core.ids import first_seen
from hypergraph_ssl.io.columns import tidy
from hypergraph_ssl.io.text import INTEGER

SEPARATORS = "\t;|,"  # ids hold the later ones more often than the earlier ones
_TOP = 10  # lines among which a title or header is looked for
_MEMBER_COLUMN = re.compile(
    r"source|target|from|to|(node|vertex|member|author|column)s?([ _]?(id)?[ _]?\d*)|(hyper)?edges",
    re.IGNORECASE,
)
_TABLE_COLUMN = re.compile(
    r"((hyper)?edge|node|paper|author|title|year|doi|abstract|weight|label|source|target|user"
    r"|group|member|topic)s?([ _]?(id|name|weight))?|id",
    re.IGNORECASE,
)
_WEB_OF_SCIENCE = {"PT", "AU", "TI"}
_AS_IT_IS = "To read every line as nodes, name the separator with separator= or --separator."
_TITLE = "which looks like a title, header or note; if it is one, start the line with '# '"
_TABLES = (
    "An incidence table has the columns edge and node; for other tables use from_table or --link. "
    + _AS_IT_IS
)


class TableError(ValueError):
    """The text is a table with named columns, and no edge list."""


def without_heading(text: str) -> str:
    """Empty the lines down to a header such as ``source,target``; refuse a table's header."""
    top = text.split("\n", _TOP)
    for number, line in enumerate(top[:_TOP], 1):
        cells = [cell.strip('"# ') for cell in re.split(f"[{SEPARATORS}]", line, maxsplit=100)]
        cells = [cell for cell in cells if cell]
        if len(cells) == 1 and not _MEMBER_COLUMN.fullmatch(cells[0]):
            cells = cells[0].split()
        named = len(cells) > 1 or "".join(cells).lower().endswith("s")
        if named and all(map(_MEMBER_COLUMN.fullmatch, cells)):
            rest = "\n".join(top[number:])
            if not rest.strip() or any(_has_namesake(rest, cell) for cell in cells):
                return text
            titles = [title for title in top[: number - 1] if title.strip(SEPARATORS + " ")]
            unlike = _has_separator(rest[:1000]) or not re.search(r"[^\d\s]", rest[:1000])
            if not titles or (unlike and not any(map(_has_separator, titles))):
                return "\n" * number + rest
        columns = {cell.lower() for cell in cells if _TABLE_COLUMN.fullmatch(cell)}
        if len(columns) > 1 or set(cells) >= _WEB_OF_SCIENCE:
            raise TableError(
                f"Line {number}, {line[:60]!r}, looks like the header of a table. {_TABLES}"
            )
    return text


def _has_namesake(text: str, name: str) -> bool:
    """Whether some node is called like this, as node3 is like node1, but tom is not like to."""
    stem = re.escape(name.rstrip("0123456789"))
    return bool(re.search(rf"{stem}(?<!\w{stem})\d*\b", text))


def _has_separator(line: str) -> bool:
    return bool(re.search(f"[{SEPARATORS}]", line.strip(SEPARATORS + " ")))


def without_brackets(text: str) -> str:
    """Lines such as ``[1, 2]`` or ``{'a', 'b'}``, as Python prints them, without the brackets."""
    if not text.lstrip().startswith(("[", "{", "(")):
        return text
    lines = [line.strip().rstrip(",") for line in text.split("\n")]
    if any(line and line[0] + line[-1] not in ("[]", "{}", "()") for line in lines):
        return text
    inner = "\n".join(line[1:-1] for line in lines)
    return re.sub(r"""(?m)(?:^|(?<=,)) ?'([^'"\n]*)'(?=,|$)""", r'"\1"', inner)


def separator(text: str) -> str:
    """The first of `SEPARATORS` that divides most lines, or a space if there is none."""
    if '"' in text:
        text = re.sub(r'"[^"\n]*"', "_", text)
    found = [mark for mark in SEPARATORS if mark in text]
    if len(found) < 2 and found != ["\t"]:
        return found[0] if found else " "
    lines = [line.strip(SEPARATORS + " ") for line in text.split("\n")]
    counts = {mark: count for mark in found if (count := sum(mark in line for line in lines))}
    if not counts:
        return " " if found == ["\t"] else found[-1]
    first, usual = next(iter(counts)), max(counts, key=counts.__getitem__)
    if 2 * counts[first] <= counts[usual]:
        number = next(number for number, line in enumerate(lines, 1) if first in line)
        raise ValueError(
            f"Most lines are divided by {usual!r}, but line {number:,} has {first!r}. "
            "Name the separator with separator= or --separator."
        )
    return first


def merge_lookalikes(codes: np.ndarray, names: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Names that differ only in spacing or Unicode form take the first one's spelling."""
    joined = "".join(names)
    if joined.isascii() and "  " not in joined:
        return codes, names
    merged = first_seen(np.array(list(map(tidy, names)), object))[0]
    return merged[codes], names[np.unique(merged, return_index=True)[1]]


class Cells:
    """An edge list's cells, to be searched for text that is likely no node."""

    def __init__(self, sizes: np.ndarray, codes: np.ndarray, names: np.ndarray) -> None:
        self.lines = np.flatnonzero(sizes)
        self.sizes, self.codes, self.names = sizes[self.lines], codes, names
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.numeric = self._matching(r"[-+]?[0-9][-+0-9eE.,;|\s]*")

    def check(self, separator: str) -> None:
        """Refuse a table, a title, a weight, a comment, or a whole hyperedge in one cell."""
        if len(self.codes):
            self._check_numbers(separator)
            self._check_first_line()
            self._check_separator(separator)
            self._check_marks()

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
        if len(body) > 1 and body[-1] - body[0] == len(body) - 1 >= len(self.lines) - 1 - _TOP:
            wordy = (numbers < self.sizes) if separator == " " else (numbers == 0)
            self._refuse(~self.numeric & wordy.any(), _TITLE)

    def _check_first_line(self) -> None:
        """A title or header stands out, and its words are no other line's."""
        sizes, width, count = self.sizes, self.sizes[0], len(self.lines)
        head, rest = self.codes[:width], self.codes[width:]
        if count < 3 or sizes.max() == 1:
            return
        own = not np.isin(head, rest).any()
        if width > 1 and (self._is_numbered(head, rest) or (own and self._has_columns(head, rest))):
            raise TableError(
                f"Line {self.lines[0] + 1:,} has {self.names[0][:60]!r}, which looks like a "
                f"column's name. {_TABLES}"
            )
        apart = np.diff(self.lines) > 1
        lone = width == 1 and sizes[1:].min() > 1 and (count >= _TOP or " " in self.names[0])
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
        return valued.all() or (kept and len(rows) >= _TOP and 4 * len(self.names) < 3 * rows.size)

    def _check_separator(self, separator: str) -> None:
        if self.sizes.max() == 1:
            self._refuse(self._matching(r"[^,;:|\t]*[,;:|\t].*"), "which looks like several nodes")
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

    def _matching(self, pattern: str | re.Pattern[str]) -> np.ndarray:
        matches = map(re.compile(pattern).fullmatch, self.names)
        return np.fromiter(map(bool, matches), bool, len(self.names))

    def _refuse(self, suspects: np.ndarray, doubt: str) -> None:
        if suspects.any():
            first = suspects.argmax()
            row = self.starts.searchsorted((self.codes == first).argmax(), "right") - 1
            name = self.names[first][:60]
            raise ValueError(f"Line {self.lines[row] + 1:,} has {name!r}, {doubt}. {_AS_IT_IS}")


def _is_numbering(names: np.ndarray) -> bool:
    """Whether names count up from 0 or 1, perhaps after a letter: 0, 1, 2 or V1, V2, V3."""
    if not (start := re.fullmatch(r"([VX]?)([01])", names[0])):
        return False
    return all(name == f"{start[1]}{i}" for i, name in enumerate(names, int(start[2])))
