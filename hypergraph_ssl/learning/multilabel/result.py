"""The result of `multilabel`."""

from functools import cached_property

import numpy as np
import pandas as pd

from hypergraph_ssl.learning.labelling import count_sources, label_sources
from hypergraph_ssl.learning.multilabel.known_sets import KnownSets


class MultiLabelling:
    """A set of classes for each node, as `multilabel` returns them.

    Parameters
    ----------
    nodes : pandas.Index
        The node ids.
    known : KnownSets
        The given labels.
    probabilities : ndarray of shape (n_nodes, n_classes)
        What the model made of them.
    relations : pandas.Series
        The weight of each kind of hyperedge.

    Attributes
    ----------
    probabilities : pandas.DataFrame
        By node id, the probability of having each class; a row need not sum to 1. Given labels
        are 0 and 1, and a node that no label reaches has NaN.
    labels : pandas.Series
        By node id, the set of the classes that are more likely than not, or None where no label
        reaches. If every labelled node has a class, each node gets at least its likeliest one.
    confidence : pandas.Series
        The probability that the whole set is right, if the classes are independent.
    relations : pandas.Series
        The weight that was given to each kind of hyperedge. Empty if there are no kinds.
    """

    def __init__(
        self, nodes: pd.Index, known: KnownSets, probabilities: np.ndarray, relations: pd.Series
    ) -> None:
        probabilities[known.rows] = known.has_class
        self.probabilities = pd.DataFrame(probabilities, nodes, known.classes, copy=False)
        self.relations = relations
        self._is_unreachable = np.isnan(probabilities[:, 0])
        self._sources = label_sources(known.rows, self._is_unreachable)
        self._has_class = probabilities > 0.5
        if known.has_class.any(axis=1).all():
            self._has_class[np.arange(len(nodes)), probabilities.argmax(axis=1)] = True

    @cached_property
    def labels(self) -> pd.Series:
        classes = self.probabilities.columns.to_numpy(object)
        sets = [
            None if is_unreachable else set(classes[has_class])
            for has_class, is_unreachable in zip(self._has_class, self._is_unreachable, strict=True)
        ]
        return pd.Series(sets, self.probabilities.index, object, name="label")

    @cached_property
    def confidence(self) -> pd.Series:
        probabilities = self.probabilities.to_numpy()
        values = np.where(self._has_class, probabilities, 1 - probabilities).prod(axis=1)
        return pd.Series(values, self.probabilities.index, name="confidence")

    def to_frame(self) -> pd.DataFrame:
        """The result as one table.

        Returns
        -------
        pandas.DataFrame
            By node, the set that is its ``label``, the ``confidence`` in that, and its ``source``:
            "given", "predicted" or "unreachable".
        """
        columns = {
            "label": self.labels.to_numpy(),
            "confidence": self.confidence.to_numpy(),
            "source": self._sources,
        }
        return pd.DataFrame(columns, self.probabilities.index.rename("node"))

    def __repr__(self) -> str:
        n_classes = self.probabilities.shape[1]
        classes = "1 class" if n_classes == 1 else f"{n_classes:,} classes"
        return f"<MultiLabelling of {classes}: {count_sources(self._sources)}>"
