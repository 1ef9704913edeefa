"""The edits that change ids, weights or attributes, but not the structure."""

from dataclasses import replace

from numpy.typing import ArrayLike

from hypergraph_ssl.core import incidence
from hypergraph_ssl.core.storage import Storage, copy_metadata
from hypergraph_ssl.core.types import Attributes, Metadata, NewIds, Weights


def relabel(storage: Storage, nodes: NewIds | None, edges: NewIds | None) -> Storage:
    """With other ids."""
    return replace(
        storage,
        nodes=storage.nodes.relabelled(nodes, "node"),
        edges=storage.edges.relabelled(edges, "hyperedge"),
    )


def reweight(
    storage: Storage,
    weights: Weights | None,
    node_weights: Weights | None,
    incidence_weights: ArrayLike | None,
) -> Storage:
    """With other weights, where they are given."""
    by_side = storage.by_side
    if incidence_weights is not None:
        by_side = incidence.reweighted(
            by_side, incidence_weights, storage.nodes.ids, storage.edges.ids
        )
    return replace(
        storage,
        by_side=by_side,
        edges=storage.edges.reweighted(weights, "hyperedge"),
        nodes=storage.nodes.reweighted(node_weights, "node"),
    )


def with_attributes(
    storage: Storage, nodes: Attributes | None, edges: Attributes | None, metadata: Metadata | None
) -> Storage:
    """With more attributes or metadata."""
    return replace(
        storage,
        nodes=storage.nodes.with_attributes(nodes, "node"),
        edges=storage.edges.with_attributes(edges, "hyperedge"),
        metadata=storage.metadata | copy_metadata(metadata),
    )
