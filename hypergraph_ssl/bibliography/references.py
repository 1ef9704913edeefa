"""Cited references in any vendor's style, and which of them mean the same work."""

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from hypergraph_ssl.bibliography.grouping import Groups
from hypergraph_ssl.bibliography.people import parse_person
from hypergraph_ssl.bibliography.texts import (
    agree,
    are_one_source,
    differ,
    find_doi,
    first_number,
    letters,
    source_words,
    title_key,
)
from hypergraph_ssl.bibliography.vendors import paper_database
from hypergraph_ssl.io.tables.cells import as_text
from hypergraph_ssl.io.tables.splitters import MARK_SPLITTERS, SEMICOLONS

_DIMENSIONS_SEPARATOR = re.compile(r";\s*(?=\[[^|]*\|)")
_NAME_ALONE = re.compile(r"[^,\d]{1,80} -?(?:[^\W\d_a-z][-. ]{0,3}){1,4}(?:Jr\.?)?")

# "Ito K, 2020, RIVER RES, V12, P34, DOI 10.1/a"
_WEB_OF_SCIENCE = re.compile(
    r"(?P<author>[^,]+(?:, [^,\d]+)?), (?P<year>\d{4}), (?P<source>[^,]+)"
    r"(?:, V(?P<volume>[^,]+))?(?:, [Pp](?P<page>[^,]+))?"
)
# "[Ito, Ken; Wen, Li]|[ur.1, ur.2]|River Research|2020|12|3|34-56|10.1/a|pub.1|7"
_DIMENSIONS = re.compile(
    r"\[(?P<author>[^;\]]*)[^|]*\|[^|]*\|(?P<source>[^|]*)\|(?P<year>\d*)\|(?P<volume>[^|]*)"
    r"\|[^|]*\|(?P<page>[^|]*)\|(?P<id>[^|]*)\|?(?P<other_id>[^|]*)"
)
# Scopus until 2022: "Ito, K., Wen, L., Rivers (2020) River Res., 12 (3), pp. 34-56"
_YEAR_BEFORE_SOURCE = re.compile(
    r"(?P<author>[^,]+, [^,(]+),? (?:(?:[^,]{1,40}, (?:[^\W\d_]\.[- ]?)+|Jr\.|\drd|et al\.), )*+"
    r"(?P<title>.*?)\((?P<year>\d{4})\)\.? (?P<source>[^,]+)"
    r"(?:, (?P<volume>\d+)[^,]*)?(?:, pp?\. (?P<page>[^,]+))?"
)
# Scopus since: "Ito K.; Wen L., Rivers, River Res, 12, 3, pp. 34-56, (2020)"
_YEAR_LAST = re.compile(r", \((\d{4})\)$")
_GIVEN_NAMES = re.compile(r"(?:[^\W\d_a-z][^\s\d]* ?){1,3}")


class Work(NamedTuple):
    """What a reference tells of a work. What it leaves out is empty."""

    id: str = ""  # a DOI, or else a database's id
    surname: str = ""
    initial: str = ""
    year: str = ""
    source: tuple[str, ...] = ()
    volume: str = ""
    page: str = ""
    title: str = ""
    row: int | None = None  # of the paper in the table that it is

    def identity(self) -> dict[str, Hashable]:
        """Its DOI and its row, of which a work has one each."""
        identity: dict[str, Hashable] = {"doi": self.id} if self.id.startswith("10.") else {}
        return identity if self.row is None else identity | {"row": self.row + 1}


def split_references(cell: str) -> list[str]:
    """The references in a cell. A semicolon between the authors of one does not end it.

    >>> split_references("Ito K.; Wen L., Rivers, (2020); Bo C, 1999, LAKES")
    ['Ito K.; Wen L., Rivers, (2020)', 'Bo C, 1999, LAKES']
    """
    if "\n" in cell:
        pieces = [line.rstrip(";") for line in cell.split("\n")]
    elif "]|" in cell:
        pieces = _DIMENSIONS_SEPARATOR.split(cell)
    else:
        pieces, names = [], ""
        for piece in MARK_SPLITTERS[SEMICOLONS].split(cell):
            if "," not in piece and _NAME_ALONE.fullmatch(piece):
                names += f"{piece};"
            else:
                pieces.append(names + piece)
                names = ""
        pieces.append(names.rstrip(";"))
    return list(filter(None, map(str.strip, pieces)))


