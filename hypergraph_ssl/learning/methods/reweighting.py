"""Laplace learning on a graph whose edges are strengthened near the labels."""

import numpy as np

from hypergraph_ssl.learning.methods.base import TOLERANCE
from hypergraph_ssl.learning.task import Known
from hypergraph_ssl.solvers.laplacians import Laplacian
from hypergraph_ssl.solvers.operators import Operator
from hypergraph_ssl.solvers.problem import Fixed, Problem, Soft
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings


def reweighted_laplace(
    laplacian: Laplacian,
    known: Known,
    labelled_factor: float,
    unlabelled_factors: np.ndarray | None = None,
) -> np.ndarray:
    """The scores of Laplace learning with the weights (g_i + g_j) w_ij / 2.

    g is ``labelled_factor`` on the labelled nodes. Elsewhere it is 1, or the node's entry in
    ``unlabelled_factors``.

    A huge factor would make the operator ill-conditioned, so there the labelled nodes get g = 1.
    The remainder of their factor only pulls each neighbour towards the mean of the labels beside
    it, which is exactly what a soft target does.
    """
    operator: Operator = laplacian
    if unlabelled_factors is not None:
        factors = unlabelled_factors.copy()
        factors[known.rows] = 1
        if (factors != 1).any():
            operator = laplacian.with_node_means(factors)

    labels = known.one_hot()
    labels_by_node = np.zeros((laplacian.size, len(known.classes)))
    labels_by_node[known.rows] = labels
    weight_to_class = laplacian.adjacency_product(labels_by_node)
    weight_to_labels = weight_to_class.sum(axis=1)
    neighbors = np.flatnonzero(weight_to_labels > 0)
    soft = Soft(
        rows=neighbors,
        targets=weight_to_class[neighbors] / weight_to_labels[neighbors, None],
        weights=weight_to_labels[neighbors] * (labelled_factor - 1) / 2,
    )
    problem = Problem(Fixed(known.rows, labels), soft)
    return QuadraticSolver(operator).solve(problem, Settings(TOLERANCE)).values
