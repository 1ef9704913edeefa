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
    laplacian = source.operator if isinstance(source, Energy) else _laplacian(source)
    if not normalized:
        return SymmetricForm(laplacian, np.ones(laplacian.size))
    degrees = _degrees(source, laplacian)
    degree_if_isolated = degrees.max(initial=0) or 1.0  # in the unit of the other degrees
    scale = np.where(degrees > 0, degrees, degree_if_isolated) ** -0.5
    return SymmetricForm(Scaled(laplacian, scale), scale)


def _laplacian(data: Data) -> Operator:
    similar = Affinity.of(data).similar
    return data.graph.operator if similar is None else balanced_sum(data.graph.operator, similar)


def _degrees(source: Data | Energy, laplacian: Operator) -> np.ndarray:
    if isinstance(source, Data) and source.hypergraph is not None and source.features is None:
        return source.hypergraph.degrees(weighted=True)
    # The operator of a power or of a user's function only estimates its diagonal.
    is_estimate = laplacian.highest_power != 1 or not laplacian.null_space.is_complete
    return laplacian.sparse().diagonal() if is_estimate else laplacian.diagonal()
