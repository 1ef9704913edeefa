"""The command ``convert``."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

import hypergraph_ssl as hs
from hypergraph_ssl.cli import options
from hypergraph_ssl.cli.errors import in_terms_of_options
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.run import Run

_TABLE_OF_PAPERS = "papers"


@click.command()
@click.argument(
    "paths", metavar="FILE... [TARGET]", type=click.Path(path_type=Path), nargs=-1, required=True
)
@options.input_columns
@click.option(
    "-o", "--output", type=options.OUTPUT_PATH, help="The target. Several inputs need this option."
)
@click.option(
    "--to",
    metavar="NAME",
    help="The target's format, if its suffix does not tell; 'papers' is a table of the papers.",
)
@click.option("--lossy", is_flag=True, help="Leave out whatever the target's format cannot hold.")
@options.input_details
@options.reporting
def convert(request: Request, run: Run, output: Path | None, to: str | None, lossy: bool) -> None:
    """Write a hypergraph in another format, or merge the exports of a literature search.

    Points become the hypergraph of their nearest neighbours.

    \b
    Examples:
      hypergraph-ssl convert papers.csv papers.hif.json --link Authors
      hypergraph-ssl convert a.ris savedrecs.txt --output merged.ris
      hypergraph-ssl convert a.ris savedrecs.txt --output merged.xlsx --to papers
    """
    from hypergraph_ssl.cli.outputs import Outputs

    request, target = _split_off_target(request, output)
    outputs = Outputs(target)
    if outputs.is_ris or to == _TABLE_OF_PAPERS:
        if outputs.is_ris and to not in (None, "ris"):
            raise click.UsageError(f"{target} would be RIS, which --to {to} is not.")
        outputs.check(request)
        source = outputs.fit_table(outputs.prepare(run.read(request), request), run)
        if source.table is None:
            raise ValueError(f"--to {to} is for papers, but {request.name} is no bibliography.")
        if outputs.is_ris:
            outputs.write_ris(source.nodes, None, source, run)
        else:
            run.write(source.table.frame.reset_index(drop=True), target)
        run.finish()
        return

    source = run.read(request, target, writes_table=False, uses_directions=True)
    hypergraph = source.as_hypergraph()
    try:
        hs.write(hypergraph, target, to, lossy=lossy)
    except ValueError as error:
        raise click.ClickException(in_terms_of_options(str(error), format="--to")) from error
    run.finish(target)


def _split_off_target(request: Request, output: Path | None) -> tuple[Request, Path]:
    """Without --output the second file is the target, unless it looks like another input."""
    from hypergraph_ssl.cli.papers_input import papers_if_any

    inputs = request.paths if output else request.paths[:1]
    if output is None and len(request.paths) != 2:
        raise click.UsageError("Name one file to write. After several inputs, use --output.")
    for path in inputs:
        options.INPUT_PATH.convert(path, None, None)
    target = output or request.paths[1]
    if output is None and target.is_file():
        with suppress(ValueError):
            if papers_if_any(replace(request, paths=[target])) is not None:
                raise click.UsageError(
                    f"{target} is a bibliography. To merge it with {request.path}, or to replace "
                    "it, name the target with --output."
                )
    return replace(request, paths=inputs), target
