"""A logistic model for each class, which weighs the predictors much as the others' models do."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

# The normal priors, for scores of about unit size. A class with few labels keeps near the weights
# that all classes share, and one with many finds its own.
_SHARED_DEVIATION = 0.3
_OWN_DEVIATION = 0.2
_OFFSET_DEVIATION = 1.0


@dataclass(frozen=True, eq=False)
class LogisticBlend:
    """The log of the odds of class c is ``Σ_k weights[k, c] scores[k, :, c] + offsets[c]``."""

    weights: np.ndarray
    offsets: np.ndarray


def fit_logistic_blend(
    prior_weights: np.ndarray, scores: np.ndarray, truth: np.ndarray, has_class: np.ndarray
) -> LogisticBlend:
    """The most probable model.

    Parameters
    ----------
    prior_weights : ndarray of shape (n_predictors,)
        The weights to use where no held-out label objects.
    scores : ndarray of shape (n_predictors, n_held_out, n_classes)
        What the predictors said of the held-out labels.
    truth : ndarray of shape (n_held_out, n_classes)
        Those labels, as 0 and 1. NaN leaves one out.
    has_class : ndarray of bool, of shape (n_labelled, n_classes)
        All the labels, whose shares centre the offsets' prior.
    """
    from scipy.optimize import minimize

    n_predictors, _, n_classes = scores.shape
    is_counted = ~np.isnan(truth)
    truth = np.nan_to_num(truth)
    prior_offsets = logit((has_class.sum(axis=0) + 0.5) / (len(has_class) + 1))

    # The unknowns are the departures from the priors' means, in their standard deviations.
    def model(departures: np.ndarray) -> LogisticBlend:
        shared, offsets, own = np.split(departures, [n_predictors, n_predictors + n_classes])
        weights = prior_weights + _SHARED_DEVIATION * shared
        weights = weights[:, None] + _OWN_DEVIATION * own.reshape(n_predictors, n_classes)
        return LogisticBlend(weights, prior_offsets + _OFFSET_DEVIATION * offsets)

    def loss(departures: np.ndarray) -> tuple[float, np.ndarray]:
        blend = model(departures)
        logits = np.einsum("kc,knc->nc", blend.weights, scores) + blend.offsets
        cross_entropy = np.sum(np.logaddexp(0, logits) - truth * logits, where=is_counted)
        errors = (expit(logits) - truth) * is_counted
        by_weight = np.einsum("nc,knc->kc", errors, scores)
        slopes = [
            _SHARED_DEVIATION * by_weight.sum(axis=1),
            _OFFSET_DEVIATION * errors.sum(axis=0),
            _OWN_DEVIATION * by_weight.ravel(),
        ]
        return cross_entropy + departures @ departures / 2, np.concatenate(slopes) + departures

    start = np.zeros(n_predictors + n_classes + n_predictors * n_classes)
    # Holding out one of few labels turns the rest against it, so no shared weight may be negative.
    bounds = [(-weight / _SHARED_DEVIATION, None) for weight in prior_weights]
    bounds += [(None, None)] * (len(start) - n_predictors)
    return model(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-10).x)
