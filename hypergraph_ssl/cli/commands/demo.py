"""The command ``demo``."""

from pathlib import Path

import click

import hypergraph_ssl as hs
from hypergraph_ssl.cli import options
from hypergraph_ssl.cli.commands.label import predict
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.run import Run

_REQUEST = Request([Path("papers")], link=["Authors"], text=["Title", "Abstract"], label="Topic")


@click.command()
@click.option(
    "--save", type=options.OUTPUT_PATH, help="Also write the generated table to a new file."
)
@click.option(
    "--papers", type=click.IntRange(100, 10**6), metavar="N", default=2_000, help="How many."
)
@options.seed
@options.reporting
def demo(run: Run, save: Path | None, papers: int, seed: int) -> None:
    """Label a generated bibliography, offline, and check the result.

    \b
    Example:
      hypergraph-ssl demo --save papers.csv
    """
    from hypergraph_ssl.cli.description import describe
    from hypergraph_ssl.cli.known_labels import with_known_labels
    from hypergraph_ssl.cli.table_input import source_from_table

    if save and save.exists():
        raise ValueError(f"{save} exists already. Choose another name.")
    table = hs.datasets.bibliography(papers, random_state=seed)
    truth = table.pop("True topic")
    if save:
        hs.write_table(table, save)

    source = with_known_labels(source_from_table(table, _REQUEST), _REQUEST)
    describe(source, "Generated a bibliography", run.summary)
    _, predictions = predict(source, run, "auto", seed)
    is_right = predictions["label"].astype(object) == truth
    accuracy = float(is_right[predictions["source"] != "given"].mean())
    run.summary.say(
        f"True accuracy: {accuracy:.1%} of the rows that had no label.", accuracy=accuracy
    )
    run.finish(save)
