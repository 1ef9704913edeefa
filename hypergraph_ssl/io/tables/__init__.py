"""Tables as people save them, and the hypergraphs, labels and results in them."""
