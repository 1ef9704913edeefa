"""The directed expansion: an arc from each node of a tail to each node of its head."""

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl.core.dihypergraph import DiHypergraph

MAX_ARCS = 20_000_000  # networkx keeps so many in about 6 GB.


def arc_weights(hypergraph: DiHypergraph) -> sp.csr_array:
    """A matrix with rows for the arcs' sources, and no entry where they would weigh 0.

    Each node of a tail sends the hyperedge's weight times its own incidence weight. The head's
    nodes share that in proportion to theirs.
    """
    n_arcs = hypergraph.tails.sizes().astype(float) @ hypergraph.heads.sizes()
    n_arcs = min(n_arcs, hypergraph.n_nodes**2)
    if n_arcs > MAX_ARCS:
        raise ValueError(
            f"The directed expansion could have {n_arcs:,.0f} arcs, and the limit is "
            f"{MAX_ARCS:,}. The bipartite graph, without expand=True, has the same paths."
        )
    tails = hypergraph.tails.incidence()
    heads = hypergraph.heads.incidence()
    totals = heads.sum(axis=0)
    shares = np.divide(hypergraph.weights, totals, out=np.zeros(len(totals)), where=totals > 0)
    arcs = sp.csr_array(tails * shares) @ heads.T
    arcs.eliminate_zeros()
    return arcs.sorted_indices()
