"""What an edge list leaves unsaid: its separator, and which text is not a node."""

import re
import unicodedata

import numpy as np
import pandas as pd

from hypergraph_ssl.io.text import INTEGER

SEPARATORS = "\t;|,"  # ids hold the later ones more often than the earlier ones
_TOP = 10  # lines among which a title or header is looked for
_MEMBER_COLUMN = re.compile(
    r"source|target|from|to|(node|vertex|member|author|column)s?([ _]?(id)?[ _]?\d*)|(hyper)?edges",
    re.IGNORECASE,
)
_TABLE_COLUMN = re.compile(
    r"((hyper)?edge|node|paper|author|title|year|doi|abstract|weight|label)s?"
    r"([ _]?(id|weight))?|id",
    re.IGNORECASE,
)
_AS_IT_IS = "To read every line as nodes, name the separator with separator= or --separator."


def without_heading(text: str) -> str:
    """Empty the lines down to a header such as ``source,target``; refuse a table's header."""
    top = text.split("\n", _TOP)
    for number, line in enumerate(top[:_TOP], 1):
        cells = [cell.strip('"# ') for cell in re.split(f"[{SEPARATORS}]", line, maxsplit=100)]
        cells = [cell for cell in cells if cell]
        if len(cells) == 1 and not _MEMBER_COLUMN.fullmatch(cells[0]):
            cells = cells[0].split()
        named = len(cells) > 1 or "".join(cells).lower().endswith("s")
        if named and all(map(_MEMBER_COLUMN.fullmatch, cells)):
            rest = "\n".join(top[number:])
            stems = {cell.rstrip("0123456789") for cell in cells}
            if not rest.strip() or any(stem in rest for stem in stems):
                return text  # nodes called node1, node2, ...
            titles = [title for title in top[: number - 1] if title.strip(SEPARATORS + " ")]
            unlike = _has_separator(rest[:1000]) or not re.search(r"[^\d\s]", rest[:1000])
            if not titles or (unlike and not any(map(_has_separator, titles))):
                return "\n" * number + rest
        if len({cell.lower() for cell in cells if _TABLE_COLUMN.fullmatch(cell)}) > 1:
            raise ValueError(
                f"Line {number}, {line[:60]!r}, looks like the header of a table. An incidence "
                "table has the columns edge and node; for other tables use from_table or --link. "
                + _AS_IT_IS
            )
    return text


def _has_separator(line: str) -> bool:
    return bool(re.search(f"[{SEPARATORS}]", line.strip(SEPARATORS + " ")))


def without_brackets(text: str) -> str:
    """Lines such as ``[1, 2]`` or ``{'a', 'b'}``, as Python prints them, without the brackets."""
    if not text.lstrip().startswith(("[", "{", "(")):
        return text
    lines = [line.strip().rstrip(",") for line in text.split("\n")]
    if any(line and line[0] + line[-1] not in ("[]", "{}", "()") for line in lines):
        return text
    inner = "\n".join(line[1:-1] for line in lines)
    return re.sub(r"""(?m)(?:^|(?<=,)) ?'([^'"\n]*)'(?=,|$)""", r'"\1"', inner)


def separator(text: str) -> str:
    """The first of `SEPARATORS` that divides most lines, or a space if there is none."""
    if '"' in text:
        text = re.sub(r'"[^"\n]*"', "_", text)
    found = [mark for mark in SEPARATORS if mark in text]
    if len(found) < 2 and found != ["\t"]:
        return found[0] if found else " "
    lines = [line.strip(SEPARATORS + " ") for line in text.split("\n")]
    counts = {mark: count for mark in found if (count := sum(mark in line for line in lines))}
    if not counts:
        return " " if found == ["\t"] else found[-1]
    first, usual = next(iter(counts)), max(counts, key=counts.__getitem__)
    if 2 * counts[first] <= counts[usual]:
        number = next(number for number, line in enumerate(lines, 1) if first in line)
        raise ValueError(
            f"Most lines are divided by {usual!r}, but line {number:,} has {first!r}. "
            "Name the separator with separator= or --separator."
        )
    return first


