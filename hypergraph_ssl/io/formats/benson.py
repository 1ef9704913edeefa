"""The three folder layouts of Austin Benson's collection (https://www.cs.cornell.edu/~arb/data).

A data set with labelled nodes has the files ROLE-NAME.txt, one with labelled hyperedges ROLE.txt,
and a temporal one NAME-ROLE.txt.
"""

import re
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Unpack

import numpy as np

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core import ids, incidence
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_members
from hypergraph_ssl.core.storage import Details
from hypergraph_ssl.core.types import Ids
from hypergraph_ssl.io.formats import integers
from hypergraph_ssl.io.tables.csv_cells import parse_values
from hypergraph_ssl.io.text import read_text, unix_lines

# The first group is the name of a labelled data set, and the second that of a temporal one.
_MAIN_FILE = re.compile(r"(?:hyperedges-(.+)|(.+)-(?:nverts|simplices))\.txt(?:\.gz)?")
_NUMBER_AND_NAME = re.compile(r"([0-9]{1,18})(?:\s+(.*))?")
_NAMES_HEADER = ["node_id", "name"]


def read(path: PathLike, encoding: str) -> Hypergraph:
    """From a folder with one data set, or from the main file of one."""
    path = Path(path)
    folder = path if path.is_dir() else path.parent
    candidates = path.iterdir() if path.is_dir() else [path]
    matches = (_MAIN_FILE.fullmatch(file.name) for file in candidates)
    found = {match.groups() for match in matches if match}
    unnamed = _Files(folder, "", ".txt", encoding)
    if not found and (main_file := unnamed.find("hyperedges")) and path in (folder, main_file):
        return _read_labelled_edges(unnamed)
    if len(found) != 1:
        raise ValueError(
            "A folder in Benson's layouts has one hyperedges.txt, hyperedges-NAME.txt or "
            f"NAME-nverts.txt, but this has {len(found)}. Give the path of the file to read."
        )
    labelled_name, temporal_name = found.pop()
    if labelled_name:
        return _read_labelled_nodes(_Files(folder, "", f"-{labelled_name}.txt", encoding))
    return _read_temporal(_Files(folder, f"{temporal_name}-", ".txt", encoding))


@dataclass(frozen=True)
class _Files:
    """The files of one data set, each found by its role, such as "node-labels"."""

    folder: Path
    before_role: str
    after_role: str
    encoding: str

    def name(self, role: str) -> str:
        return f"{self.before_role}{role}{self.after_role}"

    def find(self, role: str) -> Path | None:
        """The file, gzipped or not, if there is one."""
        paths = self.folder / self.name(role), self.folder / f"{self.name(role)}.gz"
        return next((path for path in paths if path.is_file()), None)

    def text(self, role: str) -> str:
        path = self.find(role)
        if path is None:
            raise ValueError(f"The file {self.name(role)} is missing.")
        return unix_lines(read_text(path, self.encoding))

    def lines(self, role: str, count: int | None = None) -> list[str]:
        """A file's lines, which must be ``count`` if that is given, apart from final blank ones."""
        text = self.text(role)
        lines = [line.strip() for line in text.removesuffix("\n").split("\n")] if text else []
        while len(lines) > (count or 0) and not lines[-1]:
            lines.pop()
        if count is not None and len(lines) != count:
            raise ValueError(f"{self.name(role)} has {len(lines):,} lines, not {count:,}.")
        return lines

    def numbers(self, role: str) -> integers.IntegerLines:
        """A file's numbers, without its final blank lines."""
        text = self.text(role)
        try:
            sizes, values = integers.require_lines(text, " \t,")
        except ValueError as error:
            raise ValueError(f"In {self.name(role)}: {error}") from None
        n_lines = np.flatnonzero(sizes).max(initial=-1) + 1
        return integers.IntegerLines(sizes[:n_lines], values)


def _read_labelled_nodes(files: _Files) -> Hypergraph:
    """One file has a line for each hyperedge. In the others, line i is about node i."""
    attributes: dict[str, list] = {}
    n_nodes = None
    if files.find("node-labels"):
        attributes["label"] = _node_classes(files)
        n_nodes = len(attributes["label"])
    if files.find("node-names"):
        attributes["name"] = files.lines("node-names", n_nodes)
        n_nodes = len(attributes["name"])
    nodes = None if n_nodes is None else range(1, n_nodes + 1)
    return _read_hyperedges(files, nodes, attributes)


def _read_labelled_edges(files: _Files) -> Hypergraph:
    """In this layout, the file of node labels holds names."""
    if not files.find("node-labels"):
        return _read_hyperedges(files, None, {})
    lines = files.lines("node-labels")
    if lines and lines[0].split() == _NAMES_HEADER:
        del lines[0]
    # A name such as "7 Up" starts with a number too, so all lines must start with another one.
    matches = map(_NUMBER_AND_NAME.fullmatch, lines)
    names = {int(match[1]): match[2] for match in matches if match}
    if len(names) < len(lines) or not any(names.values()):
        names = dict(enumerate(lines, 1))
    return _read_hyperedges(files, list(names), {"name": list(names.values())})


