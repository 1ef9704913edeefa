"""The command ``convert``."""

from pathlib import Path

import click

import hypergraph_ssl as hs
from hypergraph_ssl.cli import options
from hypergraph_ssl.cli.errors import in_terms_of_options
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.run import Run


@click.command()
@options.input_file
@click.argument("target", required=False, type=options.OUTPUT_PATH)
@click.option("-o", "--output", type=options.OUTPUT_PATH, help="The same as TARGET.")
@click.option("--to", metavar="NAME", help="The target's format, if its suffix does not tell.")
@click.option("--lossy", is_flag=True, help="Leave out whatever the target's format cannot hold.")
@options.input_details
@options.reporting
def convert(
    request: Request,
    run: Run,
    target: Path | None,
    output: Path | None,
    to: str | None,
    lossy: bool,
) -> None:
    """Write a hypergraph in another format.

    Points become the hypergraph of their nearest neighbours.

    \b
    Example:
      hypergraph-ssl convert papers.csv papers.hif.json --link Authors
    """
    path = target or output
    if path is None or (target and output):
        raise click.UsageError("Name one file to write.")
    source = run.read(request, path, writes_table=False, uses_directions=True)
    hypergraph = source.as_hypergraph()
    try:
        hs.write(hypergraph, path, to, lossy=lossy)
    except ValueError as error:
        raise click.ClickException(in_terms_of_options(str(error), format="--to")) from error
    run.finish(path)
