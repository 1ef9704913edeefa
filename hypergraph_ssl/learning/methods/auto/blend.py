"""A multinomial logistic model that weighs the candidates' scores."""

from dataclasses import dataclass

import numpy as np

_WEIGHT_SPREAD = 1.0  # the standard deviation of a weight around its prior
_OFFSET_SPREAD = 0.3  # the same for a class's offset, around half the log of its share


@dataclass(frozen=True)
class Blend:
    """The probabilities are ``softmax(Σ weights[k] scores[k] + offsets)``."""

    weights: np.ndarray
    offsets: np.ndarray

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        """From scores by candidate, node and class."""
        return softmax(np.tensordot(self.weights, scores, 1) + self.offsets)


def fit(
    prior: np.ndarray, held: np.ndarray, codes: np.ndarray, unlabelled: np.ndarray
) -> tuple[Blend, np.ndarray]:
    """Fit to the scores of held-out labels; also return how much each of those counted.

    The labels' class shares may be the population's, or an accident of who was labelled. So the
    first fit counts all classes alike. Its mean prediction for ``unlabelled`` nodes then shows
    where the population lies between equal shares and the labels', and the second fit uses that.
    """
    importance = 1 / np.bincount(codes)[codes]
    importance *= len(codes) / importance.sum()
    blend = _most_probable(prior, held, codes, importance)
    if np.allclose(importance, 1) or not unlabelled.size:
        return blend, importance
    predicted = blend.probabilities(held)
    if_equal = importance @ predicted / len(codes)
    line = predicted.mean(axis=0) - if_equal
    seen = blend.probabilities(unlabelled).mean(axis=0) - if_equal
    importance += np.clip(seen @ line / (line @ line + 1e-12), 0, 1) * (1 - importance)
    return _most_probable(prior, held, codes, importance), importance


def softmax(logits: np.ndarray) -> np.ndarray:
    """Of each row, in place."""
    logits -= logits.max(axis=1, keepdims=True)
    np.exp(logits, out=logits)
    logits /= (logits @ np.ones(logits.shape[1], logits.dtype))[:, None]
    return logits


def _most_probable(
    prior: np.ndarray, scores: np.ndarray, codes: np.ndarray, importance: np.ndarray
) -> Blend:
    """Under normal priors, with weights that are not negative."""
    from scipy.optimize import minimize

    count, m, n_classes = scores.shape
    flat, truth = scores.reshape(count, -1).astype(float), (np.arange(m), codes)
    masses = np.bincount(codes, importance, n_classes)
    # A class with one label was never held out: it counts as much as the rarest that was.
    logs = np.log1p(np.maximum(masses, masses[masses > 0].min()))
    centre = np.r_[prior, (logs - logs.mean()) / 2]
    precision = np.repeat([_WEIGHT_SPREAD, _OFFSET_SPREAD], [count, n_classes]) ** -2

    def loss(x: np.ndarray) -> tuple[float, np.ndarray]:
        errors = softmax((x[:count] @ flat).reshape(m, -1) + x[count:])
        value = -importance @ np.log(errors[truth] + 1e-300)
        errors[truth] -= 1
        errors *= importance[:, None]
        pull = precision * (x - centre)
        slopes = np.concatenate([flat @ errors.ravel(), errors.sum(axis=0)])
        return value + pull @ (x - centre) / 2, slopes + pull

    bounds = [(0, None)] * count + [(None, None)] * n_classes
    best = minimize(
        loss, centre, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-13}
    ).x
    return Blend(best[:count], best[count:])
