"""The known sets of classes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TypeAlias

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl._utils.types import IdKey
from hypergraph_ssl.core import ids
from hypergraph_ssl.learning.task import Known, number_classes

# By node id: a collection of classes, or one class. None and NaN mean unknown.
LabelSets: TypeAlias = Mapping[IdKey, Iterable[Hashable] | Hashable] | pd.Series


@dataclass(frozen=True, eq=False)
class KnownSets:
    """The labelled nodes' ``rows``, ascending, and whether each has each of the ``classes``."""

    rows: np.ndarray
    has_class: np.ndarray
    classes: pd.Index

    @classmethod
    def parse(cls, labels: LabelSets, nodes: pd.Index) -> KnownSets:
        """Read labels as `multilabel` does."""
        if isinstance(labels, Mapping):
            labels = {node: _as_set(node, value) for node, value in labels.items()}
        elif isinstance(labels, pd.Series):
            labels = pd.Series([_as_set(*item) for item in labels.items()], labels.index, object)
        by_set = Known.parse(labels, nodes)  # its classes are the distinct sets

        # A set's own order changes from process to process.
        listed = [sorted(each, key=repr) for each in by_set.classes]
        if not any(listed):
            raise ValueError("Every given set is empty: give at least one node a class.")
        codes, classes = number_classes(ids.as_array(chain.from_iterable(listed)))
        check_entries(len(nodes) * len(classes), "The probabilities", "Leave out rare classes.")
        has_class = np.zeros((len(listed), len(classes)), bool)
        has_class[np.repeat(np.arange(len(listed)), list(map(len, listed))), codes] = True
        return cls(by_set.rows, has_class[by_set.codes], classes)

    def of_rows(self, rows: np.ndarray) -> np.ndarray:
        """The part of ``has_class`` for some labelled nodes."""
        return self.has_class[np.searchsorted(self.rows, rows)]

    @cached_property
    def by_rarest_class(self) -> Known:
        """One label a node, for what needs just one. Having no class is a class of its own."""
        rarest_first = np.argsort(self.has_class.sum(axis=0), kind="stable")
        has_class = np.column_stack(
            [self.has_class[:, rarest_first], np.ones(len(self.rows), bool)]
        )
        used, codes = np.unique(has_class.argmax(axis=1), return_inverse=True)
        return Known(self.rows, codes, pd.Index(used))


def _as_set(node: Hashable, value: object) -> frozenset[Hashable] | None:
    """A node's classes, or None if they are unknown."""
    value = unwrap(value)
    if not pd.api.types.is_list_like(value):
        return None if pd.isna(value) else frozenset([value])
    listed = ids.as_array(value)
    classes = frozenset(listed.tolist())
    looks_like_flags = len(classes) < len(listed) and classes <= {0, 1}
    if isinstance(value, Mapping) or looks_like_flags:
        raise TypeError(
            f"Node {ids.show(node)} has a value for each class. List only the classes that it has."
        )
    if pd.isna(listed).any():
        raise ValueError(f"Node {ids.show(node)} has None or NaN among its classes.")
    return classes
