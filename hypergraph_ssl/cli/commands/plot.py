"""The command ``plot``."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import hypergraph_ssl as hs
from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.cli import options
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from hypergraph_ssl.cli.source import Source
    from hypergraph_ssl.plot.subject import Drawable

_IMAGE_FORMATS = ("png", "svg", "pdf")

_NODE_STYLES = {"names", "node_color", "node_palette"}
_EDGE_STYLES = {"edge_names", "edge_color", "edge_width", "edge_palette"}
_PLANE_STYLES = _NODE_STYLES | _EDGE_STYLES | {"node_size", "pairs_as_lines"}
_STYLES_BY_KIND = {
    "hypergraph": _PLANE_STYLES,
    "bipartite": _PLANE_STYLES,
    "incidence": _NODE_STYLES | _EDGE_STYLES,
    "sizes": set(),
    "degrees": set(),
}

# An argument that a picture's error names. The same letters in quotes are the user's own.
_STYLE_ARGUMENT = re.compile(r"(?<!\S)(?:node|edge)_(?:color|size|width|palette)\b|^names\b")


@click.command()
@options.input_file
@options.known_labels
@click.option(
    "-o", "--output", type=options.OUTPUT_PATH, required=True, help="A .png, .svg or .pdf file."
)
@click.option(
    "--kind",
    type=click.Choice(list(_STYLES_BY_KIND)),
    default="hypergraph",
    help="Hulls, squares or an UpSet plot; or a distribution, which suits any size.",
)
@click.option("--names", metavar="COLUMN", help="Write this in place of the nodes' ids.")
@click.option("--node-color", metavar="COLUMN", help="A column, degree, or one colour.")
@click.option("--node-size", metavar="COLUMN", help="A column, degree, or a diameter in points.")
@click.option("--node-palette", metavar="NAME", help="A matplotlib colour map, such as Set2.")
@click.option("--edge-names", is_flag=True, default=None, help="Write the hyperedges' ids.")
@click.option(
    "--edge-color",
    metavar="ATTRIBUTE",
    help="An attribute such as size, weight or column (the linked one), or one colour.",
)
@click.option("--edge-width", metavar="ATTRIBUTE", help="An attribute, or a width in points.")
@click.option("--edge-palette", metavar="NAME", help="A colour map for --edge-color.")
@click.option(
    "--pairs-as-lines/--no-pairs-as-lines",
    default=None,
    help="Draw a hyperedge of two nodes as a line. By default only a dense picture does.",
)
@options.input_details
@options.reporting
def plot(request: Request, run: Run, output: Path, kind: str, **styles: str | bool | None) -> None:
    """Draw a hypergraph, coloured by its known labels or by any column.

    \b
    Example:
      hypergraph-ssl plot labelled.csv --link Authors --label predicted_label --output map.png
      hypergraph-ssl plot papers.csv --link Authors --node-color Year --node-size degree -o map.png
    """
    image_format = output.suffix.removeprefix(".").lower()
    if image_format not in _IMAGE_FORMATS:
        raise click.UsageError("--output must end in .png, .svg or .pdf.")
    chosen = {name: style for name, style in styles.items() if style is not None}
    if unused := sorted(chosen.keys() - _STYLES_BY_KIND[kind]):
        raise click.UsageError(f"--kind {kind} has no use for {_option(unused[0])}.")
    from hypergraph_ssl.cli.plot_styles import style_arguments
    from hypergraph_ssl.io.atomic import atomic_write

    require("matplotlib", "plot").use("Agg")  # this backend needs no screen
    source = run.read(request, output, writes_table=False, uses_directions=True)
    run.progress("Drawing")
    hypergraph = source.as_hypergraph()
    arguments = style_arguments(chosen, hypergraph, source, request)
    try:
        figure = _draw(hypergraph, source, kind, arguments).get_figure(root=True)
    except ValueError as error:
        raise ValueError(_STYLE_ARGUMENT.sub(lambda name: _option(name[0]), str(error))) from None
    assert figure is not None  # only an Axes that was removed has none
    with atomic_write(output) as file:
        figure.savefig(file, format=image_format, bbox_inches="tight", dpi=150)
    run.finish(output)


def _option(argument: str) -> str:
    return "--" + argument.replace("_", "-")


def _draw(hypergraph: Drawable, source: Source, kind: str, styles: dict[str, Any]) -> Axes:
    import pandas as pd

    from hypergraph_ssl.io.directions import undirected

    if kind == "sizes":
        return hs.plot.size_distribution(undirected(hypergraph))
    if kind == "degrees":
        return hs.plot.degree_distribution(undirected(hypergraph))
    if kind == "incidence":
        return hs.plot.incidence(hypergraph, source.labels, **styles)
    # Points in the plane are drawn where they are.
    is_planar = isinstance(source.data, pd.DataFrame) and source.data.shape[1] == 2
    draw = hs.plot.bipartite if kind == "bipartite" else hs.plot.hypergraph
    return draw(hypergraph, source.labels, positions=source.data if is_planar else None, **styles)
