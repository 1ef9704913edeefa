"""Names for the kinds of argument that graphs and hypergraphs take."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import pandas as pd
from numpy.typing import ArrayLike

from hypergraph_ssl._utils.types import IdKey

if TYPE_CHECKING:
    import networkx as nx

    from hypergraph_ssl.core.graph import Graph
    from hypergraph_ssl.core.hypergraph import Hypergraph

# The id of a node or a hyperedge: any hashable value but None and NaN.
Id: TypeAlias = Hashable
Ids: TypeAlias = Iterable[Id]

# Some nodes or hyperedges: their ids, a Boolean mask in order, or Booleans by id.
Selection: TypeAlias = Ids | pd.Series

# New ids: a mapping from some of the old ones, a function of the old one, or all of them in order.
NewIds: TypeAlias = Mapping[IdKey, Id] | pd.Series | Callable[[IdKey], Id] | Ids

# The members of each hyperedge, in order or by the hyperedge's id. A 2-D array's rows will do.
Hyperedges: TypeAlias = Iterable[Ids] | Mapping[IdKey, Ids] | pd.Series

# Memberships, each as (hyperedge, node).
Pairs: TypeAlias = Iterable[Ids]

# Each directed hyperedge as (tail, head), in order or by the hyperedge's id.
DirectedHyperedges: TypeAlias = Iterable[Iterable[Ids]] | Mapping[IdKey, Iterable[Ids]] | pd.Series

# Directed memberships, each as (hyperedge, node, side).
Triples: TypeAlias = Iterable[Ids]
Side: TypeAlias = Literal["tail", "head"]

# One number for all, a number for each in order, or numbers by id.
Weights: TypeAlias = ArrayLike | Mapping[IdKey, float] | pd.Series

# One number for all, or a number for each member, in the shape of the hyperedges.
IncidenceWeights: TypeAlias = float | Iterable[ArrayLike] | Mapping[IdKey, ArrayLike] | pd.Series

# A table indexed by id, or columns by name. A column is one value, a sequence, or values by id.
Attributes: TypeAlias = pd.DataFrame | Mapping[IdKey, object]

# Facts about a whole hypergraph. Their values are the user's own, of any type.
Metadata: TypeAlias = Mapping[str, Any]

# A number of nodes, or an inclusive range (smallest, largest) in which None is no limit.
Sizes: TypeAlias = int | tuple[int, int | None]

# What makes a hyperedge of one hypergraph the same as a hyperedge of another.
Matching: TypeAlias = Literal["id", "members"]

# What a pair of nodes weighs in a skeleton.
SkeletonWeights: TypeAlias = Literal["binary", "sum", "clique"]

# These two are strings, so that they import nothing. A module that writes `GraphLike | None`
# therefore needs `from __future__ import annotations`.
GraphLike: TypeAlias = "Graph | nx.Graph"
GraphOrHypergraph: TypeAlias = "Hypergraph | Graph | nx.Graph"
