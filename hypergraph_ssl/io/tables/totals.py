"""The rows of totals that a spreadsheet often has under its table."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hypergraph_ssl.io.tables.cells import are_filled, as_text, cell_text
from hypergraph_ssl.io.tables.columns import fold
from hypergraph_ssl.io.tables.grid import SAMPLE
from hypergraph_ssl.io.tables.numerals import DECIMAL_MARKS, Numerals, is_number
from hypergraph_ssl.io.tables.votes import is_majority

_CAPTION = re.compile(
    r"(?:(?:grand|sub)[ -]?)?(?:total[es]?|sum|summe|somme|suma|gesamt|ergebnis|average|mean)"
    r"(?: ?\(.*\))? ?:?"
)
_MEAN_CAPTIONS = "average", "mean"
_UNIT_SIGNS = "%$€£ "

_MIN_RECORDS = 2  # above any row of totals
_LAST_ROWS = 3  # totals may be followed by means or a footnote
_MIN_TERMS = 5  # without a caption, fewer numbers could add up by chance
_ROUNDED_TOLERANCE = 0.005  # a total under a caption may be shown with fewer digits
_EXACT_TOLERANCE = 1e-9


class _Reading(NamedTuple):
    """A figure and the numbers in the column above it, as one decimal mark reads them."""

    figure: float
    terms: np.ndarray


def without_totals(names: list[str], rows: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The rows but for any totals under them, and notes on those.

    A caption alone proves nothing, since a record may be called "Total".
    """
    if len(rows) <= _MIN_RECORDS or len(names) < 2:
        return rows, []
    # In an incidence table, ids are never summed, and a row without a node is an empty hyperedge.
    is_incidence_table = {"edge", "node"} <= set(names)
    last_rows = range(max(len(rows) - _LAST_ROWS, _MIN_RECORDS), len(rows))
    captions = {row: _caption(rows[row]) for row in last_rows}
    captioned = [row for row in last_rows if captions[row]]
    if not captioned:
        if not is_incidence_table and _holds_exact_sums(rows[-1], rows[:-1]):
            return rows[:-1], ["Skipped the last row, whose numbers are the sums of their columns."]
        return rows, []

    records = rows[: captioned[0]]
    totals = []
    notes = []
    for row in captioned:
        if is_incidence_table:
            has_node = bool(cell_text(rows[row, names.index("node")]))
            is_total = not has_node and _summarizes(rows[row], records)
        else:
            is_total = _summarizes(rows[row], records) or _is_mostly_blank(rows[row], records)
        if is_total:
            totals.append(row)
            notes.append(f"Skipped the row {captions[row]!r} under the table.")
        else:
            notes.append(f"The row {captions[row]!r} does not add up, so it was read as a record.")
    return np.delete(rows, totals, axis=0), notes


def _filled_cells(row: np.ndarray) -> dict[int, str]:
    """The text of each cell that has any, by column."""
    return {column: text.strip() for column, text in enumerate(as_text(row)) if text.strip()}


def _is_figure(text: str) -> bool:
    """Whether a cell is a number, perhaps with a unit's sign, or a formula not yet computed."""
    return text.startswith("=") or is_number(text.strip(_UNIT_SIGNS))


def _caption(row: np.ndarray) -> str:
    """The word, such as "Total", that opens a row of nothing else but figures; or else ""."""
    texts = list(_filled_cells(row).values())
    if texts and _CAPTION.fullmatch(fold(texts[0])) and all(map(_is_figure, texts[1:])):
        return texts[0]
    return ""


def _readings(figure: str, column: np.ndarray) -> list[_Reading]:
    texts = [text for text in as_text(column) if text]
    numerals = Numerals(np.array([figure, *texts], object))
    readings = []
    for mark in DECIMAL_MARKS:
        numbers = numerals.values(mark)
        terms = numbers[1:]
        readings.append(_Reading(numbers[0], terms[np.isfinite(terms)]))
    return readings


def _summarizes(row: np.ndarray, records: np.ndarray) -> bool:
    """Whether a figure after the caption is its column's sum or mean, or counts its texts."""
    (_, caption), *figures = _filled_cells(row).items()
    may_be_mean = fold(caption).startswith(_MEAN_CAPTIONS)
    for column, text in figures:
        if text.startswith("="):
            return True
        for figure, terms in _readings(text, records[:, column]):
            if len(terms) == 0:
                summaries = [len(records), are_filled(records[:, column]).sum()]
            else:
                summaries = [terms.sum(), terms.mean()] if may_be_mean else [terms.sum()]
            is_close = (math.isclose(figure, x, rel_tol=_ROUNDED_TOLERANCE) for x in summaries)
            if figure != 0 and any(is_close):
                return True
    return False


def _is_mostly_blank(row: np.ndarray, records: np.ndarray) -> bool:
    """Whether the row is blank in most of the columns that the records fill, its caption aside."""
    caption_column, *figure_columns = _filled_cells(row)
    sample = records[-SAMPLE:]
    usually_filled = {
        column
        for column in range(len(row))
        if column != caption_column
        and is_majority(are_filled(sample[:, column]).sum(), len(sample))
    }
    return is_majority(len(usually_filled.difference(figure_columns)), len(usually_filled))


def _holds_exact_sums(row: np.ndarray, records: np.ndarray) -> bool:
    """Whether a row with no known caption holds only the exact sums of its columns."""
    figures = _filled_cells(row)
    if not figures or list(figures) == [0]:  # a first cell alone is an id
        return False
    first_column = min(figures)
    if not _is_figure(figures[first_column]):
        # It may be a caption in any language, unless it is a category that records have too.
        word = figures.pop(first_column)
        if not figures or word in records[:, first_column]:
            return False
    if not all(map(_is_figure, figures.values())):
        return False

    def all_figures_pass(test: Callable[[_Reading], bool], rows: np.ndarray) -> bool:
        readings = (_readings(text, rows[:, column]) for column, text in figures.items())
        return all(any(map(test, either_reading)) for either_reading in readings)

    # The nearest rows rule out nearly every record, and spare the reading of whole columns.
    if not all_figures_pass(_is_at_least_sum, records[-SAMPLE:]):
        return False
    return all_figures_pass(_is_exact_sum, records)


def _is_at_least_sum(reading: _Reading) -> bool:
    return reading.terms.sum() <= reading.figure * (1 + _EXACT_TOLERANCE)


def _is_exact_sum(reading: _Reading) -> bool:
    figure, terms = reading
    if np.count_nonzero(terms) < _MIN_TERMS or terms.min() < 0:
        return False
    return math.isclose(figure, terms.sum(), rel_tol=_EXACT_TOLERANCE)
