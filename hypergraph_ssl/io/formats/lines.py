"""Text files that have a few cells on each line, as edge lists and matrices do.

Whatever is skipped is emptied, not removed, so that messages give the file's own line numbers.
"""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core import ids
from hypergraph_ssl.io.text import NUMBER, parse_ids, read_text, unix_lines

SEPARATORS = "\t;|,"  # The earlier ones are preferred, since ids more rarely hold them.

# A first line such as "# sep=," or Excel's "sep=;", perhaps quoted and padded with empty cells.
_DECLARATION = re.compile(r'(?:# )?"?sep=([^"\n])"?[\t;|,]*(?=\n)', re.IGNORECASE)
# A line that starts with # or % marks, unless a word is attached to them, as in a hashtag.
_COMMENT = re.compile(r"\n[ \t]*[#%]+(?![^\s#%]).*")
_QUOTED = re.compile(r'"[^"\n]*"')
_TRUTH_VALUES = {"True": 1.0, "TRUE": 1.0, "False": 0.0, "FALSE": 0.0}


class Cells(NamedTuple):
    """The cells of a text that are not empty. Each distinct one is kept, and examined, once."""

    sizes: np.ndarray  # For each line, blank ones too, the number of cells.
    codes: np.ndarray  # For each cell, its position in `names`.
    names: np.ndarray  # The distinct texts, as first seen.


def load(path: PathLike, encoding: str) -> tuple[str, str | None]:
    """A file's text without its comments, and the separator that its first line declares."""
    text = unix_lines(read_text(path, encoding))
    declared = None
    if declaration := _DECLARATION.match(text):
        declared = declaration[1]
        text = text[declaration.end() :]
    if "#" in text or "%" in text:
        text = _COMMENT.sub("\n", "\n" + text).removeprefix("\n")
    return text, declared


def guess_separator(text: str) -> str:
    """The first of `SEPARATORS` that divides most lines, or a space if there is none."""
    if '"' in text:
        text = _QUOTED.sub("_", text)
    found = [mark for mark in SEPARATORS if mark in text]
    if not found:
        return " "
    # A tab needs a closer look even if it is alone, since it may only indent the lines.
    if len(found) == 1 and found != ["\t"]:
        return found[0]
    lines = [strip_empty_cells(line) for line in text.split("\n")]
    n_divided = {mark: sum(mark in line for line in lines) for mark in found}
    dividing = [mark for mark in found if n_divided[mark]]
    if not dividing:
        return " " if found == ["\t"] else found[-1]
    preferred = dividing[0]
    commonest = max(dividing, key=lambda mark: n_divided[mark])
    if 2 * n_divided[preferred] <= n_divided[commonest]:
        number = next(number for number, line in enumerate(lines, 1) if preferred in line)
        raise ValueError(
            f"Most lines are divided by {commonest!r}, but line {number:,} has {preferred!r}. "
            "Name the separator with separator=."
        )
    return preferred


def strip_empty_cells(line: str) -> str:
    """A line without the separators and spaces at its ends."""
    return line.strip(SEPARATORS + " ")


def check_separator(separator: str) -> None:
    """Refuse a separator that could not divide cells."""
    if not re.fullmatch(r'[^\w"\r\n]', separator):
        raise ValueError(f"The separator must be one character, such as ',', not {separator!r}.")


def split(text: str, separator: str) -> Cells:
    """The cells of a text, without their quotation marks and outer spaces."""
    check_separator(separator)
    if separator == " ":
        text = text.replace("\t", " ")
    # All cells go into one list, in which a line feed of its own ends each line.
    if '"' in text:
        pieces = list(chain.from_iterable(_quoted_rows(text, separator)))
    else:
        pieces = (text + "\n").replace("\n", f"{separator}\n{separator}").split(separator)
    piece_codes, distinct = pd.factorize(np.array(pieces, object))
    line_ends = np.flatnonzero((distinct == "\n")[piece_codes])

    # Line feeds and empty cells become None, whose code is -1.
    stripped = np.array([piece.strip() or None for piece in distinct], object)
    stripped_codes, names = pd.factorize(stripped)
    codes = stripped_codes[piece_codes]
    is_cell = codes >= 0
    sizes = np.diff(np.cumsum(is_cell)[line_ends], prepend=0)
    return Cells(sizes, codes[is_cell], names)


def check_widths(sizes: np.ndarray, allowed: list[int], expected: str) -> None:
    """Refuse the first line that has cells, but not an allowed number of them."""
    is_allowed = np.isin(sizes, [0, *allowed])
    if not is_allowed.all():
        line = is_allowed.argmin()
        raise ValueError(f"Line {line + 1:,} has {sizes[line]:,} cells, not {expected}.")


def as_ids(codes: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Some cells as ids, which are integers if all of these cells are."""
    positions, used_codes = ids.factorize(codes)
    return parse_ids(names[used_codes])[positions]


def as_numbers(names: np.ndarray) -> np.ndarray:
    """The value of each number or truth value, and NaN for any other text."""
    is_number = re.compile(NUMBER).fullmatch
    values = (float(name) if is_number(name) else _TRUTH_VALUES.get(name, np.nan) for name in names)
    return np.fromiter(values, float, len(names))


def require_numbers(codes: np.ndarray, names: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """Cells as numbers. ``codes`` has a cell or a row for each of the ``lines``, counted from 0."""
    values = as_numbers(names)[codes]
    is_text = np.isnan(values)
    if is_text.any():
        place = tuple(np.argwhere(is_text)[0])
        name = names[codes[place]]
        raise ValueError(f"Line {lines[place[0]] + 1:,} has {name[:60]!r} where a number belongs.")
    return values


def _quoted_rows(text: str, separator: str) -> Iterator[list[str]]:
    """The cells of each line, with a line feed as the last."""
    # A quotation mark that stays open makes the reader take in the next line, and so there must
    # be one after the last.
    lines = [*text.split("\n"), ""]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for number in range(1, len(lines) + 1):
        try:
            row = next(reader)
        except csv.Error:  # The open cell has grown past the reader's limit.
            row = None
        if row is None or reader.line_num != number:
            raise ValueError(f"Line {number:,} opens a quotation mark and does not close it.")
        yield [*row, "\n"]
