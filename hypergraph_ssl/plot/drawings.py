"""Pictures of a hypergraph in the plane."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hypergraph_ssl._utils.types import NodeValues
from hypergraph_ssl.core.types import Selection
from hypergraph_ssl.learning.labelling import Labelling
from hypergraph_ssl.plot.colors import Palette
from hypergraph_ssl.plot.marks import EdgeMarks, NodeMarks
from hypergraph_ssl.plot.sketch import Sketch
from hypergraph_ssl.plot.styles import Names, Style
from hypergraph_ssl.plot.subject import Drawable, Subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def hypergraph(
    hypergraph: Drawable,
    labels: Labelling | Style | None = None,
    *,
    scores: Style | None = None,
    given: Selection | None = None,
    positions: NodeValues | None = None,
    names: Names | None = None,
    node_color: Style | None = None,
    node_size: Style | None = None,
    node_palette: Palette | None = None,
    edge_names: Names = False,
    edge_color: Style | None = None,
    edge_width: Style | None = None,
    edge_palette: Palette | None = None,
    pairs_as_lines: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the nodes, with a hull around each hyperedge, and arrows if it is directed.

    A *style* is a constant, an attribute's name, a mapping or Series by id, or a value for each in
    order. The columns of ``node_table`` and ``edge_table``, such as "degree", "size" and "weight",
    count as attributes. Values by id may hold other ids too, so a part can show a whole's results.

    Parameters
    ----------
    hypergraph : Hypergraph or DiHypergraph
        Of at most 2,000 nodes and 20,000 hyperedges.
    labels : Labelling or style, optional
        Classes to colour the nodes by, even if they are numbers.
    scores : style, optional
        Numbers to colour the nodes by instead.
    given : iterable of ids, mask, or labels by id, optional
        The nodes to mark with a black ring; by default a `Labelling`'s given nodes.
    positions : DataFrame or mapping by id, or array-like of shape (n_nodes, 2), optional
        Two coordinates for each node; by default those of `layout`.
    names : bool, iterable of ids, attribute's name, or mapping or Series by id, optional
        Whether to write the ids, or which, or the texts to write instead. By default the ids
        are written for up to 50 nodes.
    node_color : style, optional
        Colours, numbers for a colour bar, or categories for a legend, in place of the colours of
        ``labels``. A string that is both an attribute and a colour means the attribute.
    node_size : style, optional
        One diameter in points, or numbers to which the areas are proportional.
    node_palette : str, Colormap, ScalarMappable, list of colours or mapping, optional
        A colour map or its name, colours in order, or colours by category. A ScalarMappable also
        sets the range and scale of the colour bar.
    edge_names : bool, iterable of ids, attribute's name, or mapping or Series by id, default=False
        As ``names``, for the hyperedges.
    edge_color : style, optional
        As ``node_color``. By default a hyperedge within one class has its colour.
    edge_width : style, optional
        One width in points, or numbers to which the widths are proportional. By default heavier
        hyperedges have thicker rims.
    edge_palette : str, Colormap, ScalarMappable, list of colours or mapping, optional
        As ``node_palette``, for ``edge_color``.
    pairs_as_lines : bool, optional
        Whether a hyperedge of two nodes is a plain line, or an arrow if it leads from one to
        the other. By default it is if the mean degree is above 20.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default in a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes with the picture.

    See Also
    --------
    bipartite : An exact picture. A hull is convex, so it may cover a node that is no member.
    incidence : An exact picture in which nothing overlaps.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([["ann", "bo", "cy"], ["cy", "di"]])
    >>> ax = hs.plot.hypergraph(H, {"ann": "biology", "di": "physics"})
    >>> ax = hs.plot.hypergraph(H, node_size="degree", edge_color={0: "gold"}, edge_names=True)
    """
    subject = Subject(hypergraph)
    nodes = NodeMarks(subject, labels, scores, given, names, node_color, node_size, node_palette)
    edges = EdgeMarks(subject, nodes, edge_names, edge_color, edge_width, edge_palette)
    sketch = Sketch(subject, nodes, edges, positions, ax)
    is_line = sketch.lines(pairs_as_lines)
    sketch.draw_hulls(~is_line)
    if subject.is_directed:
        sketch.draw_stars(~is_line)
    sketch.draw_pairs(is_line)
    return sketch.finish()


def bipartite(
    hypergraph: Drawable,
    labels: Labelling | Style | None = None,
    *,
    scores: Style | None = None,
    given: Selection | None = None,
    positions: NodeValues | None = None,
    names: Names | None = None,
    node_color: Style | None = None,
    node_size: Style | None = None,
    node_palette: Palette | None = None,
    edge_names: Names = False,
    edge_color: Style | None = None,
    edge_width: Style | None = None,
    edge_palette: Palette | None = None,
    pairs_as_lines: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each hyperedge as a square with a line to each member. Empty ones are left out.

    If the hyperedge is directed, arrows lead from its tail to the square, and on to its head.

    Parameters
    ----------
    hypergraph : Hypergraph or DiHypergraph
        Of at most 2,000 nodes and 20,000 hyperedges.
    labels : Labelling or style, optional
        Classes to colour the nodes by.
    scores, given, positions, names : object, optional
        As in `plot.hypergraph`.
    node_color, node_size, node_palette : object, optional
        As in `plot.hypergraph`.
    edge_names, edge_color, edge_width, edge_palette : object, optional
        As in `plot.hypergraph`.
    pairs_as_lines : bool, optional
        Whether a hyperedge of two nodes is a plain line or arrow, without a square. By default
        it is if the mean degree is above 20.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default in a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes with the picture.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> ax = hs.plot.bipartite(hs.Hypergraph([["ann", "bo", "cy"], ["cy", "di"]]))
    """
    subject = Subject(hypergraph)
    nodes = NodeMarks(subject, labels, scores, given, names, node_color, node_size, node_palette)
    edges = EdgeMarks(subject, nodes, edge_names, edge_color, edge_width, edge_palette)
    sketch = Sketch(subject, nodes, edges, positions, ax)
    is_line = sketch.lines(pairs_as_lines)
    sketch.draw_stars(~is_line)
    sketch.draw_pairs(is_line)
    return sketch.finish()
