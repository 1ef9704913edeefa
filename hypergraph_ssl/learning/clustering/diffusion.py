"""The default clusters: nodes belong together if random walks from them land in the same places.

The places are Leiden communities. A walk first moves among the nodes, which sets the borders, and
then among the communities, which joins distant parts of one cluster at little cost. Each
division into communities is a *view*.
"""

import numpy as np

from hypergraph_ssl._sparse.backend import spans
from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl.learning.affinity import Affinity
from hypergraph_ssl.learning.clustering.components import pack, takes_part
from hypergraph_ssl.learning.clustering.k_means import k_means
from hypergraph_ssl.learning.clustering.landings import Landings, find_landings
from hypergraph_ssl.learning.clustering.leiden.objective import Objective
from hypergraph_ssl.learning.clustering.leiden.search import Search
from hypergraph_ssl.learning.clustering.links import (
    first_level,
    links_of,
    order_of_ids,
    reordered,
    unit_of,
)
from hypergraph_ssl.learning.smoothing import smooth
from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.solvers.operators import Operator

_SMALL_COMPONENT = 0.2  # of an average cluster; a smaller component gets none to itself
_MAX_RAISES = 6  # of the resolution
_MAX_COMMUNITIES = 1_500  # their graph is decomposed as a dense matrix, in about a second
# Several views even out the chance in any one. A large task gets fewer, to bound time and memory.
_MAX_VIEWS = 4
_STEPS_FOR_VIEWS = 250_000_000
_STEPS = 20  # of the walk among the nodes
_GO_ON = 0.95  # the probability of each further step
_MAX_CLUSTERS = 1_000


def diffusion_clusters(
    data: Data, n_clusters: int, min_component: float
) -> tuple[np.ndarray, np.ndarray]:
    """The clusters of the nodes that take part, and those nodes' positions."""
    affinity = Affinity.of(data)
    order = order_of_ids(data.nodes)
    positions = np.arange(len(data.nodes)) if order is None else order
    components = affinity.operator.null_space.components
    positions = positions[takes_part(components, min_component, n_clusters)[positions]]
    if n_clusters == len(positions):
        return np.arange(n_clusters), positions

    components = components[positions]
    sizes = np.bincount(components)
    is_sizeable = (sizes >= _SMALL_COMPONENT * len(positions) / n_clusters) & (sizes > 1)
    is_split = is_sizeable[components]
    needs_no_split = sizes.max() <= len(positions) / n_clusters or is_sizeable.sum() >= n_clusters
    if needs_no_split:
        return pack(components, np.zeros(n_clusters, int)), positions

    clusters = np.empty(len(positions), int)
    n_filled = min(n_clusters, int(is_split.sum()))
    clusters[is_split] = _split(affinity, positions[is_split], n_filled, data.seed)
    cluster_sizes = np.bincount(clusters[is_split], minlength=n_clusters)
    clusters[~is_split] = pack(components[~is_split], cluster_sizes)
    return clusters, positions


def _split(affinity: Affinity, positions: np.ndarray, n_clusters: int, seed: int) -> np.ndarray:
    """Clusters for the nodes at these positions, all of which have links."""
    advice = "Ask for fewer, or use `communities` with a high resolution."
    if n_clusters > _MAX_CLUSTERS:
        raise ValueError(f"The most clusters that can be found is {_MAX_CLUSTERS:,}. {advice}")
    check_entries(len(positions) * n_clusters, "The table of nodes by clusters", advice)
    links = reordered(links_of(affinity), positions)
    search = Search(first_level(links), np.random.default_rng(seed))
    search.expand_short_cliques()
    volumes = search.level.volumes * unit_of(links)
    views = _views(search, n_clusters)
    landings = [find_landings(links, volumes, view, n_clusters, seed) for view in views]
    del links, search  # the profiles need their memory
    profiles = [
        _profiles(affinity.operator, positions, *pair) for pair in zip(views, landings, strict=True)
    ]
    return k_means(np.hstack(profiles), n_clusters, seed)


def _views(search: Search, n_clusters: int) -> list[np.ndarray]:
    """A few divisions into communities, of which a typical one is no larger than a cluster."""
    volumes = search.level.volumes
    rate = 1 / volumes.sum()
    communities = search.best(Objective(rate))
    for _ in range(_MAX_RAISES):
        shares = np.bincount(communities, volumes) / volumes.sum()
        excess = n_clusters * shares @ shares
        if excess <= 1:
            break
        rate *= max(2, excess)
        communities = search.best(Objective(rate))
    # There are at most five components for each cluster, so a low rate gives few enough.
    while communities.max() >= max(_MAX_COMMUNITIES, n_clusters / _SMALL_COMPONENT):
        rate /= 4
        communities = search.best(Objective(rate))

    n_views = min(_STEPS_FOR_VIEWS // (n_clusters * search.level.costs.sum()), _MAX_VIEWS)
    others = [search.best(Objective(rate)) for _ in range(n_views - 1)]
    return [view.astype(int) for view in (communities, *others)]


def _profiles(
    operator: Operator, positions: np.ndarray, communities: np.ndarray, landings: Landings
) -> np.ndarray:
    """For each node, how much more often than by chance its walk lands at each place."""
    probabilities, chance = landings
    profiles = np.empty((len(positions), len(chance)), np.float32)
    for part in spans(len(chance), DEFAULT_BACKEND.block_width):
        values = np.zeros((operator.size, part.stop - part.start))
        values[positions] = probabilities[communities, part]
        values = smooth(operator, values, _GO_ON, _STEPS)
        values = smooth(operator, values, share=1, steps=1)[positions]  # no walk ends at its start
        # The logarithm lets faint, distant places count beside the nearest one.
        profiles[:, part] = np.log1p(np.maximum(values, 0) / chance[part]) * np.sqrt(chance[part])
    lengths = np.sqrt(np.einsum("ij,ij->i", profiles, profiles))
    profiles /= np.maximum(lengths, np.finfo(np.float32).tiny)[:, None]
    return profiles
