"""Classes given as lists of nodes, and the measures of a partition on graphs."""

import networkx as nx
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl import analysis

H = hs.Hypergraph([["a", "b", "c"], ["c", "d"], ["d", "e"]])
CLASSES = {"a": 0, "b": 0, "c": 0, "d": 1, "e": 1}
GROUPS = [{"a", "b", "c"}, {"d", "e"}]


@pytest.mark.parametrize(
    "make",
    [
        lambda: GROUPS,
        lambda: [*map(sorted, GROUPS), []],
        lambda: set(map(frozenset, GROUPS)),
        lambda: iter(GROUPS),
        lambda: [frozenset({CLASSES[node]}) for node in H.nodes],
        lambda: [(CLASSES[node], "x") for node in H.nodes],
    ],
)
def test_groups_and_classes_agree(make):
    for measure in analysis.modularity, analysis.cut, analysis.normalized_cut, analysis.homophily:
        assert measure(H, make()) == measure(H, CLASSES)


def test_as_many_groups_as_nodes():
    for kind in set, frozenset:
        assert analysis.cut(H, [kind(node) for node in "edcba"]) == 3


def test_groups_must_share_out_the_nodes():
    with pytest.raises(ValueError, match="'c' is listed twice"):
        analysis.modularity(H, [{"a", "b", "c"}, {"c", "d", "e"}])
    with pytest.raises(ValueError, match="'e' has no label"):
        analysis.modularity(H, [{"a", "b", "c"}, {"d"}])
    with pytest.raises(ValueError, match="'z'"):
        analysis.modularity(H, [*GROUPS, {"z"}])


def test_on_a_graph_they_are_networkx_s():
    club = nx.karate_club_graph()
    first, second = set(range(15)), set(range(15, 34))
    for resolution in 1, 2.5:
        expected = nx.community.modularity(club, [first, second], resolution=resolution)
        found = analysis.modularity(club, [first, second], resolution=resolution)
        assert found == pytest.approx(expected)
    between = nx.cut_size(club, first, weight="weight")
    assert analysis.cut(club, [first, second]) == pytest.approx(between)
    expected = nx.normalized_cut_size(club, first, weight="weight")
    assert analysis.normalized_cut(club, [first, second]) == pytest.approx(expected)
    inside = 1 - between / club.size("weight")
    assert analysis.homophily(club, [first, second]) == pytest.approx(inside)
