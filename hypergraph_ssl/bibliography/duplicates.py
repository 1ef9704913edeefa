"""Finding the records that are one paper. In doubt they stay apart."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from hypergraph_ssl.bibliography.common_columns import objects
from hypergraph_ssl.bibliography.grouping import Groups
from hypergraph_ssl.bibliography.people import Person, may_be_one_person, parse_person
from hypergraph_ssl.bibliography.texts import (
    agree,
    are_one_source,
    differ,
    first_number,
    source_words,
    title_key,
    words,
)
from hypergraph_ssl.bibliography.vendors import paper_database

_MIN_ABSTRACT_WORDS = 20  # a shorter one may be a remark, such as a copyright notice
_MIN_SHARED_WORDS = 0.6
_NUMERAL = re.compile(r"\d+|[ivx]+")
_UMLAUT = re.compile(r"(?<=[aou])e")  # Müller is both Muller and Mueller
_GENERAL_WORDS = ("jou", "int", "pro", "con", "res", "sci", "ann", "tra")  # as sources start them


class _Record(NamedTuple):
    """What tells papers apart."""

    doi: str
    is_doi_shared: bool  # whether one file has it under several titles
    title: str
    title_key: str
    year: str
    author: Person
    source: str
    volume: str
    issue: str
    page: str
    abstract: str
    ids: tuple[str, ...]

    def identity(self) -> dict[str, str]:
        return {"doi": self.doi} if self.doi else {}


def find_duplicates(columns: Mapping[str, np.ndarray], files: np.ndarray) -> np.ndarray:
    """Number the papers that records are, given their common columns and the file of each."""
    title_keys = objects(title_key(title) if title else "" for title in columns["title"].tolist())
    titles = (pd.factorize(title_keys)[0] + 1) * title_keys.astype(bool)
    dois = pd.factorize(columns["doi"])[0] + 1
    listed = pd.DataFrame({"doi": dois, "file": files, "title": titles})[dois > 0].drop_duplicates()
    is_doi_shared = np.isin(dois, listed["doi"][listed.duplicated(["doi", "file"])])

    def describe(row: int) -> _Record:
        def text(name: str) -> str:
            return columns[name][row] or ""

        return _Record(
            doi=text("doi"),
            is_doi_shared=is_doi_shared[row],
            title=text("title"),
            title_key=title_keys[row],
            year=text("year"),
            author=parse_person("".join(columns["authors"][row][:1])),
            source=text("source"),
            volume=first_number(text("volume")),
            issue=first_number(text("issue")),
            page=first_number(text("pages")),
            abstract=text("abstract"),
            ids=tuple(filter(paper_database, columns["ids"][row])),
        )

    groups = Groups(len(files), describe)
    groups.match(dois, _are_one_with_same_doi)
    years = pd.factorize(columns["year"])[0] + 1
    groups.match(
        titles * (years.max(initial=0) + 1) + years * (titles > 0), _are_one_with_same_title
    )
    # A paper that is not yet in an issue may have no year.
    groups.match(titles * np.isin(titles, titles[years == 0]), _are_one_with_same_title)
    return groups.codes()


def _are_one_with_same_doi(first: _Record, second: _Record) -> bool:
    """The chapters of a book, or the abstracts of a meeting, may all carry the DOI of the whole."""
    authors = _compare_authors(first.author, second.author)
    pages = _compare(first.page, second.page)
    if agree(first.title_key, second.title_key):
        return authors >= 0 or (pages >= 0 and _compare_abstracts(first, second) >= 0)

    abstracts = _compare_abstracts(first, second)
    if min(pages, abstracts) < 0 or differ(_numerals(first.title), _numerals(second.title)):
        return False
    short, long = sorted([first.title_key, second.title_key], key=len)
    if long.startswith(short):  # one lacks the subtitle, or the title
        return authors + pages + abstracts >= 0
    # Another vendor may have translated or mistyped a title, but the same one has not.
    return not first.is_doi_shared and authors + pages + abstracts > 0


def _numerals(title: str) -> list[str]:
    """What tells "Part I" from "Part II"."""
    return list(filter(_NUMERAL.fullmatch, words(title)))


def _are_one_with_same_title(first: _Record, second: _Record) -> bool:
    """One author may write several editorials in a year, or a paper and then a longer version."""
    if set(first.ids) & set(second.ids) and not differ(first.page, second.page):
        return True
    authors = _compare_authors(first.author, second.author)
    pages = _compare(first.page, second.page)
    abstracts = _compare_abstracts(first, second)
    is_elsewhere = differ(first.volume, second.volume) or differ(first.issue, second.issue)
    if is_elsewhere or differ(first.year, second.year) or min(authors, pages, abstracts) < 0:
        return False
    if abstracts > 0 or (pages > 0 and agree(first.volume, second.volume)):
        return True
    is_listed_twice = set(map(paper_database, first.ids)) & set(map(paper_database, second.ids))
    is_doubtful = is_listed_twice or _are_unrelated(first.source, second.source)
    return authors > 0 and (pages > 0 or not is_doubtful)


def _compare(first: str, second: str) -> int:
    """1 if two facts agree, -1 if they differ, and 0 if one is unknown. So do the others answer."""
    return agree(first, second) - differ(first, second)


def _compare_authors(first: Person, second: Person) -> int:
    """Vendors disagree on where a surname of several words starts, and on which name is given."""
    if not (first.surname and second.surname):
        return 0
    short, long = sorted((_UMLAUT.sub("", each.surname) for each in (first, second)), key=len)
    if short == long or (len(short) > 2 and (long.endswith(short) or long.startswith(short))):
        by_initial = [each._replace(initials=each.initials[:1]) for each in (first, second)]
        return 1 if may_be_one_person(*by_initial) else -1
    is_swapped = agree(first.surname, second.first_name) and agree(first.first_name, second.surname)
    return 1 if is_swapped else -1


def _compare_abstracts(first: _Record, second: _Record) -> int:
    if first.abstract == second.abstract:
        return int(first.abstract.count(" ") >= _MIN_ABSTRACT_WORDS)
    fewer, more = sorted((set(words(each.abstract)) for each in (first, second)), key=len)
    if len(fewer) < _MIN_ABSTRACT_WORDS:
        return 0
    return 1 if len(fewer & more) >= _MIN_SHARED_WORDS * len(fewer) else -1


def _are_unrelated(first: str, second: str) -> bool:
    """Whether two sources are known, and no telling word starts alike in both."""
    names = source_words(first), source_words(second)
    if not all(names) or are_one_source(*names):
        return False
    stems = [{word[:3] for word in name if word.isalpha() and len(word) > 2} for name in names]
    return not (stems[0] & stems[1]).difference(_GENERAL_WORDS)
