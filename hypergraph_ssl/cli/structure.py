"""The commands that need no labels."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import hypergraph_ssl as hs
from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.cli import options
from hypergraph_ssl.cli.run import Run

if TYPE_CHECKING:
    from hypergraph_ssl.cli.inputs import Source


@click.command()
@options.data
@click.option(
    "-k",
    "--n-clusters",
    type=click.IntRange(1),
    metavar="K",
    default=2,
    help="How many; 2 if unsaid.",
)
@click.option(
    "--normalized",
    is_flag=True,
    help="Balance the clusters' degrees, not their sizes. This suits uneven degrees.",
)
@options.together(options.table_output, options.reading, options.seed, options.reporting)
def cluster(
    n_clusters: int,
    normalized: bool,
    output: Path | None,
    seed: int,
    as_json: bool,
    quiet: bool,
    **reading: Any,
) -> None:
    """Group the rows or nodes, without labels.

    \b
    Example:
      hypergraph-ssl cluster papers.csv --link Authors -k 6 --normalized --output groups.csv
    """
    if reading["link"] and reading["feature"]:
        raise click.UsageError("Cluster by either --link or --feature, not both.")
    run = Run(as_json, quiet, output)
    source = run.read(reading)
    run.progress("Clustering")
    groups = hs.cluster(source.data, n_clusters, normalized=normalized, random_state=seed)
    sizes, aside = groups[groups >= 0].value_counts().tolist(), int((groups < 0).sum())
    run.tell(f"Cluster sizes: {', '.join(f'{size:,}' for size in sizes)}.", sizes=sizes)
    run.tell(f"In small components, so set aside as -1: {aside:,}." if aside else None, aside=aside)
    run.finish(source.beside(groups.to_frame("cluster")))


@click.command()
@options.together(options.data, options.labels, options.reading, options.reporting)
def info(as_json: bool, quiet: bool, **reading: Any) -> None:
    """Describe a file: its sizes, degrees and components.

    For a table without --link, it shows how each column would link the rows.

    \b
    Example:
      hypergraph-ssl info papers.csv --link Authors --label Topic
    """
    from hypergraph_ssl.cli.inputs import ALL, UnlinkedTableError

    run = Run(as_json, quiet)
    try:
        source = run.read(reading)
    except UnlinkedTableError:
        run.quiet = True
        run.read({**reading, "link": [ALL]})
        return run.finish()
    if isinstance(source.data, hs.Hypergraph):
        facts = hs.analysis.summary(source.data)
        if source.labels is not None:
            facts["homophily"] = hs.analysis.homophily(source.data, source.labels)
        facts = facts.where(facts.notna(), None)
        lines = (f"  {name}: {_figure(value)}" for name, value in facts.items())
        run.tell("\n".join(lines), summary=facts.to_dict())
    run.finish()


def _figure(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.3f}".rstrip("0").rstrip(".") if value >= 0.1 else f"{value:.3g}"
    return f"{value:,}" if type(value) is int else "none" if value is None else str(value)


@click.command()
@options.data
@click.argument("target", required=False, type=options.OUTPUT)
@click.option("-o", "--output", type=options.OUTPUT, help="The same as TARGET.")
@click.option("--to", metavar="NAME", help="The target's format, if its suffix does not tell.")
@click.option("--lossy", is_flag=True, help="Leave out whatever the target's format cannot hold.")
@options.together(options.reading, options.reporting)
def convert(
    target: Path | None,
    output: Path | None,
    to: str | None,
    lossy: bool,
    as_json: bool,
    quiet: bool,
    **reading: Any,
) -> None:
    """Write a hypergraph in another format.

    Points become the hypergraph of their nearest neighbours.

    \b
    Example:
      hypergraph-ssl convert papers.csv papers.hif.json --link Authors
    """
    if (path := target or output) is None or (target and output):
        raise click.UsageError("Name one file to write.")
    run = Run(as_json, quiet, path)
    hs.write(_hypergraph(run.read(reading, writes_table=False)), path, to, lossy=lossy)
    run.finish()


@click.command()
@options.together(options.data, options.labels)
@click.option(
    "-o", "--output", type=options.OUTPUT, required=True, help="A .png, .svg or .pdf file."
)
@click.option(
    "--kind",
    type=click.Choice(["hypergraph", "bipartite", "sizes", "degrees"]),
    default="hypergraph",
    help="The hypergraph itself, or a distribution, which suits any size.",
)
@options.together(options.reading, options.reporting)
def plot(output: Path, kind: str, as_json: bool, quiet: bool, **reading: Any) -> None:
    """Draw a hypergraph, coloured by its known labels.

    \b
    Example:
      hypergraph-ssl plot labelled.csv --link Authors --label predicted_label --output map.png
    """
    if (format := output.suffix[1:].lower()) not in ("png", "svg", "pdf"):
        raise click.UsageError("--output must end in .png, .svg or .pdf.")
    from hypergraph_ssl.io.atomic import atomic_write

    require("matplotlib", "plot").use("Agg")
    run = Run(as_json, quiet, output)
    source = run.read(reading, writes_table=False)
    run.progress("Drawing")
    hypergraph = _hypergraph(source)
    axes: Any
    if kind == "sizes":
        axes = hs.plot.size_distribution(hypergraph)
    elif kind == "degrees":
        axes = hs.plot.degree_distribution(hypergraph)
    else:
        planar = source.data is not hypergraph and source.data.shape[1] == 2
        axes = getattr(hs.plot, kind)(
            hypergraph, source.labels, positions=source.data if planar else None
        )
    with atomic_write(output) as file:
        axes.figure.savefig(file, format=format, bbox_inches="tight", dpi=150)
    run.finish()


def _hypergraph(source: Source) -> hs.Hypergraph:
    if isinstance(source.data, hs.Hypergraph):
        return source.data
    return hs.knn_hypergraph(source.data, max(min(10, len(source.data) - 1), 1))


COMMANDS = [cluster, info, convert, plot]
