"""Groups of nodes, found without labels."""
