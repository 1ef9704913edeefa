"""Gathering the known labels from the input's own column and from files, which must all agree."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from hypergraph_ssl.bibliography.merging import CONFLICTS
from hypergraph_ssl.cli.label_files import LabelsFile
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.result_columns import ANSWER
from hypergraph_ssl.cli.source import Source
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io.tables.columns import fold, fold_name, get_column
from hypergraph_ssl.io.tables.labels import tidy_labels


class _Part(NamedTuple):
    """The labels from one place, by node id. A node may repeat."""

    origin: str
    labels: pd.Series


def gather_labels(source: Source, request: Request) -> tuple[pd.Series, list[str]]:
    """Each labelled node's class, and notes on where they came from.

    ``--label`` names the column of the labels files that have it. If none does, it names the
    input's, so that the answers to ``suggest`` add to the labels that were there.
    """
    files = [LabelsFile.open(path, request) for path in request.labels]
    parts = []
    notes = []
    if request.label:
        owner = next((file for file in files if file.owns_label_column), None)
        has_column = fold(request.label) in map(fold_name, _own_columns(source).columns)
        if not files or (has_column and owner is None):
            parts.append(_from_column(source, request, request.label))
        elif owner is None:
            get_column(files[0].table, request.label)  # raises, and lists that file's columns
        elif has_column:
            notes.append(f"--label names a column of {owner.path.name}; the input's is not used.")
    elif source.search is not None and ANSWER in map(fold_name, _own_columns(source).columns):
        notes.append(f"The input's column {ANSWER!r} is not used, only the files after --labels.")

    for file in files:
        for labels in file.read(source):
            parts.append(_Part(file.path.name, labels))
            notes += labels.attrs.get("notes", [])
    if len(parts) > 1:
        counts = pd.Series([len(part.labels) for part in parts], [part.origin for part in parts])
        totals = counts.groupby(level=0, sort=False).sum()
        notes += [f"Labels from {origin}: {count:,}." for origin, count in totals.items()]
    return _merged(parts, source, request), list(dict.fromkeys(notes))


def _own_columns(source: Source) -> pd.DataFrame:
    if source.table is not None:
        return source.table.frame
    return source.data.node_attributes if isinstance(source.data, Hypergraph) else pd.DataFrame()


def _from_column(source: Source, request: Request, name: str) -> _Part:
    columns = _own_columns(source)
    if columns.columns.empty:
        raise ValueError(f"{request.name} has no columns: name a file with --labels.")
    column = get_column(columns, name).set_axis(source.nodes)
    labels = tidy_labels(column, missing=request.missing, keep_case=request.keep_case)
    if source.search is not None and CONFLICTS in columns:
        _check_duplicates_agree(columns.drop(labels.index), str(column.name))
    return _Part(f"the column {column.name!r}", labels)


def _check_duplicates_agree(unlabelled: pd.DataFrame, column: str) -> None:
    """Refuse a label that is blank because the records of one paper had different ones."""
    pattern = rf"(?:^|; ){re.escape(column)}: "
    papers = unlabelled[unlabelled[CONFLICTS].str.contains(pattern, na=False)]
    if len(papers):
        first = papers.iloc[0]
        raise ValueError(
            f"Papers whose duplicates have different labels: {len(papers):,}. The first is "
            f"{first['key']} ({first['title']!r:.200}), with {first[CONFLICTS]}. Make them agree."
        )


def _merged(parts: list[_Part], source: Source, request: Request) -> pd.Series:
    """One spelling for each class, and one label for each node."""
    texts = np.concatenate([part.labels.to_numpy(object) for part in parts])
    rows = np.concatenate([source.nodes.get_indexer(part.labels.index) for part in parts])
    origins = np.repeat([part.origin for part in parts], [len(part.labels) for part in parts])
    labels = tidy_labels(texts, keep_case=request.keep_case)
    mentions = pd.DataFrame({"row": rows, "label": labels, "origin": origins})

    distinct = mentions.drop_duplicates(["row", "label"])
    contradicted = distinct["row"][distinct["row"].duplicated()].unique()
    if len(contradicted):
        pairs = distinct[distinct["row"] == contradicted[0]].itertuples()
        said = " and ".join(f"{each.label!r} in {each.origin}" for each in pairs)
        others = f" So do {len(contradicted) - 1:,} more." if len(contradicted) > 1 else ""
        raise ValueError(
            f"{_show(source, contradicted[0])} has two labels, {said}.{others} Make them agree."
        )
    merged = distinct["label"].set_axis(source.nodes.take(distinct["row"]))
    merged.attrs["spellings"] = max(
        each.attrs["spellings"] for each in [labels, *(part.labels for part in parts)]
    )
    return merged.rename(parts[0].labels.name)


def _show(source: Source, row: int) -> str:
    node = ids.show(source.nodes[row])
    if source.papers is None:
        return f"The {source.unit.removesuffix('s')} {node}"
    return f"The paper {node} ({source.papers['title'].iloc[row]!r:.200})"
