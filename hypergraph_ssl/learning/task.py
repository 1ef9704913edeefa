"""What a method learns from: the data, and the known labels."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.core.graph import Graph, accept_networkx
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import graph_from_laplacian
from hypergraph_ssl.geometry.points import check_points, point_ids
from hypergraph_ssl.learning.features import Features, parse

NEIGHBORS = 10


class Data:
    """A hypergraph, a graph or points, seen in whichever way a method needs."""

    def __init__(self, data: Any, features: Any = None) -> None:
        data = accept_networkx(unwrap(data))
        self.hypergraph = data if isinstance(data, Hypergraph) else None
        self.points: Any = None
        if isinstance(data, Hypergraph | Graph):
            self.nodes, self.ordered = data.nodes, data.ordered
            self.graph = data if isinstance(data, Graph) else data.clique_expansion()
        elif getattr(data, "ndim", None) == 2:
            self.points, self.nodes, self.ordered = check_points(data), point_ids(data), True
        else:
            raise foreign.wrong_type(data, "a Hypergraph, a Graph or 2-D points")
        self.features: Features | None = features
        if features is not None and not isinstance(features, Features):
            self.features = parse(features, self.nodes, self.ordered)

    @cached_property
    def graph(self) -> Graph:
        """The graph itself, the clique expansion, or the points' nearest-neighbour graph."""
        from hypergraph_ssl.geometry.graphs import knn_graph

        return graph_from_laplacian(knn_graph(self.points, NEIGHBORS).operator, self.nodes)


@dataclass(frozen=True, eq=False)
class Known:
    """The labelled nodes' ``rows``, ascending, and their ``codes``: positions in ``classes``."""

    rows: np.ndarray
    codes: np.ndarray
    classes: pd.Index

    @classmethod
    def parse(cls, labels: Any, nodes: pd.Index) -> Known:
        """From a mapping or Series by node id, in which None and NaN mean unknown."""
        if not isinstance(labels, Mapping | pd.Series):
            raise TypeError(
                f"labels must be a mapping or a Series by node id, not a {type(labels).__name__}."
            )
        rows = ids.locate(nodes, labels.keys())
        values = ids.as_array(labels.values() if isinstance(labels, Mapping) else labels)
        given = np.flatnonzero(pd.notna(values))
        if not len(given):
            raise ValueError("No label was given: label at least one node.")
        given = given[np.argsort(rows[given], kind="stable")]
        rows, (codes, classes) = rows[given], ids.factorize(values[given])
        try:  # sorted classes break ties alike in any order of the input
            classes, order = classes.sort_values(return_indexer=True)
            codes = np.argsort(order)[codes]
        except TypeError:
            pass
        again = np.diff(rows, prepend=-1) == 0
        if (clash := again & (np.diff(codes, prepend=0) != 0)).any():
            i = int(clash.argmax())
            first, second = (ids.show(classes[code]) for code in codes[i - 1 : i + 1])
            raise ValueError(
                f"Node {ids.show(nodes[rows[i]])} has two labels: {first} and {second}."
            )
        return cls(rows[~again], codes[~again], classes)

    def one_hot(self, dtype: Any = float) -> np.ndarray:
        """A row for each labelled node, a column for each class."""
        matrix = np.zeros((len(self.rows), len(self.classes)), dtype)
        matrix[np.arange(len(self.rows)), self.codes] = 1
        return matrix

    def without(self, hidden: np.ndarray) -> Known:
        """The same classes, less the labels at these positions in ``rows``."""
        return Known(np.delete(self.rows, hidden), np.delete(self.codes, hidden), self.classes)

    def mask(self, n_nodes: int) -> np.ndarray:
        """Whether each node is labelled."""
        mask = np.zeros(n_nodes, bool)
        mask[self.rows] = True
        return mask

    def counts(self) -> np.ndarray:
        """The number of labels of each class."""
        return np.bincount(self.codes, minlength=len(self.classes))
