"""k-means that gives exactly k groups."""

import warnings

import numpy as np

_STARTS = 10
_MAX_WORK = 2e9  # multiplications in one step of all the starts; a larger task gets fewer starts
_SAMPLE = 10_000  # rows on which the centres are found, or so many for each:
_SAMPLE_PER_GROUP = 50


def k_means(rows: np.ndarray, k: int, seed: int, weights: np.ndarray | None = None) -> np.ndarray:
    """A group for each row. Where too few rows differ, the largest groups are cut in two."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    sample = np.arange(len(rows))
    sample_size = max(_SAMPLE, _SAMPLE_PER_GROUP * k)
    if len(rows) > sample_size:
        sample = np.random.default_rng(seed).choice(sample, sample_size, replace=False)
    n_starts = int(np.clip(_MAX_WORK // (len(sample) * rows.shape[1] * k), 1, _STARTS))
    model = KMeans(k, n_init=n_starts, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(rows[sample], sample_weight=None if weights is None else weights[sample])
    groups = model.predict(rows)

    for empty in np.flatnonzero(np.bincount(groups, minlength=k) == 0):
        largest = np.flatnonzero(groups == np.bincount(groups).argmax())
        groups[largest[len(largest) // 2 :]] = empty
    return groups
