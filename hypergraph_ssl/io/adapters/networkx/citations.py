"""Hypergraphs of papers, grouped by who cites whom."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypeAlias, overload

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._utils.checks import check_choice
from hypergraph_ssl.core import flattening, foreign, ids, incidence
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import dihypergraph_from_csr, hypergraph_from_csr
from hypergraph_ssl.core.storage import Details
from hypergraph_ssl.core.types import Pairs
from hypergraph_ssl.io.adapters.networkx.nodes import nodes_and_details
from hypergraph_ssl.io.tables.columns import fold

if TYPE_CHECKING:
    import networkx as nx


Citations: TypeAlias = "Pairs | pd.DataFrame | nx.DiGraph"
Grouping: TypeAlias = Literal["cocitation", "coupling", "both"]


@overload
def from_citations(
    citations: Citations, kind: Grouping = ..., *, closed: bool = ...
) -> Hypergraph: ...
@overload
def from_citations(
    citations: Citations, kind: Literal["directed"], *, closed: bool = ...
) -> DiHypergraph: ...
def from_citations(
    citations: Citations,
    kind: Grouping | Literal["directed"] = "cocitation",
    *,
    closed: bool = False,
) -> Hypergraph | DiHypergraph:
    """Papers as nodes, grouped by their citations. Weights of citations are ignored.

    Parameters
    ----------
    citations : iterable of pairs, DataFrame or networkx.DiGraph
        Pairs are (citing, cited). A DataFrame has those two columns, by name or in that order.
        A graph has links from citing to cited papers, whose attributes stay.
    kind : {"cocitation", "coupling", "both", "directed"}, default="cocitation"
        With "cocitation", a hyperedge groups the papers that one paper cites. With "coupling",
        it groups those that cite one paper. With "directed", it leads from one paper, its tail,
        to those that it cites.
    closed : bool, default=False
        Whether each hyperedge also holds that paper, so that a citation links its two ends.
        A directed one always does.

    Returns
    -------
    Hypergraph or DiHypergraph
        A hyperedge has the id of that paper. With "both", hyperedges are numbered instead, and
        have the attributes ``kind`` and ``paper``.

    Examples
    --------
    >>> pairs = [("a", "x"), ("a", "y"), ("b", "y")]
    >>> from_citations(pairs).members("a").tolist()
    ['x', 'y']
    >>> from_citations(pairs, "coupling").members("y").tolist()
    ['a', 'b']
    >>> from_citations(pairs, "directed").to_dict()
    {'a': (['a'], ['x', 'y']), 'b': (['b'], ['y'])}
    """
    check_choice(kind, "kind", "cocitation", "coupling", "both", "directed")
    cites, papers, details = _citation_matrix(citations)
    n_papers = len(papers)
    if kind == "directed":
        return _directed(cites, papers, details)

    # Row i of a block lists the papers that paper i cites, or those that cite it.
    blocks = {"cocitation": [cites], "coupling": [cites.T], "both": [cites, cites.T]}[kind]
    groups = sp.vstack(blocks, format="csr")
    filled_rows = np.flatnonzero(np.diff(groups.indptr))
    if closed:
        identity = sp.eye_array(n_papers, dtype=bool)
        groups = groups + sp.vstack([identity] * len(blocks), format="csr")
    centres = ids.as_array(papers.take(filled_rows % max(n_papers, 1)))

    if kind == "both":
        edges = pd.RangeIndex(len(filled_rows))
        kinds = np.where(filled_rows < n_papers, "cocitation", "coupling")
        details["edge_attributes"] = {"kind": kinds, "paper": centres}
    else:
        edges = ids.wrap(centres)
    by_edge = incidence.pack_matrix(groups[filled_rows], papers, edges)
    return hypergraph_from_csr(by_edge, papers, edges, **details)


def _directed(cites: sp.csr_array, papers: pd.Index, details: Details) -> DiHypergraph:
    citing = np.flatnonzero(np.diff(cites.indptr))
    edges = ids.take(papers, citing)
    tails = incidence.pack(np.ones_like(citing), citing.copy(), None, papers, edges)
    heads = incidence.pack_matrix(cites[citing], papers, edges)
    return dihypergraph_from_csr(tails, heads, papers, edges, **details)


def _citation_matrix(
    citations: Citations,
) -> tuple[sp.csr_array, pd.Index, Details]:
    """Whether each row's paper cites each column's; the papers; and what is known about them."""
    declared = None
    details = Details()
    if foreign.is_networkx(citations):
        if not citations.is_directed():
            raise TypeError("Citations have a direction: pass a DiGraph, from citing to cited.")
        declared, details = nodes_and_details(citations)
        citations = list(citations.edges())
    elif isinstance(citations, pd.DataFrame):
        citations = _as_pairs(citations)
    ends = flattening.flatten_pairs(citations, "Citation", "(citing, cited)")
    positions, papers = ids.number(ends, declared, "paper", lambda end: f"Citation {end // 2}")
    citing = positions[::2]
    cited = positions[1::2]
    cites = sp.csr_array((np.ones(len(cited), bool), (citing, cited)), (len(papers), len(papers)))
    return cites, papers, details


def _as_pairs(table: pd.DataFrame) -> np.ndarray:
    """The columns ``citing`` and ``cited`` if there are such, and otherwise all."""
    names = [fold(str(name)) for name in table.columns]
    if "citing" in names and "cited" in names:
        table = table.iloc[:, [names.index("citing"), names.index("cited")]]
    return table.to_numpy(object)
