"""The incidence view."""

import numpy as np
import pytest

import hypergraph_ssl as hs
from tests.plot.drawn import legend

plt = pytest.importorskip("matplotlib.pyplot")

EDGES = {"p": ["a", "b"], "q": ["b", "c", "d"], "none": [], "r": ["b", "d"]}
H = hs.Hypergraph(EDGES, nodes=list("abcde"))


def order(axis):
    """The names along an axis."""
    named = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True)
    return [label.get_text() for _, label in sorted(named, key=lambda pair: pair[0])]


def cells(ax, dots):
    columns, rows = order(ax.xaxis), order(ax.yaxis)
    return [(columns[int(x)], rows[int(y)]) for x, y in dots.get_offsets()]


def bar_lengths(bars, along):
    corners = [path.vertices[:4] for path in bars.collections[0].get_paths()]
    corners.sort(key=lambda bar: bar[:, 1 - along].mean())
    return [bar[:, along].max() for bar in corners]


def test_a_dot_for_each_member_and_bars_in_line_with_them():
    ax = hs.plot.incidence(H)
    lines, dots = ax.collections
    assert set(cells(ax, dots)) == {(edge, node) for edge in EDGES for node in EDGES[edge]}
    assert order(ax.yaxis) == list("bdace") and ax.yaxis_inverted()
    assert order(ax.xaxis) == ["q", "r", "p", "none"]
    spans = {line[0, 0]: line[:, 1].tolist() for line in lines.get_segments()}
    assert spans == {0: [0, 3], 1: [0, 1], 2: [0, 2]}
    above, beside = ax.child_axes
    assert above.get_ylabel() == "size" and bar_lengths(above, 1) == [3, 2, 2, 0]
    assert bar_lengths(beside, 0) == [3, 2, 1, 1, 0]
    assert above.get_xlim() == ax.get_xlim() and beside.get_ylim() == ax.get_ylim()


def test_weights_or_chosen_values_are_the_bars():
    ax = hs.plot.incidence(H.reweight([5, 1, 2, 3]))
    assert order(ax.xaxis) == ["p", "r", "none", "q"]
    assert bar_lengths(ax.child_axes[0], 1) == [5, 3, 2, 1]
    ax = hs.plot.incidence(H, bars={"q": 7}, sort=False)
    assert order(ax.xaxis) == list(EDGES) and order(ax.yaxis) == list("abcde")
    assert bar_lengths(ax.child_axes[0], 1) == [0, 7, 0, 0]


def test_rows_are_grouped_and_coloured_by_class():
    ax = hs.plot.incidence(H, {"a": "x", "c": "x", "d": "y"}, node_palette=["red", "blue"])
    assert order(ax.yaxis) == list("acdbe") and legend(ax) == ["x", "y", "no label"]
    dots = ax.collections[-1]
    colors = dict(zip(cells(ax, dots), dots.get_facecolors().tolist(), strict=True))
    assert colors["q", "c"] == [1, 0, 0, 1] and colors["q", "d"] == [0, 0, 1, 1]


def test_tails_are_hollow():
    ax = hs.plot.incidence(hs.DiHypergraph({"r": (["a", "b"], ["b", "c"])}))
    _, dots, cores = ax.collections
    is_hollow = (dots.get_facecolors() == 1).all(axis=1)
    assert np.array(cells(ax, dots))[is_hollow, 1].tolist() == ["a", "b"]
    assert cells(ax, cores) == [("r", "b")] and legend(ax) == ["tail", "head"]


@pytest.mark.parametrize("is_own", [True, False])
def test_the_bars_fit_the_figure(is_own):
    ax = hs.plot.incidence(H, ax=None if is_own else plt.subplots()[1])
    ax.figure.draw_without_rendering()
    for bars in ax.child_axes:
        assert all(ax.figure.bbox.contains(*corner) for corner in bars.bbox.corners())


@pytest.mark.parametrize("empty", [hs.Hypergraph([]), hs.Hypergraph([[]]), hs.DiHypergraph([])])
def test_nothing_to_show(empty):
    assert len(hs.plot.incidence(empty).collections[-1].get_offsets()) == 0
