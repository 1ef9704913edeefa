"""The Leiden method, on pairs and unexpanded cliques.

`search` repeats three steps on ever coarser `level`s: `moving` takes nodes to better communities,
`refinement` finds connected parts of those, and `aggregation` makes each part one node.

The loops are plain Python, which `level.Workers` compiles and spreads over threads when that pays.
"""
