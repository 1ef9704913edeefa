"""Spectral clustering and embedding."""

import numpy as np
import pandas as pd
import pytest
import scipy.linalg

import hypergraph_ssl as hs
from tests.helpers import clique_matrix, laplacian


def planted(groups, size, seed=0):
    """Triples inside each group, and a few across."""
    rng = np.random.default_rng(seed)
    inside = [g * size + rng.permutation(size)[:3] for g in range(groups) for _ in range(8 * size)]
    across = [rng.choice(groups * size, 3, replace=False) for _ in range(groups * size // 5)]
    edges = [edge.tolist() for edge in inside + across]
    return edges, rng.uniform(0.5, 2, len(edges)), np.repeat(np.arange(groups), size)


def same_partition(a, b):
    return np.array_equal(pd.factorize(np.asarray(a))[0], pd.factorize(np.asarray(b))[0])


@pytest.mark.parametrize("normalized", [False, True])
def test_equation_1_and_zhous_form(normalized):
    edges, weights, _ = planted(1, 30)
    H = hs.Hypergraph(edges, weights)
    mass = np.diag(H.incidence() @ weights) if normalized else None
    values, vectors = scipy.linalg.eigh(laplacian(clique_matrix(edges, weights, 30)), mass)
    assert same_partition(hs.cluster(H, normalized=normalized), vectors[:, 1] > 0)
    found = hs.spectral_embedding(H, 3, normalized=normalized)
    np.testing.assert_allclose(found.abs(), np.abs(vectors[:, 1:4]), atol=1e-9)
    np.testing.assert_allclose(found.attrs["eigenvalues"], values[1:4])


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.parametrize(("groups", "size"), [(2, 20), (5, 300)])
def test_planted_groups_in_any_order_and_at_any_scale(groups, size, normalized):
    edges, weights, truth = planted(groups, size)
    nodes = np.random.default_rng(1).permutation(len(truth))
    for scale in 1e-12, 1e12:
        found = hs.cluster(
            hs.Hypergraph(edges, scale * weights, nodes), groups, normalized=normalized
        )
        assert same_partition(found.sort_index(), truth)


def test_points_keep_their_ids():
    angles = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    points = pd.DataFrame(np.vstack([ring, 3 * ring]), [f"p{i}" for i in range(200)])
    found = hs.cluster(points)
    assert found.index.equals(points.index)
    assert found.tolist() == [0] * 100 + [1] * 100


def test_components_are_not_split_while_there_are_enough():
    H = hs.Hypergraph([[0, 1], [2, 3, 4, 5], [6, 7, 8]])
    assert hs.cluster(H, 3).tolist() == [2, 2, 0, 0, 0, 0, 1, 1, 1]
    assert hs.cluster(H, 2).tolist() == [0, 0, 1, 1, 1, 1, 0, 0, 0]
    assert hs.cluster(H, 1).tolist() == [0] * 9
    assert sorted(hs.cluster(H, 9)) == list(range(9))


@pytest.mark.parametrize("size", [150, 500])
def test_stray_nodes_use_up_no_cluster(size):
    edges, _, truth = planted(2, size)
    H = hs.Hypergraph([*edges, [2 * size, 2 * size + 1]], nodes=range(2 * size + 3))
    found = hs.cluster(H)
    assert same_partition(found[:-3], truth)
    assert found[-3:].tolist() == [-1] * 3
    assert hs.spectral_embedding(H).isna().any(axis=1).sum() == 3
    assert hs.cluster(H, min_component=0).tolist() == [0] * 2 * size + [1] * 3


def test_the_embedding_of_a_disconnected_graph_is_centred_and_orthonormal():
    H = hs.Hypergraph([[0, 1], [2, 3, 4, 5], [6, 7, 8]])
    found = hs.spectral_embedding(H, 3)
    np.testing.assert_allclose(found.sum(), 0, atol=1e-12)
    np.testing.assert_allclose(found.T @ found, np.eye(3), atol=1e-12)
    np.testing.assert_allclose([hs.CliqueEnergy(H)(found[c]) for c in found], [0, 0, 1], atol=1e-12)


@pytest.mark.parametrize("function", [hs.cluster, hs.spectral_embedding])
def test_bad_input(function):
    H = hs.Hypergraph([[0, 1, 2]])
    for data, count in (H, 4), (hs.Hypergraph([]), 2), (H, 0):
        with pytest.raises(ValueError, match=r"nodes|at least 1"):
            function(data, count)
    with pytest.raises(TypeError, match="whole number"):
        function(H, 1.5)
    with pytest.raises(ValueError, match="share"):
        function(H, min_component=5)
