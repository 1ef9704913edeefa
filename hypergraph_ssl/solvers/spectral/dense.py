"""Eigenpairs by dense decompositions, one component at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.linalg

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers.operators import Operator, Restricted

_PARTIAL_BELOW = 1 / 8  # the share of all pairs below which LAPACK's partial solver is the quicker


class PartialEigenpairs(NamedTuple):
    """Eigenpairs whose vectors are given only on ``rows``, and are zero elsewhere."""

    rows: np.ndarray
    values: np.ndarray
    vectors: np.ndarray


def eigenpairs_by_component(
    operator: Operator, count: int | None = None
) -> Iterator[PartialEigenpairs]:
    """Each component's lowest ``count`` eigenpairs outside the null space, or all of them.

    Taken one at a time, a faint component loses no digits to a heavy one.
    """
    null = operator.null_space
    is_linked = operator.diagonal() > 0
    linked_rows = np.flatnonzero(is_linked)
    matrix = operator.dense() if is_linked.all() else Restricted(operator, is_linked).dense()
    members = CSR.from_groups(null.components[is_linked], null.n_components)
    for component in np.flatnonzero(members.lengths()).tolist():
        rows = linked_rows[members[component]]
        part = matrix[np.ix_(members[component], members[component])]
        null_vector = null.vector[rows]
        n_null = 1 if null_vector.any() else 0
        if n_null:  # its eigenvalue is moved well below zero, so that it mixes with no other
            null_vector = null_vector / np.linalg.norm(null_vector)
            part -= np.outer(part.diagonal().max() * null_vector, null_vector)
        if count is not None and count < _PARTIAL_BELOW * len(rows):
            values, vectors = scipy.linalg.eigh(
                part, subset_by_index=(0, count), check_finite=False
            )
        else:
            values, vectors = np.linalg.eigh(part)
        yield PartialEigenpairs(rows, values[n_null:][:count], vectors[:, n_null:][:, :count])


def lowest_of(parts: list[PartialEigenpairs], count: int, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The lowest of several parts' eigenpairs, with vectors on all n rows."""
    values = np.concatenate([part.values for part in parts])
    columns = [(part.rows, vector) for part in parts for vector in part.vectors.T]
    lowest = np.argsort(values, kind="stable")[:count]
    vectors = np.zeros((len(lowest), n))
    for target, chosen in zip(vectors, lowest, strict=True):
        rows, vector = columns[chosen]
        target[rows] = vector
    return values[lowest], vectors.T
