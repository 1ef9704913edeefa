"""Denoising a signal on the nodes of a graph or hypergraph."""

from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import as_floats
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl.core import ids
from hypergraph_ssl.energies.values import BY_ID
from hypergraph_ssl.learning.clustering import symmetric_form
from hypergraph_ssl.learning.eigenmap.projection import Basis, Fits, Projection, check_known
from hypergraph_ssl.learning.task import Data


def denoise(
    data: Any,
    signal: Any,
    n_components: int | None = None,
    *,
    normalized: bool = True,
    max_components: int = 500,
) -> pd.Series | pd.DataFrame:
    """Project a signal on the K lowest eigenvectors of a graph's or hypergraph's Laplacian.

    Parameters
    ----------
    data
        Points are joined to their 10 nearest neighbours; `EigenmapRegressor` suits them better.
    signal
        A number or a row for each node: by id, or in node order where that is certain.
        Nodes that are left out, and NaN, are unknown and get filled in.
    n_components
        K, which is at least the number of components. By default generalised cross-validation
        chooses it, for each column by itself.
    normalized
        Use the random walk's Laplacian, and weigh the nodes by their degrees.
    max_components
        The most eigenvectors that cross-validation may use, beside the null vectors.

    Returns
    -------
    pandas.Series or pandas.DataFrame
        By node id; NaN in components without a known value. ``attrs["n_components"]`` is K.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([["a", "b", "c"], ["d", "e"]])
    >>> denoise(H, {"a": 1, "b": 3, "d": 7, "e": 9}, n_components=2).round(6).to_dict()
    {'a': 2.0, 'b': 2.0, 'c': 2.0, 'd': 8.0, 'e': 8.0}
    """
    count = None if n_components is None else check_count(n_components, "n_components")
    limit, data = check_count(max_components, "max_components"), Data(data)
    values = _parse(signal, data)
    targets = values[:, None] if values.ndim == 1 else values
    check_known(targets, count)
    symmetric, scale = symmetric_form(data, normalized)
    basis = Basis(symmetric, data.graph.operator, scale**-2, np.arange(len(values)))
    fits = Fits(basis, targets, count, limit)
    fitted, counts = fits.gather(Projection.fitted), fits.counts + basis.null.shape[1]
    if values.ndim == 1:
        name = signal.name if isinstance(signal, pd.Series) else None
        result = pd.Series(fitted[:, 0], data.nodes, name=name)
    else:
        columns = signal.columns if isinstance(signal, pd.DataFrame) else None
        result = pd.DataFrame(fitted, data.nodes, columns)
    result.attrs["n_components"] = counts.item() if values.ndim == 1 else counts.tolist()
    return result


def _parse(signal: Any, data: Data) -> np.ndarray:
    """The signal in node order, with NaN where it is unknown."""
    nodes, rows = data.nodes, np.arange(len(data.nodes))
    if isinstance(signal, BY_ID):
        is_pandas = isinstance(signal, pd.Series | pd.DataFrame)
        rows = ids.locate(nodes, ids.as_index(signal.index if is_pandas else signal, "node"))
        signal = signal.astype(object).where(signal.notna()) if is_pandas else [*signal.values()]
    elif not data.ordered:
        raise ValueError("The nodes' order is not certain: give the signal as a Series by node id.")
    try:
        given = as_floats(signal)
    except (TypeError, ValueError) as error:
        raise ValueError(f"The signal must be numbers, or equally long rows: {error}") from None
    if given.ndim not in (1, 2) or len(given) != len(rows) or not given.size:
        raise ValueError(f"Expected a signal on {len(nodes):,} nodes, got shape {given.shape}.")
    if np.isinf(given).any():
        node = ids.show(nodes[rows[np.argwhere(np.isinf(given))[0, 0]]])
        raise ValueError(f"The signal is infinite at node {node}. Use NaN for unknown values.")
    values = np.full((len(nodes), *given.shape[1:]), np.nan)
    values[rows] = given
    return values
