"""Energies of functions on the nodes, and their minimisation by node id."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, ["theory"])
