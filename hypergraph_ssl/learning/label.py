"""Label all nodes from a few."""

from typing import Any

from hypergraph_ssl.energies.energy import BaseEnergy
from hypergraph_ssl.learning.labelling import Labelling
from hypergraph_ssl.learning.method import Method
from hypergraph_ssl.learning.methods import resolve
from hypergraph_ssl.learning.task import Data, Known


def label(
    data: Any, labels: Any, features: Any = None, method: str | Method | BaseEnergy = "auto"
) -> Labelling:
    """Label a hypergraph, a graph or points from a few known labels.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([["ann", "bo"], ["bo", "cy"], ["cy", "di"]])
    >>> label(H, {"ann": "biology", "di": "physics"}).labels["cy"]
    'physics'
    """
    data, method = Data(data, features), resolve(method)
    if features is not None and not method.uses_features:
        raise ValueError(f"The method {method.name!r} uses structure alone: leave out features.")
    known = Known.parse(labels, data.nodes)
    return Labelling(data.nodes, known, method.prepare(data)(known), method.name)
