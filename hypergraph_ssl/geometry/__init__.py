"""From point clouds to graphs and hypergraphs."""
