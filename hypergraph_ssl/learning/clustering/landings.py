"""Where a random walk from each community lands, once it has spread about as far as a cluster."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl.learning.clustering.k_means import k_means
from hypergraph_ssl.solvers.laplacians.base import Links

_SPREAD = 0.25  # the share of an average cluster that the walk is to cover
_TIMES = np.r_[0, np.geomspace(0.1, 1e9, 90)]  # that are tried, in mean steps of the walk

# If the k slowest modes of the walk are so many times slower than the next, they mark k clear
# clusters of any sizes. The walk then lasts until that next mode has died down twice by e.
_CLEAR_GAP = 3
_DECAY = 2
_STRAY = 0.1  # of an average cluster; a mode that lives on fewer nodes marks no cluster

_LEAST_PLACES = 32
_PLACES_PER_CLUSTER = 3


class Landings(NamedTuple):
    """For each community, the probability of each place; and those of a walk without end."""

    probabilities: np.ndarray
    chance: np.ndarray


def find_landings(
    links: Links, volumes: np.ndarray, communities: np.ndarray, n_clusters: int, seed: int
) -> Landings:
    """The heat kernel of the communities' graph. A *place* is one community, or a few alike."""
    sizes = np.bincount(communities)
    volumes = np.bincount(communities, volumes)
    roots = np.sqrt(volumes)
    rates, modes = np.linalg.eigh(_laplacian(links, communities) / np.outer(roots, roots))
    rates = np.maximum(rates, 0)
    chance = volumes / volumes.sum()

    time = max(
        _time_to_spread(rates, modes, chance, sizes, n_clusters),
        _time_past_gap(rates, modes / roots[:, None], sizes, n_clusters),
    )
    kernel = (modes * np.exp(-time * rates)) @ modes.T
    probabilities = np.maximum(kernel * roots / roots[:, None], 0)

    n_places = max(_LEAST_PLACES, _PLACES_PER_CLUSTER * n_clusters)
    if len(volumes) <= n_places:
        return Landings(probabilities, chance)
    places = k_means(np.sqrt(probabilities), n_places, seed, sizes)
    merge = _indicators(places)
    return Landings(probabilities @ merge, chance @ merge)


def _laplacian(links: Links, communities: np.ndarray) -> np.ndarray:
    """That of the weights between the communities."""
    indicators = _indicators(communities)
    tallies = links.cliques.to_scipy() @ indicators
    in_pairs = indicators.T @ (links.pairs.to_scipy() @ indicators)
    weights = (in_pairs + tallies.T @ (sp.diags_array(links.weights) @ tallies)).toarray()
    np.fill_diagonal(weights, 0)
    return np.diag(weights.sum(axis=1)) - weights


def _indicators(groups: np.ndarray) -> sp.csr_array:
    return sp.csr_array((np.ones(len(groups)), groups, np.arange(len(groups) + 1)))


def _time_to_spread(
    rates: np.ndarray, modes: np.ndarray, chance: np.ndarray, sizes: np.ndarray, n_clusters: int
) -> float:
    # A walk that is at its start ten times as often as by chance has covered about a tenth.
    at_start = modes**2 @ np.exp(-np.outer(rates, _TIMES))
    log_covered = np.average(np.log(chance[:, None] / at_start), axis=0, weights=sizes)
    return float(_TIMES[np.argmax(log_covered >= np.log(_SPREAD / n_clusters))])


def _time_past_gap(
    rates: np.ndarray, values: np.ndarray, sizes: np.ndarray, n_clusters: int
) -> float:
    """The time that shows clear clusters, or 0. ``values`` has each mode's, by community."""
    squares = (values / np.abs(values).max(axis=0)) ** 2
    n_nodes = (sizes @ squares) ** 2 / (sizes @ squares**2)  # on which each mode lives
    rates = rates[n_nodes >= _STRAY * sizes.sum() / n_clusters]
    if len(rates) <= n_clusters or rates[n_clusters] <= _CLEAR_GAP * rates[n_clusters - 1]:
        return 0.0
    return float(min(_DECAY / rates[n_clusters], _TIMES[-1]))
