"""What a method learns from: the data, and the known labels."""

from __future__ import annotations

import copy
import logging
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.types import Labels, RandomState
from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.graph import Graph, accept_networkx
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import graph_from_laplacian
from hypergraph_ssl.geometry.points import Points, check_points, point_ids
from hypergraph_ssl.learning.features import Features, parse, rescaled
from hypergraph_ssl.learning.kinds import DEFAULT_ATTRIBUTE, find_kinds
from hypergraph_ssl.learning.randomness import sklearn_seed
from hypergraph_ssl.learning.similarity import principal
from hypergraph_ssl.learning.types import DataLike, FeaturesLike

logger = logging.getLogger(__name__)

N_NEIGHBORS = 10  # of each point, in the graph that stands for points
_N_FEATURE_COORDINATES = 200  # enough for a regression to lose little against all the words

Shared = TypeVar("Shared")


class Data:
    """A hypergraph, a graph or points, as `Method.prepare` receives them.

    A node's *row* is its position in ``nodes``. All arrays and matrices follow that order, and a
    method must not change them.

    Parameters
    ----------
    data : Hypergraph, DiHypergraph, Graph, networkx graph or array of shape (n_nodes, n_dimensions)
        As for `label`.
    features : array of shape (n_nodes, n_features), texts, DataFrame or Features, optional
        As for `label`.
    relations : hashable or None, default="column"
        As for `label`.
    random_state : int, numpy Generator or None, default=0
        As for `label`.

    Attributes
    ----------
    nodes : pandas.Index
        The node ids.
    graph : Graph
        The graph itself, the hypergraph's clique expansion, or the graph of each point's 10
        nearest neighbours, which is built on first use.
    hypergraph : Hypergraph or None
        The hypergraph, if one was given. For a directed one, it is ``to_undirected()``.
    points : ndarray or csr_array of shape (n_nodes, n_dimensions), or None
        The points, if those were given.
    features : Features or None
        The features, if any were given.
    seed : int
        For a method's random choices.
    ordered : bool
        Whether the user stated the order of the nodes, and so can give arrays in that order.

    Examples
    --------
    >>> data = Data(Hypergraph([["a", "b"], ["b", "c"]]))
    >>> data.nodes.tolist(), data.graph.degrees().tolist(), data.points
    (['a', 'b', 'c'], [0.5, 1.0, 0.5], None)
    """

    def __init__(
        self,
        data: DataLike,
        features: FeaturesLike | Features | None = None,
        *,
        relations: Hashable | None = DEFAULT_ATTRIBUTE,
        random_state: RandomState = 0,
    ) -> None:
        given = accept_networkx(unwrap(data))
        if isinstance(given, DiHypergraph):
            logger.info("Ignoring the directions: each tail and its head count as one hyperedge.")
            given = given.to_undirected()
        self.hypergraph = given if isinstance(given, Hypergraph) else None
        self.points: Points | None = None
        if isinstance(given, Hypergraph | Graph):
            self.nodes = given.nodes
            self.ordered = given.ordered
            self.graph = given if isinstance(given, Graph) else given.clique_expansion()
        elif getattr(given, "ndim", None) == 2:
            self.points = check_points(given)
            self.nodes = point_ids(given)
            self.ordered = True
        else:
            raise foreign.wrong_type(given, "a Hypergraph, a Graph or 2-D points")

        self.features: Features | None
        if features is None or isinstance(features, Features):
            self.features = features
        else:
            self.features = parse(features, self.nodes, self.ordered)
        self.kinds = find_kinds(self.hypergraph, relations)
        self.seed = sklearn_seed(random_state)
        self._shared: WeakValueDictionary[Hashable, object] = WeakValueDictionary()

    @cached_property
    def graph(self) -> Graph:
        # Only points get here: for other data, the constructor has set this attribute.
        from hypergraph_ssl.geometry.graphs import knn_graph

        assert self.points is not None
        return graph_from_laplacian(knn_graph(self.points, N_NEIGHBORS).operator, self.nodes)

    @cached_property
    def feature_coordinates(self) -> np.ndarray:
        """Up to 200 principal components of the features; zeros for a node without features."""
        if self.features is None:
            raise ValueError("No features were given.")
        return principal(self.features.rows, _N_FEATURE_COORDINATES, self.seed)

    def shared(self, build: Callable[..., Shared], *arguments: Hashable) -> Shared:
        """Build something once, for all the methods that ask for it while one still holds it.

        Parameters
        ----------
        build : callable
            Usually a class. Its result must allow weak references, as arrays and objects do.
        *arguments : hashable
            What it takes after the data.

        Returns
        -------
        object
            ``build(data, *arguments)``.
        """
        key = (build, *arguments)
        found = self._shared.get(key)
        if found is None:
            found = self._shared[key] = build(self, *arguments)
        return cast(Shared, found)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_shared"}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _shared=WeakValueDictionary())


