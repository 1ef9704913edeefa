"""The exports of a literature search as a command's input: one table of papers, and their links."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import pandas as pd

from hypergraph_ssl.bibliography import provenance
from hypergraph_ssl.bibliography.common_columns import COMMON
from hypergraph_ssl.bibliography.files import NotABibliographyError
from hypergraph_ssl.bibliography.links import LINKS, TEXTS, from_bibliography
from hypergraph_ssl.bibliography.reading import read_bibliography
from hypergraph_ssl.cli.column_roles import ColumnRoles, find_roles, find_weights
from hypergraph_ssl.cli.feature_columns import feature_table
from hypergraph_ssl.cli.request import ALL_COLUMNS, Request
from hypergraph_ssl.cli.result_columns import ANSWER, are_suggestions, earlier_results
from hypergraph_ssl.cli.source import TEXT_FEATURE, Link, Search, Source, UserTable
from hypergraph_ssl.cli.summary import Summary
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io.tables.columns import fold, fold_name
from hypergraph_ssl.io.tables.records import row_ids


def read_papers(request: Request, deduplicate: bool = True) -> pd.DataFrame:
    """The papers in all input files."""
    is_several = len(request.paths) > 1
    if is_several and (request.format or request.citations):
        raise ValueError("Only bibliographies can be merged, and their formats need no naming.")
    try:
        return read_bibliography(
            *request.paths, deduplicate=deduplicate, encoding=request.encoding, sheet=request.sheet
        )
    except NotABibliographyError as error:
        if not is_several:
            raise
        raise ValueError(
            f"{error} Only those can be merged. A file of labels needs --labels before it."
        ) from None


def papers_if_any(request: Request, deduplicate: bool = True) -> pd.DataFrame | None:
    """The papers in the one input file, or None if it is no bibliography."""
    try:
        return read_papers(request, deduplicate)
    except NotABibliographyError:
        return None


def papers_by_node(source: Source, request: Request) -> pd.DataFrame | None:
    """The paper that each node is, even if the input was read as a plain table; or else None."""
    if source.papers is not None or source.table is None:
        return source.papers
    try:
        papers = read_papers(request, deduplicate=False)
    except ValueError:  # the table was read all the same
        return None
    if len(papers) != len(source.nodes):
        return None
    return provenance.without_written_classes(papers)[0].set_axis(source.nodes)


def source_from_papers(papers: pd.DataFrame, request: Request) -> Source:
    """Unless columns are named, papers are compared by every kind of link and text they have."""
    _check_request(papers, request)
    notes = list(papers.attrs["notes"])
    papers, classes = provenance.without_written_classes(papers)
    if classes:
        listed = ", ".join(map(repr, classes))
        notes.append(f"Keywords that are an earlier run's results were left out: {listed:.200}.")

    roles = _find_roles(papers, request)
    link, text = list(map(str, roles.link)), list(map(str, roles.text))
    if not request.relates_rows and _are_labels_keywords(papers, request):
        link = [name for name in link if name != "keywords"]
        notes.append("Keywords link nothing, since the labels are among them.")
    # Labels may be in the input even where --labels names more.
    used = roles.used | {name for name in papers.columns if _is_label_column(name, request)}
    papers = provenance.without_repeats(papers, keep=used)
    first = _leading_columns(papers)
    papers = papers[[*first, *papers.columns.difference(first, sort=False)]]
    papers = papers.set_axis(row_ids(papers, roles.node_id or "key"))

    hypergraph, texts = from_bibliography(papers, link=link, text=text)
    features, feature_notes = feature_table(papers, replace(roles, text=[]), request.decimal_mark)
    features = pd.DataFrame(index=papers.index) if features is None else features
    features = features.set_axis(papers.index)
    if texts is not None:
        features[TEXT_FEATURE] = texts
    if request.weight:
        hypergraph = _weighted(hypergraph, request, link)

    counts = hypergraph.metadata["links"]
    facts = papers.attrs
    return Source(
        hypergraph,
        UserTable(papers, used, roles.row_key, leading_columns=first),
        None if features.columns.empty else features,
        notes=notes + feature_notes,
        links=[Link(name, each["values"], each["shared"], "") for name, each in counts.items()],
        search=Search(
            facts["files"], facts["duplicates"], facts["conflicts"], hypergraph.metadata["text"]
        ),
        papers=papers,
    )


def for_methods(
    source: Source, request: Request, methods: Sequence[str], summary: Summary
) -> Source:
    """The source without a text that nobody named, if none of these methods could read it."""
    from hypergraph_ssl.learning.methods import resolve

    is_text_chosen = source.texts is not None and not request.relates_rows
    if not is_text_chosen or any(resolve(name).uses_features for name in methods):
        return source
    summary.say(f"The text is left out, as {methods[0]} uses the links alone.", with_text=0)
    return replace(source, features=None)


def _check_request(papers: pd.DataFrame, request: Request) -> None:
    if papers.empty:
        raise ValueError(f"There is no record in {request.name}.")
    has_star = ALL_COLUMNS in [*request.link, *request.text, *request.feature]
    if has_star or request.split:
        raise ValueError(
            f"{'--split' if request.split else repr(ALL_COLUMNS)} is for the columns of one table, "
            "named with --link. A bibliography's own are split already."
        )
    if request.rows == "hyperedges":
        raise ValueError(
            "--rows hyperedges is for the columns of one table, named with --link. To label "
            "authors from their papers, use 'label' with --authors FILE."
        )
    has_others = len(request.paths) > 1 and not _is_label_column(ANSWER, request)
    if has_others and are_suggestions(papers.columns) and ANSWER in papers.attrs["added_columns"]:
        raise ValueError(
            "One of the inputs is a file that 'suggest' wrote, and its labels would be passed "
            "over. Put --labels before each such file."
        )


def _find_roles(papers: pd.DataFrame, request: Request) -> ColumnRoles:
    """As for any table, but a common column comes before a vendor's of that name."""

    def spelt(names: Sequence[str]) -> list[str]:
        return [fold(name) if fold(name) in (*COMMON, *LINKS) else name for name in names]

    link, text = (request.link, request.text) if request.relates_rows else (LINKS, TEXTS)
    link = spelt(link)
    if "references" in link:
        link.append("citations")  # the references to papers in the table
    if "citations" not in papers.columns:  # it is a kind of link, though no column
        papers = pd.concat([papers, pd.Series(None, papers.index, object, "citations")], axis=1)
    named = replace(request, link=link, text=spelt(text), feature=spelt(request.feature))
    if not request.relates_rows and fold(request.label or "") == "keywords":  # the common column
        named = replace(named, link=[name for name in link if name != "keywords"])
    roles = find_roles(papers, named)
    # A column that is merely called "id" is one vendor's, so the keys stay the nodes' ids.
    return roles if request.id else replace(roles, node_id=None)


def _leading_columns(papers: pd.DataFrame) -> list[Hashable]:
    """The user's own columns and the results, which would be lost behind a vendor's dozens."""
    added = papers.attrs["added_columns"]
    # In a result of ours, the columns after the results are a vendor's.
    ends = [added.index(name) + 1 for name in earlier_results(papers) if name in added]
    return ["key", "title", *added[: max(ends, default=None)]]


def _is_label_column(name: Hashable, request: Request) -> bool:
    return request.label is not None and fold_name(name) == fold(request.label)


def _are_labels_keywords(papers: pd.DataFrame, request: Request) -> bool:
    return request.label is not None and provenance.holds_keywords(papers, request.label)


def _weighted(hypergraph: Hypergraph, request: Request, link: list[str]) -> Hypergraph:
    weights = find_weights(pd.DataFrame(columns=link), request, link)
    by_edge = hypergraph.edge_attributes["column"].map(weights).to_numpy(float)
    return hypergraph.reweight(by_edge).with_attributes(metadata={"links_are_weighted": True})
