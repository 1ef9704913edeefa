"""Measuring methods by hiding known labels."""

import time
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from tqdm import tqdm

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl._utils.parallel import parallel_map
from hypergraph_ssl._utils.types import IdKey, Labels, RandomState
from hypergraph_ssl.core.graph import accept_networkx
from hypergraph_ssl.energies.energy import BaseEnergy
from hypergraph_ssl.learning.features import Features
from hypergraph_ssl.learning.folds import held_out, shuffled_by_class
from hypergraph_ssl.learning.methods.base import Method, Scorer, check_takes_features
from hypergraph_ssl.learning.methods.names import MethodLike, resolve
from hypergraph_ssl.learning.scores import NO_CLASS, predict_codes
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.learning.types import DataLike, FeaturesLike

Methods: TypeAlias = MethodLike | Iterable[MethodLike] | Mapping[IdKey, MethodLike]
Rates: TypeAlias = float | Iterable[float]

_DEFAULT_RATE = 0.1


def evaluate(
    data: DataLike,
    labels: Labels,
    features: FeaturesLike | None = None,
    methods: Methods = "auto",
    *,
    rates: Rates | None = None,
    trials: int = 10,
    folds: int | None = None,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Hide some of the known labels, and measure how well each method recovers them.

    All nodes stay in the data, and all methods see the same draws. Each method is set up once.

    Parameters
    ----------
    data : Hypergraph, Graph, networkx graph or array of shape (n_nodes, n_dimensions)
        As for `label`.
    labels : mapping or Series
        From node id to class. None and NaN mean unknown.
    features : array of shape (n_nodes, n_features), texts, DataFrame or mapping, optional
        As for `label`. Methods that use structure alone get no features, and the result says so.
    methods : str, methods.Method, energy, list or mapping, default="auto"
        One ``method`` of `label`, a list of them, or a mapping from names of your own to them.
    rates : float, int or list, optional
        How many labels of each class to show, or a list of such rates: a float is a share
        (rounded down, but at least one label), an integer is a count. The default is 0.1.
    trials : int, default=10
        The number of random draws at each rate.
    folds : int, optional
        Instead of drawing, deal each class into this many folds, and hide each fold in turn.
    random_state : int, numpy Generator or None, default=0
        The seed of the draws.
    n_jobs : int, optional
        The number of joblib workers that share the draws. Results do not depend on it.

    Returns
    -------
    pandas.DataFrame
        A row for each ``method``, ``rate`` and ``trial``, with the ``accuracy`` and ``macro_f1``
        on the hidden labels, the ``coverage`` (the share of them that got a guess; the others
        count as wrong), the ``seconds`` after set-up, and whether the method got ``features``.

    See Also
    --------
    suspects : The hidden labels that a method gets wrong, node by node.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([[0, 1, 2], [0, 1, 2], [2, 3], [3, 4, 5], [3, 4, 5]])
    >>> table = evaluate(H, dict(enumerate("aaabbb")), methods=["auto", "clique"], rates=2)
    >>> table.groupby("method").accuracy.mean().to_dict()
    {'auto': 1.0, 'clique': 1.0}
    """
    seed = int(np.random.default_rng(random_state).integers(2**32))
    named = _by_name(methods, seed)
    if features is not None:  # at least one method must take them
        check_takes_features(max(named.values(), key=lambda method: method.uses_features))
    data = accept_networkx(unwrap(data))  # once, and not again in each worker
    parsed = Data(data, features)
    known = Known.parse(labels, parsed.nodes)

    sampler: _RandomDraws | _CrossValidation
    if folds is None:
        sampler = _RandomDraws(known, parsed.nodes, seed, rates, trials)
    elif rates is None:
        sampler = _CrossValidation(known, parsed.nodes, seed, folds)
    else:
        raise ValueError("Give rates or folds, not both.")

    experiment = _Experiment(data, parsed.features, known, named, sampler)
    n_draws = len(sampler.draws)
    results = parallel_map(experiment.run, range(n_draws), n_jobs)
    bar = tqdm(results, "Evaluating", n_draws * len(named), leave=False, disable=None, unit="fit")
    rows = dict(iter(bar))
    return pd.DataFrame([rows[place] for place in sorted(rows)])


class _Draw(NamedTuple):
    """One choice of the labels to hide."""

    rate: float
    trial: int


class _Row(NamedTuple):
    """A row of the result."""

    method: Hashable
    rate: float
    trial: int
    accuracy: float
    macro_f1: float
    coverage: float
    seconds: float
    features: bool


class _RandomDraws:
    """Shows a random sample of each class. Within a trial, a higher rate only adds labels."""

    def __init__(
        self, known: Known, nodes: pd.Index, seed: int, rates: Rates | None, trials: int
    ) -> None:
        self.known = known
        self.nodes = nodes
        self.seed = seed
        rates = _list_rates(rates)
        for rate in rates:
            if (_shown_counts(known.counts(), rate) >= known.counts()).all():
                raise ValueError(f"The rate {rate} shows every label, and leaves none to test on.")
        trials = check_count(trials, "trials")
        self.draws = [_Draw(rate, trial) for rate in rates for trial in range(trials)]

    def hidden(self, draw: _Draw) -> np.ndarray:
        """The positions in ``known.rows`` to hide."""
        order = shuffled_by_class(self.known, self.nodes, [self.seed, draw.trial])
        class_sizes = self.known.counts()
        class_starts = np.cumsum(class_sizes) - class_sizes
        codes = self.known.codes[order]
        rank_in_class = np.arange(len(order)) - class_starts[codes]
        return order[rank_in_class >= _shown_counts(class_sizes, draw.rate)[codes]]


class _CrossValidation:
    """Hides each fold in turn."""

    def __init__(self, known: Known, nodes: pd.Index, seed: int, n_folds: int) -> None:
        n_folds = check_count(n_folds, "folds", 2)
        if n_folds > len(known.rows):
            raise ValueError(f"{len(known.rows):,} labels cannot fill {n_folds:,} folds.")
        self.folds = list(held_out(known.rows, shuffled_by_class(known, nodes, seed), n_folds))
        self.draws = [_Draw(1 - 1 / n_folds, trial) for trial in range(n_folds)]

    def hidden(self, draw: _Draw) -> np.ndarray:
        """The positions in ``known.rows`` to hide."""
        return self.folds[draw.trial].hidden


@dataclass(frozen=True)
class _Experiment:
    """All that a worker needs."""

    data: DataLike
    features: Features | None
    known: Known
    methods: dict[Hashable, Method]
    sampler: _RandomDraws | _CrossValidation

    def run(self, draw_numbers: Sequence[int]) -> Iterator[tuple[int, _Row]]:
        """Try every method on these draws. Each row comes after its place in the table."""
        data = Data(self.data, self.features)
        n_draws = len(self.sampler.draws)
        for method_number, (name, method) in enumerate(self.methods.items()):
            scorer = method.prepare(data, n_draws)
            got_features = method.uses_features and self.features is not None
            for draw_number in draw_numbers:
                draw = self.sampler.draws[draw_number]
                hidden = self.sampler.hidden(draw)
                start = time.perf_counter()
                guesses = _guess_hidden(scorer, self.known, hidden)
                seconds = time.perf_counter() - start
                measures = _measures(self.known.codes[hidden], guesses, len(self.known.classes))
                row = _Row(name, draw.rate, draw.trial, *measures, seconds, got_features)
                yield method_number * n_draws + draw_number, row


def _guess_hidden(scorer: Scorer, known: Known, hidden: np.ndarray) -> np.ndarray:
    """The codes predicted for the hidden labels. The method hears of no class that is not shown."""
    shown = known.without(hidden)
    shown_classes, renumbered = np.unique(shown.codes, return_inverse=True)
    shown = Known(shown.rows, renumbered, known.classes[shown_classes])
    guesses = predict_codes(shown, scorer(shown))[known.rows[hidden]]
    return np.where(guesses == NO_CLASS, NO_CLASS, shown_classes[guesses])


def _measures(truth: np.ndarray, guesses: np.ndarray, n_classes: int) -> tuple[float, float, float]:
    """Accuracy, F1 averaged over the classes that are true or guessed, and coverage."""
    is_right = guesses == truth
    is_guessed = guesses != NO_CLASS
    n_right = np.bincount(truth[is_right], minlength=n_classes)
    n_true = np.bincount(truth, minlength=n_classes)
    n_guessed = np.bincount(guesses[is_guessed], minlength=n_classes)
    occurs = n_true + n_guessed > 0
    f1 = 2 * n_right[occurs] / (n_true + n_guessed)[occurs]
    return is_right.mean(), f1.mean(), is_guessed.mean()


def _by_name(methods: Methods, seed: int) -> dict[Hashable, Method]:
    if isinstance(methods, str | Method | BaseEnergy):
        methods = [methods]
    if isinstance(methods, Mapping):
        named = {name: resolve(method, seed) for name, method in methods.items()}
    else:
        resolved = [resolve(method, seed) for method in methods]
        named = {method.name: method for method in resolved}
        if len(named) < len(resolved):
            raise ValueError("Two methods have one name: give a mapping from names to methods.")
    if not named:
        raise ValueError("No method was given.")
    return named


def _list_rates(rates: Rates | None) -> list[float]:
    given = _DEFAULT_RATE if rates is None else unwrap(rates)
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = [given]
    listed = [unwrap(rate) for rate in given]
    if not listed:
        raise ValueError("No rate was given.")
    return listed


def _shown_counts(class_sizes: np.ndarray, rate: float) -> np.ndarray:
    """The number of labels to show of each class."""
    if not isinstance(rate, float | np.floating):
        return np.minimum(class_sizes, check_count(rate, "A rate that is not a float"))
    if not 0 < rate < 1:
        raise ValueError(f"A rate is a share between 0 and 1, or a whole count, not {rate}.")
    rounded_down = (rate * class_sizes + 1e-9).astype(int)  # 0.29 * 100 is just below 29
    return np.maximum(rounded_down, 1)
