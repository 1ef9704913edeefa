"""Columns whose cells list several values: how they are split, and which values are the same."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from hypergraph_ssl.core.ids import first_seen
from hypergraph_ssl.io.columns import as_text, cell_text, fold, group_alike
from hypergraph_ssl.solvers.rows import Rows

Split = Callable[[str], Sequence[str]]

WHOLE: tuple[str, Split] = "", lambda cell: (cell,)
PEOPLE = re.compile(r"author|editor|inventor|creator|^a[uf]$")
NOT_NAMES = re.compile(r"keyword|affiliation|address|institution|countr|mail|orcid|\bids?\b|_id")
TAGS = re.compile(r"keyword|\btags?\b|\bids\b|members|terms")
# Not the semicolon of an HTML entity, or of a DOI that ends like "3.0.CO;2-X".
SEMICOLON = re.compile(r";(?<!&amp;)(?!(?<=\.[Cc][Oo];)\d-)")
AND = re.compile(r"(?<=\s)(?:and|AND|&)(?=\s)")
INITIALS = re.compile(r"(?:[^\W\d_]\.[ -]?)+[^\W\d_]?|[A-Z]{1,3}|[JS]r\.?")
ET_AL = re.compile(r"\bet\.? al\.?\s*$")
ENDS_IN_YEAR = re.compile(r"\(\d{4}\)$")
PLACEHOLDER = re.compile(r"\[?(no [a-z ]{1,30} available|anonymous)\]?|.*/a9999999999|")
ABSENT = {"?", "-", "--", "n/a", "nan", "none", "null", "unknown", "anon", "et al", "others"}


@dataclass
class Values:
    """The distinct values of a column, and the rows that hold each."""

    names: np.ndarray
    rows: Rows
    split: str  # what the cells were split at, in words; empty if they were not


def column_values(column: pd.Series, separator: str | None) -> Values:
    """Split a column's cells, merge the spellings of each value, and drop placeholders."""
    name = fold(str(column.name))
    people = bool(PEOPLE.search(name)) and not NOT_NAMES.search(name)
    cells = column.astype(object).to_numpy()
    lists: list[Sequence[str]]
    if not set(map(type, cells)).isdisjoint([list, tuple, set, frozenset, np.ndarray]):
        owners, split = np.arange(len(cells)), "lists"
        lists = [_items(cell) for cell in cells]
    else:
        owners, distinct = first_seen(as_text(cells))
        texts = distinct.tolist()
        if people and separator is None:
            texts = [ET_AL.sub("", text) if "al" in text[-5:] else text for text in texts]
        split, cut = _rule(name, people, texts, separator)
        lists = list(map(cut, texts))
    lengths = np.fromiter(map(len, lists), np.int64, len(lists))
    key = _name_key if people else _key
    codes, names = group_alike(np.fromiter(chain.from_iterable(lists), object), key)
    kept = np.array([not PLACEHOLDER.fullmatch(text.casefold()) for text in names], bool)
    if split or people:  # among categories, "none" and "?" are categories too
        kept &= np.array([text.casefold().rstrip(".") not in ABSENT for text in names], bool)
        # R writes NA for an empty cell. Beside other values, it is someone's id.
        accompanied = np.bincount(codes, np.repeat(lengths > 1, lengths), len(names)) > 0
        kept &= accompanied | (names != "NA")
    matrix = Rows.from_lengths(lengths, codes, None, len(names)).csr(bool)[owners].T.tocsr()
    matrix.sum_duplicates()
    return Values(names[kept], Rows.from_csr(matrix).take(kept), split)


def _items(cell: object) -> list[str]:
    if isinstance(cell, set | frozenset):
        return sorted(map(cell_text, cell))
    return list(map(cell_text, cell if isinstance(cell, list | tuple | np.ndarray) else [cell]))


def _key(text: str) -> str:
    return fold(text).replace(", ", ",").replace(" ,", ",").replace(". ", ".")


def _name_key(text: str) -> str:
    """The same for "Smith, J.C.", "SMITH J. C." and "Smith,J C"."""
    return fold(text.replace(".", " ").replace(",", " ").replace("’", "'"))


