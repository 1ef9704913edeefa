"""A user's features, as checked rows of numbers in node order.

Each column is read by its type into a `Block`, and the blocks are weighed and set side by side.
"""

from hypergraph_ssl.learning.features.measurements import standardized
from hypergraph_ssl.learning.features.numbers import scaled
from hypergraph_ssl.learning.features.parsing import Features, parse, rescaled

__all__ = ["Features", "parse", "rescaled", "scaled", "standardized"]
