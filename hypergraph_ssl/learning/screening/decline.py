"""How many members hide among the unlabelled nodes of a ranking.

The ranking is cut into bands of growing length, each with its own share of members. From one band
to the next, the log-odds of that share fall by an unknown amount, which may be nothing. That is a
hidden Markov chain, and the labels in each band are its observations. Which nodes were labelled
drops out of the posterior, as long as the choice was made by rank and not by the class itself.
"""

import numpy as np
from scipy.special import expit, log_expit, softmax

_BANDS_PER_DOUBLING = 2  # of the rank
_MEAN_FALL = 1.5  # of the log-odds, each time that the rank doubles
_LOG_ODDS = np.linspace(-16, 5, 421)  # the states of the chain
_N_DRAWS = 4_000


def draw_remaining(
    is_labelled: np.ndarray, is_member: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Posterior draws of the number of unlabelled members. Both masks go down the ranking."""
    ranks = np.arange(1, len(is_labelled) + 1)
    bands = (_BANDS_PER_DOUBLING * np.log2(len(ranks) / ranks)).astype(int)
    bands = bands.max() - bands
    members = np.bincount(bands, is_member)
    others = np.bincount(bands, is_labelled & ~is_member)
    unlabelled = np.bincount(bands, ~is_labelled).astype(int)
    shares = _draw_shares(members, others, rng)
    return rng.binomial(unlabelled, shares).sum(axis=1)


def _draw_shares(members: np.ndarray, others: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each band's share in each draw, by forward filtering and backward sampling."""
    falls = _LOG_ODDS[:, None] - _LOG_ODDS
    transitions = np.where(falls >= 0, np.exp(-falls * _BANDS_PER_DOUBLING / _MEAN_FALL), 0)
    transitions /= transitions.sum(axis=1, keepdims=True)

    filtered = []
    belief = expit(_LOG_ODDS) * expit(-_LOG_ODDS)  # at the top, every share is as likely
    for n_members, n_others in zip(members, others, strict=True):
        log_likelihood = n_members * log_expit(_LOG_ODDS) + n_others * log_expit(-_LOG_ODDS)
        filtered.append(softmax(np.log(belief + np.finfo(float).tiny) + log_likelihood))
        belief = filtered[-1] @ transitions

    states = [rng.choice(len(_LOG_ODDS), _N_DRAWS, p=filtered.pop())]
    for belief in reversed(filtered):
        cumulative = np.cumsum(transitions.T * belief, axis=1)[states[-1]]
        thresholds = rng.random((_N_DRAWS, 1)) * cumulative[:, -1:]
        states.append((cumulative < thresholds).sum(axis=1))
    return expit(_LOG_ODDS[np.column_stack(states[::-1])])
