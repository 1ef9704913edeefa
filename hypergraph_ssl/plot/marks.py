"""The nodes of a picture: their colours, marks, names and legend."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl.analysis.partitions import class_codes
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.attributes import as_table
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.learning.labelling import Labelling
from hypergraph_ssl.plot.canvas import literal, palette

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NEUTRAL = (0.45, 0.5, 0.58, 1.0)
_NO_LABEL = (0.76, 0.76, 0.76, 1.0)
_NAMED = 50  # nodes, up to which all are named
_LISTED = 18  # classes in the legend


class Marks:
    """How each node is to look, from the arguments of `plot.hypergraph`."""

    def __init__(
        self, hypergraph: Hypergraph, labels: Any, scores: Any, given: Any, names: Any
    ) -> None:
        nodes = hypergraph.nodes
        if isinstance(labels, Labelling):
            frame = labels.to_frame()
            given = frame["source"] == "given" if given is None else given
            labels = frame["label"]
        self.given = _mask([] if given is None else given, nodes)
        self.names = _names(len(nodes) <= _NAMED if names is None else unwrap(names), nodes)

        self.codes, self.classes = np.full(len(nodes), -1), pd.Index([])
        self.scores, self.title = None, getattr(scores, "name", None)
        if scores is not None:
            table: Any = as_table({"scores": _own(scores, nodes)}, nodes, "node")
            self.scores = table["scores"].astype(float).to_numpy()
        elif labels is not None:
            codes, classes = class_codes(hypergraph, _own(labels, nodes), partial=True)
            # Colours follow the classes' names, so that they hold from one picture to the next.
            order = (
                np.arange(len(classes))
                if classes.dtype != object
                else classes.astype(str).argsort()
            )
            self.codes, self.classes = np.append(np.argsort(order), -1)[codes], classes[order]
        self.colors = np.vstack(
            [palette(len(self.classes)), _NO_LABEL if len(self.classes) else NEUTRAL]
        )

    def draw(self, ax: Axes, points: np.ndarray, area: float) -> None:
        """Draw the nodes at these points, with markers of this many square points."""
        style: dict[str, Any] = {"c": self.colors[self.codes]}
        if self.scores is not None:
            from matplotlib import colormaps

            colors = colormaps["viridis"].with_extremes(bad=_NO_LABEL)
            style = {"c": self.scores, "cmap": colors, "plotnonfinite": True}
        dots = ax.scatter(
            points[:, 0],
            points[:, 1],
            s=np.where(self.given, 2.2 * area, area),
            edgecolors=np.where(self.given, "black", "white").tolist(),
            linewidths=np.where(self.given, 1.6, 0.5).tolist(),
            zorder=3,
            **style,
        )
        offset = area**0.5 / 2 + 1
        for row, name in self.names.items():
            ax.annotate(
                literal(name),
                points[row],
                (offset, offset),
                textcoords="offset points",
                size=8,
                zorder=4,
            )
        if self.scores is not None:
            title = "" if self.title is None else literal(self.title)
            ax.figure.colorbar(dots, ax=ax, label=title, location="bottom", shrink=0.5, pad=0.02)
        self._legend(ax)

    def _legend(self, ax: Axes) -> None:
        from matplotlib.lines import Line2D

        entries: list[tuple[str, Any, str]] = [
            (literal(name), color, "white")
            for name, color in zip(self.classes[:_LISTED], self.colors, strict=False)
        ]
        if len(self.classes) > _LISTED:
            entries.append((f"… {len(self.classes) - _LISTED:,} more", "none", "none"))
        if len(self.classes) and (self.codes < 0).any():
            entries.append(("no label", _NO_LABEL, "white"))
        if self.given.any():
            entries.append(("given", "white", "black"))
        if entries:
            handles = [
                Line2D([], [], linestyle="", marker="o", ms=9, mfc=face, mec=rim, mew=1.6)
                for _, face, rim in entries
            ]
            texts = [text for text, _, _ in entries]
            ax.legend(handles, texts, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _names(names: Any, nodes: pd.Index) -> dict[int, object]:
    """The text to write beside each named node, by the node's position."""
    if isinstance(names, bool | np.bool_):
        names = np.full(len(nodes), names)
    if isinstance(names, Mapping | pd.Series):
        names = _own(names, nodes).dropna()
        if pd.api.types.infer_dtype(names) != "boolean":
            return dict(zip(ids.locate(nodes, names.index).tolist(), names, strict=True))
        names = names.astype(bool)
    return {row: nodes[row] for row in np.flatnonzero(_mask(names, nodes)).tolist()}


def _mask(chosen: Any, nodes: pd.Index) -> np.ndarray:
    """The nodes among some ids, among those that have labels, or under a mask."""
    if isinstance(chosen, Mapping | pd.Series):
        chosen = _own(chosen, nodes)
        chosen = chosen.index[chosen if chosen.dtype == bool else chosen.notna()]
    return ids.select(nodes, chosen, "node")[0]


def _own(values: Any, nodes: pd.Index) -> Any:
    """Values by id without those of other nodes, so that a part can show a whole's results."""
    if isinstance(values, Mapping):
        values = pd.Series(list(map(unwrap, values.values())), ids.as_index(values, "node"), object)
    if isinstance(values, pd.Series):
        inside = ids.find(nodes, values.index) >= 0
        return values[inside] if inside.any() else values  # no match at all is an error later
    return values
