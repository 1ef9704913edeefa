"""What the library's other packages may use of a graph or a hypergraph, beyond the manual."""

from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph

graph_from_laplacian = Graph._from_operator
hypergraph_from_csr = Hypergraph._from_rows
hypergraph_from_columns = Hypergraph._from_columns
