"""The report's tables: the groups with their telling traits, and the rows to check first."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hypergraph_ssl.io.tables.cells import as_text
from hypergraph_ssl.io.tables.columns import fold_name
from hypergraph_ssl.io.tables.records import from_table
from hypergraph_ssl.learning.inspection.description import FEATURES, WORDS, describe_groups
from hypergraph_ssl.learning.labelling import Labelling
from hypergraph_ssl.learning.novelty import NOVEL_FROM
from hypergraph_ssl.learning.randomness import id_hashes
from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.plot.report.grouping import Grouping
from hypergraph_ssl.plot.report.records import Records, shortened

_MAX_GROUPS = 100
_MAX_KINDS = 5  # of traits, for one group
_N_WORDS = 10
_N_OTHER_TRAITS = 5
_MAX_TRAIT_CHARACTERS = 60
_N_ROWS = 12


@dataclass(frozen=True)
class Group:
    """A line in the table of classes or clusters."""

    name: str
    color: str
    size: int
    n_given: int | None
    traits: dict[str, list[str]]  # by kind

    @property
    def hint(self) -> str:
        """A few words for a group that has only a number."""
        return ", ".join(self.traits.get(WORDS, self.traits.get(FEATURES, []))[:2])


@dataclass(frozen=True)
class Row:
    """A line in a table of predicted nodes."""

    title: str
    byline: str
    link: str | None
    label: str
    color: str
    runner_up: str
    confidence: float
    novelty: float


@dataclass(frozen=True)
class Review:
    """The predictions to check first."""

    n_given: int
    n_predicted: int
    n_novel: int
    least_certain: list[Row]
    most_novel: list[Row]


def list_groups(grouping: Grouping, records: Records) -> list[Group]:
    """The largest groups."""
    n_listed = min(len(grouping.groups), _MAX_GROUPS)
    is_listed = (grouping.codes >= 0) & (grouping.codes < n_listed)
    listed = pd.Series(grouping.codes, grouping.data.nodes)[is_listed]
    sources = [grouping.data, *_unused_columns(grouping.data, records)]
    traits = pd.concat(describe_groups(data, listed, _N_WORDS).traits for data in sources)

    n_given = [None] * n_listed
    if grouping.labelling is not None:
        is_given = grouping.labelling.to_frame()["source"].to_numpy() == "given"
        n_given = np.bincount(grouping.codes[is_given], minlength=n_listed).tolist()
    return [
        Group(
            name=shortened(grouping.names[code]),
            color=grouping.legend["color"][min(code, grouping.n_colored)],
            size=int(grouping.sizes[code]),
            n_given=n_given[code],
            traits=_names_by_kind(traits[traits["group"] == code]),
        )
        for code in range(n_listed)
    ]


def review(result: Labelling, grouping: Grouping, records: Records) -> Review:
    """Count the predictions, and list the least certain and the most novel."""
    sources = result.to_frame()["source"].to_numpy()
    predicted = np.flatnonzero(sources == "predicted")
    predicted = predicted[np.argsort(id_hashes(records.nodes[predicted]))]  # which breaks ties
    confidence = result.confidence.to_numpy()
    novelty = result.novelty.to_numpy()
    class_codes = grouping.groups.get_indexer(result.probabilities.columns)

    def lowest(values: np.ndarray) -> list[Row]:
        rows = predicted[np.argsort(values[predicted], kind="stable")[:_N_ROWS]]
        codes = grouping.codes[rows]
        rivals = np.where(class_codes == codes[:, None], -1, result.probabilities.to_numpy()[rows])
        columns = [
            records.shown_titles(rows),
            records.bylines(rows),
            records.links(rows),
            grouping.names[codes],
            grouping.legend["color"][grouping.color_codes[rows]],
            grouping.names[class_codes[rivals.argmax(axis=1)]],
            confidence[rows],
            novelty[rows],
        ]
        return [Row(*cells) for cells in zip(*columns, strict=True)]

    return Review(
        n_given=int(np.sum(sources == "given")),
        n_predicted=len(predicted),
        n_novel=int(np.sum(novelty[predicted] >= NOVEL_FROM)),
        least_certain=lowest(confidence) if len(grouping.groups) > 1 else [],
        most_novel=lowest(-novelty),
    )


def _unused_columns(data: Data, records: Records) -> list[Data]:
    """The titles and authors, as data to describe, if the groups were found without such."""
    kinds = [] if data.kinds is None else list(map(fold_name, data.kinds.names))
    lacks_authors = records.authors is not None and "authors" not in kinds
    titles = (
        as_text(records.titles) if records.titles is not None and data.features is None else None
    )
    if titles is None and not lacks_authors:
        return []
    columns = {"authors": records.authors} if lacks_authors else {}
    return [Data(from_table(pd.DataFrame(columns, data.nodes), list(columns)), titles)]


def _names_by_kind(traits: pd.DataFrame) -> dict[str, list[str]]:
    """One group's most telling kinds of trait: words first, and the others by name."""
    kinds = traits.groupby("kind")["score"].max().nlargest(_MAX_KINDS).index
    names = {}
    for kind in sorted(kinds, key=lambda kind: (kind != WORDS, kind != FEATURES, fold_name(kind))):
        best = traits["name"][traits["kind"] == kind][: None if kind == WORDS else _N_OTHER_TRAITS]
        names[kind] = [shortened(name, _MAX_TRAIT_CHARACTERS) for name in best]
    return names
