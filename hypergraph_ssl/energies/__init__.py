"""Energies of functions on the nodes, and their minimisation by node id."""
