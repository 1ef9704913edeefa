"""The commands that use known labels."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import hypergraph_ssl as hs
from hypergraph_ssl.cli import options
from hypergraph_ssl.cli.run import Run, records

if TYPE_CHECKING:
    import pandas as pd

    from hypergraph_ssl.cli.inputs import Source

labelled_input = options.together(options.data, options.text, options.labels, options.table_output)
details = options.together(options.reading, options.seed, options.reporting)
METHOD_HELP = "auto, clique, hohl or another of the library's methods."


@click.command()
@labelled_input
@click.option("--method", metavar="NAME", default="auto", help=METHOD_HELP)
@details
def label(
    output: Path | None, method: str, seed: int, as_json: bool, quiet: bool, **reading: Any
) -> None:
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
    run = Run(as_json, quiet, output)
    source = run.read({**reading, "predicts": True}, needs_labels=True)
    found = _label(run, source, method, seed)
    run.finish(run.results(source, found, label="predicted_label", source="label_source"))


def _label(run: Run, source: Source, method: str, seed: int) -> pd.DataFrame:
    run.progress("Labelling")
    result = hs.label(source.data, source.labels, source.features, method, random_state=seed)
    found, accuracy = result.to_frame(), result.estimated_accuracy
    predicted, lost = (int((found["source"] == s).sum()) for s in ("predicted", "unreachable"))
    unit = "nodes" if source.table is None else "rows"
    run.tell(f"Predicted: {predicted:,} {unit}.", method=result.method, predicted=predicted)
    run.tell(f"Unreachable from any known label, so left blank: {lost:,}.", unreachable=lost)
    if accuracy is not None:
        estimate = f"{accuracy:.0%}, on known labels held out in turn"
    else:
        estimate = "too few labels to tell" if result.method == "auto" else "see 'evaluate'"
    run.tell(f"Estimated accuracy: {estimate}.", estimated_accuracy=accuracy)
    return found.round({"confidence": 4})


@click.command()
@click.option("--save", type=options.OUTPUT, help="Also write the generated table to a new file.")
@click.option(
    "--papers", type=click.IntRange(100, 10**6), metavar="N", default=2_000, help="How many."
)
@options.seed
@options.reporting
def demo(save: Path | None, papers: int, seed: int, as_json: bool, quiet: bool) -> None:
    """Label a generated bibliography, offline, and check the result.

    \b
    Example:
      hypergraph-ssl demo --save papers.csv
    """
    from hypergraph_ssl.cli.inputs import Request
    from hypergraph_ssl.io.tables.results import write_table

    if save and save.exists():
        raise ValueError(f"{save} exists already. Choose another name.")
    run = Run(as_json, quiet, save)
    table = hs.datasets.bibliography(papers, random_state=seed)
    truth = table.pop("True topic")
    if save:
        write_table(table, save)
    request = Request(Path("papers"), link=["Authors"], text=["Title", "Abstract"], label="Topic")
    source = request.use(table)
    run.describe(source, "Generated a bibliography")
    found = _label(run, source, "auto", seed)
    right = (found["label"].astype(object) == truth)[found["source"] != "given"].mean()
    run.tell(f"True accuracy: {right:.1%} of the rows that had no label.", accuracy=float(right))
    run.finish()


@click.command()
@labelled_input
@click.option(
    "--method", "methods", metavar="NAME", multiple=True, help=f"{METHOD_HELP} Repeatable."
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
@details
def evaluate(
    output: Path | None,
    methods: tuple[str, ...],
    folds: int,
    rates: tuple[float, ...],
    trials: int,
    seed: int,
    as_json: bool,
    quiet: bool,
    **reading: Any,
) -> None:
    """Measure accuracy by hiding known labels.

    Prints the mean scores; --output keeps those of every trial.

    \b
    Example:
      hypergraph-ssl evaluate papers.csv --link Authors --label Topic --method auto --method hohl
    """
    run = Run(as_json, quiet, output)
    source = run.read(reading, needs_labels=True)
    run.progress("Evaluating")
    plan: dict[str, Any] = {"rates": rates, "trials": trials} if rates else {"folds": folds}
    scores = hs.evaluate(
        source.data,
        source.labels,
        source.features,
        list(methods or ["auto"]),
        random_state=seed,
        **plan,
    )
    groups = scores.groupby(["method", "rate"] if rates else ["method"], sort=False)
    means = groups[["accuracy", "macro_f1", "coverage"]].mean().reset_index()
    if source.features is not None:
        from hypergraph_ssl.learning.methods import resolve

        means["features"] = [resolve(name).uses_features for name in means["method"]]
        without = means["method"][~means["features"]].unique().tolist()
        line = f"Got no features, as they use the links alone: {', '.join(without)}."
        run.tell(line if without else None, without_features=without)
    run.tell(None, means=records(means))
    run.finish(scores, means.to_string(index=False, float_format="{:.3f}".format))


@click.command()
@labelled_input
@click.option("-n", "--count", type=click.IntRange(1), metavar="N", default=10, help="How many.")
@details
def suggest(
    output: Path | None, count: int, seed: int, as_json: bool, quiet: bool, **reading: Any
) -> None:
    """List the rows or nodes that are best to label next.

    A table's rows are numbered from 0, as a file for --labels numbers them.

    \b
    Example:
      hypergraph-ssl suggest papers.csv --link Authors --text Title --label Topic -n 20
    """
    run = Run(as_json, quiet, output)
    source = run.read({**reading, "predicts": True})
    run.progress("Choosing")
    known = {} if source.labels is None else source.labels
    best = hs.suggest(source.data, known, count, source.features, random_state=seed)
    best = best.round({"confidence": 4, "gain": 4})
    shown = best.rename_axis("node").reset_index()
    if source.table is not None:
        rows = source.nodes.get_indexer(best.index)
        shown = best.assign(begins=source.captions(rows))
        # The listing names a row as a labels file should: by its id, if it has one.
        if source.id is None:
            shown.insert(0, source.row_column, rows)
        else:
            shown.insert(0, source.id, source.table[source.id].array[rows], allow_duplicates=True)
        best.insert(0, "row", rows)
    listing = (
        shown.astype(object).where(shown.notna(), "").to_string(index=False)
        if len(best)
        else "Everything has a label."
    )
    run.finish(run.results(source, best, label="predicted_label"), listing)


COMMANDS = [label, demo, evaluate, suggest]
