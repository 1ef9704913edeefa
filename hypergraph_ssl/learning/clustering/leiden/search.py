"""The search for the communities of the highest modularity."""

import numpy as np

from hypergraph_ssl.learning.clustering.leiden.aggregation import aggregate
from hypergraph_ssl.learning.clustering.leiden.level import Level
from hypergraph_ssl.learning.clustering.leiden.moving import gain_that_pays, move_nodes
from hypergraph_ssl.learning.clustering.leiden.objective import Objective, loss
from hypergraph_ssl.learning.clustering.leiden.refinement import refine
from hypergraph_ssl.learning.clustering.leiden.workers import Workers

_STEPS_FOR_STARTS = 1_500  # a tiny input gets several starts, up to so many steps a sweep in all
_MAX_STARTS = 12
_MAX_ITERATIONS = 8
_SWEEPS_PER_ITERATION = 3  # about what one costs, and so how much more it must gain than a sweep
_PAIRS_PER_MEMBER = 4  # the entries that pairs may take, for each member of the input's cliques


class Search:
    """Searches on one graph, which draw on one stream of random numbers."""

    def __init__(self, level: Level, rng: np.random.Generator) -> None:
        steps = max(int(level.costs.sum()), 1)
        self.n_starts = int(np.clip(_STEPS_FOR_STARTS // steps, 1, _MAX_STARTS))
        self.max_new_pairs = _PAIRS_PER_MEMBER * len(level.cliques.indices)
        self.workers = Workers(level, n_iterations=3 * self.n_starts)
        self.level = level
        self.rng = rng

    def expand_short_cliques(self) -> None:
        """If all cliques fit as pairs, make them pairs, which are quicker but have no `Credits`."""
        level = self.level
        lengths = np.diff(level.cliques.offsets).astype(np.int64)
        if 0 < lengths @ (lengths - 1) <= self.max_new_pairs:
            self.level = aggregate(level, _singletons(level), self.max_new_pairs, self.workers)

    def best(self, objective: Objective) -> np.ndarray:
        """Connected communities, numbered from 0."""
        results = [self._from_one_start(objective) for _ in range(self.n_starts)]
        communities, _ = min(results, key=lambda result: result[1])
        return communities

    def _from_one_start(self, objective: Objective) -> tuple[np.ndarray, float]:
        # The first iteration is Louvain's, which is as good a start and quicker. It follows the
        # cliques' modularity: under the others, two nodes of a large hyperedge gain nothing yet.
        start = _singletons(self.level)
        communities, top = self._iterate(start, Objective(objective.rate), refines=False)
        last_loss = np.inf if objective.credits else loss(top, objective)

        least_gain = _SWEEPS_PER_ITERATION * gain_that_pays(self.level)
        for _ in range(_MAX_ITERATIONS):
            communities, top = self._iterate(communities, objective, refines=True)
            earlier_loss, last_loss = last_loss, loss(top, objective)
            if earlier_loss - last_loss <= least_gain:
                break
        return communities, last_loss

    def _iterate(
        self, communities: np.ndarray, objective: Objective, refines: bool
    ) -> tuple[np.ndarray, Level]:
        """Better communities, and the level whose nodes those are."""
        level = self.level
        # A hypergraph modularity is no sum over pairs, so its hyperedges must stay whole.
        max_new_pairs = 0 if objective.credits else self.max_new_pairs
        merges = []
        while True:
            move_nodes(level, communities, objective, self.rng, self.workers)
            parts = communities = without_gaps(communities)
            if refines and _has_merged(communities):
                parts = self._connected_parts(level, communities, objective.rate)
            if not _has_merged(parts):
                break
            merges.append(parts)
            level = aggregate(level, parts, max_new_pairs, self.workers)
            by_part = np.empty(len(level.volumes), np.uint32)
            by_part[parts] = communities
            communities = by_part

        # With refinement, each node of the last level has grown along links, so it is connected.
        communities = _singletons(level)
        for parts in reversed(merges):
            communities = communities[parts]
        return communities, level

    def _connected_parts(self, level: Level, communities: np.ndarray, rate: float) -> np.ndarray:
        parts = without_gaps(refine(level, communities, rate, self.rng, self.workers))
        if _has_merged(parts):
            return parts
        # No merge pays by itself. Without a tax, any link is reason enough.
        return without_gaps(refine(level, communities, 0.0, self.rng, self.workers))


def without_gaps(numbers: np.ndarray) -> np.ndarray:
    """The numbers' ranks among the distinct ones."""
    is_used = np.zeros(numbers.max() + 1, bool)
    is_used[numbers] = True
    return (np.cumsum(is_used, dtype=np.uint32) - np.uint32(1))[numbers]


def _singletons(level: Level) -> np.ndarray:
    return np.arange(len(level.volumes), dtype=np.uint32)


def _has_merged(groups: np.ndarray) -> bool:
    return bool(groups.max() + 1 < len(groups))
