"""Lines of whole numbers, read and written without a Python object for each."""

import numpy as np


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
