"""The constants of the continuum limits, and a diagnosis of ill-posed learning.

Theorem numbers are those of Weihs, Bertozzi and Thorpe, "Analysis of Semi-Supervised Learning
on Hypergraphs".
"""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_choice, check_count, check_positive
from hypergraph_ssl.core import ids
from hypergraph_ssl.energies.scaling import check_p, log_moment
from hypergraph_ssl.geometry.weights import Kernel, as_kernel

__all__ = ["Diagnosis", "diagnose", "flatness", "sigma", "sigma_eta"]

_N_SAMPLES = 2**15  # Sobol points are balanced only in powers of two
_N_REPEATS = 16  # independent samples, whose scatter gives the standard error
_MAX_RELATIVE_ERROR = 0.01
_RADII = np.linspace(0, 1, 4097)  # at which the distribution of a point's length is tabulated
_HALF_SOBOL_CELL = 2.0**-31  # added to Sobol points, so that none is 0, whose quantile is infinite


def sigma_eta(dimension: int, kernel: Kernel = "gaussian") -> float:
    """σ_η = (1/d) ∫ η(|h|) |h|² dh, which is σ^(1,2).

    Parameters
    ----------
    dimension : int
        The dimension d.
    kernel : {"gaussian", "indicator"} or callable, default="gaussian"
        The function η, as for `epsilon_graph`.

    Returns
    -------
    float
        The constant in the limit of a graph Laplacian.

    Examples
    --------
    >>> round(sigma_eta(1, "indicator"), 6)
    0.666667
    """
    return sigma(1, 2, dimension, kernel)


def sigma(k: int, p: float, dimension: int, kernel: Kernel = "gaussian") -> float:
    """σ^(k,p), the constant in the limit of the p-energy of hyperedges of k + 1 points.

    It is the integral over z_1, ..., z_k of |z_1 · e|^p, times η of the distance within each pair
    of 0, z_1, ..., z_k.

    Parameters
    ----------
    k : int
        One less than the size of the hyperedges.
    p : float
        The exponent.
    dimension : int
        The dimension of each z.
    kernel : {"gaussian", "indicator"} or callable, default="gaussian"
        The function η, as for `epsilon_graph`.

    Returns
    -------
    float
        For k = 1 it comes from a quadrature. For larger k it comes from a fixed quasi-random
        sample, good to about three digits for k ≤ 3 in up to three dimensions.

    Raises
    ------
    ValueError
        If the sample's standard error exceeds 1%.

    Examples
    --------
    >>> round(sigma(2, 3, dimension=1, kernel="indicator"), 3)
    0.6
    """
    k = check_count(k, "k")
    p = check_positive(p, "p")
    d = check_count(dimension, "dimension")
    # Without the factors between two z's, the integral would be a product of k moments.
    product_of_moments = math.exp(log_moment(p, d, kernel) + (k - 1) * log_moment(0, d, kernel))
    if k == 1:
        return product_of_moments
    means = [_mean_pair_factors(k, p, d, kernel, seed) for seed in range(_N_REPEATS)]
    standard_error = np.std(means, ddof=1) / math.sqrt(_N_REPEATS)
    if not standard_error < _MAX_RELATIVE_ERROR * np.mean(means):
        raise ValueError(
            f"σ for k = {k} in {d} dimensions cannot be estimated to 1%: too few sets of points "
            "are pairwise near. Use a smaller k, or the points' intrinsic dimension."
        )
    return product_of_moments * float(np.mean(means))


def _mean_pair_factors(k: int, p: float, d: int, kernel: Kernel, seed: int) -> float:
    """The mean of Π η(|z_i − z_j|), with each z drawn in proportion to its moment's integrand."""
    from scipy.stats.qmc import Sobol

    sample = Sobol(k * (d + 1), seed=seed).random(_N_SAMPLES) + _HALF_SOBOL_CELL
    uniforms = sample.reshape(_N_SAMPLES, k, d + 1)
    powers = [p] + [0] * (k - 1)
    points = [_draw_points(uniforms[:, i], power, kernel) for i, power in enumerate(powers)]
    eta = as_kernel(kernel)
    products = np.ones(_N_SAMPLES)
    for first, second in combinations(points, 2):
        distances = np.linalg.norm(first - second, axis=1)
        products *= np.where(distances <= 1, eta(np.minimum(distances, 1)), 0)
    return float(products.mean())


def _draw_points(uniforms: np.ndarray, power: float, kernel: Kernel) -> np.ndarray:
    """Points with a density in proportion to η(|z|) |z|^power, each from d + 1 uniform numbers.

    The first number gives the length, by inverting its distribution, and the others the direction.
    """
    from scipy.special import ndtri

    normals = ndtri(uniforms[:, 1:])
    d = normals.shape[1]
    midpoints = (_RADII[1:] + _RADII[:-1]) / 2
    shell_masses = as_kernel(kernel)(midpoints) * np.diff(_RADII ** (d + power))
    cumulative = np.concatenate([[0], np.cumsum(shell_masses)])
    lengths = np.interp(uniforms[:, 0] * cumulative[-1], cumulative, _RADII)
    return normals * (lengths / np.linalg.norm(normals, axis=1))[:, None]


