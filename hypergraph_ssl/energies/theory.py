"""The constants of the continuum limits, and a diagnosis of ill-posed learning.

Theorem numbers are those of Weihs, Bertozzi and Thorpe, "Analysis of Semi-Supervised Learning
on Hypergraphs".
"""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_count, check_positive
from hypergraph_ssl.core import ids
from hypergraph_ssl.energies.scaling import check_p, log_moment
from hypergraph_ssl.geometry.weights import Kernel, as_kernel

__all__ = ["Diagnosis", "diagnose", "flatness", "sigma", "sigma_eta"]

_REPEATS, _SAMPLES = 16, 2**15


def sigma_eta(dimension: int, kernel: Kernel = "gaussian") -> float:
    """σ_η = (1/d) ∫ η(|h|) |h|² dh, which is σ^(1,2).

    Examples
    --------
    >>> round(sigma_eta(1, "indicator"), 6)
    0.666667
    """
    return sigma(1, 2, dimension, kernel)


def sigma(k: int, p: float, dimension: int, kernel: Kernel = "gaussian") -> float:
    """σ^(k,p), the constant in the limit of the p-energy of hyperedges of k + 1 points.

    It is the integral over z_1, ..., z_k of |z_1 · e|^p, times η of the distance within each pair
    of 0, z_1, ..., z_k. For k = 1 it comes from a quadrature. For larger k it comes from a fixed
    quasi-random sample, good to about three digits for k ≤ 3 in up to three dimensions; if the
    standard error exceeds 1%, it raises.

    Examples
    --------
    >>> round(sigma(2, 3, dimension=1, kernel="indicator"), 3)
    0.6
    """
    k, p = check_count(k, "k"), check_positive(p, "p")
    d = check_count(dimension, "dimension")
    logarithm = log_moment(p, d, kernel) + (k - 1) * log_moment(0, d, kernel)
    return math.exp(logarithm) * (_mean_closeness(k, p, d, kernel) if k > 1 else 1.0)


def _mean_closeness(k: int, p: float, d: int, kernel: Kernel) -> float:
    """The mean of Π η(|z_j − z_r|), with each z drawn in proportion to its own factor."""
    from scipy.special import ndtri
    from scipy.stats.qmc import Sobol

    eta, grid = as_kernel(kernel), np.linspace(0, 1, 4097)
    middles, means = (grid[1:] + grid[:-1]) / 2, []
    masses = [np.cumsum(np.r_[0, eta(middles) * np.diff(grid ** (d + power))]) for power in (p, 0)]
    for seed in range(_REPEATS):
        u = Sobol(k * (d + 1), seed=seed).random(_SAMPLES).reshape(-1, k, d + 1) + 2.0**-31
        z = ndtri(u[..., 1:])
        for j in range(k):
            mass = masses[j > 0]
            radii = np.interp(u[:, j, 0] * mass[-1], mass, grid)
            z[:, j] *= (radii / np.linalg.norm(z[:, j], axis=1))[:, None]
        product = np.ones(_SAMPLES)
        for j, r in combinations(range(k), 2):
            t = np.linalg.norm(z[:, j] - z[:, r], axis=1)
            product *= eta(np.minimum(t, 1)) * (t <= 1)
        means.append(product.mean())
    if not np.std(means, ddof=1) / math.sqrt(_REPEATS) < 0.01 * np.mean(means):
        raise ValueError(
            f"σ for k = {k} in {d} dimensions cannot be estimated to 1%: too few sets of points "
            "are pairwise near. Use a smaller k, or the points' intrinsic dimension."
        )
    return float(np.mean(means))


@dataclass(frozen=True)
class Diagnosis:
    """Where one choice of n and ε stands in Theorems 3.3 and 3.4, which are about limits.

    Attributes
    ----------
    indicator
        n ε^p for the p-energy, n ε^(2p) for HOHL. Solutions flatten as it grows without bound.
    necessary
        Whether p > d, or for HOHL p > d/2. Otherwise solutions flatten however ε shrinks.
    connectivity
        n ε^d / log n, which must grow without bound for the graph to be connected.
    sufficient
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
    eps
        The length scale, for points that fill a region of about unit size. For HOHL, the finest.
    p
        The p-energy's exponent, or HOHL's highest power.
    dimension
        The points' intrinsic dimension.
    energy
        "p" for Theorem 3.3, which includes Laplace learning at p = 2; "hohl" for Theorem 3.4.

    Examples
    --------
    >>> print(diagnose(n=10_000, eps=0.05, p=4, dimension=2))
    Indicator 0.0625, connectivity 2.71. The labels should keep their influence.
    """
    if energy not in ("p", "hohl"):
        raise ValueError(f"energy must be 'p' or 'hohl', not {energy!r}.")
    n, d = check_count(n, "n", 2), check_count(dimension, "dimension")
    eps, p = check_positive(eps, "eps"), check_p(p) if energy == "p" else check_positive(p, "p")

    def size(power: float) -> float:
        with np.errstate(over="ignore"):
            return float(n * np.float64(eps) ** power)

    connectivity = size(d) / math.log(n)
    if energy == "p":
        return Diagnosis(size(p), p > d, connectivity, p > d and size(p) <= 1 <= connectivity)
    sufficient = p > 2.5 * d + 4 and size((p - 1) / 2) <= 1 <= size(d + 4) / math.log(n)
    return Diagnosis(size(2 * p), p > d / 2, connectivity, sufficient)


def flatness(values: Any, labelled: Any) -> float:
    """How far a solution has flattened into a constant with spikes at the labels, from 0 to 1.

    It is 1 less the ratio of two spreads, the unlabelled values' over the labelled ones', where a
    spread is the mean distance from the median, summed over columns. Values that follow their
    labels give 0, a straight ramp between two labels 0.5, and spikes on a constant 1.

    Parameters
    ----------
    values
        An array in node order, or a Series or DataFrame by id. NaN rows are left out.
    labelled
        The labelled nodes, or the mapping of their labels: positions for an array, else ids.

    Examples
    --------
    >>> flatness([0, 0.5, 0.5, 0.5, 1], labelled=[0, 4]), flatness([0, 0, 1, 1], labelled=[0, 3])
    (1.0, 0.0)
    """
    table = pd.DataFrame(unwrap(values), dtype=float)
    names = labelled.index if isinstance(labelled, pd.Series | pd.DataFrame) else labelled
    known = np.zeros(len(table), bool)
    known[ids.locate(table.index, names)] = True
    given, free = (
        (part - part.median()).abs().mean().sum(skipna=False)
        for part in (table[known].dropna(), table[~known].dropna())
    )
    if not given > 0 or np.isnan(free):
        raise ValueError("Flatness needs labelled values that differ, and some unlabelled values.")
    return max(0.0, float(1 - free / given))
