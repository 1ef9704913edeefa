"""Groups of nodes, described by their sizes and their most telling words, features and hyperedges.

A trait is scored by the likelihood-ratio statistic G² of "it has one rate in the group and another
outside" against "it has one rate everywhere". For a word, category or hyperedge, that is the
keyness of corpus linguistics, with each node counted once. It grows with both the count and the
ratio of the rates: a common word lacks the ratio, and a one-off word the count. English stop words
are left out, since in short texts they may have both.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.special import xlogy

from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import connecting_by_node
from hypergraph_ssl.learning.features import Features
from hypergraph_ssl.learning.features.blocks import Matrix
from hypergraph_ssl.learning.kinds import Kinds
from hypergraph_ssl.learning.task import Data, Known

WORDS = "words"
FEATURES = "features"
HYPEREDGES = "hyperedges"  # the kind of those that have none

_MIN_MEMBERS = 2
_MIN_SCORE = 3.84  # the 95th percentile of G² where the rates are equal
# In large groups even a trifling difference is significant, so it must also be this large.
_MIN_RATIO = 1.5
_MIN_DEVIATIONS = 0.5


@dataclass(frozen=True, eq=False)
class Description:
    """What sets each group apart from all other nodes.

    Attributes
    ----------
    sizes : pandas.Series
        By group, its number of nodes, largest first.
    traits : pandas.DataFrame
        A row for each telling trait, the best of each ``group`` and ``kind`` first. The kind is
        "words", "features" or a kind of hyperedge. ``name`` is the text to show, and ``score`` is
        G². ``inside`` and ``outside`` are the shares of the group and of the other nodes that have
        the trait; for a measurement they are the means, in standard deviations from the whole's.
    """

    sizes: pd.Series
    traits: pd.DataFrame

    def of(self, group: Hashable) -> dict[str, list[str]]:
        """The names of one group's traits, by kind. A kind without any is left out."""
        own = self.traits[self.traits["group"] == group]
        return {kind: names.tolist() for kind, names in own.groupby("kind", sort=False)["name"]}


class _Scored(NamedTuple):
    """Pairs of a group and a column that pass the thresholds."""

    groups: np.ndarray
    columns: np.ndarray
    scores: np.ndarray
    inside: np.ndarray
    outside: np.ndarray


def describe_groups(data: Data, groups: pd.Series, n: int = 8) -> Description:
    """Each group's size, and its ``n`` most telling traits of each kind.

    ``groups`` gives the class or cluster by node id. A node that it leaves out, or for which it is
    missing, belongs to no group. Weights play no part, but a hyperedge of weight 0 is ignored.

    >>> H = Hypergraph({"ann": [0, 1, 2], "bo": [3, 4, 5], "cy": [2, 3]}, nodes=range(6))
    >>> texts = ["a gene", "a gene map", "one gene", "a quark", "a quark map", "one quark"]
    >>> describe_groups(Data(H, texts), pd.Series(list("xxxyyy"))).of("x")
    {'words': ['gene'], 'hyperedges': ['ann']}
    """
    n = check_count(n, "n")
    known = Known.parse(groups, data.nodes)
    entries = np.ones(len(known.rows), np.float32), (known.codes, known.rows)
    members = sp.csr_array(entries, (len(known.classes), len(data.nodes)))

    tables = [_table(_Scored(*np.empty((5, 0), int)), np.empty(0, object), WORDS)]
    if data.features is not None:
        tables += _feature_tables(members, data.features)
    if data.hypergraph is not None:
        tables += _hyperedge_tables(members, data.hypergraph, data.kinds)
    traits = _best(pd.concat(tables, ignore_index=True), n)
    traits["group"] = known.classes[traits["group"]]
    sizes = pd.Series(known.counts(), known.classes.rename("group"), name="size")
    return Description(sizes.sort_values(ascending=False, kind="stable"), traits)


def _feature_tables(members: sp.csr_array, features: Features) -> Iterator[pd.DataFrame]:
    """The words, then the categories, then the measurements."""
    rows = features.rows
    names = np.array([x if isinstance(x, str) else f"feature {x}" for x in features.names], object)
    # Measurements are centred, and the weights of words and categories are never negative.
    is_measurement = np.zeros(len(names), bool)
    is_measurement[(rows < 0).nonzero()[1]] = True

    counted = np.flatnonzero(~is_measurement)
    has = sp.csr_array((rows[:, counted] if is_measurement.any() else rows) > 0)
    words, is_category = _words_and_categories(has, names[counted], features.sources[counted])

    # A word is one word in the title and in the abstract.
    codes, vocabulary = pd.factorize(words)
    columns = np.flatnonzero(codes >= 0)
    merges = (
        np.ones(len(columns), bool),
        (columns.astype(np.int32), codes[columns].astype(np.int32)),
    )
    has_word = has @ sp.csr_array(merges, (len(words), len(vocabulary)))
    has_text = np.diff(has_word.indptr) > 0
    yield _table(_score_counts(members, has_word, has_text), vocabulary, WORDS)

    scored = _score_counts(members, has[:, is_category], features.present)
    yield _table(scored, names[counted][is_category], FEATURES)

    scored = _score_means(members, rows[:, is_measurement], features.present)
    table = _table(scored, names[is_measurement], FEATURES)
    directions = np.where(scored.inside > scored.outside, "high ", "low ").astype(object)
    yield table.assign(name=pd.Series(directions + table["name"].to_numpy(), dtype=object))


