"""Finding papers by the names that people give them."""

from collections.abc import Iterable

import pandas as pd

from hypergraph_ssl.bibliography.common_columns import check_papers
from hypergraph_ssl.bibliography.keys import title_based_key
from hypergraph_ssl.bibliography.texts import differ, find_doi, title_key
from hypergraph_ssl.io.tables.cells import as_text
from hypergraph_ssl.io.tables.columns import fold, fold_name
from hypergraph_ssl.io.tables.formulas import restore

NAME_COLUMNS = "key", "doi", "title", "citation key"


def find_papers(
    papers: pd.DataFrame, names: pd.DataFrame | Iterable[str], *, strict: bool = True
) -> pd.Series:
    """Find papers by their key, DOI or title, or by a vendor's id or a citation key.

    Letter case does not matter, nor does a DOI's prefix or a title's punctuation.

    Parameters
    ----------
    papers : DataFrame
        A table from `read_bibliography`.
    names : DataFrame, Series or iterable of str
        One name for each paper, of any of those kinds. Or a table with a row for each, such as a
        file of labels, whose columns ``key``, ``doi``, ``title`` and ``citation key`` are tried
        in turn.
    strict : bool, default=True
        Whether a name that fits no paper is an error. Otherwise it is left out.

    Returns
    -------
    Series
        Each paper's label in ``papers.index``, under the index of its name.

    Raises
    ------
    ValueError
        If a name fits several papers, or none.

    See Also
    --------
    read_bibliography : Read such a table.

    Examples
    --------
    >>> import pathlib, tempfile, hypergraph_ssl as hs
    >>> path = pathlib.Path(tempfile.mkdtemp(), "papers.csv")
    >>> _ = path.write_text("Title,Authors,DOI\\nRivers,Ito K.,10.1/a\\nLakes,Wen L.,\\n")
    >>> find_papers(hs.read_bibliography(path), ["LAKES.", "https://doi.org/10.1/A"]).tolist()
    [1, 0]
    """
    check_papers(papers)
    table = _name_table(names)
    catalogue = _Catalogue(papers)
    found = {}
    for number, row in enumerate(zip(*(as_text(cells) for _, cells in table.items()), strict=True)):
        texts = [restore(text.strip()) for text in row if text.strip()]
        rows = catalogue.find(texts)
        shown = repr(texts[0][:200]) if texts else f"Row {number + 1:,}, which is blank,"
        if len(rows) > 1:
            keys = ", ".join(papers["key"].iloc[sorted(rows)[:3]])
            raise ValueError(f"{shown} fits {len(rows):,} papers. Name one by its key: {keys}.")
        if rows:
            found[number] = rows.pop()
        elif strict:
            raise ValueError(f"{shown} is not the key, DOI or title of any paper.")
    return pd.Series(papers.index[list(found.values())], table.index[list(found)], name="paper")


def _name_table(names: pd.DataFrame | Iterable[str]) -> pd.DataFrame:
    if isinstance(names, pd.Series):
        return names.to_frame()
    if not isinstance(names, pd.DataFrame):
        return pd.DataFrame({"name": [names] if isinstance(names, str) else list(names)})
    folded = list(map(fold_name, names.columns))
    positions = [folded.index(name) for name in NAME_COLUMNS if name in folded]
    if not positions:
        raise ValueError(
            f"Name the papers in a column called key, doi or title. The columns are "
            f"{', '.join(map(repr, names.columns)):.500}."
        )
    return names.iloc[:, positions]


class _Catalogue:
    """The rows of the papers under each of their names."""

    def __init__(self, papers: pd.DataFrame) -> None:
        self.dois = as_text(papers["doi"])
        self.row_of_key = {fold(key): row for row, key in enumerate(papers["key"])}
        self.rows: dict[str, list[int]] = {}
        columns = (
            as_text(papers["title"]),
            as_text(papers["year"]),
            papers["authors"],
            papers["ids"],
        )
        for row, (title, year, authors, ids) in enumerate(zip(*columns, strict=True)):
            # A paper had the title-based key until a later file brought its DOI.
            names = {self.dois[row], title_key(title), title_based_key(title, year, authors)}
            for name in names.union(map(fold, ids)) - {""}:
                self.rows.setdefault(name, []).append(row)

    def find(self, texts: list[str]) -> set[int]:
        """The papers that the first known name fits, narrowed down by the later ones."""
        found: set[int] = set()
        doi = next(filter(None, map(find_doi, texts)), "").partition("~")[0]
        for text in texts:
            if not found and fold(text) in self.row_of_key:
                return {self.row_of_key[fold(text)]}
            forms = fold(text).partition("~")[0], find_doi(text), title_key(text)
            rows = next((self.rows[form] for form in forms if form in self.rows), [])
            # A namesake with another DOI is another paper.
            fitting = {row for row in rows if not differ(doi, self.dois[row])}
            found = (found & fitting or found) if found else fitting
        return found
