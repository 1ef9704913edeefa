"""What the summary says about a command's input."""

from dataclasses import asdict

import pandas as pd

from hypergraph_ssl.cli.source import Source
from hypergraph_ssl.cli.summary import Summary
from hypergraph_ssl.core.hypergraph import Hypergraph

_MAX_LISTED = 10


def describe(source: Source, opening: str, summary: Summary) -> None:
    """Tell the input's size, how it was read, and its known labels."""
    _describe_size(source, opening, summary)
    summary.record(notes=source.notes, links=[asdict(link) for link in source.links])
    for note in source.notes:
        summary.say(f"  {note}")
    for link in source.links:
        split = f", split at {link.split}" if link.split else ""
        summary.say(
            f"Linked by {link.column!r}{split}: {link.values:,} values, "
            f"{link.shared:,} of them in several rows."
        )
    if source.texts is not None:
        n_with_text = int((source.texts != "").sum())
        summary.say(f"Text: in {n_with_text:,} rows.", with_text=n_with_text)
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
        elif source.table is None:
            size = f"{n_nodes:,} nodes, {source.data.n_edges:,} hyperedges"
        else:
            size = f"{n_nodes:,} rows, {source.table.frame.shape[1]:,} columns"
    else:
        dimension = source.data.shape[1]
        summary.record(nodes=n_nodes, dimensions=dimension)
        size = f"{n_nodes:,} points in {dimension:,} dimensions"
    summary.say(f"{opening}: {size}.")


def _describe_labels(labels: pd.Series, summary: Summary) -> None:
    counts = labels.explode().value_counts()  # a label may list several classes
    listed = list_largest(counts, ",")
    classes = "class" if len(counts) == 1 else "classes"
    summary.say(
        f"Known labels: {len(labels):,}, in {len(counts):,} {classes} ({listed}).",
        given=len(labels),
        classes=counts.to_dict(),
    )
