"""Measuring methods by hiding known labels."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl._utils.parallel import parallel_map
from hypergraph_ssl.core.graph import accept_networkx
from hypergraph_ssl.energies.energy import BaseEnergy
from hypergraph_ssl.learning.folds import shuffled
from hypergraph_ssl.learning.label import choose
from hypergraph_ssl.learning.labelling import predict
from hypergraph_ssl.learning.method import Method
from hypergraph_ssl.learning.task import Data, Known

_COLUMNS = ["method", "rate", "trial", "accuracy", "macro_f1", "coverage", "seconds", "features"]


def evaluate(
    data: Any,
    labels: Any,
    features: Any = None,
    methods: Any = "auto",
    *,
    rates: Any = None,
    trials: int = 10,
    folds: int | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Hide some of the known labels, and measure how well each method recovers them.

    All nodes stay in the data, and all methods see the same draws. Each method is set up once.

    Parameters
    ----------
    data, labels, features
        As for `label`. Methods that use structure alone get no features, and the result says so.
    methods
        One ``method`` of `label`, a list of them, or a mapping from names of your own to them.
    rates
        How many labels of each class to show, or a list of such rates: a float is a share
        (rounded down, but at least one label), an integer is a count. The default is 0.1.
    trials
        Random draws at each rate.
    folds
        Instead of drawing, deal each class into this many folds, and hide each fold in turn.
    random_state
        The seed of the draws.
    n_jobs
        joblib workers that share the draws, as in scikit-learn. Results do not depend on it.

    Returns
    -------
    pandas.DataFrame
        A row for each ``method``, ``rate`` and ``trial``, with the ``accuracy`` and ``macro_f1``
        on the hidden labels, the ``coverage`` (the share of them that got a guess; the others
        count as wrong), the ``seconds`` after set-up, and whether the method got ``features``.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([[0, 1, 2], [0, 1, 2], [2, 3], [3, 4, 5], [3, 4, 5]])
    >>> table = evaluate(H, dict(enumerate("aaabbb")), methods=["auto", "clique"], rates=2)
    >>> table.groupby("method").accuracy.mean().to_dict()
    {'auto': 1.0, 'clique': 1.0}
    """
    seed = int(np.random.default_rng(random_state).integers(2**32))
    named = _named(methods, seed)
    if not any(method.uses_features for method in named.values()):
        choose(next(iter(named.values())), features, seed)
    data = accept_networkx(unwrap(data))  # once, and not again in each worker
    parsed = Data(data, features)
    known = Known.parse(labels, parsed.nodes)
    folds = unwrap(folds)
    draws = _draws(known, rates, trials, folds)
    study = _Study(data, parsed.features, known, named, len(draws), folds, seed)
    rows = parallel_map(study.run, list(enumerate(draws)), n_jobs)
    bar = tqdm(rows, "Evaluating", len(draws) * len(named), leave=False, disable=None, unit="fit")
    return pd.DataFrame([row for _, row in sorted(bar)], columns=_COLUMNS)


@dataclass(frozen=True)
class _Study:
    """All that a worker needs. It makes its own draws from the seed."""

    data: Any
    features: Any
    known: Known
    methods: dict[Any, Method]
    solves: int
    folds: int | None
    seed: int

    def run(self, draws: Sequence[Any]) -> Iterator[tuple[tuple[int, int], tuple[Any, ...]]]:
        """Each row of the result, after its place in the table."""
        data, known = Data(self.data, self.features), self.known
        for first, (name, method) in enumerate(self.methods.items()):
            scorer = method.prepare(data, self.solves)
            got_features = method.uses_features and self.features is not None
            for second, (rate, trial) in draws:
                hidden = self._hidden(data.nodes, rate, trial)
                shown, start = known.without(hidden), time.perf_counter()
                present, codes = np.unique(shown.codes, return_inverse=True)
                shown = Known(shown.rows, codes, known.classes[present])
                guesses = np.r_[present, -1][predict(shown, scorer(shown))[known.rows[hidden]]]
                seconds = time.perf_counter() - start
                measures = _measures(known.codes[hidden], guesses, len(known.classes))
                yield (first, second), (name, rate, trial, *measures, seconds, got_features)

    def _hidden(self, nodes: pd.Index, rate: float, trial: int) -> np.ndarray:
        if self.folds:
            return shuffled(self.known, nodes, self.seed)[trial :: self.folds]
        order, sizes = shuffled(self.known, nodes, [self.seed, trial]), self.known.counts()
        stops = np.cumsum(sizes) - sizes + _shown(sizes, rate)
        return order[np.arange(len(order)) >= np.repeat(stops, sizes)]


def _named(methods: Any, seed: int) -> dict[Any, Method]:
    if isinstance(methods, str | Method | BaseEnergy):
        methods = [methods]
    if isinstance(methods, Mapping):
        named = {name: choose(method, None, seed) for name, method in methods.items()}
    else:
        chosen = [choose(method, None, seed) for method in methods]
        if len(named := {method.name: method for method in chosen}) < len(chosen):
            raise ValueError("Two methods have one name: give a mapping from names to methods.")
    if not named:
        raise ValueError("No method was given.")
    return named


def _draws(known: Known, rates: Any, trials: int, folds: int | None) -> list[tuple[float, int]]:
    """The rate and the trial of each."""
    if folds is not None:
        if rates is not None:
            raise ValueError("Give rates or folds, not both.")
        if check_count(folds, "folds", 2) > len(known.rows):
            raise ValueError(f"{len(known.rows):,} labels cannot fill {folds:,} folds.")
        return [(1 - 1 / folds, fold) for fold in range(folds)]
    rates = 0.1 if rates is None else unwrap(rates)
    rates = [rates] if np.isscalar(rates) else list(map(unwrap, rates))
    if not rates:
        raise ValueError("No rate was given.")
    for rate in rates:
        if (_shown(known.counts(), rate) >= known.counts()).all():
            raise ValueError(f"The rate {rate} shows every label, and leaves none to test on.")
    return [(rate, trial) for rate in rates for trial in range(check_count(trials, "trials"))]


def _shown(sizes: np.ndarray, rate: Any) -> np.ndarray:
    """The number of labels shown of each class."""
    if not isinstance(rate, float | np.floating):
        return np.minimum(sizes, check_count(rate, "A rate that is not a float"))
    if not 0 < rate < 1:
        raise ValueError(f"A rate is a share between 0 and 1, or a whole count, not {rate}.")
    return np.maximum((rate * sizes + 1e-9).astype(int), 1)


def _measures(truth: np.ndarray, guesses: np.ndarray, n_classes: int) -> tuple[Any, ...]:
    """Accuracy, F1 averaged over the classes that are true or guessed, and coverage."""
    right, covered = guesses == truth, guesses >= 0
    mentions = np.bincount(np.r_[truth, guesses[covered]], minlength=n_classes)
    hits = np.bincount(truth[right], minlength=n_classes)
    return right.mean(), np.mean(2 * hits[mentions > 0] / mentions[mentions > 0]), covered.mean()
