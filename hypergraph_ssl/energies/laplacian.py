"""Energies built from graph Laplacians.

Equation numbers are those of Weihs, Bertozzi and Thorpe, "Analysis of Semi-Supervised Learning
on Hypergraphs".
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl.core.foreign import wrong_type
from hypergraph_ssl.core.graph import Graph, accept_networkx
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.removals import Sizes
from hypergraph_ssl.energies.energy import Energy

if TYPE_CHECKING:
    import networkx as nx


class GraphEnergy(Energy):
    """The sum of w_ij (v_i − v_j)² over a graph's pairs: vᵀLv, with L normalised on request.

    Examples
    --------
    >>> GraphEnergy(Graph([[0, 2], [2, 0]]))([1, 4])
    18.0
    """

    def __init__(self, graph: Graph | nx.Graph, *, normalized: bool = False) -> None:
        graph = accept_networkx(graph)
        _expect(graph, Graph)
        self.nodes = graph.nodes
        self.operator = graph.operator.normalized() if normalized else graph.operator


class CliqueEnergy(GraphEnergy):
    """The sum of w(e)/|e| (v_i − v_j)² over the pairs in each hyperedge (equation 2).

    Examples
    --------
    >>> CliqueEnergy(Hypergraph([["a", "b", "c", "d"]]))({"a": 0, "b": 0, "c": 0, "d": 2})
    3.0
    """

    def __init__(self, hypergraph: Hypergraph, *, normalized: bool = False) -> None:
        _expect(hypergraph, Hypergraph)
        super().__init__(hypergraph.clique_expansion(), normalized=normalized)


class HOHLEnergy(Energy):
    """Higher-order hypergraph learning: vᵀ[Σ_k λ_k L_k^p_k]v over skeletons (equation 5).

    Parameters
    ----------
    hypergraph
        Or its skeletons themselves, as a sequence of graphs.
    powers, coefficients
        One p_k > 0 and one λ_k ≥ 0 a level; by default k and k².
    levels
        The hyperedge sizes in each skeleton: a size, or a range ``(smallest, largest)``.
        By default 2, 3, ..., with all larger sizes in the last; three levels, or one a power.
    weights
        Of the skeletons' pairs; see `Hypergraph.skeleton`.

    Examples
    --------
    >>> HOHLEnergy(Hypergraph([[0, 1], [0, 1, 2]]))([0, 1, 0])  # 1 + 4 * 6
    25.0
    """

    def __init__(
        self,
        hypergraph: Hypergraph | Sequence[Graph | nx.Graph],
        powers: Sequence[float] | None = None,
        coefficients: Sequence[float] | None = None,
        *,
        levels: Sequence[Sizes] | None = None,
        weights: Literal["binary", "sum", "clique"] = "binary",
    ) -> None:
        powers, coefficients, levels = unwrap(powers), unwrap(coefficients), unwrap(levels)
        if isinstance(hypergraph, Sequence):
            if levels is not None:
                raise ValueError("levels applies to a hypergraph, not to skeletons.")
            skeletons = list(hypergraph)
        else:
            _expect(hypergraph, Hypergraph)
            if levels is None:
                count = next((len(each) for each in (powers, coefficients) if each is not None), 3)
                levels = [*range(2, count + 1), (count + 1, None)]
            skeletons = [hypergraph.skeleton(level, weights) for level in levels]
        orders = range(1, len(skeletons) + 1)
        powers = orders if powers is None else powers
        coefficients = [k**2 for k in orders] if coefficients is None else coefficients
        if not 0 < len(skeletons) == len(powers) == len(coefficients):
            raise ValueError(
                f"Each level needs a power and a coefficient: got {len(skeletons)} levels, "
                f"{len(powers)} powers and {len(coefficients)} coefficients."
            )
        terms = zip(coefficients, skeletons, powers, strict=True)
        first, *others = (unwrap(c) * GraphEnergy(graph) ** unwrap(p) for c, graph, p in terms)
        total = sum(others, first)
        self.nodes, self.operator = total.nodes, total.operator


def _expect(value: Any, kind: type) -> None:
    if not isinstance(value, kind):
        raise wrong_type(value, f"a {kind.__name__}")
