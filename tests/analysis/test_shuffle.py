"""The shuffle keeps what it promises, and is close to uniform."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from scipy.stats import chisquare

import hypergraph_ssl as hs
from hypergraph_ssl import analysis
from hypergraph_ssl._sparse import compilation
from hypergraph_ssl.analysis.generators import stubs
from tests.helpers import read_edges


def members(H):
    return tuple(map(tuple, H.to_dict().values()))


def all_with_the_same_margins(edges):
    degrees = Counter(node for edge in edges for node in edge)
    candidates = product(*(combinations(sorted(degrees), len(edge)) for edge in edges))
    return {c for c in candidates if Counter(node for edge in c for node in edge) == degrees}


def shared_memberships(H, other):
    return H.incidence().multiply(other.incidence()).sum()


@pytest.mark.parametrize(
    "edges",
    [
        [[0], [1]],  # Every swap is allowed, so a fixed number of them would fix the result.
        [[0, 1], [0, 2], [3]],
        [[0, 1], [0, 2], [1]],  # Its variants allow different numbers of swaps.
        [[0, 1, 2, 3], [0, 1, 2], [0, 4], [], [1]],
        [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2], []],
    ],
)
def test_uniform_by_enumeration(edges):
    possible = all_with_the_same_margins(edges)
    H = hs.Hypergraph(edges)
    rng = np.random.default_rng(0)
    counts = Counter(members(analysis.shuffle(H, rng)) for _ in range(500))
    assert set(counts) == possible
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("size", [3, 100, 199])
def test_forgets_the_input_at_any_density(size):
    n = 200
    H = hs.Hypergraph((np.arange(n)[:, None] + np.arange(size)) % n)
    # By symmetry, a node is in a hyperedge with probability size / n.
    deviation = size * (1 - size / n)
    assert abs(shared_memberships(H, analysis.shuffle(H, 0)) - size**2) < 4 * deviation


def test_full_hyperedges_do_not_freeze_the_rest():
    H = hs.Hypergraph([range(400)] * 300 + [range(20), range(20, 40)])
    shuffled = analysis.shuffle(H, 0)
    assert 4 < (shuffled.members(300) < 20).sum() < 16  # hypergeometric, with mean 10


def test_the_only_possible_hypergraph_comes_back():
    for edges in [[0, 1, 2]], [[], []], [range(size) for size in range(30)]:
        assert analysis.shuffle(hs.Hypergraph(edges), 0) == hs.Hypergraph(edges)


@pytest.mark.parametrize("name", ["zoo", "mushroom", "senate-bills"])
def test_dense_data(shared, name):
    H = hs.Hypergraph(read_edges(shared / "data" / name))
    shuffled = analysis.shuffle(H, 0)
    assert np.array_equal(shuffled.degrees(), H.degrees())
    assert np.array_equal(shuffled.sizes(), H.sizes())
    # Once mixed, it shares no more with its start than with an independent draw.
    independent = analysis.shuffle(analysis.shuffle(H, 1), 2)
    expected = shared_memberships(shuffled, independent)
    assert abs(shared_memberships(shuffled, H) - expected) < 4 * np.sqrt(expected)


@pytest.mark.parametrize("directed", [False, True])
def test_keeps_all_but_the_memberships(directed):
    rng = np.random.default_rng(0)
    names = np.array(list("zyxwvutsrq"))

    def side():
        return rng.permutation(names[1:])[: rng.integers(6)].tolist()

    edges = {f"e{i}": (side(), side()) if directed else side() for i in range(12)}
    H = (hs.DiHypergraph if directed else hs.Hypergraph)(
        edges,
        weights=np.arange(12),
        nodes=names,
        node_weights=np.arange(10),
        node_attributes={"age": range(10)},
        edge_attributes={"year": range(12)},
        metadata={"name": "test"},
    )
    ranks = np.arange(len(H.incidence_table()))
    H = H.reweight(incidence_weights=ranks).with_attributes(incidences={"rank": ranks})
    before = H.incidence_table()
    shuffled = analysis.shuffle(H, 0)

    assert type(shuffled) is type(H)
    assert shuffled != H
    assert H.incidence_table().equals(before)
    assert shuffled.nodes.equals(H.nodes)
    assert shuffled.edges.equals(H.edges)
    assert shuffled.node_attributes.equals(H.node_attributes)
    assert shuffled.edge_attributes.equals(H.edge_attributes)
    assert (shuffled.metadata, shuffled.ordered) == (H.metadata, H.ordered)
    sides = [(H.tails, shuffled.tails), (H.heads, shuffled.heads)] if directed else [(H, shuffled)]
    for old, new in sides:
        assert np.array_equal(new.weights, old.weights)
        assert np.array_equal(new.node_weights, old.node_weights)
        assert np.array_equal(new.degrees(), old.degrees())
        assert np.array_equal(new.by_edge.offsets, old.by_edge.offsets)
        assert members(new) != members(old)
        assert np.array_equal(new.by_edge.values, new.incidence_attributes["rank"])
        for row in range(12):
            stretch = slice(*old.by_edge.offsets[row : row + 2])
            assert sorted(new.by_edge.values[stretch]) == sorted(old.by_edge.values[stretch])


def test_incidence_weights_are_dealt_uniformly():
    H = hs.Hypergraph([[0, 1, 2]]).reweight(incidence_weights=[1, 2, 3])
    counts = Counter(tuple(analysis.shuffle(H, seed).by_edge.values) for seed in range(200))
    assert len(counts) == 6
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_tails_and_heads_are_independent():
    D = hs.DiHypergraph([([0], [1]), ([1], [0])])
    draws = (analysis.shuffle(D, seed) for seed in range(200))
    counts = Counter((draw.tail(0)[0], draw.head(0)[0]) for draw in draws)
    assert set(counts) == set(product([0, 1], repeat=2))
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_compiling_changes_nothing():
    def draw():
        H, _ = analysis.planted_partition(30, 40, 5, propensities=range(30), random_state=0)
        return analysis.shuffle(H, 0), analysis.configuration_model(H.degrees(), H.sizes(), 0)

    with_kernels = draw()
    earlier = compilation.set_policy("never")
    try:
        assert draw() == with_kernels
    finally:
        compilation.set_policy(earlier)


def test_the_hash_table_and_the_matrix_agree(both_forms, monkeypatch):
    H = analysis.random_hypergraph(40, 30, np.arange(30), 0)
    with_matrix = analysis.shuffle(H, 0)
    monkeypatch.setattr(stubs, "_MOST_CELLS_PER_STUB", 0)
    assert analysis.shuffle(H, 0) == with_matrix


def test_refuses_other_types():
    with pytest.raises(TypeError, match="Hypergraph or a DiHypergraph, not a list"):
        analysis.shuffle([[0, 1]])
