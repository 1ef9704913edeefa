"""Scores from different models, made comparable."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl.learning.task import Known
from hypergraph_ssl.solvers.operators import Operator

_LARGE = 100  # nodes, from which a component is centred by itself
_ROUNDING = 1e-5  # of the largest score: smaller differences are not magnified


class Footing:
    """Centres and scales float32 scores in place, for one set of labels.

    Attributes
    ----------
    reached : numpy.ndarray
        Whether each node's component holds a label.
    """

    def __init__(self, laplacian: Operator, known: Known) -> None:
        null = laplacian.null_space
        touched = null.components_with(known.rows)
        self.reached = touched[null.components]
        self._unlabelled = self.reached.astype(np.float32)
        self._unlabelled[known.rows] = 1e-9
        self._unlabelled /= self._unlabelled.sum()
        masses = laplacian.diagonal() * self.reached
        self._means: Any = (masses / (masses.sum() or 1)).astype(np.float32)[None]
        self._groups: Any = 0
        if (large := touched & (np.bincount(null.components) >= _LARGE)).sum() > 1:
            self._groups = groups = (np.cumsum(large) * large)[null.components]
            shares = masses / np.maximum(np.bincount(groups, masses), 1e-300)[groups]
            own = sp.csr_array((shares, (groups, np.arange(len(groups)))), dtype=np.float32)
            self._means = sp.vstack([sp.csr_array(self._means), own[1:]], format="csr")

    def centred(self, scores: np.ndarray) -> np.ndarray:
        """Less each class's degree-weighted mean, which is what drowns the rest in few labels."""
        scores -= (self._means @ scores)[self._groups]
        return scores

    def spread(self, scores: np.ndarray, soften: bool = True) -> np.ndarray:
        """For scores that travelled along links, which are zero where no label reaches.

        They fade with the distance from a label, and with its degree. So the sizes of the
        classes' columns, and of the nodes' rows if ``soften``, are cut to their square roots.
        """
        noise = _noise(scores)
        sizes = self._unlabelled @ self.centred(scores) ** 2 + noise
        scores *= (sizes.mean() / sizes) ** 0.25
        return self._scaled(scores, noise, soften, self.reached)

    def regressed(self, scores: np.ndarray) -> np.ndarray:
        """For the predictions of a regression, which keep their proportions."""
        noise = _noise(scores)
        return self._scaled(self.centred(scores), noise, False, True)

    def _scaled(self, scores: np.ndarray, noise: Any, soften: bool, kept: Any) -> np.ndarray:
        """Rows of sum 0, with a mean square length of 1 over the unlabelled nodes."""
        scores -= (scores @ np.full(scores.shape[1], 1 / scores.shape[1], np.float32))[:, None]
        squares = np.einsum("ij,ij->i", scores, scores) + noise
        factors = 1 / np.sqrt(np.sqrt(squares)) if soften else np.ones_like(squares)
        factors /= np.sqrt(self._unlabelled @ (squares * factors**2))
        scores *= (factors * kept)[:, None]
        return scores


def _noise(scores: np.ndarray) -> np.float32:
    return np.float32((_ROUNDING * max(scores.max(), -scores.min())) ** 2 + 1e-30)
