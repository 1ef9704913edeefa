"""RIS, MEDLINE and Web of Science's plain text, which give each field a line after its tag.

The whole text is split at its tags at once, and then sorted into a column for each tag.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NoReturn

import numpy as np
import pandas as pd

from hypergraph_ssl.io.tables.grid import check_size
from hypergraph_ssl.io.text import unix_lines

_CHARACTERS_PER_BLOCK = 2**21  # the pieces of one block are alive at a time
_RIS_START = re.compile(r"^TY( {1,2})-", re.MULTILINE)


@dataclass(frozen=True)
class _Syntax:
    """How a format marks its fields and records."""

    tag: re.Pattern[str]  # a line end and the tag after it, which is the only group
    first_line: str  # how a record starts
    end: str | None  # the tag that ends a record
    wraps: bool  # whether a field's further lines continue it, unless its tag lists
    listing: frozenset[str] = frozenset()  # tags with a value on each line

    @property
    def start(self) -> str:
        return self.first_line.rstrip(" -")


_MEDLINE = _Syntax(re.compile(r"\n(?=[A-Z ]{4}[-–])([A-Z]{2,4}) *[-–]"), "PMID-", None, wraps=True)
_WEB_OF_SCIENCE = _Syntax(
    re.compile(r"\n([A-Z][A-Z0-9])(?![^ \t\n])"),
    "PT ",
    "ER",
    wraps=True,
    listing=frozenset(["AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "CR"]),
)
_CONTENT_TAGS = frozenset(["TI", "T1", "AU", "A1", "AB"])  # these never stand between records


def _ris(text: str) -> _Syntax:
    """RIS has two spaces before the dash. A file whose first tag has one may have either."""
    first = _RIS_START.search(text)
    gap = first[1] if first else "  "
    tag = r"([A-Z][A-Z0-9]{1,4})  [-–]" if gap == "  " else r"([A-Z][A-Z0-9])  ?[-–]"
    return _Syntax(re.compile(rf"\n{tag}"), f"TY{gap}-", "ER", wraps=False)


def parse_tagged(text: str, format: str, file_name: str) -> pd.DataFrame:
    """A row for each record and a column for each tag, whose values have a line each.

    >>> text = "TY  - JOUR\\nAU  - Ito, K.\\nAU  - Wen, L.\\nER  - \\n"
    >>> parse_tagged(text, "RIS", "a.ris").to_dict("list")
    {'TY': ['JOUR'], 'AU': ['Ito, K.\\nWen, L.']}
    """
    # Each of several joined files has a byte-order mark, and text from a web page hard spaces.
    text = unix_lines(text).replace("\ufeff", "").replace("\xa0", " ")
    syntax = _ris(text) if format == "RIS" else _MEDLINE if format == "MEDLINE" else _WEB_OF_SCIENCE
    reader = _Reader(text, syntax, file_name)
    blocks = [reader.columns(block) for block in _blocks(text, syntax.first_line)]
    if reader.n_records == 0:
        raise ValueError(f"{file_name} holds no records.")
    tags = list(dict.fromkeys(tag for block in blocks for tag in block))
    check_size(reader.n_records * len(tags))
    columns = {
        tag: np.concatenate(
            [block.get(tag, np.full(len(block[syntax.start]), None)) for block in blocks]
        )
        for tag in tags
    }
    table = pd.DataFrame(columns, dtype=object, copy=False)
    reader.check_end(table)
    table.attrs["notes"] = []
    if syntax is _WEB_OF_SCIENCE and text.startswith("FN ") and "\nEF" not in text[-100:]:
        table.attrs["notes"] = ["The closing line EF is missing, so later records may be too."]
    return table


def _blocks(text: str, first_line: str) -> Iterator[str]:
    """The text in pieces of whole records. Each starts with a line end."""
    start = 0
    while start < len(text):
        stop = text.find(f"\n{first_line}", start + _CHARACTERS_PER_BLOCK)
        stop = len(text) if stop < 0 else stop
        yield text[start:stop] if start else f"\n{text[:stop]}"
        start = stop


class _Reader:
    """Turns the blocks of one file into columns, and counts its records."""

    def __init__(self, text: str, syntax: _Syntax, file_name: str) -> None:
        self.text = text
        self.syntax = syntax
        self.file_name = file_name
        self.n_records = 0

    def columns(self, block: str) -> dict[str, np.ndarray]:
        """For each tag, its text in each of a block's records, or None."""
        tags, values = self._fields(block)
        codes, names = pd.factorize(tags)

        def are(*wanted: str | None) -> np.ndarray:
            return np.array([name in wanted for name in names], bool)[codes]

        is_start = are(self.syntax.start)
        records = np.cumsum(is_start) - 1
        is_inside = self._are_inside(is_start, are(self.syntax.end), are(*_CONTENT_TAGS))
        if self.syntax is _MEDLINE:
            _name_author_ids(values, are("FAU"), are("AUID"))

        n_records = int(is_start.sum())
        kept = np.flatnonzero(is_inside & values.astype(bool))
        kept = kept[np.argsort(codes[kept], kind="stable")]
        columns = {self.syntax.start: np.full(n_records, None)}
        for fields in np.split(kept, np.flatnonzero(np.diff(codes[kept])) + 1):
            if len(fields) > 0:
                tag = names[codes[fields[0]]]
                check_size(n_records * len(columns))
                columns[tag] = self._column(tag, values[fields], records[fields], n_records)
        self.n_records += n_records
        return columns

    def _fields(self, block: str) -> tuple[np.ndarray, np.ndarray]:
        if self.syntax.end and not self.syntax.wraps:
            # A file that ends without a line end runs straight into the one that is joined to it.
            block = re.sub(r"\nER  - ?(?=TY  -)", "\nER  -\n", block)
        pieces = self.syntax.tag.split(block)
        n_fields = len(pieces) // 2
        tags = np.fromiter(pieces[1::2], object, n_fields)
        return tags, np.fromiter(map(str.strip, pieces[2::2]), object, n_fields)

    def _are_inside(
        self, is_start: np.ndarray, is_end: np.ndarray, is_content: np.ndarray
    ) -> np.ndarray:
        """A mask of the fields within records. A record without its start or end is an error."""
        n_started = np.cumsum(is_start)
        depth = n_started - np.cumsum(is_end) if self.syntax.end else np.minimum(n_started, 1)
        is_wrong = (depth > 1) | (depth < 0) | (is_content & (depth == 0))
        is_open = self.syntax.end and depth[-1:].any()
        if is_wrong.any() and depth[is_wrong.argmax()] < 1:
            self._fail(n_started[is_wrong.argmax()], f"is followed by one without {self._start()}")
        if is_wrong.any() or is_open:
            number = n_started[is_wrong.argmax()] - 1 if is_wrong.any() else n_started[-1]
            self._fail(number, f"does not end in {self.syntax.end}, so it is cut short")
        return depth == 1

    def _column(
        self, tag: str, values: np.ndarray, records: np.ndarray, n_records: int
    ) -> np.ndarray:
        is_wrapped = self.syntax.wraps and tag not in self.syntax.listing
        line_break = " " if is_wrapped else "\n"
        texts = [_rejoined(text, line_break) if "\n" in text else text for text in values.tolist()]
        firsts = np.flatnonzero(np.diff(records, prepend=-1))
        if len(firsts) < len(texts):
            if tag == "TI" and self.syntax.wraps:
                repeat = records[np.argmin(np.diff(records))]
                self._fail(repeat + 1, f"has two titles, as if the next had no {self._start()}")
            bounds = pairwise([*firsts.tolist(), len(texts)])
            texts = ["\n".join(texts[start:stop]) for start, stop in bounds]
        column = np.full(n_records, None)
        column[records[firsts]] = np.fromiter(texts, object, len(texts))
        return column

    def check_end(self, table: pd.DataFrame) -> None:
        """Refuse a file that was cut where no missing end tag shows it."""
        last_line = self.text[self.text.rfind("\n") + 1 :]
        if last_line and self.syntax.first_line[:-1].startswith(last_line):
            self._fail(0, "is followed by one that is cut short")
        if self.syntax is _MEDLINE:
            # PubMed ends an article with its source, and a book's record with its dates.
            last = table.iloc[-1].dropna()
            ending = "CRDT" if "BTI" in last else "SO"
            if ending not in last and ("SO" in table or "OWN" in table):
                self._fail(0, f"has no {ending} line, so it is cut short")

    def _start(self) -> str:
        return f"its first line, {self.syntax.start}"

    def _fail(self, number_in_block: int, fault: str) -> NoReturn:
        """Name a record, counted from 1 in the current block; 0 is the one before."""
        number = self.n_records + int(number_in_block)
        advice = "Mend the file, or export it again."
        if number == 0:
            raise ValueError(f"Record 1 of {self.file_name} lacks {self._start()}. {advice}")
        start = re.compile(rf"^(?:ER  - ?)?{self.syntax.start}\b", re.MULTILINE)
        starts = [match.start() for match in start.finditer(self.text)]
        line = self.text.count("\n", 0, starts[min(number, len(starts)) - 1]) + 1
        raise ValueError(
            f"Record {number:,} of {self.file_name}, from line {line:,}, {fault}. {advice}"
        )


def _rejoined(text: str, line_break: str) -> str:
    """Several lines without their indents, and without blank ones."""
    return line_break.join(filter(None, map(str.strip, text.split("\n"))))


def _name_author_ids(values: np.ndarray, is_author: np.ndarray, is_id: np.ndarray) -> None:
    """Put its author before each id, as "Ito, Ken/ORCID: ...", since only its place told whose."""
    authors = np.maximum.accumulate(np.where(is_author, np.arange(len(values)), 0))
    values[is_id] = values[authors[is_id]] + "/" + values[is_id]
