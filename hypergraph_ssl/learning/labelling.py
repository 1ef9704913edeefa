"""The result of `label`."""

from functools import cached_property

import numpy as np
import pandas as pd

from hypergraph_ssl.learning.method import Scores
from hypergraph_ssl.learning.task import Known


class Labelling:
    """Labels for all nodes.

    Attributes
    ----------
    labels : pandas.Series
        By node id; missing where nothing supports a guess.
    probabilities : pandas.DataFrame
        A column for each class; NaN for a node without a label.
    method : str
    """

    def __init__(self, nodes: pd.Index, known: Known, scores: Scores, method: str) -> None:
        self._known, self._scores, self.method = known, scores, method
        self._codes = predict(known, scores)
        self.labels = pd.Series(
            pd.Categorical.from_codes(self._codes, known.classes), nodes, name="label"
        )

    @cached_property
    def probabilities(self) -> pd.DataFrame:
        values = self._scores.probabilities
        if values is None:
            values = np.maximum(self._scores.values, 0)
            empty = np.flatnonzero(values.sum(axis=1) == 0)
            values[empty, self._codes[empty]] = 1
            values /= values.sum(axis=1, keepdims=True)
        values[self._codes < 0] = np.nan
        values[self._known.rows] = self._known.one_hot()
        return pd.DataFrame(values, self.labels.index, self._known.classes, copy=False)

    def to_frame(self) -> pd.DataFrame:
        """Each node's label, its probability, and its source: given, predicted or unreachable."""
        source = np.where(self._codes < 0, 2, 1)
        source[self._known.rows] = 0
        confidence = self.probabilities.to_numpy()[np.arange(len(source)), self._codes]
        sources = pd.Categorical.from_codes(source, ["given", "predicted", "unreachable"])
        columns = {"label": self.labels.array, "confidence": confidence, "source": sources}
        return pd.DataFrame(columns, self.labels.index.rename("node"))

    def __repr__(self) -> str:
        given, missing = len(self._known.rows), int((self._codes < 0).sum())
        return (
            f"<Labelling by {self.method}: {given:,} given, "
            f"{len(self._codes) - given - missing:,} predicted, {missing:,} unreachable>"
        )


def predict(known: Known, scores: Scores) -> np.ndarray:
    """Each node's class number: the given one, else the best score's, or -1 without support."""
    values = scores.values
    codes = values.argmax(axis=1)
    best = np.take_along_axis(values, codes[:, None], axis=1)[:, 0]
    zero = np.flatnonzero(best == 0)
    codes[np.isnan(best)] = codes[zero[~values[zero].any(axis=1)]] = -1
    codes[known.rows] = known.codes
    return codes
