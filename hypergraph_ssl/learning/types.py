"""Names for the kinds of argument that `label` and its companions share."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

import pandas as pd
from numpy.typing import ArrayLike

from hypergraph_ssl._utils.types import IdKey, MatrixLike

if TYPE_CHECKING:
    from hypergraph_ssl.core.dihypergraph import DiHypergraph
    from hypergraph_ssl.core.types import GraphOrHypergraph
    from hypergraph_ssl.geometry.points import PointsLike

# A hypergraph, a graph, or points with one a row. It is a string, so that it imports nothing.
DataLike: TypeAlias = "GraphOrHypergraph | DiHypergraph | PointsLike"

# A row of numbers or a text for each node: in node order, or by id for some of them.
FeaturesLike: TypeAlias = (
    MatrixLike | Sequence[str | None] | pd.Series | Mapping[IdKey, ArrayLike | None]
)

# A positive number for each class, in proportion to its share.
Priors: TypeAlias = Mapping[IdKey, float] | pd.Series

# A number or a row of numbers for some nodes, by id. None and NaN mean unknown.
PartialValues: TypeAlias = Mapping[IdKey, ArrayLike | None] | pd.Series | pd.DataFrame
