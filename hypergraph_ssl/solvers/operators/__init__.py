"""Symmetric positive semidefinite operators, and the algebra that keeps them matrix-free."""

from hypergraph_ssl.solvers.operators.algebra import Diagonal, Power, Scaled, Shifted, Sum
from hypergraph_ssl.solvers.operators.base import Operator, PowerForm
from hypergraph_ssl.solvers.operators.matrices import DenseMatrix, SparseMatrix
from hypergraph_ssl.solvers.operators.reindexed import BandedMatrix, Permuted, Restricted

__all__ = [
    "BandedMatrix",
    "DenseMatrix",
    "Diagonal",
    "Operator",
    "Permuted",
    "Power",
    "PowerForm",
    "Restricted",
    "Scaled",
    "Shifted",
    "SparseMatrix",
    "Sum",
]
