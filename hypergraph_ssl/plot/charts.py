"""Charts of sizes, degrees and accuracy."""

from __future__ import annotations

from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph
from hypergraph_ssl.plot.canvas import axes, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def size_distribution(hypergraph: Hypergraph, ax: Axes | None = None) -> Axes:
    """The number of hyperedges of each size. An axis that spans a wide range is logarithmic.

    Examples
    --------
    >>> size_distribution(Hypergraph([[0, 1], [1, 2, 3]])).get_xlabel()
    'Size'
    """
    check_hypergraph(hypergraph)
    return _distribution(hypergraph.sizes(), "Size", "Hyperedges", axes(ax))


def degree_distribution(hypergraph: Hypergraph, ax: Axes | None = None) -> Axes:
    """The number of nodes in each number of hyperedges, drawn as by `size_distribution`.

    Examples
    --------
    >>> degree_distribution(Hypergraph([[0, 1], [1, 2, 3]])).get_xlabel()
    'Degree'
    """
    check_hypergraph(hypergraph)
    return _distribution(hypergraph.degrees(), "Degree", "Nodes", axes(ax))


def accuracy(results: pd.DataFrame, metric: str = "accuracy", ax: Axes | None = None) -> Axes:
    """Each method's mean score against the label rate, with one standard deviation over trials.

    ``results`` is a table from `evaluate`, and ``metric`` one of its columns.

    Examples
    --------
    >>> results = pd.DataFrame({"method": "auto", "rate": [0.01, 0.1], "accuracy": [0.7, 0.8]})
    >>> accuracy(results).get_ylabel()
    'Accuracy'
    """
    if missing := [name for name in ("method", "rate", metric) if name not in results]:
        raise ValueError(f"The results have no column {missing[0]!r}; pass a table from evaluate.")
    if (rates := np.unique(results["rate"].dropna())).size == 0:
        raise ValueError("The results have no label rates to plot against.")
    ax = axes(ax)
    from matplotlib.ticker import NullLocator, PercentFormatter

    for (method, rows), marker in zip(results.groupby("method", sort=False), cycle("osD^vPX")):
        scores = rows.groupby("rate")[metric]
        mean, spread = scores.mean(), scores.std().fillna(0)
        # A leading underscore would hide the label from the legend.
        name = literal(method).replace("_", "\N{ZERO WIDTH SPACE}_", str(method).startswith("_"))
        (line,) = ax.plot(mean.index, mean, marker=marker, markersize=5, label=name)
        ax.fill_between(mean.index, mean - spread, mean + spread, fc=line.get_color(), alpha=0.15)
    if rates[-1] >= 10 * rates[0] > 0:
        ax.set_xscale("log")
        ax.xaxis.set_minor_locator(NullLocator())
    counts = rates[0] >= 1
    ax.set_xticks(rates, [f"{rate:g}" if rate >= 1 else f"{100 * rate:.3g}%" for rate in rates])
    if results[metric].between(0, 1).all():
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(frameon=False)
    title = literal(metric).replace("_", " ").title()
    return _finish(ax, "Labels per class" if counts else "Labelled nodes", title)


def _distribution(values: np.ndarray, quantity: str, things: str, ax: Axes) -> Axes:
    from matplotlib.ticker import MaxNLocator, StrMethodFormatter

    found, counts = np.unique(values, return_counts=True)
    if found.max(initial=0) > 50:
        ax.plot(found, counts, "o", markersize=4, alpha=0.7, markeredgewidth=0)
        if found[-1] > 20 * found[0]:
            ax.set_xscale("log") if found[0] else ax.set_xscale("symlog", linthresh=1, linscale=0.3)
    else:
        ax.bar(found, counts)
    if len(counts) and counts.max() > 100 * counts.min():
        ax.set_yscale("log")
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        if axis.get_scale() == "linear":
            axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    return _finish(ax, quantity, things)


def _finish(ax: Axes, x: str, y: str) -> Axes:
    ax.set(xlabel=x, ylabel=y, axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", color="0.92")
    return ax
