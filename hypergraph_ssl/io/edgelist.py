"""Edge lists: one hyperedge a line."""

import contextlib
import csv
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from hypergraph_ssl.core import build, ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io import integers, losses
from hypergraph_ssl.io.cells import protect, quote, restore
from hypergraph_ssl.io.text import INTEGER, PathLike, parse_ids, read_text, suffix, unix_lines

SEPARATORS = "\t;|,"  # ids hold the later ones more often than the earlier ones
_SPREADSHEETS = (".csv", ".tsv")
_TOP = 10  # lines among which a title or header is looked for
_DECLARATION = re.compile(r'(?:# )?"?sep=([^"\n])"?[\t;|,]*\n', re.IGNORECASE)
_COMMENT = re.compile(r"\n[ \t]*[#%]+(?![^\s#%]).*")
_MEMBER_COLUMN = re.compile(
    r"source|target|from|to|(node|vertex|member|author|column)s?([ _]?(id)?[ _]?\d*)|(hyper)?edges",
    re.IGNORECASE,
)
_TABLE_COLUMN = re.compile(
    r"((hyper)?edge|node|paper|author|title|year|doi|abstract|weight|label)s?([ _]?id)?|id",
    re.IGNORECASE,
)
_AS_IT_IS = "To read every line as nodes, name the separator with separator= or --separator."


def read(path: PathLike, encoding: str, separator: str | None = None) -> Hypergraph:
    """The hypergraph of an edge list. Nothing is guessed once the separator is known."""
    text = unix_lines(read_text(path, encoding))
    if declared := _DECLARATION.match(text):
        separator, text = separator or declared[1], text[declared.end() - 1 :]
    if separator is not None and not re.fullmatch(r'[^\w"\r\n]', separator):
        raise ValueError(f"The separator must be one character, such as ',', not {separator!r}.")
    if "#" in text or "%" in text:  # emptied, not removed: messages count lines
        text = _COMMENT.sub("\n", "\n" + text)[1:]
    if guessing := separator is None:
        text = _without_brackets(_without_heading(text))
        separator = _separator(text)
    gaps = separator + " " * guessing + "\t" * (separator == " ")
    if separator.isascii() and (numbers := integers.parse_lines(text, gaps)):
        sizes, members = numbers
        codes, nodes = ids.factorize(members)
    else:
        sizes, codes, names = _cells(text, separator)
        if guessing:
            _check_names(sizes, codes, names)
        if suffix(path) in _SPREADSHEETS and "'" in text:
            names = np.fromiter(map(restore, names), object, len(names))
        ranks, nodes = ids.factorize(parse_ids(names))
        codes = ranks[codes]
    sizes = sizes[sizes > 0]
    edges = pd.RangeIndex(len(sizes))
    return Hypergraph._from_rows(build.pack(sizes, codes, None, nodes, edges), nodes, edges)


def dump(hypergraph: Hypergraph, path: PathLike, lossy: bool) -> bytes:
    nodes, members = hypergraph.nodes, hypergraph.by_edge.indices
    sizes = hypergraph.sizes()[hypergraph.sizes() > 0]
    separator = "\t" if suffix(path) == ".tsv" else ","
    if nodes.dtype.kind == "i" and not (nodes < 0).any():
        losses.refuse(losses.parts(hypergraph), "An edge list", lossy)
        return integers.format_lines(sizes, nodes.to_numpy()[members], separator)
    texts, lost = losses.as_texts(nodes, "node")
    losses.refuse(losses.parts(hypergraph) + lost, "An edge list", lossy)
    quoted = list(map(quote, map(protect, texts) if suffix(path) in _SPREADSHEETS else texts))
    pieces = np.full(2 * len(members), separator, object)
    pieces[::2] = np.array(quoted, object)[members]
    pieces[2 * np.cumsum(sizes) - 1] = "\n"
    return (f"# sep={separator}\n" + "".join(pieces.tolist())).encode()


def _without_heading(text: str) -> str:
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


def _without_brackets(text: str) -> str:
    """Lines such as ``[1, 2]`` or ``{'a', 'b'}``, as Python prints them, without the brackets."""
    if not text.lstrip().startswith(("[", "{", "(")):
        return text
    lines = [line.strip().rstrip(",") for line in text.split("\n")]
    if any(line and line[0] + line[-1] not in ("[]", "{}", "()") for line in lines):
        return text
    inner = "\n".join(line[1:-1] for line in lines)
    return re.sub(r"""(?m)(?:^|(?<=,)) ?'([^'"\n]*)'(?=,|$)""", r'"\1"', inner)


def _separator(text: str) -> str:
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


def _cells(text: str, separator: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The number of cells with text on each line, and those cells as codes into their names."""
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


def _check_names(sizes: np.ndarray, codes: np.ndarray, names: np.ndarray) -> None:
    """Refuse text that is more likely a title, a weight or a whole hyperedge than a node."""
    ends = np.cumsum(sizes)

    def refuse(suspects: np.ndarray, doubt: str) -> None:
        if suspects.any():
            first = suspects.argmax()
            line = ends.searchsorted((codes == first).argmax(), "right") + 1
            raise ValueError(f"Line {line:,} has {names[first][:60]!r}, {doubt}. {_AS_IT_IS}")

    def having(pattern: str | re.Pattern[str]) -> np.ndarray:
        return np.fromiter(map(bool, map(re.compile(pattern).fullmatch, names)), bool, len(names))

    if len(codes) == 0:
        return
    first = np.arange(len(names)) == 0
    lines = np.flatnonzero(sizes)
    title = "which looks like a title or header; if it is one, start the line with '# '"
    if (numeric := having(r"[-+]?[0-9][-+0-9eE.,;| \t]*")).any():
        whole = having(INTEGER)
        refuse(having(r"[0-9]+([,;|\s]+[0-9]+)+"), "which looks like several nodes or a decimal")
        if whole.any():
            refuse(having(r"-?[0-9]*\.[0-9]+([eE][-+]?[0-9]+)?"), "a decimal among integer ids")
        last = ends.searchsorted(np.flatnonzero(~numeric[codes]).max(initial=0), "right")
        if last < _TOP and not numeric[0] and np.count_nonzero(sizes[last + 1 :]) > 1:
            refuse(first, title)
    if sizes.max() == 1:
        refuse(having(r"[^,;:|\t]*[,;:|\t].*"), "which looks like several nodes")
    elif len(lines) > 2 and np.count_nonzero(codes == 0) == 1:
        apart = np.diff(lines) > 1
        refuse(first & (apart[0] and not apart[1:].any() and sizes[lines[0]] == 1), title)
    if (marked := np.array([name[0] in "#%" for name in names])).any():
        later = np.delete(codes, (ends - sizes)[lines])
        if not marked[later].any():
            refuse(marked, "which may be a comment; if it is one, put a space after the mark")
