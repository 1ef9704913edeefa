"""To and from networkx, and the hypergraphs that arise from ordinary graphs."""

from hypergraph_ssl.io.adapters.networkx.citations import from_citations
from hypergraph_ssl.io.adapters.networkx.conversions import from_networkx, to_networkx
from hypergraph_ssl.io.adapters.networkx.liftings import from_cliques, from_neighborhoods

__all__ = ["from_citations", "from_cliques", "from_neighborhoods", "from_networkx", "to_networkx"]
