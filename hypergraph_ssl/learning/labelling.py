"""The result of `label`."""

from functools import cached_property

import numpy as np
import pandas as pd

from hypergraph_ssl.learning.scores import NO_CLASS, Scores, predict_codes, predict_probabilities
from hypergraph_ssl.learning.task import Known

_SOURCES = ["given", "predicted", "unreachable"]


class Labelling:
    """Labels for all nodes, as `label` returns them.

    Parameters
    ----------
    nodes : pandas.Index
        The node ids.
    known : methods.Known
        The given labels.
    scores : methods.Scores
        What the method made of them.
    method : str
        The method's name.

    Attributes
    ----------
    labels : pandas.Series
        By node id; missing where nothing supports a guess.
    probabilities : pandas.DataFrame
        A column for each class; NaN for a node without a label.
    confidence : pandas.Series
        The probability of each node's label. Only "auto" calibrates it.
    method : str
        The method's name.
    blend : dict
        The share of each model that "auto" blended, largest first.
    estimated_accuracy : float or None
        That of "auto" on labels it held out; None with fewer than 10 of those, or if over a
        quarter of the labels are alone in their class.
    """

    def __init__(self, nodes: pd.Index, known: Known, scores: Scores, method: str) -> None:
        self._known = known
        self._scores = scores
        self._codes = predict_codes(known, scores)
        classes = pd.Categorical.from_codes(self._codes, known.classes)
        self.labels = pd.Series(classes, nodes, name="label")
        self.method = method
        shares = scores.blend or {}
        self.blend = dict(sorted(shares.items(), key=lambda item: item[1], reverse=True))
        self.estimated_accuracy = scores.estimated_accuracy

    @cached_property
    def probabilities(self) -> pd.DataFrame:
        values = predict_probabilities(self._known, self._scores, self._codes)
        return pd.DataFrame(values, self.labels.index, self._known.classes, copy=False)

    @cached_property
    def confidence(self) -> pd.Series:
        # A node without a label has NaN in every column, so its code may pick any of them.
        values = self.probabilities.to_numpy()[np.arange(len(self._codes)), self._codes]
        return pd.Series(values, self.labels.index, name="confidence")

    def to_frame(self) -> pd.DataFrame:
        """The result as one table.

        Returns
        -------
        pandas.DataFrame
            By node, its ``label``, the ``confidence`` in that, and its ``source``: "given",
            "predicted" or "unreachable".
        """
        sources = np.full(len(self._codes), _SOURCES.index("predicted"))
        sources[self._codes == NO_CLASS] = _SOURCES.index("unreachable")
        sources[self._known.rows] = _SOURCES.index("given")
        columns = {
            "label": self.labels.array,
            "confidence": self.confidence.to_numpy(),
            "source": pd.Categorical.from_codes(sources, _SOURCES),
        }
        return pd.DataFrame(columns, self.labels.index.rename("node"))

    def __repr__(self) -> str:
        n_given = len(self._known.rows)
        n_unreachable = np.count_nonzero(self._codes == NO_CLASS)
        n_predicted = len(self._codes) - n_given - n_unreachable
        summary = f"{n_given:,} given, {n_predicted:,} predicted, {n_unreachable:,} unreachable"
        if self.estimated_accuracy is not None:
            summary += f"; estimated accuracy {self.estimated_accuracy:.0%}"
        return f"<Labelling by {self.method}: {summary}>"
