"""What separates the values in a column's cells, by a vote of the rows.

A row votes for the one separator that its cell shows, and abstains if it shows none. Semicolons,
bars and line ends are called marks here. Commas are weaker: they often stand inside one value, so
they count only in a cell without a mark, and only in a column that lists things with them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from hypergraph_ssl.io.tables import person_names
from hypergraph_ssl.io.tables.columns import fold
from hypergraph_ssl.io.tables.person_names import AND, comma_pieces, has_initials, name_pieces
from hypergraph_ssl.io.tables.votes import is_stray

Cut = Callable[[str], list[str]]
Cells = Mapping[str, int]  # each distinct cell, and the number of rows that hold it
Pieces = list[tuple[list[str], int]]  # the same, with each cell cut at its commas

TAGS = re.compile(r"keyword|\btags?\b|\bids\b|members|terms")
# Not the semicolon of an HTML entity, or of a DOI that ends like "3.0.CO;2-X".
SEMICOLON = re.compile(r";(?<!&amp;)(?!(?<=\.[Cc][Oo];)\d-)")
LINE_END = re.compile(r"\r\n?|\n")
WRAP = re.compile(r"[,;|][ \t]*(?:\r\n?|\n)")  # a line end that only follows a separator
SEMICOLON_AFTER_YEAR = re.compile(r"(?<=\(\d{4}\));")
ENDS_IN_YEAR = re.compile(r"\(\d{4}\)$")

SEMICOLONS, BARS, LINE_ENDS, COMMAS = "';'", "'|'", "line ends", "','"
MARKS: dict[str, Cut] = {
    SEMICOLONS: SEMICOLON.split,
    BARS: lambda cell: cell.split("|"),
    LINE_ENDS: LINE_END.split,
}


@dataclass
class Splitter:
    """How to cut a column's cells."""

    description: str  # in words; empty if the cells stay whole
    cut: Cut


def stated_splitter(separator: str) -> Splitter:
    """Cut at exactly this text, or nowhere if it is empty."""
    if not separator:
        return Splitter("", _whole)
    return Splitter(repr(separator), lambda cell: cell.split(separator))


def find_splitter(column: str, cells: Cells) -> Splitter:
    """The way to cut that most rows show. ``column`` is the name, in lower case.

    >>> splitter = find_splitter("keywords", {"rivers, lakes": 30, "ice; snow": 1, "rain": 90})
    >>> splitter.description, splitter.cut("rivers, lakes"), splitter.cut("ice; snow")
    ("','", ['rivers', 'lakes'], ['ice', ' snow'])
    """
    people = person_names.names_people(column)
    by_mark: defaultdict[str | None, dict[str, int]] = defaultdict(dict)
    for cell, rows in cells.items():
        by_mark[_mark(cell, people)][cell] = rows
    votes = Counter({mark: sum(by_mark[mark].values()) for mark in MARKS})

    at_commas = _comma_splitter(column, by_mark, rival=max(votes.values()))
    if at_commas.description:
        lists = (rows for cell, rows in by_mark[None].items() if len(at_commas.cut(cell)) > 1)
        votes[COMMAS] = sum(lists)
    winner, most = votes.most_common(1)[0]
    if not most:
        return Splitter("", _whole)

    # Joined exports list values in several ways, so a close runner-up is a separator too.
    separators = [name for name, count in votes.most_common() if 2 * count > most]
    cuts, words = dict(MARKS), {COMMAS: at_commas.description}
    if "ref" in column and _most(ENDS_IN_YEAR.search, cells):
        # Scopus also puts semicolons between the authors of one reference.
        cuts[SEMICOLONS], words[SEMICOLONS] = SEMICOLON_AFTER_YEAR.split, "';' after a year"
    # A semicolon or bar is hardly ever part of a cell's only value, however few cells have one.
    tried = [name for name in dict.fromkeys([*separators, SEMICOLONS, BARS]) if name != COMMAS]
    at_marks = [cuts[name] for name in tried if votes[name]]
    if winner == COMMAS and at_marks:
        known = {fold(value) for cell in by_mark[None] for value in at_commas.cut(cell)}
        at_marks = [partial(_cut_at_both, cut, at_commas.cut, known) for cut in at_marks]
    cautious = _initialled_names if people else _whole
    otherwise = at_commas.cut if COMMAS in separators else cautious
    description = " or ".join(words.get(name, name) for name in separators)
    return Splitter(description, partial(_first_cut, at_marks, otherwise))


