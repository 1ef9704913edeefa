"""Edge lists: one hyperedge a line.

Almost any text could be read as one. So unless the separator is named, `reading` has `cell_checks`
and `column_checks` look for signs that the file is something else.
"""

from hypergraph_ssl.io.formats.edgelist.reading import read
from hypergraph_ssl.io.formats.edgelist.writing import dump

__all__ = ["dump", "read"]
