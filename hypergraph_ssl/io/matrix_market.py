"""Matrix Market files that hold the nodes x hyperedges incidence matrix."""

from io import BytesIO

import numpy as np
import scipy.io
import scipy.sparse as sp

from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io import integers, losses
from hypergraph_ssl.io.text import PathLike, read_text, unix_lines


def read(path: PathLike, encoding: str) -> Hypergraph:
    data = (unix_lines(read_text(path, encoding)) + "\n").encode()
    try:
        n, m, entries, _, field, _ = scipy.io.mminfo(BytesIO(data))
        if entries > len(data):
            raise ValueError(f"The header promises {entries:,} entries in {len(data):,} bytes.")
        if field == "complex":
            raise ValueError("Incidence weights must be real, but the matrix is complex.")
        integers.check_claim(n, entries, "rows")
        integers.check_claim(m, entries, "columns")
        matrix = sp.coo_array(scipy.io.mmread(BytesIO(data)))
    except (OverflowError, RuntimeError) as error:
        raise ValueError(str(error)) from None
    weights = None if field == "pattern" else matrix.data
    return Hypergraph._from_columns(
        matrix.col, matrix.row, range(n), range(m), incidence_weights=weights
    )


def dump(hypergraph: Hypergraph, path: PathLike, lossy: bool) -> bytes:
    held = "hyperedge ids", "isolated nodes", "empty hyperedges", "incidence weights"
    lost, rows, places = losses.parts(hypergraph, *held), hypergraph.by_edge, []
    for kind, index, used in [
        ("node", hypergraph.nodes, rows.indices),
        ("hyperedge", hypergraph.edges, rows.owners()),
    ]:
        integers.check_claim(len(index), len(used), f"{kind}s")
        numbers = losses.as_numbers(index, 0)
        places.append(used if numbers is None else numbers[used])
        lost += [f"{kind} ids"] * (numbers is None)
    losses.refuse(lost, "Matrix Market", lossy)
    values = np.ones(len(rows.indices)) if rows.values is None else rows.values
    matrix = sp.coo_array((values, places), (hypergraph.n_nodes, hypergraph.n_edges))
    field = "pattern" if rows.values is None else "real"
    file = BytesIO()
    scipy.io.mmwrite(file, matrix, " rows are nodes, columns hyperedges", field, symmetry="general")
    return file.getvalue()
