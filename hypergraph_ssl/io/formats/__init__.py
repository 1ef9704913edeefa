"""The hypergraph file formats behind `read` and `write`, one module each."""
