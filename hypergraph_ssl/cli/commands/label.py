"""The command ``label``."""

from __future__ import annotations

from collections.abc import Sequence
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
@options.node_output
@click.option("--probabilities", is_flag=True, help="Add a column with each class's probability.")
@options.report
@click.option(
    "--authors",
    type=options.OUTPUT_PATH,
    metavar="FILE",
    help="Also write a table of the authors, each with the class of most of their papers.",
)
@click.option("--method", metavar="NAME", default="auto", help=options.METHOD_HELP)
@click.option(
    "--priors",
    type=(str, click.FloatRange(0, min_open=True)),
    metavar="CLASS SHARE",
    multiple=True,
    help="A class's share of the unlabelled rows, if you know it. Repeat it for all classes, or "
    "for all but one.",
)
@options.fixed_weights
@click.option(
    "--multilabel/--no-multilabel",
    default=None,
    help="Whether a label such as 'A; B' lists several classes. By default, as the labels show.",
)
@options.input_details
@options.seed
@options.reporting
def label(
    request: Request,
    run: Run,
    output: Path | None,
    probabilities: bool,
    report: Path | None,
    authors: Path | None,
    method: str,
    priors: tuple[tuple[str, float], ...],
    relations: str | None,
    seed: int,
) -> None:
    """Fill in the missing labels of papers, a table, a hypergraph or points.

    A table comes back as it was, followed by the columns predicted_label, confidence and
    label_source (given, predicted or unreachable), which replace those of an earlier run. Other
    inputs give node, label, confidence and source. The exports of a literature search are merged
    into one table first.

    \b
    Examples:
      hypergraph-ssl label a.ris savedrecs.txt --labels known.csv -o out.csv --report out.html
      hypergraph-ssl label films.csv --link Cast --text Plot --label Genre --output labelled.csv
      hypergraph-ssl label edges.txt --labels known.csv --output labelled.csv
    """
    from hypergraph_ssl.cli.label_lists import has_lists
    from hypergraph_ssl.cli.outputs import Outputs
    from hypergraph_ssl.cli.papers_input import for_methods
    from hypergraph_ssl.cli.result_columns import PROBABILITY

    outputs = Outputs(output, report, authors)
    outputs.check(request)
    if probabilities and outputs.is_ris:
        raise click.UsageError("RIS has no place for --probabilities. Write a table instead.")
    source = run.read(request, needs_labels=True, predicts=True, can_list=True)
    for_one_class = {
        "--priors": priors,
        "--method": method.lower() != "auto",
        "--report": report,
        "--authors": authors,
    }
    given = [option for option, value in for_one_class.items() if value]
    if given and has_lists(source.labels):
        raise ValueError(
            f"{given[0]} is for one class a node, but the labels are lists. Leave it out, or "
            "add --no-multilabel to make each list a class of its own."
        )
    source = outputs.fit_table(outputs.prepare(source, request), run)
    source = for_methods(source, request, [method], run.summary)

    result, predictions = predict(source, run, method, seed, priors, relations)
    if probabilities:
        predictions = predictions.join(result.probabilities.round(4).add_prefix(PROBABILITY))
    outputs.write_result(predictions, predictions["label"], source, run)
    if isinstance(result, hs.Labelling):
        outputs.write_authors(result, source, run)
        outputs.write_report(result, source, request, run, seed)
    run.finish()


def predict(
    source: Source,
    run: Run,
    method: str,
    seed: int,
    priors: Sequence[tuple[str, float]] = (),
    relations: str | None = "column",
) -> tuple[hs.Labelling | hs.MultiLabelling, pd.DataFrame]:
    """The result, and each node's label, confidence and source. The summary tells how it went."""
    from hypergraph_ssl.cli import findings
    from hypergraph_ssl.cli.known_labels import match_priors
    from hypergraph_ssl.cli.label_lists import has_lists
    from hypergraph_ssl.io.tables.cells import cell_text

    assert source.labels is not None
    inputs = source.data, source.labels, source.features
    if has_lists(source.labels):
        run.progress("Labelling")
        sets = hs.multilabel(*inputs, relations=relations, random_state=seed)
        predictions = sets.to_frame()
        predictions["label"] = predictions["label"].map(cell_text, na_action="ignore")
        findings.describe_sets(sets, predictions, source, run.summary)
        return sets, predictions.round({"confidence": 4})
    shares = match_priors(priors, source.labels) if priors else None
    run.progress("Labelling")
    result = hs.label(*inputs, method, priors=shares, relations=relations, random_state=seed)
    predictions = result.to_frame()
    findings.describe_labelling(result, predictions, source, run.summary)
    return result, predictions.round({"confidence": 4})
