"""Laplacians, centralities and complexes.

On coauth-dblp-whatsnet. xgi's eigenvector and node-edge centralities need a connected hypergraph,
so in those rows both sides get the largest component, and xgi's tolerance of 10⁻⁶. Its node-edge
iteration runs until it converges, except with log-exp: that one ends in NaN, and so keeps its
default of 100 steps, unconverged. A peer is stopped after 2 seconds or 12 times our time, whichever
is longer. The directed rows take each paper's first listed author as its tail.
"""

import copy
import gc
import signal
import time
import warnings

import networkx as nx
import numpy as np

import hypergraph_ssl as hs
from hypergraph_ssl import analysis
from hypergraph_ssl._sparse import compilation
from tests.benchmarks._structure_peers import Stopped, stop
from tests.benchmarks.harness import Row, data, timed
from tests.helpers import read_edges

TARGET = 10


def our_time(work, subject):
    """The best time on copies, which have cached nothing."""
    return timed(lambda: work(copy.copy(subject)), budget=4)[0]


def row(name, ours, peer, theirs, target=TARGET):
    limit = max(2, 1.2 * TARGET * ours)
    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, limit)
    start = time.perf_counter()
    try:
        with warnings.catch_warnings(action="ignore"):
            theirs()
        seconds, note = time.perf_counter() - start, ""
    except Stopped:
        seconds, note = limit, "peer stopped"
    signal.setitimer(signal.ITIMER_REAL, 0)
    return Row(name, ours, peer, seconds, target, note=note)


def undirected_rows(edges):
    import xgi

    whole = hs.Hypergraph(edges)
    part = whole.largest_component()
    X, connected = xgi.Hypergraph(edges), xgi.Hypergraph(part.to_dict())
    graph = nx.from_scipy_sparse_array(whole.skeleton((2, None)).adjacency())
    source, target = part.nodes[[0, -1]].tolist()
    gc.freeze()  # or collecting before each call would take longer than the calls

    def same(x):
        return x

    def xgi_node_edge(g, phi, psi, max_iter=100_000):
        xgi.node_edge_centrality(connected, same, g, phi, psi, max_iter)

    def xgi_closure():
        xgi.SimplicialComplex().add_simplices_from(edges, max_order=2)

    for name, subject, ours, theirs in (
        (
            "Zhou's Laplacian, as a matrix",
            whole,
            lambda H: hs.CliqueEnergy(H, normalized="zhou").matrix(),
            lambda: xgi.normalized_hypergraph_laplacian(X),
        ),
        (
            "Multi-order Laplacian of sizes 2 to 4, as a matrix",
            whole,
            lambda H: hs.MultiorderEnergy(H, {2: 1, 3: 1, 4: 1}).matrix(),
            lambda: xgi.multiorder_laplacian(X, [1, 2, 3], [1, 1, 1], sparse=True),
        ),
        ("Katz centrality", whole, analysis.katz_centrality, lambda: xgi.katz_centrality(X)),
        (
            "H-eigenvector centrality",
            part,
            lambda H: analysis.eigenvector_centrality(H, 1e-6, kind="H"),
            lambda: xgi.h_eigenvector_centrality(connected, seed=0),
        ),
        (
            "Z-eigenvector centrality",
            part,
            lambda H: analysis.eigenvector_centrality(H, 1e-6, kind="Z"),
            lambda: xgi.z_eigenvector_centrality(connected),
        ),
        (
            "Node-edge centrality, linear",
            part,
            lambda H: analysis.node_edge_centrality(H, tol=1e-6),
            lambda: xgi_node_edge(same, same, same),
        ),
        (
            "Node-edge centrality, max",
            part,
            lambda H: analysis.node_edge_centrality(H, "max", 1e-6),
            lambda: xgi_node_edge(same, lambda x: x**10, lambda x: x**0.1),
        ),
        (
            "Node-edge centrality, log-exp, against 100 unconverged steps",
            part,
            lambda H: analysis.node_edge_centrality(H, "log-exp", 1e-6),
            lambda: xgi_node_edge(np.sqrt, np.log, np.exp, max_iter=100),
        ),
        ("Density of triples", whole, lambda H: analysis.density(H, 3), lambda: xgi.density(X, 2)),
        (
            "A shortest path, against distances alone",
            whole,
            lambda H: analysis.shortest_path(H, source, target),
            lambda: xgi.single_source_shortest_path_length(X, source),
        ),
        (
            "Downward closure to size 3",
            whole,
            lambda H: analysis.downward_closure(H, 3),
            xgi_closure,
        ),
        ("Flag complex to size 3", whole, analysis.flag_complex, lambda: xgi.flag_complex(graph)),
    ):
        yield row(name, our_time(ours, subject), "xgi", theirs)

    # xgi has no walks.
    seconds = our_time(lambda H: analysis.pagerank(H, lazy=False), whole)
    yield Row("PageRank of the walk that never stays put", seconds)
    gc.unfreeze()


def directed_rows(edges):
    """xgi has none of these, so networkx gets the expansion, which is built beforehand."""
    D = hs.DiHypergraph([(edge[:1], edge[1:]) for edge in edges])
    graph = nx.DiGraph((edge[0], head) for edge in edges for head in edge[1:])
    source = D.nodes[D.out_degrees().argmax()]
    gc.freeze()
    for name, ours, theirs in (
        (
            "Directed: reachable nodes",
            lambda D: analysis.reachable(D, [source]),
            lambda: nx.descendants(graph, source),
        ),
        (
            "Directed: strong components",
            analysis.strong_components,
            lambda: list(nx.strongly_connected_components(graph)),
        ),
        (
            "Directed: PageRank",
            analysis.pagerank,
            lambda: nx.pagerank(graph, tol=1e-10 / len(graph), max_iter=500),
        ),
    ):
        yield row(name, our_time(ours, D), "networkx", theirs, target=None)
    gc.unfreeze()


def run():
    compilation.set_policy("eager")  # as in a process that has been at work
    edges = read_edges(data("coauth-dblp-whatsnet"))
    yield from undirected_rows(edges)
    yield from directed_rows(edges)
