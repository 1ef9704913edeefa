"""The row of totals that a spreadsheet often has under its table."""

import math
import re

import numpy as np

from hypergraph_ssl.io.tables.columns import as_text, cell_text, fold
from hypergraph_ssl.io.tables.grid import SAMPLE
from hypergraph_ssl.io.tables.numerals import GRAMMARS, Numerals

CAPTION = re.compile(
    r"(?:(?:grand|sub)[ -]?)?(?:total[es]?|sum|summe|somme|suma|gesamt|ergebnis|average|mean)"
    r"(?: ?\(.*\))? ?:?"
)
LAST_ROWS = 3  # totals may be followed by means or a footnote
MIN_TERMS = 5  # without a caption, fewer numbers could add up by chance


def without_totals(names: list[str], rows: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The rows but for any totals under them, and notes on those.

    A caption alone proves nothing, since a record may be called "Total".
    """
    if len(rows) < 3 or len(names) < 2:
        return rows, []
    last = range(max(len(rows) - LAST_ROWS, 2), len(rows))
    captions = {i: caption for i in last if (caption := _caption(rows[i]))}
    records = rows[: min(captions, default=-1)]
    # In an incidence table, a row without a node is an empty hyperedge, and ids are never summed.
    incidence = {"edge", "node"} <= set(names)
    if not captions:
        if incidence or not _adds_up(rows[-1], records):
            return rows, []
        return records, ["Skipped the last row, whose numbers are the sums of their columns."]
    totals, notes = [], []
    for i, caption in captions.items():
        if incidence:
            is_total = not cell_text(rows[i, names.index("node")]) and _sums_up(rows[i], records)
        else:
            is_total = _sums_up(rows[i], records) or _is_no_record(rows[i], records)
        if is_total:
            totals.append(i)
            notes.append(f"Skipped the row {caption!r} under the table.")
        else:
            notes.append(f"The row {caption!r} does not add up, so it was read as a record.")
    return np.delete(rows, totals, axis=0), notes


def _filled(row: np.ndarray) -> dict[int, str]:
    return {i: text.strip() for i, text in enumerate(as_text(row)) if text.strip()}


def _is_figure(text: str) -> bool:
    """Whether a cell is a number, perhaps with a unit's sign, or a formula not yet computed."""
    number = text.strip("%$€£ ")
    return text.startswith("=") or any(form.fullmatch(number) for form in GRAMMARS.values())


def _caption(row: np.ndarray) -> str | None:
    """The word, such as "Total", that opens a row of nothing else but figures."""
    first, *rest = list(_filled(row).values()) or [""]
    return first if CAPTION.fullmatch(fold(first)) and all(map(_is_figure, rest)) else None


def _readings(total: str, cells: np.ndarray) -> list[tuple[float, np.ndarray]]:
    """A total and the numbers above it, by either decimal mark."""
    column = Numerals(np.array([text for text in [total, *as_text(cells)] if text], object))
    readings = (column.values(mark) for mark in GRAMMARS)
    return [(values[0], values[1:][np.isfinite(values[1:])]) for values in readings]


def _sums_up(row: np.ndarray, records: np.ndarray) -> bool:
    """Whether a figure is its column's sum or mean, or else the count of a column of text."""
    for place, text in list(_filled(row).items())[1:]:
        if text.startswith("="):
            return True
        for total, terms in _readings(text, records[:, place]):
            if len(terms):
                expected = [terms.sum(), terms.mean()] if _is_mean(row) else [terms.sum()]
            else:
                expected = [len(records), len(_filled(records[:, place]))]
            if total and any(math.isclose(total, value, rel_tol=0.005) for value in expected):
                return True
    return False


def _is_mean(row: np.ndarray) -> bool:
    return fold(_caption(row) or "").startswith(("average", "mean"))


def _is_no_record(row: np.ndarray, records: np.ndarray) -> bool:
    """Whether the row is blank in most of the other columns that the records fill."""
    caption, *figures = _filled(row)
    sample = records[-SAMPLE:]
    usual = [i for i in range(len(row)) if 2 * len(_filled(sample[:, i])) > len(sample)]
    usual = [i for i in usual if i != caption]
    return 2 * len(set(usual) - set(figures)) > len(usual)


def _adds_up(row: np.ndarray, records: np.ndarray) -> bool:
    """Whether a row with no known caption holds only the exact sums of its columns."""
    cells = _filled(row)
    figures = {place: text for place, text in cells.items() if _is_figure(text)}
    words = cells.keys() - figures.keys()
    if not figures or words - {min(cells)}:  # only the first cell can be a caption
        return False
    if list(cells) == [0] or any(cells[place] in records[:, place] for place in words):
        return False  # an id alone, or a category that records have too
    for place, text in figures.items():
        # The nearest rows rule out nearly every record, and spare the reading of whole columns.
        nearest = _readings(text, records[-SAMPLE:, place])
        if not any(terms.sum() <= total * (1 + 1e-9) for total, terms in nearest):
            return False
    return all(
        any(_is_exact_sum(*reading) for reading in _readings(text, records[:, place]))
        for place, text in figures.items()
    )


def _is_exact_sum(total: float, terms: np.ndarray) -> bool:
    enough = np.count_nonzero(terms) >= MIN_TERMS and terms.min() >= 0
    return bool(enough) and math.isclose(total, terms.sum(), rel_tol=1e-9)
