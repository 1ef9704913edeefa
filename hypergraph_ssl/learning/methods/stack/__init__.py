"""Stacking: several methods, blended by how well they predict held-out labels."""

from hypergraph_ssl.learning.methods.stack.method import Stack, StackScorer

__all__ = ["Stack", "StackScorer"]
