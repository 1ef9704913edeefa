"""The command ``evaluate``."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

import hypergraph_ssl as hs
from hypergraph_ssl.cli import options
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.run import Run
from hypergraph_ssl.cli.summary import Summary

if TYPE_CHECKING:
    import pandas as pd


@click.command()
@options.input_file
@options.text
@options.known_labels
@options.table_output
@click.option(
    "--method", "methods", metavar="NAME", multiple=True, help=f"{options.METHOD_HELP} Repeatable."
)
@click.option(
    "--folds",
    type=click.IntRange(2),
    metavar="K",
    default=5,
    help="Hide each of K parts of the labels in turn. The default is 5.",
)
@click.option(
    "--rate",
    "rates",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    metavar="SHARE",
    multiple=True,
    help="Instead, keep this share of each class's labels. Repeatable.",
)
@click.option("--trials", type=click.IntRange(1), metavar="N", default=10, help="Draws at a rate.")
@options.input_details
@options.seed
@options.reporting
def evaluate(
    request: Request,
    run: Run,
    output: Path | None,
    methods: tuple[str, ...],
    folds: int,
    rates: tuple[float, ...],
    trials: int,
    seed: int,
) -> None:
    """Measure accuracy by hiding known labels.

    Prints the mean scores; --output keeps those of every trial.

    \b
    Example:
      hypergraph-ssl evaluate papers.csv --link Authors --label Topic --method auto --method hohl
    """
    source = run.read(request, output, needs_labels=True)
    run.progress("Evaluating")
    scores = hs.evaluate(
        source.data,
        source.labels,
        source.features,
        list(methods) or ["auto"],
        rates=rates or None,
        trials=trials,
        folds=None if rates else folds,
        random_state=seed,
    )
    groups = scores.groupby(["method", "rate"] if rates else ["method"], sort=False)
    means = groups[["accuracy", "macro_f1", "coverage"]].mean().reset_index()
    if source.features is not None:
        _add_use_of_features(means, run.summary)
    run.summary.record_table("means", means)
    run.deliver(scores, output, means.to_string(index=False, float_format="{:.3f}".format))


def _add_use_of_features(means: pd.DataFrame, summary: Summary) -> None:
    """Show which methods got the features, so that the others are not judged as if they had."""
    from hypergraph_ssl.learning.methods import resolve

    means["features"] = [resolve(name).uses_features for name in means["method"]]
    without_features = means["method"][~means["features"]].unique().tolist()
    summary.record(without_features=without_features)
    if without_features:
        summary.say(f"Got no features, as they use the links alone: {', '.join(without_features)}.")
