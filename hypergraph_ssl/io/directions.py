"""What lets one reader or writer serve both directed and undirected hypergraphs."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np

from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.flattening import Memberships
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.incidence import SIDES
from hypergraph_ssl.core.internal import stored_incidences
from hypergraph_ssl.core.types import Id, Ids

AnyHypergraph: TypeAlias = Hypergraph | DiHypergraph


def check_any_hypergraph(value: object) -> None:
    """Refuse anything else, such as a graph or another library's hypergraph."""
    if not isinstance(value, AnyHypergraph):
        raise foreign.wrong_type(value, "a Hypergraph first")


def undirected(hypergraph: AnyHypergraph) -> Hypergraph:
    """The hypergraph without any directions. A writer must count those as lost."""
    return hypergraph.to_undirected() if isinstance(hypergraph, DiHypergraph) else hypergraph


def incidence_weights(hypergraph: AnyHypergraph) -> np.ndarray | None:
    """The weights of the `stored_incidences`, or None if all are 1."""
    if isinstance(hypergraph, Hypergraph):  # This spares listing the incidences.
        return hypergraph.by_edge.values
    return stored_incidences(hypergraph).weights


def side_names(is_head: np.ndarray) -> np.ndarray:
    """The word "tail" or "head" for each incidence."""
    return np.array(SIDES, object)[is_head.astype(np.int8)]


def memberships_of(edges: Ids, sides: Sequence[Collection[Id]], directed: bool) -> Memberships:
    """From each hyperedge's members or, if ``directed``, from each one's tail and then its head."""
    members = ids.as_array(chain.from_iterable(sides))
    return memberships_by_size(edges, list(map(len, sides)), members, directed)


def memberships_by_size(
    edges: Ids, sizes: list[int], members: np.ndarray, directed: bool
) -> Memberships:
    """`memberships_of` for sides whose members stand in one array."""
    sides = np.repeat(np.arange(len(sizes)), sizes)
    if not directed:
        return Memberships(ids.as_array(edges)[sides], members)
    return Memberships(ids.as_array(edges)[sides // 2], members, sides % 2 == 1)
