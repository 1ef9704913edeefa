"""Random hypergraphs on the nodes 0, 1, 2, ..., in time and memory linear in their size."""
