"""The Hypergraph Interchange Format (https://github.com/pszufe/HIF-standard)."""

from hypergraph_ssl.io.formats.hif.reading import read
from hypergraph_ssl.io.formats.hif.writing import dump

__all__ = ["dump", "read"]
