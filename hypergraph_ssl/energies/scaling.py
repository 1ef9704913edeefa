"""The theory's factors, found in logarithms because in many dimensions their parts overflow."""

import math

import numpy as np

from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.geometry.weights import Kernel, as_kernel

_MAX_LOGARITHM = 500  # a factor within 10^±217 leaves the weights room in double precision


def check_p(p: object) -> float:
    """The exponent of a p-energy."""
    exponent = check_positive(p, "p")
    if exponent <= 1:
        raise ValueError(f"p must be greater than 1, not {p}.")
    return exponent


def kernel_at(kernel: Kernel, t: float) -> float:
    """η(t), for one number."""
    return float(as_kernel(kernel)(np.array([t], float))[0])


def log_moment(p: float, d: int, kernel: Kernel) -> float:
    """The logarithm of ∫ η(|z|) |z · e|^p dz over d dimensions, for a unit vector e."""
    from scipy.integrate import quad

    # The integral is one over the radius r, times one over the unit sphere. With s = r^(d+p), the
    # first one's integrand is η alone, however high the dimension.
    integral, _ = quad(lambda s: kernel_at(kernel, s ** (1 / (d + p))), 0, 1, epsabs=0, limit=200)
    if not integral > 0:
        raise ValueError("The kernel vanishes on (almost) all of [0, 1].")
    log_radial = math.log(integral / (d + p))
    log_gamma_ratio = math.lgamma((p + 1) / 2) - math.lgamma((d + p) / 2)
    log_spherical = math.log(2) + (d - 1) / 2 * math.log(math.pi) + log_gamma_ratio
    return log_radial + log_spherical


def factor_from_log(logarithm: float) -> float:
    """A factor of the theory, if weights can safely be multiplied by it."""
    if abs(logarithm) > _MAX_LOGARITHM:
        raise ValueError(
            f"The theory's factor is near 1e{logarithm / math.log(10):.0f}, which is too extreme. "
            "Pass the points' intrinsic dimension=, or rescale them so that eps is nearer 1."
        )
    return math.exp(logarithm)
