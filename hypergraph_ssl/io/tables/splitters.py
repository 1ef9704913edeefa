"""The ways to split a cell into its values.

Semicolons, bars and line ends are called marks here. Unlike commas, they seldom stand inside one
value.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from hypergraph_ssl.io.tables.person_names import AND

Split: TypeAlias = Callable[[str], list[str]]

# Each separator goes by the words that describe it to the user.
SEMICOLONS = "';'"
BARS = "'|'"
LINE_ENDS = "line ends"
COMMAS = "','"

# This is not the semicolon of an HTML entity, nor of a DOI that ends like "3.0.CO;2-X".
_SEMICOLON = re.compile(r";(?<!&amp;)(?!(?<=\.[Cc][Oo];)\d-)")
_LINE_END = re.compile(r"\r\n?|\n")
_LINE_END_AFTER_SEPARATOR = re.compile(r"[,;|][ \t]*(?:\r\n?|\n)")


@dataclass(frozen=True)
class Splitter:
    """How to split a column's cells."""

    description: str  # the separators in words; empty if the cells stay whole
    split: Split


KEEP_WHOLE = Splitter("", lambda cell: [cell])

MARK_SPLITTERS = {
    SEMICOLONS: Splitter(SEMICOLONS, _SEMICOLON.split),
    BARS: Splitter(BARS, lambda cell: cell.split("|")),
    LINE_ENDS: Splitter(LINE_ENDS, _LINE_END.split),
}


def stated_splitter(separator: str) -> Splitter:
    """Split at exactly this text, or nowhere if it is empty."""
    if not separator:
        return KEEP_WHOLE
    return Splitter(repr(separator), lambda cell: cell.split(separator))


def commonest_mark(cell: str, lists_people: bool) -> str | None:
    """The mark that a cell holds most often, if any. Semicolons win a tie, and then bars."""
    n_semicolons = len(_SEMICOLON.findall(cell))
    n_bars = cell.count("|")
    has_lines = "\n" in cell or "\r" in cell
    n_line_ends = _count_separating_line_ends(cell, lists_people) if has_lines else 0
    if n_line_ends > n_semicolons and n_line_ends > n_bars:
        return LINE_ENDS
    if n_bars > n_semicolons:
        return BARS
    return SEMICOLONS if n_semicolons else None


def _count_separating_line_ends(cell: str, lists_people: bool) -> int:
    """A line end is only wrapping after another separator, or among names that "and" joins."""
    if lists_people and AND.search(cell):
        return 0
    return len(_LINE_END.findall(cell)) - len(_LINE_END_AFTER_SEPARATOR.findall(cell))
