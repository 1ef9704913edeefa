"""Directed hyperedges in the plane."""

import numpy as np
import pytest

import hypergraph_ssl as hs

pytest.importorskip("matplotlib")

D = hs.DiHypergraph({"r": (["a", "b"], ["c", "b"]), "s": (["d"], ["c"])}, nodes=list("abcd"))
PLACES = {"a": (0, 0), "b": (0, 3), "c": (3, 3), "d": (7, 3)}
MARKS = PLACES | {"r": (1, 2), "s": (5, 3)}  # A square lies at its members' mean.


def arrows(ax):
    """The gap in points before each head's mark, by the marks that it points from and to."""
    ax.figure.draw_without_rendering()
    at = {name: ax.transData.transform(place) for name, place in MARKS.items()}
    found = {}
    for heads in ax.collections:
        if type(heads).__name__ != "Arrowheads":
            continue
        for end, path in zip(heads.get_offsets(), heads.get_paths(), strict=True):
            (target,) = (name for name, place in MARKS.items() if np.allclose(place, end))
            tip, _, notch, _ = heads.get_transform().transform(path.vertices[:4])
            backward = (notch - tip) / np.hypot(*(notch - tip))
            ways = {name: at[name] - at[target] for name in at if name != target}
            behind = [n for n, way in ways.items() if np.allclose(way / np.hypot(*way), backward)]
            source = min(behind, key=lambda name: np.hypot(*ways[name]))
            found[source + target] = np.hypot(*tip) * 72 / ax.figure.dpi
    return found


@pytest.mark.parametrize("draw", [hs.plot.hypergraph, hs.plot.bipartite])
def test_arrows_lead_from_the_tail_through_the_square_to_the_head(draw):
    ax = draw(D, positions=PLACES, node_size=20)
    found = arrows(ax)
    assert set(found) == {"ar", "br", "rb", "rc", "ds", "sc"}
    assert found["rc"] == pytest.approx(10)
    ax.invert_yaxis()
    ax.set_aspect("auto")
    assert arrows(ax) == pytest.approx(found)


def test_a_pair_is_one_arrow():
    def ending_at(end, directed):
        ax = hs.plot.bipartite(directed, positions=PLACES, pairs_as_lines=True)
        *_, lines, heads, _ = ax.collections
        assert heads.get_offsets().tolist() == [list(PLACES[end])]
        return lines.get_segments()[0].tolist(), heads.get_paths()[0].vertices[2, 0] < 0

    assert ending_at("c", D) == ([[7, 3], [3, 3]], False)
    assert ending_at("d", D.reverse()) == ([[3, 3], [7, 3]], True)


@pytest.mark.parametrize("sides", [(["a", "b"], []), (["a", "b"], ["b"]), (["a"], ["a"])])
def test_no_other_small_hyperedge_passes_for_a_pair(sides):
    spokes = hs.plot.bipartite(hs.DiHypergraph([sides]), pairs_as_lines=True).collections[0]
    assert len(spokes.get_segments()) == len({*sides[0], *sides[1]})


def test_degrees_of_each_kind_are_attributes():
    for name, degrees in ("in_degree", [0, 1, 2, 0]), ("degree", [1, 1, 2, 1]):
        assert hs.plot.bipartite(D, node_color=name).collections[-1].get_array().tolist() == degrees
    bars = hs.plot.size_distribution(D).patches
    assert [round(bar.get_center()[0]) for bar in bars] == [2, 3]


def test_a_name_keeps_clear_of_an_arrowhead():
    down_left = hs.DiHypergraph([(["a"], ["b"])])
    ax = hs.plot.bipartite(down_left, positions={"a": (1, 1), "b": (0, 0)})
    assert {text.get_text(): text.xyann[0] > 0 for text in ax.texts} == {"a": True, "b": False}
