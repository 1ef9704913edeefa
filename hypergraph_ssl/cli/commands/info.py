"""The command ``info``."""

from __future__ import annotations

from dataclasses import replace

import click

import hypergraph_ssl as hs
from hypergraph_ssl.cli import options
from hypergraph_ssl.cli.request import ALL_COLUMNS, Request
from hypergraph_ssl.cli.run import Run


@click.command()
@options.input_file
@options.known_labels
@options.input_details
@options.reporting
def info(request: Request, run: Run) -> None:
    """Describe a file: its sizes, degrees and components.

    For a bibliography, it shows what links the papers. For another table without --link, it shows
    how each column would link the rows.

    \b
    Example:
      hypergraph-ssl info a.ris savedrecs.txt --labels known.csv
    """
    from hypergraph_ssl.cli.table_input import UnlinkedTableError

    try:
        source = run.read(request, uses_directions=True)
    except UnlinkedTableError:
        run.quiet = True  # it has said once that it is reading
        run.read(replace(request, link=[ALL_COLUMNS]))
        run.finish()
        return

    if isinstance(source.data, hs.Hypergraph):
        measures = hs.analysis.summary(source.data)
        if source.directed is not None:
            for name, value in _directed_measures(source.directed).items():
                measures[name] = value
        if source.labels is not None:
            measures["homophily"] = hs.analysis.homophily(source.data, source.labels)
        measures = measures.where(measures.notna(), None)
        run.summary.record(summary=measures.to_dict())
        for name, value in measures.items():
            run.summary.say(f"  {name}: {_format_measure(value)}")
    run.finish()


def _directed_measures(hypergraph: hs.DiHypergraph) -> dict[str, float]:
    """What only a directed hypergraph has, and what its undirected one would miscount."""
    n_edges = max(hypergraph.n_edges, 1)
    in_degrees = hypergraph.in_degrees()
    out_degrees = hypergraph.out_degrees()
    return {
        "incidences": int(in_degrees.sum() + out_degrees.sum()),
        "repeated hyperedges": len(hypergraph.duplicates()),
        "mean tail size": float(out_degrees.sum() / n_edges),
        "mean head size": float(in_degrees.sum() / n_edges),
        "largest in-degree": int(in_degrees.max(initial=0)),
        "largest out-degree": int(out_degrees.max(initial=0)),
    }


def _format_measure(value: object) -> str:
    """Three decimals at most, or three digits of a small number."""
    if value is None:
        return "none"
    if isinstance(value, float):
        return f"{value:,.3f}".rstrip("0").rstrip(".") if value >= 0.1 else f"{value:.3g}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return str(value)
