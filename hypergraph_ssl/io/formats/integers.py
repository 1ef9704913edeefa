"""Lines of whole numbers, read and written without a Python object for each."""

import re

import numpy as np

MAX_UNUSED = 10_000_000  # nodes or hyperedges that a header may claim beyond the file's entries


def parse_lines(text: str, separators: str = " \t") -> tuple[np.ndarray, np.ndarray] | None:
    """How many numbers each line has, blank lines too, and all the numbers in one array.

    Any run of ``separators`` divides them. The result is None unless each is written as
    Python prints an integer from 0 to 10**18.

    >>> parse_lines("4 5\\n\\n6")
    (array([2, 0, 1]), array([4, 5, 6]))
    """
    data, gaps = f"{separators[0]}{text}\n".encode(), separators.encode()
    if any(part.translate(None, b"0123456789\n" + gaps) for part in (data[:1000], data)):
        return None
    data = data.translate(bytes.maketrans(gaps, b" " * len(gaps)))
    codes = np.frombuffer(data, np.uint8)
    if ((codes[:-2] <= ord(" ")) & (codes[1:-1] == ord("0")) & (codes[2:] > ord(" "))).any():
        return None
    values = np.fromstring(data.replace(b"\n", b" -1 "), np.int64, sep=" ")
    if values.max() > 10**18:  # larger numbers are clipped
        return None
    ends = values < 0
    return np.diff(np.flatnonzero(ends), prepend=-1) - 1, values[~ends]


def require_lines(text: str, separators: str = " \t") -> tuple[np.ndarray, np.ndarray]:
    """`parse_lines` with leading zeros allowed, or an error that names the line."""
    lines = parse_lines(text, separators)
    lines = lines or parse_lines(re.sub(r"(?<![0-9])0+(?=[0-9])", "", text), separators)
    if lines is None:
        cells = re.finditer(f"[^{separators}\n]+", text)
        bad = next(cell for cell in cells if not re.fullmatch("[0-9]{1,18}", cell[0]))
        line = text.count("\n", 0, bad.start()) + 1
        raise ValueError(f"Line {line:,} has {bad[0][:40]!r}, not a whole number below 10^18.")
    return lines


def check_claim(count: int, entries: int, what: str) -> None:
    """Refuse a header's count that a small file could use to claim all memory."""
    if count > entries + MAX_UNUSED:
        raise ValueError(
            f"The header has {count:,} {what} for {entries:,} entries, and the limit is "
            f"{MAX_UNUSED:,} more than the entries."
        )


def format_lines(sizes: np.ndarray, values: np.ndarray, separator: str) -> bytes:
    """Lines of these sizes, none empty, from integers that are not negative.

    >>> format_lines(np.array([2, 1]), np.array([0, 15, 6]), ",")
    b'0,15\\n6\\n'
    """
    largest = int(values.max(initial=0))
    width = len(str(largest))
    cells = np.empty((len(values), width + 1), np.uint8)
    rest = values.astype(np.min_scalar_type(largest))
    for place in reversed(range(width)):
        tens = rest // 10
        digit = (rest - 10 * tens).astype(np.uint8) + ord("0")
        cells[:, place] = digit if place == width - 1 else digit * (rest > 0)
        rest = tens
    cells[:, width] = ord(separator)
    cells[np.cumsum(sizes) - 1, width] = ord("\n")
    return cells.tobytes().translate(None, b"\0")
