"""Looking into a labelling: which given labels look wrong, and why a node got its label."""

from hypergraph_ssl.learning.inspection.explanation import explain
from hypergraph_ssl.learning.inspection.suspect_labels import suspects

__all__ = ["explain", "suspects"]
