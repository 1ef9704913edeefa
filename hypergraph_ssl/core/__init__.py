"""Hypergraphs and graphs.

`Hypergraph` and `DiHypergraph` are thin classes around a `storage.Storage`, and `base` has the
methods that they share. The work is done by plain functions, for both: `build` makes a storage, and
`additions`, `removals` and `changes` make one from another. `builder` changes a `draft.Draft`.
`ids`, `attributes`, `tables` and `items` know nothing of hyperedges' members.

Other packages may use any name here without a leading underscore. What they need of the classes'
private parts, they get from `internal`.
"""
