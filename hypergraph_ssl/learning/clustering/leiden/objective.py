"""The modularity to maximise: the weight inside communities, less a *tax* on their volumes."""

from typing import NamedTuple

import numpy as np

from hypergraph_ssl._sparse.compilation import called_by_kernels
from hypergraph_ssl.analysis.credits import credit
from hypergraph_ssl.learning.clustering.leiden.level import Level


class Credits(NamedTuple):
    """What sets a hypergraph modularity apart from Newman's.

    Attributes
    ----------
    is_strict, is_linear
        The kind, as `credit` takes it.
    taxes
        The tax of a community, at equal steps of the square root of its share of the volume.
    """

    is_strict: bool
    is_linear: bool
    taxes: np.ndarray
    total_volume: float


class Objective(NamedTuple):
    """Newman's modularity with the tax ``rate * volume² / 2``, unless there are ``credits``."""

    rate: float
    credits: Credits | None = None


def loss(level: Level, objective: Objective) -> float:
    """The weight between the level's nodes plus their taxes, if each is a community."""
    cliques, credits = level.cliques, objective.credits
    owners = np.repeat(np.arange(len(level.weights)), np.diff(cliques.offsets))
    values = cliques.values.astype(float) if len(cliques.values) else np.ones(len(owners))
    if credits is not None:
        inside = credit(values, level.sizes[owners], credits.is_strict, credits.is_linear)
        outside = 1 - np.bincount(owners, inside, len(level.weights))
        taxes = sum(_tax(credits, volume) for volume in level.volumes)
        return float((level.weights * level.sizes) @ outside + taxes)
    others = np.bincount(owners, values)[owners] - values
    between = level.pairs.sums().sum() + level.weights[owners] @ (values * others)
    return float(between + objective.rate * level.volumes @ level.volumes) / 2


@called_by_kernels
def tax_on_merging(rate: float, credits: Credits | None, first: float, second: float) -> float:
    """How much the tax grows when groups of these two volumes merge."""
    if credits is None:
        return rate * first * second
    return _tax(credits, first + second) - _tax(credits, first) - _tax(credits, second)


@called_by_kernels
def _tax(credits: Credits, volume: float) -> float:
    n_steps = len(credits.taxes) - 1
    place = np.sqrt(max(volume, 0.0) / credits.total_volume) * n_steps
    step = min(int(place), n_steps - 1)
    share_of_step = (place**2 - step**2) / (2 * step + 1)  # the interpolation is linear in volume
    return credits.taxes[step] + share_of_step * (credits.taxes[step + 1] - credits.taxes[step])