def _words_and_categories(
    has: sp.csr_array, names: np.ndarray, sources: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each column's word or None, and a mask of the categories, from names such as "title: gene".

    A short cell is in the features both whole, as "wine=dry red", and by its words. Where most
    cells of a source are whole, it is described by those alone, and otherwise by its words alone.
    """
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    is_whole = np.array(["=" in name for name in names], bool)
    n_sources = sources.max(initial=-1) + 1

    def n_rows_by_source(chosen: np.ndarray) -> np.ndarray:
        places = np.flatnonzero(chosen).astype(np.int32), sources[chosen].astype(np.int32)
        by_source = sp.csr_array((np.ones(chosen.sum(), bool), places), (len(names), n_sources))
        return np.bincount((has @ by_source).indices, minlength=n_sources)

    is_categorical = (2 * n_rows_by_source(is_whole) > n_rows_by_source(~is_whole))[sources]
    words = np.array([name.rpartition(": ")[2] for name in names], object)
    is_stop_word = np.array([word in ENGLISH_STOP_WORDS for word in words], bool)
    words[is_whole | is_categorical | is_stop_word] = None
    return words, is_whole & is_categorical


def _hyperedge_tables(
    members: sp.csr_array, hypergraph: Hypergraph, kinds: Kinds | None
) -> Iterator[pd.DataFrame]:
    """The hyperedges, named by their ids without the kind that `from_table` puts before them."""
    has = connecting_by_node(hypergraph).to_scipy().astype(bool)
    scored = _score_counts(members, has, np.ones(hypergraph.n_nodes, bool))

    columns, used = pd.factorize(scored.columns)
    kind_names = np.full(len(used), HYPEREDGES, object)
    if kinds is not None:
        shown = [HYPEREDGES if pd.isna(name) is True else str(name) for name in kinds.names]
        kind_names = np.array(shown, object)[kinds.codes[used]]
    edges = ids.as_array(hypergraph.edges[used])
    names = [str(edge).removeprefix(f"{k}: ") for edge, k in zip(edges, kind_names, strict=True)]
    table = _table(scored._replace(columns=columns), np.array(names, object), kind_names[columns])
    yield table.sort_values("kind", kind="stable")


def _score_counts(members: sp.csr_array, has: sp.csr_array, present: np.ndarray) -> _Scored:
    """The columns that a group's nodes have more often than others, among the nodes present."""
    counts = members @ has
    counts.data[counts.data < _MIN_MEMBERS] = 0
    counts.eliminate_zeros()
    groups, columns = counts.tocoo().coords
    totals = np.bincount(has.indices, minlength=has.shape[1])[columns]
    n_inside = (members @ present.astype(float))[groups]
    n_outside = np.maximum(present.sum() - n_inside, 1)
    inside = counts.data / n_inside
    outside = (totals - counts.data) / n_outside

    overall = totals / present.sum()
    scores = n_inside * xlogy(inside, inside / overall)
    scores += n_outside * xlogy(outside, outside / overall)
    scored = _Scored(groups, columns, 2 * scores, inside, outside)
    return _passing(scored, inside >= _MIN_RATIO * outside)


def _score_means(members: sp.csr_array, centred: Matrix, present: np.ndarray) -> _Scored:
    """The columns whose mean in a group differs from the others'. G² is the squared z-score."""
    sums = sp.coo_array(members @ centred)
    groups, columns = sums.coords
    n_present = max(present.sum(), 1)
    deviations = np.sqrt((centred * centred).sum(axis=0, dtype=float) / n_present)
    n_inside = (members @ present.astype(float))[groups]
    n_outside = np.maximum(n_present - n_inside, 1)
    inside = sums.data / deviations[columns] / n_inside
    outside = -inside * n_inside / n_outside  # since each column sums to 0

    gaps = np.abs(inside - outside)
    scored = _Scored(groups, columns, gaps**2 * n_inside * n_outside / n_present, inside, outside)
    return _passing(scored, (gaps >= _MIN_DEVIATIONS) & (n_inside >= _MIN_MEMBERS))


def _passing(scored: _Scored, is_large: np.ndarray) -> _Scored:
    passes = is_large & (scored.scores >= _MIN_SCORE)
    return _Scored(*(values[passes] for values in scored))


def _table(scored: _Scored, names: np.ndarray, kinds: str | np.ndarray) -> pd.DataFrame:
    columns = {
        "group": scored.groups.astype(int),
        "kind": pd.Series(kinds, range(len(scored.groups)), object),
        "name": pd.Series(names[scored.columns], dtype=object),
        "score": scored.scores.astype(float),
        "inside": scored.inside.astype(float),
        "outside": scored.outside.astype(float),
    }
    return pd.DataFrame(columns)


def _best(traits: pd.DataFrame, n: int) -> pd.DataFrame:
    """The ``n`` highest scores of each group and kind. Ties go to the name that sorts first."""
    kinds, _ = pd.factorize(traits["kind"])
    names, _ = pd.factorize(traits["name"], sort=True)
    order = np.lexsort((names, -traits["score"].to_numpy(np.float32), kinds, traits["group"]))
    return traits.iloc[order].groupby(["group", "kind"]).head(n).reset_index(drop=True)