def merge_lookalikes(codes: np.ndarray, names: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Names that differ only in spacing or Unicode form take the first one's spelling."""
    joined = "".join(names)
    if joined.isascii() and "  " not in joined:
        return codes, names
    keys = [" ".join(unicodedata.normalize("NFC", name).split()) for name in names]
    merged = pd.factorize(np.array(keys, object))[0]
    return merged[codes], names[np.unique(merged, return_index=True)[1]]


def check_names(sizes: np.ndarray, codes: np.ndarray, names: np.ndarray, separator: str) -> None:
    """Refuse text that is more likely a title, a weight or a whole hyperedge than a node."""
    if len(codes) == 0:
        return
    lines = np.flatnonzero(sizes)
    starts = np.cumsum(sizes[lines]) - sizes[lines]

    def refuse(suspects: np.ndarray, doubt: str) -> None:
        if suspects.any():
            first = suspects.argmax()
            line = lines[starts.searchsorted((codes == first).argmax(), "right") - 1] + 1
            raise ValueError(f"Line {line:,} has {names[first][:60]!r}, {doubt}. {_AS_IT_IS}")

    def having(pattern: str | re.Pattern[str]) -> np.ndarray:
        return np.fromiter(map(bool, map(re.compile(pattern).fullmatch, names)), bool, len(names))

    title = "which looks like a title, header or note; if it is one, start the line with '# '"
    if (numeric := having(r"[-+]?[0-9][-+0-9eE.,;|\s]*")).any():
        refuse(having(r"[0-9]+([,;|\s]+[0-9]+)+"), "which looks like several nodes or a decimal")
        if having(INTEGER).any():
            decimal = r"-?([0-9]*\.[0-9]+([eE][-+]?[0-9]+)?|[0-9][eE][-+][0-9]+)"
            refuse(having(decimal), "a decimal among integer ids")
        numbers = np.add.reduceat(numeric[codes], starts, dtype=np.int64)
        body = np.flatnonzero(numbers == sizes[lines])
        if len(body) > 1 and body[-1] - body[0] == len(body) - 1 >= len(lines) - 1 - _TOP:
            wordy = (numbers < sizes[lines]) if separator == " " else (numbers == 0)
            refuse(~numeric & wordy.any(), title)
    if sizes.max() == 1:
        refuse(having(r"[^,;:|\t]*[,;:|\t].*"), "which looks like several nodes")
    elif len(lines) > 2 and sizes[lines[0]] == 1 == np.count_nonzero(codes == 0):
        apart = np.diff(lines) > 1
        refuse(np.array([apart[0] and not apart[1:].any()]), title)
    width = sizes[lines[0]]
    if width > 1 and len(lines) > 2 and (sizes[lines] == width).all():
        head, rows = codes[:width], np.sort(codes[width:].reshape(-1, width), axis=1)
        if not numeric[head].any() and not np.isin(head, rows).any():
            valued = (np.diff(rows) == 0).any(axis=1) | numeric[rows].any(axis=1)
            refuse(valued.all(keepdims=True), "which looks like a column's name; see from_table")
    lone, divided = codes[starts[sizes[lines] == 1]], np.count_nonzero(sizes > 1)
    if 0 < 3 * divided <= len(lone):
        spaced = having(r"\S+ .*") & np.isin(np.arange(len(names)), lone)
        if 3 * divided <= spaced[lone].sum():
            refuse(spaced, f"and few lines have {separator!r}, so spaces may divide the nodes")
    marked = np.array([name[0] in "#%" for name in names])
    if marked.any() and not marked[np.delete(codes, starts)].any():
        refuse(marked, "which may be a comment; if it is one, put a space after the mark")