def with_seed(data: Data, seed: int) -> Data:
    """The same data under another seed."""
    if seed == data.seed:
        return data
    reseeded = copy.copy(data)
    reseeded.seed = seed
    vars(reseeded).pop("feature_coordinates", None)
    return reseeded


def with_column_factors(data: Data, factors: np.ndarray) -> Data:
    """The same data with each column of the features multiplied by a factor."""
    assert data.features is not None
    reweighted = copy.copy(data)
    reweighted.features = rescaled(data.features, factors)
    vars(reweighted).pop("feature_coordinates", None)
    return reweighted


def with_edge_factors(data: Data, factors: np.ndarray) -> Data:
    """The same data with each hyperedge's weight multiplied by a factor."""
    assert data.hypergraph is not None
    reweighted = copy.copy(data)
    reweighted.hypergraph = data.hypergraph.reweight(data.hypergraph.weights * factors)
    reweighted.graph = reweighted.hypergraph.clique_expansion()
    return reweighted


@dataclass(frozen=True, eq=False)
class Known:
    """The known labels, as the function from `Method.prepare` receives them.

    Parameters
    ----------
    rows : ndarray of int, of shape (n_labelled,)
        The labelled nodes' positions in ``data.nodes``, ascending.
    codes : ndarray of int, of shape (n_labelled,)
        The position of each one's class in ``classes``.
    classes : pandas.Index
        The classes, sorted if they can be compared. Column k of the `Scores` is for class k.

    Examples
    --------
    >>> known = Known.parse({"cy": "physics", "ann": "biology"}, pd.Index(["ann", "bo", "cy"]))
    >>> known.rows.tolist(), known.codes.tolist(), known.classes.tolist()
    ([0, 2], [0, 1], ['biology', 'physics'])
    """

    rows: np.ndarray
    codes: np.ndarray
    classes: pd.Index

    @classmethod
    def parse(cls, labels: Labels, nodes: pd.Index) -> Known:
        """Read labels as `label` does.

        Parameters
        ----------
        labels : mapping or Series
            From node id to class. None and NaN mean unknown.
        nodes : pandas.Index
            The ids of all the nodes.

        Returns
        -------
        Known
            The labels that are not missing.

        Raises
        ------
        ValueError
            If there is no label, an id is unknown, or one node has two different labels.
        """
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
        rows = rows[given]
        codes, classes = number_classes(values[given])

        # A Series may list a node twice, and then those entries are now side by side.
        is_repeat = np.diff(rows, prepend=-1) == 0
        contradicts = is_repeat & (np.diff(codes, prepend=0) != 0)
        if contradicts.any():
            at = int(contradicts.argmax())
            first = ids.show(classes[codes[at - 1]])
            second = ids.show(classes[codes[at]])
            raise ValueError(
                f"Node {ids.show(nodes[rows[at]])} has two labels: {first} and {second}."
            )
        return cls(rows[~is_repeat], codes[~is_repeat], classes)

    def one_hot(self, dtype: DTypeLike = float) -> np.ndarray:
        """The labels as a matrix.

        Parameters
        ----------
        dtype : data type, default=float
            The type of the entries.

        Returns
        -------
        ndarray of shape (n_labelled, n_classes)
            One in the column of each node's class, and zero in the others.
        """
        matrix = np.zeros((len(self.rows), len(self.classes)), dtype)
        matrix[np.arange(len(self.rows)), self.codes] = 1
        return matrix

    def without(self, hidden: np.ndarray) -> Known:
        """Hide some of the labels.

        Parameters
        ----------
        hidden : ndarray of int
            Positions in ``rows``.

        Returns
        -------
        Known
            The other labels, with the same ``classes``.
        """
        return Known(np.delete(self.rows, hidden), np.delete(self.codes, hidden), self.classes)

    def mask(self, n_nodes: int) -> np.ndarray:
        """Mark the labelled nodes.

        Parameters
        ----------
        n_nodes : int
            The number of all nodes.

        Returns
        -------
        ndarray of bool, of shape (n_nodes,)
            Whether each node is labelled.
        """
        is_labelled = np.zeros(n_nodes, bool)
        is_labelled[self.rows] = True
        return is_labelled

    def counts(self) -> np.ndarray:
        """Count the labels.

        Returns
        -------
        ndarray of int, of shape (n_classes,)
            The number of labels of each class.
        """
        return np.bincount(self.codes, minlength=len(self.classes))


def number_classes(values: np.ndarray) -> tuple[np.ndarray, pd.Index]:
    """Each value's code, and the classes. Sorted classes break ties alike in any input order."""
    codes, classes = ids.factorize(values)
    try:
        sorted_classes, order = classes.sort_values(return_indexer=True)
    except TypeError:  # classes such as 1 and "a" have no order
        return codes, classes
    return np.argsort(order)[codes], sorted_classes
