"""Finding the labelled nodes that are copies of one another."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl.learning.task import Data, Known


def fingerprints(data: Data) -> np.ndarray:
    """A number for each node, which nodes share if their points or features are the same.

    Without either, nodes share it if they are in the same hyperedges.
    """
    matrices = [data.points, None if data.features is None else data.features.rows]
    given = [matrix for matrix in matrices if matrix is not None]
    if data.hypergraph is not None and not given:
        given = [data.hypergraph.by_node.to_scipy()]
    if not given:
        return np.arange(len(data.nodes))
    return pd.factorize(sum(_project(matrix) for matrix in given))[0]


def twin_labels(prints: np.ndarray, known: Known) -> np.ndarray:
    """A number for each label, which it shares with the copies that must be hidden with it.

    A copy would vouch for a hidden label as nothing can for an unlabelled node. But where copies
    are unlabelled too, predicting from a copy is just the task, so those stay apart.
    """
    own = prints[known.rows]
    are_all_labelled = np.bincount(prints)[own] == np.bincount(own)[own]
    return np.where(are_all_labelled, own, len(prints) + np.arange(len(own)))


def _project(matrix: np.ndarray | sp.csr_array) -> np.ndarray:
    """The rows' products with a random vector, which are equal only for equal rows."""
    direction = np.random.default_rng(0).uniform(1, 2, matrix.shape[1])
    if isinstance(matrix, np.ndarray):
        return np.einsum("ij,j->i", matrix, direction)  # BLAS may round equal rows differently
    return matrix @ direction
