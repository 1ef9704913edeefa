"""Hypergraphs and graphs: ids, incidence, weights, edits and expansions."""