@dataclass(frozen=True)
class Diagnosis:
    """Where one choice of n and ε stands in Theorems 3.3 and 3.4, which are about limits.

    ``print`` gives a reading in words.

    Parameters
    ----------
    indicator : float
        This is n ε^p for the p-energy, and n ε^(2p) for HOHL. Solutions flatten as it grows
        without bound.
    necessary : bool
        Whether p > d, or for HOHL p > d/2. Otherwise solutions flatten however ε shrinks.
    connectivity : float
        This is n ε^d / log n, which must grow without bound for the graph to be connected.
    sufficient : bool
        Whether the theorem's conditions for well-posedness hold, with "tends to 0" and "is
        bounded" read as "is at most 1".
    """

    indicator: float
    necessary: bool
    connectivity: float
    sufficient: bool

    def __str__(self) -> str:
        if not self.necessary:
            reading = (
                "The power is too low for this dimension: with more points, solutions flatten."
            )
        elif self.indicator > 1:
            reading = "Solutions tend to flatten: lower eps or raise the power."
        elif self.sufficient:
            reading = "The labels should keep their influence."
        else:
            reading = "Nothing points to flattening, but the theorem does not rule it out."
        if self.connectivity < 1:
            reading += " The graph may be disconnected at this eps."
        return f"Indicator {self.indicator:.3g}, connectivity {self.connectivity:.3g}. {reading}"


def diagnose(
    n: int, eps: float, p: float, dimension: int, energy: Literal["p", "hohl"] = "p"
) -> Diagnosis:
    """Indicators of whether a few labels keep their influence among n points.

    Parameters
    ----------
    n : int
        The number of points.
    eps : float
        The length scale, for points that fill a region of about unit size. For HOHL, the finest.
    p : float
        The p-energy's exponent, or HOHL's highest power.
    dimension : int
        The points' intrinsic dimension.
    energy : {"p", "hohl"}, default="p"
        Which theorem to apply: 3.3 for the p-energy, which includes Laplace learning at p = 2, or
        3.4 for HOHL.

    Returns
    -------
    Diagnosis
        The indicators, which print with a reading in words.

    See Also
    --------
    flatness : How far an actual solution has flattened.

    Examples
    --------
    >>> print(diagnose(n=10_000, eps=0.05, p=4, dimension=2))
    Indicator 0.0625, connectivity 2.71. The labels should keep their influence.
    """
    check_choice(energy, "energy", "p", "hohl")
    n = check_count(n, "n", 2)
    d = check_count(dimension, "dimension")
    eps = check_positive(eps, "eps")
    p = check_p(p) if energy == "p" else check_positive(p, "p")

    def n_times_eps_to(power: float) -> float:
        with np.errstate(over="ignore"):
            return float(n * np.float64(eps) ** power)

    connectivity = n_times_eps_to(d) / math.log(n)
    if energy == "p":
        indicator = n_times_eps_to(p)
        necessary = p > d
        sufficient = necessary and indicator <= 1 and connectivity >= 1
    else:
        indicator = n_times_eps_to(2 * p)
        necessary = p > d / 2
        eps_is_small_enough = n_times_eps_to((p - 1) / 2) <= 1
        eps_is_large_enough = n_times_eps_to(d + 4) >= math.log(n)
        sufficient = p > 2.5 * d + 4 and eps_is_small_enough and eps_is_large_enough
    return Diagnosis(indicator, necessary, connectivity, sufficient)


def flatness(
    values: ArrayLike | pd.Series | pd.DataFrame,
    labelled: Iterable[Hashable] | pd.Series | pd.DataFrame,
) -> float:
    """How far a solution has flattened into a constant with spikes at the labels, from 0 to 1.

    Parameters
    ----------
    values : array of shape (n_nodes,) or (n_nodes, n_columns), Series or DataFrame
        An array in node order, or a table by id. NaN rows are left out.
    labelled : iterable, mapping, Series or DataFrame
        The labelled nodes, or their labels by node: positions for an array, and else ids.

    Returns
    -------
    float
        One less the ratio of the unlabelled values' deviation to the labelled ones'. A deviation
        is the mean distance from the median, summed over columns. Values that follow their labels
        give 0, a straight ramp between two labels 0.5, and spikes on a constant 1.

    See Also
    --------
    diagnose : Whether the theory expects flattening.

    Examples
    --------
    >>> flatness([0, 0.5, 0.5, 0.5, 1], labelled=[0, 4]), flatness([0, 0, 1, 1], labelled=[0, 3])
    (1.0, 0.0)
    """
    table = pd.DataFrame(unwrap(values), dtype=float)
    names = labelled.index if isinstance(labelled, pd.Series | pd.DataFrame) else labelled
    is_labelled = np.zeros(len(table), bool)
    is_labelled[ids.locate(table.index, names)] = True
    labelled_deviation = _mean_deviation(table[is_labelled])
    unlabelled_deviation = _mean_deviation(table[~is_labelled])
    if not labelled_deviation > 0 or np.isnan(unlabelled_deviation):
        raise ValueError("Flatness needs labelled values that differ, and some unlabelled values.")
    return max(0.0, 1 - unlabelled_deviation / labelled_deviation)


def _mean_deviation(table: pd.DataFrame) -> float:
    """The mean distance from the median, summed over the columns; NaN without a complete row."""
    complete = table.dropna()
    distances = (complete - complete.median()).abs()
    return float(distances.mean().sum(skipna=False))
