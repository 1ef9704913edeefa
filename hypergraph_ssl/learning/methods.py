"""The labelling methods as objects, for choosing their parameters."""

from typing import Any

from hypergraph_ssl.energies.energy import BaseEnergy
from hypergraph_ssl.learning.auto import Auto
from hypergraph_ssl.learning.method import Method, Scores
from hypergraph_ssl.learning.smoothing import HOHL, Clique, GivenEnergy

__all__ = ["HOHL", "Auto", "Clique", "Method", "Scores"]

NAMED: dict[str, Any] = {kind.name: kind for kind in (Auto, Clique, HOHL)}


def resolve(method: str | Method | BaseEnergy) -> Method:
    """A method from its name, or from an energy."""
    if isinstance(method, Method):
        return method
    if isinstance(method, BaseEnergy):
        return GivenEnergy(method)
    if not isinstance(method, str) or method.lower() not in NAMED:
        raise ValueError(
            f"Unknown method {method!r}: use an energy, a Method or one of {list(NAMED)}."
        )
    return NAMED[method.lower()]()
