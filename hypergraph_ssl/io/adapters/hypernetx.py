"""To and from HyperNetX."""

from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.adapters.attribute_dicts import Dicts, assemble, to_dicts

_MISC = "misc_properties"


@paused_collector()
def to_hypernetx(hypergraph: Hypergraph, *, lossy: bool = False) -> Any:
    """A ``hypernetx.Hypergraph`` with the same ids, weights and attributes.

    HyperNetX has no isolated nodes or empty hyperedges: they are an error unless ``lossy``.

    Examples
    --------
    >>> to_hypernetx(Hypergraph([[0, 1]], weights=2)).edges[0].weight  # doctest: +SKIP
    2.0
    """
    hnx = require("hypernetx")
    lost = [part for part in losses.parts(hypergraph) if part.startswith(("isolated", "empty"))]
    losses.refuse(lost, "HyperNetX", lossy)
    nodes, edges, rows = hypergraph.nodes, hypergraph.edges, hypergraph.by_edge
    for index in nodes, edges:
        try:
            pd.factorize(index, sort=True)
        except TypeError as error:
            raise ValueError(f"HyperNetX needs ids that it can sort, but {error}.") from None
    pairs = {"edges": edges[rows.entry_rows()], "nodes": nodes[rows.indices]}
    return hnx.Hypergraph(
        _frame(pairs, to_dicts(hypergraph._incidence_table, rows.values)),
        misc_cell_properties_col=_MISC,
        node_properties=_frame(
            {"uid": nodes}, to_dicts(hypergraph._node_table, hypergraph.node_weights)
        ),
        edge_properties=_frame(
            {"uid": edges}, to_dicts(hypergraph._edge_table, hypergraph.weights)
        ),
        misc_properties_col=_MISC,
        name=hypergraph.metadata.get("name"),
    )


@paused_collector()
def from_hypernetx(hypergraph: Any) -> Hypergraph:
    """Our hypergraph from HyperNetX's, with its weights and properties.

    Examples
    --------
    >>> import hypernetx  # doctest: +SKIP
    >>> from_hypernetx(hypernetx.Hypergraph({"p": [0, 1]}))  # doctest: +SKIP
    <Hypergraph: 2 nodes, 1 hyperedges of 2 nodes>
    """
    if not isinstance(hypergraph, require("hypernetx").Hypergraph):
        raise TypeError(f"Expected a hypergraph of HyperNetX, not a {type(hypergraph).__name__}.")
    views = hypergraph.nodes, hypergraph.edges, hypergraph.incidences
    pairs = list(hypergraph.incidences)
    edge_column, node_column = (ids.as_array(pair[side] for pair in pairs) for side in (0, 1))
    nodes, edges = ids.factorize(node_column)[1], ids.factorize(edge_column)[1]
    dicts = map(_properties, views, [nodes.tolist(), edges.tolist(), pairs])
    metadata = {} if hypergraph.name is None else {"name": hypergraph.name}
    return assemble(edge_column, node_column, nodes, edges, tuple(dicts), metadata)


def _frame(keys: dict[str, pd.Index], dicts: Dicts) -> pd.DataFrame:
    frame = pd.DataFrame(keys)
    dicts = dicts or [{} for _ in range(len(frame))]
    frame["weight"] = np.array([values.pop("weight", 1) for values in dicts], float)
    frame[_MISC] = pd.Series(dicts, dtype=object)
    return frame


def _properties(view: Any, items: list[Any]) -> Dicts:
    """Each item's named and miscellaneous properties in one dict."""
    table = view.user_defined_properties
    stored = dict(zip(table.index, table.to_dict("records"), strict=True))
    defaults = view.property_store.default_properties
    dicts = []
    for item in items:
        named = dict(stored.get(item, defaults))
        misc = named.pop(_MISC, None)
        present = {name: value for name, value in named.items() if pd.isna(value) is not True}
        dicts.append({**misc, **present} if isinstance(misc, dict) else present)
        dicts[-1].pop("_level", None)  # HyperNetX's own bookkeeping
    return dicts
