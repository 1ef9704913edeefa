"""Measures against HyperNetX, which needs an environment of its own."""

import pytest

import hypergraph_ssl as hs
from hypergraph_ssl import analysis

hnx = pytest.importorskip("hypernetx")

H = hs.Hypergraph([[0, 1, 2, 3], [2, 3, 4], [4, 5], [5, 6, 7], [1, 8], [0, 1, 2]])


@pytest.fixture
def theirs():
    return hnx.Hypergraph(H.to_dict())


def test_zhous_laplacian(theirs):
    expected, nodes = hnx.algorithms.norm_lap(theirs)
    order = [nodes[row] for row in range(H.n_nodes)]
    found = hs.CliqueEnergy(H, normalized="zhou").matrix()[order][:, order]
    assert found.toarray() == pytest.approx(expected.toarray(), abs=1e-8)


def test_downward_closure(theirs):
    expected = [list(face) for k in range(4) for face in hnx.algorithms.kchainbasis(theirs, k)]
    assert list(analysis.downward_closure(H, min_size=1).to_dict().values()) == expected


def test_shortest_path(theirs):
    for target in H.nodes:
        assert len(analysis.shortest_path(H, 8, target)) - 1 == theirs.distance(8, target)