def _read_hyperedges(
    files: _Files, nodes: Ids | None, node_attributes: dict[str, list]
) -> Hypergraph:
    """The file with a line for each hyperedge, and any with a line for each one's label."""
    sizes, members = files.numbers("hyperedges")
    is_filled = sizes > 0
    edge_attributes = {}
    if files.find("hyperedge-labels"):
        labels = _edge_classes(files)
        if len(labels) == len(sizes):  # The line of a blank one is skipped with it.
            labels = list(compress(labels, is_filled))
        if len(labels) != is_filled.sum():
            raise ValueError(
                f"{files.name('hyperedge-labels')} has {len(labels):,} lines "
                f"for {is_filled.sum():,} hyperedges."
            )
        edge_attributes["label"] = labels
    return _as_hypergraph(
        sizes[is_filled],
        members,
        nodes,
        node_attributes=node_attributes,
        edge_attributes=edge_attributes,
    )


def _node_classes(files: _Files) -> list:
    sizes, numbers = files.numbers("node-labels")
    if not files.find("label-names"):
        return _classes_by_line(sizes, numbers.tolist())
    names = files.lines("label-names")
    is_unnamed = (numbers < 1) | (numbers > len(names))
    if is_unnamed.any():
        number = numbers[is_unnamed.argmax()]
        raise ValueError(f"{files.name('label-names')} has no line for the label {number}.")
    return _classes_by_line(sizes, [names[number - 1] for number in numbers.tolist()])


def _edge_classes(files: _Files) -> list:
    sizes, numbers = files.numbers("hyperedge-labels")
    role = next(filter(files.find, ["hyperedge-label-identities", "hyperedge-label-names"]), None)
    if role is None:
        return _classes_by_line(sizes, numbers.tolist())
    if not numbers.all():
        raise ValueError(f"{files.name(role)} has no line for the label 0: they count from 1.")
    # The published cat-edge-MAG-10 has a label beyond its names, so such a one keeps its number.
    names = dict(enumerate(files.lines(role), 1))
    classes = [names.get(number) or str(number) for number in numbers.tolist()]
    return _classes_by_line(sizes, classes)


def _classes_by_line(sizes: np.ndarray, classes: list) -> list:
    """Each line's class or None; or, if some line has several, each line's list of classes."""
    if (sizes == 1).all():
        return classes
    lists = [classes[stop - size : stop] for size, stop in zip(sizes, sizes.cumsum(), strict=True)]
    if sizes.max() > 1:
        return lists
    return [listed[0] if listed else None for listed in lists]


def _read_temporal(files: _Files) -> Hypergraph:
    """One file has the sizes and another all members. In others, line i is about hyperedge i."""
    sizes = files.numbers("nverts").values
    members = files.numbers("simplices").values
    total = sizes.sum(dtype=float)  # Integers could overflow.
    if total != len(members):
        raise ValueError(
            f"The sizes in {files.name('nverts')} add up to {total:,.0f}, "
            f"but {files.name('simplices')} has {len(members):,} nodes."
        )
    edge_attributes = {}
    for attribute, role in ("time", "times"), ("label", "simplex-labels"):
        if files.find(role):
            texts = np.array(files.lines(role, len(sizes)), object)
            edge_attributes[attribute] = parse_values(texts).to_numpy()
    names = _names_by_node(files) if files.find("node-labels") else {}
    return _as_hypergraph(
        sizes,
        members,
        np.union1d(members, list(names)) if names else None,
        node_attributes={"name": names} if names else None,
        edge_attributes=edge_attributes,
    )


def _names_by_node(files: _Files) -> dict[int, str | None]:
    """In the temporal layout, each line has a node's number and then its name."""
    names = {}
    for line_number, line in enumerate(files.lines("node-labels"), 1):
        match = _NUMBER_AND_NAME.fullmatch(line)
        if not match:
            raise ValueError(
                f"Line {line_number:,} of {files.name('node-labels')} has no node number."
            )
        names[int(match[1])] = match[2]
    return names


def _as_hypergraph(
    sizes: np.ndarray, members: np.ndarray, nodes: Ids | None, **details: Unpack[Details]
) -> Hypergraph:
    """From the members' ids, which must be among the ``nodes`` if the files list those."""
    positions, index = ids.number(
        members, nodes, "node", lambda entry: f"Hyperedge {incidence.owner_of(entry, sizes)}"
    )
    return hypergraph_from_members(sizes, positions, index, ordered=nodes is not None, **details)
