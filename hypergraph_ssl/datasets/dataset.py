"""What a loader returns."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.hypergraph import Hypergraph


@dataclass(frozen=True, eq=False)
class Dataset:
    """A hypergraph, with whatever was published beside it. Each parameter is an attribute.

    Parameters
    ----------
    hypergraph : Hypergraph or DiHypergraph
        The nodes and hyperedges. Only some of `xgi_data` are directed.
    credit : str
        Who collected the data.
    labels : Series of shape (n_nodes,), optional
        Every node's class, by id.
    features : scipy.sparse.csr_array of shape (n_nodes, n_features), optional
        One row a node, in node order.
    splits : tuple of ndarray, default=()
        The labelled nodes of each published split. All others are its test nodes.
    """

    hypergraph: Hypergraph | DiHypergraph
    credit: str
    labels: pd.Series | None = field(default=None, repr=False)
    features: sp.csr_array | None = field(default=None, repr=False)
    splits: tuple[np.ndarray, ...] = field(default=(), repr=False)
