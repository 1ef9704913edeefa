"""Lines of whole numbers, read and written without a Python object for each."""

import re
from typing import NamedTuple

import numpy as np

# A header may claim so many more nodes or hyperedges than the file has entries. Without a limit,
# a few bytes could claim all memory.
MAX_UNUSED = 10_000_000

MAX_VALUE = 10**18  # This is safely below the limit of int64, at which numpy clips what it parses.


class IntegerLines(NamedTuple):
    """The numbers in a text."""

    sizes: np.ndarray  # For each line, blank ones too, how many it has.
    values: np.ndarray


def parse_lines(text: str, separators: str = " \t") -> IntegerLines | None:
    """The numbers that runs of ``separators`` divide, if the text has nothing else.

    The result is None unless each is written as Python prints an integer from 0 to 10**18.

    >>> parse_lines("4 5\\n\\n6")
    IntegerLines(sizes=array([2, 0, 1]), values=array([4, 5, 6]))
    """
    # With this padding, every number has a character before it and after it.
    data = f"{separators[0]}{text}\n".encode()
    gaps = separators.encode()
    if data.translate(None, delete=b"0123456789\n" + gaps):
        return None
    data = data.translate(bytes.maketrans(gaps, b" " * len(gaps)))
    if _has_leading_zero(data):
        return None
    # No number is negative, so -1 can mark the end of each line.
    values = np.fromstring(data.replace(b"\n", b" -1 "), np.int64, sep=" ")
    if values.max() > MAX_VALUE:
        return None
    is_line_end = values < 0
    sizes = np.diff(np.flatnonzero(is_line_end), prepend=-1) - 1
    return IntegerLines(sizes, values[~is_line_end])


def require_lines(text: str, separators: str = " \t") -> IntegerLines:
    """`parse_lines` with leading zeros allowed, or an error that names the line."""
    lines = parse_lines(text, separators)
    if lines is None:
        without_leading_zeros = re.sub(r"(?<![0-9])0+(?=[0-9])", "", text)
        lines = parse_lines(without_leading_zeros, separators)
    if lines is None:
        cells = re.finditer(f"[^{separators}\n]+", text)
        bad = next(cell for cell in cells if not re.fullmatch("[0-9]{1,18}", cell[0]))
        line = text.count("\n", 0, bad.start()) + 1
        raise ValueError(f"Line {line:,} has {bad[0][:40]!r}, not a whole number below 10^18.")
    return lines


def check_claim(count: int, n_entries: int, what: str) -> None:
    """Refuse a header's count that is out of all proportion to the file's entries."""
    if count > n_entries + MAX_UNUSED:
        raise ValueError(
            f"The header has {count:,} {what} for {n_entries:,} entries, and the limit is "
            f"{MAX_UNUSED:,} more than the entries."
        )


def format_lines(sizes: np.ndarray, values: np.ndarray, separator: str) -> bytes:
    """Lines of these sizes, none empty, from integers that are not negative.

    >>> format_lines(np.array([2, 1]), np.array([0, 15, 6]), ",")
    b'0,15\\n6\\n'
    """
    # Each number gets a row of characters: NULs in place of leading zeros, its digits, and then
    # the separator or a line feed. The NULs are deleted at the end.
    largest = int(values.max(initial=0))
    n_digits = len(str(largest))
    characters = np.empty((len(values), n_digits + 1), np.uint8)
    remaining = values.astype(np.min_scalar_type(largest))
    for column in reversed(range(n_digits)):
        tens = remaining // 10
        digits = (remaining - 10 * tens).astype(np.uint8) + ord("0")
        if column < n_digits - 1:
            digits *= remaining > 0
        characters[:, column] = digits
        remaining = tens
    characters[:, -1] = ord(separator)
    characters[np.cumsum(sizes) - 1, -1] = ord("\n")
    return characters.tobytes().translate(None, delete=b"\0")


def _has_leading_zero(data: bytes) -> bool:
    """Whether a 0 starts a longer number, in a text of only digits, spaces and line feeds."""
    characters = np.frombuffer(data, np.uint8)
    is_digit = characters >= ord("0")
    follows_gap = ~is_digit[:-2]
    is_zero = characters[1:-1] == ord("0")
    precedes_digit = is_digit[2:]
    return bool((follows_gap & is_zero & precedes_digit).any())
