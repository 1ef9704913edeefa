"""Writing papers as RIS, which Zotero, EndNote and other reference managers import."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

import pandas as pd

from hypergraph_ssl._utils.types import Labels, PathLike
from hypergraph_ssl.bibliography import vendors
from hypergraph_ssl.bibliography.common_columns import LISTS, TEXTS, check_papers
from hypergraph_ssl.bibliography.paper_labels import labels_by_row
from hypergraph_ssl.bibliography.people import inverted_name
from hypergraph_ssl.bibliography.provenance import CLASS_TAG
from hypergraph_ssl.bibliography.references import split_references
from hypergraph_ssl.io.atomic import atomic_write
from hypergraph_ssl.io.tables.cells import as_text, cell_text
from hypergraph_ssl.learning.labelling import Labelling

_TEXT_TAGS = {
    "ID": "key",
    "TI": "title",
    "PY": "year",
    "T2": "source",
    "VL": "volume",
    "IS": "issue",
    "DO": "doi",
    "AB": "abstract",
}
_PAGE_RANGE = re.compile(r"[-–—]+")
_RIS_TYPE = re.compile(r"JOUR|CONF|CPAPER|CHAP|E?BOOK|EDBOOK|THES|RPRT|GEN|ELEC|UNPB|SER|PAT|DATA")


def write_ris(
    papers: pd.DataFrame, path: PathLike, labels: Labelling | Labels | None = None
) -> None:
    """Write papers as RIS, with each one's class as its last keyword. The write is atomic.

    Zotero imports keywords as tags, and EndNote can make groups by them. The custom field C8
    holds the class too, which tells it from the paper's own keywords. Each value is written on one
    line, so no text can pass for a tag.

    Parameters
    ----------
    papers : DataFrame
        A table from `read_bibliography`, or some of its rows.
    path : str or path-like
        The file, which is written as UTF-8.
    labels : Labelling, mapping or Series, optional
        The papers' classes, by the table's index.

    See Also
    --------
    read_bibliography : Read such a file.
    write_table : Write all columns, for a spreadsheet.

    Examples
    --------
    >>> import pathlib, tempfile, hypergraph_ssl as hs
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> _ = (folder / "a.csv").write_text("Title,Authors,DOI\\nRivers,Ken Ito,10.1/a\\n")
    >>> write_ris(hs.read_bibliography(folder / "a.csv"), folder / "a.ris", {0: "water"})
    >>> print((folder / "a.ris").read_text())
    TY  - JOUR
    ID  - 10.1/a
    TI  - Rivers
    DO  - 10.1/a
    AU  - Ito, Ken
    KW  - water
    C8  - water
    ER  -
    """
    check_papers(papers)
    columns = {name: as_text(papers[name]) for name in ("key", *TEXTS)}
    columns |= {name: papers[name].to_numpy() for name in LISTS}
    columns["label"] = labels_by_row(papers, {} if labels is None else labels)
    for tag, names in vendors.RIS_EXTRAS.items():
        columns[tag] = as_text(pd.Series("", papers.index, object)).copy()
        for name in filter(papers.columns.__contains__, reversed(names)):
            texts = as_text(papers[name])
            columns[tag][texts != ""] = texts[texts != ""]

    with atomic_write(path) as file:
        for cells in zip(*columns.values(), strict=True):
            fields = _fields(dict(zip(columns, cells, strict=True)))
            # `split` knows every character that any reader takes for a line end.
            values = ((tag, " ".join(text.replace("\0", " ").split())) for tag, text in fields)
            lines = [f"{tag}  - {value}\r\n" for tag, value in values if value]
            file.write(f"{''.join(lines)}ER  - \r\n\r\n".encode(errors="replace"))


def _fields(paper: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    yield "TY", _ris_type(paper["document_type"])
    yield from ((tag, paper[name]) for tag, name in _TEXT_TAGS.items())
    yield from zip(("SP", "EP"), _PAGE_RANGE.split(paper["pages"], maxsplit=1), strict=False)
    yield from (("AU", inverted_name(name)) for name in paper["authors"])
    yield from ((tag, paper[tag].partition("\n")[0]) for tag in vendors.RIS_EXTRAS)
    yield "AN", "; ".join(id for id in paper["ids"] if id != paper["key"])
    if len(paper["references"]) > 0:
        yield "N1", f"References: {'; '.join(map(_in_one_piece, paper['references']))}"
    label = cell_text(paper["label"])
    yield from (("KW", keyword) for keyword in paper["keywords"] if keyword != label)
    yield "KW", label
    yield CLASS_TAG, label


def _in_one_piece(reference: str) -> str:
    """A reference with commas for the semicolons at which it would be split when it is read."""
    return ", ".join(split_references(reference)) if ";" in reference else reference


@lru_cache(maxsize=256)
def _ris_type(document_type: str) -> str:
    if _RIS_TYPE.fullmatch(document_type):
        return document_type
    words = document_type.lower()
    return next(
        (name for name, sign in vendors.RIS_TYPES.items() if re.search(sign, words)), "JOUR"
    )
