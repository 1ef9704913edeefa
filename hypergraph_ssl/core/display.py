"""A hypergraph as text and as HTML."""

from collections.abc import Hashable, Iterable
from html import escape

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.storage import Storage

_ROWS, _MEMBERS, _CHARACTERS = 5, 8, 40


def headline(hypergraph: Storage) -> str:
    """The counts, the range of sizes, and whether any weight differs from 1."""
    text = f"{_count(hypergraph.n_nodes, 'node')}, {_count(hypergraph.n_edges, 'hyperedge')}"
    if hypergraph.n_edges:
        sizes = hypergraph.sizes()
        low, high = sizes.min(), sizes.max()
        text += f" of {'' if low == high else f'{low:,} to '}{_count(high, 'node')}"
    values = hypergraph.by_edge.values
    weighted = (hypergraph.weights != 1).any() or (values is not None and (values != 1).any())
    return f"Hypergraph: {text}{', weighted' if weighted else ''}"


def html(hypergraph: Storage) -> str:
    """The headline, the first hyperedges and the names of the attributes."""
    rows = ["<tr><th>hyperedge</th><th>weight</th><th>members</th></tr>"]
    for i, edge in enumerate(hypergraph.edges[:_ROWS]):
        members = hypergraph.by_edge[i]
        listed = _listed(hypergraph.nodes.take(members[:_MEMBERS]), len(members))
        weight = hypergraph.weights[i]
        rows.append(f"<tr><td>{_listed([edge], 1)}</td><td>{weight:g}</td><td>{listed}</td></tr>")
    if hypergraph.n_edges > _ROWS:
        rows.append(f'<tr><td colspan="3">… {hypergraph.n_edges - _ROWS:,} more</td></tr>')
    parts = [f"<b>{headline(hypergraph)}</b>"]
    if hypergraph.n_edges:
        parts.append(f"<table>{''.join(rows)}</table>")
    for kind, table in ("Node", hypergraph._node_table), ("Hyperedge", hypergraph._edge_table):
        if table is not None:
            names = _listed(table.columns[:_MEMBERS], table.shape[1])
            parts.append(f"<div>{kind} attributes: {names}</div>")
    # The classes keep notebooks from reading an id between dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _listed(first: Iterable[Hashable], total: int) -> str:
    texts = [ids.show(id) for id in first]
    texts = [text if len(text) <= _CHARACTERS else text[:_CHARACTERS] + "…" for text in texts]
    if total > len(texts):
        texts.append(f"… {total - len(texts):,} more")
    return escape(", ".join(texts))
