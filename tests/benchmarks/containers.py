"""Single additions, single lookups and directed hypergraphs.

The additions and lookups use coauth-dblp-whatsnet, with its integer ids and again with texts as
ids. A lookup's time is the mean over 10,000 random ids, once the first has built its index. The
directed hypergraph is generated, with one to four nodes on each side. Both libraries' results are
checked to be the same.
"""

import numpy as np
import xgi

import hypergraph_ssl as hs
from tests.benchmarks.harness import Row, data, timed

N_ADDITIONS = 20_000
N_LOOKUPS = 10_000
N_DIRECTED_EDGES = 200_000  # for a million incidences


def add_one_by_one(hyperedges):
    builder = hs.HypergraphBuilder()
    for members in hyperedges:
        builder.add_edge(members)
    return builder.build()


def add_one_by_one_in_xgi(hyperedges):
    hypergraph = xgi.Hypergraph()
    for members in hyperedges:
        hypergraph.add_edge(members)
    return hypergraph


def additions(hyperedges, note):
    ours, built = timed(lambda: add_one_by_one(hyperedges))
    theirs, peer = timed(lambda: add_one_by_one_in_xgi(hyperedges))
    assert list(map(set, built.to_dict().values())) == peer.edges.members()
    return Row(
        f"{len(hyperedges):,} single additions and `build`", ours, "xgi", theirs, 2, note=note
    )


def microseconds(lookup, ids):
    def look_up_all():
        for id in ids:
            lookup(id)

    return timed(look_up_all)[0] / len(ids) * 1e6


def lookups(hyperedges, note):
    H, peer = hs.Hypergraph(hyperedges), xgi.Hypergraph(hyperedges)
    rng = np.random.default_rng(0)
    nodes = H.nodes[rng.integers(H.n_nodes, size=N_LOOKUPS)].tolist()
    edges = H.edges[rng.integers(H.n_edges, size=N_LOOKUPS)].tolist()
    for name, ours, theirs, ids in [
        ("members", lambda id: H.members(id), lambda id: peer.edges.members(id), edges),
        ("edges_of", lambda id: H.edges_of(id), lambda id: peer.nodes.memberships(id), nodes),
        ("neighbors", lambda id: H.neighbors(id), lambda id: peer.nodes.neighbors(id), nodes),
    ]:
        assert all(set(ours(id)) == theirs(id) for id in ids[:100])
        our_time, their_time = microseconds(ours, ids), microseconds(theirs, ids)
        limit = 3 * their_time
        yield Row(
            f"`{name}` of one id", our_time, "xgi", their_time, unit="µs", at_most=limit, note=note
        )


def directed_build(name_of, note):
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, 5, size=2 * N_DIRECTED_EDGES)
    members = rng.integers(N_DIRECTED_EDGES // 2, size=sizes.sum())
    sides = [list(map(name_of, side.tolist())) for side in np.split(members, sizes.cumsum()[:-1])]
    hyperedges = list(zip(sides[::2], sides[1::2], strict=True))
    ours, built = timed(lambda: hs.DiHypergraph(hyperedges))
    theirs, peer = timed(lambda: xgi.DiHypergraph(hyperedges), repeats=2, budget=10)
    in_degrees = dict(zip(built.nodes, built.in_degrees(), strict=True))
    assert in_degrees == peer.nodes.in_degree.asdict()
    return Row("Build a directed hypergraph, 1M incidences", ours, "xgi", theirs, 15, note=note)


def run():
    lines = (data("coauth-dblp-whatsnet") / "hyperedges.txt").read_text().splitlines()
    for name_of, note in (int, "integer ids"), ("n{}".format, "text ids"):
        hyperedges = [list(map(name_of, line.split(","))) for line in lines]
        yield additions(hyperedges[:N_ADDITIONS], note)
        yield from lookups(hyperedges, note)
        yield directed_build(name_of, note)
