"""From a vendor's columns to the one set that all formats share."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np
import pandas as pd

from hypergraph_ssl.bibliography.people import parse_person
from hypergraph_ssl.bibliography.references import split_references
from hypergraph_ssl.bibliography.texts import find_doi
from hypergraph_ssl.bibliography.vendors import ORCID, Export, Field, author_identity, column_key
from hypergraph_ssl.io.tables.bibtex import decode_latex
from hypergraph_ssl.io.tables.cells import ListText
from hypergraph_ssl.io.tables.formulas import restore
from hypergraph_ssl.io.tables.list_cells import split_cells
from hypergraph_ssl.io.tables.values import is_placeholder

TEXTS = "title", "abstract", "year", "source", "volume", "issue", "pages", "doi", "document_type"
LISTS = "authors", "author_ids", "keywords", "references", "ids"
COMMON = (*TEXTS, *LISTS)

_YEAR = re.compile(
    r"(?<!\d)(1(?=\D?[5-9])|2(?=\D?0))[,.\xa0]?([0-9]{3})"
)  # a spreadsheet may write 2,020
_NAMED_ORCID = re.compile(rf"(?<![^;\n])([^;/\n]++)/[^;\n]*?({ORCID})")
_NOBODY = frozenset(["", "others", "et al", "et al.", "anonymous", "anon", "anon.", "null", "none"])
_NO_AUTHOR = re.compile(r"(?i)\[|others|et al|anon|null|none")
_MAX_PLACEHOLDER_LENGTH = 50


def objects(values: Iterable[object], count: int = -1) -> np.ndarray:
    """A flat array of any values, even of lists."""
    return np.fromiter(values, object, count)


def check_papers(papers: pd.DataFrame) -> None:
    """Refuse a table that `read_bibliography` did not make."""
    if not isinstance(papers, pd.DataFrame):
        raise TypeError(f"Expected the table of read_bibliography, not a {type(papers).__name__}.")
    for name in "key", *COMMON:
        is_missing = name not in papers.columns
        if is_missing or (name in LISTS and not set(map(type, papers[name])) <= {list, np.ndarray}):
            fault = f"has no column {name!r}" if is_missing else f"has no lists in {name!r}"
            raise ValueError(f"The table {fault}. Read its file with read_bibliography.")


def common_columns(table: pd.DataFrame, export: Export) -> dict[str, np.ndarray]:
    """The `COMMON` columns of a file's records. Text is None where it is missing."""
    cells = _Cells(table, export)
    columns = {name: cells.texts(name) for name in ("title", "abstract", "source", "document_type")}
    columns |= {name: cells.first(name, _numeral) for name in ("volume", "issue", "pages")}
    columns["year"] = cells.first("year", _year)
    columns["doi"] = cells.first("doi", find_doi)
    last_pages = cells.first("last_page", _numeral)
    is_range = columns["pages"].astype(bool) & last_pages.astype(bool)
    columns["pages"][is_range] += "-" + last_pages[is_range]

    columns["authors"], columns["author_ids"] = _authors(cells)
    columns["keywords"] = cells.gathered("keywords")
    columns["ids"] = cells.gathered("ids")
    references = cells.first("references")
    # The much cited are kept once, however many papers cite them.
    known: dict[str, str] = {}
    lists = (_references(cell) for cell in references)
    columns["references"] = objects([known.setdefault(r, r) for r in each] for each in lists)
    return columns


def _references(cell: str | None) -> list[str]:
    if isinstance(cell, ListText):
        return cell.items
    return split_references(cell) if cell else []


def _year(text: str) -> str:
    match = _YEAR.search(text)
    return match[1] + match[2] if match else ""


def _numeral(text: str) -> str:
    """Without the ".0" that pandas adds in a column with blanks, and with BibTeX's "--" as "-"."""
    return text.strip().removesuffix(".0").replace("--", "-")


def _one_line(text: str) -> str:
    text = " ".join(text.split()) if "\n" in text or "\r" in text else text.strip()
    if text.startswith("[") and len(text) < _MAX_PLACEHOLDER_LENGTH and is_placeholder(text):
        return ""
    return restore(text) if text.startswith("'") else text


def _without_latex(text: str) -> str:
    """Decoding is slow, so text without a command only loses its braces."""
    if "\\" in text:
        return decode_latex(text)
    return text.replace("{", "").replace("}", "")


