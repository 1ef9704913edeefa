"""Charts of sizes, degrees and accuracy."""

from __future__ import annotations

from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from hypergraph_ssl.plot.canvas import axes, literal
from hypergraph_ssl.plot.subject import Drawable, undirected

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKERS = "osD^vPX"
_LARGEST_BAR = 50  # Beyond this value, bars would be too thin, so dots are drawn.

# An axis is logarithmic if its largest value is so many times its smallest.
_LOG_RATIO_OF_VALUES = 20
_LOG_RATIO_OF_COUNTS = 100
_LOG_RATIO_OF_RATES = 10


def size_distribution(hypergraph: Drawable, ax: Axes | None = None) -> Axes:
    """Chart the number of hyperedges of each size. An axis with a wide range is logarithmic.

    Parameters
    ----------
    hypergraph : Hypergraph or DiHypergraph
        Of any size. Its weights do not count, and tails and heads count together.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default in a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes with the chart.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> size_distribution(hs.Hypergraph([[0, 1], [1, 2, 3]])).get_xlabel()
    'Size'
    """
    return _distribution(axes(ax), undirected(hypergraph).sizes(), "Size", "Hyperedges")


def degree_distribution(hypergraph: Drawable, ax: Axes | None = None) -> Axes:
    """Chart the number of nodes of each degree. An axis with a wide range is logarithmic.

    Parameters
    ----------
    hypergraph : Hypergraph or DiHypergraph
        Of any size. Its weights do not count, and tails and heads count together.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default in a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes with the chart.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> degree_distribution(hs.Hypergraph([[0, 1], [1, 2, 3]])).get_xlabel()
    'Degree'
    """
    return _distribution(axes(ax), undirected(hypergraph).degrees(), "Degree", "Nodes")


def accuracy(results: pd.DataFrame, metric: str = "accuracy", ax: Axes | None = None) -> Axes:
    """Chart each method's mean score against the label rate.

    A band around each line spans one standard deviation over the trials.

    Parameters
    ----------
    results : DataFrame
        A table from `evaluate`, with the columns ``method`` and ``rate``.
    metric : str, default="accuracy"
        The column of scores.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default in a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes with the chart.

    Examples
    --------
    >>> results = pd.DataFrame({"method": "auto", "rate": [0.01, 0.1], "accuracy": [0.7, 0.8]})
    >>> accuracy(results).get_ylabel()
    'Accuracy'
    """
    for column in "method", "rate", metric:
        if column not in results:
            raise ValueError(f"The results have no column {column!r}; pass a table from evaluate.")
    rates = np.unique(results["rate"].dropna())
    if len(rates) == 0:
        raise ValueError("The results have no label rates to plot against.")
    ax = axes(ax)  # This comes before the import, to say how to install matplotlib.
    from matplotlib.ticker import PercentFormatter

    for (method, trials), marker in zip(results.groupby("method", sort=False), cycle(_MARKERS)):
        scores = trials.groupby("rate")[metric]
        mean = scores.mean()
        std = scores.std().fillna(0)
        (line,) = ax.plot(mean.index, mean, marker=marker, markersize=5, label=_legend_name(method))
        ax.fill_between(mean.index, mean - std, mean + std, facecolor=line.get_color(), alpha=0.15)
    _mark_rates(ax, rates)
    if results[metric].between(0, 1).all():
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(frameon=False)
    x_label = "Labels per class" if rates[0] >= 1 else "Labelled nodes"
    return _finish(ax, x_label, literal(metric).replace("_", " ").title())


def _legend_name(method: object) -> str:
    """A method's name, disguised if it starts with an underscore, since legends leave those out."""
    name = literal(method)
    return f"\N{ZERO WIDTH SPACE}{name}" if name.startswith("_") else name


def _mark_rates(ax: Axes, rates: np.ndarray) -> None:
    """Put a tick at each of the ascending rates. One below 1 is a share, and any other a count."""
    from matplotlib.ticker import NullLocator

    if rates[0] > 0 and rates[-1] >= _LOG_RATIO_OF_RATES * rates[0]:
        ax.set_xscale("log")
        ax.xaxis.set_minor_locator(NullLocator())
    ax.set_xticks(rates, [f"{rate:g}" if rate >= 1 else f"{100 * rate:.3g}%" for rate in rates])


def _distribution(ax: Axes, values: np.ndarray, x_label: str, y_label: str) -> Axes:
    from matplotlib.ticker import MaxNLocator, StrMethodFormatter

    distinct, counts = np.unique(values, return_counts=True)
    if distinct.max(initial=0) <= _LARGEST_BAR:
        ax.bar(distinct, counts)
    else:
        ax.plot(distinct, counts, "o", markersize=4, alpha=0.7, markeredgewidth=0)
        if distinct[0] == 0:
            ax.set_xscale("symlog", linthresh=1, linscale=0.3)
        elif distinct[-1] > _LOG_RATIO_OF_VALUES * distinct[0]:
            ax.set_xscale("log")
    if len(counts) and counts.max() > _LOG_RATIO_OF_COUNTS * counts.min():
        ax.set_yscale("log")
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        if axis.get_scale() == "linear":
            axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    return _finish(ax, x_label, y_label)


def _finish(ax: Axes, x_label: str, y_label: str) -> Axes:
    ax.set(xlabel=x_label, ylabel=y_label, axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", color="0.92")
    return ax
