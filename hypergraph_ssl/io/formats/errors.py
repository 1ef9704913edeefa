"""What the readers say of a file that seems to be in another format."""

SEPARATOR_ADVICE = "To read every line as nodes, name the separator with separator=."
MATRIX_ADVICE = "For a nodes x hyperedges matrix, name the format 'incidence_matrix'."
WEIGHTS_ADVICE = "For two nodes and a weight on each line, name the format 'weighted_edgelist'."
BIPARTITE_ADVICE = "For a node and a hyperedge on each line, name the format 'bipartite_edgelist'."
TABLE_ADVICE = (
    "An incidence table has the columns edge and node; for other tables use from_table. "
    f"{MATRIX_ADVICE} {SEPARATOR_ADVICE}"
)


class TableError(ValueError):
    """The text is a table with named columns, and no edge list."""