def _rule(name: str, people: bool, cells: list[str], separator: str | None) -> tuple[str, Split]:
    """One way to split a whole column, so that a cell with a single value is never cut."""
    if separator is not None:
        return (repr(separator), re.compile(re.escape(separator)).split) if separator else WHOLE
    marks = {"';'": SEMICOLON, "'|'": re.compile(r"\|"), "line ends": re.compile(r"\r\n?|\n")}
    counts = {
        mark: sum(bool(pattern.search(cell.strip())) for cell in cells)
        for mark, pattern in marks.items()
    }
    mark = max(counts, key=counts.__getitem__)
    if mark == "line ends" and people and any(map(AND.search, cells)):
        counts[mark] = 0  # BibTeX's names, wrapped
    if counts[mark]:
        if mark == "';'" and "ref" in name and _most(ENDS_IN_YEAR.search, cells):
            # Scopus also puts semicolons between the authors of one reference.
            return "';' after a year", re.compile(r"(?<=\(\d{4}\));").split
        if people and mark == "';'":  # an older Scopus export may be joined to a newer one
            return mark, lambda cell: _initialled_names(cell) or SEMICOLON.split(cell)
        commas = sum("," in cell and ";" not in cell for cell in cells)
        if mark == "';'" and TAGS.search(name) and 2 * commas > counts[mark]:
            # Each publisher lists keywords in its own way.
            return "';' or ','", lambda cell: cell.split(";" if ";" in cell else ",")
        return mark, marks[mark].split
    parts = [part for cell in cells for part in (AND.split(cell) if people else [cell])]
    pieces = [_pieces(part) for part in parts if "," in part.strip(", ")]
    if people or _most(lambda row: any(map(_has_initials, row)), pieces):
        paired = _inverted(pieces)
        found = ["'and'"] * (len(parts) > len(cells)) + ["','"] * any(
            len(_names(",".join(row), paired)) > 1 for row in pieces
        )
        return " and ".join(found), lambda cell: [
            person for part in AND.split(cell) for person in _names(part, paired)
        ]
    if pieces and (TAGS.search(name) or _interchangeable(pieces)):
        return "','", _pieces
    return WHOLE


def _most(test: Callable, items: list) -> bool:
    return 2 * sum(map(bool, map(test, items))) > sum(map(bool, items))


def _pieces(text: str) -> list[str]:
    return [piece for piece in map(str.strip, text.split(",")) if piece]


def _has_initials(piece: str) -> bool:
    """Whether a piece ends like "J.", "Smith J.C." or "Wu S.-J."."""
    return bool(re.search(r"(?:^|[ .-])[^\W\d_]\.$", piece[-3:]))


def _initialled_names(cell: str) -> list[str]:
    """The names of "Smith J., Lee K." or "Smith, J., Lee, K."; none for any other form."""
    names = [] if ";" in cell else _names(cell, paired=False)
    return names if all(map(_has_initials, names)) else []


def _interchangeable(rows: list[list[str]]) -> bool:
    """Whether pieces turn up both first and later, as a list's do and "Paris, France"'s do not."""
    first = {fold(row[0]) for row in rows if row}
    later = {fold(piece) for row in rows for piece in row[1:]}
    return 4 * len(first & later) > len(first)


def _inverted(rows: list[list[str]]) -> bool:
    """Whether commas stand inside names, as in "Smith, John", and not only between them."""
    rows = [[piece for piece in row if not re.fullmatch(r"[JS]r\.?", piece)] for row in rows]
    if 10 * sum(len(row) % 2 for row in rows) > len(rows):
        return False
    if _most(lambda row: any(" " not in piece for piece in row[:2]), rows):
        return not _interchangeable([row[:2] for row in rows])
    return False


def _names(text: str, paired: bool) -> list[str]:
    names: list[list[str]] = []
    open_name = False  # the last name has only its surname so far
    for piece in _pieces(text):
        suffix = bool(re.fullmatch(r"[JS]r\.?|I{2,3}", piece))
        dotted = "." in piece and INITIALS.fullmatch(piece)
        if names and (suffix or (open_name and (paired or dotted))):
            names[-1].append(piece)
            open_name &= suffix
        else:
            names.append([piece])
            open_name = True
    return list(map(", ".join, names))
