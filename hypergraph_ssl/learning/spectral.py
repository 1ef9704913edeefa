"""The symmetric eigenproblem behind clustering, embedding and denoising."""

from typing import NamedTuple

import numpy as np

from hypergraph_ssl.energies.energy import Energy
from hypergraph_ssl.learning.affinity import Affinity, balanced_sum
from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.solvers.operators import Operator, Scaled


class SymmetricForm(NamedTuple):
    """S L S, and the diagonal of S. Each eigenvector, times ``scale``, solves Lv = λS⁻²v."""

    operator: Operator
    scale: np.ndarray


def symmetric_form(source: Data | Energy, normalized: bool) -> SymmetricForm:
    """The form with S = I or, if ``normalized``, with S⁻² holding the weighted degrees."""
    laplacian, degrees = _laplacian_and_degrees(source)
    if not normalized:
        return SymmetricForm(laplacian, np.ones(laplacian.size))
    degree_if_isolated = degrees.max(initial=0) or 1.0  # in the unit of the other degrees
    scale = np.where(degrees > 0, degrees, degree_if_isolated) ** -0.5
    return SymmetricForm(Scaled(laplacian, scale), scale)


def _laplacian_and_degrees(source: Data | Energy) -> tuple[Operator, np.ndarray]:
    if isinstance(source, Energy):
        return source.operator, source.operator.diagonal()
    laplacian: Operator = source.graph.operator
    similar = Affinity.of(source).similar
    if similar is not None:
        laplacian = balanced_sum(laplacian, similar)
    elif source.hypergraph is not None:
        return laplacian, source.hypergraph.degrees(weighted=True)
    return laplacian, laplacian.diagonal()
