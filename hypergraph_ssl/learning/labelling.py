"""The result of `label`."""

from functools import cached_property

import numpy as np
import pandas as pd

from hypergraph_ssl.learning.method import Scores
from hypergraph_ssl.learning.task import Known

_TIE = 1e-7  # scores this near the best tie with it, so that rounding does not pick the class


class Labelling:
    """Labels for all nodes.

    Attributes
    ----------
    labels : pandas.Series
        By node id; missing where nothing supports a guess.
    probabilities : pandas.DataFrame
        A column for each class; NaN for a node without a label.
    confidence : pandas.Series
        The probability of each node's label. Only "auto" calibrates it.
    method : str
    blend : dict
        The share of each model that "auto" blended, largest first.
    estimated_accuracy : float or None
        That of "auto" on labels it held out; None with fewer than 10 of those, or if over a
        quarter of the labels are alone in their class.
    """

    def __init__(self, nodes: pd.Index, known: Known, scores: Scores, method: str) -> None:
        self._known, self._scores, self.method = known, scores, method
        self.blend = dict(sorted((scores.blend or {}).items(), key=lambda item: -item[1]))
        self.estimated_accuracy = scores.estimated_accuracy
        self._codes = predict(known, scores)
        self.labels = pd.Series(
            pd.Categorical.from_codes(self._codes, known.classes), nodes, name="label"
        )

    @cached_property
    def probabilities(self) -> pd.DataFrame:
        values = probabilities(self._known, self._scores, self._codes)
        return pd.DataFrame(values, self.labels.index, self._known.classes, copy=False)

    @cached_property
    def confidence(self) -> pd.Series:
        values = self.probabilities.to_numpy()[np.arange(len(self._codes)), self._codes]
        return pd.Series(values, self.labels.index, name="confidence")

    def to_frame(self) -> pd.DataFrame:
        """Each node's label, its probability, and its source: given, predicted or unreachable."""
        source = np.where(self._codes < 0, 2, 1)
        source[self._known.rows] = 0
        confidence = self.confidence.to_numpy()
        sources = pd.Categorical.from_codes(source, ["given", "predicted", "unreachable"])
        columns = {"label": self.labels.array, "confidence": confidence, "source": sources}
        return pd.DataFrame(columns, self.labels.index.rename("node"))

    def __repr__(self) -> str:
        given, missing = len(self._known.rows), int((self._codes < 0).sum())
        text = (
            f"<Labelling by {self.method}: {given:,} given, "
            f"{len(self._codes) - given - missing:,} predicted, {missing:,} unreachable"
        )
        if self.estimated_accuracy is not None:
            text += f"; estimated accuracy {self.estimated_accuracy:.0%}"
        return f"{text}>"


def predict(known: Known, scores: Scores) -> np.ndarray:
    """Each node's class number: the given one, else the best score's, or -1 without support."""
    values = scores.values
    best = np.take_along_axis(values, values.argmax(axis=1)[:, None], axis=1)[:, 0]
    codes = (values >= (best - _TIE * np.abs(best))[:, None]).argmax(axis=1)
    zero = np.flatnonzero(best == 0)
    codes[np.isnan(best)] = codes[zero[~values[zero].any(axis=1)]] = -1
    codes[known.rows] = known.codes
    return codes


def probabilities(known: Known, scores: Scores, codes: np.ndarray) -> np.ndarray:
    """A new array whose rows sum to 1, or are NaN, for the ``codes`` that `predict` gave."""
    values = scores.values if scores.probabilities is None else scores.probabilities
    values = np.maximum(values, 0, dtype=float)
    empty = np.flatnonzero(values.sum(axis=1) == 0)
    values[empty, codes[empty]] = 1
    values /= values.sum(axis=1, keepdims=True)
    values[codes < 0] = np.nan
    values[known.rows] = 0
    values[known.rows, known.codes] = 1
    return values
