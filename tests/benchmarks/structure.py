"""Building, editing and analysing hypergraphs.

Each operation runs beside the fastest peer that has it; _structure_peers.py runs them all.
HyperNetX needs an interpreter of its own, named by HYPERGRAPH_SSL_HYPERNETX_PYTHON.
The adjacency and the normalised Laplacian are checked to be xgi's matrices on both sides.
"""

import copy
import gc
import json
import os
import subprocess
import sys
from functools import partial
from statistics import geometric_mean

import scipy.sparse as sp

import hypergraph_ssl as hs
from hypergraph_ssl import analysis
from hypergraph_ssl._sparse import compilation
from tests.benchmarks import _structure_peers as peers
from tests.benchmarks.harness import Row, data, peak_memory, timed

DBLP, THREADS = "coauth-dblp-whatsnet", "threads-math-sx"
CAPS = {DBLP: 1, THREADS: 2}  # seconds after which a peer is stopped

# The fastest peer is xgi, except for these. Where two are close, both run.
PEERS = {
    "build": ["xgi", "hypergraphx"],
    "components": ["xgi", "hypergraphx"],
    "sub-hypergraph": ["hypergraphx"],
    "restrict to a size": ["hypergraphx"],
    "sizes": ["hypergraphx"],
    "largest component": ["hypergraphx"],
    "transition matrix": ["hypergraphx"],
    "5-closeness": ["hypergraphx"],
    "5-betweenness": ["hypergraphx"],
    "2-components": ["HyperNetX"],
    "modularity": ["HyperNetX"],
}
# On the larger data set these pass our limit on links, exhaust the peer's memory, or need a
# set-up that alone takes the peer longer than many rows.
ONLY_DBLP = {"line graph", "clustering coefficient", "transition matrix", "eigenvector centrality"}
ONLY_DBLP |= {"2-components", "modularity"}

TARGETS = {"dual": 100, "sub-hypergraph": 20, "weighted clique adjacency": 10}
THREADS_TARGETS = {"build": 15, "components": 30}


def normalized_laplacian(hypergraph):
    """xgi's matrix, which is scaled by the hypergraph's degrees and not by its expansion's."""
    scale = sp.diags_array(hypergraph.degrees() ** -0.5, format="csr")
    return scale @ hypergraph.clique_expansion().laplacian() @ scale


def check_matrices(inputs):
    """Both sides of each row that builds a square matrix must build the same one."""
    ours, theirs = operations(inputs), peers.xgi_operations(inputs)
    peer = theirs["build"](inputs.edges[:1_000])
    hypergraph = hs.Hypergraph(inputs.edges[:1_000], nodes=list(peer.nodes))
    for name in "weighted clique adjacency", "normalised Laplacian":
        assert abs(ours[name](hypergraph) - theirs[name](peer)).max() < 1e-12, name


def operations(x):
    return {
        "build": hs.Hypergraph,
        "components": hs.connected_components,
        "degrees": lambda h: h.degrees(),
        "sizes": lambda h: h.sizes(),
        "incidence matrix": lambda h: h.incidence(),
        "weighted clique adjacency": lambda h: h.skeleton((2, None), "sum").adjacency(),
        "normalised Laplacian": normalized_laplacian,
        "dual": lambda h: h.dual(),
        "sub-hypergraph": lambda h: h.restrict(nodes=x.half),
        "restrict to a size": lambda h: h.restrict(size=3),
        "largest component": lambda h: h.largest_component(),
        "maximal hyperedges": lambda h: h.maximal(),
        "relabel": lambda h: h.relabel(nodes=x.names),
        "union": lambda h, other: h.union(other, renumber=True),
        "node table": lambda h: h.node_table(),
        "add hyperedges": lambda h: h.add_edges(x.new_edges),
        "remove hyperedges": lambda h: h.remove_edges(x.some_edges),
        "remove nodes": lambda h: h.remove_nodes(x.some_nodes),
        "merge duplicates": lambda h: h.merge_duplicates(),
        "line graph": analysis.line_graph,
        "2-line graph": lambda h: analysis.line_graph(h, s=2),
        "2-components": lambda h: analysis.s_components(h, s=2, on="edges"),
        "distances from a node": lambda h: analysis.s_distances(h, [x.source]),
        "5-closeness": lambda h: analysis.s_closeness(h, s=5, on="edges"),
        "5-betweenness": lambda h: analysis.s_betweenness(h, s=5, on="edges"),
        "transition matrix": analysis.transition_matrix,
        "eigenvector centrality": analysis.eigenvector_centrality,
        "clustering coefficient": analysis.clustering_coefficient,
        "degree assortativity": analysis.degree_assortativity,
        "modularity": lambda h: analysis.modularity(h, x.classes),
    }


