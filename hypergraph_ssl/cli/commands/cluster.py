"""The command ``cluster``."""

from pathlib import Path
from typing import Literal

import click

import hypergraph_ssl as hs
from hypergraph_ssl.cli import options
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.run import Run


@click.command()
@options.input_file
@options.text
@click.option(
    "-k",
    "--n-clusters",
    type=click.IntRange(1),
    metavar="K",
    help="Make exactly so many clusters. If unsaid, find communities, however many those are.",
)
@click.option(
    "--resolution",
    type=click.FloatRange(0, min_open=True),
    metavar="R",
    help="Above 1 gives smaller communities, and below 1 larger ones.",
)
@click.option(
    "--method",
    type=click.Choice(["diffusion", "spectral"]),
    help="How to make the K clusters; diffusion if unsaid.",
)
@click.option(
    "--normalized",
    is_flag=True,
    help="The spectral method, balancing the clusters' degrees and not their sizes.",
)
@options.node_output
@options.report
@options.input_details
@options.seed
@options.reporting
def cluster(
    request: Request,
    run: Run,
    output: Path | None,
    report: Path | None,
    n_clusters: int | None,
    resolution: float | None,
    method: Literal["diffusion", "spectral"] | None,
    normalized: bool,
    seed: int,
) -> None:
    """Group the papers, rows or nodes without labels, and describe each group.

    \b
    Examples:
      hypergraph-ssl cluster a.ris savedrecs.txt --output groups.csv --report groups.html
      hypergraph-ssl cluster films.csv --link Cast --text Plot -k 6 --output groups.csv
    """
    finds_communities = not (n_clusters or method or normalized)
    if resolution and not finds_communities:
        raise click.UsageError("--resolution is for communities: leave out -k and the method.")
    if normalized and method == "diffusion":
        raise click.UsageError("--normalized is for --method spectral.")
    from hypergraph_ssl.cli.findings import describe_fixed_weights
    from hypergraph_ssl.cli.groups import tell_groups
    from hypergraph_ssl.cli.outputs import Outputs
    from hypergraph_ssl.learning.task import Data

    outputs = Outputs(output, report)
    outputs.check(request)
    source = outputs.fit_table(outputs.prepare(run.read(request), request), run)
    describe_fixed_weights(source, run.summary)
    run.progress("Clustering")
    features = source.parsed_features()
    if finds_communities:
        groups = hs.communities(source.data, resolution or 1, features=features, random_state=seed)
    else:
        groups = hs.cluster(
            source.data,
            n_clusters or 2,
            features=features,
            method=method or "auto",
            normalized=normalized or None,
            random_state=seed,
        )
    # Points that were made from columns are described by those.
    data = Data(source.data, source.point_columns if features is None else features)
    tell_groups(data, groups, "communities" if finds_communities else "clusters", run.summary)
    keywords = groups[groups >= 0].map("cluster {}".format)
    outputs.write_result(groups.to_frame("cluster"), keywords, source, run)
    outputs.write_report(groups.rename("cluster"), source, request, run, seed, data.features)
    run.finish()