class _Cells:
    """The cells of one file, by the common column that they fill."""

    def __init__(self, table: pd.DataFrame, export: Export) -> None:
        self.table = table
        self.export = export
        # Of "title" and "Title", the first is taken, as it stands in a table that we wrote.
        self.names = {column_key(name): name for name in reversed(table.columns)}

    def _filled(self, common: str) -> Iterator[tuple[Field, np.ndarray, np.ndarray]]:
        """Each field that is there, with the rows in which it is filled and its cells in those."""
        for field in self.export.columns.get(common, []):
            if field.name not in self.names:
                continue
            cells = self.table[self.names[field.name]].to_numpy(object)
            if field.pattern:
                cells = objects(cell and "\n".join(field.pattern.findall(cell)) for cell in cells)
            is_filled = cells.astype(bool)
            if not self.export.tags:
                is_filled &= cells != "NA"  # as R saves an empty cell
            rows = np.flatnonzero(is_filled)
            yield field, rows, cells[rows]

    def first(self, common: str, parse: Callable[[str], str] | None = None) -> np.ndarray:
        """For each row, the first field's text that ``parse`` makes something of."""
        column = np.full(len(self.table), None)
        for _, rows, cells in self._filled(common):
            is_open = ~column[rows].astype(bool)
            texts = objects(map(parse, cells[is_open].tolist())) if parse else cells[is_open]
            is_found = texts.astype(bool)
            column[rows[is_open][is_found]] = texts[is_found]
        return column

    def texts(self, common: str) -> np.ndarray:
        """The first text for each row, on one line."""
        if self.export.name == "BibTeX":
            return self.first(common, lambda text: _one_line(_without_latex(text)))
        return self.first(common, _one_line)

    def _split(self, common: str, field: Field, cells: np.ndarray) -> list[list[str]]:
        """The values in each cell. Blank ones stay, as they keep ids in line with names."""
        separator = self.export.separator
        if field.pattern:
            return [[value.strip() for value in cell.split("\n")] for cell in cells]
        if self.export.tags:
            # A tag has a line for each value, unless the vendor puts all on one.
            return [
                cell.split("\n")
                if "\n" in cell or not separator
                else [value.strip() for value in cell.split(separator)]
                for cell in cells.tolist()
            ]
        if self.export.name == "BibTeX":
            cells = objects(map(_without_latex, cells))
            separator = ";" if common != "keywords" else None
        if common == "author_ids" and not separator:
            return [[id.strip() for id in cell.rstrip("; ").split(";")] for cell in cells]
        lists, list_of_row, _ = split_cells(cells, common, separator)
        return [[" ".join(value.split()) for value in lists[number]] for number in list_of_row]

    def lists(self, common: str) -> np.ndarray:
        """For each row, the values in the first field that is filled, or None."""
        column = np.full(len(self.table), None)
        for field, rows, cells in self._filled(common):
            is_open = ~column[rows].astype(bool)
            column[rows[is_open]] = objects(self._split(common, field, cells[is_open]))
        return column

    def gathered(self, common: str) -> np.ndarray:
        """For each row, the distinct values in all fields."""
        lists: list[list[str]] = [[] for _ in range(len(self.table))]
        for field, rows, cells in self._filled(common):
            for row, values in zip(rows.tolist(), self._split(common, field, cells), strict=True):
                lists[row] += values
        return objects(each and list(dict.fromkeys(filter(None, each))) for each in lists)


def _authors(cells: _Cells) -> tuple[np.ndarray, np.ndarray]:
    """Each paper's authors, and their ids: either none, or one for each, with "" if unknown."""
    names = cells.lists("authors").tolist()
    ids = cells.lists("author_ids").tolist()
    orcids = cells.first("orcids").tolist()
    # Most spellings recur, so each is judged once.
    spellings = set(chain.from_iterable(filter(None, names)))
    nobody = {""} | set(filter(_is_nobody, filter(_NO_AUTHOR.match, spellings)))
    for row, (row_names, row_ids) in enumerate(zip(names, ids, strict=True)):
        if row_names and not (row_ids or orcids[row]) and nobody.isdisjoint(row_names):
            ids[row] = []
        else:
            names[row], ids[row] = _aligned(row_names, row_ids or [], orcids[row], nobody)
    return objects(names), objects(ids)


def _is_nobody(name: str) -> bool:
    return name.casefold().strip("[],") in _NOBODY or is_placeholder(name.rstrip(", "))


def _aligned(
    names: list[str] | None, ids: list[str], orcids: str | None, nobody: set[str]
) -> tuple[list[str], list[str]]:
    """One paper's names and ids without placeholders. Ids that do not line up are dropped."""
    ids = ["".join(author_identity(id).values()) for id in ids]
    names = names or ids  # an export may have been made without the names
    if len(ids) < len(names) or any(ids[len(names) :]):
        ids = _orcids(names, orcids) if orcids else [""] * len(names)
    pairs = [(name, id) for name, id in zip(names, ids, strict=False) if name not in nobody]
    kept_ids = [id for _, id in pairs]
    return [name for name, _ in pairs], kept_ids if any(kept_ids) else []


def _orcids(names: list[str], orcids: str) -> list[str]:
    """The ORCID of each author whose surname and initial alone fit one in "Ito, Ken/0000-..."."""

    def key(name: str) -> str:
        person = parse_person(name.strip())
        return f"{person.surname} {person.initials[:1]}"

    found: dict[str, set[str]] = {}
    for name, orcid in _NAMED_ORCID.findall(orcids):
        found.setdefault(key(name), set()).add(orcid)
    keys = list(map(key, names))
    counts = Counter(keys)
    fitting = (found.get(each, ()) for each in keys)
    return [
        "".join(ids) if len(ids) == 1 and counts[each] == 1 else ""
        for each, ids in zip(keys, fitting, strict=True)
    ]
