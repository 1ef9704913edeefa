"""The symmetric eigenproblem behind clustering, embedding and denoising."""

from typing import NamedTuple

import numpy as np

from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.solvers.operators import Operator, Scaled


class SymmetricForm(NamedTuple):
    """S L S, and the diagonal of S. Each eigenvector, times ``scale``, solves Lv = λS⁻²v."""

    operator: Operator
    scale: np.ndarray


def symmetric_form(data: Data, normalized: bool) -> SymmetricForm:
    """The form with S = I or, if ``normalized``, with S⁻² holding the weighted degrees."""
    laplacian = data.graph.operator
    if not normalized:
        return SymmetricForm(laplacian, np.ones(laplacian.size))
    if data.hypergraph is None:
        degrees = laplacian.degrees
    else:
        degrees = data.hypergraph.degrees(weighted=True)
    degree_if_isolated = degrees.max(initial=0) or 1.0  # in the unit of the other degrees
    scale = np.where(degrees > 0, degrees, degree_if_isolated) ** -0.5
    return SymmetricForm(Scaled(laplacian, scale), scale)
