"""What an edge list leaves unsaid: its header, brackets and separator."""

import re

import numpy as np

from hypergraph_ssl.core.ids import first_seen
from hypergraph_ssl.io.formats.edgelist_checks import TABLE_ADVICE, TOP, TableError
from hypergraph_ssl.io.tables.columns import tidy

SEPARATORS = "\t;|,"  # ids hold the later ones more often than the earlier ones
_MEMBER_COLUMN = re.compile(
    r"source|target|from|to|(node|vertex|member|author|column)s?([ _]?(id)?[ _]?\d*)|(hyper)?edges",
    re.IGNORECASE,
)
_TABLE_COLUMN = re.compile(
    r"((hyper)?edge|node|paper|author|title|year|doi|abstract|weight|label|source|target|user"
    r"|group|member|topic)s?([ _]?(id|name|weight))?|id",
    re.IGNORECASE,
)
_PANDAS = re.compile(r"([,;\t])0\1[1](\1[0-9]+)*")  # numbered columns, after a nameless index
_WEB_OF_SCIENCE = {"PT", "AU", "TI"}


def without_heading(text: str) -> str:
    """Empty the lines down to a header such as ``source,target``; refuse a table's header."""
    top = text.split("\n", TOP)
    for number, line in enumerate(top[:TOP], 1):
        cells = [cell.strip('"# ') for cell in re.split(f"[{SEPARATORS}]", line, maxsplit=100)]
        cells = [cell for cell in cells if cell]
        if len(cells) == 1 and not _MEMBER_COLUMN.fullmatch(cells[0]):
            cells = cells[0].split()
        named = len(cells) > 1 or "".join(cells).lower().endswith("s")
        if named and all(map(_MEMBER_COLUMN.fullmatch, cells)):
            rest = "\n".join(top[number:])
            if not rest.strip() or any(_has_namesake(rest, cell) for cell in cells):
                return text
            titles = [title for title in top[: number - 1] if title.strip(SEPARATORS + " ")]
            unlike = _has_separator(rest[:1000]) or not re.search(r"[^\d\s]", rest[:1000])
            if not titles or (unlike and not any(map(_has_separator, titles))):
                return "\n" * number + rest
        columns = {cell.lower() for cell in cells if _TABLE_COLUMN.fullmatch(cell)}
        if (
            len(columns) > 1
            or set(cells) >= _WEB_OF_SCIENCE
            or (number == 1 and _PANDAS.fullmatch(line))
        ):
            raise TableError(
                f"Line {number}, {line[:60]!r}, looks like the header of a table. {TABLE_ADVICE}"
            )
    return text


def _has_namesake(text: str, name: str) -> bool:
    """Whether some node is called like this, as node3 is like node1, but tom is not like to."""
    stem = re.escape(name.rstrip("0123456789"))
    return bool(re.search(rf"{stem}(?<!\w{stem})\d*\b", text))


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
    if re.search(r"(?m)^[^()\n]*\)\W*\(", inner):  # each line is several tuples, and not one
        return text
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
    merged = first_seen(np.array(list(map(tidy, names)), object))[0]
    return merged[codes], names[np.unique(merged, return_index=True)[1]]
