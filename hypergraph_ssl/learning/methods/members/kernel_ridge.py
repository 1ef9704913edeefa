"""Kernel ridge regression on points or features."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.checks import check_count, check_positive
from hypergraph_ssl.learning.affinity import Affinity
from hypergraph_ssl.learning.folds import sorted_by_class, thinned
from hypergraph_ssl.learning.methods.members.base import Logits, Member, Rows, centered_one_hot
from hypergraph_ssl.learning.randomness import id_hashes
from hypergraph_ssl.learning.task import Data, Known

_ROWS_AT_ONCE = 4_096  # of the kernel matrix, so that its memory does not grow with the nodes
_GAIN = 3.0  # turns predictions of one-hot labels into logits of about the other members' size


@dataclass(frozen=True, kw_only=True)
class KernelRidge(Member):
    """Ridge regression with a Gaussian kernel, on points or on the features' leading components.

    It learns curved class boundaries from the labels alone, so it helps where they are many.

    Parameters
    ----------
    weight : float, default=0.5
        Its weight in a `Stack`, until held-out labels show better.
    min_labels_per_class : int, default=3
        A `Stack` leaves it out if the classes have fewer labels than this on average.
    width : float, default=0.5
        The kernel is exp(−d² / (width × the mean of d² over pairs of labelled nodes)).
    penalty : float, default=0.03
        The ridge, beside a kernel whose diagonal is 1.
    shrinkage : float, default=0.3
        Distances are whitened by the covariance within classes, plus this share of its mean
        eigenvalue. So a direction counts less the more each class varies along it.
    max_labels : int, default=2_000
        Beyond so many labels a sample is used, since the time grows with their cube.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> points = np.array([[0.0], [1], [5], [6], [10], [11]])
    >>> hs.label(points, {0: "a", 2: "b", 5: "a"}, method=KernelRidge()).labels.tolist()
    ['a', 'a', 'b', 'b', 'a', 'a']
    """

    width: float = 0.5
    penalty: float = 0.03
    shrinkage: float = 0.3
    max_labels: int = 2_000
    weight: float = 0.5
    min_labels_per_class: int = 3
    name = "kernel_ridge"
    uses_features = True
    needs = "points or features"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_positive(self.width, "width")
        check_positive(self.penalty, "penalty")
        check_positive(self.shrinkage, "shrinkage")
        check_count(self.max_labels, "max_labels")

    def applies_to(self, data: Data) -> bool:
        return data.points is not None or data.features is not None

    def prepare_logits(self, data: Data, solves: int) -> Logits:
        affinity = Affinity.of(data)
        coordinates, is_present = kernel_coordinates(affinity)
        keys = id_hashes(data.nodes)

        def logits(known: Known, rows: Rows) -> np.ndarray:
            order = sorted_by_class(known, keys)
            used = thinned(order[is_present[known.rows[order]]], self.max_labels)
            queries = coordinates[rows]
            if not len(used):
                return np.full((len(queries), len(known.classes)), np.nan, np.float32)
            targets = centered_one_hot(known)[used]
            centers = coordinates[known.rows[used]]
            metric = _whitening(centers, known.codes[used], self.shrinkage)
            scores = gaussian_ridge(
                centers @ metric, targets, queries @ metric, self.width, self.penalty
            )
            scores *= _GAIN
            scores[~(is_present & affinity.reached(known.rows))[rows]] = np.nan
            return scores

        return logits


def gaussian_ridge(
    centers: np.ndarray, targets: np.ndarray, queries: np.ndarray, width: float, penalty: float
) -> np.ndarray:
    """The predictions at the queries. `KernelRidge` explains the width and the penalty."""
    from scipy.linalg import solve

    mean_square_distance = 2 * centers.var(axis=0).sum()
    scale = np.float32(1 / (width * mean_square_distance + 1e-12))
    kernel = _gaussian(centers, centers, scale)
    kernel.flat[:: len(kernel) + 1] += penalty
    dual = solve(kernel.astype(float), targets, assume_a="pos").astype(np.float32)
    parts = np.array_split(queries, len(queries) // _ROWS_AT_ONCE + 1)
    return np.vstack([_gaussian(part, centers, scale) @ dual for part in parts])


def kernel_coordinates(affinity: Affinity) -> tuple[np.ndarray, np.ndarray]:
    """Centred float32 coordinates no larger than 1, and whether each node has any."""
    data = affinity.data
    if data.features is None:
        rows = affinity.point_coordinates
        is_present = np.ones(len(rows), bool)
    else:
        rows = affinity.comparable(data.feature_coordinates)
        is_present = data.features.present
    rows = rows - rows.mean(axis=0)
    return (rows / (np.abs(rows).max(initial=0) or 1)).astype(np.float32), is_present


def _whitening(rows: np.ndarray, codes: np.ndarray, shrinkage: float) -> np.ndarray:
    """The matrix that makes the rows' scatter around their class means nearly round."""
    means = pd.DataFrame(rows).groupby(codes).transform("mean").to_numpy()
    residuals = (rows - means).astype(float)
    variances, axes = np.linalg.eigh(residuals.T @ residuals)
    variances = variances + shrinkage * variances.mean() + 1e-12
    return (axes / np.sqrt(variances / variances.mean())).astype(np.float32)


def _gaussian(first: np.ndarray, second: np.ndarray, scale: np.float32) -> np.ndarray:
    """exp(−scale × the squared distance), for each pair of rows."""
    exponents = first @ (2 * scale * second.T)
    exponents -= scale * np.einsum("ij,ij->i", first, first)[:, None]
    exponents -= scale * np.einsum("ij,ij->i", second, second)
    return np.exp(np.minimum(exponents, 0, out=exponents), out=exponents)
