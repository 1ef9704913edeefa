"""The peers' side of the structure benchmark. It runs in any interpreter that has the peer.

    python _structure_peers.py PEER FOLDER SECONDS [OPERATION ...]

prints each operation's time as JSON; any but the build stops after SECONDS. Without
operations it runs all that the peer has, which shows who is fastest. The edits that work in place
come last and follow one another, which saves rebuilding and leaves the peer a little less to do.
"""

import gc
import json
import os
import random
import signal
import sys
import time
import warnings
from functools import cached_property
from pathlib import Path


class Inputs:
    """A data set and the arguments of each operation, as the lists that a user would hold."""

    def __init__(self, folder):
        lines = (Path(folder) / "hyperedges.txt").read_text().split()
        self.edges = [list(map(int, line.split(","))) for line in lines]
        n, m, rng = max(map(max, self.edges)) + 1, len(self.edges), random.Random(0)
        self.half = sorted(rng.sample(range(n), n // 2))
        self.some_nodes = rng.sample(range(n), n // 10)
        self.some_edges = rng.sample(range(m), m // 10)
        self.new_edges = [rng.sample(range(n + n // 100), 3) for _ in range(m // 10)]
        self.classes = {node: node % 8 for node in range(n)}
        self.names = {node: n - node for node in range(n)}
        self.source = self.edges[m // 2][0]


class Subject:
    """One library's hypergraph of the inputs, and what else its operations start from."""

    def __init__(self, inputs, build, largest):
        self.inputs, self.build, self.largest = inputs, build, largest

    @cached_property
    def whole(self):
        return self.build(self.inputs.edges)

    @cached_property
    def connected(self):
        return self.largest(self.whole)

    @cached_property
    def other(self):
        return self.build(self.inputs.new_edges)

    def arguments(self, operation):
        if operation == "build":
            return [self.inputs.edges]
        if operation in ("transition matrix", "eigenvector centrality"):
            return [self.connected]
        return [self.whole, self.other] if operation == "union" else [self.whole]


def xgi_operations(x):
    import xgi

    return {
        "build": xgi.Hypergraph,
        "components": lambda h: list(xgi.connected_components(h)),
        "degrees": lambda h: h.nodes.degree.asnumpy(),
        "sizes": lambda h: h.edges.size.asnumpy(),
        "incidence matrix": xgi.incidence_matrix,
        "weighted clique adjacency": lambda h: xgi.adjacency_matrix(h, weighted=True),
        "normalised Laplacian": xgi.normalized_hypergraph_laplacian,
        "dual": lambda h: h.dual(),
        "sub-hypergraph": lambda h: xgi.subhypergraph(h, nodes=x.half),
        "restrict to a size": lambda h: xgi.subhypergraph(h, edges=h.edges.filterby("size", 3)),
        "largest component": xgi.largest_connected_hypergraph,
        "maximal hyperedges": lambda h: h.edges.maximal(),
        "relabel": xgi.convert_labels_to_integers,
        "union": lambda h, other: h << other,
        "node table": lambda h: h.nodes.multi(["degree"]).aspandas(),
        "line graph": xgi.to_line_graph,
        "2-line graph": lambda h: xgi.to_line_graph(h, s=2),
        "distances from a node": lambda h: xgi.single_source_shortest_path_length(h, x.source),
        "eigenvector centrality": xgi.clique_eigenvector_centrality,
        "clustering coefficient": xgi.clustering_coefficient,
        "degree assortativity": lambda h: xgi.degree_assortativity(h, exact=True),
        "add hyperedges": lambda h: h.add_edges_from(x.new_edges),
        "remove hyperedges": lambda h: h.remove_edges_from(x.some_edges),
        "merge duplicates": lambda h: h.merge_duplicate_edges(),
        "remove nodes": lambda h: h.remove_nodes_from(x.some_nodes),
    }


def hypergraphx_operations(x):
    from hypergraphx import Hypergraph
    from hypergraphx.dynamics.randwalk import transition_matrix
    from hypergraphx.measures import s_centralities
    from hypergraphx.representations.projections import line_graph

    doomed = list({tuple(sorted(x.edges[i])) for i in x.some_edges})
    return {
        "build": lambda edges: Hypergraph(edge_list=edges),
        "components": lambda h: h.connected_components(),
        "degrees": lambda h: h.degree_sequence(),
        "sizes": lambda h: h.get_sizes(),
        "incidence matrix": lambda h: h.binary_incidence_matrix(),
        "weighted clique adjacency": lambda h: h.adjacency_matrix(),
        "sub-hypergraph": lambda h: h.subhypergraph(x.half),
        "restrict to a size": lambda h: h.subhypergraph_by_orders(sizes=[3]),
        "largest component": lambda h: h.subhypergraph_largest_component(),
        "line graph": line_graph,
        "2-line graph": lambda h: line_graph(h, s=2),
        "5-closeness": lambda h: s_centralities.s_closeness(h, s=5),
        "5-betweenness": lambda h: s_centralities.s_betweenness(h, s=5),
        "transition matrix": transition_matrix,
        "add hyperedges": lambda h: h.add_edges(x.new_edges),
        "remove hyperedges": lambda h: h.remove_edges(doomed),
        "remove nodes": lambda h: h.remove_nodes(x.some_nodes, keep_edges=True),
    }


def hypernetx_operations(x):
    import hypernetx as hnx
    import pandas as pd
    from hypernetx import algorithms

    def build(edges):  # a table is its fastest way in
        return hnx.Hypergraph(pd.DataFrame((i, node) for i, e in enumerate(edges) for node in e))

    parts = [{node for node, label in x.classes.items() if label == c} for c in range(8)]
    pairs = [(len(x.edges) + i, node) for i, edge in enumerate(x.new_edges) for node in edge]
    return {
        "build": build,
        "components": lambda h: list(h.connected_components()),
        "degrees": lambda h: [h.degree(node) for node in h.nodes],  # cached by its build,
        "sizes": lambda h: h.edge_size_dist(),  # as are these two
        "incidence matrix": lambda h: h.incidence_matrix(),
        "dual": lambda h: h.dual(),
        "sub-hypergraph": lambda h: h.restrict_to_nodes(x.half),
        "largest component": lambda h: h.restrict_to_nodes(max(h.connected_components(), key=len)),
        "maximal hyperedges": lambda h: h.toplexes(),
        "relabel": lambda h: h.rename(nodes=x.names, inplace=False),
        "union": lambda h, other: h.union(other),
        "line graph": lambda h: h.get_linegraph(),
        "2-line graph": lambda h: h.get_linegraph(s=2),
        "2-components": lambda h: list(h.s_components(s=2)),
        "distances from a node": lambda h: h.distance(x.source, x.half[0]),
        "5-closeness": lambda h: algorithms.s_closeness_centrality(h, s=5),
        "5-betweenness": lambda h: algorithms.s_betweenness_centrality(h, s=5),
        "transition matrix": lambda h: algorithms.prob_trans(h, check_connected=False),
        "modularity": lambda h: algorithms.modularity(h, parts),
        "add hyperedges": lambda h: h.add_incidences_from(pairs),
        "remove hyperedges": lambda h: h.remove_edges(x.some_edges),
        "remove nodes": lambda h: h.remove_nodes(x.some_nodes),
        "merge duplicates": lambda h: h.collapse_edges(),
    }


PEERS = {
    "xgi": xgi_operations,
    "hypergraphx": hypergraphx_operations,
    "HyperNetX": hypernetx_operations,
}


class Stopped(BaseException):
    pass


def stop(*_):
    raise Stopped


def main(peer, folder, seconds, *names):
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGALRM, stop)
    inputs = Inputs(folder)
    operations = PEERS[peer](inputs)
    subject = Subject(inputs, operations["build"], operations["largest component"])
    for name in [name for name in operations if name in names or not names]:
        arguments, result = subject.arguments(name), None
        gc.freeze()  # spares the peer the collector's passes over what it built before
        signal.alarm(0 if name == "build" else int(seconds))
        start = time.perf_counter()
        try:
            result = operations[name](*arguments)
            elapsed = time.perf_counter() - start
        except Stopped:
            elapsed = float(seconds)
        signal.alarm(0)
        print(json.dumps([name, elapsed]), flush=True)
        if name == "build" and result is not None:
            subject.whole = result
        elif name == "largest component" and result is not None:
            subject.connected = result


if __name__ == "__main__":
    main(*sys.argv[1:])
    os._exit(0)  # freeing the hypergraph would take seconds
