"""The command ``suggest``."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

import hypergraph_ssl as hs
from hypergraph_ssl.cli import options
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.run import Run

if TYPE_CHECKING:
    import pandas as pd

    from hypergraph_ssl.cli.source import Source


@click.command()
@options.input_file
@options.text
@options.known_labels
@click.option(
    "-o",
    "--output",
    type=options.OUTPUT_PATH,
    help="A .csv, .tsv, .xlsx or .parquet file with an empty column 'label'. Fill that in, and "
    "give the file to --labels.",
)
@click.option("-n", "--count", type=click.IntRange(1), metavar="N", default=10, help="How many.")
@click.option(
    "--find",
    metavar="CLASS",
    help="List the likeliest members of this class, and estimate how many are left. Labels of "
    "other classes help, but are not needed.",
)
@options.input_details
@options.seed
@options.reporting
def suggest(
    request: Request, run: Run, output: Path | None, count: int, find: str | None, seed: int
) -> None:
    """List the papers, rows or nodes that are best to label next.

    Papers are named by their keys. A table's rows are numbered from 0, as a file for --labels
    numbers them.

    \b
    Examples:
      hypergraph-ssl suggest a.ris savedrecs.txt -n 20 --output round1.xlsx
      hypergraph-ssl suggest a.ris savedrecs.txt --labels round1.xlsx --find include -o round2.xlsx
      hypergraph-ssl suggest films.csv --link Cast --text Plot --label Genre
    """
    from hypergraph_ssl.cli import suggestions
    from hypergraph_ssl.cli.outputs import Outputs

    outputs = Outputs(output)
    outputs.check(request)
    is_search = find is not None
    source = run.read(request, needs_labels=is_search, predicts=True, can_list=is_search)
    source = outputs.prepare(source, request)
    if find is None:
        chosen = _most_instructive(source, run, count, seed)
    else:
        chosen = _likeliest_members(source, run, find, count, seed)

    run.summary.say(suggestions.listing(chosen, source))
    if outputs.is_ris:
        outputs.write_ris(chosen.index, None, source, run)
    elif output:
        run.write(suggestions.worksheet(chosen, source, request, run), output)
        run.summary.say(f"Fill in its column 'label', and add --labels {shlex.quote(str(output))}.")
    elif run.as_json:
        run.write(suggestions.table(chosen, source, run), None)
    run.finish()


def _most_instructive(source: Source, run: Run, count: int, seed: int) -> pd.DataFrame:
    from hypergraph_ssl.cli.findings import describe_learnt_weights

    run.progress("Choosing")
    known = {} if source.labels is None else source.labels
    features = source.parsed_features()
    describe_learnt_weights(source, features, "column", seed, run.summary)
    chosen = hs.suggest(source.data, known, count, features, random_state=seed)
    return chosen.round({"confidence": 4, "gain": 4})


def _likeliest_members(source: Source, run: Run, find: str, count: int, seed: int) -> pd.DataFrame:
    from hypergraph_ssl.cli.findings import describe_fixed_weights, describe_remaining
    from hypergraph_ssl.cli.known_labels import match_class
    from hypergraph_ssl.cli.label_lists import has_lists

    assert source.labels is not None
    name = match_class(find, source.labels, "--find")
    classes = source.labels if has_lists(source.labels) else source.labels.map(lambda one: (one,))
    is_member = classes.map(lambda each: name in each)
    run.progress("Choosing")
    features = source.parsed_features()
    describe_fixed_weights(source, run.summary)
    left = hs.remaining(source.data, is_member, features, find=True, random_state=seed)
    describe_remaining(left, name, source, run.summary)
    chosen = hs.suggest(source.data, is_member, count, features, find=True, random_state=seed)
    return chosen.round({"score": 4})
