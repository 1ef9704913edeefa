"""Known labels, from a column or from a file of their own."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.graph import Graph, accept_networkx
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io.tables.columns import (
    as_text,
    cell_text,
    column_text,
    fold,
    group_alike,
    tidy,
)
from hypergraph_ssl.io.tables.formulas import restore
from hypergraph_ssl.io.tables.reading import PARQUET, WORKBOOKS, read_table
from hypergraph_ssl.io.tables.xlsx import read_sheet
from hypergraph_ssl.io.text import ENCODING, PathLike, match_ids, read_text, suffix, unix_lines

NODE_COLUMNS = ("node", "id", "node id", "node_id", "name", "paper", "author", "vertex", "index")
LABEL_COLUMNS = ("label", "labels", "class", "topic", "category")


def tidy_labels(
    column: pd.Series, *, missing: Sequence[str] = (), keep_case: bool = False
) -> pd.Series:
    """The labels in a column that people typed: blanks left out, spellings of a class merged.

    Parameters
    ----------
    column
        Class names by node id.
    missing
        Texts that mean "no label", as a blank does. By default ``NA`` is a class like any other.
    keep_case
        Whether names that differ only in letter case are different classes.

    Returns
    -------
    pandas.Series
        Text, for the labelled nodes only. A class takes its commonest spelling.

    Examples
    --------
    >>> tidy_labels(pd.Series(["Physics", None, " physics", "Physics ", "Art"])).to_dict()
    {0: 'Physics', 2: 'Physics', 3: 'Physics', 4: 'Art'}
    """
    key = tidy if keep_case else _loose
    absent = {"", *map(key, [missing] if isinstance(missing, str) else missing)}
    cells = as_text(column)
    codes, names = group_alike(cells, lambda text: key(restore(text)))
    known = np.array([key(name) not in absent for name in names], bool)[codes]
    names = np.array([restore(name) for name in names], object)
    labels = pd.Series(names[codes[known]], column.index[known], object, column.name)
    labels.attrs["spellings"] = len(set(map(tidy, set(cells[known]))))
    return labels


def read_labels(
    path: PathLike,
    data: Any,
    *,
    id: str | None = None,
    column: str | None = None,
    missing: Sequence[str] = (),
    keep_case: bool = False,
    encoding: str = ENCODING,
) -> pd.Series:
    """Read known labels from a table with the columns ``node`` and ``label``.

    Two columns need no header. A single column needs one line for each node, in node order,
    blank where the label is unknown.

    Parameters
    ----------
    path
        A file for `read_table`.
    data
        The hypergraph, graph or points. Its ids are matched by their text.
    id, column
        The columns of nodes and of labels, if they have other names.
    missing, keep_case
        As for `tidy_labels`.
    encoding
        Of a text file.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "known.csv").write_text("Node;Label\\n7;art\\n9;Art\\n8;\\n")
    ...     read_labels(Path(folder, "known.csv"), Hypergraph([[7, 8], [8, 9]])).to_dict()
    {7: 'art', 9: 'art'}
    """
    data = accept_networkx(data)
    if isinstance(data, Hypergraph | Graph):
        nodes, ordered = data.nodes, data.ordered
    else:
        nodes = data.index if isinstance(data, pd.DataFrame) else pd.RangeIndex(len(data))
        ordered = True
    name = Path(path).name
    table = read_table(path, expect=[id or "node", column or "label"], encoding=encoding)
    texts, classes = _columns(table, nodes, path, id, column, encoding)
    if texts is None:
        classes = _with_gaps(classes, len(nodes), path, encoding)
        if not ordered or len(classes) != len(nodes):
            raise ValueError(
                f"{name} has one column, so it needs a label for each of the {len(nodes):,} nodes, "
                "and nodes numbered from 0. Otherwise give it the columns node and label."
            )
        return tidy_labels(pd.Series(classes, nodes), missing=missing, keep_case=keep_case)
    labels = tidy_labels(pd.Series(classes), missing=missing, keep_case=keep_case)
    texts = texts[labels.index]
    positions = _positions(nodes, texts)
    if len(unknown := texts[positions < 0]):
        more = f" and {len(unknown) - 1:,} more" if len(unknown) > 1 else ""
        raise ValueError(
            f"{name} labels the unknown node {unknown[0]!r}{more}. The nodes have ids such as "
            f"{', '.join(map(ids.show, nodes[:3]))}, and a header should say node and label."
        )
    labels = labels.set_axis(positions)
    first = labels[~labels.index.duplicated()]
    if (clash := first.loc[positions].to_numpy() != labels.to_numpy()).any():
        at = int(clash.argmax())
        raise ValueError(
            f"{name} gives the node {texts[at]!r} two labels, "
            f"{first[positions[at]]!r} and {labels.iloc[at]!r}."
        )
    first.attrs["notes"] = table.attrs["notes"] if len(classes) == len(table) else []
    return first.set_axis(nodes.take(first.index))


def _loose(text: str) -> str:
    """The same for "Art", "art." and " ART", and for 12 and the 12.0 that some programs write."""
    return re.sub(r"^(-?\d+)\.00?$|(?<=\w)\.$", r"\1", fold(text).replace("−", "-"))


def _columns(
    table: pd.DataFrame,
    nodes: pd.Index,
    path: PathLike,
    id: str | None,
    column: str | None,
    encoding: str,
) -> tuple[np.ndarray | None, np.ndarray]:
    """The nodes' texts, if the file has any, and the labels'."""
    if table.shape[1] == 1:
        table = _split_at_spaces(table, nodes)
    names, named = [fold(str(name)) for name in table.columns], id or column
    id = next((name for name in (id, *NODE_COLUMNS) if name and fold(name) in names), None)
    column = column or next((name for name in LABEL_COLUMNS if name in names), None)
    if len(names) == 2 and not named and _is_node(nodes, table.columns[0]) and not (id and column):
        id = column = None  # a first row such as "7,class" is no header
    if len(names) > 2 or (id and column):
        return column_text(table, id or "node"), column_text(table, column or "label")
    cells = [as_text(cells) for _, cells in table.items()]
    if column:
        others = [texts for texts, name in zip(cells, names, strict=True) if name != fold(column)]
        return others[0] if others else None, column_text(table, column)
    if id and len(names) == 2:
        return column_text(table, id), cells[names[0] == fold(id)]
    if suffix(path) in PARQUET:  # its column names are never data
        return cells[0] if len(cells) > 1 else None, cells[-1]
    if table.attrs.get("notes"):  # without a header, a skipped line may have been data
        cells = [as_text(c) for _, c in read_table(path, header=False, encoding=encoding).items()]
    else:
        tops = [np.array([str(top)], object) for top in table.columns]
        cells = [np.concatenate(pair) for pair in zip(tops, cells, strict=True)]
    return cells[0] if len(cells) > 1 else None, cells[-1]


def _split_at_spaces(table: pd.DataFrame, nodes: pd.Index) -> pd.DataFrame:
    """One column as two if its lines are like "7 art", and not classes such as "fine art"."""
    lines = [str(table.columns[0]), *as_text(table.iloc[:, 0])]
    pairs = [[*line.split(None, 1), "", ""][:2] for line in lines]
    labelled = sum(bool(label) for _, label in pairs)
    if not labelled:
        return table
    named = np.count_nonzero(match_ids(nodes, list({node for node, _ in pairs})) >= 0)
    too_few_for_a_column = len(lines) < len(nodes) and labelled == len(lines)
    if 2 * named > len(lines) or too_few_for_a_column:
        return pd.DataFrame(pairs[1:], columns=pairs[0], dtype=object)
    return table


def _with_gaps(classes: np.ndarray, count: int, path: PathLike, encoding: str) -> np.ndarray:
    """A single column with its blank lines back in place, if there is then one for each node."""
    if suffix(path) in PARQUET:
        return classes
    if suffix(path) in WORKBOOKS:
        rows, _ = read_sheet(Path(path).expanduser())
        lines = ["".join(map(cell_text, row)) for row in rows]
    else:
        lines = unix_lines(read_text(path, encoding)).removesuffix("\n").split("\n")
    filled = np.array([bool(line.strip('\t;|, "')) for line in lines])
    if filled.sum() > len(classes):  # from under the header
        filled = filled[np.flatnonzero(filled)[-len(classes) - 1] + 1 :]
    elif (
        len(filled) > count == len(classes)
        and not filled[:count].all()
        and classes[0] not in classes[1:]
    ):
        raise ValueError(
            f"{Path(path).name} has blank lines, and {classes[0]!r} may be a header, so its labels "
            "could shift. Call the column label, or delete the blank lines."
        )
    if len(filled) != count or filled.sum() != len(classes):
        return classes
    placed = np.full(count, "", object)
    placed[filled] = classes
    return placed


def _is_node(nodes: pd.Index, text: Any) -> bool:
    return bool(match_ids(nodes, [str(text)])[0] >= 0)


def _positions(nodes: pd.Index, texts: np.ndarray) -> np.ndarray:
    """By exact text; failing that, by the one id that is loosely the same."""
    positions = np.array(match_ids(nodes, texts))
    if (lost := positions < 0).any():
        keys = pd.Series(range(len(nodes)), [_loose(str(node)) for node in nodes])
        keys = keys[~keys.index.duplicated(keep=False)]
        trimmed = [restore(text).strip() for text in texts[lost]]
        exact = match_ids(nodes, trimmed)
        alike = keys.reindex([_loose(text) for text in trimmed], fill_value=-1).to_numpy()
        positions[lost] = np.where(exact < 0, alike, exact)
    return positions
