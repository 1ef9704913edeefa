"""The flux that a difference drives through an edge of unit weight."""

import numpy as np

_DISTINCT = 1e-6  # of a difference; a shorter secant would lose its slope to rounding


class FluxLaw:
    """The flux |t|^(p−2) t of a difference t, made linear where |t| is below a threshold.

    At t = 0 the true slope is zero for p > 2 and infinite for p < 2, so the Hessian would be
    singular or unbounded. The linear piece keeps it finite and definite. Each edge has its own
    threshold.
    """

    def __init__(self, p: float, thresholds: np.ndarray) -> None:
        self.p = p
        self.thresholds = thresholds
        self.threshold_fluxes = thresholds ** (p - 1)

    def flux(self, differences: np.ndarray) -> np.ndarray:
        return differences * np.maximum(abs(differences), self.thresholds) ** (self.p - 2)

    def inverse(self, fluxes: np.ndarray) -> np.ndarray:
        """The differences that drive these fluxes."""
        exponent = 1 / (self.p - 1)
        return fluxes * np.maximum(abs(fluxes), self.threshold_fluxes) ** (exponent - 1)

    def secant_slopes(
        self, differences: np.ndarray, fluxes: np.ndarray, predicted: np.ndarray
    ) -> np.ndarray:
        """The slopes from the current differences, with their fluxes, to the predicted ones.

        Newton's usual tangent overshoots for p < 2, and for p > 2 it only creeps towards a
        difference of zero. The secant does neither, and becomes the tangent as the two points meet.
        """
        sizes = np.maximum(abs(differences), self.thresholds)
        tangents = sizes ** (self.p - 2) * np.where(sizes > self.thresholds, self.p - 1, 1)
        runs = differences - predicted
        rises = fluxes - self.flux(predicted)
        return np.divide(rises, runs, out=tangents, where=abs(runs) > _DISTINCT * sizes)
