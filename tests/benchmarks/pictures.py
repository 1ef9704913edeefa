"""Pictures

Each time includes the layout and saving a PNG.
"""

import io

import matplotlib.pyplot as plt

import hypergraph_ssl as hs
from tests.benchmarks.harness import Row, data, timed


def save(ax):
    ax.figure.savefig(io.BytesIO(), format="png")
    plt.close(ax.figure)


def run():
    school = hs.read(data("contact-high-school") / "hyperedges.txt")
    save(hs.plot.hypergraph(hs.Hypergraph([[0, 1, 2]])))
    for view in hs.plot.hypergraph, hs.plot.bipartite, hs.plot.incidence:
        ours, _ = timed(lambda view=view: save(view(school)))
        yield Row(f"Draw contact-high-school with `plot.{view.__name__}`", ours)
