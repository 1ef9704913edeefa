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

_MAX_CLASSES_LISTED = 20
_THREE_DECIMALS = "{:.3f}".format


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
@options.fixed_weights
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
    relations: str | None,
    seed: int,
) -> None:
    """Measure accuracy by hiding known labels.

    Prints the mean scores and each class's recall; --output keeps those of every trial. An accuracy
    is good only if it is above majority_share, which guessing the commonest class would score.

    \b
    Example:
      hypergraph-ssl evaluate papers.csv --label Topic --method auto --method hohl
    """
    from hypergraph_ssl.cli.findings import describe_learnt_weights
    from hypergraph_ssl.cli.papers_input import for_methods

    methods = methods or ("auto",)
    source = run.read(request, output, needs_labels=True)
    source = for_methods(source, request, methods, run.summary)
    run.progress("Evaluating")
    features = source.parsed_features()
    is_learnt = "auto" in map(str.lower, methods)
    describe_learnt_weights(source, features, relations if is_learnt else None, seed, run.summary)
    scores = hs.evaluate(
        source.data,
        source.labels,
        features,
        list(methods),
        rates=rates or None,
        trials=trials,
        folds=None if rates else folds,
        relations=relations,
        random_state=seed,
    )
    groups = scores.groupby(["method", "rate"] if rates else ["method"], sort=False)
    means = groups[["accuracy", "macro_f1", "coverage", "majority_share"]].mean().reset_index()
    if source.features is not None:
        _add_use_of_features(means, run.summary)
    recalls = groups[scores.columns[scores.columns.str.startswith("recall_")]].mean()
    run.summary.record_table("means", means.join(recalls.reset_index(drop=True)))
    listing = means.to_string(index=False, float_format=_THREE_DECIMALS)
    run.deliver(scores, output, f"{listing}\n\n{_recall_listing(recalls)}")


def _recall_listing(recalls: pd.DataFrame) -> str:
    """A line for each class, from the mean recalls by method. The worst recovered come first."""
    worst_first = recalls.mean().sort_values(kind="stable").index
    listed = recalls[worst_first[:_MAX_CLASSES_LISTED]].T
    listed.index = [f"{name.removeprefix('recall_')!r:.40}" for name in listed.index]
    heading = "Recall by class, lowest first"
    if len(listed) < len(worst_first):
        heading += f" ({len(listed)} of {len(worst_first):,}; --output keeps all)"
    return f"{heading}:\n{listed.to_string(float_format=_THREE_DECIMALS, na_rep='-')}"


def _add_use_of_features(means: pd.DataFrame, summary: Summary) -> None:
    """Show which methods got the features, so that the others are not judged as if they had."""
    from hypergraph_ssl.learning.methods import resolve

    means["features"] = [resolve(name).uses_features for name in means["method"]]
    without_features = means["method"][~means["features"]].unique().tolist()
    summary.record(without_features=without_features)
    if without_features:
        summary.say(f"Got no features, as they use the links alone: {', '.join(without_features)}.")
