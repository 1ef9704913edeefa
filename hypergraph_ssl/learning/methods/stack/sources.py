"""Learning a weight for each source of features: a text, a category, a measurement.

1. Sources get an equal say by the variance along their leading directions, as in multiple factor
   analysis. Equal lengths would not do: a number has one direction, and a text has thousands.
2. Each is weighed by the share of that variance which lies between the classes. Few labels measure
   this roughly, so it is a posterior mean, under a prior that is fitted to all the sources.
   The weights stay equal until some source is better than luck would make it.
3. Classes may differ in more than their means, so those weights are softened or dropped if a
   kernel regression then predicts left-out labels clearly better.
"""

import numpy as np

from hypergraph_ssl.geometry.points import as_dense
from hypergraph_ssl.learning.features.blocks import Matrix
from hypergraph_ssl.learning.folds import sorted_by_class, thinned
from hypergraph_ssl.learning.randomness import id_hashes
from hypergraph_ssl.learning.similarity import principal
from hypergraph_ssl.learning.task import Data, Known

_SAMPLE = 1_000  # nodes, of which up to half are labelled; their components are exact and quick
_N_DIRECTIONS = 20  # of a source; later ones are too faint to show in few labels
_USUAL_KURTOSIS = 5.0  # a direction with more rests on a few nodes, and is not magnified as far
# The shares of variance between the classes that a source may have, and their chances beforehand.
_SHARES = np.array([0, 0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.5, 0.7, 0.9])
_CHANCES = np.where(_SHARES == 0, 0.5, 0.5 / (len(_SHARES) - 1))
_IMAGINED_SOURCES = 0.3  # that have those chances, beside the real ones, as the prior is fitted
_EM_STEPS = 50
_NEAR_BEST = 0.5  # of the largest weight; the order of the sources above it is mostly chance
_LEAST_WEIGHT = 1e-3  # so that a node is still labelled if it has only a useless source
_POWERS = (1.0, 0.5, 0.0)  # of the weights, among which left-out labels choose
_STANDARD_ERRORS = 2.0  # by which a lower power must win
_KERNEL_PENALTY = 0.3  # beside a diagonal of 1; a firm ridge keeps the choice steady
_TINY = 1e-12


def learn_column_factors(data: Data, known: Known) -> np.ndarray | None:
    """What to multiply each column of the features by, or None if there is nothing to weigh."""
    features = data.features
    if features is None or not features.sources.any():
        return None
    labelled, others = _sample(data, known)
    if len(labelled) < 2:
        return None
    sample = features.rows[np.concatenate([known.rows[labelled], others])]
    directions, owners = _leading_directions(sample, features.sources)
    mean_squares = np.bincount(features.sources, np.ravel((sample**2).mean(axis=0)))
    says, strengths = _says_and_strengths(directions, owners, mean_squares)

    _, codes = np.unique(known.codes[labelled], return_inverse=True)
    one_hot = np.eye(codes.max() + 1)[codes]
    directions = directions[: len(labelled)] / np.sqrt(says[owners])
    log_likelihoods = _log_likelihoods(directions, one_hot, owners, strengths)
    weights = _posterior_weights(log_likelihoods) ** _certainty(log_likelihoods)
    power = _choose_power(directions, np.sqrt(weights[owners]), one_hot)
    return np.sqrt(weights**power / says)[features.sources]


