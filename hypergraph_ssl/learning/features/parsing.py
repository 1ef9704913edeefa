"""Aligning a user's features with the nodes."""

from collections.abc import Sized
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl.core import foreign
from hypergraph_ssl.energies.values import BY_ID, rows_of_ids
from hypergraph_ssl.learning.features.tables import read_features
from hypergraph_ssl.learning.types import FeaturesLike


@dataclass(frozen=True, eq=False)
class Features:
    """The nodes' features, as a method finds them in ``data.features``.

    Parameters
    ----------
    rows : ndarray or csr_array of float32, of shape (n_nodes, n_columns)
        A row for each node, about 1 long. Sparse rows hold tf-idf weights of words, categories or
        counts, and are to be compared by angle. Dense rows hold scaled measurements, and are to
        be compared by distance.
    present : ndarray of bool, of shape (n_nodes,)
        Whether each node has features. Those without have a row of zeros.
    names : pandas.Index of shape (n_columns,), default: the columns' numbers
        What each column of ``rows`` stands for, such as "age", "smoker=yes" or "title: gene".
    sources : ndarray of int, of shape (n_columns,), default: zeros
        Numbers from 0, which the columns of one text, category or embedding share. Each
        measurement has its own. A `Stack` learns a weight for each source.
    """

    rows: np.ndarray | sp.csr_array
    present: np.ndarray
    names: pd.Index = field(default_factory=lambda: pd.RangeIndex(0))
    sources: np.ndarray = field(default_factory=lambda: np.zeros(0, int))

    def __post_init__(self) -> None:
        if self.names.empty:
            object.__setattr__(self, "names", pd.RangeIndex(self.rows.shape[1]))
        if not len(self.sources):
            object.__setattr__(self, "sources", np.zeros(self.rows.shape[1], int))


def rescaled(features: Features, factors: np.ndarray) -> Features:
    """The same with each column multiplied by a factor, and the rows again about 1 long."""
    rows = features.rows.copy()
    factors = (factors / factors.max()).astype(np.float32)
    entries = rows if isinstance(rows, np.ndarray) else rows.data
    entries *= factors if isinstance(rows, np.ndarray) else factors[rows.indices]
    entries *= np.sqrt(features.present.sum()) / np.linalg.norm(entries)
    return replace(features, rows=rows)


def parse(features: FeaturesLike, nodes: pd.Index, ordered: bool) -> Features:
    """From a matrix or texts in node order, or from a DataFrame, Series or mapping by id."""
    features = unwrap(features)
    foreign.refuse_view(features, "features")
    if isinstance(features, str | bytes) or not isinstance(features, Sized):
        raise TypeError(
            "features must be a matrix, a DataFrame, or a text for each node, "
            f"not a {type(features).__name__}."
        )
    if isinstance(features, BY_ID):
        places = rows_of_ids(features, nodes)
    else:
        places = _in_order(features, nodes, ordered)
    if not len(places):
        raise ValueError("The features have no rows.")

    block = read_features(features, nodes[places])
    rows = block.rows
    if not np.array_equal(places, np.arange(len(nodes))):
        moves = np.ones(len(places), np.float32), (places, np.arange(len(places)))
        rows = sp.csr_array(moves, (len(nodes), len(places))) @ rows
    if isinstance(rows, sp.csr_array):
        rows.sort_indices()  # scipy would otherwise do it later, in arrays that methods share
    present = np.zeros(len(nodes), bool)
    present[places] = block.present
    return Features(rows, present, block.names, block.sources)


def _in_order(features: Sized, nodes: pd.Index, ordered: bool) -> np.ndarray:
    count = features.shape[0] if isinstance(features, sp.sparray | sp.spmatrix) else len(features)
    if count != len(nodes):
        raise ValueError(
            f"The features have {count:,} rows, but there are {len(nodes):,} nodes. Give a row "
            "for each node, or a DataFrame or Series indexed by node id."
        )
    if not ordered:
        raise ValueError(
            "These features have no ids, and the order of the nodes was never stated. Give a "
            "DataFrame or Series indexed by node id, or build the hypergraph with nodes=."
        )
    return np.arange(count)
