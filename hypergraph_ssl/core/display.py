"""A hypergraph as text and as HTML."""

from html import escape

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.incidence import SIDES
from hypergraph_ssl.core.storage import Storage
from hypergraph_ssl.core.types import Id

# These keep a notebook's cell short, whatever the hypergraph's size.
_SHOWN_EDGES = 5
_SHOWN_IN_LIST = 8
_SHOWN_CHARACTERS = 40


def headline(storage: Storage) -> str:
    """The counts, the range of sizes, and whether any weight differs from 1."""
    text = f"{count(len(storage.nodes), 'node')}, {count(len(storage.edges), 'hyperedge')}"
    if len(storage.edges):
        sizes = storage.by_edge.lengths()
        smallest = sizes.min()
        largest = sizes.max()
        lower_end = "" if smallest == largest else f"{smallest:,} to "
        text += f" of {lower_end}{count(largest, 'node')}"
    weights = storage.edges.weights, storage.by_side.values
    if any(values is not None and (values != 1).any() for values in weights):
        text += ", weighted"
    return f"{'DiHypergraph' if storage.directed else 'Hypergraph'}: {text}"


def html(storage: Storage) -> str:
    """The headline, the first hyperedges and the names of the attributes."""
    parts = [f"<b>{headline(storage)}</b>"]
    if len(storage.edges):
        parts.append(_first_edges(storage))
    for kind, items in ("Node", storage.nodes), ("Hyperedge", storage.edges):
        if items.attributes is not None:
            names = items.attributes.columns
            listed = _short_list(names[:_SHOWN_IN_LIST], len(names))
            parts.append(f"<div>{kind} attributes: {listed}</div>")
    # The classes keep notebooks from reading an id between dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _first_edges(storage: Storage) -> str:
    titles = ["hyperedge", "weight", *(SIDES if storage.directed else ["members"])]
    rows = [_table_row("th", titles)]
    for position, edge in enumerate(storage.edges.ids[:_SHOWN_EDGES]):
        cells = [_short_text(edge), f"{storage.edges.weights[position]:g}"]
        for row in storage.rows_of(np.array([position])):
            members = storage.by_side[row]
            shown = storage.nodes.ids.take(members[:_SHOWN_IN_LIST])
            cells.append(_short_list(shown, len(members)))
        rows.append(_table_row("td", cells))
    n_hidden = len(storage.edges) - _SHOWN_EDGES
    if n_hidden > 0:
        rows.append(f'<tr><td colspan="{len(titles)}">… {n_hidden:,} more</td></tr>')
    return f"<table>{''.join(rows)}</table>"


def _table_row(tag: str, cells: list[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def _short_list(shown: pd.Index, total: int) -> str:
    """The first of ``total`` ids as HTML, with the number of the others."""
    texts = [_short_text(id) for id in shown]
    if total > len(shown):
        texts.append(f"… {total - len(shown):,} more")
    return ", ".join(texts)


def _short_text(id: Id) -> str:
    """An id as HTML, cut off if it is long."""
    text = ids.show(id)
    if len(text) > _SHOWN_CHARACTERS:
        text = text[:_SHOWN_CHARACTERS] + "…"
    return escape(text)