def _mark(cell: str, people: bool) -> str | None:
    """The mark that a cell holds most often, if any."""
    if "|" not in cell and "\n" not in cell and "\r" not in cell:  # as in nearly every cell
        return SEMICOLONS if ";" in cell and SEMICOLON.search(cell) else None
    semicolons = len(SEMICOLON.findall(cell))
    bars = cell.count("|")
    line_ends = 0
    # Where "and" joins the names, as in BibTeX, a line end is only wrapping.
    if not (people and AND.search(cell)):
        line_ends = len(LINE_END.findall(cell)) - len(WRAP.findall(cell))
    if line_ends > semicolons and line_ends > bars:
        return LINE_ENDS
    if bars > semicolons:
        return BARS
    return SEMICOLONS if semicolons else None


def _comma_splitter(column: str, by_mark: Mapping[str | None, Cells], rival: int) -> Splitter:
    """How to cut the cells that have no mark: as people, as a plain list, or not at all."""
    people = person_names.names_people(column)
    cells = {cell: rows for cell, rows in by_mark[None].items() if "," in cell or AND.search(cell)}
    if 2 * sum(cells.values()) <= rival:  # too few to be even a runner-up to the best mark
        return Splitter("", _whole)
    if people or _most(lambda cell: any(map(has_initials, comma_pieces(cell))), cells):
        parts = ((part, rows) for cell, rows in cells.items() for part in AND.split(cell))
        inverted = _are_inverted(_with_commas(parts, name_pieces), _inverted_lists(by_mark))
        cut = partial(person_names.split_names, inverted=inverted)
        shown = {
            "'and'": any(map(AND.search, cells)),
            COMMAS: any(len(cut(cell)) > len(AND.split(cell)) for cell in cells),
        }
        return Splitter(" and ".join(name for name in shown if shown[name]), cut)
    if TAGS.search(column) or _interchangeable(_with_commas(cells.items(), comma_pieces)):
        return Splitter(COMMAS, comma_pieces)
    return Splitter("", _whole)


def _with_commas(texts: Iterable[tuple[str, int]], cut: Cut) -> Pieces:
    return [(pieces, rows) for text, rows in texts if len(pieces := cut(text)) > 1]


def _interchangeable(cells: Pieces) -> bool:
    """Whether pieces turn up both first and later, as a list's do and "Paris, France"'s do not."""
    first: Counter[str] = Counter()
    later: Counter[str] = Counter()
    for pieces, rows in cells:
        first[fold(pieces[0])] += rows
        for piece in pieces[1:]:
            later[fold(piece)] += rows
    both = first & later
    return 4 * len(both) > len(first) and not is_stray(both.total(), first.total())


def _inverted_lists(by_mark: Mapping[str | None, Cells]) -> int:
    """The number of rows like "Smith, John; Lee, Kim", whose commas are inside the names."""
    return sum(
        rows
        for mark, cut in MARKS.items()
        for cell, rows in by_mark[mark].items()
        if 2 * cell.count(",") > len(cut(cell))
    )


def _are_inverted(cells: Pieces, inverted_lists: int) -> bool:
    """Whether commas stand inside names, as in "Smith, John", and not only between them."""
    total = sum(rows for _, rows in cells)
    unlike = [(pieces, rows) for pieces, rows in cells if not _looks_inverted(pieces)]
    if not is_stray(inverted_lists, inverted_lists + total):
        return not _interchangeable(unlike)
    odd = sum(rows for pieces, rows in cells if len(pieces) % 2)
    if not is_stray(odd, total) or 2 * sum(rows for _, rows in unlike) >= total:
        return False
    return not _interchangeable([(pieces[:2], rows) for pieces, rows in cells])


def _looks_inverted(pieces: list[str]) -> bool:
    """Whether the pieces pair up, and the first pair has a word that is no full name."""
    return len(pieces) % 2 == 0 and any(" " not in piece for piece in pieces[:2])


def _most(test: Callable[[str], object], cells: Cells) -> bool:
    passed = sum(rows for cell, rows in cells.items() if test(cell))
    return 2 * passed > sum(cells.values())


def _whole(cell: str) -> list[str]:
    return [cell]


def _first_cut(at_marks: list[Cut], otherwise: Cut, cell: str) -> list[str]:
    for cut in at_marks:
        if len(values := cut(cell)) > 1:
            return values
    return otherwise(cell)


def _cut_at_both(at_mark: Cut, at_commas: Cut, known: set[str], cell: str) -> list[str]:
    """Cut at a mark, and then at commas wherever that lays bare a value of other rows."""
    parts = at_mark(cell)
    if len(parts) == 1:
        return parts
    values = []
    for part in parts:
        pieces = at_commas(part)
        values += [part] if known.isdisjoint(map(fold, pieces)) else pieces
    return values


def _initialled_names(cell: str) -> list[str]:
    """The names of "Smith J., Lee K." or "Smith, J., Lee, K.", which cannot be misread."""
    names = person_names.split_names(cell, inverted=False)
    return names if all(map(has_initials, names)) else [cell]
