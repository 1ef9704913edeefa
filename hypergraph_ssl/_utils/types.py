"""Names for the kinds of argument that functions in many packages take."""

import os
from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import ArrayLike

PathLike: TypeAlias = str | os.PathLike[str]

# What `numpy.random.default_rng` takes.
RandomState: TypeAlias = int | np.random.Generator | np.random.RandomState | None

SparseMatrix: TypeAlias = sp.sparray | sp.spmatrix
MatrixLike: TypeAlias = ArrayLike | SparseMatrix | pd.DataFrame

# A mapping's key type is invariant, so `Hashable` here would refuse a user's `dict[str, float]`.
IdKey: TypeAlias = Any

# A class for some nodes, by id.
Labels: TypeAlias = Mapping[IdKey, Hashable] | pd.Series

# A number or a row of numbers for some nodes, by id.
ValuesById: TypeAlias = Mapping[IdKey, ArrayLike] | pd.Series | pd.DataFrame

# The same, or one for every node in node order.
NodeValues: TypeAlias = ValuesById | ArrayLike
