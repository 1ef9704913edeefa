"""Text files that have a few cells on each line, as edge lists and matrices do."""

import contextlib
import csv
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.io.text import NUMBER, PathLike, parse_ids, read_text, unix_lines

_DECLARATION = re.compile(r'(?:# )?"?sep=([^"\n])"?[\t;|,]*\n', re.IGNORECASE)
_COMMENT = re.compile(r"\n[ \t]*[#%]+(?![^\s#%]).*")
_TRUTH = {"True": 1.0, "TRUE": 1.0, "False": 0.0, "FALSE": 0.0}


def load(path: PathLike, encoding: str) -> tuple[str, str | None]:
    """A file's text without its comments, and the separator that its first line declares."""
    text, declared = unix_lines(read_text(path, encoding)), None
    if declaration := _DECLARATION.match(text):
        text, declared = text[declaration.end() - 1 :], declaration[1]
    if "#" in text or "%" in text:  # emptied, not removed: messages count lines
        text = _COMMENT.sub("\n", "\n" + text)[1:]
    return text, declared


def check_separator(separator: str) -> None:
    """Refuse a separator that could not divide cells."""
    if not re.fullmatch(r'[^\w"\r\n]', separator):
        raise ValueError(f"The separator must be one character, such as ',', not {separator!r}.")


def split(text: str, separator: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The number of cells with text on each line, and those cells as codes into their names."""
    check_separator(separator)
    if separator == " ":
        text = text.replace("\t", " ")
    if '"' in text:
        cells = list(chain.from_iterable(_quoted_rows(text, separator)))
    else:
        cells = (text + "\n").replace("\n", f"{separator}\n{separator}").split(separator)
    codes, written = pd.factorize(np.array(cells, object))
    ends = np.flatnonzero((written == "\n")[codes])
    merged, names = pd.factorize(np.array([cell.strip() or None for cell in written], object))
    codes = merged[codes]
    return np.diff(np.cumsum(codes >= 0)[ends], prepend=0), codes[codes >= 0], names


def check_widths(sizes: np.ndarray, allowed: list[int], expected: str) -> None:
    """Refuse the first line that has cells, but not an allowed number of them."""
    if (odd := ~np.isin(sizes, [0, *allowed])).any():
        line = odd.argmax()
        raise ValueError(f"Line {line + 1:,} has {sizes[line]:,} cells, not {expected}.")


def as_ids(codes: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Some cells as ids, which are integers if all of these cells are."""
    renumbered, used = ids.factorize(codes)
    return parse_ids(names[used])[renumbered]


def as_numbers(names: np.ndarray) -> np.ndarray:
    """The value of each number or truth value, and NaN for any other text."""
    values = np.full(len(names), np.nan)
    is_number = re.compile(NUMBER).fullmatch
    # The first character rules out most words at once.
    for i in np.flatnonzero(np.isin(names.astype("U1"), list("0123456789+-.TF"))).tolist():
        values[i] = float(names[i]) if is_number(names[i]) else _TRUTH.get(names[i], np.nan)
    return values


def require_numbers(codes: np.ndarray, names: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """Cells as numbers. ``codes`` has a cell or a row for each of the ``lines``, counted from 0."""
    values = as_numbers(names)[codes]
    if np.isnan(values).any():
        place = tuple(np.argwhere(np.isnan(values))[0])
        name = names[codes[place]][:60]
        raise ValueError(f"Line {lines[place[0]] + 1:,} has {name!r} where a number belongs.")
    return values


def _quoted_rows(text: str, separator: str) -> Iterator[list[str]]:
    """The cells of each line, with a line feed as the last."""
    rows = csv.reader((text + "\n").split("\n"), delimiter=separator, skipinitialspace=True)
    number = 1
    with contextlib.suppress(csv.Error):
        for row in rows:
            if rows.line_num != number:
                break
            yield [*row, "\n"]
            number += 1
        else:
            return
    raise ValueError(f"Line {number:,} opens a quotation mark and does not close it.")
