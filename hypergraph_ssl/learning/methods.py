"""The labelling methods as objects, for choosing their parameters."""

import re
from typing import Any

from hypergraph_ssl.energies.energy import BaseEnergy
from hypergraph_ssl.learning.auto import Auto
from hypergraph_ssl.learning.baselines import CenteredKernel, Poisson, RandomWalk
from hypergraph_ssl.learning.baselines_p_laplace import PLaplace
from hypergraph_ssl.learning.baselines_reweighted import WNLL, ProperlyWeighted
from hypergraph_ssl.learning.baselines_sparse import SparseLabelPropagation
from hypergraph_ssl.learning.method import Method, Scores
from hypergraph_ssl.learning.smoothing import HOHL, Clique, FractionalLaplace, GivenEnergy, Laplace

__all__ = [
    "HOHL",
    "WNLL",
    "Auto",
    "CenteredKernel",
    "Clique",
    "FractionalLaplace",
    "Laplace",
    "Method",
    "PLaplace",
    "Poisson",
    "ProperlyWeighted",
    "RandomWalk",
    "Scores",
    "SparseLabelPropagation",
]

NAMED: dict[str, Any] = {
    kind.name: kind
    for kind in (
        Auto,
        Clique,
        HOHL,
        Laplace,
        FractionalLaplace,
        Poisson,
        WNLL,
        ProperlyWeighted,
        PLaplace,
        RandomWalk,
        CenteredKernel,
        SparseLabelPropagation,
    )
}


def resolve(method: str | Method | BaseEnergy) -> Method:
    """A method from an energy, or from its name in any letter case, with "-" or " " for "_"."""
    if isinstance(method, Method):
        return method
    if isinstance(method, BaseEnergy):
        return GivenEnergy(method)
    if not isinstance(method, str):
        raise TypeError(
            f"method must be a name, an energy or an object such as methods.Poisson(), "
            f"not {method!r}."
        )
    if (name := re.sub("[- ]", "_", method.lower())) not in NAMED:
        raise ValueError(f"Unknown method {method!r}: use one of {', '.join(NAMED)}.")
    return NAMED[name]()
