"""The command ``cluster``."""

from pathlib import Path

import click

import hypergraph_ssl as hs
from hypergraph_ssl.cli import options
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.run import Run


@click.command()
@options.input_file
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
@options.table_output
@options.input_details
@options.seed
@options.reporting
def cluster(
    request: Request, run: Run, output: Path | None, n_clusters: int, normalized: bool, seed: int
) -> None:
    """Group the rows or nodes, without labels.

    \b
    Example:
      hypergraph-ssl cluster papers.csv --link Authors -k 6 --normalized --output groups.csv
    """
    if request.link and request.feature:
        raise click.UsageError("Cluster by either --link or --feature, not both.")
    source = run.read(request, output)
    run.progress("Clustering")
    clusters = hs.cluster(source.data, n_clusters, normalized=normalized, random_state=seed)

    sizes = clusters[clusters >= 0].value_counts().tolist()
    n_set_aside = int((clusters < 0).sum())
    listed_sizes = ", ".join(f"{size:,}" for size in sizes)
    run.summary.say(f"Cluster sizes: {listed_sizes}.", sizes=sizes, aside=n_set_aside)
    if n_set_aside:
        run.summary.say(f"In small components, so set aside as -1: {n_set_aside:,}.")
    run.deliver(run.attach(clusters.to_frame("cluster"), source), output)