def parse_reference(text: str) -> Work:
    """What a reference tells.

    >>> parse_reference("Ito K, 2020, RIVER RES, V12, P34, DOI 10.1/A")[:7]
    ('10.1/a', 'ito', 'k', '2020', ('river', 'res'), '12', '34')
    """
    id = find_doi(text) if "10." in text else ""
    if " " not in text and not text.startswith("["):
        last_part = text.rpartition("/")[2]
        return Work(id or (last_part if paper_database(last_part) else ""))
    facts = _facts(text[:2_000])  # a longer one lists more authors than any vendor prints
    id = id or find_doi(facts.get("id", "")) or facts.get("other_id", "")
    names = "author", "year", "source", "volume", "page", "title"
    return _work(id, *(facts.get(name, "") for name in names))


def _facts(text: str) -> dict[str, str]:
    if year := _YEAR_LAST.search(text, len(text) - len(", (2020)")):
        return _facts_before_year(text[: year.start()]) | {"year": year[1]}
    for style in _DIMENSIONS, _WEB_OF_SCIENCE, _YEAR_BEFORE_SOURCE:
        if match := style.match(text):
            return match.groupdict("")
    return {}


def _facts_before_year(text: str) -> dict[str, str]:
    """Read from the end, since the title may hold commas."""
    authors, *pieces = text.split(", ")
    author = authors.partition(";")[0]
    if len(pieces) > 2 and not _NAME_ALONE.fullmatch(author) and _GIVEN_NAMES.fullmatch(pieces[0]):
        author += f", {pieces.pop(0)}"
    facts = {"author": author}
    if pieces and pieces[-1].startswith(("pp. ", "p. ")):
        facts["page"] = pieces.pop()
    while len(pieces) > 1 and pieces[-1][:1].isdigit() and " " not in pieces[-1]:
        facts["volume"] = pieces.pop()  # first the issue, if there is one
    facts["source"] = pieces.pop() if pieces else ""
    return facts | {"title": ", ".join(pieces)}


def _work(id: str, author: str, year: str, source: str, volume: str, page: str, title: str) -> Work:
    surname, initial = _first_author(author)
    numbers = first_number(volume), first_number(page)
    return Work(id, surname, initial, year, source_words(source), *numbers, title_key(title))


@lru_cache(maxsize=2**16)
def _first_author(name: str) -> tuple[str, str]:
    person = parse_person(name)
    return ("", "") if person.surname == "anonymous" else (person.surname, person.initials[:1])


def _are_one_work(first: Work, second: Work) -> bool:
    """For works with the same first author's surname and year."""
    if differ(first.initial, second.initial) or differ(first.volume, second.volume):
        return False
    if agree(first.title, second.title) and not differ(first.page, second.page):
        return True
    if agree(first.volume, second.volume) and agree(first.page, second.page):
        return True
    is_other = differ(first.page, second.page) or differ(first.title, second.title)
    return not is_other and are_one_source(first.source, second.source)


def _keys(work: Work, text: str) -> tuple[int, int, int, int]:
    """Hashes of the id, and of what likely matches have in common. Zero stands for none."""
    if not (work.surname and work.year):
        return hash(work.id or letters(text)), 0, 0, 0
    stem = work.surname, work.year
    return (
        hash(work.id),
        hash((stem, work.volume, work.page)) if work.volume and work.page else 0,
        hash((stem, work.title)) if work.title else 0,
        hash((stem, work.initial, work.source[0][0])) if work.source else 0,
    )


def match_references(texts: np.ndarray, papers: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Number the works that distinct references mean, and those that the table's papers are."""
    n_papers = len(papers)
    names = "doi", "year", "source", "volume", "pages", "title"
    columns = [as_text(papers[name]) for name in names]
    authors = papers["authors"].to_numpy()
    # A paper is also cited by its id in each database, and stands once more for each.
    aliases = [
        (row, id) for row, ids in enumerate(papers["ids"]) for id in ids if paper_database(id)
    ]
    n_own = n_papers + len(aliases)

    def describe(item: int) -> Work:
        if item >= n_own:
            return parse_reference(texts[item - n_own])
        if item >= n_papers:
            row, id = aliases[item - n_papers]
            return Work(id, row=row)
        doi, *facts = (column[item] for column in columns)
        return _work(doi, "".join(authors[item][:1]), *facts)._replace(row=item)

    # Millions of references are kept as hashes, and parsed again only if they have a candidate.
    n_items = n_own + len(texts)
    all_keys = (
        _keys(describe(item), texts[item - n_own] if item >= n_own else "")
        for item in range(n_items)
    )
    keys = np.fromiter(all_keys, np.dtype((np.int64, 4)), n_items)
    rows = np.zeros(n_items, np.int64)
    rows[:n_own] = [*range(1, n_papers + 1), *(row + 1 for row, _ in aliases)]

    groups = Groups(n_items, lru_cache(maxsize=2**12)(describe))
    groups.join(rows)
    groups.join(keys[:, 0])
    for column in keys.T[1:]:
        groups.match(column, _are_one_work)
    codes = groups.codes()
    return codes[n_own:], codes[:n_papers]
