"""Incidence tables in CSV, TSV and Parquet: one row for each node of each hyperedge."""

import re

from hypergraph_ssl.io.text import PathLike, read_text, unix_lines


def has_header(path: PathLike, encoding: str) -> bool:
    """Whether one of the first lines names the columns ``edge`` and ``node``."""
    for line in unix_lines(read_text(path, encoding)[:100_000]).lower().split("\n")[:30]:
        cells = {re.sub(r"[\W_]|hyper|id\W*$", "", cell) for cell in re.split("[\t;|,]", line)}
        if {"edge", "node"} <= cells:
            return True
    return False
