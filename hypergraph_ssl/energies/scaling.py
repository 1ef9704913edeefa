"""The theory's factors, in logarithms: in many dimensions their parts overflow."""

import math

import numpy as np

from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.geometry.weights import Kernel, as_kernel


def check_p(p: float) -> float:
    if check_positive(p, "p") <= 1:
        raise ValueError(f"p must be greater than 1, not {p}.")
    return float(p)


def log_moment(p: float, d: int, kernel: Kernel) -> float:
    """The logarithm of ∫ η(|z|) |z · e|^p dz over d dimensions, for a unit vector e."""
    from scipy.integrate import quad

    eta = as_kernel(kernel)
    # With s = r^(d+p) the integrand is η alone, however high the dimension.
    radial = quad(lambda s: eta(np.array([s ** (1 / (d + p))]))[0], 0, 1, epsabs=0, limit=200)[0]
    if not radial > 0:
        raise ValueError("The kernel vanishes on (almost) all of [0, 1].")
    sphere = (d - 1) / 2 * math.log(math.pi) + math.lgamma((p + 1) / 2) - math.lgamma((d + p) / 2)
    return sphere + math.log(2 * radial / (d + p))


def factor(logarithm: float) -> float:
    """A factor of the theory, if weights can safely be multiplied by it."""
    if abs(logarithm) > 500:
        raise ValueError(
            f"The theory's factor is near 1e{logarithm / math.log(10):.0f}, which is too extreme. "
            "Pass the points' intrinsic dimension=, or rescale them so that eps is nearer 1."
        )
    return math.exp(logarithm)
