"""What the summary says about a command's input."""

from dataclasses import asdict

import pandas as pd

from hypergraph_ssl.cli.source import Search, Source
from hypergraph_ssl.cli.summary import Summary
from hypergraph_ssl.core.hypergraph import Hypergraph

_MAX_LISTED = 10


def describe(source: Source, opening: str, summary: Summary) -> None:
    """Tell the input's size, how it was read, and its known labels."""
    _describe_size(source, opening, summary)
    if source.search is not None:
        _describe_search(source.search, summary)
    summary.record(notes=source.notes, links=[asdict(link) for link in source.links])
    for note in source.notes:
        summary.say(f"  {note}")
    for link in source.links:
        split = f", split at {link.split}" if link.split else ""
        summary.say(
            f"Linked by {link.column!r}{split}: {link.values:,} values, "
            f"{link.shared:,} of them in several {'papers' if source.search else 'rows'}."
        )
    if source.texts is not None:
        n_with_text = int((source.texts != "").sum())
        columns = source.search.text_columns if source.search else []
        origin = f" from {' and '.join(map(repr, columns))}" if columns else ""
        summary.say(f"Text{origin}: in {n_with_text:,} {source.unit}.", with_text=n_with_text)
    if source.labels is not None:
        _describe_labels(source.labels, summary)


def list_largest(numbers: pd.Series, number_format: str) -> str:
    """The names with the largest numbers, each followed by its number."""
    largest = numbers.sort_values(ascending=False, kind="stable").head(_MAX_LISTED)
    listed = ", ".join(f"{name!r:.40} {number:{number_format}}" for name, number in largest.items())
    return listed if len(largest) == len(numbers) else f"{listed}, ..."


def _describe_size(source: Source, opening: str, summary: Summary) -> None:
    n_nodes = len(source.nodes)
    if isinstance(source.data, Hypergraph):
        summary.record(nodes=n_nodes, hyperedges=source.data.n_edges)
        if source.directed is not None:
            summary.record(directed=True)
            size = f"{n_nodes:,} nodes, {source.data.n_edges:,} directed hyperedges"
        elif source.search is not None:
            size = f"{n_nodes:,} papers"
        elif source.table is None:
            size = f"{n_nodes:,} nodes, {source.data.n_edges:,} hyperedges"
        else:
            size = f"{n_nodes:,} rows, {source.table.frame.shape[1]:,} columns"
    else:
        dimension = source.data.shape[1]
        summary.record(nodes=n_nodes, dimensions=dimension)
        size = f"{n_nodes:,} points in {dimension:,} dimensions"
    summary.say(f"{opening}: {size}.")


def _describe_search(search: Search, summary: Summary) -> None:
    summary.record(**asdict(search))
    for file in search.files:
        summary.say(f"  {file['name']}: {file['records']:,} records ({file['format']}).")
    summary.say(f"  Duplicates merged: {search.duplicates:,}.")
    for column, count in search.conflicts.items():
        summary.say(
            f"  Papers whose duplicates disagree in {column!r}: {count:,}. Those cells are blank, "
            "and the column 'conflicts' has the values."
        )


def _describe_labels(labels: pd.Series, summary: Summary) -> None:
    counts = labels.explode().value_counts()  # a label may list several classes
    listed = list_largest(counts, ",")
    classes = "class" if len(counts) == 1 else "classes"
    summary.say(
        f"Known labels: {len(labels):,}, in {len(counts):,} {classes} ({listed}).",
        given=len(labels),
        classes=counts.to_dict(),
    )
