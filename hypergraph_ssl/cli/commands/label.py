"""The command ``label``."""

from __future__ import annotations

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
@options.table_output
@click.option("--method", metavar="NAME", default="auto", help=options.METHOD_HELP)
@options.input_details
@options.seed
@options.reporting
def label(request: Request, run: Run, output: Path | None, method: str, seed: int) -> None:
    """Fill in the missing labels of a table, a hypergraph or points.

    A table comes back as it was, followed by the columns predicted_label, confidence and
    label_source (given, predicted or unreachable), which replace those of an earlier run. Other
    inputs give node, label, confidence and source.

    \b
    Examples:
      hypergraph-ssl label papers.csv --link Authors --text Title --text Abstract \\
          --label Topic --output labelled.csv
      hypergraph-ssl label edges.txt --labels known.csv --output labelled.csv
    """
    source = run.read(request, output, needs_labels=True, predicts=True)
    predictions = predict(source, run, method, seed)
    run.deliver(run.attach(predictions, source), output)


def predict(source: Source, run: Run, method: str, seed: int) -> pd.DataFrame:
    """Each node's label, confidence and source. The summary tells how it went."""
    run.progress("Labelling")
    result = hs.label(source.data, source.labels, source.features, method, random_state=seed)
    predictions = result.to_frame()

    n_predicted = int((predictions["source"] == "predicted").sum())
    n_unreachable = int((predictions["source"] == "unreachable").sum())
    unit = "nodes" if source.table is None else "rows"
    summary = run.summary
    summary.say(f"Predicted: {n_predicted:,} {unit}.", method=result.method, predicted=n_predicted)
    summary.say(
        f"Unreachable from any known label, so left blank: {n_unreachable:,}.",
        unreachable=n_unreachable,
    )

    accuracy = result.estimated_accuracy
    if accuracy is not None:
        estimate = f"{accuracy:.0%}, on known labels held out in turn"
    elif result.method == "auto":
        estimate = "too few labels to tell"
    else:
        estimate = "see 'evaluate'"
    summary.say(f"Estimated accuracy: {estimate}.", estimated_accuracy=accuracy)
    return predictions.round({"confidence": 4})
