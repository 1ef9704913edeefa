"""Sparse label propagation."""

from hypergraph_ssl.learning.methods.sparse_label_propagation.method import SparseLabelPropagation

__all__ = ["SparseLabelPropagation"]
