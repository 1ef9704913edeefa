"""The default method: its links, its candidate models, and their blend."""

from hypergraph_ssl.learning.methods.auto.method import Auto

__all__ = ["Auto"]
