"""The command ``plot``."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

import hypergraph_ssl as hs
from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.cli import options
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from hypergraph_ssl.cli.source import Source

_IMAGE_FORMATS = ("png", "svg", "pdf")


@click.command()
@options.input_file
@options.known_labels
@click.option(
    "-o", "--output", type=options.OUTPUT_PATH, required=True, help="A .png, .svg or .pdf file."
)
@click.option(
    "--kind",
    type=click.Choice(["hypergraph", "bipartite", "sizes", "degrees"]),
    default="hypergraph",
    help="The hypergraph itself, or a distribution, which suits any size.",
)
@options.input_details
@options.reporting
def plot(request: Request, run: Run, output: Path, kind: str) -> None:
    """Draw a hypergraph, coloured by its known labels.

    \b
    Example:
      hypergraph-ssl plot labelled.csv --link Authors --label predicted_label --output map.png
    """
    image_format = output.suffix.removeprefix(".").lower()
    if image_format not in _IMAGE_FORMATS:
        raise click.UsageError("--output must end in .png, .svg or .pdf.")
    from hypergraph_ssl.io.atomic import atomic_write

    require("matplotlib", "plot").use("Agg")  # this backend needs no screen
    source = run.read(request, output, writes_table=False, uses_directions=True)
    run.progress("Drawing")
    figure = _draw(source, kind).get_figure(root=True)
    assert figure is not None  # only an Axes that was removed has none
    with atomic_write(output) as file:
        figure.savefig(file, format=image_format, bbox_inches="tight", dpi=150)
    run.finish(output)


def _draw(source: Source, kind: str) -> Axes:
    from hypergraph_ssl.io.directions import undirected

    hypergraph = source.as_hypergraph()
    if kind == "sizes":
        return hs.plot.size_distribution(undirected(hypergraph))
    if kind == "degrees":
        return hs.plot.degree_distribution(undirected(hypergraph))
    # Points in the plane are drawn where they are.
    is_planar = not isinstance(source.data, hs.Hypergraph) and source.data.shape[1] == 2
    draw: Callable[..., Axes] = hs.plot.bipartite if kind == "bipartite" else hs.plot.hypergraph
    return draw(hypergraph, source.labels, positions=source.data if is_planar else None)
