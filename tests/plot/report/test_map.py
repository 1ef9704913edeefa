import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from sklearn.datasets import load_digits
from sklearn.manifold import trustworthiness

import hypergraph_ssl as hs
from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.plot.report import tsne
from hypergraph_ssl.plot.report.embedding import embed, sample_rows
from hypergraph_ssl.plot.report.grouping import from_clusters, from_labelling
from tests.labelled import planted


def plane(grouping):
    positions = embed(grouping, np.arange(len(grouping.codes)), seed=0)
    return np.column_stack([positions.real, positions.imag])


def as_one_cluster(data, features=None):
    """A grouping that gives the map no hint of the classes."""
    parsed = Data(data, features)
    return from_clusters(pd.Series(0, parsed.nodes), parsed)


def agreement(points, classes):
    """The share of the five nearest dots that have a dot's own class."""
    neighbors = KDTree(points).query(points, 6)[1][:, 1:]
    return (classes[neighbors] == classes[:, None]).mean()


def test_the_grid_gives_the_sum_over_all_pairs():
    positions = np.random.default_rng(0).normal(0, [3, 6], (2_000, 2)) @ [1, 1j]
    offsets = positions[:, None] - positions
    exact = (offsets / (1 + np.abs(offsets) ** 2) ** 2).sum(axis=1)
    assert np.linalg.norm(tsne._repulsion(positions) - exact) < 0.25 * np.linalg.norm(exact)


def test_digits_keep_their_neighbours_without_a_hint():
    points, classes = (array[:800] for array in load_digits(return_X_y=True))
    placed = plane(as_one_cluster(points))
    assert trustworthiness(points, placed) > 0.97
    assert agreement(placed, classes) > 0.93


def test_links_alone_part_planted_classes():
    H, classes = planted([150] * 4, 2_500, purity=0.95)
    assert agreement(plane(as_one_cluster(H)), classes) > 0.9


def test_small_components_and_isolated_nodes_neither_hide_the_classes_nor_pile_up():
    H, classes = planted([150] * 3, 2_000, purity=0.9)
    H = H.add_edges([[i, i + 1] for i in range(1_000, 1_300, 2)]).add_nodes(range(2_000, 2_200))
    placed = plane(from_labelling(hs.label(H, {i: classes[i] for i in range(0, 450, 15)})))
    assert agreement(placed, np.r_[classes, [-1] * 500]) > 0.95
    pixels = 600 * placed / np.ptp(placed, axis=0).max()
    assert np.ptp(pixels[:450], axis=0).max() > 200
    assert np.median(KDTree(pixels).query(pixels, 2)[0][:, 1]) > 2


def test_one_wild_point_does_not_squeeze_the_others():
    classes = np.repeat([0, 1], 100)
    points = np.random.default_rng(0).normal(size=(200, 5)) + 4 * classes[:, None]
    points[0] = 1e30
    placed = plane(as_one_cluster(points))
    assert agreement(placed, classes) > 0.95
    assert np.ptp(placed[1:], axis=0).max() > 0.5 * np.ptp(placed, axis=0).max()


@pytest.mark.parametrize("n", [1, 2, 3, 300])
def test_equal_points_get_places_of_their_own(n):
    placed = plane(as_one_cluster(np.ones((n, 1))))
    assert np.isfinite(placed).all()
    assert len(np.unique(placed, axis=0)) == n


def test_the_sample_follows_the_seed_and_not_the_order():
    nodes = pd.Index([f"n{i}" for i in range(500)])
    sample = nodes[sample_rows(nodes, 50, seed=1)]
    assert sample.nunique() == 50
    assert sample.equals(nodes[::-1][sample_rows(nodes[::-1], 50, seed=1)])
    assert set(sample) != set(nodes[sample_rows(nodes, 50, seed=2)])


def test_the_tracks_of_vis_papers_part_without_a_hint(shared):
    papers = hs.read_table(shared / "data/vis-papers/table.csv")
    H = hs.from_table(papers, ["Authors", "Keywords", "References"])
    placed = plane(as_one_cluster(H, papers[["Title", "Abstract"]]))
    assert agreement(placed, papers["Track"].to_numpy(str)) > 0.75  # by chance, 0.39
