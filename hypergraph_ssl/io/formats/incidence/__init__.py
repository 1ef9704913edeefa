"""Incidence tables: one row for each node of each hyperedge.

The columns are those of `adapters.pandas`. The file's suffix says how they are stored.
"""

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.io.directions import AnyHypergraph
from hypergraph_ssl.io.formats.incidence import delimited, parquet
from hypergraph_ssl.io.formats.incidence.delimited import has_header
from hypergraph_ssl.io.text import suffix

__all__ = ["dump", "has_header", "read"]


def read(path: PathLike, encoding: str, separator: str | None = None) -> AnyHypergraph:
    """From Parquet, xlsx or delimited text."""
    if suffix(path) == ".parquet":
        return parquet.read(path)
    return delimited.read(path, encoding, separator)


def dump(hypergraph: AnyHypergraph, path: PathLike, lossy: bool) -> bytes:
    """As Parquet or delimited text."""
    if suffix(path) == ".xlsx":
        raise ValueError("An incidence table is written as .csv, .tsv or .parquet.")
    if suffix(path) == ".parquet":
        return parquet.dump(hypergraph, lossy)
    return delimited.dump(hypergraph, "\t" if suffix(path) == ".tsv" else ",", lossy)
