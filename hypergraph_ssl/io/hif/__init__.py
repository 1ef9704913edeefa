"""The Hypergraph Interchange Format (https://github.com/pszufe/HIF-standard)."""

from hypergraph_ssl.io.hif.reading import from_dict, read
from hypergraph_ssl.io.hif.writing import dump

__all__ = ["dump", "from_dict", "read"]
