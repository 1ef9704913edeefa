"""Draw one small hypergraph in three ways, and a directed one, as pictures.png.

This takes a moment anyway, so --quick changes nothing.
"""

import matplotlib.pyplot as plt

import hypergraph_ssl as hs

dishes = {
    "pesto": ["basil", "garlic", "oil", "nuts"],
    "aioli": ["garlic", "oil", "egg"],
    "cake": ["egg", "flour", "sugar", "butter"],
    "roux": ["flour", "butter"],
    "caprese": ["basil", "tomato"],
}
H = hs.Hypergraph(dishes, weights=[5, 2, 8, 1, 3])
H = H.with_attributes(edges={"course": ["sauce", "sauce", "dessert", "sauce", "starter"]})
steps = {
    "cream": (["butter", "sugar"], ["base"]),
    "separate": (["egg"], ["yolk", "white"]),
    "mix": (["base", "yolk", "flour"], ["dough"]),
}

figure, axes = plt.subplots(2, 2, figsize=(10, 7), layout="constrained")
hulls, squares, grid, arrows = axes.flat
hs.plot.hypergraph(H, edge_names=True, edge_color="course", pairs_as_lines=True, ax=hulls)
hs.plot.bipartite(H, node_size="degree", edge_color="weight", edge_width=2, ax=squares)
hs.plot.incidence(H, edge_color="course", ax=grid)
hs.plot.hypergraph(hs.DiHypergraph(steps), edge_names=True, ax=arrows)
figure.savefig("pictures.png", dpi=90)
