"""The nodes of a picture: their colours, rings, names and legend."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.types import IdKey, NodeValues
from hypergraph_ssl.analysis.classes import NodeClasses, class_codes
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.attributes import aligned_column
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.types import Selection
from hypergraph_ssl.learning.labelling import Labelling
from hypergraph_ssl.plot.canvas import literal, palette

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.typing import ColorType

T = TypeVar("T")

# Whether to write the ids, which ones to write, or the texts to write in their place.
Names: TypeAlias = bool | Selection | Mapping[IdKey, object]

NEUTRAL_COLOR = (0.45, 0.5, 0.58, 1.0)
_UNLABELLED_COLOR = (0.76, 0.76, 0.76, 1.0)
_RING_WIDTH = 1.6  # in points, around a given node
_RIM_WIDTH = 0.5  # in points, around any other
_GIVEN_AREA_RATIO = 2.2
_NAME_ALL_UP_TO = 50  # With more nodes, the names would cover one another.
_MAX_LEGEND_CLASSES = 18


class _LegendEntry(NamedTuple):
    text: str
    face: ColorType
    rim: ColorType


class Marks:
    """How each node is to look, from the arguments of `plot.hypergraph`.

    Attributes
    ----------
    is_given : ndarray of bool
        The nodes that get a ring.
    names : dict
        The text to write beside a node, by its position.
    scores : ndarray or None
        The numbers to colour by. With them, there are no classes.
    classes : pandas.Index
    codes : ndarray of int
        Each node's position among the classes, or -1.
    colors : ndarray of shape (n_classes + 1, 4)
        The colour of each class, and last, for the code -1, that of the nodes without one.
    """

    def __init__(
        self,
        hypergraph: Hypergraph,
        labels: Labelling | NodeClasses | None,
        scores: NodeValues | None,
        given: Selection | None,
        names: Names | None,
    ) -> None:
        nodes = hypergraph.nodes
        if isinstance(labels, Labelling):
            frame = labels.to_frame()
            labels = frame["label"]
            if given is None:
                given = frame["source"] == "given"
        self.is_given = _as_mask([] if given is None else given, nodes)
        if names is None:
            names = len(nodes) <= _NAME_ALL_UP_TO
        self.names = _texts_by_position(unwrap(names), nodes)

        self.scores: np.ndarray | None = None
        self.scores_name = getattr(scores, "name", None)
        self.codes = np.full(len(nodes), -1)
        self.classes = pd.Index([])
        if scores is not None:
            column = aligned_column(_without_other_nodes(scores, nodes), "scores", nodes, "node")
            self.scores = column.astype(float).to_numpy()
        elif labels is not None:
            self.codes, self.classes = _sorted_classes(hypergraph, labels)
        no_class_color = _UNLABELLED_COLOR if len(self.classes) else NEUTRAL_COLOR
        self.colors = np.vstack([palette(len(self.classes)), no_class_color])

    def draw(self, ax: Axes, points: np.ndarray, area: float) -> None:
        """Draw the nodes at these points, with markers of this many square points."""
        dots = ax.scatter(
            points[:, 0],
            points[:, 1],
            s=np.where(self.is_given, _GIVEN_AREA_RATIO * area, area),
            edgecolors=np.where(self.is_given, "black", "white").tolist(),
            linewidths=np.where(self.is_given, _RING_WIDTH, _RIM_WIDTH).tolist(),
            zorder=3,
            **self._color_arguments(),
        )
        offset = area**0.5 / 2 + 1  # A name starts just outside its marker.
        for position, name in self.names.items():
            ax.annotate(
                literal(name),
                points[position],
                (offset, offset),
                textcoords="offset points",
                size=8,
                zorder=4,
            )
        if self.scores is not None:
            title = "" if self.scores_name is None else literal(self.scores_name)
            ax.figure.colorbar(dots, ax=ax, label=title, location="bottom", shrink=0.5, pad=0.02)
        _draw_legend(ax, self._legend_entries())

    def _color_arguments(self) -> dict[str, Any]:
        """Those of ``Axes.scatter``."""
        if self.scores is None:
            return {"c": self.colors[self.codes]}
        from matplotlib import colormaps

        colormap = colormaps["viridis"].with_extremes(bad=_UNLABELLED_COLOR)
        return {"c": self.scores, "cmap": colormap, "plotnonfinite": True}

    def _legend_entries(self) -> list[_LegendEntry]:
        entries = [
            _LegendEntry(literal(name), self.colors[code], "white")
            for code, name in enumerate(self.classes[:_MAX_LEGEND_CLASSES])
        ]
        n_unlisted = len(self.classes) - _MAX_LEGEND_CLASSES
        if n_unlisted > 0:
            entries.append(_LegendEntry(f"… {n_unlisted:,} more", "none", "none"))
        if len(self.classes) and (self.codes < 0).any():
            entries.append(_LegendEntry("no label", _UNLABELLED_COLOR, "white"))
        if self.is_given.any():
            entries.append(_LegendEntry("given", "white", "black"))
        return entries


def _draw_legend(ax: Axes, entries: list[_LegendEntry]) -> None:
    from matplotlib.lines import Line2D

    if not entries:
        return
    handles = [
        Line2D(
            [],
            [],
            linestyle="",
            marker="o",
            markersize=9,
            markerfacecolor=entry.face,
            markeredgecolor=entry.rim,
            markeredgewidth=_RING_WIDTH,
        )
        for entry in entries
    ]
    texts = [entry.text for entry in entries]
    ax.legend(handles, texts, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _sorted_classes(hypergraph: Hypergraph, labels: NodeClasses) -> tuple[np.ndarray, pd.Index]:
    """`class_codes` with the classes sorted, so that colours hold from one picture to the next."""
    labels = _without_other_nodes(labels, hypergraph.nodes)
    codes, classes = class_codes(hypergraph, labels, partial=True)
    if classes.dtype != object:  # Integers come sorted.
        return codes, classes
    order = classes.astype(str).argsort()
    new_codes = np.append(np.argsort(order), -1)  # The last one maps -1 to itself.
    return new_codes[codes], classes[order]


def _texts_by_position(names: Names, nodes: pd.Index) -> dict[int, object]:
    if isinstance(names, bool | np.bool_):
        return dict(enumerate(nodes)) if names else {}
    if isinstance(names, Mapping | pd.Series):
        by_id = _series_of_these_nodes(names, nodes).dropna()
        if pd.api.types.infer_dtype(by_id) != "boolean":
            return dict(zip(ids.locate(nodes, by_id.index).tolist(), by_id, strict=True))
        names = by_id.astype(bool)
    positions = np.flatnonzero(_as_mask(names, nodes)).tolist()
    return {position: nodes[position] for position in positions}


def _as_mask(selection: Selection, nodes: pd.Index) -> np.ndarray:
    """The nodes among some ids or under a mask, or those that have a label in a mapping."""
    if isinstance(selection, Mapping | pd.Series):
        by_id = _series_of_these_nodes(selection, nodes)
        selection = by_id.index[by_id if by_id.dtype == bool else by_id.notna()]
    mask, _ = ids.select(nodes, selection, "node")
    return mask


def _without_other_nodes(values: T, nodes: pd.Index) -> T | pd.Series:
    """`_series_of_these_nodes` for values by id. Values in node order stay as they are."""
    if isinstance(values, Mapping | pd.Series):
        return _series_of_these_nodes(values, nodes)
    return values


def _series_of_these_nodes(by_id: Mapping[IdKey, object] | pd.Series, nodes: pd.Index) -> pd.Series:
    """Values by id without those of other nodes, so that a part can show a whole's results.

    If no id is among the nodes, all values stay, and so later raise an error that names one.
    """
    series: pd.Series = by_id
    if isinstance(by_id, Mapping):
        series = pd.Series(list(map(unwrap, by_id.values())), ids.as_index(by_id, "node"), object)
    is_node = ids.find(nodes, series.index) >= 0
    return series[is_node] if is_node.any() else series
