"""Reading and writing hypergraphs in the format that a file's name implies."""

import importlib
import re
from pathlib import Path
from typing import Any

from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph
from hypergraph_ssl.io.atomic import atomic_write
from hypergraph_ssl.io.formats import incidence
from hypergraph_ssl.io.formats.edgelist_checks import TableError
from hypergraph_ssl.io.text import ENCODING, PathLike, suffix

# Each is a module in formats/ with ``read(path, encoding)``. Those that are written also have
# ``dump(hypergraph, path, lossy)``, and the delimited ones take a separator.
_EDGELIST_LOOKALIKES = ("weighted_edgelist", "bipartite_edgelist", "incidence_matrix")
_DELIMITED = ("edgelist", "incidence", *_EDGELIST_LOOKALIKES)
FORMATS = ("hif", *_DELIMITED, "hmetis", "matrix_market", "benson")
SUFFIXES = {
    **dict.fromkeys([".json", ".hif"], "hif"),
    **dict.fromkeys([".txt", ".edges", ".edgelist", ".dat", ""], "edgelist"),
    **dict.fromkeys([".csv", ".tsv", ".parquet", ".xlsx"], "incidence"),
    **dict.fromkeys([".hgr", ".hmetis"], "hmetis"),
    ".mtx": "matrix_market",
}


def read(
    path: PathLike,
    format: str | None = None,
    encoding: str = ENCODING,
    *,
    separator: str | None = None,
) -> Hypergraph:
    """Read a hypergraph from a local file, which may end in ``.gz``.

    Parameters
    ----------
    path
        The file; for Benson's layouts, the folder.
    format
        By default the suffix decides: "hif" (.json, .hif), "edgelist" (.txt, .edges, .edgelist,
        .dat), "incidence" (.csv, .tsv, .parquet, .xlsx), "hmetis" (.hgr, .hmetis), "matrix_market"
        (.mtx) or "benson" (a folder). A .csv or .tsv file without the columns ``edge`` and
        ``node`` is an edge list. No suffix implies "weighted_edgelist" (two nodes and a weight on
        each line), "bipartite_edgelist" (a node and a hyperedge) or "incidence_matrix".
    encoding
        Of a text file. The default is UTF-8, with or without a byte-order mark.
    separator
        Between the cells of an edge list, table or matrix. By default it is found in the file.

    Raises
    ------
    ValueError
        If the file is malformed or ambiguous. The message names the place and the cause.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "papers.txt").write_text("Ann Lee; Bo Chen\\nBo Chen; Cy Diaz\\n")
    ...     read(Path(folder, "papers.txt")).nodes.tolist()
    ['Ann Lee', 'Bo Chen', 'Cy Diaz']
    """
    path = Path(path).expanduser()
    path.stat()  # a missing file is the first thing to say
    format = format or implied_format(path, encoding, separator)
    if separator is not None and format not in _DELIMITED:
        raise ValueError(f"Only edge lists and tables take a separator, not the format {format!r}.")
    module = _module(format, path)
    try:
        return module.read(path, encoding, *([] if separator is None else [separator]))
    except ValueError as error:
        message = str(error) if str(path) in str(error) else f"{path}: {error}"
        if len(message) > 800:  # it quotes the file
            message = f"{message[:400]} ... {message[-400:]}"
        raise (TableError if isinstance(error, TableError) else ValueError)(message) from None


def implied_format(path: Path, encoding: str, separator: str | None) -> str | None:
    """The format of a file to read, where more than its suffix decides."""
    if path.is_dir() or re.search(r"-(nverts|simplices)\.txt", path.name):
        return "benson"
    if suffix(path) in (".csv", ".tsv"):
        return "incidence" if incidence.has_header(path, encoding) else "edgelist"
    return None if separator is None else SUFFIXES.get(suffix(path), "edgelist")


def write(
    hypergraph: Hypergraph, path: PathLike, format: str | None = None, *, lossy: bool = False
) -> None:
    """Write a hypergraph to a file, atomically. Text is UTF-8, and ``.gz`` compresses it.

    Parameters
    ----------
    hypergraph
    path
    format
        As for `read`, but only "hif", "edgelist", "incidence" (not as .xlsx), "hmetis" and
        "matrix_market" are written. HIF holds the most.
    lossy
        Whether to leave out the ids, weights, attributes, isolated nodes or empty hyperedges
        that the format cannot hold. By default that is an error which lists them.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     write(Hypergraph([[0, 1, 2], [2, 3]]), Path(folder, "edges.txt"))
    ...     Path(folder, "edges.txt").read_text()
    '0,1,2\\n2,3\\n'
    """
    check_hypergraph(hypergraph)
    module = _module(format, path)
    if not hasattr(module, "dump"):
        raise ValueError(f"The format {format!r} is only read. Write an edge list or a HIF file.")
    data = module.dump(hypergraph, path, lossy)
    with atomic_write(path) as file:
        file.write(data)


def _module(format: str | None, path: PathLike) -> Any:
    if format is None and suffix(path) not in SUFFIXES:
        raise ValueError(
            f"The suffix of {path} is none of {', '.join(filter(None, SUFFIXES))}. "
            f"Name its format with format= or --format: {', '.join(FORMATS)}."
        )
    alias = suffix(path) if format is None else f".{format}".lower()
    if (name := SUFFIXES.get(alias, alias[1:])) not in FORMATS:
        raise ValueError(f"Unknown format {format!r}. Choose among {', '.join(FORMATS)}.")
    if alias in (".tsv", ".parquet", ".xlsx") and alias != suffix(path):
        raise ValueError(f"A table's suffix gives its kind, so {path} must end in {alias}.")
    return importlib.import_module(f"hypergraph_ssl.io.formats.{name}")
