"""The Leiden method, on pairs and unexpanded cliques.

`search` repeats three steps on ever coarser `level`s: `moving` takes nodes to better communities,
`refinement` finds connected parts of those, and `aggregation` makes each part one node.

Modularity is the weight inside communities less the weight expected there, which is called the
*tax*. In a hypergraph modularity, a hyperedge counts as inside by its *credit*.

The loops are plain Python, which `Workers` compiles and spreads over threads when that pays.
"""
