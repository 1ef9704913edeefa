"""The two folder layouts of Austin Benson's collection (https://www.cs.cornell.edu/~arb/data).

A labelled data set has the files ROLE-NAME.txt, and a temporal one NAME-ROLE.txt.
"""

import re
from dataclasses import dataclass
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


def read(path: PathLike, encoding: str) -> Hypergraph:
    """From a folder with one data set, or from the main file of one."""
    path = Path(path)
    folder = path if path.is_dir() else path.parent
    candidates = path.iterdir() if path.is_dir() else [path]
    matches = (_MAIN_FILE.fullmatch(file.name) for file in candidates)
    found = {match.groups() for match in matches if match}
    if len(found) != 1:
        raise ValueError(
            "A folder in Benson's layouts has one hyperedges-NAME.txt or one NAME-nverts.txt, "
            f"but this has {len(found)}. Give the path of the file to read."
        )
    labelled_name, temporal_name = found.pop()
    if labelled_name:
        return _read_labelled(_Files(folder, "", f"-{labelled_name}.txt", encoding))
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


def _read_labelled(files: _Files) -> Hypergraph:
    """One file has a line for each hyperedge. In the others, line i is about node i."""
    sizes, members = files.numbers("hyperedges")
    attributes: dict[str, list] = {}
    n_nodes = None
    if files.find("node-labels"):
        attributes["label"] = _node_classes(files)
        n_nodes = len(attributes["label"])
    if files.find("node-names"):
        attributes["name"] = files.lines("node-names", n_nodes)
        n_nodes = len(attributes["name"])
    nodes = None if n_nodes is None else range(1, n_nodes + 1)
    return _as_hypergraph(sizes[sizes > 0], members, nodes, node_attributes=attributes)


def _node_classes(files: _Files) -> list:
    """Each node's class or None; or, if some node has several, each node's list of classes."""
    sizes, numbers = files.numbers("node-labels")
    classes = numbers.tolist()
    if files.find("label-names"):
        names = files.lines("label-names")
        is_unnamed = (numbers < 1) | (numbers > len(names))
        if is_unnamed.any():
            number = numbers[is_unnamed.argmax()]
            raise ValueError(f"{files.name('label-names')} has no line for the label {number}.")
        classes = [names[number - 1] for number in classes]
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
