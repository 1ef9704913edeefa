"""The downward closure, the flag complex and density, against brute force and peers."""

from itertools import combinations
from math import comb

import networkx as nx
import numpy as np
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl import analysis
from tests.helpers import random_hypergraph

seeds = pytest.mark.parametrize("seed", range(4))


def members(H):
    return [tuple(edge) for edge in H.to_dict().values()]


@seeds
@pytest.mark.parametrize("min_size, max_size", [(2, None), (1, None), (2, 3), (4, 4), (9, 99)])
def test_downward_closure(seed, min_size, max_size):
    H, edges = random_hypergraph(seed, m=15, largest=7)
    edges = [sorted(edge) for edge, weight in zip(edges, H.weights, strict=True) if weight]
    expected = [
        face
        for size in range(min_size, (max_size or 7) + 1)
        for face in sorted({face for edge in edges for face in combinations(edge, size)})
    ]
    closure = analysis.downward_closure(H, max_size, min_size)
    assert members(closure) == expected
    assert closure == hs.Hypergraph(expected, nodes=range(12))


@seeds
@pytest.mark.parametrize("max_size", [2, 3, 100])
def test_flag_complex(seed, max_size, both_forms):
    H, _ = random_hypergraph(seed)
    graph = nx.from_scipy_sparse_array(H.clique_expansion().adjacency())
    cliques = [tuple(sorted(c)) for c in nx.enumerate_all_cliques(graph) if 2 <= len(c) <= max_size]
    for data in H, H.clique_expansion(), graph:
        flag = analysis.flag_complex(data, max_size)
        assert sorted(members(flag)) == sorted(cliques)
        assert (np.diff(flag.sizes()) >= 0).all() and (flag.weights == 1).all()


def test_the_nodes_keep_what_they_carry():
    H = hs.Hypergraph(
        [["c", "a"]], 5, ["c", "b", "a"], node_weights=[1, 2, 3], node_attributes={"x": [4, 5, 6]}
    )
    assert analysis.downward_closure(H) == analysis.flag_complex(H) == H.reweight(1)


def test_a_hub_is_no_obstacle():
    n = 200_000
    star = hs.Hypergraph(np.column_stack([np.arange(n), np.full(n, n // 2)]))
    assert analysis.flag_complex(star).n_edges == n - 1


def test_what_would_explode_is_refused():
    for size in 24, 100_000:
        with pytest.raises(ValueError, match="smaller max_size"):
            analysis.downward_closure(hs.Hypergraph([range(size)]))
    assert analysis.downward_closure(hs.Hypergraph([range(24)]), 3).n_edges == 276 + 2024
    for data in hs.Hypergraph([range(100_000)]), hs.Graph(np.ones((900, 900))):
        with pytest.raises(ValueError, match="from_cliques"):
            analysis.flag_complex(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("edges, nodes", [([], []), ([[]], []), ([], [0]), ([[], [0], []], [0, 1])])
def test_empty(edges, nodes):
    H = hs.Hypergraph(edges, nodes=nodes)
    assert analysis.downward_closure(H) == analysis.flag_complex(H) == hs.Hypergraph(nodes=nodes)
    assert analysis.density(H, 2) == 0


@seeds
def test_density(seed):
    H, edges = random_hypergraph(seed, n=6, m=30)
    for size, sizes in (None, range(1, 7)), (3, [3]), ((0, 2), [0, 1, 2]), ((2, None), range(2, 7)):
        n_distinct = len({frozenset(edge) for edge in edges if len(edge) in sizes})
        assert analysis.density(H, size) == n_distinct / sum(comb(6, k) for k in sizes)


@pytest.mark.filterwarnings("error")
def test_density_of_many_nodes():
    H = hs.Hypergraph([[0, 1, 2]], nodes=range(100_000))
    assert analysis.density(H, 3) * comb(100_000, 3) == pytest.approx(1)
    assert analysis.density(H) == 0


def test_equals_xgi():
    xgi = pytest.importorskip("xgi")
    H = analysis.random_hypergraph(12, 12, [2, 3, 5] * 4, random_state=0).merge_duplicates()
    theirs = xgi.Hypergraph(H.to_dict())
    theirs.add_nodes_from(H.nodes)
    for ours, complex_ in (
        (analysis.downward_closure(H), xgi.SimplicialComplex(members(H))),
        (analysis.flag_complex(H, 4), xgi.flag_complex(xgi.to_graph(theirs), max_order=3)),
    ):
        assert sorted(members(ours)) == sorted(tuple(sorted(e)) for e in complex_.edges.members())
    assert analysis.density(H) == xgi.density(theirs)
    assert analysis.density(H, 3) == xgi.density(theirs, order=2)
    assert analysis.density(H, (2, 4)) == xgi.density(theirs, max_order=3, ignore_singletons=True)
