"""The nodes or the hyperedges of a hypergraph, apart from how they are joined."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids, tables
from hypergraph_ssl.core.attributes import as_table, as_weights, updated_table
from hypergraph_ssl.core.tables import Table
from hypergraph_ssl.core.types import Attributes, NewIds, Weights


@dataclass(frozen=True, eq=False)
class Items:
    """Ids, with a weight and a row of attributes for each. Every change returns new items.

    The methods that take a user's values also take ``kind``, the items' name in errors.
    """

    ids: pd.Index
    weights: np.ndarray
    attributes: Table

    def __post_init__(self) -> None:
        self.weights.flags.writeable = False

    def __reduce__(self) -> tuple[type[Items], tuple[object, ...]]:
        # A copy goes through the constructor, so that its weights are read-only too.
        return Items, (self.ids, self.weights, self.attributes)

    @classmethod
    def from_user(
        cls, index: pd.Index, weights: Weights | None, attributes: Attributes | None, kind: str
    ) -> Items:
        """From checked ids, and weights and attributes in any form that users may give."""
        return cls(index, as_weights(weights, index, kind), as_table(attributes, index, kind))

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def id_array(self) -> np.ndarray:
        """The ids, as integers or objects."""
        return self.ids.to_numpy()

    def attributes_for_user(self) -> pd.DataFrame:
        """A copy of the attributes, indexed by id."""
        return tables.copy_for_user(self.attributes, self.ids)

    def table(self, measures: dict[str, np.ndarray]) -> pd.DataFrame:
        """These measures, the weights and the attributes side by side."""
        columns = measures | {"weight": self.weights}
        new_names = {name: f"{name}_attribute" for name in columns}
        attributes = self.attributes_for_user().rename(columns=new_names)
        return pd.concat([pd.DataFrame(columns, self.ids), attributes], axis=1)

    def take(self, positions: np.ndarray) -> Items:
        """The items at some distinct positions."""
        index = ids.take(self.ids, positions)
        attributes = tables.take_rows(self.attributes, positions, index)
        return Items(index, self.weights[positions], attributes)

    def united(self, others: Items) -> tuple[Items, np.ndarray]:
        """These items followed by the new ones among ``others``, and where each of those went.

        An item that is in both keeps its weight, and gains only the attributes that it lacked.
        """
        index, positions = ids.unite(self.ids, others.ids)
        is_new = positions >= len(self)
        weights = np.concatenate([self.weights, others.weights[is_new]])
        attributes = tables.overlay(
            index, (self.attributes, np.arange(len(self))), (others.attributes, positions)
        )
        return Items(index, weights, attributes), positions

    def with_ids(self, index: pd.Index) -> Items:
        """With other ids, which are already checked."""
        attributes = None if self.attributes is None else self.attributes.set_axis(index)
        return Items(index, self.weights, attributes)

    def relabelled(self, new_ids: NewIds | None, kind: str) -> Items:
        """With a user's new ids."""
        if new_ids is None:
            return self
        if isinstance(new_ids, Mapping | pd.Series):
            positions = ids.locate(self.ids, ids.as_index(new_ids.keys(), kind), kind)
            given = ids.as_array(new_ids if isinstance(new_ids, pd.Series) else new_ids.values())
            values = self.ids.to_numpy(np.result_type(self.ids.dtype, given.dtype), copy=True)
            values[positions] = given
        else:
            values = map(new_ids, self.ids) if callable(new_ids) else new_ids
        index = ids.as_index(values, kind)
        if len(index) != len(self):
            raise ValueError(f"Got {len(index):,} new ids for {len(self):,} {kind}s.")
        return self.with_ids(index)

    def reweighted(self, weights: Weights | None, kind: str) -> Items:
        """With a user's weights in place of the present ones, as far as they are given."""
        if weights is None:
            return self
        return Items(self.ids, as_weights(weights, self.ids, kind, self.weights), self.attributes)

    def with_attributes(self, attributes: Attributes | None, kind: str) -> Items:
        """With a user's columns added or replaced, as by `attributes.updated_table`."""
        if attributes is None:
            return self
        table = updated_table(self.attributes, attributes, self.ids, kind)
        return Items(self.ids, self.weights, table)

    def positions_if_equal(self, others: Items) -> np.ndarray | None:
        """Where each of ``others`` stands here, or None unless they are equal but for order."""
        if len(self) != len(others):
            return None
        positions = ids.find(self.ids, others.ids)
        if (positions < 0).any() or not np.array_equal(self.weights[positions], others.weights):
            return None
        attributes = tables.take_rows(self.attributes, positions)
        return positions if tables.same_table(attributes, others.attributes) else None
