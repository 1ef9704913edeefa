"""Regression on weighted Laplacian eigenmaps. Importing this module loads scikit-learn."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_count, check_positive
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl.energies.sobolev import WeightedLaplacian, estimate_dimension
from hypergraph_ssl.geometry.graphs import epsilon_graph
from hypergraph_ssl.geometry.neighbors import nearest
from hypergraph_ssl.geometry.points import check_points
from hypergraph_ssl.geometry.weights import Kernel, as_kernel
from hypergraph_ssl.learning.eigenmap import rules
from hypergraph_ssl.learning.eigenmap.extension import Extension
from hypergraph_ssl.learning.eigenmap.projection import Basis, Fits, Projection, check_known


class EigenmapRegressor(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """Project the targets on the K lowest eigenvectors of the points' weighted Laplacian.

    This is PCR-WLE (Shi, Balasubramanian and Polonik, arXiv 2311.00140). Rows whose target is
    NaN shape the eigenvectors and get a fitted value. Distances are Euclidean, so bring the
    columns to comparable units first.

    Parameters
    ----------
    n_components
        K. By default it follows from ``smoothness`` if that is given, and else from ``rule``,
        for each target by itself. K is at least the number of the graph's components, and at most
        that of distinct points.
    eps
        The graph's length scale. By default it follows from ``smoothness`` if that is given;
        else cross-validation picks one of up to four.
    smoothness, radius
        The target's Sobolev order s and norm M, the latter in units of the noise's standard
        deviation. Then K = ⌊(M²n)^(d/(2s+d))⌋, and ε is of order K^(−1/d).
    rule
        Generalised cross-validation, or Lepski's rule.
    p, q, r, kernel, dimension
        As for `SobolevEnergy`. The default is the random walk's Laplacian.
    max_components
        The most eigenvectors that ``rule`` may use, beside the null vectors.

    Attributes
    ----------
    fitted_ : numpy.ndarray
        The fit at the training rows, shaped like y.
    n_components_, noise_
        K, and the estimated standard deviation of the noise; one a target if y is 2-D.
    eps_, dimension_ : float
    eigenvalues_, eigenvectors_ : numpy.ndarray
        All that were computed, often more than K. The vectors have a row a training row.
    weights_ : numpy.ndarray
        With mean 1. The vectors are orthonormal for the mean of ``weights_ * u * v``.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = rng.uniform(0, 6, (300, 1))
    >>> model = EigenmapRegressor().fit(X, np.sin(X[:, 0]) + rng.normal(0, 0.1, 300))
    >>> model.predict([[1.57], [4.71]]).round(1)
    array([ 1., -1.])
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        eps: float | None = None,
        smoothness: float | None = None,
        radius: float = 1.0,
        rule: Literal["gcv", "lepski"] = "gcv",
        p: float = 2,
        q: float = 2,
        r: float = 0,
        kernel: Kernel = "gaussian",
        dimension: float | None = None,
        max_components: int = 500,
    ) -> None:
        self.n_components, self.eps = n_components, eps
        self.smoothness, self.radius, self.rule = smoothness, radius, rule
        self.p, self.q, self.r = p, q, r
        self.kernel, self.dimension, self.max_components = kernel, dimension, max_components

    def fit(self, X: Any, y: Any) -> EigenmapRegressor:
        """Fit to dense points X and targets y, a vector or a column a target; NaN is unknown."""
        self._check_parameters()
        of_y = {"dtype": float, "ensure_2d": False, "ensure_all_finite": "allow-nan"}
        of_points = {"dtype": float, "ensure_all_finite": False}  # check_points names the row
        X, y = validate_data(self, unwrap(X), unwrap(y), validate_separately=(of_points, of_y))
        check_consistent_length(X, y)
        targets = y.reshape(len(y), -1)
        known = check_known(targets, self.n_components)
        points, nodes = np.unique(_checked(X), axis=0, return_inverse=True)
        nodes = nodes.ravel()
        self.dimension_ = self.dimension or estimate_dimension(points)

        count = self.n_components
        if count is None and self.smoothness is not None:
            count = rules.theorem_count(known, self.dimension_, self.smoothness, self.radius)
            count = min(count, max(known - (known < len(y)), 1))
        self.eps_, weighted, fits = self._search(points, nodes, targets, count)
        if count is None and self.rule == "lepski":
            fits.counts = fits.gather(lambda part, _: rules.lepski(part, self.dimension_))

        basis, fitted = fits.basis, fits.gather(Projection.fitted)
        for column in fitted.T:  # a component without targets takes its nearest neighbour's fit
            if (lost := np.isnan(column)).any():
                column[lost] = column[~lost][
                    nearest(points[~lost], 1, queries=points[lost])[0][:, 0]
                ]
        coefficients = fits.gather(Projection.coefficients)
        self._extension = Extension(
            points, self.eps_, self.kernel, weighted, basis.vectors, coefficients, fitted
        )
        self._null, self._vectors, self._nodes = basis.null, basis.vectors, nodes
        self.fitted_, self.weights_ = fitted[nodes].reshape(y.shape), basis.weights * len(y)
        with np.errstate(over="ignore"):  # the factor ε^−d of the weights was left out until here
            factor = np.float64(self.eps_) ** (self.dimension_ * (self.p + self.r - self.q))
        self.eigenvalues_ = np.r_[np.zeros(basis.null.shape[1]), factor * basis.values]
        counts = fits.counts + basis.null.shape[1]
        noise = fits.gather(lambda part, k: part.noise[k, np.arange(len(k))])
        self.n_components_, self.noise_ = (a if y.ndim > 1 else a.item() for a in (counts, noise))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The fit at any points. One far from all training points gets its nearest one's."""
        check_is_fitted(self)
        X = validate_data(self, unwrap(X), reset=False, dtype=float, ensure_all_finite=False)
        X = _checked(X)
        return self._extension(X).reshape(len(X), *self.fitted_.shape[1:])

    @property
    def eigenvectors_(self) -> np.ndarray:
        entries = len(self._nodes) * len(self.eigenvalues_)
        check_entries(entries, "The eigenvectors", "A larger eps leaves fewer components.")
        return np.hstack([self._null.toarray(), self._vectors])[self._nodes]

    def _search(
        self, points: np.ndarray, nodes: np.ndarray, targets: np.ndarray, count: int | None
    ) -> tuple[float, WeightedLaplacian, Fits]:
        """The best length scale, with its Laplacian and its fits."""
        if self.eps is not None:
            scales = [self.eps]
        else:
            scales = rules.length_scales(points, count if self.smoothness else None)
        peak, counts = as_kernel(self.kernel)(np.zeros(1))[0], np.bincount(nodes)
        best, lowest = None, (np.inf, np.inf)
        for eps in scales:
            graph = epsilon_graph(points, eps, kernel=self.kernel)
            weighted = WeightedLaplacian(graph, eps, self.p, self.q, self.r, peak, counts=counts)
            del graph
            basis = Basis(weighted.symmetric, weighted.links, weighted.mass, nodes)
            fits = Fits(basis, targets, count, self.max_components, best[2] if best else None)
            surplus = 0 if count is None else max(basis.null.shape[1] - count, 0)
            if (rank := (surplus, fits.score())) < lowest:
                best, lowest = (eps, weighted, fits), rank
        assert best is not None
        return best

    def _check_parameters(self) -> None:
        if self.rule not in ("gcv", "lepski"):
            raise ValueError(f"rule must be 'gcv' or 'lepski', not {self.rule!r}.")
        check_count(self.max_components, "max_components")
        check_positive(self.radius, "radius")
        if self.n_components is not None:
            check_count(self.n_components, "n_components")
        for name in "eps", "smoothness", "dimension":
            if getattr(self, name) is not None:
                check_positive(getattr(self, name), name)


def _checked(points: np.ndarray) -> np.ndarray:
    if not (finite := np.isfinite(points).all(axis=1)).all():
        raise ValueError(f"Row {finite.argmin()} of X holds NaN or inf. Drop it, or fill it in.")
    return check_points(points)
