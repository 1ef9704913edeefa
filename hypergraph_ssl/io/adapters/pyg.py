"""To and from PyTorch Geometric's hyperedge index, as plain arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_columns
from hypergraph_ssl.io.formats.integers import MAX_UNUSED


def to_hyperedge_index(hypergraph: Hypergraph, *, dtype: DTypeLike = np.float32) -> dict[str, Any]:
    """The arrays that PyTorch Geometric's ``HypergraphConv`` takes, under its names.

    Parameters
    ----------
    hypergraph : Hypergraph
        Its ids give way to positions, and its attributes are left out.
    dtype : data type, default=numpy.float32
        Of the weights. It must be that of the model, which in PyTorch is float32 by default.
        float64 keeps them exactly.

    Returns
    -------
    dict
        ``hyperedge_index`` has a row of positions in ``hypergraph.nodes`` above a row of
        positions in ``hypergraph.edges``. With it come ``hyperedge_weight``, ``num_nodes`` and,
        if there are any, ``incidence_weight``.

    See Also
    --------
    from_hyperedge_index : The reverse, which takes the same names.

    Examples
    --------
    >>> to_hyperedge_index(Hypergraph([["a", "b"], ["b", "c"]]))["hyperedge_index"]
    array([[0, 1, 1, 2],
           [0, 0, 1, 1]])
    """
    check_hypergraph(hypergraph)
    by_edge = hypergraph.by_edge
    arrays = {
        "hyperedge_index": np.array([by_edge.indices, by_edge.entry_rows()], np.int64),
        "hyperedge_weight": _cast(hypergraph.weights, dtype),
        "num_nodes": hypergraph.n_nodes,
    }
    if by_edge.values is not None:
        arrays["incidence_weight"] = _cast(by_edge.values, dtype)
    return arrays


def from_hyperedge_index(
    hyperedge_index: ArrayLike,
    hyperedge_weight: ArrayLike | None = None,
    num_nodes: int | None = None,
    incidence_weight: ArrayLike | None = None,
) -> Hypergraph:
    """The hypergraph of a hyperedge index.

    Parameters
    ----------
    hyperedge_index : array-like of int of shape (2, n_incidences)
        A row of nodes above a row of hyperedges: an array, or a tensor on the CPU.
    hyperedge_weight : array-like of shape (n_edges,), optional
        One for each hyperedge, empty ones too.
    num_nodes : int, optional
        By default, one more than the largest node.
    incidence_weight : array-like of shape (n_incidences,), optional
        One for each column of the index.

    Returns
    -------
    Hypergraph
        With nodes and hyperedges numbered from 0.

    Examples
    --------
    >>> from_hyperedge_index([[0, 1, 1, 2], [0, 0, 1, 1]], num_nodes=4).degrees()
    array([1, 2, 1, 0])
    """
    index = np.asarray(unwrap(hyperedge_index))
    if index.ndim != 2 or len(index) != 2:
        raise ValueError(f"A hyperedge index has two rows, not the shape {index.shape}.")
    if index.size and index.dtype.kind not in "iu":
        raise TypeError(f"A hyperedge index holds integers, not {index.dtype} values.")
    if num_nodes is None and index.max(initial=0) > index.shape[1] + MAX_UNUSED:
        raise ValueError(
            f"The index holds {index.max():,}, which is no position. For ids, use from_pairs."
        )
    members, owners = index.astype(np.int64)
    n_nodes = members.max(initial=-1) + 1 if num_nodes is None else unwrap(num_nodes)
    weights = None if hyperedge_weight is None else np.asarray(unwrap(hyperedge_weight))
    # Only a list of weights shows whether the last hyperedges are empty.
    n_edges = len(weights) if weights is not None and weights.ndim else owners.max(initial=-1) + 1
    return hypergraph_from_columns(
        owners,
        members,
        range(n_nodes),
        range(n_edges),
        weights=weights,
        incidence_weights=incidence_weight,
    )


def _cast(weights: np.ndarray, dtype: DTypeLike) -> np.ndarray:
    """A copy in which no weight has become infinite or zero."""
    with np.errstate(over="ignore"):
        cast = weights.astype(dtype, casting="same_kind")
    is_out_of_range = np.isinf(cast) | ((cast == 0) & (weights > 0))
    if is_out_of_range.any():
        raise ValueError(
            f"The weight {weights[is_out_of_range][0]:g} is out of the range of {cast.dtype}. "
            "Rescale the weights, or pass dtype=numpy.float64."
        )
    return cast