def our_time(operation, subject, name):
    """The best time on copies, which have cached nothing."""
    arguments = subject.arguments(name)
    if name == "build":
        return timed(lambda: operation(*arguments))[0]
    operation(*map(copy.copy, arguments))  # loads any kernel
    return timed(lambda: operation(*map(copy.copy, arguments)), budget=0.3)[0]


def peer_times(dataset, names):
    """The least time of each operation, with the peer that took it."""
    best = {}
    for peer in peers.PEERS:
        python = os.environ.get("HYPERGRAPH_SSL_HYPERNETX_PYTHON")
        python = python if peer == "HyperNetX" else sys.executable
        theirs = [name for name in names if peer in PEERS.get(name, ["xgi"])]
        if not (python and theirs):
            continue
        # An operation that is stopped midway can leave a HyperNetX object broken.
        for batch in [[name] for name in theirs] if peer == "HyperNetX" else [theirs]:
            command = [python, peers.__file__, peer, data(dataset), str(CAPS[dataset]), *batch]
            output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
            for name, seconds in map(json.loads, output.splitlines()):
                best[name] = min(best.get(name, (seconds, peer)), (seconds, peer))
    return best


def run():
    import hypergraphx

    compilation.set_policy("eager")  # as in a process that has been at work

    ratios = []
    for dataset, cap in CAPS.items():
        inputs = peers.Inputs(data(dataset))
        check_matrices(inputs)
        ours = operations(inputs)
        subject = peers.Subject(inputs, ours["build"], ours["largest component"])
        best = peer_times(dataset, [n for n in ours if dataset == DBLP or n not in ONLY_DBLP])
        targets = TARGETS | (THREADS_TARGETS if dataset == THREADS else {})
        gc.freeze()  # or collecting before each call would take longer than the calls
        for name in filter(best.__contains__, ours):
            seconds, (theirs, peer) = our_time(ours[name], subject, name), best[name]
            ratios.append(theirs / seconds)
            note = f"peer stopped at {cap} s" if theirs == cap else ""
            yield Row(f"{dataset}: {name}", seconds, peer, theirs, targets.get(name, 2), note=note)
        gc.unfreeze()

    memory = peak_memory(lambda: hs.Hypergraph(inputs.edges))
    theirs = peak_memory(lambda: hypergraphx.Hypergraph(edge_list=inputs.edges))
    yield Row(f"{THREADS}: peak memory of the build", memory, "hypergraphx", theirs, 10, "MB")
    yield Row(
        f"Geometric mean of {len(ratios)} ratios", geometric_mean(ratios), unit="x", at_least=20
    )

    H, node = subject.whole, inputs.source
    lookups = partial(H.members, 0), partial(H.edges_of, node), partial(H.neighbors, node)
    slowest = max(timed(lookup, repeats=3)[0] for lookup in lookups)
    yield Row(f"{THREADS}: members, hyperedges or neighbours of one id", slowest, at_most=1e-3)
    tiny = timed(lambda: hs.Hypergraph([["a", "b", "c"], ["c", "d"]]), repeats=3)[0]
    yield Row("Build two hyperedges", tiny, at_most=1e-3)
