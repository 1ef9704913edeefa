"""Scores from different models, made comparable."""

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl.learning.task import Known
from hypergraph_ssl.solvers.operators import Operator

_LARGE_COMPONENT = 100  # nodes, from which a component is centred by itself
_FEW_NODES = 10  # a mean and a scale from so few nodes are too rough, so the scores are halved
_ROUNDING = 1e-5  # of the largest score: smaller differences are not magnified
_NEAR_TIE = 0.01  # of the mean squared row; a row this short is not stretched to full length


class ScoreNormalizer:
    """Centres and scales float32 scores in place, for one graph and one set of labels.

    Each large component with several classes is centred by itself,
    unless ``by_component`` is False.

    Attributes
    ----------
    reached
        Whether each node's component holds a label.
    """

    def __init__(self, laplacian: Operator, known: Known, by_component: bool = True) -> None:
        components = laplacian.null_space.components
        has_label = laplacian.null_space.components_with(known.rows)
        self.reached = has_label[components]

        # A product with this averages over the unlabelled nodes, or the labelled if there are none.
        self._average = self.reached.astype(np.float32)
        self._average[known.rows] = 1e-9
        n_unlabelled = self._average.sum()
        self._average /= n_unlabelled

        degrees = laplacian.diagonal() * self.reached
        n_effective = degrees.sum() ** 2 / (degrees @ degrees) if degrees.any() else len(degrees)
        self._size = np.float32(_reliability(n_unlabelled) * _reliability(n_effective))

        is_large = (np.bincount(components) >= _LARGE_COMPONENT) & by_component
        stands_alone = is_large & _has_several_classes(known, components, len(is_large))
        self._group_means, self._groups = _mean_matrix(degrees, components, stands_alone)

    def center(self, scores: np.ndarray) -> np.ndarray:
        """Less each class's degree-weighted mean, which drowns all else when labels are few."""
        scores -= (self._group_means @ scores)[self._groups]
        return scores

    def diffused(self, scores: np.ndarray, soften: bool = True) -> np.ndarray:
        """For scores that travelled along links. They stay zero where no label reaches.

        Such scores fade with the distance from a label, and with its degree. So the sizes of the
        classes' columns, and of the nodes' rows if ``soften``, are cut to their square roots.
        """
        noise = _squared_noise(scores)
        self.center(scores)
        variances = self._average @ scores**2 + noise
        scores *= (variances.mean() / variances) ** 0.25
        return self._to_unit_size(scores, noise, soften, sizes=self.reached * self._size)

    def regressed(self, scores: np.ndarray) -> np.ndarray:
        """For the predictions of a regression, which keep their proportions."""
        noise = _squared_noise(scores)
        scores -= self._group_means[:1] @ scores  # a whole component may differ from the others
        return self._to_unit_size(scores, noise, soften=False, sizes=1.0)

    def _to_unit_size(
        self, scores: np.ndarray, noise: np.float32, soften: bool, sizes: np.ndarray | float
    ) -> np.ndarray:
        """Rows of sum 0 and of mean square length 1 over the unlabelled nodes, times sizes."""
        n_classes = scores.shape[1]
        scores -= (scores @ np.full(n_classes, 1 / n_classes, np.float32))[:, None]
        squares = np.einsum("ij,ij->i", scores, scores) + noise
        factors = 1 / np.sqrt(np.sqrt(squares)) if soften else np.ones_like(squares)
        factors /= np.sqrt(self._average @ (squares * factors**2))
        scores *= (factors * sizes)[:, None]
        return scores


def to_unit_rows(scores: np.ndarray) -> np.ndarray:
    """Rows of length 1, in place; but a near tie stays one."""
    squares = np.einsum("ij,ij->i", scores, scores)
    scores /= np.sqrt(squares + _NEAR_TIE * squares.mean() + 1e-8)[:, None]
    return scores


def _reliability(n_nodes: float) -> float:
    """How far to rely on a mean or a scale from so many nodes. A hub can leave few that count."""
    return n_nodes**2 / (n_nodes**2 + _FEW_NODES**2)


def _has_several_classes(known: Known, components: np.ndarray, n_components: int) -> np.ndarray:
    """Whether each component holds labels of more than one class."""
    labelled = components[known.rows]
    some_class = np.zeros(n_components, int)
    some_class[labelled] = known.codes
    return np.bincount(labelled[known.codes != some_class[labelled]], minlength=n_components) > 0


def _mean_matrix(
    degrees: np.ndarray, components: np.ndarray, stands_alone: np.ndarray
) -> tuple[np.ndarray | sp.csr_array, np.ndarray | int]:
    """A matrix whose rows take degree-weighted means, and the row that each node uses.

    Row 0 is the mean over all nodes. If several components stand alone, each has its own row.
    """
    overall = (degrees / (degrees.sum() or 1)).astype(np.float32)[None]
    if np.count_nonzero(stands_alone) < 2:
        return overall, 0
    groups = (np.cumsum(stands_alone) * stands_alone)[components]
    shares = degrees / np.maximum(np.bincount(groups, degrees), 1e-300)[groups]
    by_group = sp.csr_array((shares, (groups, np.arange(len(groups)))), dtype=np.float32)
    return sp.vstack([sp.csr_array(overall), by_group[1:]], format="csr"), groups


def _squared_noise(scores: np.ndarray) -> np.float32:
    largest = max(scores.max(), -scores.min())
    return np.float32((_ROUNDING * largest) ** 2 + 1e-30)
