"""How a style argument becomes a value for each node or hyperedge, and values become marks."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.types import IdKey
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.attributes import aligned_column
from hypergraph_ssl.core.types import Selection

# One value for all, an attribute's name, values by id, or a value for each in order.
Style: TypeAlias = str | float | Mapping[IdKey, object] | pd.Series | Iterable[object]

# Whether to write the ids, which ones to write, or the texts to write in their place.
Names: TypeAlias = bool | str | Selection | Mapping[IdKey, object]

_NUMBER_TYPES = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
_MAX_LISTED_ATTRIBUTES = 20


@dataclass(frozen=True)
class Items:
    """The nodes or the hyperedges of a picture, with the attributes that a style may name."""

    kind: str  # "node" or "hyperedge"
    table: pd.DataFrame  # by id

    def __len__(self) -> int:
        return len(self.table)

    @property
    def index(self) -> pd.Index:
        return self.table.index

    def has_attribute(self, style: object) -> bool:
        return isinstance(style, str) and style in self.table.columns

    def values(self, style: Style, argument: str) -> pd.Series:
        """A value or a gap at each position. The Series' name is the title for a legend."""
        style = unwrap(style)
        if isinstance(style, str):
            if not self.has_attribute(style):
                raise ValueError(f"{argument}={style!r} is no {self.attribute_hint()}")
            return self.table[style].reset_index(drop=True)
        if callable(style) or isinstance(style, pd.DataFrame | set | frozenset):
            raise TypeError(
                f"{argument} takes an attribute's name, values by id or values in order, "
                f"not a {type(style).__name__}."
            )
        if isinstance(style, Iterator):
            style = list(style)
        if isinstance(style, Mapping | pd.Series):
            style = self._without_others(style, argument)
        elif isinstance(style, Sized) and len(style) != len(self):
            raise ValueError(
                f"{argument} has {len(style):,} values for {len(self):,} {self.kind}s."
            )
        column = aligned_column(style, argument, self.index, self.kind)
        return column.rename(getattr(style, "name", None))

    def numbers(self, style: Style, argument: str) -> pd.Series:
        """`values` as floats, with NaN for a gap."""
        values = self.values(style, argument)
        numbers = pd.to_numeric(values.astype(object), errors="coerce").astype(float)
        is_bad = (numbers.isna() & values.notna()).to_numpy()
        if is_bad.any():
            raise ValueError(f"{argument} needs numbers, but {self.describe(values, is_bad)}.")
        return numbers

    def amounts(self, style: Style, argument: str) -> pd.Series:
        """`numbers` that a length or an area can show."""
        numbers = self.numbers(style, argument)
        is_bad = ((numbers < 0) | np.isinf(numbers)).to_numpy()
        if is_bad.any():
            raise ValueError(
                f"{argument} must be finite and not negative, but {self.describe(numbers, is_bad)}."
            )
        return numbers

    def texts(self, names: Names, argument: str) -> dict[int, Hashable]:
        """What to write, by position."""
        names = unwrap(names)
        if isinstance(names, bool | np.bool_):
            return dict(enumerate(self.index)) if names else {}
        if isinstance(names, str | Mapping | pd.Series):
            values = self.values(names, argument).dropna()
            if not _are_flags(values):
                return values.to_dict()
            positions = values.index[values.to_numpy(bool)].tolist()
        else:
            positions = np.flatnonzero(self.mask(names, argument)).tolist()
        return {position: self.index[position] for position in positions}

    def mask(self, selection: Selection, argument: str) -> np.ndarray:
        """The items among some ids or under a mask, or those that have a value."""
        if not isinstance(selection, str | Mapping | pd.Series):
            return ids.select(self.index, selection, self.kind)[0]
        values = self.values(selection, argument).dropna()
        mask = np.zeros(len(self), bool)
        is_mask = _are_flags(values) and not isinstance(selection, Mapping)  # False is a label too.
        mask[values.index] = values.to_numpy(bool) if is_mask else True
        return mask

    def attribute_hint(self) -> str:
        """The end of a message about a name that is no attribute."""
        listed = ", ".join(map(repr, self.table.columns[:_MAX_LISTED_ATTRIBUTES]))
        more = ", …" if self.table.shape[1] > _MAX_LISTED_ATTRIBUTES else "."
        return f"{self.kind} attribute. The attributes are {listed}{more}"

    def describe(self, values: pd.Series, is_bad: np.ndarray) -> str:
        """The first bad value and its holder, for a message."""
        first = int(is_bad.argmax())
        return f"{self.kind} {ids.show(self.index[first])} has {ids.show(values[first])}"

    def _without_others(
        self, by_id: Mapping[IdKey, object] | pd.Series, argument: str
    ) -> pd.Series:
        """Values by id without those of other items, so that a part can show a whole's results."""
        series: pd.Series = by_id
        if isinstance(by_id, Mapping):
            values = list(map(unwrap, by_id.values()))
            series = pd.Series(values, ids.as_index(by_id, self.kind), object)
        is_known = ids.find(self.index, series.index) >= 0
        if len(self) and not is_known.any():
            try:
                ids.locate(self.index, series.index, self.kind)
            except ValueError as error:
                raise ValueError(f"{argument} fits no {self.kind}. {error}") from None
        return series[is_known]


def is_number(style: object) -> bool:
    """Whether a style is one number for all."""
    return pd.api.types.is_number(unwrap(style))


def are_numbers(values: pd.Series) -> bool:
    """Whether the values are numbers by their type. Booleans and a Categorical are not."""
    return pd.api.types.infer_dtype(values.dropna()) in _NUMBER_TYPES


def _are_flags(values: pd.Series) -> bool:
    return pd.api.types.infer_dtype(values) == "boolean"
