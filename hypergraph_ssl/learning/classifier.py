"""`label` as a scikit-learn estimator."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl.geometry.neighbors import nearest
from hypergraph_ssl.learning.label import label


class HypergraphClassifier(ClassifierMixin, BaseEstimator):
    """A semi-supervised classifier of points. In ``y``, −1 marks an unlabelled point.

    ``fit`` labels all the training points with `label`. A new point gets the mean probabilities
    of its nearest training points, weighted by their inverse squared distance.

    Parameters
    ----------
    method, priors, random_state, n_jobs
        As for `label`.
    n_neighbors
        The training points consulted for a new point.

    Attributes
    ----------
    classes_ : numpy.ndarray
    transduction_ : numpy.ndarray
        The label of each training point. One that the method leaves without a label is treated
        as a new point.
    label_distributions_ : numpy.ndarray
        Each training point's probability of each class.
    estimated_accuracy_ : float or None
        See `Labelling`.

    Examples
    --------
    >>> X = [[0.0], [0.2], [0.4], [5.0], [5.2], [5.4]]
    >>> model = HypergraphClassifier().fit(X, [0, -1, -1, -1, -1, 1])
    >>> model.transduction_, model.predict([[4.0]])
    (array([0, 0, 0, 1, 1, 1]), array([1]))
    """

    def __init__(
        self,
        method: Any = "auto",
        *,
        n_neighbors: int = 10,
        priors: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.method, self.n_neighbors, self.priors = method, n_neighbors, priors
        self.random_state, self.n_jobs = random_state, n_jobs

    def fit(self, X: Any, y: Any) -> HypergraphClassifier:
        """Label the points X, of which those with ``y != -1`` are known."""
        check_count(self.n_neighbors, "n_neighbors")
        X, y = validate_data(
            self, unwrap(X), unwrap(y), accept_sparse="csr", dtype=[np.float64, np.float32]
        )
        given = _labelled_rows(y)
        check_classification_targets(y[given])
        classes = np.unique(y[given])
        if len(classes) == 1 and len(given) < len(y):
            raise ValueError(
                f"y has only the class {classes[0]}, because -1 marks an unlabelled point. If -1 "
                "is a class, give it another value, such as 0; if not, label a second class."
            )
        self.classes_ = classes
        result = label(
            X,
            pd.Series(y[given], given),
            method=self.method,
            priors=self.priors,
            random_state=self.random_state,
            n_jobs=self.n_jobs,
        )
        self.estimated_accuracy_ = result.estimated_accuracy
        values = result.probabilities.to_numpy(copy=True)
        missing = np.isnan(values[:, 0])
        self._points, self._values = X[~missing], values[~missing]
        if missing.any():
            values[missing] = self._extend(X[missing])
        self.label_distributions_ = values
        self.transduction_ = self.classes_[values.argmax(axis=1)]
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each point's probability of each of ``classes_``."""
        check_is_fitted(self)
        return self._extend(validate_data(self, unwrap(X), accept_sparse="csr", reset=False))

    def predict(self, X: Any) -> np.ndarray:
        """Each point's most probable class."""
        codes = self.predict_proba(X).argmax(axis=1)
        return self.classes_[codes]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy on the labelled points of X: those with ``y == -1`` do not count."""
        predicted, truth = self.predict(X), column_or_1d(unwrap(y))
        weights = np.ones(len(truth)) if sample_weight is None else np.asarray(sample_weight)
        check_consistent_length(predicted, truth, weights)
        given = _labelled_rows(truth)
        return float(accuracy_score(truth[given], predicted[given], sample_weight=weights[given]))

    def _extend(self, X: Any) -> np.ndarray:
        positions, distances = nearest(self._points, self.n_neighbors, queries=X)
        ones = np.ones_like(distances)
        weights = np.divide(distances[:, :1], distances, out=ones, where=distances > 0) ** 2
        total = np.zeros((len(weights), len(self.classes_)))
        for column, weight in zip(positions.T, weights.T, strict=True):
            total += weight[:, None] * self._values[column]
        return total / total.sum(axis=1, keepdims=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _labelled_rows(y: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(~pd.Series(y).isin([-1, "-1"]))  # among texts, −1 becomes text
    if not len(rows):
        raise ValueError("Every entry of y is -1: label at least one point.")
    return rows
