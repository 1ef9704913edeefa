"""From a hypergraph to an edge list."""

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.directions import AnyHypergraph, undirected
from hypergraph_ssl.io.formats import integers
from hypergraph_ssl.io.tables.csv_cells import join_lines, to_cells
from hypergraph_ssl.io.text import suffix


def dump(hypergraph: AnyHypergraph, path: PathLike, lossy: bool) -> bytes:
    """A line for each hyperedge that is not empty."""
    lost = losses.extras_beyond(hypergraph)
    hypergraph = undirected(hypergraph)
    nodes = hypergraph.nodes
    members = hypergraph.by_edge.indices
    sizes = hypergraph.sizes()
    sizes = sizes[sizes > 0]
    separator = separator_for(path)
    if nodes.dtype.kind == "i" and not (nodes < 0).any():
        losses.refuse(lost, "An edge list", lossy)
        return integers.format_lines(sizes, nodes.to_numpy()[members], separator)
    texts, lost_types = losses.ids_as_texts(nodes, "node")
    losses.refuse(lost + lost_types, "An edge list", lossy)
    cells = to_cells(texts, protected=opens_in_spreadsheet(path))
    # The declaration keeps the reader from guessing, whatever the names look like.
    return f"# sep={separator}\n".encode() + join_lines(cells, sizes, members, separator)


def separator_for(path: PathLike) -> str:
    """The separator that is written to a file of this name."""
    return "\t" if suffix(path) == ".tsv" else ","


def opens_in_spreadsheet(path: PathLike) -> bool:
    """If so, text that would run as a formula is written with an apostrophe before it."""
    return suffix(path) in (".csv", ".tsv")
