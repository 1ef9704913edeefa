"""The two folder layouts of Austin Benson's collection (https://www.cs.cornell.edu/~arb/data)."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl.core import build
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr
from hypergraph_ssl.io.formats import integers
from hypergraph_ssl.io.tables.csv_cells import parse_values
from hypergraph_ssl.io.text import PathLike, read_text, unix_lines

_MAIN = re.compile(r"(?:hyperedges-(.+)|(.+)-(?:nverts|simplices))\.txt(?:\.gz)?")


class _Files:
    """The files of one data set, by their role."""

    def __init__(self, folder: Path, pattern: tuple[str, str], encoding: str) -> None:
        self.folder, self.pattern, self.encoding = folder, pattern, encoding

    def name(self, role: str) -> str:
        return role.join(self.pattern)

    def text(self, role: str) -> str | None:
        for path in self.folder / self.name(role), self.folder / f"{self.name(role)}.gz":
            if path.is_file():
                return unix_lines(read_text(path, self.encoding))
        return None

    def lines(self, role: str, count: int | None = None) -> list[str] | None:
        if (text := self.text(role)) is None:
            return None
        lines = list(map(str.strip, text.removesuffix("\n").split("\n"))) if text else []
        while len(lines) > (count or 0) and not lines[-1]:
            lines.pop()
        if count is not None and len(lines) != count:
            raise ValueError(f"{self.name(role)} has {len(lines):,} lines, not {count:,}.")
        return lines

    def numbers(self, role: str) -> tuple[np.ndarray, np.ndarray]:
        if (text := self.text(role)) is None:
            raise ValueError(f"The file {self.name(role)} is missing.")
        try:
            sizes, values = integers.require_lines(text, " \t,")
        except ValueError as error:
            raise ValueError(f"In {self.name(role)}: {error}") from None
        return sizes[: np.flatnonzero(sizes).max(initial=-1) + 1], values


def read(path: PathLike, encoding: str) -> Hypergraph:
    path = Path(path)
    folder, files = (path, path.iterdir()) if path.is_dir() else (path.parent, [path])
    found = {match.groups() for file in files if (match := _MAIN.fullmatch(file.name))}
    if len(found) != 1:
        raise ValueError(
            "A folder in Benson's layouts has one hyperedges-NAME.txt or one NAME-nverts.txt, "
            f"but this has {len(found)}. Give the path of the file to read."
        )
    labelled, temporal = found.pop()
    if labelled:
        return _labelled(_Files(folder, ("", f"-{labelled}.txt"), encoding))
    return _temporal(_Files(folder, (f"{temporal}-", ".txt"), encoding))


def _labelled(files: _Files) -> Hypergraph:
    """A line for each hyperedge; in the other files, line i is about node i."""
    sizes, members = files.numbers("hyperedges")
    columns: dict[str, Any] = {}
    if files.text("node-labels") is not None:
        columns["label"] = _labels(files)
    if (names := files.lines("node-names", len(columns["label"]) if columns else None)) is not None:
        columns["name"] = names
    nodes = [range(1, len(column) + 1) for column in columns.values()]
    return _assemble(sizes[sizes > 0], members, nodes[0] if nodes else None, columns, {})


def _labels(files: _Files) -> list[Any]:
    """Each node's class, or each node's list of classes."""
    sizes, numbers = files.numbers("node-labels")
    labels = numbers.tolist()
    if (names := files.lines("label-names")) is not None:
        if (unnamed := (numbers < 1) | (numbers > len(names))).any():
            label = numbers[unnamed.argmax()]
            raise ValueError(f"{files.name('label-names')} has no line for the label {label}.")
        labels = [names[label - 1] for label in labels]
    if (sizes == 1).all():
        return labels
    groups = [labels[end - size : end] for size, end in zip(sizes, sizes.cumsum(), strict=True)]
    return groups if sizes.max() > 1 else [group[0] if group else None for group in groups]


def _temporal(files: _Files) -> Hypergraph:
    """The sizes in one file and the members in another; a node's name follows its number."""
    sizes, members = files.numbers("nverts")[1], files.numbers("simplices")[1]
    if (total := sizes.sum(dtype=float)) != len(members):
        raise ValueError(
            f"The sizes in {files.name('nverts')} add up to {total:,.0f}, "
            f"but {files.name('simplices')} has {len(members):,} nodes."
        )
    details = {}
    for column, role in ("time", "times"), ("label", "simplex-labels"):
        if (lines := files.lines(role, len(sizes))) is not None:
            details[column] = parse_values(np.array(lines, object)).to_numpy()
    names = {}
    for number, line in enumerate(files.lines("node-labels") or [], 1):
        if not (match := re.fullmatch(r"([0-9]{1,18})(?:\s+(.*))?", line)):
            raise ValueError(f"Line {number:,} of {files.name('node-labels')} has no node number.")
        names[int(match[1])] = match[2]
    nodes = np.union1d(members, list(names)) if names else None
    return _assemble(sizes, members, nodes, {"name": names} if names else {}, details)


def _assemble(
    sizes: np.ndarray, members: np.ndarray, nodes: Any, about_nodes: Any, about_edges: Any
) -> Hypergraph:
    def place(i: int) -> str:
        return f"Hyperedge {np.cumsum(sizes).searchsorted(i, 'right')}"

    codes, index = build.number(members, nodes, "node", place)
    edges = pd.RangeIndex(len(sizes))
    return hypergraph_from_csr(
        build.pack(sizes, codes, None, index, edges),
        index,
        edges,
        ordered=nodes is not None,
        node_attributes=about_nodes,
        edge_attributes=about_edges,
    )
