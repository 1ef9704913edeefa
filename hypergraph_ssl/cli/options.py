"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

INPUT = click.Path(exists=True, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)


def together(*decorators: Callable) -> Callable:
    """One decorator that adds several options, in this order."""

    def decorate(command: Callable) -> Callable:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def column(name: str, help: str, **details: Any) -> Callable:
    return click.option(name, metavar="COLUMN", help=help, **details)


data = together(
    click.argument("path", metavar="FILE", type=INPUT),
    column(
        "--link",
        "Link the rows that share a value here, such as an author. Repeatable; '*' is every "
        "column with no other use.",
        multiple=True,
    ),
    column("--feature", "A column of numbers. Repeatable, and takes '*'.", multiple=True),
)
text = column("--text", "A column of text, such as the abstract. Repeatable.", multiple=True)
labels = together(
    column("--label", "The column of known labels, blank where unknown."),
    click.option("--labels", type=INPUT, help="A file with the columns node and label."),
    click.option(
        "--missing", metavar="TEXT", multiple=True, help="A label, such as NA or -1, for blank."
    ),
    click.option("--keep-case", is_flag=True, help="Classes that differ in letter case differ."),
)
reading = together(
    column("--id", "The column of row ids."),
    click.option(
        "--rows",
        type=click.Choice(["nodes", "hyperedges"]),
        default="nodes",
        help="With hyperedges, the linked values, such as authors, are the nodes.",
    ),
    click.option(
        "--weight",
        type=(str, float),
        metavar="COLUMN W",
        multiple=True,
        help="The weight of a linked column, if not 1. Repeatable.",
    ),
    click.option(
        "--split",
        metavar="[COLUMN=]TEXT",
        multiple=True,
        help="Between a cell's values, in one linked column or in all; no text keeps cells whole. "
        "Repeatable.",
    ),
    click.option(
        "--decimal",
        type=click.Choice(["point", "comma"]),
        help="The decimal mark, if numbers such as 1.200 leave it in doubt.",
    ),
    click.option(
        "--citations",
        type=click.Choice(["both", "cocitation", "coupling"]),
        help="Read citation pairs, and group the papers in this way.",
    ),
    click.option(
        "--format",
        metavar="NAME",
        help="If the suffix does not tell: table, points, citations, edgelist, incidence, hif, "
        "hmetis, matrix_market, benson, weighted_edgelist, bipartite_edgelist or incidence_matrix.",
    ),
    click.option("--separator", metavar="CHAR", help="Between fields, if it cannot be found."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--encoding", metavar="NAME", help="Of text files, if not UTF-8: cp1252, utf-16."),
)
table_output = click.option(
    "-o",
    "--output",
    type=OUTPUT,
    help="A .csv, .tsv, .xlsx or .parquet file. By default the result goes to standard output.",
)
seed = click.option(
    "--seed", type=click.IntRange(0, 2**31 - 1), metavar="N", default=0, help="The random seed."
)
reporting = together(
    click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for scripts."),
    click.option("-q", "--quiet", is_flag=True, help="Show no progress."),
)
