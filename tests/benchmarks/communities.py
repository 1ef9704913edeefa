"""Communities and clusters.

Each side starts from its own incidence structure, so the peers' times include the clique expansion.
Modularities are means over three seeds, with igraph's default of two iterations. The clusters are
those of each set's largest component, scored against its classes, as means over three seeds.
"""

import random

import numpy as np
import scipy.sparse as sp
from sklearn.metrics import adjusted_mutual_info_score

import hypergraph_ssl as hs
from tests.benchmarks.harness import Row, data, isolated, process_memory, timed

SPEED_TARGETS = {
    "dblp-coauthorship": 4,
    "walmart-trips": 4,
    "threads-math-sx": 2,
    "amazon-photo": 2,
}
CLUSTERED = "contact-high-school cora-coauthorship cora-cocitation dblp-coauthorship walmart-trips"
SEEDS = range(3)


def load(name):
    return hs.read(data(name) / "hyperedges.txt")


def expand(incidence):
    sizes = np.maximum(incidence.sum(axis=0), 1)
    adjacency = sp.csr_matrix((incidence / sizes).tocsr() @ incidence.T)
    adjacency.setdiag(0)
    adjacency.eliminate_zeros()
    return adjacency


def louvain(incidence):
    from sknetwork.clustering import Louvain

    model = Louvain(modularity="newman", return_probs=False, return_aggregate=False)
    return model.fit_predict(expand(incidence))


def plm(incidence):
    import networkit

    pairs = sp.triu(expand(incidence)).tocoo()
    ends = pairs.row.astype(np.uint64), pairs.col.astype(np.uint64)
    graph = networkit.GraphFromCoo((pairs.data, ends), n=incidence.shape[0], weighted=True)
    return networkit.community.PLM(graph).run().getPartition().getVector()


def leiden(incidence, seed):
    import igraph

    pairs = sp.triu(expand(incidence)).tocoo()
    graph = igraph.Graph(n=incidence.shape[0], edges=np.column_stack([pairs.row, pairs.col]))
    random.seed(seed)
    return graph.community_leiden("modularity", weights=pairs.data).membership


def speed(name, target):
    incidence = load(name).incidence()
    copies = [load(name) for _ in range(6)]  # a hypergraph keeps its expansion's factors
    hs.communities(copies.pop())
    ours, _ = timed(lambda: hs.communities(copies.pop()))
    peers = {"scikit-network's Louvain": louvain, "NetworKit's PLM": plm}
    times = {peer: timed(lambda f=f: f(incidence))[0] for peer, f in peers.items()}
    fastest = min(times, key=times.get)
    return Row(f"Communities of {name}", ours, fastest, times[fastest], target)


def quality(name):
    H = load(name)
    ours = [hs.communities(H, random_state=seed) for seed in SEEDS]
    theirs = [leiden(H.incidence(), seed) for seed in SEEDS]
    ours, theirs = (
        np.mean([hs.analysis.modularity(H, found, "clique") for found in results])
        for results in (ours, theirs)
    )
    note = f"{ours:.4f}, and igraph's Leiden {theirs:.4f}"
    return Row(
        "Their modularity less the peer's", ours - theirs, unit="", at_least=-0.005, note=note
    )


def clusters(name):
    H = load(name).largest_component()
    classes = np.array((data(name) / "labels.txt").read_text().splitlines())[H.nodes]
    k = len(set(classes))
    runs = [timed(lambda s=s: hs.cluster(H, k, random_state=s), repeats=1) for s in SEEDS]
    score = np.mean([adjusted_mutual_info_score(classes, found) for _, found in runs])
    peer = np.mean([adjusted_mutual_info_score(classes, leiden(H.incidence(), s)) for s in SEEDS])
    note = f"adjusted mutual information {100 * score:.1f}; igraph's Leiden {100 * peer:.1f}"
    return Row(f"{k} clusters of {name}", min(seconds for seconds, _ in runs), note=note)


def memory_of(name):
    hs.communities(load(name))
    return process_memory()


def at_scale(n_nodes):
    hs.communities(hs.analysis.planted_partition(50_000, 50_000, 5, 8, random_state=0)[0])
    H, _ = hs.analysis.planted_partition(n_nodes, n_nodes, 5, 8, random_state=0)
    seconds, found = timed(lambda: hs.communities(H), repeats=1)
    return seconds, process_memory(), hs.analysis.modularity(H, found, "clique")


def run():
    for name, target in SPEED_TARGETS.items():
        yield speed(name, target)
        yield quality(name)
    yield speed("20newsW100", 50)
    yield Row("Its whole process", isolated(memory_of, "20newsW100"), unit="MB", at_most=500)
    yield from map(clusters, [*CLUSTERED.split(), "NTU2012", "zoo"])

    tenth, _, _ = isolated(at_scale, 1_000_000)
    seconds, memory, reached = isolated(at_scale, 10_000_000)
    work = "Communities of 10 million generated nodes and 50 million incidences"
    yield Row(work, seconds, note=f"modularity {reached:.3f}")
    yield Row("Its time over that of a tenth", seconds / tenth, unit="times", at_most=15)
    yield Row("Its whole process", memory, unit="MB", at_most=8_000)