def _sample(data: Data, known: Known) -> tuple[np.ndarray, np.ndarray]:
    """Of nodes with features: some labels' positions in ``known``, and some other nodes' rows."""
    assert data.features is not None
    present = data.features.present
    keys = id_hashes(data.nodes)
    by_class = sorted_by_class(known, keys)
    labelled = thinned(by_class[present[known.rows[by_class]]], _SAMPLE // 2)
    others = np.flatnonzero(present & ~known.mask(len(present)))
    return labelled, thinned(others[np.argsort(keys[others])], _SAMPLE - len(labelled))


def _leading_directions(rows: Matrix, sources: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each source's centred principal components, strongest first, and the source of each."""
    widths = np.bincount(sources)
    is_alone = widths[sources] == 1
    parts = [as_dense(rows[:, is_alone]).astype(float)]
    owners = [sources[is_alone]]
    for source in np.flatnonzero(widths > 1):
        # Sparse rows are centred only once they are reduced, and the mean takes up one direction.
        reduced = principal(rows[:, sources == source], _N_DIRECTIONS + 1, 0).astype(float)
        parts.append(principal(reduced - reduced.mean(axis=0), _N_DIRECTIONS, 0))
        owners.append(np.full(parts[-1].shape[1], source))
    directions = np.hstack(parts)
    return directions - directions.mean(axis=0), np.concatenate(owners)


def _says_and_strengths(
    directions: np.ndarray, owners: np.ndarray, mean_squares: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each source's say as it was read, and each direction's strength within its source.

    A strength is 1 for the leading direction, and falls with the square of the variance. A say is
    the leading variance. It rises to that of all the directions if they make up the whole source,
    as a category's do and a text's do not.
    """
    _, firsts = np.unique(owners, return_index=True)
    variances = directions.var(axis=0)
    largest = variances[firsts] + _TINY
    strengths = (variances / largest[owners]) ** 2
    kurtoses = np.mean(directions[:, firsts] ** 4, axis=0) / largest**2
    says = np.maximum(largest, np.bincount(owners, variances) ** 2 / (mean_squares + _TINY))
    says *= np.maximum(kurtoses / _USUAL_KURTOSIS, 1)
    says[variances[firsts] < _TINY] = says.max() + _TINY  # what never varies is not magnified
    return says, strengths


def _log_likelihoods(
    directions: np.ndarray, one_hot: np.ndarray, owners: np.ndarray, strengths: np.ndarray
) -> np.ndarray:
    """By source and entry of `_SHARES`, from an analysis of variance with random class means."""
    n_labels, n_classes = one_hot.shape
    n_contrasts = max(n_classes - 1, 1)
    centered = directions - directions.mean(axis=0)
    totals = np.sum(centered**2, axis=0)
    between = (1 / one_hot.sum(axis=0)) @ (one_hot.T @ centered) ** 2
    observed = (between / (totals + _TINY))[:, None]

    # The class means span no more directions than there are contrasts.
    crowding = np.maximum(np.bincount(owners, strengths) / n_contrasts, 1)
    shares = np.outer(strengths / crowding[owners], _SHARES)
    inflation = 1 + n_labels / n_contrasts * shares / (1 - shares)
    deviances = n_contrasts * np.log(inflation)
    deviances += (n_labels - 1) * np.log(observed / inflation + 1 - observed + _TINY)
    deviances[totals < _TINY] = 0
    log_likelihoods = np.zeros((owners.max() + 1, len(_SHARES)))
    np.add.at(log_likelihoods, owners, -deviances / 2)
    return log_likelihoods


def _posterior_weights(log_likelihoods: np.ndarray) -> np.ndarray:
    """Each source's ratio of variance between the classes to that within, relative to the best."""
    likelihoods = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
    prior = _CHANCES
    for _ in range(_EM_STEPS):
        posterior = likelihoods * prior
        posterior /= posterior.sum(axis=1, keepdims=True)
        prior = posterior.sum(axis=0) + _IMAGINED_SOURCES * _CHANCES
    # The factor on the columns is averaged, not its square, which a small chance would inflate.
    weights = (posterior @ np.sqrt(_SHARES / (1 - _SHARES))) ** 2
    return np.clip(weights / (_NEAR_BEST * weights.max()), _LEAST_WEIGHT, 1)


def _certainty(log_likelihoods: np.ndarray) -> float:
    """Near 1 if some source surely tells the classes, and 0 if the best may be merely lucky.

    A lucky source would also look good on held-out labels, since those helped to choose it. Where
    all are useless, the mean Bayes factor exceeds b with a chance of at most 1 / b.
    """
    from scipy.special import logsumexp

    log_ratios = log_likelihoods[:, 1:] - log_likelihoods[:, :1]
    log_factor = logsumexp(log_ratios) - np.log(log_ratios.size)
    return float(1 - np.exp(-max(log_factor, 0)))


def _choose_power(directions: np.ndarray, factors: np.ndarray, one_hot: np.ndarray) -> float:
    """1, unless a lower power of the factors predicts left-out labels better beyond chance."""
    errors = np.array([_left_out_errors(directions * factors**power, one_hot) for power in _POWERS])
    gains = errors[0] - errors
    sure_gains = gains.mean(axis=1) - _STANDARD_ERRORS * gains.std(axis=1) / np.sqrt(len(one_hot))
    return _POWERS[sure_gains.argmax()]


def _left_out_errors(points: np.ndarray, one_hot: np.ndarray) -> np.ndarray:
    """Each label's squared error under a Gaussian kernel's ridge regression on the others."""
    products = points @ points.T
    squares = products.diagonal()
    distances = squares[:, None] + squares - 2 * products
    kernel = np.exp(-2 * distances / (distances.mean() + _TINY))
    inverse = np.linalg.inv(kernel + _KERNEL_PENALTY * np.eye(len(kernel)))
    residuals = inverse @ (one_hot - one_hot.mean(axis=0)) / inverse.diagonal()[:, None]
    return np.sum(residuals**2, axis=1)
