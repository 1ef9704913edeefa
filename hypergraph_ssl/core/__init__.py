"""Hypergraphs and graphs.

`hypergraph.Hypergraph` is a thin class around a `storage.Storage`. The work is done by plain
functions: `build` makes a storage, and `additions`, `removals` and `changes` make one from another.
`ids`, `attributes`, `tables` and `items` know nothing of hyperedges' members.

Other packages may use any name here without a leading underscore. What they need of the classes'
private parts, they get from `internal`.
"""
