"""The accuracy to expect on the unlabelled nodes, from predictions for held-out labels."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

_Z = 1.96  # of a 95% interval
# A correction from so many held-out labels is half noise, so half of it is applied.
_LABELS_FOR_HALF = 20


@dataclass(frozen=True, eq=False)
class Validation:
    """Probabilities for the held-out labels ``codes``, and for a sample of unlabelled nodes."""

    held_out: np.ndarray
    codes: np.ndarray
    unlabelled: np.ndarray
    chance_of_no_signal: float = 0.0

    def with_class_factors(self, factors: np.ndarray) -> Validation:
        """The same after each class's probabilities have been scaled by a factor."""

        def scale(probabilities: np.ndarray) -> np.ndarray:
            return probabilities * factors / (probabilities @ factors)[:, None]

        return replace(self, held_out=scale(self.held_out), unlabelled=scale(self.unlabelled))


def estimate_accuracy(validation: Validation) -> tuple[float, tuple[float, float]]:
    """The estimate and its interval.

    It is the mean confidence of the unlabelled nodes, corrected by how far the confidence was off
    on the held-out labels. There each class counts by its share of the unlabelled nodes.
    """
    codes = validation.codes
    population = validation.unlabelled if len(validation.unlabelled) else validation.held_out
    weights = population.mean(axis=0)[codes] / np.bincount(codes)[codes]
    weights /= weights.sum()
    is_right = validation.held_out.argmax(axis=1) == codes
    n_effective = 1 / (weights @ weights)  # Kish's effective sample size

    correction = weights @ (is_right - validation.held_out.max(axis=1))
    confidence = population.max(axis=1).mean()
    trust = n_effective / (n_effective + _LABELS_FOR_HALF)
    if_signal = np.clip(confidence + trust * correction, 0, 1)

    # The blend was fitted to these very labels, so even noise looks a little better than chance.
    label_shares = np.bincount(codes, minlength=population.shape[1]) / len(codes)
    by_chance = label_shares[population.argmax(axis=1)].mean()
    estimate = float(if_signal + validation.chance_of_no_signal * (by_chance - if_signal))
    return estimate, wilson_interval(estimate, n_effective)


def wilson_interval(share: float, n: float) -> tuple[float, float]:
    """Wilson's score interval for a share that was seen in n trials."""
    center = (n * share + _Z**2 / 2) / (n + _Z**2)
    radius = _Z * np.sqrt(n * share * max(1 - share, 0) + _Z**2 / 4) / (n + _Z**2)
    return float(max(center - radius, 0)), float(min(center + radius, 1))
